"""Charts on screen. pyqtgraph provides the axes and zoom, and `shape_painter` paints the shapes."""

import html
import sys
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFontMetrics, QMouseEvent, QPainter, QTransform
from PySide6.QtWidgets import QApplication, QLabel

from neurolab.core.shapes import Key, Scene
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import axis_ticks
from neurolab.gui.views.shape_painter import draw_events, draw_shape

_BLANK = Scene((0, 0, 1, 1), [])
_LEAST_DRAG = 5  # pixels


class ChartView(pg.PlotWidget):
    """Shows a scene that has axes. The left mouse button selects, and the others pan and zoom."""

    clicked = Signal(QPointF)  # these three signals carry a position in pixels
    dragged_to = Signal(QPointF)
    hovered = Signal(QPointF)
    event_margin = 0  # pixels at the bottom that the events' labels leave free
    _is_pointing = False
    _pressed_at = QPointF()

    def __init__(self, theme: Theme, name: str) -> None:
        axes = {side: _Axis(side) for side in ("bottom", "left")}
        # the exporters in pyqtgraph's menu do not work
        super().__init__(enableMenu=False, axisItems=axes)
        self.theme, self._axes = theme, axes
        self.chart, self.caption = _BLANK, ""
        self._styled_for: tuple[object, ...] = ()
        self._picture, self.marker = _Picture(self), pg.InfiniteLine(angle=90)
        self.addItem(self._picture)
        self.addItem(self.marker, ignoreBounds=True)
        self.getViewBox().setDefaultPadding(0)
        self.setAccessibleName(name)
        self.viewport().setAccessibleName(name)
        self.setMinimumSize(150, 110)
        # A drag with the right button zooms, so the panel's menu waits for a click to end.
        for widget in (self, self.viewport()):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.mark(None)
        self.present(None)

    def present(self, chart: Scene | None, caption: str = "") -> None:
        self.chart, self.caption = chart or _BLANK, caption
        style = (self.theme.palette, self.theme.scale, self.chart.axes, caption)
        if style != self._styled_for:
            self._styled_for = style
            self._restyle()
        self._axes["bottom"].describe(self.chart.ticks[0], is_whole=self.chart.is_whole_across)
        self._axes["left"].describe(self.chart.ticks[1], is_log=self.chart.is_log)
        self.getViewBox().updateAutoRange()
        self._picture.update()

    def mark(self, x: float | None) -> None:
        """Show a vertical marker line at `x`, or hide the line if `x` is None."""
        self.marker.setVisible(x is not None)
        self.marker.setValue(x or 0)

    @property
    def zoom(self) -> tuple[float, float] | None:
        """The range of the horizontal axis that the user has zoomed to, or None if not zoomed."""
        box = self.getViewBox()
        return None if box.autoRangeEnabled()[0] else tuple(box.viewRange()[0])

    def reset_zoom(self) -> None:
        self.getViewBox().enableAutoRange()

    def to_pixels(self, points: ArrayLike) -> np.ndarray:
        return _mapped(self.chart.linear(points), self._to_widget())

    def x_at(self, point: QPointF) -> float:
        return self._to_widget().inverted()[0].map(point).x()

    def _to_widget(self) -> QTransform:
        self.getViewBox().updateMatrix()
        transform: QTransform = self._picture.sceneTransform() * self.viewportTransform()
        return transform

    def _restyle(self) -> None:
        faint, font = self.theme.colour("faint"), QApplication.font()
        self.setBackground(self.theme.colour("paper"))
        overhang = QFontMetrics(font).horizontalAdvance("000")  # room for the last tick's label
        self.getPlotItem().layout.setContentsMargins(4, 8, overhang, 5)
        self.marker.setPen(self.theme.colour("text", 0.6))
        title = html.escape(self.caption) or None
        self.setTitle(title, color=self.theme.palette.text, size=f"{font.pointSizeF()}pt")
        # A long title is cut off, and does not push the plot out of the widget.
        self.getPlotItem().titleLabel.setMinimumWidth(1)
        for axis, name in zip(self._axes.values(), self.chart.axes or ("", ""), strict=True):
            axis.setVisible(self.chart is not _BLANK)
            axis.setLabel(html.escape(name), color=faint.name())
            axis.setPen(faint)
            axis.setTextPen(faint)
            axis.setTickFont(font)
            axis.label.setFont(font)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place, reset = self.mapToScene(event.position().toPoint()), self.getPlotItem().autoBtn
        self._pressed_at = event.position()
        is_on_button = reset.isVisible() and reset.sceneBoundingRect().contains(place)
        self._is_pointing = event.button() == Qt.MouseButton.LeftButton and not is_on_button
        if self._is_pointing:
            self.clicked.emit(event.position())
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_pointing:
            self.dragged_to.emit(event.position())
        else:
            self.hovered.emit(event.position())
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._is_pointing:
            super().mouseReleaseEvent(event)
        self._is_pointing = False
        is_click = (event.position() - self._pressed_at).manhattanLength() < _LEAST_DRAG
        if (
            is_click
            and event.button() == Qt.MouseButton.RightButton
            and (on := self.parentWidget())
        ):
            place, reason = event.globalPosition().toPoint(), QContextMenuEvent.Reason.Mouse
            QApplication.sendEvent(on, QContextMenuEvent(reason, on.mapFromGlobal(place), place))


class _Picture(pg.GraphicsObject):
    """A pyqtgraph item that paints all the shapes of a view's chart."""

    def __init__(self, view: ChartView) -> None:
        super().__init__()
        self._view = view

    def dataBounds(self, axis: int, *_: Any, **__: Any) -> list[float]:
        return self._view.chart.linear_view[axis::2]

    def boundingRect(self) -> QRectF:
        return QRectF(self.viewRect() or QRectF())

    def viewTransformChanged(self) -> None:
        super().viewTransformChanged()
        self.prepareGeometryChange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        chart, theme, transform = self._view.chart, self._view.theme, painter.worldTransform()

        def to_pixels(points: ArrayLike) -> np.ndarray:
            return _mapped(chart.linear(points), transform)

        painter.setWorldTransform(QTransform())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(QApplication.font())
        try:
            for shape in chart.shapes:
                draw_shape(painter, shape, theme, to_pixels)
            box = transform.mapRect(self.boundingRect())
            draw_events(painter, chart.events, theme, to_pixels, box, self._view.event_margin)
        # an exception that escapes into Qt's painting crashes the process
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)


def _mapped(points: np.ndarray, transform: QTransform) -> np.ndarray:
    return points * (transform.m11(), transform.m22()) + (transform.dx(), transform.dy())


class _Axis(pg.AxisItem):
    """A pyqtgraph axis whose ticks and labels are chosen by `figures.axes`, not by pyqtgraph."""

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self._names: tuple[str, ...] = ()
        self._is_log = self._is_whole = False
        self.labels: dict[float, str] = {}
        self.density = 1.0  # under 1 leaves more room between ticks
        self.enableAutoSIPrefix(False)
        # The labels are known to fit, so pyqtgraph need not drop any.
        self.setStyle(textFillLimits=[(0, 2.0)], hideOverlappingLabels=False)

    def describe(
        self, names: tuple[str, ...], is_log: bool = False, is_whole: bool = False
    ) -> None:
        if (names, is_log, is_whole) != (self._names, self._is_log, self._is_whole):
            self._names, self._is_log, self._is_whole = names, is_log, is_whole
            self.picture = None  # pyqtgraph's cached drawing
            self.update()

    def tickValues(self, low: float, high: float, length: float) -> list[tuple[int, list[float]]]:
        is_across = self.orientation == "bottom"
        font, ends = self.style["tickFont"] or QApplication.font(), (low, high)
        length *= self.density
        ticks = axis_ticks(font, self._names, ends, length, is_across, self._is_log, self._is_whole)
        self.labels = {place: label for place, label in ticks if label}
        return [(1, list(self.labels))]

    def tickStrings(self, values: list[float], *_: Any) -> list[str]:
        return [self.labels[value] for value in values]


class Legend(QLabel):
    """A legend that goes below a plot, where it hides no data."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(wordWrap=True)
        self._theme = theme

    def show_entries(self, entries: Key) -> None:
        self.setText(" &nbsp; ".join(self._markup(*entry) for entry in entries))

    def _markup(self, mark: str, ink: str, name: str) -> str:
        words = html.escape(f" {name[:40]}").replace(" ", "&nbsp;")
        return f"<span style='color:{self._theme.colour(ink).name()}'>{mark}</span>{words}"

"""The base class of widgets that paint themselves, and helpers for painting."""

import sys
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPaintEvent, QPen, QPixmap, QPolygonF
from PySide6.QtWidgets import QWidget
from shiboken6 import VoidPtr

from neurolab.figures.axes import Ticks, name_ticks, number_ticks
from neurolab.gui.theme import Theme

_Align = Qt.AlignmentFlag
_ONE_LINE = int(_Align.AlignVCenter) | int(Qt.TextFlag.TextDontClip)
LEFT = _ONE_LINE | int(_Align.AlignLeft)
RIGHT = _ONE_LINE | int(_Align.AlignRight)
CENTRE = _ONE_LINE | int(_Align.AlignHCenter)
_FIT = Qt.TextElideMode.ElideRight


class Canvas(QWidget):
    """A widget that paints itself in `draw`, in the theme's colours."""

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.theme = theme
        self.dirty = self.rect()  # the rectangle that is being repainted
        self.ratio = 1.0  # pixels to a unit of what is being painted: the screen, or a sharp copy
        self._backdrop: tuple[object, QPixmap] | None = None
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height()

    def text_width(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def visible_box(self) -> QRectF:
        return QRectF(self.visibleRegion().boundingRect() or self.rect())

    def draw_backdrop(
        self, painter: QPainter, draw_still_parts: Callable[[QPainter], None]
    ) -> None:
        """Paint the static parts from a cached pixmap.

        `draw_still_parts` is called again only after `drop_backdrop`, or when the visible area,
        the widget's size or its font changes.
        """
        box, ratio = self.visible_box(), self.ratio
        look = box, self.size(), self.font(), ratio
        if self._backdrop is None or self._backdrop[0] != look:
            pixmap = QPixmap((box.size() * ratio).toSize())
            pixmap.setDevicePixelRatio(ratio)
            pixmap.fill(self.theme.colour("paper"))
            with QPainter(pixmap) as still:
                still.setFont(self.font())
                still.setRenderHint(QPainter.RenderHint.Antialiasing)
                still.translate(-box.topLeft())
                draw_still_parts(still)
            self._backdrop = look, pixmap
        painter.drawPixmap(box.topLeft(), self._backdrop[1])

    def drop_backdrop(self) -> None:
        self._backdrop = None
        self.update()

    def write(
        self, painter: QPainter, box: QRectF, text: str, ink: str = "text", align: int = LEFT
    ) -> None:
        painter.setPen(self.theme.colour(ink))
        fitted = painter.fontMetrics().elidedText(text, _elision_for(text), int(box.width()) + 2)
        painter.drawText(box, align, fitted)

    def write_upward(
        self,
        painter: QPainter,
        foot: QPointF,
        length: float,
        text: str,
        ink: str = "text",
        align: int = LEFT,
    ) -> None:
        painter.save()
        painter.translate(foot)
        painter.rotate(-90)
        self.write(
            painter, QRectF(0, -self.line_height / 2, length, self.line_height), text, ink, align
        )
        painter.restore()

    @property
    def is_painting_copy(self) -> bool:
        """Whether this painting is for a copy, which no later frame can complete."""
        return self.ratio > self.devicePixelRatioF()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter, self.dirty = QPainter(self), event.rect()
        self.ratio = max(painter.deviceTransform().m11(), self.devicePixelRatioF())
        try:
            painter.fillRect(event.rect(), self.theme.colour("paper"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)
        # an exception that escapes into Qt's painting crashes the process
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
        finally:
            painter.end()


def polygon(points: np.ndarray) -> QPolygonF:
    result = QPolygonF()
    if points.size:
        result.resize(points.size // 2)
        memory: Any = VoidPtr(result.data(), 8 * points.size, True)  # type: ignore[call-arg, arg-type]
        np.frombuffer(memory, float)[:] = points.ravel()
    return result


def draw_lines(painter: QPainter, points: np.ndarray, pen: QPen) -> None:
    """Draw one polyline of shape (n, 2), or several of shape (copies, n, 2).

    Qt strokes a long, wide path very slowly, so wide lines are drawn in short pieces.
    """
    painter.setPen(pen)
    whole, length = polygon(points), points.shape[-2]
    if length == 2:
        painter.drawLines(whole.toList())
        return
    piece = max(length, 1) if pen.widthF() <= 1 else 48
    for copy in range(0, whole.size(), length or 1):
        for first in range(0, length - 1, piece):
            painter.drawPolyline(whole.mid(copy + first, min(piece + 1, length - first)))


@lru_cache(64)  # an animated plot asks for the same ticks at every frame
def axis_ticks(
    font: QFont,
    names: tuple[str, ...],
    ends: tuple[float, float],
    pixels: float,
    is_across: bool = True,
    is_log: bool = False,
    is_whole: bool = False,
) -> Ticks:
    """Return ticks whose labels fit in this font: `names` if given, or else round numbers."""
    metrics, (low, high) = QFontMetricsF(font), ends
    line = metrics.height()

    def room_for(label: str) -> float:
        return max(metrics.horizontalAdvance(label) + line, 3 * line) if is_across else 1.4 * line

    if not names:
        return number_ticks(low, high, pixels, room_for, is_log, is_whole)
    spacing = pixels / (high - low)
    room = line
    if is_across and spacing < 2.5 * line:  # show fewer names, so that each has room to be read
        room = max(min(max(map(metrics.horizontalAdvance, names)) + 4, 6 * line), line)
    ticks = name_ticks(names, spacing, room)
    width = max(spacing, room) - 2 if is_across else 7 * line
    return tuple(
        (place, metrics.elidedText(name, _FIT, width))
        for place, name in ticks
        if low <= place <= high
    )


def _elision_for(text: str) -> Qt.TextElideMode:
    """Choose the end at which to shorten a text.

    Names such as "region = southwest" differ at their right ends, so they are cut on the left.
    """
    return Qt.TextElideMode.ElideLeft if " = " in text else _FIT

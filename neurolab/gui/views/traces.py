"""The view that paints signals as a strip chart, with a time cursor."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from neurolab.core.thinning import extremes
from neurolab.core.trajectory import Axis
from neurolab.figures.traces import Trace
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE, RIGHT, Canvas, axis_ticks, draw_lines, polygon

_GROUP_GAP = 5


class StripChart(Canvas):
    """A chart with a row for each trace. A click or drag moves the time cursor."""

    sought = Signal(int)

    def __init__(self, theme: Theme, row_lines: float = 0.8) -> None:
        super().__init__(theme, "Traces")
        self.setMinimumWidth(240)
        self.traces: list[Trace] = []
        self.frame, self._row_lines = 0, row_lines
        self._axis = Axis("", "", np.zeros(1))
        self._name_width = 0
        self.picked: int | None = None  # the index of the highlighted trace

    def present(self, traces: list[Trace], axis: Axis) -> None:
        self.traces, self._axis, self.picked = traces, axis, None
        # Wide enough for most names, so that charts one above the other line up.
        widest = max(map(self.text_width, ["heading for", *(trace.name for trace in traces)]))
        self._name_width = min(widest, 8 * self.line_height)
        self.setMinimumHeight(int((self._row_lines * len(traces) + 2.2) * self.line_height))
        self.frame = min(self.frame, len(axis.values) - 1)
        self.drop_backdrop()

    def pick(self, index: int | None) -> None:
        self.picked = index
        self.drop_backdrop()

    def move_cursor(self, frame: int, with_values: bool = True) -> None:
        """Move the time cursor. This runs at every frame, so it repaints only what changes."""
        left, right = sorted(self.x_of(np.array([self.frame, frame])).astype(int).tolist())
        self.frame = frame
        self.update(left - 2, 0, right - left + 5, self.height())
        if with_values:
            self.update(int(self._plot_box().right()), 0, self.width(), self.height())

    def x_of(self, frames: np.ndarray | float) -> np.ndarray:
        plot = self._plot_box()
        return plot.left() + np.asarray(frames) * plot.width() / max(len(self._axis.values) - 1, 1)

    def draw(self, painter: QPainter) -> None:
        if not self.traces:
            return
        visible = self.visible_box()
        self.draw_backdrop(painter, self._draw_still_parts)
        plot, x = self._plot_box(), float(self.x_of(self.frame))
        painter.fillRect(QRectF(x - 0.5, plot.top(), 1.2, plot.height()), self.theme.colour("text"))
        if self.dirty.right() < plot.right() + 4:
            return
        painter.setPen(self.theme.colour("text"))
        for trace, row in self._rows(visible):
            place = QRectF(row.right(), row.center().y() - 12, self.width() - row.right() - 5, 24)
            value = trace.values[self.frame]
            painter.drawText(
                place, RIGHT, trace.kinds[value][0] if trace.kinds else _reading(value)
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        plot = self._plot_box()
        self.sought.emit(
            round(
                (event.position().x() - plot.left()) / plot.width() * (len(self._axis.values) - 1)
            )
        )

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def _plot_box(self) -> QRectF:
        left, top = self.line_height + self._name_width + 4, self.line_height + 6
        return QRectF(
            left, top, self.width() - left - self.text_width("no rest") - 8, self.height() - top - 4
        )

    def _rows(self, within: QRectF) -> list[tuple[Trace, QRectF]]:
        plot, groups = self._plot_box(), list(dict.fromkeys(trace.group for trace in self.traces))
        height = (plot.height() - _GROUP_GAP * (len(groups) - 1)) / len(self.traces)
        tops = (
            plot.top() + i * height + _GROUP_GAP * groups.index(t.group)
            for i, t in enumerate(self.traces)
        )
        return [
            (trace, QRectF(plot.left(), top, plot.width(), height))
            for trace, top in zip(self.traces, tops, strict=True)
            if within.top() - height < top < within.bottom()
        ]

    def _draw_still_parts(self, painter: QPainter) -> None:
        visible, line = self.visible_box(), self.line_height
        groups: dict[str, QRectF] = {}
        for trace, row in self._rows(visible):
            if self.picked is not None and trace is self.traces[self.picked]:
                whole = row.adjusted(-self._name_width - 4, 0, 0, 0)
                painter.fillRect(whole, self.theme.colour("accent", 0.3))
            self._draw_trace(painter, trace, row)
            groups[trace.group] = groups.get(trace.group, row).united(row)
        groups.pop("", None)
        for name, box in groups.items():
            painter.fillRect(
                QRectF(line + 2, box.top(), 2, box.height()), self.theme.colour("rule")
            )
            if self.text_width(name) <= box.height() + _GROUP_GAP - 2:
                self.write_upward(
                    painter,
                    QPointF(line / 2 + 1, box.bottom() + _GROUP_GAP / 2),
                    box.height() + _GROUP_GAP,
                    name,
                    "faint",
                    CENTRE,
                )
        self._draw_axis(painter, visible)

    def _draw_axis(self, painter: QPainter, visible: QRectF) -> None:
        """Draw the time axis, which stays at the top when the rows scroll."""
        plot, values = self._plot_box(), self._axis.values
        line, top = self.line_height, visible.top()
        painter.fillRect(QRectF(0, top, plot.right(), plot.top()), self.theme.colour("paper"))
        self.write(
            painter, QRectF(0, top + 2, plot.left() - 9, line), self._axis.label, "faint", RIGHT
        )
        ends, is_whole = (values[0], values[-1]), self._axis.is_whole
        for tick, label in axis_ticks(self.font(), (), ends, plot.width(), is_whole=is_whole):
            x = float(self.x_of(np.interp(tick, values, np.arange(len(values)))))
            self.write(painter, QRectF(x - 50, top + 2, 100, line), label, "faint", CENTRE)
            painter.fillRect(
                QRectF(round(x), top + plot.top(), 1, plot.height()),
                self.theme.colour("faint", 0.15),
            )

    def _draw_trace(self, painter: QPainter, trace: Trace, row: QRectF) -> None:
        name = QRectF(row.left() - self._name_width - 5, row.top(), self._name_width, row.height())
        self.write(painter, name, trace.name, trace.ink, RIGHT)
        if trace.kinds:
            self._draw_bands(painter, trace, row)
            return
        frames = extremes(trace.values, int(row.width() / 2))
        values = np.nan_to_num(trace.values[frames].astype(float), posinf=0, neginf=0)
        # Outputs keep their 0 to 1 scale, so that a quiet neuron looks quiet.
        low = min(values.min(), 0.0)
        high = max(values.max(), 0.0 if trace.group == "sensors" else 1.0)
        scale = (row.height() - 2) / ((high - low) or 1.0)
        zero = row.bottom() - 1 + low * scale
        points = np.c_[self.x_of(frames), zero - values * scale]
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.theme.colour(trace.ink, 0.25))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.drawPolygon(polygon(np.r_[[(row.left(), zero)], points, [(row.right(), zero)]]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw_lines(painter, points, QPen(self.theme.colour(trace.ink), self.theme.scale))
        for frame, symbol, ink in trace.marks:
            self.write(
                painter,
                QRectF(float(self.x_of(frame)) - 20, row.top(), 40, row.height()),
                symbol,
                ink,
                CENTRE,
            )

    def _draw_bands(self, painter: QPainter, trace: Trace, row: QRectF) -> None:
        for first, last, name, ink in trace.bands():
            left, right = self.x_of(np.array([first, last]))
            band = QRectF(
                left, 0, max(right - left - 1, 1), min(row.height() - 2, 1.3 * self.line_height)
            )
            band.moveTop(row.center().y() - band.height() / 2)
            painter.fillRect(band, self.theme.colour(ink))
            if self.text_width(name) < band.width():
                self.write(painter, band, name, "paper", CENTRE)


def _reading(value: float) -> str:
    if isinstance(value, np.integer):
        return str(value)
    if np.isnan(value):
        return ""
    return f"{value:z.2f}" if abs(value) < 100 else f"{value:.2g}"

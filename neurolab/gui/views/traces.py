"""The view that paints signals as a strip chart, with a time cursor."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from neurolab.core.rounding import rounded
from neurolab.core.thinning import extremes
from neurolab.core.trajectory import Axis
from neurolab.figures.traces import Trace
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE, LEFT, RIGHT, Canvas, axis_ticks, draw_lines, polygon
from neurolab.gui.views.lettering import Lettering, draw_cross

_GAP = 6  # between groups, and between a row and its name or value


class StripChart(Canvas):
    """A chart with a row for each trace. A click or drag moves the time cursor."""

    sought = Signal(int)
    named = Signal(int)  # the index of the trace whose name was clicked

    def __init__(self, theme: Theme, row_lines: float = 0.7) -> None:
        super().__init__(theme, "Traces")
        self.setMinimumWidth(180)
        self.traces: list[Trace] = []
        self.frame, self._row_lines = 0, row_lines
        self._axis = Axis("", "", np.zeros(1))
        self._groups: list[str] = []
        self._laid_out: tuple[object, QRectF, Lettering] | None = None
        self._is_seeking = False
        self.picked: int | None = None  # the index of the highlighted trace

    def present(self, traces: list[Trace], axis: Axis) -> None:
        self.traces, self._axis, self.picked, self._laid_out = traces, axis, None, None
        self._groups = list(dict.fromkeys(trace.group for trace in traces))
        rows = (self._row_lines * len(traces) + 1.2) * self.line_height
        self.setMinimumHeight(int(rows) + _GAP * len(self._groups))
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
            self.update(int(self.plot_box.right()), 0, self.width(), self.height())

    @property
    def plot_box(self) -> QRectF:
        return self._lay_out()[0]

    def x_of(self, frames: np.ndarray | float) -> np.ndarray:
        plot = self.plot_box
        return plot.left() + np.asarray(frames) * plot.width() / max(len(self._axis.values) - 1, 1)

    def draw(self, painter: QPainter) -> None:
        if not self.traces:
            return
        self.draw_backdrop(painter, self._draw_still_parts)
        (plot, lettering), x, foot = self._lay_out(), float(self.x_of(self.frame)), self._axis_top()
        cursor = QRectF(x - 0.5, plot.top(), 1.2 * self.theme.scale, foot - plot.top())
        painter.fillRect(cursor, self.theme.colour("text", 0.7))
        if self.dirty.right() < plot.right() + 4:
            return
        painter.setClipRect(QRectF(0, 0, self.width(), foot + 2))
        painter.setFont(lettering.font)
        painter.setPen(self.theme.colour("faint"))
        for trace, row in self._rows():
            place = QRectF(row.right(), row.top(), self.width() - row.right(), row.height())
            value = trace.values[self.frame]
            painter.drawText(
                place, RIGHT, trace.kinds[value][0] if trace.kinds else _reading(value)
            )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._is_seeking = event.position().x() >= self.plot_box.left() - _GAP
        self.mouseMoveEvent(event)
        for trace, row in () if self._is_seeking else self._rows():
            if row.top() <= event.position().y() < row.bottom():
                self.named.emit(self.traces.index(trace))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_seeking:
            share = (event.position().x() - self.plot_box.left()) / self.plot_box.width()
            self.sought.emit(round(share * (len(self._axis.values) - 1)))

    @property
    def _group_width(self) -> float:
        """The room at the left for the names of the groups, which one group alone does not need."""
        return self.line_height + 3.0 if len(self._groups) > 1 else 0.0

    def _lay_out(self) -> tuple[QRectF, Lettering]:
        """Return the box of all the rows, and the type in which their names fit."""
        key = (self.size(), self.font())
        if self._laid_out is None or self._laid_out[0] != key:
            small, count = Lettering.small(self.font()), max(len(self.traces), 1)
            height = self.height() - small.height - 5
            pitch = (height - _GAP * (len(self._groups) - 1)) / count
            lettering = Lettering.for_pitch(self.font(), pitch)
            names = lettering.width(*(trace.name for trace in self.traces))
            names = max(names, small.width(self._axis.label) - self._group_width)
            left = self._group_width + min(names, 0.42 * self.width()) + _GAP + 2
            kinds = (name for trace in self.traces for name, _ in (trace.kinds or {}).values())
            right = self.width() - lettering.width("-0.00", *kinds) - _GAP
            self._laid_out = key, QRectF(left, 2, max(right - left, 1), height), lettering
        return self._laid_out[1:]

    def _axis_top(self) -> float:
        """Return where the time axis begins. It stays in sight when the rows scroll."""
        lowest = self.visible_box().bottom() - Lettering.small(self.font()).height - 3
        return min(self.plot_box.bottom(), lowest)

    def _rows(self) -> Iterator[tuple[Trace, QRectF]]:
        """Yield each trace that is in sight, with its box."""
        plot, visible = self.plot_box, self.visible_box()
        height = (plot.height() - _GAP * (len(self._groups) - 1)) / max(len(self.traces), 1)
        for index, trace in enumerate(self.traces):
            top = plot.top() + index * height + _GAP * self._groups.index(trace.group)
            if visible.top() - height < top < visible.bottom():
                yield trace, QRectF(plot.left(), top, plot.width(), height)

    def _draw_still_parts(self, painter: QPainter) -> None:
        lettering, left = self._lay_out()[1], self._group_width
        groups: dict[str, QRectF] = {}
        for trace, row in self._rows():
            if self.picked is not None and trace is self.traces[self.picked]:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(self.theme.colour("raised"))
                painter.drawRoundedRect(row.adjusted(left - row.left(), 0, 2, 0), 4, 4)
            name = QRectF(left, row.top(), row.left() - left - _GAP, row.height())
            lettering.write(painter, name, trace.name, self.theme.colour(trace.ink), RIGHT)
            if trace.kinds:
                self._draw_bands(painter, trace, row)
            else:
                self._draw_trace(painter, trace, row)
            if trace.lesion:
                self._draw_lesion(painter, trace, row)
            groups[trace.group] = groups.get(trace.group, row).united(row)
        small = Lettering.small(self.font())
        painter.setFont(small.font)
        for group, box in groups.items() if left else ():
            painter.fillRect(
                QRectF(left - 3, box.top(), 1, box.height()), self.theme.colour("rule")
            )
            if small.width(group) <= box.height():
                foot = QPointF(small.height / 2, box.bottom())
                self.write_upward(painter, foot, box.height(), group, "faint", CENTRE)
        self._draw_axis(painter, small)

    def _draw_axis(self, painter: QPainter, small: Lettering) -> None:
        plot, values, faint = self.plot_box, self._axis.values, self.theme.colour("faint")
        strip = QRectF(0, self._axis_top(), self.width(), small.height + 3)
        painter.fillRect(strip.adjusted(0, 1, 0, 1), self.theme.colour("paper"))
        label = QRectF(0, strip.top(), plot.left() - _GAP, strip.height())
        small.write(painter, label, self._axis.label, faint, RIGHT)
        ends, is_whole = (values[0], values[-1]), self._axis.is_whole
        for tick, text in axis_ticks(small.font, (), ends, plot.width(), is_whole=is_whole):
            x = float(self.x_of(np.interp(tick, values, np.arange(len(values)))))
            place = QRectF(0, strip.top(), small.width(text), strip.height())
            place.moveLeft(x - place.width() / 2)
            if label.right() + 2 <= place.left() and place.right() <= self.width():
                small.write(painter, place, text, faint, CENTRE)

    def _draw_trace(self, painter: QPainter, trace: Trace, row: QRectF) -> None:
        frames = extremes(trace.values, int(row.width() / 2))
        values = np.nan_to_num(trace.values[frames].astype(float), posinf=0, neginf=0)
        # Outputs keep their 0 to 1 scale, so that a quiet neuron looks quiet.
        low = min(values.min(), 0.0)
        high = max(values.max(), 0.0 if trace.group == "sensors" else 1.0)
        padding = min(0.1 * row.height(), 5)
        scale = (row.height() - 2 * padding) / ((high - low) or 1.0)
        zero = row.bottom() - padding + low * scale
        points = np.c_[self.x_of(frames), zero - values * scale]
        alive = len(points) if trace.dead_from is None else np.searchsorted(frames, trace.dead_from)
        back = (
            len(points) if trace.dead_until is None else np.searchsorted(frames, trace.dead_until)
        )
        for living in (points[: alive + 1] if alive else points[:0], points[back:]):
            if not len(living):
                continue
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.theme.colour(trace.ink, 0.17))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            painter.drawPolygon(
                polygon(np.r_[[(living[0, 0], zero)], living, [(living[-1, 0], zero)]])
            )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_lines(painter, living, QPen(self.theme.colour(trace.ink), self.theme.scale))
        dashes = QPen(self.theme.colour("faint"), self.theme.scale, Qt.PenStyle.DashLine)
        draw_lines(painter, points[alive : back + 1], dashes)
        for frame, symbol, ink in trace.marks:
            place = QRectF(float(self.x_of(frame)) - 20, row.top(), 40, row.height())
            self._lay_out()[1].write(painter, place, symbol, self.theme.colour(ink), CENTRE)

    def _draw_lesion(self, painter: QPainter, trace: Trace, row: QRectF) -> None:
        """Mark a row with a cross and a few words, near the moment of its lesion."""
        lettering = self._lay_out()[1]
        height = min(lettering.height + 2, row.height())
        width = min(lettering.width(trace.lesion) + height + _GAP, row.width())
        x = float(self.x_of(min(trace.dead_from or 0, len(trace.values) - 1)))
        card = QRectF(min(x + 2, row.right() - width), row.center().y() - height / 2, width, height)
        if trace.dead_from:
            painter.setPen(QPen(self.theme.colour("text"), 1))
            painter.drawLine(QLineF(x, row.top(), x, row.bottom()))
        painter.setPen(self.theme.colour("rule"))
        painter.setBrush(self.theme.colour("paper"))
        painter.drawRoundedRect(card, 4, 4)
        centre = QPointF(card.left() + height / 2 + 1, card.center().y())
        draw_cross(painter, centre, 0.38 * height, self.theme)
        words = card.adjusted(height + 1, 0, 0, 0)
        lettering.write(painter, words, trace.lesion, self.theme.colour("text"), LEFT)

    def _draw_bands(self, painter: QPainter, trace: Trace, row: QRectF) -> None:
        lettering = self._lay_out()[1]
        for first, last, name, ink in trace.bands():
            left, right = self.x_of(np.array([first, last]))
            band = QRectF(
                left, 0, max(right - left - 1, 1), min(row.height() - 2, 1.3 * self.line_height)
            )
            band.moveTop(row.center().y() - band.height() / 2)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.theme.colour(ink))
            painter.drawRoundedRect(band, 3, 3)
            if lettering.width(name) + 4 < band.width():
                lettering.write(painter, band, name, self.theme.colour("paper"), CENTRE)


def _reading(value: float) -> str:
    if isinstance(value, np.integer):
        return str(value)
    if np.isnan(value):
        return ""
    return f"{value:z.2f}" if abs(value) < 10 else rounded(value, 3 if abs(value) < 1e4 else 1)

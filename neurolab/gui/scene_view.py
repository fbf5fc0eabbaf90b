"""Painting a world's scene."""

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPen

from neurolab.core.shapes import Disc, Dots, Gauge, Line, Outcome, Polygon, Scene, Shape
from neurolab.gui.canvas import CENTRE, RIGHT, Canvas, draw_lines, polygon
from neurolab.gui.theme import Theme

_MARGIN = 10


class SceneView(Canvas):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "World")
        self.setMinimumSize(240, 150)
        self.scene: Scene | None = None
        self.caption = self.detail = ""
        self.outcome: Outcome | None = None
        self._scale, self._offset = np.ones(2), np.zeros(2)

    def present(self, scene: Scene, caption: str, detail: str, outcome: Outcome | None) -> None:
        self.scene, self.caption, self.detail, self.outcome = scene, caption, detail, outcome
        self.update()

    def to_pixels(self, points: ArrayLike) -> np.ndarray:
        return np.asarray(points) * self._scale + self._offset

    def draw(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), self.theme.colour("sky"))
        if self.scene is None:
            return
        self._fit(self.scene)
        for shape in self.scene.shapes:
            self._draw_shape(painter, shape)
        gauge_width = self.text_width("Speed  00.0 m/s") + 12
        for row, gauge in enumerate(self.scene.gauges):
            top = _MARGIN + row * (self.line_height + 11)
            box = QRectF(self.width() - _MARGIN - gauge_width, top, gauge_width, self.line_height)
            self._draw_gauge(painter, gauge, box)
        self._draw_words(painter, self.width() - 3 * _MARGIN - gauge_width)

    def _fit(self, scene: Scene) -> None:
        left, bottom, right, top = scene.view
        scale = min(self.width() / (right - left), self.height() / (top - bottom))
        self._scale = np.array([scale, -scale])
        centre = np.array([left + right, bottom + top]) / 2
        self._offset = np.array([self.width(), self.height()]) / 2 - centre * self._scale

    def _draw_shape(self, painter: QPainter, shape: Shape) -> None:
        colour = self.theme.colour(shape.ink, shape.opacity)
        match shape:
            case Line():
                pen = QPen(colour, shape.width, c=Qt.PenCapStyle.FlatCap)
                draw_lines(painter, self.to_pixels(shape.points), pen)
            case Dots():
                painter.setPen(QPen(colour, shape.size, c=Qt.PenCapStyle.RoundCap))
                painter.drawPoints(polygon(self.to_pixels(shape.points)))
            case Polygon():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                points = self.to_pixels(shape.points)
                copies, corners = polygon(points), points.shape[-2]
                for first in range(0, copies.size(), corners):
                    painter.drawPolygon(copies.mid(first, corners))
            case Disc():
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour)
                radius = shape.radius * self._scale[0]
                painter.drawEllipse(QPointF(*self.to_pixels((shape.x, shape.y))), radius, radius)

    def _draw_gauge(self, painter: QPainter, gauge: Gauge, box: QRectF) -> None:
        self.write(painter, box, gauge.label, "faint")
        self.write(painter, box, gauge.reading, align=RIGHT)
        bar = QRectF(box.left(), box.bottom() + 1, box.width(), 4)
        painter.fillRect(bar, self.theme.colour("faint", 0.25))
        bar.setWidth(box.width() * min(max(gauge.fill, 0.0), 1.0))
        painter.fillRect(bar, self.theme.colour(gauge.ink))

    def _draw_words(self, painter: QPainter, width: float) -> None:
        line = self.line_height
        self.write(
            painter, QRectF(_MARGIN, _MARGIN + 1.4 * line, width, line), self.detail, "faint"
        )
        large = QFont(self.font())
        large.setPointSizeF(large.pointSizeF() * 1.2)
        large.setBold(True)
        painter.setFont(large)
        self.write(painter, QRectF(_MARGIN, _MARGIN, width, 1.3 * line), self.caption)
        if self.outcome:
            badge = QRectF(
                0, 0, painter.fontMetrics().horizontalAdvance(self.outcome.text) + 28, 2 * line
            )
            badge.moveCenter(QPointF(self.width() / 2, max(self.height() * 0.36, 4.5 * line)))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.theme.colour("good" if self.outcome.good else "bad"))
            painter.drawRoundedRect(badge, line, line)
            self.write(painter, badge, self.outcome.text, "paper", CENTRE)

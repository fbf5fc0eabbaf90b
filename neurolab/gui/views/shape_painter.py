"""Painting a scene's shapes and events. Every view on screen paints them here."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QImage, QLinearGradient, QPainter, QPen

from neurolab.core.shapes import Bitmap, Disc, Dots, Event, Label, Line, Polygon, Raster, Shape
from neurolab.figures.axes import place_labels
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE, draw_lines, polygon

_CROSS = np.array([[(-0.5, -0.5), (0.5, 0.5)], [(-0.5, 0.5), (0.5, -0.5)]])
_RING = 0.5 * np.exp(2j * np.pi * np.arange(11) / 10)[:, None].view(float)
_TURN = np.array([(1, -1), (1, 1)]) / np.sqrt(2)  # into the frame of a painter turned by 45°
_MANY_DOTS = 100  # more are drawn with a thin pen, which is far quicker
_NO_PEN = QPen(Qt.PenStyle.NoPen)


def fill_sky(painter: QPainter, box: QRectF, theme: Theme, has_horizon: bool = False) -> None:
    """Paint the background of a world's picture: one colour, or graded down to a horizon."""
    if not has_horizon:
        painter.fillRect(box, theme.colour("sky"))
        return
    grades = QLinearGradient(box.topLeft(), box.bottomLeft())
    grades.setColorAt(0, theme.colour("zenith"))
    grades.setColorAt(0.9, theme.colour("horizon"))
    painter.fillRect(box, grades)


def draw_shape(
    painter: QPainter, shape: Shape, theme: Theme, to_pixels: Callable[[ArrayLike], np.ndarray]
) -> None:
    if isinstance(shape, Bitmap):
        pixels = np.ascontiguousarray(shape.pixels, np.uint8)
        height, width, _ = pixels.shape
        image = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
        (left, bottom), (right, top) = to_pixels(np.reshape(shape.extent, (2, 2)))
        painter.save()
        painter.setOpacity(shape.opacity)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(QRectF(left, top, right - left, bottom - top), image)
        painter.restore()
        return
    if isinstance(shape, Raster):
        pixels = theme.palette.paint(shape.cells[::-1], shape.inks)
        (left, bottom), (right, top) = to_pixels(np.reshape(shape.extent, (2, 2)))
        painter.setOpacity(shape.opacity)
        image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888)
        painter.drawImage(QRectF(left, top, right - left, bottom - top), image)
        painter.setOpacity(1)
        return
    colour = theme.colour(shape.ink, shape.opacity)
    if isinstance(shape, Polygon | Disc):
        painter.setPen(_NO_PEN)
        painter.setBrush(QBrush(colour))
    match shape:
        case Line():
            style = Qt.PenStyle.DashLine if shape.is_dashed else Qt.PenStyle.SolidLine
            draw_lines(
                painter,
                to_pixels(shape.points),
                QPen(colour, shape.width * theme.scale, style, Qt.PenCapStyle.FlatCap),
            )
        case Dots():
            _draw_dots(
                painter, to_pixels(shape.points), shape, QPen(colour, 2), shape.size * theme.scale
            )
        case Polygon() if np.size(shape.points):
            points = to_pixels(shape.points)
            copies, corners = polygon(points), points.shape[-2]
            if points.ndim == 2:
                painter.drawPolygon(copies)
                return
            for first in range(0, copies.size(), corners or 1):
                painter.drawPolygon(copies.mid(first, corners))
        case Disc():
            (x, y), (edge, _) = to_pixels([(shape.x, shape.y), (shape.x + shape.radius, shape.y)])
            painter.drawEllipse(QPointF(x, y), edge - x, edge - x)
        case Label():
            x, y = to_pixels((shape.x, shape.y))
            painter.setPen(colour)
            painter.drawText(QRectF(x - 200, y - 50, 400, 100), CENTRE, shape.text)


def draw_events(
    painter: QPainter,
    events: Sequence[Event],
    theme: Theme,
    to_pixels: Callable[[ArrayLike], np.ndarray],
    box: QRectF,
    margin: float = 0,
) -> None:
    """Draw a vertical line for each event, with labels stacked from `margin` above the bottom."""
    metrics = painter.fontMetrics()
    lines = [float(to_pixels((event.x, 1))[0]) - box.left() for event in events]
    widths = [metrics.horizontalAdvance(event.text) + 8 for event in events]
    for event, line in zip(events, lines, strict=True):
        painter.setPen(QPen(theme.colour(event.ink), 1, Qt.PenStyle.DotLine))
        painter.drawLine(QLineF(box.topLeft(), box.bottomLeft()).translated(line, 0))
    step = metrics.height()
    placed = place_labels(lines, widths, box.width(), int((box.height() - margin) / step))
    for index, (left, row) in placed.items():
        if not events[index].text:
            continue
        top = box.bottom() - margin - 3 - (row + 1) * step
        place = QRectF(box.left() + left + 2, top, widths[index] - 4, step)
        painter.fillRect(place, theme.colour("paper", 0.8))
        painter.setPen(theme.colour(events[index].ink))
        painter.drawText(place, CENTRE, events[index].text)


def _draw_dots(painter: QPainter, points: np.ndarray, dots: Dots, pen: QPen, size: float) -> None:
    if not len(points):
        return
    is_many, thin = len(points) > _MANY_DOTS, QPen(pen.color(), 1)
    if dots.symbol == "disc":
        painter.setPen(QPen(pen.color(), size, c=Qt.PenCapStyle.RoundCap))
        painter.drawPoints(polygon(points))
    elif dots.symbol == "cross":
        for stroke in _CROSS:
            _draw_outlines(painter, points[:, None] + size * stroke, thin if is_many else pen)
    elif dots.symbol == "diamond":
        painter.save()
        painter.rotate(45)
        painter.setPen(QPen(pen.color(), size / np.sqrt(2), c=Qt.PenCapStyle.SquareCap))
        painter.drawPoints(polygon(points @ _TURN))
        painter.restore()
    elif is_many:
        _draw_outlines(painter, points[:, None] + size * _RING, thin)
    else:
        painter.setPen(pen)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for point in points:
            painter.drawEllipse(QPointF(*point), size / 2, size / 2)


def _draw_outlines(painter: QPainter, copies: np.ndarray, pen: QPen) -> None:
    """Draw polylines of shape (copies, n, 2) as one path, which is faster than one by one."""
    goes_on = np.ones(copies.shape[:2], bool)
    goes_on[:, -1] = False
    across, up = copies.reshape(-1, 2).T
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawPath(arrayToQPath(across, up, goes_on.ravel()))

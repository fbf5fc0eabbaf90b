"""The base of every widget that paints itself."""

import sys

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph import functions
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from neurolab.gui.theme import Theme

Align = Qt.AlignmentFlag
LEFT = Align.AlignLeft | Align.AlignVCenter
RIGHT = Align.AlignRight | Align.AlignVCenter
CENTRE = Align.AlignCenter


class Canvas(QWidget):
    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.theme = theme
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def line_height(self) -> int:
        return self.fontMetrics().height()

    def text_width(self, text: str) -> int:
        return self.fontMetrics().horizontalAdvance(text)

    def draw(self, painter: QPainter) -> None:
        raise NotImplementedError

    def write(
        self, painter: QPainter, box: QRectF, text: str, ink: str = "text", align: Align = LEFT
    ) -> None:
        painter.setPen(self.theme.colour(ink))
        fitted = painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, int(box.width()) + 2
        )
        painter.drawText(box, align | Qt.TextFlag.TextDontClip, fitted)

    def write_upward(
        self,
        painter: QPainter,
        foot: QPointF,
        length: float,
        text: str,
        ink: str = "text",
        align: Align = LEFT,
    ) -> None:
        painter.save()
        painter.translate(foot)
        painter.rotate(-90)
        self.write(
            painter, QRectF(0, -self.line_height / 2, length, self.line_height), text, ink, align
        )
        painter.restore()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        try:
            painter.fillRect(event.rect(), self.theme.colour("paper"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self.draw(painter)
        except Exception as error:  # one that escapes into Qt's painting crashes the process
            sys.excepthook(type(error), error, error.__traceback__)
        finally:
            painter.end()


def polygon(points: ArrayLike) -> QPolygonF:
    points = np.asarray(points)
    result = functions.create_qpolygonf(len(points))
    functions.ndarray_from_qpolygonf(result)[:] = points
    return result


def draw_line(painter: QPainter, points: np.ndarray, pen: QPen) -> None:
    """Qt strokes a long wide path very slowly, but short pieces of it quickly."""
    painter.setPen(pen)
    piece = len(points) if pen.widthF() <= 1 else 48
    for first in range(0, len(points) - 1, max(piece, 1)):
        painter.drawPolyline(polygon(points[first : first + piece + 1]))


def round_ticks(low: float, high: float, most: float) -> np.ndarray:
    """At most about `most` round numbers from `low` to `high`."""
    if not high > low:
        return np.array([low])
    rough = (high - low) / max(most, 1)
    decade = 10 ** np.floor(np.log10(rough))
    step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough * 0.999)
    return np.arange(np.ceil(low / step), np.floor(high / step + 1e-9) + 1) * step + 0.0

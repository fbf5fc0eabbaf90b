"""Small type for the names of rows and columns, sized and thinned so that none overlap."""

from dataclasses import dataclass
from math import ceil

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter, QPen

from neurolab.gui.theme import Theme

_USUAL, _SMALLEST = 0.86, 0.72  # as shares of the widget's own type


@dataclass(frozen=True)
class Lettering:
    """A font for a series of names. Only every `stride`-th name has room to be written."""

    font: QFont
    stride: int = 1

    @classmethod
    def small(cls, base: QFont) -> "Lettering":
        return cls.for_pitch(base, 1e6)

    @classmethod
    def for_pitch(cls, base: QFont, pitch: float) -> "Lettering":
        """Choose the type for names that are stacked `pitch` pixels apart."""
        size = QFontInfo(base).pixelSize()
        font = QFont(base)
        font.setPixelSize(min(max(int(0.9 * pitch), round(_SMALLEST * size)), round(_USUAL * size)))
        return cls(font, ceil(font.pixelSize() / max(pitch, 0.01)))

    @property
    def height(self) -> float:
        return QFontMetricsF(self.font).height()

    def width(self, *names: str) -> float:
        """Return the width of the widest name."""
        return ceil(max(map(QFontMetricsF(self.font).horizontalAdvance, names), default=0))

    def write(self, painter: QPainter, box: QRectF, name: str, colour: QColor, align: int) -> None:
        """Write a name. A long one is shortened in the middle, as names differ at either end."""
        metrics = QFontMetricsF(self.font)
        painter.setFont(self.font)
        painter.setPen(colour)
        fitted = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, box.width() + 1)
        painter.drawText(box, align, fitted)


def draw_cross(painter: QPainter, centre: QPointF, size: float, theme: Theme) -> None:
    """Draw the cross that marks a lesion, with a rim that sets it off from any colour."""
    x, y, arm = centre.x(), centre.y(), size / 2
    strokes = [QLineF(x - arm, y - way, x + arm, y + way) for way in (arm, -arm)]
    width = min(2 * theme.scale, size / 4)
    for ink, rim in (("paper", 2.0), ("text", 0.0)):
        painter.setPen(QPen(theme.colour(ink), width + rim, c=Qt.PenCapStyle.RoundCap))
        painter.drawLines(strokes)

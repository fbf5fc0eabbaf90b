"""The lettered disc that stands for a pin, on the timeline and in the Compare panel."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QApplication

from neurolab.gui.style import small_font
from neurolab.gui.theme import Theme


def draw_pin_disc(painter: QPainter, theme: Theme, box: QRectF, letter: str, ink: str) -> None:
    """Draw a letter on a disc of the colour `ink`. The painter's pen draws the disc's rim."""
    font = small_font(QApplication.font())
    font.setBold(True)
    painter.setBrush(theme.colour(ink))
    painter.drawEllipse(box)
    painter.setFont(font)
    painter.setPen(theme.colour("paper"))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, letter)

"""The key to the colours of weights, with a hint beside it."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QLinearGradient, QPainter

from neurolab.brains.base import SIGN_MARKS
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import LEFT, RIGHT, Canvas
from neurolab.gui.views.lettering import Lettering

_GAP = 5


class WeightKey(Canvas):
    """Says which colour excites and which inhibits. The hint is left out where it has no room."""

    def __init__(self, theme: Theme, hint: str) -> None:
        super().__init__(theme, "Key to the weights")
        self._hint, self.reading = hint, ""
        self.ends = ("inhibits", "excites")

    def present(self, has_signs: bool, limit: float | None = None, of_rates: bool = False) -> None:
        """Label the ends, with the scale's limit and the marks of typed neurons, if any."""
        low, high = ([], []) if of_rates else (["inhibits"], ["excites"])
        if has_signs and not of_rates:
            low, high = [SIGN_MARKS[-1], *low], [*high, SIGN_MARKS[1]]
        if limit:
            low, high = [*low, f"−{limit:g}"], [f"+{limit:g}", *high]
        self.ends = (" ".join(low), " ".join(high))
        self.update()

    def read_out(self, reading: str) -> None:
        """Show what is under the mouse in place of the key, or the key again if that is empty."""
        if reading != self.reading:
            self.reading = reading
            self.update()

    def draw(self, painter: QPainter) -> None:
        box, faint = QRectF(self.rect()), self.theme.colour("faint")
        if self.reading:
            self.write(painter, box, self.reading)
            return
        small, (low, high) = Lettering.small(self.font()), self.ends
        spare = box.width() - small.width(low) - small.width(high) - 2 * _GAP
        bar = QRectF(small.width(low) + _GAP, 0, min(2.6 * small.height, spare), 0.5 * small.height)
        bar.moveTop(round(box.center().y() - bar.height() / 2))
        if bar.width() < small.height:
            return
        colours, stops = (
            QLinearGradient(bar.topLeft(), bar.topRight()),
            self.theme.palette.diverging,
        )
        for at, stop in enumerate(stops):
            colours.setColorAt(at / (len(stops) - 1), self.theme.colour(stop))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colours)
        painter.drawRoundedRect(bar, 3, 3)
        small.write(painter, box, low, faint, LEFT)
        small.write(painter, box.adjusted(bar.right() + _GAP, 0, 0, 0), high, faint, LEFT)
        if spare - bar.width() >= small.width(self._hint) + 2 * _GAP:
            small.write(painter, box, self._hint, faint, RIGHT)

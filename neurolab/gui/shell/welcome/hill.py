"""A toy animation of evolution. It is the picture on the card about selection."""

import time

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from neurolab.gui.style import GAP, MARGIN
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import Canvas, polygon

_POPULATION, _PARENTS, _GENERATIONS = 24, 6, 12
_MUTATION = 0.055
_SECONDS_A_GENERATION = 1.6


def height_at(gene: np.ndarray) -> np.ndarray:
    """Return the fitness of a gene from 0 to 1: a bumpy slope with a peak near its end."""
    return 0.72 * np.exp(-(((gene - 0.85) / 0.48) ** 2)) + 0.06 * np.cos(28 * (gene - 0.85)) + 0.08


class Hill(Canvas):
    """Animates dots that evolve up a hill. A dot's one gene is its horizontal position."""

    genes: np.ndarray
    generation: int

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Evolution in miniature")
        self._random = np.random.default_rng(1)
        self._began = time.monotonic()
        self._start_again()

    def advance(self) -> None:
        if time.monotonic() - self._began > _SECONDS_A_GENERATION:
            self._began = time.monotonic()
            self.breed()
        self.update()

    def breed(self) -> None:
        if self.generation == _GENERATIONS:
            self._start_again()
            return
        parents = self.genes[self._ranks() < _PARENTS]
        self._origins = np.repeat(parents, _POPULATION // _PARENTS)
        self.genes = (self._origins + self._random.normal(0, _MUTATION, _POPULATION)).clip(0, 1)
        self.generation += 1

    def draw(self, painter: QPainter) -> None:
        colour, line = self.theme.colour, self.line_height
        painter.fillRect(self.rect(), colour("sky"))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour("faint", 0.25))
        corners = [(self.width(), self.height()), (0, self.height())]
        painter.drawPolygon(polygon(np.r_[self._pixels(np.linspace(0, 1, 120)), corners]))

        # Children slide out from their parents. Then all except the next parents fade.
        share = (time.monotonic() - self._began) / _SECONDS_A_GENERATION
        spread, faded = np.clip([share / 0.35, (share - 0.55) / 0.4], 0, 1)
        places = self._pixels(self._origins + spread * (self.genes - self._origins))
        for (x, y), rank in zip(places, self._ranks(), strict=True):
            if not faded:
                painter.setBrush(colour("accent"))
            elif rank < _PARENTS:
                painter.setBrush(colour("good"))
            else:
                painter.setBrush(colour("bad", round(1 - faded, 1)))
            painter.drawEllipse(QPointF(x, y - line / 4), line / 4, line / 4)
        words = "The highest survive" if faded else "Children vary"
        box = QRectF(MARGIN, GAP, self.width() - 2 * MARGIN, line)
        self.write(painter, box, words, "faint")

    def _start_again(self) -> None:
        self.generation = 1
        self._origins = self.genes = self._random.uniform(0.02, 0.25, _POPULATION)

    def _ranks(self) -> np.ndarray:
        return (-height_at(self.genes)).argsort().argsort()

    def _pixels(self, genes: np.ndarray) -> np.ndarray:
        return np.c_[genes * self.width(), (1 - height_at(genes)) * self.height()]

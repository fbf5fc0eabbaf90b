"""What the pictures of a table share: where a column's values lie, and how rows are marked."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any, Self

import numpy as np

from neurolab.core.shapes import Dots, Ink, Key
from neurolab.worlds.curve.split import TEST, TRAINING, VALIDATION
from neurolab.worlds.curve.variables import DAYS_IN_A_YEAR, Variable

MOST_DOTS = 1500
_FEWEST_YEARS = 5  # a shorter span is counted in days
_GOLDEN = 0.6180339887


@dataclass(frozen=True)
class Ruler:
    """Converts a column's values to places on an axis. Only dates over a short span are changed."""

    label: str
    origin: float = 0.0
    stretch: float = 1.0

    @classmethod
    def of(cls, variable: Variable, values: np.ndarray) -> Self:
        if variable.kind == "percent":
            return cls(f"{variable.name} (%)")
        if variable.kind != "date":
            return cls(variable.name)
        if np.ptp(values) >= _FEWEST_YEARS or not 2 < values.min() < 9999:
            return cls(f"{variable.name} (year)")
        days = int(np.floor((values.min() - 1970) * DAYS_IN_A_YEAR + 1e-6))
        label = f"{variable.name} (days after {date(1970, 1, 1) + timedelta(days)})"
        return cls(label, 1970 + days / DAYS_IN_A_YEAR, DAYS_IN_A_YEAR)

    def place(self, values: np.ndarray) -> np.ndarray:
        return (values - self.origin) * self.stretch

    def value(self, places: Any) -> Any:
        return places / self.stretch + self.origin


def sample(rows: int) -> np.ndarray:
    """Return the indices of the rows to draw: a fixed random sample, if there are too many."""
    return np.random.default_rng(0).permutation(rows)[:MOST_DOTS]


def spread_out(places: np.ndarray) -> np.ndarray:
    """Jitter places sideways, so that the rows of one category do not hide each other."""
    return places + 0.6 * (np.arange(len(places)) * _GOLDEN % 1 - 0.5)


def dot_size(rows: int) -> float:
    return 7.0 if rows < 400 else 3.0


def marks_by_use(
    points: np.ndarray, uses: np.ndarray, inks: tuple[Ink, Ink, Ink], size: float
) -> list[Dots]:
    """Draw training rows as dots, validation rows as diamonds and unseen rows as rings.

    `inks` are in that order.
    """
    return [
        Dots(points[uses == TRAINING], inks[0], size, 0.85),
        Dots(points[uses == VALIDATION], inks[1], size + 2, 0.85, "diamond"),
        Dots(points[uses == TEST], inks[2], size + 2.5, 1.0, "ring"),
    ]


def key_to_uses(uses: np.ndarray, inks: tuple[Ink, Ink, Ink]) -> Key:
    if not uses.any():
        return ()
    entries = {
        TRAINING: ("•", inks[0], "training"),
        VALIDATION: ("◆", inks[1], "validation"),
        TEST: ("○", inks[2], "unseen"),
    }
    return tuple(entry for use, entry in entries.items() if use in uses)


def padded(values: np.ndarray, share: float) -> tuple[float, float]:
    margin = share * np.ptp(values) or max(abs(values[0]) * share, 1.0)
    return values.min() - margin, values.max() + margin

"""What a run remembers. One thread appends; any may read."""

from dataclasses import dataclass

import numpy as np

from neurolab.engine.experiment import Experiment
from neurolab.optimizers.base import Memory

STATISTICS = np.dtype(
    [
        ("best", "<f8"),
        ("upper_quartile", "<f8"),
        ("median", "<f8"),
        ("lower_quartile", "<f8"),
        ("validation", "<f8"),  # of the generation's best; NaN where it was not validated
        ("success", "<f8"),  # the highest share of episodes that went well
        ("diversity", "<f8"),
        ("episodes", "<i8"),  # bred on
        ("steps", "<i8"),  # simulated, with validation
        ("checksum", "<i8"),
    ]
)


@dataclass(frozen=True, eq=False)
class Champion:
    """The genome with the best validation score."""

    genes: np.ndarray
    generation: int
    validation: float


class History:
    """Generations count from 1."""

    def __init__(self, experiment: Experiment, memory: Memory) -> None:
        self.experiment = experiment
        self.memory = memory
        self.champion: Champion | None = None
        self._statistics = np.empty(256, STATISTICS)
        self._length = 0

    def __len__(self) -> int:
        return self._length

    @property
    def statistics(self) -> np.ndarray:
        length = self._length  # first: the array may be swapped for a larger one meanwhile
        return self._statistics[:length]

    def append(self, statistics: tuple[float, ...], best: np.ndarray, memory: Memory) -> None:
        if self._length == len(self._statistics):
            self._statistics = np.resize(self._statistics, 2 * self._length)
        self._statistics[self._length] = statistics
        validation = float(self._statistics[self._length]["validation"])
        if self.champion is None or validation > self.champion.validation:
            self.champion = Champion(best, self._length + 1, validation)
        self.memory = memory
        self._length += 1

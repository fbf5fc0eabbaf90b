"""What an evaluator is asked to do, the scores that it returns, and how those are averaged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.measures import Measure
from neurolab.engine.episodes import Episodes
from neurolab.jit.kernels import Cube64, Matrix64, kernel

# Every episode's outcome is its fitness, its length in steps, and then the world's results.
FITNESS, LENGTH, RESULTS = range(3)
NOT_KEPT = np.empty((0, 0, 0), np.float32)
Held = Mapping[int, float] | None  # neurons pinned to an output


@dataclass(eq=False, slots=True)
class Request:
    """A job for an evaluator: genomes to run in some episodes, and output arrays to fill.

    An empty output array means that the caller does not want that output.
    """

    genomes: np.ndarray
    episodes: Episodes
    cancel: Cancel
    held: Held
    outcomes: np.ndarray  # (genomes, episodes, outcome)
    frames: np.ndarray  # (genomes × episodes, steps + 1, the first so many numbers of a frame)
    forbids_chance: bool = False  # raise ChanceError if an episode needs a random number

    def of_genomes(self, first: int, end: int) -> "Request":
        """Return the part of the request that concerns some of its genomes."""
        count = len(self.episodes)
        return replace(
            self,
            genomes=self.genomes[first:end],
            outcomes=self.outcomes[first:end],
            frames=self.frames[first * count : end * count],
        )


@dataclass(eq=False, slots=True)
class Scores:
    """Outcomes for each genome, or for each genome and episode.

    The last axis holds the fitness, the episode's length, and then the world's results.
    """

    result_names: tuple[str, ...]
    values: np.ndarray
    steps: int  # really simulated, with no padding and no copies of an episode

    @property
    def fitness(self) -> np.ndarray:
        return self.values[..., FITNESS]

    def __getitem__(self, result: str) -> np.ndarray:
        return self.values[..., RESULTS + self.result_names.index(result)]

    def measured(self, measures: Sequence[Measure]) -> np.ndarray:
        """Return the measures' values along the last axis, with NaN where one does not apply."""
        columns = []
        for each in measures:
            values = self.fitness if each.name == "fitness" else self[each.name]
            values = 0.0 - values if each.is_negated else values
            columns.append(
                np.where(self[each.only_if] == 1, values, np.nan) if each.only_if else values
            )
        return np.stack(columns, axis=-1)

    def results(self, *index: int) -> dict[str, float]:
        return dict(zip(self.result_names, self.values[index][RESULTS:].tolist(), strict=True))


def average_where_applicable(outcomes: np.ndarray, means: np.ndarray) -> None:
    """Replace the mean of each result that is NaN in some episodes with its mean in the others.

    Args:
        outcomes: (genomes, episodes, outcome).
        means: (genomes, outcome). A result that applies in no episode gets NaN.
    """
    applies = ~np.isnan(outcomes)
    # Unlike `sum`, `cumsum` adds in the order of the episodes, whatever NumPy's version.
    totals = np.where(applies, outcomes, 0).cumsum(axis=1, dtype=np.float64)[:, -1]
    counts = applies.sum(axis=1)
    with np.errstate(invalid="ignore"):
        np.copyto(means, totals / counts, where=counts < outcomes.shape[1])


@kernel
def average_sums(sums: Cube64, copies: int, episodes: int, means: Matrix64) -> int:
    """Fill `means` with each genome's mean outcome, and return the number of steps simulated.

    `sums` has partial sums over groups of episodes, called parts. They are added in a fixed order,
    which NumPy does not promise.

    Each part is added `copies` times, which rounds just as playing every copy would.
    """
    steps = 0
    for genome in range(len(sums)):
        for column in range(sums.shape[2]):
            total = 0.0
            for part in range(sums.shape[1]):
                for _ in range(copies):
                    total += sums[genome, part, column]
            means[genome, column] = total / episodes
            if column == LENGTH:
                steps += int(total) // copies
    return steps

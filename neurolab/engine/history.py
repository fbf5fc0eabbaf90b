"""What a run remembers. One thread appends; any may read. Generations count from 1."""

from bisect import bisect_right
from dataclasses import dataclass
from typing import Generic, TypeVar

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
        ("success", "<f8"),  # the best one's share of episodes that went well
        ("diversity", "<f8"),
        ("episodes", "<i8"),  # bred on
        ("steps", "<i8"),  # simulated, with validation
        ("checksum", "<i8"),
    ]
)
BESTS_BYTES = 64_000_000
CHECKPOINTS_BYTES = 48_000_000
_Kept = TypeVar("_Kept")


@dataclass(frozen=True, eq=False)
class Era:
    """Generations under one set of settings, from `first` on."""

    first: int
    experiment: Experiment
    fine_tuning: bool = False
    restarts: bool = True  # the search begins anew, from `ancestor` if there is one
    ancestor: np.ndarray | None = None
    rescores: bool = True  # earlier scores mean something else, and are never ranked with these


@dataclass(frozen=True, eq=False)
class Champion:
    """The genome with the best validation score since the scoring last changed."""

    genes: np.ndarray
    generation: int
    validation: float


@dataclass(frozen=True, eq=False)
class Tip:
    """All that the next generation needs. It is replaced whole, so readers never see a mixture."""

    generation: int
    memory: Memory
    champion: Champion | None


class Thinned(Generic[_Kept]):
    """Keeps every `stride`-th generation's item, and doubles the stride to stay within a budget."""

    def __init__(self, stride: int, budget: int) -> None:
        self.stride, self._budget = stride, budget
        self.items: dict[int, _Kept] = {}
        self._sizes: dict[int, int] = {}
        self._size = 0

    def offer(self, generation: int, item: _Kept, size: int) -> None:
        if generation % self.stride:
            return
        self.items[generation], self._sizes[generation] = item, size
        self._size += size
        while self._size > self._budget:
            self.thin(2 * self.stride)

    def thin(self, stride: int) -> None:
        if stride > self.stride:
            self.stride = stride
            self.items = {n: kept for n, kept in self.items.items() if n % stride == 0}
            self._sizes = {n: self._sizes[n] for n in self.items}
            self._size = sum(self._sizes.values())

    def up_to(self, last: int) -> "Thinned[_Kept]":
        earlier: Thinned[_Kept] = Thinned(self.stride, self._budget)
        for generation, item in self.items.items():
            if generation <= last:
                earlier.offer(generation, item, self._sizes[generation])
        return earlier


class History:
    def __init__(self, eras: list[Era]) -> None:
        self.eras = eras
        self.tip = Tip(0, {}, None)
        self.stages: list[tuple[int, str]] = []  # where each named stage of the search began
        self.bests: Thinned[np.ndarray] = Thinned(1, BESTS_BYTES)
        self.checkpoints: Thinned[Memory] = Thinned(16, CHECKPOINTS_BYTES)
        self.seconds = 0.0  # spent evolving
        self._statistics = np.empty(256, STATISTICS)

    def __len__(self) -> int:
        return self.tip.generation

    @property
    def champion(self) -> Champion | None:
        return self.tip.champion

    @property
    def statistics(self) -> np.ndarray:
        length = len(self)  # first: the array may be swapped for a larger one meanwhile
        return self._statistics[:length]

    @property
    def fine_tuning_steps(self) -> int:
        ends = [*(era.first for era in self.eras[1:]), len(self) + 1]
        return sum(
            end - era.first for era, end in zip(self.eras, ends, strict=True) if era.fine_tuning
        )

    @property
    def search_began(self) -> int:
        """The generation at which the present search, or fine-tuning, took over."""
        return next(era.first for era in reversed(self.eras) if era.restarts)

    @property
    def evolved(self) -> int:
        """Generations, without the steps of fine-tuning."""
        return len(self) - self.fine_tuning_steps

    @property
    def goal(self) -> int:
        """The length at which the latest settings say to stop."""
        era = self.eras[-1]
        if era.fine_tuning:
            return self.search_began - 1 + era.experiment.fine_tune.steps
        return era.experiment.run.generations + self.fine_tuning_steps

    @property
    def is_at_end_of_tuning(self) -> bool:
        return self.eras[-1].fine_tuning and len(self) >= self.goal

    def name_of(self, generation: int) -> str:
        began = max(era.first for era in self.eras if era.restarts and era.first <= generation)
        is_step = self.era_of(generation).fine_tuning
        return (
            f"gradient step {generation - began + 1:,}" if is_step else f"generation {generation:,}"
        )

    def era_of(self, generation: int) -> Era:
        eras = self.eras
        return eras[bisect_right(eras, generation, key=lambda era: era.first) - 1]

    def append(
        self, statistics: tuple[float, ...], best: np.ndarray, memory: Memory, stage: str
    ) -> None:
        number, champion, era = len(self) + 1, self.champion, self.eras[-1]
        if number > len(self._statistics):
            self._statistics = np.resize(self._statistics, 2 * number)
        self._statistics[number - 1] = statistics
        validation = statistics[_VALIDATION]
        if (
            champion is None
            or (era.rescores and era.first == number)
            or _beats(validation, champion.validation)
        ):
            champion = Champion(best, number, validation)
        self.tip = Tip(number, memory, champion)
        if stage != (self.stages[-1][1] if self.stages else ""):
            self.stages.append((number, stage))
        self.keep(number, best, memory)

    def keep(self, generation: int, best: np.ndarray | None, memory: Memory | None) -> None:
        """What is thinned out can be recomputed from the checkpoint before it."""
        if best is not None:
            self.bests.offer(generation, best, best.nbytes + _OVERHEAD)
        if memory is not None and generation % self.checkpoints.stride == 0:
            self.checkpoints.offer(
                generation, memory, sum(array.nbytes + _OVERHEAD for array in memory.values())
            )

    def snapshot(self) -> "History":
        """Its statistics and settings as they are now, for a reader that takes its time."""
        tip, copy = self.tip, History(self.eras)
        copy.stages = list(self.stages)
        copy.restore(self.statistics[: tip.generation], tip)
        return copy

    def restore(self, statistics: np.ndarray, tip: Tip) -> None:
        self._statistics = np.concatenate([statistics, np.empty(256, STATISTICS)])
        self.tip = tip


_VALIDATION = list(STATISTICS.fields or ()).index("validation")
_OVERHEAD = 64  # bytes for each array, so that tiny ones are bounded too


def _beats(score: float, record: float) -> bool:
    """NaN ranks last."""
    return score > record or (record != record and score == score)

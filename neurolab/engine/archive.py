"""A run's past. What was not stored is recomputed, and checked against its checksum."""

from functools import lru_cache

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.engine.generation import Breeder, Generation
from neurolab.engine.history import Champion, History, Tip
from neurolab.engine.replay import Subject
from neurolab.engine.threads import default_threads
from neurolab.optimizers.base import Memory


class Archive:
    def __init__(self, history: History) -> None:
        self.history = history
        self._breeder_of = lru_cache(8)(lambda era: Breeder(era, default_threads()))
        self._last: Generation | None = None

    def generation(self, number: int, cancel: Cancel | None = None) -> Generation:
        history, last = self.history, self._last
        self.check(number)
        if last and last.number == number:
            return last
        origins: dict[int, Memory] = {era.first - 1: {} for era in history.eras if era.restarts}
        origins |= history.checkpoints.items
        if last:
            origins[last.number] = last.memory
        start = max(origin for origin in origins if origin < number)
        memory = origins[start]
        for current in range(start + 1, number + 1):
            generation = self._breeder_of(history.era_of(current)).breed(
                current, memory, cancel or Cancel()
            )
            if generation.checksum != history.statistics[current - 1]["checksum"]:
                raise NeurolabError(
                    f"generation {current:,} comes out differently here than where the run was"
                    " made, so its population cannot be shown"
                )
            memory = generation.memory
        self._last = generation
        return generation

    def best(self, number: int, cancel: Cancel | None = None) -> np.ndarray:
        stored = self.stored_best(number)
        return self.generation(number, cancel).best if stored is None else stored

    def stored_best(self, number: int) -> np.ndarray | None:
        champion = self.history.champion
        return (
            champion.genes
            if champion and champion.generation == number
            else self.history.bests.items.get(number)
        )

    def subject(self, number: int, genes: np.ndarray) -> Subject:
        """A generation's best in the episodes that scored it, with no ghosts."""
        simulator = self._breeder_of(self.history.era_of(number)).simulator
        return Subject(
            f"Best of generation {number:,}",
            simulator,
            genes,
            simulator.training_episodes(number),
            generation=number,
        )

    def fork(self, number: int, cancel: Cancel | None = None) -> History:
        """The history as it was after that generation."""
        history, memory = self.history, self.generation(number, cancel).memory
        fork = History([era for era in history.eras if era.first <= number])
        fork.stages = [stage for stage in history.stages if stage[0] <= number]
        fork.bests, fork.checkpoints = (
            history.bests.up_to(number),
            history.checkpoints.up_to(number),
        )
        first = max(era.first for era in fork.eras if era.rescores)
        scores = history.statistics["validation"][first - 1 : number]
        winner = first + int((-scores).argsort(kind="stable")[0])
        champion = Champion(self.best(winner, cancel), winner, float(scores[winner - first]))
        fork.restore(history.statistics[:number], Tip(number, memory, champion))
        return fork

    def check(self, number: int) -> None:
        if not 1 <= number <= len(self.history):
            raise NeurolabError(
                f"generation: the run has generations 1 to {len(self.history):,}, not {number:,}"
            )

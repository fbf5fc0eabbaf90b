"""Tracing descent. A run stores no parents, so its generations are recomputed to find them."""

from dataclasses import dataclass

import numpy as np

from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.errors import NeurolabError
from neurolab.core.settings import MAX_POPULATION
from neurolab.engine.generation import Generation
from neurolab.engine.history import History
from neurolab.engine.past_generations import PastGenerations
from neurolab.optimizers.base import NO_PARENT

MAX_INDIVIDUALS = 5_000_000  # in all generations together
FROM_FIRST, FROM_SECOND, MUTATED = range(3)


def parent_generation(history: History, number: int) -> int:
    """Return the number of the generation that holds this one's parents, or 0 for none.

    A search that has been restarted descends from the generation of the champion.
    """
    era = history.era_of(number)
    if number > era.first or not era.restarts or number == 1:
        return number - 1
    first = max(each.first for each in history.eras if each.rescores and each.first < number)
    scores = history.statistics["validation"][first - 1 : number - 1]
    return first + int((-scores).argsort(kind="stable")[0])


@dataclass(frozen=True, eq=False)
class Inheritance:
    """Where a generation's genes came from. Each array has a row for each rank."""

    parents: np.ndarray  # (individuals, 2) ranks, the one that it takes after first; or NO_PARENT
    origins: np.ndarray  # (individuals, genes): FROM_FIRST, FROM_SECOND or MUTATED

    @classmethod
    def of(cls, generation: Generation, earlier: Generation | None) -> "Inheritance":
        order = generation.ranking.order
        genomes = generation.population.genomes[order]
        parents = generation.population.parents[order]
        origins = np.full(genomes.shape, MUTATED, np.int8)
        if earlier is None:
            return cls(np.full_like(parents, NO_PARENT), origins)
        if parents.max() >= len(earlier.ranking.order) or parents.min() < NO_PARENT:
            raise NeurolabError(f"generation {generation.number:,} names parents that never lived")
        first, second = (
            (genomes == earlier.population.genomes[earlier.ranking.order[ranks]])
            & (ranks != NO_PARENT)[:, None]
            for ranks in parents.T
        )
        swaps = (second.sum(1) > first.sum(1))[:, None]
        origins[first | second] = FROM_SECOND
        origins[np.where(swaps, second, first)] = FROM_FIRST
        if normaliser := generation.evaluator.network.normaliser:  # measured, and never mutated
            origins[np.ix_(parents[:, 0] != NO_PARENT, normaliser.genes)] = FROM_FIRST
        return cls(np.where(swaps, parents[:, ::-1], parents), origins)

    @property
    def has_parents(self) -> np.ndarray:
        return self.parents[:, 0] != NO_PARENT

    @property
    def is_survivor(self) -> np.ndarray:
        """Whether each individual is an unchanged copy of its one parent."""
        return (self.parents[:, 1] == NO_PARENT) & ~self.origins.any(1)

    @property
    def mutations(self) -> np.ndarray:
        return np.where(self.has_parents, (self.origins == MUTATED).sum(1), 0)


@dataclass(frozen=True, eq=False)
class Census:
    """One generation's fitness and parentage, without its genes. Arrays have a row per rank."""

    number: int
    source: int  # the generation of its parents
    fitness: np.ndarray
    parents: np.ndarray  # as in `Inheritance`
    is_survivor: np.ndarray
    mutations: np.ndarray
    gains: np.ndarray  # in fitness, over the better parent; NaN where that means nothing
    founders: np.ndarray  # passed down by the parent that each takes after; see `founder_of`


def founder_of(code: int) -> tuple[int, int]:
    """Decode a number in `Census.founders` into a founder's generation and rank.

    A founder is an individual with no parents, at which a line of descent begins.
    """
    return divmod(int(code), MAX_POPULATION)


class Lineage:
    """Traces who descends from whom in a run, by recomputing it from its first generation.

    For each generation it keeps a `Census`: every individual's fitness and parents, but no genes.
    """

    def __init__(self, history: History) -> None:
        self.history = history
        self.censuses: list[Census] = []
        self._past = PastGenerations(history)
        self._last: Generation | None = None
        self._individuals = 0

    @classmethod
    def whole(
        cls, history: History, cancel: Cancel, progress: Progress = no_progress
    ) -> list[Census]:
        """Recompute a whole run, and return the fitness and parents of all its individuals.

        The result has one record, a `Census`, for each generation.
        """
        lineage, length = cls(history), len(history)
        for done in range(length):
            progress(done, length)
            lineage.extend(cancel)
        return lineage.censuses

    def extend(self, cancel: Cancel) -> None:
        """Recompute the next generation, and record its individuals' fitness and parents.

        The record is appended to `censuses`. Raise NeurolabError if the generation cannot be
        recomputed, or if MAX_INDIVIDUALS have been traced already.
        """
        cancel.check()
        if self._individuals >= MAX_INDIVIDUALS:
            raise NeurolabError(f"a family is traced for at most {MAX_INDIVIDUALS:,} individuals")
        number = len(self.censuses) + 1
        source, earlier = parent_generation(self.history, number), self._last
        if source != number - 1:
            earlier = self._past.generation(source, cancel)
        generation = self._past.generation(number, cancel)
        inherited = Inheritance.of(generation, earlier)
        fitness, parents = generation.ranking.fitness[generation.ranking.order], inherited.parents
        founders = number * MAX_POPULATION + np.arange(len(fitness))
        gains, is_survivor = np.full(len(fitness), np.nan), inherited.is_survivor
        if earlier:
            before, era = self.censuses[source - 1], self.history.era_of(number)
            founders = np.where(inherited.has_parents, before.founders[parents[:, 0]], founders)
            # A parent that survived met the same episodes as its child, which is the fair match.
            rivals = np.r_[before.fitness, np.nan]
            if era.rescores and era.first == number:
                rivals[:] = np.nan
            rivals[parents[is_survivor, 0]] = fitness[is_survivor]
            with np.errstate(invalid="ignore"):
                gains = fitness - np.fmax(*rivals[parents.T])
        self.censuses.append(
            Census(
                number,
                source,
                fitness,
                parents.astype(np.int32),
                is_survivor,
                inherited.mutations.astype(np.int32),
                gains,
                founders,
            )
        )
        self._last = generation
        self._individuals += len(fitness)

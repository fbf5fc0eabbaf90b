"""A genetic algorithm in which the best share survives and breeds the rest."""

import math
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.genes import STEP, GeneSpace, moved_gene
from neurolab.core.seeding import (
    Stream,
    known_whole_parts,
    next_below,
    next_geometric,
    next_normal,
    open_stream,
)
from neurolab.core.settings import MAX_POPULATION, setting
from neurolab.jit.kernels import (
    IndexMatrix,
    Matrix32,
    Matrix64,
    SignedBytes,
    Vector32,
    inline,
    kernel,
)
from neurolab.optimizers.base import NO_PARENT, RECORD, Population, Ranking, SearchState, StateArray
from neurolab.optimizers.genetic import GeneticSearch
from neurolab.optimizers.steps import BREED, MUTATE, RANK, TRY, SearchStep

_CROSSOVERS = ("off", "one-point", "uniform")
_OFF, _ONE_POINT, _UNIFORM = range(3)
_RUNNING_MEAN = "running mean"


class EliteGA(GeneticSearch):
    """The best share of a generation survives, and its mutated children replace the rest."""

    kind = "elite"
    title = "Keep the best (GA)"
    added_later = ("ties", "validate_mean", "mean_generations")

    population_size: int = setting(100, "Individuals in each generation.", 2, MAX_POPULATION)
    elite_percentage: float = setting(
        0.2, "The share that survives: 0.2 is the top 20%.", 0, 1, label="Share that survives"
    )
    mutation_rate: float = setting(
        0.1, "The chance that each gene of a child mutates.", 0, 1, label="Mutation chance"
    )
    mutation_size: float = setting(0.6, "The standard deviation of a mutation.", 0, 100)
    crossover: Literal["off", "one-point", "uniform"] = setting(
        "uniform", "How a child mixes its two parents' genes.", rare=True, label="Mixing of parents"
    )
    mutate_elite: bool = setting(
        False,
        "Mutate the survivors too, all but the very best.",
        rare=True,
        label="Mutate survivors",
    )
    burst_generations: int = setting(
        0,
        "After this many generations with no record, refill with variations of the best."
        " 0 never does.",
        0,
        100_000,
        rare=True,
        label="Refill if stuck for",
    )
    validate_mean: bool = setting(
        False,
        "Choose the champion among the means of the survivors' genes, and not among the best"
        " individuals. A mean is steadier where scores depend much on luck.",
        rare=True,
        label="Champion is a mean",
    )
    mean_generations: int = setting(
        1,
        "If the champion is a mean, average it over about this many generations too. That is"
        " steadier still, but it lags behind the population.",
        1,
        10_000,
        rare=True,
        label="Generations in the mean",
    )
    ties: Literal["parent", "child"] = setting(
        "parent",
        "Which ranks higher when both are equally fit. If children do, a population can drift"
        " across a plateau.",
        rare=True,
        label="A tie goes to the",
    )

    @property
    def offers_mean(self) -> bool:
        return self.validate_mean

    def mean(self, space: GeneSpace, state: SearchState) -> np.ndarray:
        return state[_RUNNING_MEAN] if _RUNNING_MEAN in state else _mean_of(state["elite"])

    @property
    def ties_go_to_later(self) -> bool:
        return self.ties == "child"

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        cull = SearchStep(
            "cull", "Cull", "The best {kept} survive. The other {dropped} leave no children."
        )
        text = "The survivors stay. Each of {children} children mixes two, drawn by lot."
        breed = BREED if self.crossover == "off" else SearchStep("breed", "Breed", text)
        return TRY, RANK, cull, breed, MUTATE

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        return {
            "elite": StateArray(np.float32, (None, space.size)),
            RECORD: StateArray(np.float64, (2,)),
            _RUNNING_MEAN: StateArray(np.float32, (space.size,)),
        }

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        return {} if ancestor is None else {"elite": ancestor[None].copy()}

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        if "elite" not in state and "picked" not in state:
            return Population.of_founders(space.sample(key, self.population_size, cancel))
        elite = state["picked"] if "picked" in state else state["elite"][: self.elite_size]
        genomes = np.empty((self.population_size, space.size), np.float32)
        parents = np.empty((self.population_size, 2), np.int64)
        crossover = _CROSSOVERS.index(self.crossover)
        for rows in cancel.chunks(genomes):
            _breed(key, rows.start, elite, crossover, genomes[rows], parents[rows])
        mutants = genomes[1 if self.mutate_elite else len(elite) :]
        gap, known = _geometric_arguments(self.mutation_rate)
        for rows in cancel.chunks(mutants):
            _mutate(~key, rows.start, space.rules, gap, known, self.mutation_size, mutants[rows])
        return Population(genomes, parents)

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        after = self._selected(state, population, ranking)
        if self.validate_mean and self.mean_generations > 1:
            latest = _mean_of(after["elite"])
            earlier = state.get(_RUNNING_MEAN, latest)
            after[_RUNNING_MEAN] = earlier + (latest - earlier) / np.float32(self.mean_generations)
        return after

    def _selected(
        self, state: SearchState, population: Population, ranking: Ranking
    ) -> SearchState:
        """Return the survivors, with the record that says when to refill the population."""
        survivors = ranking.order[: self.elite_size]
        if not self.burst_generations:
            return {"elite": population.genomes.take(survivors, 0)}
        best = ranking.fitness[survivors[0]]
        record, waited = state[RECORD].tolist() if RECORD in state else (-np.inf, 0)
        record, waited = (best, 0) if best > record else (record, waited + 1)
        if waited >= self.burst_generations:
            survivors, waited = survivors[:1], 0
        return {"elite": population.genomes.take(survivors, 0), RECORD: np.array([record, waited])}

    @cached_property
    def elite_size(self) -> int:
        """The number of survivors: at least one, and leaving room for at least one child."""
        wanted = round(self.elite_percentage * self.population_size)
        return min(max(wanted, 1), self.population_size - 1)


def _mean_of(genomes: np.ndarray) -> np.ndarray:
    # Unlike `mean`, `cumsum` adds in the order of the rows, whatever NumPy's version.
    return (genomes.cumsum(axis=0, dtype=np.float64)[-1] / len(genomes)).astype(np.float32)


@kernel
def _breed(
    key: int, first: int, elite: Matrix32, crossover: int, genomes: Matrix32, parents: IndexMatrix
) -> None:
    stream = open_stream(key, first)
    for child in range(len(genomes)):
        mother, father = first + child, NO_PARENT
        if mother >= len(elite):
            mother = next_below(stream, len(elite))
            father = NO_PARENT if crossover == _OFF else next_below(stream, len(elite))
        parents[child, 0], parents[child, 1] = mother, father
        is_cut = father != NO_PARENT and crossover == _ONE_POINT
        cut = next_below(stream, elite.shape[1]) if is_cut else elite.shape[1]
        _splice(elite[mother], elite[father if is_cut else mother], cut, genomes[child])
        if father != NO_PARENT and crossover == _UNIFORM:
            _copy_half(stream, elite[father], genomes[child])


@inline
def _splice(head: Vector32, tail: Vector32, cut: int, target: Vector32) -> None:
    """Copy `head` before the cut and `tail` after it into `target`.

    One loop of a fixed length takes half the time of two that end at a random place.
    """
    for gene in range(len(target)):
        before, after = head[gene], tail[gene]
        target[gene] = before if gene < cut else after


@inline
def _copy_half(stream: Stream, source: Vector32, target: Vector32) -> None:
    for first in range(0, len(source), 32):
        coins = next_below(stream, 2**32)
        given, taken = source[first : first + 32], target[first : first + 32]
        for gene in range(len(given)):
            theirs, ours = given[gene], taken[gene]
            taken[gene] = theirs if coins >> gene & 1 else ours


@kernel
def _mutate(
    key: int,
    first: int,
    rules: Matrix64,
    gap: float,
    known: SignedBytes,
    size: float,
    genomes: Matrix32,
) -> None:
    """Mutate genomes in place, skipping a geometrically distributed gap between mutations.

    That is far quicker than drawing a random number for each gene.
    """
    stream = open_stream(key, first)
    for genome in genomes:
        place = next_geometric(stream, gap, known)
        while place < np.uint64(len(rules)):
            distance = size * rules[place, STEP] * next_normal(stream)
            genome[place] = moved_gene(rules, place, genome[place], distance)
            place += np.uint64(1) + next_geometric(stream, gap, known)


@lru_cache(16)
def _geometric_arguments(rate: float) -> tuple[float, np.ndarray]:
    """Return the arguments that make `next_geometric` give 0 with probability `rate`."""
    # Rounding to float32 hides the last bits of log, in which systems differ.
    gap = 0.0 if rate == 1 else float(np.float32(-1 / math.log1p(-max(rate, 1e-15))))
    return gap, known_whole_parts(gap)

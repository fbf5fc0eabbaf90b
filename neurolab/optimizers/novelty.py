"""Novelty search, after Lehman and Stanley (2011): breed from those that did something new."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.genes import GeneSpace
from neurolab.core.measures import Measure
from neurolab.core.seeding import uniform
from neurolab.core.settings import MAX_POPULATION, setting
from neurolab.jit.kernels import Indices, Matrix64, Vector64, inline, kernel
from neurolab.optimizers.base import RECORD, Optimizer, Population, Ranking, SearchState, StateArray
from neurolab.optimizers.behaviour import measure_called, ranges_of
from neurolab.optimizers.elite import EliteGA
from neurolab.optimizers.genetic import GeneticSearch
from neurolab.optimizers.steps import BREED, MUTATE, RANK, TRY, SearchStep

MAX_ARCHIVE = 100_000  # past this, old behaviours are dropped, evenly, to make room
_CULL = SearchStep(
    "cull",
    "Cull",
    "The {kept} parents behaved least like any before them. Fitness plays no part.",
)


class NoveltySearch(GeneticSearch):
    """Selects the parents whose behaviour is most novel. Fitness only picks the champion.

    The state has the `parents`, their `ranks` by fitness, and each measure's `scale`. Its `RECORD`
    array is the archive of scaled behaviours, sorted by the first measure.
    """

    kind = "novelty"
    title = "Novelty search"
    needs_same_episodes = True

    measures: str = setting(
        "",
        "The measures in which to be new, with commas. Empty asks the world, and ? lists them.",
        label="Behaviour measures",
    )
    population_size: int = setting(250, "Individuals in each generation.", 2, MAX_POPULATION)
    parent_share: float = setting(
        0.2, "The share that breeds: 0.2 is the most novel 20%.", 0, 1, label="Share that breeds"
    )
    mutation_rate: float = setting(
        0.2, "The chance that each gene of a child mutates.", 0, 1, label="Mutation chance"
    )
    mutation_size: float = setting(0.6, "The standard deviation of a mutation.", 0, 100)
    neighbours: int = setting(
        15,
        "Novelty is the mean distance to this many nearest behaviours.",
        1,
        100,
        rare=True,
        label="Compare with nearest",
    )
    archive_rate: float = setting(
        0.03,
        "The chance that a behaviour is remembered in the archive.",
        0,
        1,
        rare=True,
        label="Chance to remember",
    )

    def choose_measures(self, offered: Sequence[Measure]) -> tuple[Measure, ...]:
        named = tuple(measure_called(name, offered, "measures") for name in self._names)
        return named or tuple(offered[:2])

    def by_fitness(self) -> EliteGA:
        return self._breeding

    def can_follow(self, other: Optimizer) -> bool:
        return isinstance(other, NoveltySearch) and self._names == other._names

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        return TRY, RANK, _CULL, BREED, MUTATE

    def with_parents(self, state: SearchState, genomes: np.ndarray) -> SearchState:
        return state | {"parents": genomes, "ranks": np.arange(len(genomes))}

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        return {
            "parents": StateArray(np.float32, (None, space.size)),
            "ranks": StateArray(np.int64, (None,)),
            "scale": StateArray(np.float64, (None,)),
            RECORD: StateArray(np.float64, (None, None)),
        }

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        return {} if ancestor is None else self.with_parents({}, ancestor[None].copy())

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        parents = self._breeding.with_parents({}, state["parents"]) if "parents" in state else {}
        population = self._breeding.ask(space, parents, key, cancel)
        if parents:
            population.renumber_parents(state["ranks"])
        population.notes = uniform(key ^ 1, self.population_size)
        return population

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        if RECORD in state:
            scale, archive = state["scale"], state[RECORD]
        else:
            scale = np.ptp(ranges_of(ranking.measures, ranking.behaviour), axis=1)
            archive = np.empty((0, len(scale)))
        points = ranking.behaviour / scale
        has_place = np.isfinite(points).all(1)
        novelty = np.full(len(points), -1.0)
        novelty[has_place] = novelty_of(points[has_place], archive, self.neighbours)
        parents = (-novelty).argsort(kind="stable")[: self._breeding.elite_size]

        added = points[has_place & (population.notes < self.archive_rate)]
        if (excess := len(archive) + len(added) - MAX_ARCHIVE) > 0:
            evenly = (np.arange(excess) + population.notes[0]) * (len(archive) / excess)
            archive = np.delete(archive, evenly.astype(np.int64).clip(max=len(archive) - 1), 0)
        archive = _merged(archive, added)[0]
        return {
            "parents": population.genomes[parents],
            "ranks": ranking.order.argsort()[parents],
            **({"scale": scale, RECORD: archive} if len(archive) else {}),
        }

    @property
    def _names(self) -> list[str]:
        return list(dict.fromkeys(filter(None, map(str.strip, self.measures.split(",")))))

    @cached_property
    def _breeding(self) -> EliteGA:
        """The GA that breeds. Survivors mutate too, as an exact copy could not behave anew."""
        return EliteGA(
            population_size=self.population_size,
            elite_percentage=self.parent_share,
            mutation_rate=self.mutation_rate,
            mutation_size=self.mutation_size,
            crossover="off",
            mutate_elite=True,
        )


def novelty_of(points: np.ndarray, archive: np.ndarray, neighbours: int) -> np.ndarray:
    """Return each point's mean distance to its nearest neighbours.

    The neighbours come from the other points and from `archive`, which is sorted by its first
    column.
    """
    everything, places = _merged(archive, points)
    novelty = np.zeros(len(points))
    if (count := min(neighbours, len(everything) - 1)) > 0:
        _mean_distances(everything, places, np.empty(count), novelty)
    return novelty


def _merged(archive: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Merge the points into the sorted archive. Return the result and each point's row in it."""
    order = points[:, 0].argsort(kind="stable")
    slots = archive[:, 0].searchsorted(points[order, 0])
    places = np.empty(len(points), np.int64)
    places[order] = slots + np.arange(len(points))
    merged = np.empty((len(archive) + len(points), points.shape[1]))
    merged[places] = points
    _fill_between(archive, places[order], merged)
    return merged, places


@kernel
def _fill_between(archive: Matrix64, taken: Indices, merged: Matrix64) -> None:
    """Copy the archive's rows, in order, into the rows of `merged` that are not `taken`."""
    skipped = 0
    for row in range(len(archive)):
        while skipped < len(taken) and taken[skipped] == row + skipped:
            skipped += 1
        for measure in range(archive.shape[1]):
            merged[row + skipped, measure] = archive[row, measure]


@kernel
def _mean_distances(points: Matrix64, places: Indices, nearest: Vector64, means: Vector64) -> None:
    """Fill `means` with the mean distance from each point in `places` to its nearest neighbours.

    The points are sorted by the first measure, so the scan goes both ways until that measure alone
    is too distant. In two dimensions it visits about √n points. Unlike a library's k-d tree, it
    gives the same bits on every machine.
    """
    for index, place in enumerate(places):
        nearest[:] = np.inf
        below, above = place - 1, place + 1
        while below >= 0 or above < len(points):
            if below >= 0:
                below = below - 1 if _consider(points, place, below, nearest) else -1
            if above < len(points):
                above = above + 1 if _consider(points, place, above, nearest) else len(points)
        total = 0.0
        for square in nearest:
            total += math.sqrt(square)
        means[index] = total / len(nearest)


@inline
def _consider(points: Matrix64, place: int, other: int, nearest: Vector64) -> bool:
    """Insert the squared distance to point `other` into the sorted `nearest`, if it belongs.

    Returns False if no point beyond `other` can be near enough.
    """
    gap, slot = points[other, 0] - points[place, 0], len(nearest) - 1
    square = gap * gap
    if square >= nearest[slot]:
        return False
    for measure in range(1, points.shape[1]):
        gap = points[other, measure] - points[place, measure]
        square += gap * gap
    if square < nearest[slot]:
        while slot and nearest[slot - 1] > square:
            nearest[slot] = nearest[slot - 1]
            slot -= 1
        nearest[slot] = square
    return True

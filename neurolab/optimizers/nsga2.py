"""NSGA-II, after Deb, Pratap, Agarwal and Meyarivan (2002): a search for the best trade-offs."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.front import Front, as_costs, hypervolume, reference_behind
from neurolab.core.genes import HIGH, LOW, STEP, GeneSpace, moved_gene
from neurolab.core.measures import Measure
from neurolab.core.seeding import (
    Stream,
    key_for,
    next_below,
    next_normal,
    next_uniform,
    open_stream,
)
from neurolab.core.settings import MAX_POPULATION, setting
from neurolab.jit.kernels import Indices, Matrix32, Matrix64, inline, kernel
from neurolab.optimizers.base import RECORD, Optimizer, Population, Ranking, SearchState, StateArray
from neurolab.optimizers.behaviour import measure_called, with_progress
from neurolab.optimizers.objectives import parse_objectives, parse_reference
from neurolab.optimizers.steps import RANK, TRY, SearchStep

_LAYER, _FITNESS, _SUCCESS, _OBJECTIVES = range(4)  # the columns of the record
_SCALES = 4  # a mutation is of the full size, or a half, a quarter or an eighth
_KEEP = SearchStep(
    "breed",
    "Keep the trade-offs",
    "Fitness does not decide who stays. These brains join their parents, and the half that are"
    " least beaten in the objectives stay. Then {children} children are bred from those.",
)


class Nsga2(Optimizer):
    """Keeps the brains that no other beats in every objective, and spreads them along that front.

    The state's `parents` are in order of merit: by layer, and within a layer from the least
    crowded. Layer 0 is the front, layer 1 is the front of the rest, and so on. Brains that do not
    qualify come last, in order of fitness. `RECORD` has each parent's layer and scores.
    """

    kind = "nsga2"
    title = "NSGA-II (trade-offs)"
    needs_same_episodes = True
    stops_on_success = False
    view_types = (Front,)
    parentless = "from the survivors"
    why_no_family = (
        "NSGA-II breeds from survivors of any earlier generation, and those lines are not traced."
    )

    objectives: str = setting(
        "",
        "Two or three measures, such as: fuel, distance. Put min or max before one to choose its"
        " direction. Empty takes the fitness and one other, and ? lists them.",
    )
    min_success: float = setting(
        0.0,
        "To be on the front, a brain must succeed in this share of its episodes. The rest are"
        " ranked by fitness.",
        0,
        1,
        label="Must succeed in",
    )
    population_size: int = setting(
        100, "Children in each generation, and the most brains on the front.", 2, MAX_POPULATION
    )
    mutation_rate: float | None = setting(
        None,
        "The chance that each gene of a child mutates. None mutates about one gene in each child.",
        0,
        1,
        label="Mutation chance",
    )
    mutation_size: float = setting(0.6, "The largest standard deviation of a mutation.", 0, 100)
    crossover_rate: float = setting(
        0.9, "The share of children that mix two parents' genes.", 0, 1, rare=True
    )
    reference: str = setting(
        "",
        "The worst value of each objective that counts towards the hypervolume, such as:"
        " fuel = 0, distance = 8. One that is left out goes by the first generation's worst.",
        rare=True,
        label="Reference point",
    )

    @property
    def generation_size(self) -> int:
        return self.population_size

    def choose_measures(self, offered: Sequence[Measure]) -> tuple[Measure, ...]:
        objectives = parse_objectives(self.objectives, offered)
        for name in parse_reference(self.reference, objectives):
            measure_called(name, offered, "reference")
        return objectives

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        return TRY, RANK, _KEEP

    def views(self, state: SearchState, measures: tuple[Measure, ...]) -> list[Front]:
        if RECORD not in state:
            return []
        record = state[RECORD]
        points, count = record[:, _OBJECTIVES:], np.count_nonzero(record[:, _LAYER] == 0)
        order = np.lexsort(as_costs(measures, points[:count]).T[::-1])
        front = Front(
            measures,
            points[order],
            record[order, _SUCCESS],
            state["parents"][order],
            points[count:],
            state["reference"],
            state["progress"],
            given_reference=parse_reference(self.reference, measures),
        )
        return [front]

    def notice(self, state: SearchState) -> str:
        if RECORD not in state or state[RECORD][0, _LAYER] == 0:
            return ""
        if not np.isfinite(state[RECORD][:, _OBJECTIVES:]).all(1).any():
            return "The front is empty, because no brain has a value for every objective yet."
        return (
            f"The front is empty, because no brain succeeds in {self.min_success:.0%} of its"
            " episodes yet. Evolve for longer, or lower optimizer.min_success."
        )

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        return {
            "parents": StateArray(np.float32, (None, space.size)),
            "reference": StateArray(np.float64, (None,)),
            "progress": StateArray(np.float64, (None, 3)),
            "goals": StateArray(np.int64, (1,)),
            RECORD: StateArray(np.float64, (None, None)),
        }

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        return {} if ancestor is None else {"parents": ancestor[None].copy()}

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        if "parents" not in state:
            return Population.of_founders(space.sample(key, self.population_size, cancel))
        parents = state["parents"]
        # Under new rules or new objectives, the parents are scored again.
        unscored = parents[:0] if self._has_record(state) else parents
        children = np.empty((max(self.population_size - len(unscored), 0), space.size), np.float32)
        mutation_rate = self.mutation_rate
        if mutation_rate is None:
            mutation_rate = 1 / max(len(space.variable), 1)
        variation = self.crossover_rate, mutation_rate, self.mutation_size
        for rows in cancel.chunks(children):
            _breed(key, rows.start, space.rules, *variation, parents, children[rows])
        return Population.of_founders(np.concatenate([unscored, children]))

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        objectives, genomes = ranking.measures, population.genomes
        layers = np.zeros(len(genomes))
        record = np.column_stack([layers, ranking.fitness, ranking.success, ranking.behaviour])
        if self._has_record(state):
            # Children come first and so win ties, which lets the search drift across a plateau.
            genomes = np.concatenate([genomes, state["parents"]])
            record = np.concatenate([record, state[RECORD]])
        else:
            state = {}
        record[:, _LAYER], order = self._sort(objectives, record)
        survivors = order[: self.population_size]
        record = record[survivors]
        reference = self._reference(state, ranking)
        front = record[record[:, _LAYER] == 0, _OBJECTIVES:]
        volume = hypervolume(objectives, front, reference)
        return {
            "parents": genomes[survivors],
            "reference": reference,
            "progress": with_progress(state, volume, len(front)),
            "goals": np.array([self._goals_key], np.int64),
            RECORD: record,
        }

    def _sort(
        self, objectives: Sequence[Measure], record: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return each brain's layer, infinite if it does not qualify, and the order of merit."""
        costs, unfitness = as_costs(objectives, record[:, _OBJECTIVES:]), -record[:, _FITNESS]
        qualifies = np.isfinite(costs).all(1) & ~(record[:, _SUCCESS] < self.min_success)
        members = np.flatnonzero(qualifies)
        members = members[np.lexsort((unfitness[members], *costs[members].T[::-1]))]
        layers, room = np.full(len(record), np.inf), np.zeros(len(record))
        if len(members):
            found = np.zeros(len(members), np.int64)
            _find_layers(np.ascontiguousarray(costs[members]), found)
            layers[members], room[members] = found, _crowding_distances(costs[members], found)
        return layers, np.lexsort((unfitness, -room, layers))

    def _reference(self, state: SearchState, ranking: Ranking) -> np.ndarray:
        if "reference" in state and np.isfinite(state["reference"]).all():
            return state["reference"]
        given = parse_reference(self.reference, ranking.measures)
        return reference_behind(ranking.measures, ranking.behaviour, given)

    @cached_property
    def _goals_key(self) -> int:
        """A hash of every setting that determines what the front and its hypervolume mean."""
        return key_for(0, ascii((self.objectives, self.min_success, self.reference)))

    def _has_record(self, state: SearchState) -> bool:
        return RECORD in state and state["goals"][0] == self._goals_key


def _crowding_distances(costs: np.ndarray, layers: np.ndarray) -> np.ndarray:
    """Return the gap between each point's neighbours in its layer, summed over the objectives.

    A gap is a share of the layer's range. The ends of a layer have infinite room.
    """
    sizes = np.bincount(layers)
    lasts = sizes.cumsum() - 1
    firsts = lasts - sizes + 1
    room = np.zeros(len(costs))
    for column in costs.T:
        order = np.lexsort((column, layers))
        values, gaps = column[order], np.zeros(len(order))
        spans = (values[lasts] - values[firsts]).repeat(sizes)
        np.divide(values[2:] - values[:-2], spans[1:-1], gaps[1:-1], where=spans[1:-1] > 0)
        gaps[firsts] = gaps[lasts] = np.inf
        room[order] += gaps
    return room


@kernel
def _find_layers(costs: Matrix64, layers: Indices) -> None:
    """Put each point one layer behind the last of the points that are no worse in any objective.

    The points must be sorted, so that only an earlier one can beat a later one. A copy of a point
    goes behind it, so the front holds each trade-off once.
    """
    last = costs.shape[1] - 1
    for point in range(len(costs)):
        layer = 0
        for other in range(point):
            if (costs[other, 1] <= costs[point, 1]) & (costs[other, last] <= costs[point, last]):
                layer = max(layer, layers[other] + 1)
        layers[point] = layer


@inline
def _tournament(stream: Stream, count: int) -> int:
    """Return the better of two random parents, which is the earlier one."""
    return min(next_below(stream, count), next_below(stream, count))


@inline
def _spread(stream: Stream) -> float:
    """Draw how far a child's gene is from its parents' midpoint, where 1 is as far as they are.

    This is simulated binary crossover with the usual index of 15. The 16th root that it needs is
    taken as four square roots, which every processor rounds alike.
    """
    share = next_uniform(stream)
    spread = 2 * share if share < 0.5 else 0.5 / (1 - share)
    return math.sqrt(math.sqrt(math.sqrt(math.sqrt(spread))))


@kernel
def _breed(
    key: int,
    first: int,
    rules: Matrix64,
    crossover_rate: float,
    mutation_rate: float,
    mutation_size: float,
    parents: Matrix32,
    children: Matrix32,
) -> None:
    stream = open_stream(key, first)
    for child in range(len(children)):
        mother, father = _tournament(stream, len(parents)), _tournament(stream, len(parents))
        is_crossed = next_uniform(stream) < crossover_rate
        for gene in range(len(rules)):
            value = float(np.float64(parents[mother, gene]))
            if rules[gene, STEP]:
                if is_crossed and next_uniform(stream) < 0.5:
                    half_gap = 0.5 * (np.float64(parents[father, gene]) - value)
                    side = 1.0 if next_uniform(stream) < 0.5 else -1.0
                    value += half_gap + side * _spread(stream) * half_gap
                    value = min(max(value, rules[gene, LOW]), rules[gene, HIGH])
                if next_uniform(stream) < mutation_rate:
                    deviation = mutation_size / (1 << next_below(stream, _SCALES))
                    distance = deviation * rules[gene, STEP] * next_normal(stream)
                    value = moved_gene(rules, gene, value, distance)
            children[child, gene] = value

"""MAP-Elites, after Mouret and Clune (2015): keep the best of each kind, and breed from all."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.elite_map import EliteMap, Grid
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import HIGH, LOW, STEP, GeneSpace, moved_gene
from neurolab.core.measures import Measure
from neurolab.core.seeding import key_for, next_below, next_normal, open_stream, uniform
from neurolab.core.settings import MAX_POPULATION, setting
from neurolab.jit.kernels import Matrix32, Matrix64, kernel
from neurolab.optimizers.base import RECORD, Optimizer, Population, Ranking, SearchState, StateArray
from neurolab.optimizers.behaviour import measure_called, ranges_of, with_progress
from neurolab.optimizers.steps import RANK, TRY, SearchStep

MAX_CELLS = MAX_POPULATION  # every cell's brain is scored again when the rules change
MAX_GENES = 50_000_000  # in all cells together
_EMPTY = -1
_RECENT_SHARE = 1 / 8  # of the cells. With more new genomes than this, the store is rewritten.
_SCALES = 4  # a child's mutations are of the full size, or a half, a quarter or an eighth
_FILL = SearchStep(
    "breed",
    "Fill the map",
    "Each takes its cell of the map, if it beats the brain there. Then {children} children are"
    " bred from cells drawn at random.",
)


def _end(text: str) -> Any:
    text += " None asks the world, or else goes by the first generation."
    return setting(None, text, -1e12, 1e12, rare=True)


class MapElites(Optimizer):
    """Keeps the best brain found so far in each cell of a grid over two measures of behaviour.

    The state's `RECORD` array has each cell's fitness and two measures. `rows` gives the row of
    each cell's genome in `settled`, which the states of many generations share. A row past the end
    of `settled` is in the small array `recent`.
    """

    kind = "map-elites"
    title = "MAP-Elites"
    needs_same_episodes = True
    view_types = (EliteMap,)
    parentless = "from the map"
    why_no_family = (
        "MAP-Elites breeds from its map, whose brains come from any earlier generation, and those"
        " lines are not traced."
    )

    across: str = setting("", "The measure across the map. Empty asks the world, and ? lists them.")
    up: str = setting("", "The measure up the map. Empty asks the world, and ? lists them.")
    columns: int = setting(20, f"Cells across. A map has at most {MAX_CELLS:,} cells.", 1, 1000)
    rows: int = setting(20, f"Cells up. A map has at most {MAX_CELLS:,} cells.", 1, 1000)
    across_low: float | None = _end("The map's left edge.")
    across_high: float | None = _end("The map's right edge.")
    up_low: float | None = _end("The map's bottom edge.")
    up_high: float | None = _end("The map's top edge.")
    population_size: int = setting(256, "Children in each generation.", 2, MAX_POPULATION)
    mutation_size: float = setting(
        0.3, "The largest standard deviation by which a child's genes all move.", 0, 100
    )
    line_size: float = setting(
        0.2,
        "The deviation of a child's move along the line to a second parent, as a share of it.",
        0,
        10,
        rare=True,
    )
    quality_floor: float | None = setting(
        None,
        "Total quality adds each cell's fitness above this. None is the first generation's worst.",
        -1e12,
        1e12,
        rare=True,
    )

    @property
    def generation_size(self) -> int:
        return self.population_size

    def check(self, space: GeneSpace) -> None:
        if self._cells > MAX_CELLS:
            raise NeurolabError(
                f"optimizer.columns, optimizer.rows: a map has at most {MAX_CELLS:,} cells, and"
                f" {self.columns:,} × {self.rows:,} is {self._cells:,}"
            )
        if self._cells * space.size > MAX_GENES:
            raise NeurolabError(
                f"optimizer.columns, optimizer.rows: a map holds at most {MAX_GENES:,} genes, which"
                f" is {MAX_GENES // space.size:,} cells of this brain, not {self._cells:,}"
            )

    def choose_measures(self, offered: Sequence[Measure]) -> tuple[Measure, ...]:
        spare = [each for each in offered if each.name not in (self.across, self.up)]
        chosen = []
        for side in ("across", "up"):
            name, low, high = (getattr(self, side + end) for end in ("", "_low", "_high"))
            if not (name or spare):
                raise NeurolabError(
                    "optimizer.kind: a map needs two measures, and this world has only its fitness"
                )
            measure = measure_called(name, offered, side) if name else spare.pop(0)
            low, high = measure.low if low is None else low, measure.high if high is None else high
            if low is not None and high is not None and low >= high:
                raise NeurolabError(
                    f"optimizer.{side}_low: must be below {side}_high, but they are {low:g} and"
                    f" {high:g}"
                )
            chosen.append(replace(measure, low=low, high=high))
        if chosen[0].name == chosen[1].name:
            raise NeurolabError(f"optimizer.up: must be another measure than {self.across}")
        return tuple(chosen)

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        return TRY, RANK, _FILL

    def views(self, state: SearchState, measures: tuple[Measure, ...]) -> list[EliteMap]:
        if RECORD not in state:
            return []
        grid, record = Grid(measures, state["ranges"], self.columns, self.rows), state[RECORD]
        floor, genomes_of = float(state["floor"][0]), partial(_genomes_of, state)
        return [EliteMap(grid, record[:, 0], record[:, 1:], genomes_of, state["progress"], floor)]

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        return {
            "settled": StateArray(np.float32, (None, space.size)),
            "recent": StateArray(np.float32, (None, space.size)),
            "rows": StateArray(np.int64, (self._cells,)),
            "ranges": StateArray(np.float64, (2, 2)),
            "floor": StateArray(np.float64, (1,)),
            "progress": StateArray(np.float64, (None, 3)),
            "grid": StateArray(np.int64, (1,)),
            RECORD: StateArray(np.float64, (self._cells, 3)),
        }

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        rows = np.full(self._cells, _EMPTY, np.int64)
        if ancestor is None:
            return {"rows": rows}
        rows[0] = 0
        return {"rows": rows, "settled": ancestor[None].copy()}

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        filled = np.flatnonzero(state["rows"] != _EMPTY)
        if not len(filled):
            return Population.of_founders(space.sample(key, self.population_size, cancel))
        # Under new rules or a new grid, the map's brains are scored again and take new cells.
        unscored = filled[:0] if self._has_record(state) else filled
        count = max(self.population_size - len(unscored), 0)
        mothers, fathers = filled[(uniform(key, 2, count) * len(filled)).astype(np.int64)]
        genomes = _genomes_of(state, np.r_[unscored, mothers])
        children, sizes = genomes[len(unscored) :], (self.mutation_size, self.line_size)
        for some in cancel.chunks(children):
            others = _genomes_of(state, fathers[some])
            _vary(~key, some.start, space.rules, *sizes, others, children[some])
        return Population.of_founders(genomes)

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        scores = np.c_[ranking.fitness, ranking.behaviour]
        placed = ranking.order[np.isfinite(scores).all(1)[ranking.order]]
        if not self._has_record(state):
            if not len(placed):
                return {"rows": np.full(self._cells, _EMPTY, np.int64)}
            state = self._empty_map(ranking, placed)
        grid = Grid(ranking.measures, state["ranges"], self.columns, self.rows)
        cells, firsts = np.unique(grid.cells_of(ranking.behaviour[placed]), return_index=True)
        wins = ~(state[RECORD][cells, 0] >= ranking.fitness[placed[firsts]])
        cells, winners = cells[wins], placed[firsts[wins]]
        if len(cells):
            record = state[RECORD].copy()
            record[cells] = scores[winners]
            state = _with_genomes(state, cells, population.genomes[winners]) | {RECORD: record}
        return state | {"progress": _progress_with(state)}

    @property
    def _cells(self) -> int:
        return self.columns * self.rows

    @cached_property
    def _grid_key(self) -> int:
        """A hash of every setting that determines what the cells of the map mean."""
        edges = self.across_low, self.across_high, self.up_low, self.up_high, self.quality_floor
        return key_for(0, repr((self.across, self.up, self.columns, self.rows, edges)))

    def _has_record(self, state: SearchState) -> bool:
        return RECORD in state and state["grid"][0] == self._grid_key

    def _empty_map(self, ranking: Ranking, placed: np.ndarray) -> SearchState:
        floor = ranking.fitness[placed[-1]] if self.quality_floor is None else self.quality_floor
        return {
            "rows": np.full(self._cells, _EMPTY, np.int64),
            "ranges": ranges_of(ranking.measures, ranking.behaviour[placed]),
            "floor": np.array([floor], float),
            "grid": np.array([self._grid_key], np.int64),
            RECORD: np.full((self._cells, 3), np.nan),
        }


def _genomes_of(state: SearchState, cells: np.ndarray) -> np.ndarray:
    rows, settled = state["rows"][cells], state["settled"]
    genomes = settled.take(rows, axis=0, mode="clip")
    if "recent" in state:
        is_recent = rows >= len(settled)
        genomes[is_recent] = state["recent"][rows[is_recent] - len(settled)]
    return genomes


def _progress_with(state: SearchState) -> np.ndarray:
    """Return the search's progress table with a row added for the present generation.

    A row has the generation, the share of the grid's cells that are filled, and the elites' total
    fitness above a floor (the QD score).
    """
    fitness = state[RECORD][:, 0]
    quality = np.fmax(fitness - state["floor"], 0.0).cumsum()[-1]  # in one order on every machine
    return with_progress(state, float(np.mean(state["rows"] != _EMPTY)), quality)


def _with_genomes(state: SearchState, cells: np.ndarray, genomes: np.ndarray) -> SearchState:
    rows = state["rows"].copy()
    if "settled" not in state:
        rows[cells] = np.arange(len(cells))
        return state | {"rows": rows, "settled": genomes}
    recent = np.concatenate([state["recent"], genomes]) if "recent" in state else genomes
    end = len(state["settled"]) + len(recent)
    rows[cells] = np.arange(end - len(cells), end)
    state = state | {"rows": rows, "recent": recent}
    if len(recent) > _RECENT_SHARE * len(rows):
        filled = np.flatnonzero(rows != _EMPTY)
        state["settled"] = _genomes_of(state, filled)
        rows[filled] = np.arange(len(filled))
        del state["recent"]
    return state


@kernel
def _vary(
    key: int,
    first: int,
    rules: Matrix64,
    size: float,
    line_size: float,
    fathers: Matrix32,
    children: Matrix32,
) -> None:
    """Apply Vassiliades and Mouret's (2018) variation: a step towards another elite, plus noise."""
    stream = open_stream(key, first)
    for child in range(len(children)):
        along = line_size * next_normal(stream)
        deviation = size / (1 << next_below(stream, _SCALES))
        for gene in range(len(rules)):
            if rules[gene, STEP]:
                value = np.float64(children[child, gene])
                value += along * (fathers[child, gene] - value)
                value = min(max(value, rules[gene, LOW]), rules[gene, HIGH])
                distance = deviation * rules[gene, STEP] * next_normal(stream)
                children[child, gene] = moved_gene(rules, gene, value, distance)

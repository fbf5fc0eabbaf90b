"""Charts of selection, and their numbers: the family tree, the founders, the spread of fitness."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from neurolab.analysis.family import Ancestor, Family, FounderShares, why_no_parents
from neurolab.analysis.lineage import Census, founder_of
from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Dots, Line, Polygon, Scene, Shape, series
from neurolab.core.thinning import extremes
from neurolab.engine.history import History
from neurolab.figures.axes import chart, finite_points
from neurolab.figures.charts import plotted
from neurolab.files.tables.writer import Sheet
from neurolab.optimizers.base import NO_PARENT
from neurolab.worlds.capabilities import Task

_MOST_BRANCHES = 900
_MOST_BIRTHS = 300
_COLUMNS, _DOTS_IN_A_COLUMN = 30, 50
_BAND_POINTS = 150


def places(ancestors: Sequence[Ancestor], task: Task) -> np.ndarray:
    """Return the ancestors' positions on the family tree, as rows of (generation, fitness)."""
    heights = plotted([each.fitness for each in ancestors], task.fitness_is_error)
    return np.c_[[each.generation for each in ancestors], heights]


def tree(family: Family, censuses: Sequence[Census], task: Task) -> Scene:
    """Draw an individual's main line of descent over its other ancestors.

    The other ancestors are drawn only for as many generations as `_MOST_BRANCHES` allows.
    """
    branches: list[np.ndarray] = []
    for number, ranks in family.ranks.items():
        census = censuses[number - 1]
        rows, sides = np.nonzero(census.parents[ranks] != NO_PARENT)
        if len(branches) + len(rows) > _MOST_BRANCHES:
            break
        children = ranks[rows]
        ends = np.empty((len(rows), 2, 2))
        ends[..., 0] = census.source, number
        ends[:, 0, 1] = censuses[census.source - 1].fitness[census.parents[children, sides]]
        ends[:, 1, 1] = census.fitness[children]
        ends[..., 1] = plotted(ends[..., 1], task.fitness_is_error)
        branches.extend(ends[np.isfinite(ends).all((1, 2))])
    line = finite_points(places(family.line, task))
    births = finite_points(places(family.births, task))
    shapes: list[Shape] = []
    if branches:
        shapes.append(Line(np.array(branches), "faint", 1.0, 0.3, name="other ancestors"))
    shapes += [
        Line(line[extremes(line[:, 1], _MOST_BIRTHS)], "accent", 2.0, name="main line"),
        Dots(births[:: 1 + len(births) // _MOST_BIRTHS], "accent", 6.0, name="birth"),
    ]
    if family.leaps:
        leaps = places(family.leaps, task)
        shapes.append(Dots(leaps, "flame", 12.0, symbol="diamond", name="biggest gains"))
    return _over_generations(shapes, task, family.line[-1].generation)


def founders(shares: FounderShares) -> Scene:
    """Chart the share of the population that descends from each of the main founders.

    A founder is an individual with no parent, such as one of the first generation.
    """
    across = shares.generations
    edges = 100 * np.vstack([np.zeros(len(across)), shares.shares.cumsum(0), np.ones(len(across))])
    named = [(series(at), founder_name(code)) for at, code in enumerate(shares.founders)]
    shapes = [
        Polygon(np.r_[np.c_[across, low], np.c_[across, high][::-1]], ink, 0.9)
        for low, high, (ink, _) in zip(edges, edges[1:], [*named, ("ground", "")], strict=False)
    ]
    return Scene(
        (1, 0, max(across[-1], 2), 100),
        list(shapes),
        axes=("generation", "share (%)"),
        key=tuple(("■", ink, name) for ink, name in [*named, ("ground", "other founders")]),
        is_whole_across=True,
    )


def founder_name(code: int) -> str:
    generation, rank = founder_of(code)
    return f"#{rank + 1}" + (f" of generation {generation:,}" if generation > 1 else "")


def spread(censuses: Sequence[Census], task: Task) -> Scene:
    """Chart each generation's range of fitness, with dots for a sample of its individuals."""
    is_error, count = task.fitness_is_error, len(censuses)
    rows = []
    for at in _evenly(count, _BAND_POINTS):
        fitness = censuses[at].fitness
        if len(known := fitness[np.isfinite(fitness)]):
            rows.append((at + 1, *plotted(known[[0, (len(known) - 1) // 2, -1]], is_error)))
    across, best, median, worst = np.reshape(rows, (-1, 4)).T
    dots: dict[bool, list[np.ndarray]] = {True: [np.empty((0, 2))], False: [np.empty((0, 2))]}
    stride = math.ceil(count / _COLUMNS)
    for census in censuses[::stride]:
        ranks = _evenly(len(census.fitness), _DOTS_IN_A_COLUMN)
        sideways = 0.5 * stride * (np.arange(len(ranks)) * 0.618 % 1 - 0.5)
        points = np.c_[census.number + sideways, plotted(census.fitness[ranks], is_error)]
        has_bred = np.isin(ranks, _parents_in(census, censuses))
        for kind in dots:
            dots[kind].append(finite_points(points[has_bred == kind]))
    shapes: list[Shape] = [
        Polygon(np.r_[np.c_[across, best], np.c_[across, worst][::-1]], "faint", 0.15),
        Dots(np.vstack(dots[False]), "faint", 3.0, 0.7, name="individual"),
        Line(np.c_[across, median], "text", 1.0, 0.8, name="median"),
    ]
    if len(parents := np.vstack(dots[True])):
        shapes.append(Dots(parents, "good", 3.5, name="became a parent"))
    return _over_generations(shapes, task, count)


def family_scenes(history: History, censuses: Sequence[Census]) -> list[Scene]:
    family, task = _champions_family(history, censuses), history.eras[-1].experiment.task
    shares = FounderShares.of(censuses, at_least=len(censuses))  # the two share an axis
    return [tree(family, censuses, task), founders(shares)]


def population_scenes(history: History, censuses: Sequence[Census]) -> list[Scene]:
    return [spread(censuses, history.eras[-1].experiment.task)]


def family_sheet(history: History, censuses: Sequence[Census]) -> Sheet:
    """Tabulate the champion's ancestors, with their fitness, parents and founders.

    A founder is an individual with no parent, from which a line of descent starts. Each row also
    gives the share of its generation that descends from the same founder.
    """
    family = _champions_family(history, censuses)
    line = {(each.generation, each.rank) for each in family.line}

    def rows() -> Iterator[Sequence[Any]]:
        for number, ranks in family.ranks.items():
            census = censuses[number - 1]
            for rank in ranks.tolist():
                yield *_row(census, rank), int((number, rank) in line)

    return [*_Row._fields, "on_main_line"], rows()


def population_sheet(censuses: Sequence[Census]) -> Sheet:
    """Tabulate every individual of every generation."""
    return _Row._fields, (
        _row(each, rank) for each in censuses for rank in range(len(each.fitness))
    )


class _Row(NamedTuple):
    """One individual's row in an exported table of a family or a population.

    Ranks count from 1, as in the window. An individual with no parent has blank parent columns.
    """

    generation: int
    rank: int
    fitness: float
    parent_generation: int | str
    parent_rank: int | str
    other_parent_rank: int | str
    mutations: int
    gain: float
    founder_generation: int
    founder_rank: int
    founder_share: float


def _row(census: Census, rank: int) -> _Row:
    first, second = ("" if each == NO_PARENT else each + 1 for each in census.parents[rank])
    founder_generation, founder_rank = founder_of(census.founders[rank])
    relatives = np.count_nonzero(census.founders == census.founders[rank])
    return _Row(
        generation=census.number,
        rank=rank + 1,
        fitness=census.fitness[rank],
        parent_generation=census.source if first else "",
        parent_rank=first,
        other_parent_rank=second,
        mutations=census.mutations[rank],
        gain=census.gains[rank],
        founder_generation=founder_generation,
        founder_rank=founder_rank + 1,
        founder_share=float(relatives / len(census.founders)),
    )


def _champions_family(history: History, censuses: Sequence[Census]) -> Family:
    assert history.champion
    family = Family.of(censuses, history.champion.generation)
    if len(family.line) == 1:
        raise NeurolabError(why_no_parents(history, history.champion.generation))
    return family


def _parents_in(census: Census, censuses: Sequence[Census]) -> np.ndarray:
    """Return the ranks of the individuals of a generation that had children in the next."""
    has_next = census.number < len(censuses) and censuses[census.number].source == census.number
    return censuses[census.number].parents if has_next else np.empty(0)


def _over_generations(shapes: list[Shape], task: Task, last: int) -> Scene:
    is_error = task.fitness_is_error
    axes = ("generation", "training error" if is_error else "fitness")
    scene = chart(shapes, axes, (0, 1.02 * last + 0.5), is_log=is_error, is_whole_across=True)
    return replace(scene, shapes=[each for each in shapes if np.size(getattr(each, "points", 0))])


def _evenly(count: int, most: int) -> np.ndarray:
    """Return at most `most` indices, evenly spaced over `range(count)`."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)

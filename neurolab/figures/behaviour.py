"""Pictures of behaviour: where a search has been, and a map of elites."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab.core.elite_map import EliteMap
from neurolab.core.measures import measure_keys
from neurolab.core.rounding import rounded
from neurolab.core.shapes import Dots, Ink, Key, Line, Raster, Scene, Shape, ramp
from neurolab.engine.exploration import Exploration, Trail
from neurolab.figures.axes import chart, finite_points, padded_range
from neurolab.files.tables.writer import Sheet

_SHADES = tuple(ramp(share) for share in np.linspace(0, 1, 101))
_DOTS_ACROSS = 130  # cells across the picture; individuals in one cell share a dot


@dataclass(frozen=True, eq=False)
class Explored:
    """A picture of the behaviours that one search has reached, with its title and caption."""

    title: str
    caption: str
    scene: Scene


def explored(exploration: Exploration, last: int) -> list[Explored]:
    """Draw the behaviours that each search has reached by generation `last`, on the same axes.

    Colour shows how early a place was first reached.
    """
    count = min(last, exploration.last) - exploration.first + 1
    trails = [trail.up_to(count) for trail in exploration.trails]
    ground, pictures = _background(exploration, trails), []
    key = (
        ("■", _SHADES[0], f"reached in generation {exploration.first:,}"),
        ("■", _SHADES[-1], f"in {exploration.first + count - 1:,}"),
        ("○", "bad", "fittest"),
    )
    for trail in trails:
        best = max(
            trail.generations, key=lambda each: np.nan_to_num(each.best_fitness, nan=-np.inf)
        )
        shapes: list[Shape] = [
            _first_visits(trail, ground, count),
            *ground.shapes,
            Dots(finite_points(best.points[:1]), "bad", 14.0, symbol="ring"),
        ]
        is_solved = best.has_success and exploration.experiment.task.ends_on_success
        result = "solved" if is_solved else f"best fitness {rounded(best.best_fitness)}"
        caption = f"{trail.evaluations:,} tried, {result}"
        pictures.append(Explored(trail.title, caption, replace(ground, shapes=shapes, key=key)))
    return pictures


def explored_sheet(exploration: Exploration) -> Sheet:
    ours, labels = ["search", "generation", "rank"], [m.axis_label for m in exploration.measures]
    return [*ours, *measure_keys(labels, ours)], (
        (trail.title, number, rank, *point)
        for trail in exploration.trails
        for number, footprints in enumerate(trail.generations, exploration.first)
        for rank, point in enumerate(footprints.points, 1)
    )


def elite_map(elites: EliteMap) -> Scene:
    grid, (least, most) = elites.grid, _fitness_range(elites)
    shades = (elites.fitness - least) / (most - least) * (len(_SHADES) - 1)
    cells = np.nan_to_num(shades, nan=-1).round().astype(int).reshape(grid.rows, grid.columns)
    key: Key = tuple(
        ("■", ramp(share), f"{'' if share else 'fitness '}{least + share * (most - least):.3g}")
        for share in np.linspace(0, 1, 5)
    )
    across, up = (measure.axis_label for measure in grid.measures)
    return Scene(
        grid.extent, [Raster(cells, _SHADES, 1.0, grid.extent)], axes=(across, up), key=key
    )


def fitness_bar(elites: EliteMap) -> Scene:
    least, most = _fitness_range(elites)
    view = (0, least, 1, most)
    raster = Raster(np.arange(len(_SHADES))[:, None], _SHADES, 1.0, view)
    return Scene(view, [raster], axes=("", "fitness"), ticks=(("",), ()))


def map_progress(elites: EliteMap, generation: int) -> list[Scene]:
    """Chart the coverage and the total quality of a MAP-Elites grid, up to `generation`."""
    age, coverage, quality = elites.progress.T
    return [
        progress_chart(age, 100 * coverage, generation, "coverage (%)", "accent"),
        progress_chart(age, quality, generation, "total quality", "flame"),
    ]


def progress_chart(
    age: np.ndarray, values: np.ndarray, generation: int, name: str, ink: Ink
) -> Scene:
    """Chart one column of a search's table of progress, whose last row is of `generation`."""
    generations = age + (generation - age[-1])
    line = Line(np.c_[generations, values], ink, 2.0)
    span = generations[0] - 1, generation
    scene = chart([line], ("generation", name), span, is_whole_across=True)
    left, _, right, top = scene.view
    return replace(scene, view=(left, 0, right, top))


def map_summary(elites: EliteMap) -> str:
    return (
        f"{len(elites.filled):,} of {len(elites.fitness):,} cells filled ({elites.coverage:.1%}),"
        f" total quality {elites.total_quality:,.6g}"
    )


def map_sheet(elites: EliteMap) -> Sheet:
    """Tabulate the behaviour and the fitness in each filled cell of a MAP-Elites grid.

    Columns and rows count from 1, at the bottom left.
    """
    grid = elites.grid
    axes = measure_keys([each.axis_label for each in grid.measures], ("column", "row", "fitness"))
    return ["column", "row", *axes, "fitness"], (
        (
            cell % grid.columns + 1,
            cell // grid.columns + 1,
            *elites.behaviour[cell],
            elites.fitness[cell],
        )
        for cell in elites.filled
    )


def _fitness_range(elites: EliteMap) -> tuple[float, float]:
    least, most = float(np.nanmin(elites.fitness)), float(np.nanmax(elites.fitness))
    return (least, most) if least < most else (least - max(1.0, abs(least)), most)


def _background(exploration: Exploration, trails: list[Trail]) -> Scene:
    """Return the backdrop for a plot of two behaviour measures.

    It is the world's scenery if the measures are a position in the world, or else bare axes.
    """
    task, (across, up) = exploration.experiment.task, exploration.measures
    is_place = [each.name for each in task.behaviour_measures[:2]] == [across.name, up.name]
    points = np.vstack([each.points for trail in trails for each in trail.generations])
    if is_place and (scenery := task.behaviour_scenery()):
        # Widen the view to take in any individual that has left the scenery.
        points = np.r_[finite_points(points), np.reshape(scenery.view, (2, 2))]
        (left, bottom), (right, top) = points.min(0).tolist(), points.max(0).tolist()
        return replace(scenery, view=(left, bottom, right, top))
    (left, right), (bottom, top) = map(padded_range, points.T)
    return Scene((left, bottom, right, top), [], axes=(across.axis_label, up.axis_label))


def _first_visits(trail: Trail, ground: Scene, generations: int) -> Raster:
    """Shade each cell of a grid by the generation in which the search first reached it."""
    left, bottom, right, top = ground.view
    size = np.array([right - left, top - bottom])
    counts = _DOTS_ACROSS * (np.ones(2) if ground.axes else size / size.max())
    counts = counts.round().clip(1).astype(int)
    points = np.vstack([each.points for each in trail.generations])
    ages = np.arange(len(trail.generations)).repeat([len(e.points) for e in trail.generations])
    places = (points - (left, bottom)) / size * counts
    is_shown = np.isfinite(places).all(1)
    columns, rows = places[is_shown].clip(0, counts - 1).astype(int).T
    first = np.full((counts[1], counts[0]), generations)
    np.minimum.at(first, (rows, columns), ages[is_shown])
    shades = first * (len(_SHADES) - 1) // max(generations - 1, 1)
    return Raster(np.where(first < generations, shades, -1), _SHADES, 1.0, ground.view)

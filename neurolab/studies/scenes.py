"""A study's pictures, for the window and for print."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from neurolab.core.shapes import Dots, Key, Label, Line, Polygon, Raster, Scene, Shape, ramp, series
from neurolab.figures.axes import chart, padded_range
from neurolab.figures.charts import plotted
from neurolab.figures.printing.style import Style
from neurolab.studies.cells import word_for
from neurolab.studies.results import Along, Results

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def curves(results: Results, along: Along, cells: list[int]) -> Scene:
    """Plot the median learning curves of some of a study's combinations of settings.

    `cells` has the indices of those combinations, which must share a fitness function.
    """
    study = results.study
    task = study.cells[cells[0]].experiment.task
    is_error = task.fitness_is_error
    chooser = "training" if task.validates_on_training else "validation"
    shapes: list[Shape] = []
    last = 1.0
    for cell in cells:
        if (curve := results.curve(cell, along)) is None:
            continue
        places, band = curve
        low, median, high = plotted(band, is_error)
        outline = np.r_[np.c_[places, low], np.c_[places, high][::-1]]
        if np.isfinite(outline).all():
            shapes.insert(0, Polygon(outline, series(cell), 0.18))
        if np.isfinite(median).all():
            is_one_point = places[0] == places[-1]
            points = np.c_[places, median]
            shapes.append(
                Dots(points[:1], series(cell), 6.0)
                if is_one_point
                else Line(points, series(cell), 1.8)
            )
        last = max(last, places[-1])
    across = "training episodes" if along == "evaluations" else along
    axes = (across, f"least {chooser} error" if is_error else "best validation")
    scene = chart(shapes, axes, (0, 1.01 * last), is_log=is_error, is_whole_across=True)
    key = tuple(("━", series(cell), study.cells[cell].label) for cell in cells[:12])
    return replace(scene, key=key, ticks=((), () if shapes else ("",)))


def scores(results: Results) -> tuple[Scene, list[tuple[int, int]]]:
    """Plot every run's score as a dot, in a column for each combination of settings.

    Also return the combination's index and the seed for each dot, so that a click can find its run.
    """
    study, shapes = results.study, list[Shape]()
    everything = [results.scores(cell) for cell in range(len(study.cells))]
    known = np.concatenate(everything)
    has_scale = np.isfinite(known).any()  # if no run has a score, numbers would mean nothing
    low, high = padded_range(known) if has_scale else (-0.5, 0.5)
    margin = 0.025 * (high - low)
    points, runs = [np.empty((0, 2))], []
    for cell, values in enumerate(everything):
        seeds = list(results.by_cell[cell])
        across = cell + 0.6 * (np.array(seeds) * 0.618 % 1 - 0.5)  # the golden ratio spreads them
        heights = values.clip(low + margin, high - margin) if has_scale else np.zeros(len(values))
        placed = np.c_[across, heights]
        points.append(placed)
        runs += [(cell, seed) for seed in seeds]
        shapes += [
            Dots(placed[np.isfinite(values)], series(cell), 7.0, 0.8),
            Dots(placed[np.isinf(values)], "bad", 8.0, symbol="cross"),
        ]
        if np.isfinite(median := results.median(cell)):
            shapes.append(Line([(cell - 0.38, median), (cell + 0.38, median)], "text", 2.0))
    key: Key = (("×", "bad", results.worst_label),) if np.isinf(known).any() else ()
    if has_scale:
        key = (("•", "accent", "a run"), ("━", "text", "median"), *key)
    heights_named = () if has_scale else (results.worst_label if len(known) else "",)
    scene = Scene(
        (-0.6, low, len(study.cells) - 0.4, high),
        shapes,
        axes=(", ".join(study.axis_labels), results.measure_label),
        ticks=(tuple(cell.label for cell in study.cells), heights_named),
        key=key,
        handles=np.vstack(points),
    )
    return scene, runs


def heatmap(results: Results) -> Scene:
    """Plot the median scores over two varied settings."""
    across, up = results.study.axis_labels
    columns, rows = results.study.axes.values()
    medians = np.reshape(
        [results.median(cell) for cell in range(len(results.study.cells))],
        (len(columns), len(rows)),
    ).T
    low, high = padded_range(results.sign * medians)
    cells = np.where(
        np.isfinite(medians),
        np.nan_to_num((results.sign * medians - low) / (high - low)).clip(0, 1) * 31,
        -1,
    ).astype(int)
    view = (-0.5, -0.5, len(columns) - 0.5, len(rows) - 0.5)
    shapes: list[Shape] = [Raster(cells, tuple(ramp(i / 31) for i in range(32)), 0.6, view)]
    for (row, column), median in np.ndenumerate(medians):
        if not np.isnan(median):
            shapes.append(Label(column, row, results.median_text(median, 3), "text"))
    ticks = (tuple(map(word_for, columns)), tuple(map(word_for, rows)))
    key = (("▆", ramp(0), "worse"), ("▆", ramp(1), f"better median {results.measure_label}"))
    return Scene(
        view, shapes, axes=(across, up), ticks=ticks, key=key if (cells >= 0).any() else ()
    )


def write_figure(path: Path, results: Results, style: Style, along: Along) -> None:
    from neurolab.figures.printing import canvas

    with drawn_figure(results, style, along) as figure:
        experiment = results.study.base.experiment
        canvas.save(figure, path, results.title, experiment, style, _seeds_in(results))


@contextmanager
def drawn_figure(results: Results, style: Style, along: Along) -> Iterator["Figure"]:
    """Yield a study's figure, which has its learning curves and its scores."""
    from neurolab.figures.printing import canvas
    from neurolab.figures.printing.printer import draw_key, draw_scene

    study = results.study
    curve_plots = {
        label: curves(results, along, cells) for label, cells in study.fitness_groups.items()
    }
    wide_plots = [scores(results)[0]]
    if len(study.axes) == 2:
        wide_plots.append(heatmap(results))
    columns = min(len(curve_plots), 2)
    curve_rows = math.ceil(len(curve_plots) / columns)
    rows = curve_rows + len(wide_plots)
    with canvas.page(style, 0.12 + 0.42 * rows) as figure:
        figure.suptitle(results.title, x=0.01, ha="left")
        grid = figure.add_gridspec(rows, columns)
        plots = [
            (figure.add_subplot(grid[divmod(index, columns)], title=label), scene)
            for index, (label, scene) in enumerate(curve_plots.items())
        ]
        for row, scene in enumerate(wide_plots, curve_rows):
            plots.append((figure.add_subplot(grid[row, :]), scene))
        for axes, scene in plots:
            draw_scene(axes, scene, style.palette)
            draw_key(axes, scene, style.palette)
        canvas.sign(figure, study.base.experiment, style, _seeds_in(results))
        yield figure


def _seeds_in(results: Results) -> str:
    seeds = f"seeds 1 to {results.study.terms.seeds}"
    if not results.is_finished:
        seeds = f"only some of {seeds}"
    return f"{seeds}, with a time limit" if results.study.why_not_repeatable else seeds

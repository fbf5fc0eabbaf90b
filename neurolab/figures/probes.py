"""Charts and tables of a probe, which scores a brain as one or two settings are varied."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from neurolab.analysis.probe import ProbeResult, Sweep
from neurolab.core.measures import Measure
from neurolab.core.shapes import Dots, Line, Raster, Scene, ramp
from neurolab.figures.axes import chart
from neurolab.figures.printing.style import Style
from neurolab.files.tables import writer

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHADES = 33
_SHADES_IN_KEY = 5


def probe_scene(result: ProbeResult, measure: Measure) -> Scene:
    sweeps, scores = result.probe.sweeps, result.scores[measure.name]
    if len(sweeps) == 2:
        return _map(sweeps[0], sweeps[1], scores, measure)
    points = np.c_[result.values, scores][np.isfinite(scores)]
    return chart(
        [Line(points, "accent", 2.0), Dots(points, "accent", 7.0)],
        (sweeps[0].quantity.axis_label, measure.axis_label),
        is_whole_across=sweeps[0].quantity.is_whole,
    )


def draw_probe(figure: "Figure", result: ProbeResult, measure: Measure, style: Style) -> None:
    from neurolab.figures.printing.pages import draw_with_note

    draw_with_note(figure, probe_scene(result, measure), result.note, style.palette)


@contextmanager
def drawn_probe(
    result: ProbeResult, measure: Measure, title: str, style: Style
) -> Iterator["Figure"]:
    """Yield a probe's figure, with its title and footer."""
    from neurolab.figures.printing import canvas

    with canvas.page(style, 0.62) as figure:
        if title:
            figure.suptitle(title, x=0.01, ha="left")
        draw_probe(figure, result, measure, style)
        canvas.sign(figure, result.probe.agent.experiment, style)
        yield figure


def write_probe(
    path: Path, result: ProbeResult, measure: Measure, title: str, style: Style
) -> None:
    """Write a brain's scores over varied settings as a table or a figure, by the path's suffix."""
    if path.suffix.lower() == ".csv":
        writer.write_csv(path, result.sheet())
        return
    from neurolab.figures.printing import canvas

    with drawn_probe(result, measure, title, style) as figure:
        canvas.save(figure, path, title or "Probe", result.probe.agent.experiment, style)


def _map(across: Sweep, up: Sweep, scores: np.ndarray, measure: Measure) -> Scene:
    grid = scores.reshape(len(across.values), len(up.values))
    grid = grid[np.ix_(np.argsort(across.values), np.argsort(up.values))].T
    known = scores[np.isfinite(scores)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    shades = (grid - low) / (high - low or 1.0) * (_SHADES - 1)
    cells = np.where(np.isfinite(shades), shades, -1).round().astype(int)
    (left, right), (bottom, top) = _edges(across), _edges(up)
    view = (left, bottom, right, top)
    inks = tuple(ramp(shade / (_SHADES - 1)) for shade in range(_SHADES))
    shares = np.linspace(1, 0, _SHADES_IN_KEY).tolist() if high > low else [0.0]
    key = [("▆", ramp(share), f"{low + share * (high - low):.3g}") for share in shares]
    key[0] = ("▆", key[0][1], f"{measure.axis_label}: {key[0][2]}")
    axes = (across.quantity.axis_label, up.quantity.axis_label)
    return Scene(view, [Raster(cells, inks, 1.0, view)], axes=axes, key=tuple(key))


def _edges(sweep: Sweep) -> tuple[float, float]:
    """Return the ends of a map's axis, such that each value is in the middle of its cell."""
    low, high = min(sweep.values), max(sweep.values)
    half_cell = (high - low) / max(len(sweep.values) - 1, 1) / 2 or 0.5
    return low - half_cell, high + half_cell

"""Pictures for a world that has none of its own."""

import textwrap
from collections.abc import Mapping

import numpy as np

from neurolab.core.shapes import Dots, Label, Line, Scene, Shape, series

_MOST_CURVES = 8


def notice(text: str) -> Scene:
    """Return a scene that shows a few lines of text in place of a picture."""
    lines = textwrap.wrap(text[:1].upper() + text[1:], 44)
    labels: list[Shape] = [Label(0, -row, line, "text") for row, line in enumerate(lines)]
    middle = (1 - len(lines)) / 2
    return Scene((-10, middle - 7, 10, middle + 7), labels)


def plot_over_time(curves: Mapping[str, np.ndarray], times: np.ndarray, frame: int) -> Scene:
    """Plot the first few curves against time, highlighted up to the frame."""
    shown = dict(list(curves.items())[:_MOST_CURVES])
    values = np.concatenate([[0.0], *shown.values()])
    values = values[np.isfinite(values)]
    margin = 0.08 * float(np.ptp(values)) or 1.0
    shapes: list[Shape] = []
    for index, curve in enumerate(shown.values()):
        points = np.c_[times, np.nan_to_num(curve, posinf=0, neginf=0)]
        shapes += [
            Line(points, series(index), opacity=0.2),
            Line(points[: frame + 1], series(index), 2),
            Dots(points[frame : frame + 1], series(index), 7),
        ]
    return Scene(
        (0, float(values.min()) - margin, float(times[-1]) or 1.0, float(values.max()) + margin),
        shapes,
        axes=("time (s)", "value"),
        key=tuple(("—", series(index), name) for index, name in enumerate(shown)),
    )

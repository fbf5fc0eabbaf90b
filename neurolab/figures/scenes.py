"""A world's scene, on matplotlib's axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.patches import Circle

from neurolab.core.palette import Palette
from neurolab.core.shapes import Disc, Dots, Line, Polygon, Scene

_POINTS_PER_PIXEL = 0.7


def draw_scene(axes: Axes, scene: Scene, colours: Palette, aspect: float) -> None:
    """`aspect` is the axes' height over their width. Earlier shapes are removed."""
    for artist in (*axes.collections, *axes.patches):
        artist.remove()
    for order, shape in enumerate(scene.shapes):
        colour = getattr(colours, shape.ink)
        common: dict[str, Any] = {"alpha": shape.opacity, "zorder": 1 + order / 1000}
        match shape:
            case Disc():
                axes.add_patch(Circle((shape.x, shape.y), shape.radius, facecolor=colour, **common))
            case Dots():
                across, up = np.asarray(shape.points).T
                axes.scatter(
                    across,
                    up,
                    (shape.size * _POINTS_PER_PIXEL) ** 2,
                    colour,
                    linewidths=0,
                    **common,
                )
            case Line():
                width = shape.width * _POINTS_PER_PIXEL
                axes.add_collection(
                    LineCollection(_copies(shape), colors=colour, linewidths=width, **common)
                )
            case Polygon():
                axes.add_collection(
                    PolyCollection(_copies(shape), facecolors=colour, linewidths=0, **common)
                )
    left, bottom, right, top = scene.view
    if scene.axes:
        axes.set(xlim=(left, right), ylim=(bottom, top), xlabel=scene.axes[0], ylabel=scene.axes[1])
        return
    half, x, y = (
        max(right - left, (top - bottom) / aspect) / 2,
        (left + right) / 2,
        (bottom + top) / 2,
    )
    axes.set(
        xlim=(x - half, x + half),
        ylim=(y - half * aspect, y + half * aspect),
        xticks=[],
        yticks=[],
        aspect="equal",
    )
    axes.set_facecolor(colours.sky)
    axes.spines[:].set_visible(False)


def _copies(shape: Line | Polygon) -> list[np.ndarray]:
    points = np.asarray(shape.points)
    return list(points) if points.ndim == 3 else [points]

"""Outlines that several pictures share: limbs, rounded boxes and distant hills."""

import math

import numpy as np
from numpy.typing import ArrayLike

from neurolab.core.shapes import Polygon, mixed

_HALF_TURN = np.exp(1j * np.linspace(-np.pi / 2, np.pi / 2, 7))
_TURN = np.exp(2j * np.pi * np.arange(24) / 24)
# Peaks and valleys in turn, as shares of a range's height. The pattern repeats without end.
_RIDGE = np.array([0.45, 0.85, 0.4, 1.0, 0.5, 0.7, 0.35, 0.8, 0.95, 0.55, 0.75, 0.3, 0.9])
_RANGES = (  # the far one first: its ink, its height, the gap between corners, and its drift
    (mixed("horizon", "ground", 0.27), 1.0, 1.3, 0.85),
    (mixed("horizon", "ground", 0.52), 0.48, 0.95, 0.65),
)


def as_complex(points: ArrayLike) -> np.ndarray:
    """Convert points of shape (..., 2) to complex numbers, which are easy to turn."""
    return np.ascontiguousarray(points, float).view(complex)[..., 0]


def as_points(numbers: np.ndarray) -> np.ndarray:
    """Convert complex numbers to points of shape (..., 2)."""
    return np.ascontiguousarray(numbers, complex)[..., None].view(float)


def capsules(ends: ArrayLike, radii: ArrayLike) -> np.ndarray:
    """Return the outline of a limb with round ends for each line segment.

    Args:
        ends: The segments, shaped (..., 2 ends, 2).
        radii: One radius, or the radius at each end, shaped (..., 2 ends).
    """
    tips = as_complex(ends)
    way = np.exp(1j * np.angle(tips[..., 1:] - tips[..., :1]))
    caps = tips[..., None] + (way * (-1, 1) * np.asarray(radii))[..., None] * _HALF_TURN
    return as_points(caps.reshape(*tips.shape[:-1], 2 * len(_HALF_TURN)))


def circles(centres: ArrayLike, radii: ArrayLike) -> np.ndarray:
    """Return a circle's outline for each centre, so that one `Polygon` can draw them all."""
    return as_points(as_complex(centres)[..., None] + np.asarray(radii)[..., None] * _TURN)


def ellipse(x: float, y: float, half_width: float, half_height: float) -> np.ndarray:
    return as_points(_TURN) * (half_width, half_height) + (x, y)


def rounded_box(left: float, bottom: float, right: float, top: float, radius: float) -> np.ndarray:
    """Return the outline of a rectangle with rounded corners."""
    across, up = (right - left) / 2 - radius, (top - bottom) / 2 - radius
    centres = across * np.array([1, -1, -1, 1]) + 1j * up * np.array([1, 1, -1, -1])
    arcs = np.exp(0.5j * np.pi * (np.arange(4)[:, None] + np.linspace(0, 1, 5)))
    middle = complex(left + right, bottom + top) / 2
    return as_points((middle + centres[:, None] + radius * arcs).ravel())


def hills(camera: float, reach: float, base: float, height: float, floor: float) -> list[Polygon]:
    """Draw two ranges of distant hills, which pass a moving camera more slowly than the ground.

    Args:
        camera: The x of the middle of the view.
        reach: How far the hills extend to each side of the camera.
        base: The y from which the hills rise, by at most `height`.
        floor: The y down to which they are filled.
    """
    ranges = []
    for number, (ink, share, gap, drift) in enumerate(_RANGES):
        step, origin = gap * height, drift * camera
        first = math.floor((camera - reach - origin) / step)
        corners = first + np.arange(math.ceil(2 * reach / step) + 2)
        points = np.full((len(corners) + 2, 2), float(floor))
        points[:-2, 0] = origin + step * corners
        points[:-2, 1] = base + share * height * _RIDGE[(corners + 6 * number) % len(_RIDGE)]
        points[-2:, 0] = points[-3, 0], points[0, 0]
        ranges.append(Polygon(points, ink))
    return ranges

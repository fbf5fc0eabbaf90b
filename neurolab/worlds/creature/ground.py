"""The ground: a line from left to right, with slopes and upright steps, level beyond its ends."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from neurolab.worlds.creature.body import lengths

MAX_POINTS = 60
SHORTEST_STRETCH = 0.05  # m, between two points
_BEYOND = 1000.0  # m of level ground at each end


class Point(NamedTuple):
    """A corner of the ground, in metres. The creature starts at x = 0."""

    x: float
    y: float


Ground = tuple[Point, ...]  # with no points, it is level at y = 0

# A hill, then two steps up and a drop.
COURSE: Ground = (
    Point(2.0, 0.0),
    Point(5.0, 0.5),
    Point(6.0, 0.5),
    Point(8.0, 0.0),
    Point(10.0, 0.0),
    Point(10.0, 0.12),
    Point(12.0, 0.12),
    Point(12.0, 0.24),
    Point(14.0, 0.24),
    Point(14.0, 0.0),
)


def fault_in(ground: Ground) -> str:
    """Return why the ground cannot be walked on, or an empty string if it can."""
    if len(ground) > MAX_POINTS:
        return f"has {len(ground):,} points, and the limit is {MAX_POINTS}"
    for number, (last, point) in enumerate(pairwise(ground), 2):
        if point.x < last.x:
            return f"point {number} is left of point {number - 1}. The ground cannot overhang."
        if round(float(lengths(np.array([last, point]))), 6) < SHORTEST_STRETCH:
            return f"point {number} must be at least {SHORTEST_STRETCH:g} m from the one before"
        if number > 2 and ground[number - 3].x == point.x:
            return f"point {number} is the third at x = {point.x:g}, and a step has only two"
    return ""


def outline(ground: Ground) -> np.ndarray:
    """Return the ground's corners with a far level point added at each end, as (points + 2, 2)."""
    points = np.array(ground or [(0.0, 0.0)], float)
    beyond = np.array([_BEYOND, 0])
    return np.r_[points[:1] - beyond, points, points[-1:] + beyond]


def heights(ground: Ground, x: np.ndarray) -> np.ndarray:
    """Return the ground's height at each x.

    `np.interp` is avoided because its last bits differ between machines.
    """
    line = outline(ground)
    after = np.searchsorted(line[:, 0], x, "right").clip(1, len(line) - 1)
    (left, low), (right, high) = np.moveaxis(line[[after - 1, after]], -1, 1)
    return low + (high - low) * ((x - left) / (right - left))

"""A maze's walls: checking them, and changing them by their handles."""

from typing import Any

import numpy as np

Point = tuple[float, float]
Walls = tuple[tuple[float, ...], ...]  # each is x₁, y₁, x₂, y₂

MAX_WALLS = 200
FARTHEST = 10_000  # from the origin
_SHORTEST = 0.01

# The hard maze of Lehman and Stanley, Evolutionary Computation 19(2), 2011.
HARD: Walls = (
    (41, 5, 3, 8),
    (3, 8, 4, 49),
    (4, 49, 7, 202),
    (7, 202, 195, 198),
    (195, 198, 186, 8),
    (186, 8, 39, 5),
    (4, 49, 57, 53),
    (56, 54, 56, 157),
    (57, 106, 158, 162),
    (77, 201, 108, 164),
    (6, 80, 33, 121),
    (192, 146, 87, 91),
    (56, 55, 133, 30),
)


def checked(walls: Any) -> Walls:
    """Convert a user's lists to walls, or raise ValueError if they are not valid."""
    if isinstance(walls, np.ndarray):
        walls = walls.tolist()
    if not isinstance(walls, list | tuple):
        raise ValueError("must be a list of walls, each [x1, y1, x2, y2]")
    if len(walls) > MAX_WALLS:
        raise ValueError(f"a maze has at most {MAX_WALLS} walls, not {len(walls):,}")
    for number, wall in enumerate(walls, 1):
        if not (isinstance(wall, list | tuple) and len(wall) == 4 and all(map(_is_place, wall))):
            raise ValueError(
                f"wall {number} must be four numbers within ±{FARTHEST:,}, as [x1, y1, x2, y2],"
                f" not {wall!r:.60}"
            )
        if max(abs(wall[2] - wall[0]), abs(wall[3] - wall[1])) < _SHORTEST:
            raise ValueError(f"wall {number} has both of its ends in one place")
    return tuple(tuple(map(float, wall)) for wall in walls)


def ends_of(walls: Walls) -> np.ndarray:
    """Return the walls' ends as an array shaped (walls, 2 ends, x and y)."""
    return np.array(walls, float).reshape(-1, 2, 2)


def distances_to(walls: Walls, point: Point) -> np.ndarray:
    ends = ends_of(walls)
    first, way = ends[:, 0] - point, ends[:, 1] - ends[:, 0]
    share = (-(first * way).sum(1) / (way * way).sum(1)).clip(0, 1)
    return np.hypot(*(first + share[:, None] * way).T)


def handles_of(walls: Walls) -> np.ndarray:
    """Return the points that can be dragged: every wall's middle, and then every wall's ends."""
    ends = ends_of(walls)
    return np.r_[ends.mean(1), ends.reshape(-1, 2)]


def with_handle(walls: Walls, handle: int, place: Point | None) -> list[list[float]]:
    """Return the walls after a handle is dragged to `place`, or deleted if `place` is None.

    A middle handle acts on its own wall, and an end acts on all the walls that meet there.
    """
    ends, old = ends_of(walls), handles_of(walls)[handle]
    if handle < len(walls):
        is_held = np.zeros((len(walls), 2), bool)
        is_held[handle] = True
    else:
        is_held = (ends == old).all(2)
    if place is None:
        return ends[~is_held.any(1)].reshape(-1, 4).tolist()
    ends[is_held] = (ends[is_held] + (place - old)).round(1)
    return ends.reshape(-1, 4).tolist()


def _is_place(value: Any) -> bool:
    is_number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
    return is_number and -FARTHEST <= value <= FARTHEST

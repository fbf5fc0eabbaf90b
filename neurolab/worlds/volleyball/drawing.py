"""The picture of a volleyball match: two slimes on a beach, with eyes that follow the ball."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache

import numpy as np

from neurolab.core.shapes import Disc, Label, Line, Polygon, Scene, Shape, box, mixed, series
from neurolab.core.trajectory import Trajectory
from neurolab.worlds.volleyball.physics import (
    BALL_RADIUS,
    FLOOR,
    HALF_COURT,
    NET_HEIGHT,
    NET_RADIUS,
    PLAYER_RADIUS,
)

SIDES = ("left", "right")
_INKS = {"left": series(0), "right": series(1)}
_VIEW = (-HALF_COURT - 0.6, -1.5, HALF_COURT + 0.6, 22.0)
_SAND = mixed("ground", "flame", 0.18)
_SUN = ((3.0, 0.03), (2.2, 0.05), (1.4, 0.75))  # the radius and the opacity of each disc
_TRAIL_FRAMES = 14
_SCORE_HEIGHT = -0.2  # the points are laid out on the sand, where no caption covers them
_MOST_POINTS_DRAWN = 10
_NO_HANDLES = np.empty((0, 2))  # a scene takes clicks only if it has a list of handles
_ARC = np.linspace(0, math.pi, 25)
_DOME = np.c_[np.cos(_ARC), np.sin(_ARC)]
_OVAL = np.c_[np.cos(2 * _ARC), np.sin(2 * _ARC)]


def match_scene(trajectory: Trajectory, frame: int) -> Scene:
    now = trajectory.at(frame)
    shapes = [*_beach(), _shadow(now["ball_x"], now["ball_y"], BALL_RADIUS)]
    for number, side in enumerate(SIDES):
        shapes += _points(side, int(now[f"{side}_points"]), int(now["points_to_win"]))
        shapes += _slime(now, side, is_watched=number == trajectory.agent)
    shapes += _ball(trajectory, min(frame, len(trajectory) - 1))
    return Scene(_VIEW, shapes, handles=_NO_HANDLES, has_horizon=True)


@cache
def _beach() -> tuple[Shape, ...]:
    """Return the still shapes, which must be the same objects in every frame."""
    across = np.linspace(-4 * HALF_COURT, 4 * HALF_COURT, 161)
    dunes = [
        np.r_[np.c_[across, FLOOR + rise + swell * np.sin(across / length + rise)], base]
        for rise, swell, length in ((3.4, 1.3, 6.5), (1.5, 0.8, 4.2))
        for base in [[(across[-1], FLOOR), (across[0], FLOOR)]]
    ]
    walls = [[(x, FLOOR), (x, _VIEW[3] + 40)] for x in (-HALF_COURT, HALF_COURT)]
    return (
        *(Disc(15.0, 17.0, radius, "core", opacity) for radius, opacity in _SUN),
        *(Polygon(dune, "ground", 0.22) for dune in dunes),
        Polygon(box(across[0], -60, across[-1], FLOOR), _SAND),
        Line(walls, "faint", 1.0, 0.3),
        Line([(-HALF_COURT, FLOOR), (HALF_COURT, FLOOR)], "body", 2.0, 0.6),
        Polygon(box(-NET_RADIUS, FLOOR, NET_RADIUS, NET_HEIGHT), "body"),
        Disc(0, NET_HEIGHT, NET_RADIUS, "body"),
    )


def _shadow(x: float, y: float, radius: float) -> Polygon:
    size = radius / (1 + 0.04 * (y - FLOOR))
    return Polygon(_OVAL * (1.15 * size, 0.2 * size) + (x, FLOOR - 0.25), "#000000", 0.25)


@lru_cache(32)
def _points(side: str, points: int, to_win: int) -> tuple[Shape, ...]:
    """Draw a marker for each point that wins the match, and fill in those that a side has."""
    sign = -1 if side == "left" else 1
    if to_win > _MOST_POINTS_DRAWN:
        return (Label(sign * 4.0, _SCORE_HEIGHT, str(points), "text"),)
    shapes: list[Shape] = []
    for number in range(to_win):
        x = sign * (2.2 + 1.5 * number)
        shapes.append(Disc(x, _SCORE_HEIGHT, 0.58, "sky", 0.55))
        if number < points:
            shapes.append(Disc(x, _SCORE_HEIGHT, 0.48, _INKS[side]))
    return tuple(shapes)


def _slime(now: Mapping[str, float], side: str, is_watched: bool) -> list[Shape]:
    x, y, facing = now[f"{side}_x"], now[f"{side}_y"], (1 if side == "left" else -1)
    eye_x, eye_y = x + 0.62 * facing, y + 0.78
    bearing = math.atan2(now["ball_y"] - eye_y, now["ball_x"] - eye_x)
    shapes: list[Shape] = [
        _shadow(x, y, PLAYER_RADIUS),
        Polygon(PLAYER_RADIUS * _DOME + (x, y), _INKS[side]),
        Polygon(_OVAL * (0.36, 0.2) + (x - 0.55 * facing, y + 0.95), "#ffffff", 0.3),
        Disc(eye_x, eye_y, 0.38, "#ffffff"),
        Disc(eye_x + 0.17 * math.cos(bearing), eye_y + 0.17 * math.sin(bearing), 0.19, "#1c2430"),
    ]
    if is_watched:  # the slime whose brain the panels show
        top = y + PLAYER_RADIUS
        arrow = [(x, top + 0.45), (x - 0.4, top + 1.05), (x + 0.4, top + 1.05)]
        shapes.append(Polygon(arrow, _INKS[side], 0.7))
    return shapes


def _ball(trajectory: Trajectory, frame: int) -> list[Shape]:
    """Draw the ball, with a trail that goes back no further than its serve."""
    recent = slice(max(frame - _TRAIL_FRAMES, 0), frame + 1)
    path = np.array([trajectory["ball_x"][recent], trajectory["ball_y"][recent]]).T
    serves = np.flatnonzero(trajectory["just_scored"][recent])
    path = path[serves[-1] :] if len(serves) else path
    x, y = path[-1].tolist()
    return [
        Line(path, "flame", 2.0, 0.25),
        Line(path[-_TRAIL_FRAMES // 2 :], "flame", 3.5, 0.35),
        Disc(x, y, BALL_RADIUS, "flame"),
        Disc(x - 0.14, y + 0.14, 0.2, "core"),
    ]

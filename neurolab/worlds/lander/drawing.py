"""The lander's picture. Outlines are in metres, from a point midway between the feet."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from neurolab.core.outlines import capsules, circles, hills, rounded_box
from neurolab.core.shapes import Dots, Gauge, Label, Line, Polygon, Scene, Shape, box, placed
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.lander import physics

MIDDLE = 0.8
_CABIN = rounded_box(-0.47, 0.86, 0.47, 1.62, 0.26)
_BASE = rounded_box(-0.62, 0.46, 0.62, 0.9, 0.1)
_NOZZLE = np.array([(-0.13, 0.48), (0.13, 0.48), (0.24, 0.26), (-0.24, 0.26)])
_WINDOW = circles([(0, 1.25)], 0.19)[0]
_RIGHT_LEG = np.array([[(0.56, 0.68), (0.93, 0.05)], [(0.8, 0.045), (1.08, 0.045)]])
_LEGS = capsules(np.r_[_RIGHT_LEG, _RIGHT_LEG * (-1, 1)], 0.045)
_GHOST = np.array([(-0.95, 0), (-0.6, 0.85), (-0.47, 0.9), (-0.45, 1.45), (-0.25, 1.62),
                   (0.25, 1.62), (0.45, 1.45), (0.47, 0.9), (0.6, 0.85), (0.95, 0), (0.5, 0.46),
                   (-0.5, 0.46)])  # fmt: skip
_MINIATURE = np.array([(-1.9, 0), (-0.7, 3.2), (0.7, 3.2), (1.9, 0), (0, 1.0)])
# The flame's two sides, its tip, and the root that the tip shrinks to.
_MINIATURE_FLAME = np.array([(-0.8, 0.8), (0.8, 0.8), (0, -3.6), (0, 0.8)])
_REACH = 120.0  # m of scenery to each side, which is enough for a very wide panel
_STARS = np.random.default_rng(0).uniform((-48, 3), (48, 50), (640, 2))
_STARLIGHT = "#ffffff"  # which all but vanishes by day, in the light theme
_DEBRIS = np.random.default_rng(1).uniform((-2.0, 0.1), (2.0, 1.8), (26, 2))


def scene(
    trajectory: Trajectory,
    frame: int,
    ghosts: Ghosts,
    pad_half_width: float,
    safe_speed: float,
    ceiling: float,
) -> Scene:
    ship, is_over = trajectory.at(frame), frame >= len(trajectory) - 1
    shapes = list(_scenery(pad_half_width))
    if ghosts:
        shapes.append(Polygon(_posed(_GHOST, ghosts.at(frame)), "faint", 0.16))
    start = trajectory.path("x", "y")[:1] + np.array([0, MIDDLE])
    shapes.append(Dots(start, "accent", 8.0, 0.45))
    shapes.append(
        Line(trajectory.path("x", "y")[: frame + 1] + np.array([0, MIDDLE]), "accent", 1.5, 0.8)
    )
    if not is_over:
        shapes += _flames(ship, flicker=1 + 0.12 * math.sin(frame * 2.1))
    shapes += _body(ship)
    if is_over and trajectory.results["ending"] in (physics.TOO_FAST, physics.TILTED):
        shapes.append(Dots(placed(_DEBRIS, ship["x"], 0.0), "flame", 4.0))

    height, speed = max(ship["y"], 0.0), math.hypot(ship["vx"], ship["vy"])
    gauges = (
        Gauge("Height", f"{height:z.1f} m", height / ceiling),
        Gauge("Speed", f"{speed:.1f} m/s", speed / 15, "good" if speed <= safe_speed else "bad"),
        Gauge("Fuel", f"{ship['fuel']:.0%}", ship["fuel"], "flame"),
    )
    # The view grows with a ship that climbs, so that it never leaves the picture.
    top = max(ceiling, float(trajectory["y"][: frame + 1].max()) + 2.5)
    return Scene(
        (-physics.FIELD_HALF_WIDTH, -1.4, physics.FIELD_HALF_WIDTH, top),
        shapes,
        gauges,
        handles=start,
        has_horizon=True,
    )


@lru_cache(8)  # the window does not repaint shapes that are the same objects as in the last frame
def _scenery(pad_half_width: float) -> tuple[Shape, ...]:
    return (
        Dots(_STARS[:520], _STARLIGHT, 1.3, 0.35),
        Dots(_STARS[520:], _STARLIGHT, 2.0, 0.6),
        *hills(0.0, _REACH, 0.0, 2.6, -1.0),
        Polygon(box(-900, -900, 900, 0), "ground"),
        Polygon(rounded_box(-pad_half_width, -0.2, pad_half_width, 0, 0.1), "good"),
    )


def _posed(outline: np.ndarray, ship: Mapping[str, Any]) -> np.ndarray:
    return placed(outline, ship["x"], ship["y"], ship["angle"])


def _body(ship: dict[str, float]) -> list[Shape]:
    return [
        Polygon(_posed(_LEGS.reshape(-1, 2), ship).reshape(_LEGS.shape), "body"),
        Polygon(_posed(_NOZZLE, ship), "faint"),
        Polygon(_posed(_CABIN, ship), "body"),
        Polygon(_posed(_BASE, ship), "accent"),
        Polygon(_posed(_WINDOW, ship), "sky"),
    ]


def _flames(ship: dict[str, float], flicker: float) -> list[Shape]:
    shapes: list[Shape] = []
    if ship["burn"] > 0:
        length = 2.2 * ship["burn"] * flicker
        flame = np.array([(-0.22, 0), (-0.28, -0.25 * length), (0, -length), (0.28, -0.25 * length),
                          (0.22, 0)])  # fmt: skip
        for size, ink in ((1.0, "flame"), (0.55, "core")):
            outline = _posed(placed(size * flame, 0, 0.26), ship)
            shapes.append(Polygon(outline.clip((-np.inf, 0)), ink))  # it stops at the ground
    if abs(ship["steer"]) > 0.05:
        edge = -math.copysign(0.48, ship["steer"])
        puff = np.array([(edge, 1.1), (edge - 0.9 * ship["steer"] * flicker, 1.2), (edge, 1.3)])
        shapes.append(Polygon(_posed(puff, ship), "flame", 0.9))
    return shapes


def gate(height: float, speed_limit: float, ship: Mapping[str, float]) -> list[Shape]:
    ink, edge = "bad" if ship["overspeed"] > 0 else "faint", physics.FIELD_HALF_WIDTH
    line = Line([(-edge, height), (edge, height)], ink, is_dashed=True)
    return [line, Label(-0.7 * edge, height + 0.7, f"limit {speed_limit:g} m/s", ink)]


def miniature_scenery(pad_half_width: float, ceiling: float) -> Scene:
    edge = physics.FIELD_HALF_WIDTH
    ground = Polygon(box(-900, -900, 900, 0), "ground")
    pad = Polygon(box(-pad_half_width, -0.9, pad_half_width, 0), "good")
    return Scene((-edge, -1.6, edge, ceiling + 1), [ground, pad], has_horizon=True)


def miniatures(everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
    """Draw each ship and its trail, larger than life so that it can be seen."""
    ships = everyone.at(frame)
    is_flying = np.array([frame < len(each) - 1 for each in everyone.trajectories])
    flames = _posed(_MINIATURE_FLAME, ships)
    flames[:, 2] = (
        flames[:, 3] + (flames[:, 2] - flames[:, 3]) * (ships["burn"] * is_flying)[:, None]
    )
    return [
        Line(everyone.trails("x", "y", np.linspace(0, frame, 9)), "accent", 0.7, 0.7),
        Polygon(flames[:, [0, 1, 2]], "flame"),
        Polygon(_posed(_MINIATURE, ships), "body"),
    ]

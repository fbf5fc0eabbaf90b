"""The lander's picture. Outlines are in metres, from a point midway between the feet."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from neurolab.core.shapes import Dots, Gauge, Label, Line, Polygon, Scene, Shape, box, placed
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.lander import physics

MIDDLE = 0.8
_CABIN = np.array([(-0.5, 0.9), (0.5, 0.9), (0.55, 1.2), (0.28, 1.55), (-0.28, 1.55), (-0.55, 1.2)])
_BASE = np.array(box(-0.62, 0.48, 0.62, 0.9))
_NOZZLE = np.array([(-0.13, 0.48), (0.13, 0.48), (0.24, 0.26), (-0.24, 0.26)])
_WINDOW = np.array([(-0.2, 1.1), (0.2, 1.1), (0.13, 1.36), (-0.13, 1.36)])
_LEG = np.array([(0.6, 0.7), (0.95, 0.0), (0.8, 0.0), (1.1, 0.0)])
_GHOST = np.array([(-0.9, 0), (-0.55, 0.5), (-0.55, 1.2), (-0.28, 1.55), (0.28, 1.55), (0.55, 1.2),
                   (0.55, 0.5), (0.9, 0), (0.4, 0.45), (-0.4, 0.45), (-0.9, 0)])  # fmt: skip
_MINIATURE = np.array([(-1.9, 0), (-0.7, 3.2), (0.7, 3.2), (1.9, 0), (0, 1.0)])
# The flame's two sides, its tip, and the root that the tip shrinks to.
_MINIATURE_FLAME = np.array([(-0.8, 0.8), (0.8, 0.8), (0, -3.6), (0, 0.8)])
_MIRROR = (-1, 1)
_STARS = np.random.default_rng(0).uniform((-24, 3), (24, 26), (110, 2))
_HILLS = np.c_[
    (-900, -30, -22, -17, -12, -9, -6, -2, 3, 7, 10, 14, 21, 900),
    (0, 1.5, 3.4, 1.2, 2.6, 1.3, 1.9, 0.6, 0.9, 2.3, 1.2, 3.0, 1.0, 0),
]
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
    shapes: list[Shape] = [Dots(_STARS, "faint", 1.6, 0.7), Polygon(_HILLS, "ground", 0.4)]
    if ghosts:
        shapes.append(Line(_posed(_GHOST, ghosts.at(frame)), "faint", 1.0, 0.55))
    start = trajectory.path("x", "y")[:1] + np.array([0, MIDDLE])
    shapes.append(Dots(start, "accent", 11.0, 0.4))
    shapes.append(
        Line(trajectory.path("x", "y")[: frame + 1] + np.array([0, MIDDLE]), "accent", 1.5, 0.8)
    )
    if not is_over:
        shapes += _flames(ship, flicker=1 + 0.12 * math.sin(frame * 2.1))
    shapes += _ground(pad_half_width) + _body(ship)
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
        (-physics.FIELD_HALF_WIDTH, -1.2, physics.FIELD_HALF_WIDTH, top),
        shapes,
        gauges,
        handles=start,
    )


def _ground(pad_half_width: float) -> list[Shape]:
    shapes: list[Shape] = [
        Polygon(box(-900, -900, 900, 0), "ground"),
        Polygon(box(-pad_half_width, -0.22, pad_half_width, 0), "good"),
    ]
    for x in (-pad_half_width, pad_half_width):
        shapes.append(Line([(x, 0), (x, 1.0)], "faint", 1.5))
        shapes.append(Polygon([(x, 1.0), (x + math.copysign(0.5, x), 0.82), (x, 0.64)], "good"))
    return shapes


def _posed(outline: np.ndarray, ship: Mapping[str, Any]) -> np.ndarray:
    return placed(outline, ship["x"], ship["y"], ship["angle"])


def _body(ship: dict[str, float]) -> list[Shape]:
    return [
        Line(_posed(_LEG, ship), "body", 2.0),
        Line(_posed(_LEG * _MIRROR, ship), "body", 2.0),
        Polygon(_posed(_NOZZLE, ship), "faint"),
        Polygon(_posed(_BASE, ship), "accent"),
        Polygon(_posed(_CABIN, ship), "body"),
        Polygon(_posed(_WINDOW, ship), "sky"),
    ]


def _flames(ship: dict[str, float], flicker: float) -> list[Shape]:
    shapes: list[Shape] = []
    if ship["burn"] > 0:
        length = 2.2 * ship["burn"] * flicker
        flame = np.array([(-0.22, 0), (-0.28, -0.25 * length), (0, -length), (0.28, -0.25 * length),
                          (0.22, 0)])  # fmt: skip
        shapes.append(Polygon(_posed(placed(flame, 0, 0.26), ship), "flame", 0.9))
        shapes.append(Polygon(_posed(placed(flame * 0.55, 0, 0.26), ship), "core"))
    if abs(ship["steer"]) > 0.05:
        edge = -math.copysign(0.56, ship["steer"])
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
    return Scene((-edge, -1.6, edge, ceiling + 1), [ground, pad])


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

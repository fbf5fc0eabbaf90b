"""The picture of the T-maze from above: a mouse, its cheese, and a record of every trial."""

from functools import cache

import numpy as np

from neurolab.core.outlines import ellipse
from neurolab.core.shapes import Disc, Dots, Gauge, Label, Line, Polygon, Scene, Shape, box, placed
from neurolab.core.trajectory import Trajectory
from neurolab.worlds.t_maze.trials import BIG_REWARD, CRASH_COST, SMALL_REWARD

_HALF_WIDTH = 0.55  # of a corridor
_CHEESE, _HOLES, _FUR, _PINK, _DARK = "#f5c43c", "#c08d16", "#98a0ad", "#f0a3b0", "#23272f"
_RECORD_Y, _RECORD_HALF_LENGTH, _TRIALS_SHOWN = -1.25, 4.9, 50
_KEY = (("●", "good", "cheese"), ("○", "faint", "crumb"), ("×", "bad", "crash"))


def scene(trajectory: Trajectory, frame: int, arms: int, trials: int) -> Scene:
    frame = min(frame, len(trajectory) - 1)
    life, routes = trajectory.at(frame), _routes(arms)
    shapes = list(_scenery(arms))
    for arm, route in enumerate(routes):
        has_cheese = arm == round(life["reward_arm"]) % arms
        shapes += _cheese(route[-1, 0], route[-1, 1], 0.85 if has_cheese else 0.25)
    place = min(max(round(life["place"]), 0), routes.shape[1] - 1)
    turns_to_come = sum(junction >= place for junction in range(2, routes.shape[1] - 1, 2))
    route = routes[round(life["arm"]) * 2**turns_to_come % arms]
    onward = route[max(place, 1)] - route[max(place, 1) - 1]
    heading, (x, y) = np.arctan2(onward[1], onward[0]), route[place]
    is_at_end = place == len(route) - 1
    if is_at_end:  # its nose is at the food
        x, y = route[place] - 0.85 * onward / np.hypot(*onward)
    shapes += _mouse(x, y, heading)
    if trajectory.at(frame + 1)["crashes"] > life["crashes"]:
        shapes += [Dots([(x, y)], "bad", 26.0, symbol="cross"), Label(x + 1.3, y, "Ouch!", "bad")]
    elif is_at_end:
        words, ink = ("Yum!", "good") if life["earned"] > 0.5 else ("Just a crumb", "text")
        above = 1.0 if route[place, 1] >= route[2, 1] else -1.0
        shapes.append(Label(route[place, 0], route[place, 1] + above, words, ink))
    shapes += _record(trajectory["earned"][: frame + 1])
    number = min(life["trial"] + 1, trials)
    reward = BIG_REWARD * life["big_rewards"] + SMALL_REWARD * life["small_rewards"]
    reward -= CRASH_COST * life["crashes"]
    gauges = (
        Gauge("Trial", f"{number:.0f} of {trials}", number / trials),
        Gauge("Reward", f"{reward:z.1f}", max(reward / trials, 0), "good"),
    )
    view = (-5.4, -1.7, 5.4, routes[..., 1].max() + 1.4)
    return Scene(view, shapes, gauges, key=_KEY, handles=np.empty((0, 2)))


def nearest_arm(arms: int, x: float, y: float) -> int:
    return int(np.hypot(*(_routes(arms)[:, -1] - (x, y)).T).argmin())


@cache
def _routes(arms: int) -> np.ndarray:
    """Return the position of each place on the way to each arm, as (arms, places, 2)."""
    stem = [(0.0, 0.0), (0.0, 1.6), (0.0, 3.2)]
    if arms == 2:
        return np.array([[*stem, (side * 1.7, 3.2), (side * 4.2, 3.2)] for side in (-1, 1)])
    # A mouse that has gone left and turns left again is heading down the page.
    return np.array(
        [
            [*stem, (side * 2.0, 3.2), (side * 4.0, 3.2)]
            + [(side * 4.0, 3.2 - side * turn * distance) for distance in (0.9, 2.3)]
            for side in (-1, 1)
            for turn in (-1, 1)
        ]
    )


@cache
def _scenery(arms: int) -> tuple[Shape, ...]:
    def corridors(half_width: float) -> list[list[tuple[float, float]]]:
        ends = np.stack([_routes(arms)[:, :-2:2], _routes(arms)[:, 2::2]]).reshape(2, -1, 2)
        corners = np.c_[ends.min(axis=0) - half_width, ends.max(axis=0) + half_width]
        return [box(*each) for each in np.unique(corners, axis=0).tolist()]

    return (
        *(Polygon(each, "faint") for each in corridors(_HALF_WIDTH + 0.1)),
        *(Polygon(each, "ground") for each in corridors(_HALF_WIDTH)),
        Label(-1.35, 0.0, "Home", "faint"),
    )


def _cheese(x: float, y: float, size: float) -> list[Shape]:
    wedge = np.array([(-0.5, -0.36), (0.5, -0.36), (0.5, 0.14), (0.25, 0.38), (-0.5, 0.0)])
    holes = ((-0.2, -0.16, 0.08), (0.22, 0.04, 0.11))
    return [
        Polygon(size * wedge + (x, y), _CHEESE),
        *(Disc(x + size * dx, y + size * dy, size * radius, _HOLES) for dx, dy, radius in holes),
    ]


def _mouse(x: float, y: float, heading: float) -> list[Shape]:
    parts = [
        (ellipse(-0.1, 0, 0.38, 0.27), _FUR),
        (np.array([(0.1, -0.21), (0.55, 0), (0.1, 0.21)]), _FUR),
        *((ellipse(0.12, side * 0.24, 0.12, 0.13), _PINK) for side in (-1, 1)),
        *((ellipse(0.33, side * 0.07, 0.03, 0.03), _DARK) for side in (-1, 1)),
        (ellipse(0.54, 0, 0.05, 0.05), _PINK),
    ]
    tail = [(-0.46, 0), (-0.6, 0.08), (-0.72, 0.02), (-0.82, -0.1)]
    return [
        Line(placed(tail, x, y, heading), _PINK, 2.0),
        *(Polygon(placed(outline, x, y, heading), ink) for outline, ink in parts),
    ]


def _record(earned: np.ndarray) -> list[Shape]:
    """Draw a mark for each of the latest trials, from left to right."""
    latest = earned[earned != 0][-_TRIALS_SHOWN:]
    across = np.linspace(-_RECORD_HALF_LENGTH, _RECORD_HALF_LENGTH, _TRIALS_SHOWN)[: len(latest)]
    points = np.c_[across, np.full(len(latest), _RECORD_Y)]
    marks = (
        Dots(points[latest > 0.5], "good", 7.0),
        Dots(points[(latest > 0) & (latest <= 0.5)], "faint", 7.0, symbol="ring"),
        Dots(points[latest < 0], "bad", 7.0, symbol="cross"),
    )
    return [each for each in marks if np.size(each.points)]

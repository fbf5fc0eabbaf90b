"""The picture of the foods world: a shelf of foods, and an animal that is offered one at a time."""

from functools import cache

import numpy as np

from neurolab.core.outlines import ellipse
from neurolab.core.shapes import Disc, Gauge, Label, Line, Polygon, Scene, Shape, box
from neurolab.core.trajectory import Trajectory
from neurolab.worlds.foods.meals import COUNT, FOODS

_SPACING, _SHELF = 1.5, 3.6
_PLATE, _ANIMAL = (1.3, 0.0), (-1.5, 1.1)
_LEAF, _STALK, _WHITE, _DARK = "#3f9b46", "#7a5230", "#fdfaf2", "#23272f"
_FUR, _SICK = "#62a8dc", "#a3b84a"
_REMARKS = {
    1: ("Yum! Good {}.", "good"),
    0: ("No {}, thanks.", "text"),
    -1: ("Yuck! Bad {}.", "bad"),
}


def scene(trajectory: Trajectory, frame: int, rounds: int) -> Scene:
    life = trajectory.at(frame)
    on_offer, taste = round(life["food"]) % COUNT, life["earned"]
    is_tasting = life["is_tasting"] > 0
    shapes = list(_scenery())
    for food, name in enumerate(FOODS):
        if life[f"poison_{name}"] > 0.5:
            shapes += _skull(_place_of(food) + 0.48, _SHELF + 1.12)
    x = _place_of(on_offer)
    shapes.append(Line([(x - 0.6, _SHELF - 0.06), (x + 0.6, _SHELF - 0.06)], "accent", 5.0))
    if not taste:
        shapes += _food(FOODS[on_offer], _PLATE[0], _PLATE[1] + 0.2, 1.4)
    shapes += _animal(taste, is_tasting)
    if is_tasting:
        words, ink = _REMARKS[int(np.sign(taste))]
        remark = words.format(FOODS[on_offer])
        shapes.append(Label(_PLATE[0] + 1.3, 1.2 if taste else 1.95, remark, ink))
    good, poison = life["good_eaten"], life["poison_eaten"]
    number, most = min(life["meals"] // COUNT + 1, rounds), rounds * COUNT / 2
    gauges = (
        Gauge("Round", f"{number:.0f} of {rounds}", number / rounds),
        Gauge("Good eaten", f"{good:.0f}", good / most, "good"),
        Gauge("Poison eaten", f"{poison:.0f}", poison / most, "bad"),
    )
    return Scene((-6.3, -0.8, 6.3, 6.6), shapes, gauges, handles=np.empty((0, 2)), has_horizon=True)


def food_at(x: float, y: float) -> int | None:
    """Return the number of the food at a point on or near the shelf, or None if there is none."""
    food = round(x / _SPACING + (COUNT - 1) / 2)
    return food if 0 <= food < COUNT and _SHELF - 0.8 <= y <= _SHELF + 1.6 else None


def _place_of(food: int) -> float:
    return _SPACING * (food - (COUNT - 1) / 2)


@cache
def _scenery() -> tuple[Shape, ...]:
    x, y = _PLATE
    plate = [(x - 0.6, y), (x + 0.6, y), (x + 1.05, y + 0.2), (x - 1.05, y + 0.2)]
    shapes: list[Shape] = [
        Polygon(box(-99, -99, 99, 0), "ground"),
        Polygon(box(-6.1, _SHELF - 0.12, 6.1, _SHELF), "ground"),
        Polygon(plate, "faint"),
    ]
    for food, name in enumerate(FOODS):
        shapes += _food(name, _place_of(food), _SHELF, 1.0)
        # The names take two lines in turn, or they would run together in a small picture.
        drop = 0.4 if food % 2 == 0 else 0.88
        shapes.append(Label(_place_of(food), _SHELF - drop, name, "faint"))
    return tuple(shapes)


def _food(name: str, x: float, y: float, size: float) -> list[Shape]:
    """Draw a food that stands on the point (x, y), and is about `size` tall."""
    return [Polygon(size * np.array(points) + (x, y), ink) for points, ink in _outlines()[name]]


@cache
def _outlines() -> dict[str, list[tuple[np.ndarray | list[tuple[float, float]], str]]]:
    def ball(x: float, y: float, radius: float) -> np.ndarray:
        return ellipse(x, y, radius, radius)

    def stalk(x: float, y: float, top_x: float, top_y: float) -> list[tuple[float, float]]:
        return [(x - 0.025, y), (x + 0.025, y), (top_x + 0.025, top_y), (top_x - 0.025, top_y)]

    bend = np.linspace(-1, 1, 13)
    banana = np.r_[
        np.c_[0.52 * bend, 0.62 * bend**2], np.c_[-0.5 * bend, 0.3 + 0.38 * bend**2]
    ]  # fmt: skip
    turn = np.linspace(0, np.pi, 13)
    cap = np.c_[0.48 * np.cos(turn), 0.42 + 0.46 * np.sin(turn)]
    grapes = [(0, 0.13), (-0.13, 0.35), (0.13, 0.35), (-0.26, 0.58), (0, 0.58), (0.26, 0.58)]
    return {
        "apple": [
            (stalk(0, 0.6, 0.05, 0.95), _STALK),
            (ellipse(-0.12, 0.38, 0.3, 0.38), "#e0413a"),
            (ellipse(0.12, 0.38, 0.3, 0.38), "#e0413a"),
            (ellipse(0.2, 0.87, 0.15, 0.07), _LEAF),
        ],
        "banana": [(banana, "#f2c522"), (ball(0.51, 0.66, 0.05), _STALK)],
        "carrot": [
            ([(0.1, 0.62), (0.16, 1.02), (0.26, 0.8), (0.52, 0.88)], _LEAF),
            ([(-0.4, 0.0), (0.32, 0.48), (0.22, 0.7), (0.0, 0.74)], "#f08424"),
        ],
        "cheese": [
            ([(-0.5, 0), (0.5, 0), (0.5, 0.5), (0.25, 0.72), (-0.5, 0.36)], "#f5cf58"),
            (ball(-0.2, 0.2, 0.08), "#cf9c22"),
            (ball(0.22, 0.4, 0.11), "#cf9c22"),
        ],
        "cherry": [
            (stalk(-0.24, 0.3, 0.06, 0.92), _LEAF),
            (stalk(0.24, 0.3, 0.06, 0.92), _LEAF),
            (ball(-0.24, 0.21, 0.21), "#c21f4b"),
            (ball(0.24, 0.21, 0.21), "#c21f4b"),
        ],
        "grape": [
            (stalk(0, 0.6, 0.06, 0.95), _STALK),
            *((ball(x, y, 0.135), "#9160c9") for x, y in grapes),
        ],
        "mushroom": [(box(-0.14, 0, 0.14, 0.45), "#dcc7a4"), (cap, "#a8683c")],
        "pear": [
            (stalk(0, 0.7, 0.06, 1.02), _STALK),
            (ball(0, 0.32, 0.32), "#9cc43c"),
            (ellipse(0, 0.58, 0.19, 0.28), "#9cc43c"),
        ],
    }


def _skull(x: float, y: float) -> list[Shape]:
    """Draw the mark of poison, which the viewer can see and the animal cannot."""
    return [
        Disc(x, y, 0.29, "bad"),
        Disc(x, y + 0.04, 0.17, _WHITE),
        Polygon(box(x - 0.09, y - 0.19, x + 0.09, y), _WHITE),
        *(Disc(x + side * 0.07, y + 0.03, 0.05, _DARK) for side in (-1, 1)),
    ]


def _animal(taste: float, is_tasting: bool) -> list[Shape]:
    """Draw a face that is curious, pleased, sick or turned away."""
    x, y = _ANIMAL
    fur, gaze = _SICK if taste < 0 else _FUR, -1 if is_tasting and not taste else 1
    shapes: list[Shape] = [Disc(x + side * 0.7, y + 0.85, 0.32, fur) for side in (-1, 1)]
    shapes.append(Disc(x, y, 1.1, fur))
    face = x + (0.0 if taste else 0.22 * gaze)
    for side in (-1, 1):
        eye = face + side * 0.36
        shapes.append(Disc(eye, y + 0.25, 0.24, _WHITE))
        shapes.append(Disc(eye + (0.0 if taste else 0.1 * gaze), y + 0.23, 0.11, _DARK))
    if not is_tasting:
        return [*shapes, Disc(face, y - 0.42, 0.15, _DARK)]
    across = np.linspace(-1, 1, 11)
    mouth = np.c_[face + 0.42 * across, y - 0.42 + 0.26 * np.sign(taste) * (across**2 - 0.5)]
    return [*shapes, Line(mouth, _DARK, 3.5)]

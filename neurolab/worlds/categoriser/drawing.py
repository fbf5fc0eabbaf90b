"""The categoriser's picture: the agent, its rays and the object, beside a chart of its paths."""

import numpy as np

from neurolab.core.shapes import Disc, Dots, Ink, Label, Line, Polygon, Scene, Shape, box
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.categoriser.physics import (
    COSINES,
    HALF_DIAGONAL,
    HALF_WIDTH,
    NEAREST_READING,
    RADIUS,
    RAY_LENGTH,
    SINES,
    START_HEIGHT,
)

SLIDER_HANDLE = 1  # the object is the first
_SLIDER_HALF, _SLIDER_Y = 60.0, -42.0
_CHART_X, _CHART_HALF = 325.0, 95.0  # its middle, and the widest gap that it shows
_TURNS = np.linspace(0, 2 * np.pi, 161)


def scene(trajectory: Trajectory, frame: int, ghosts: Ghosts, avoid: str) -> Scene:
    now = trajectory.at(frame)
    place, ink = (now["object_x"], now["object_y"]), _ink_of(now["blend"])
    knob = (_SLIDER_HALF * (2 * now["blend"] - 1), _SLIDER_Y)
    outline = outline_of(now["blend"], avoid) + place
    edge = HALF_WIDTH + RADIUS
    shapes: list[Shape] = [Line([(-edge, 0), (edge, 0)], "faint")]
    if ghosts:
        shapes += [Disc(x, 0, RADIUS, "text", 0.07) for x in ghosts.at(frame)["x"]]
    shapes += [
        *_rays(now["x"], trajectory.senses[frame]),
        Disc(now["x"], 0, RADIUS, "body"),
        Polygon(outline, ink),
        Line(outline, ink, 2.0),
        Line([(-_SLIDER_HALF, _SLIDER_Y), (_SLIDER_HALF, _SLIDER_Y)], "faint", 3.0),
        Dots([knob], ink, 12.0),
        Label(-_SLIDER_HALF - 68, _SLIDER_Y, "circle", "faint"),
        Label(_SLIDER_HALF + 80, _SLIDER_Y, avoid, "faint"),
        *_paths(trajectory, frame),
    ]
    key = (("━", _ink_of(0), "circles: catch"), ("━", _ink_of(1), f"{avoid}s: avoid"))
    view = (-edge - 5, _SLIDER_Y - 20, _CHART_X + _CHART_HALF + 15, START_HEIGHT + 55)
    return Scene(view, shapes, key=key, handles=np.array([place, knob]))


def miniature_scenery() -> Scene:
    return Scene((-150, -25, 150, START_HEIGHT), [Line([(-150, 0), (150, 0)], "faint")])


def miniatures(everyone: dict[str, np.ndarray], avoid: str) -> list[Line | Polygon | Dots]:
    blends, which = np.unique(everyone["blend"], return_inverse=True)
    outlines = np.array([outline_of(blend, avoid)[::10] for blend in blends])[which]
    places = np.c_[everyone["object_x"], everyone["object_y"]]
    return [
        Line(outlines + places[:, None], "accent", 1.5),
        Dots(np.c_[everyone["x"], np.zeros(len(places))], "body", 6.0),
    ]


def blend_at(x: float) -> float:
    """Convert the shape slider's position `x` to a blend: 0 is a circle, 1 the shape to avoid."""
    return min(max((x / _SLIDER_HALF + 1) / 2, 0.0), 1.0)


def _ink_of(blend: float) -> Ink:
    return "accent" if blend < 0.5 else "flame"


def outline_of(blend: float, avoid: str) -> np.ndarray:
    cos, sin = np.cos(_TURNS), np.sin(_TURNS)
    if avoid == "line":
        return RADIUS * np.c_[cos, sin.clip(blend - 1, 1 - blend)]
    disc = RADIUS + blend * (HALF_DIAGONAL - RADIUS)
    return np.c_[cos, sin] * np.minimum(disc, HALF_DIAGONAL / (abs(cos) + abs(sin)))[:, None]


def _rays(x: float, readings: np.ndarray) -> list[Shape]:
    """Draw each ray with the length that its reading implies."""
    shapes: list[Shape] = []
    for sin, cos, reading in zip(SINES, COSINES, readings.clip(0, NEAREST_READING), strict=True):
        reach = RADIUS + RAY_LENGTH * (1 - reading / NEAREST_READING)
        ray = [(x, 0), (x + reach * sin, reach * cos)]
        shapes.append(Line(ray, "good", 2.0) if reading else Line(ray, "faint", 1.0, 0.6))
    return shapes


def _paths(trajectory: Trajectory, frame: int) -> list[Shape]:
    """Chart the agent's offset from the falling object, in this trial and in comparison trials."""
    left, right = _CHART_X - _CHART_HALF, _CHART_X + _CHART_HALF
    shapes: list[Shape] = [
        Polygon(box(left, 0, right, START_HEIGHT), "faint", 0.1),
        Line([(_CHART_X, 0), (_CHART_X, START_HEIGHT)], "faint", is_dashed=True),
        Label(_CHART_X, START_HEIGHT + 16, "all trials", "text"),
        Label(_CHART_X, -16, "gap to the object", "faint"),
    ]
    for other in trajectory.showcase:
        ink = _ink_of(other["blend"][-1])  # a swapped object is scored as what it became
        shapes.append(Line(_path(other)[::-8], ink, 1.0, 0.6))
    path = _path(trajectory)[: frame + 1]
    return [*shapes, Line(path[::-4], "text", 2.0), Dots(path[-1:], "text", 7.0)]


def _path(trajectory: Trajectory) -> np.ndarray:
    gaps = (trajectory["x"] - trajectory["object_x"]).clip(-_CHART_HALF, _CHART_HALF)
    return np.c_[_CHART_X + gaps, trajectory["object_y"]]

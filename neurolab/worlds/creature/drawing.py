"""A creature's picture, from a camera that follows it."""

import math
from functools import lru_cache

import numpy as np

from neurolab.core.outlines import hills
from neurolab.core.shapes import Dots, Gauge, Label, Line, Polygon, Scene, Shape, mixed
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.creature.anatomy import (
    PULLING,
    PUSHING,
    SKIN,
    anatomy_of,
    body_shapes,
    silhouette,
)
from neurolab.worlds.creature.body import Body
from neurolab.worlds.creature.ground import Ground, heights, outline
from neurolab.worlds.creature.packing import activations_in, of_joints, pose
from neurolab.worlds.creature.physics import FRAME_RATE

View = tuple[float, float, float, float]

_SMOOTHING = 20  # frames each way, so that the camera does not rock with the gait
_UNDERFOOT = np.linspace(-1, 1, 201)  # where the ground's height is averaged, in body sizes
_DEPTH = 100.0  # m of earth under the lowest ground
# The ghosts that are drawn, from the back: each one's place among them by rank, and its ink.
_GHOSTS = tuple(
    (place, mixed("horizon", SKIN, strength))
    for place, strength in ((0.7, 0.14), (0.35, 0.19), (0.0, 0.25))
)
_KEY = (
    ("▬", PULLING, "muscle pulls"),
    ("▬", PUSHING, "pushes"),
    ("●", "good", "on the ground"),
    ("●", "bad", "must not touch it"),
)


def ground_shapes(ground: Ground, view: View) -> list[Shape]:
    """Draw the ground and its distance marks, well beyond the view, since a panel may be wider."""
    left, bottom, right, top = view
    width = right - left
    spacing = 1 if width < 12 else 5
    first, last = math.floor((left - width) / spacing), math.ceil((right + width) / spacing)
    tick, reach = round(0.03 * (top - bottom), 4), math.ceil(4 * width)
    return list(
        _stretch_of(ground, range(first * spacing, last * spacing + 1, spacing), tick, reach)
    )


@lru_cache(32)  # the camera takes many frames to pass a mark
def _stretch_of(ground: Ground, marks: range, tick: float, reach: int) -> tuple[Shape, ...]:
    """Draw these marks, each `tick` long, and the ground for `reach` metres beyond them."""
    line, across = outline(ground), np.array(marks, float)
    floor, tops = line[:, 1].min() - _DEPTH, np.c_[across, heights(ground, across)]
    near = _between(line, marks[0] - reach, marks[-1] + reach)
    return (
        Polygon(np.r_[near, [(near[-1, 0], floor), (near[0, 0], floor)]], "ground"),
        Line(np.stack([tops, tops - (0, tick)], 1), "text", 1.0, 0.4),
        *(Label(x, y - 2.4 * tick, f"{x:z.0f} m", "text", 0.55) for x, y in tops.tolist()),
    )


def view_around(x: float, floor: float, size: float, headroom: float = 0.0) -> View:
    """Return a view that fits a body of this size, over ground at the height `floor`."""
    size = max(size, 1.0)
    height = max(1.5 * size, headroom + 0.5 * size)
    return x - 1.4 * size, floor - 0.28 * height, x + 1.4 * size, floor + height


def follow(body: Body, ground: Ground, trajectory: Trajectory, frame: int) -> View:
    """Return the camera's view at a frame, which tracks the creature's smoothed position.

    The zoom is fixed for the trial, with room for the highest leap.
    """
    x, y = trajectory["x"], trajectory["y"]
    frame = min(frame, len(x) - 1)
    near = x[np.arange(frame - _SMOOTHING, frame + _SMOOTHING + 1).clip(0, len(x) - 1)]
    middle, size = float(near.sum()) / len(near), body.size
    floor, clearance = 0.0, y
    if ground:
        floor = float(heights(ground, middle + size * _UNDERFOOT).mean())
        clearance = y - heights(ground, x)
    return view_around(middle, floor, size, float(clearance.max()) + 0.5 * size)


def scene(
    body: Body, ground: Ground, trajectory: Trajectory, frame: int, ghosts: Ghosts, jumps: bool
) -> Scene:
    state, view = trajectory.at(frame), follow(body, ground, trajectory, frame)
    left, _, right, _ = view
    lowest = min((point.y for point in ground), default=0.0)
    shapes: list[Shape] = [
        *hills((left + right) / 2, 3 * (right - left), lowest, 0.4 * max(body.size, 1), lowest),
        *_ghosts(body, ghosts, frame, view),
        *ground_shapes(ground, view),
        Line(trajectory.path("x", "y")[max(frame - 240, 0) : frame + 1], "accent", 1.0, 0.4),
    ]
    if jumps:
        best = [(view[0] - _DEPTH, state["height"]), (view[2] + _DEPTH, state["height"])]
        shapes.append(Line(best, "accent", 1.0, is_dashed=True))
    activations = activations_in(state, body)
    shapes += body_shapes(body, pose(state, body), activations, of_joints(state, "touch", body))
    return Scene(view, shapes, _gauges(trajectory, frame, jumps), key=_KEY, has_horizon=True)


def _ghosts(body: Body, ghosts: Ghosts, frame: int, view: View) -> list[Shape]:
    """Draw a few of the other creatures as faint silhouettes, if they are near the view."""
    if not ghosts:
        return []
    poses, (left, _, right, _) = pose(ghosts.at(frame), body).astype(float), view
    shapes = []
    for ghost, ink in {int(place * len(ghosts)): ink for place, ink in _GHOSTS}.items():
        if abs(poses[ghost, 0, 0] - (left + right) / 2) < 1.5 * (right - left):
            shapes += silhouette(body, poses[ghost], ink)
    return shapes


def miniatures(
    body: Body, ground: Ground, everyone: Ghosts, frame: int
) -> list[Line | Polygon | Dots]:
    """Draw each creature in the middle of its own tile, with the ground moving past it."""
    states = everyone.at(frame)
    x = states["x"].astype(float)
    origin = np.c_[x, heights(ground, x)][:, None]

    def surface(across: np.ndarray) -> np.ndarray:
        return np.stack([across, heights(ground, across)], -1) - origin

    left, bottom, right, _ = miniature_view(body)
    top = surface(x[:, None] + np.linspace(left, right, 40 if ground else 2))
    top[..., 1] = top[..., 1].clip(bottom)
    base = np.broadcast_to([(right, bottom), (left, bottom)], (len(x), 2, 2))
    # Three marks, which each come round again as they leave the tile.
    width = right - left
    marks = surface(x[:, None] + left + (width * np.arange(3) / 3 - x[:, None]) % width)
    points, anatomy = pose(states, body) - origin, anatomy_of(body)
    return [
        Polygon(np.concatenate([top, base], 1), "ground"),
        *(Dots(np.add(mark, (0, 0.4 * bottom)), "faint", 3.0) for mark in marks.swapaxes(0, 1)),
        *(Line(bone, SKIN, 2.0) for bone in body.bone_ends(points).swapaxes(0, 1)),
        Dots(points[:, anatomy.head], SKIN, 6.0),
    ]


def miniature_view(body: Body) -> View:
    size = max(body.size, 0.5)
    return -0.9 * size, -0.2 * size, 0.9 * size, 1.3 * size


def _between(line: np.ndarray, left: float, right: float) -> np.ndarray:
    """Return the ground's outline, with its level ends moved to `left` and `right`."""
    near = line.copy()
    near[0, 0], near[-1, 0] = min(left, line[1, 0]), max(right, line[-2, 0])
    return near


def _gauges(trajectory: Trajectory, frame: int, jumps: bool) -> tuple[Gauge, ...]:
    frame = min(frame, len(trajectory) - 1)
    x, earlier = trajectory["x"], max(frame - 30, 0)
    speed = (x[frame] - x[earlier]) * FRAME_RATE / max(frame - earlier, 1)
    label, values = ("Height", trajectory["height"]) if jumps else ("Distance", x)
    return (
        Gauge(label, f"{values[frame]:z.2f} m", float(values[frame] / max(values.max(), 0.01))),
        Gauge("Speed", f"{speed:z.1f} m/s", float(abs(speed)) / 6),
    )

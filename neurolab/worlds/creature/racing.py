"""A race's picture: lanes one above another, and a camera that follows the leader."""

import math
from collections.abc import Sequence

import numpy as np

from neurolab.core.shapes import Label, Line, Polygon, Scene, Shape
from neurolab.worlds.capabilities import RaceLane
from neurolab.worlds.creature.anatomy import body_shapes
from neurolab.worlds.creature.body import Body
from neurolab.worlds.creature.ground import Ground, outline
from neurolab.worlds.creature.packing import activations_in, pose

_ASPECT = 2.1
_SMOOTHING = np.arange(-20, 21)  # frames, so that the camera does not rock with a gait
_LETTER = 0.01  # roughly one letter's width, as a share of the view's width


def scene(
    lanes: Sequence[RaceLane], bodies: Sequence[Body], ground: Ground, frame: int, measure: str
) -> Scene:
    line = outline(ground)
    lowest = line[:, 1].min()
    line[:, 1] -= lowest
    tallest = max(
        float(lane.trajectory["y"].max()) - lowest + 0.5 * body.size
        for lane, body in zip(lanes, bodies, strict=True)
    )
    pitch = 1.5 * max(tallest, line[:, 1].max() + 0.5, 1.0)
    top = len(lanes) * pitch
    width = max(_ASPECT * top, 7.0)
    lead = max(lane.trajectory["x"].take(frame + _SMOOTHING, mode="clip").mean() for lane in lanes)
    left = max(-0.25 * width, float(lead) - 0.8 * width)
    line[0, 0], line[-1, 0] = min(left - width, line[1, 0]), max(left + 2 * width, line[-2, 0])

    spacing = 1 if width < 10 else 5
    first = math.floor((left - width) / spacing)
    marks = spacing * np.arange(first, first + 3 * width / spacing)
    shapes: list[Shape] = [
        Line([[(x, 0), (x, len(lanes) * pitch)] for x in marks], "faint", 1.0, 0.18),
        *(Label(x, -0.035 * top - 0.1 * pitch, f"{x:z.0f} m", "faint") for x in marks.tolist()),
    ]
    decimals = 2 if measure == "height" else 1  # as in the finishing order
    for number, (lane, body) in enumerate(zip(lanes, bodies, strict=True), 1):
        base, state = (len(lanes) - number) * pitch, lane.trajectory.at(frame)
        under = [(line[-1, 0], -0.1 * pitch), (line[0, 0], -0.1 * pitch)]
        shapes.append(Polygon(np.r_[line, under] + (0, base), "ground"))
        points = np.add(pose(state, body), (0, base - lowest))
        efforts = activations_in(state, body)
        shapes += body_shapes(body, points, efforts, skin=lane.ink)
        arrow = "← " if state["x"] < left else ""
        text = f"{arrow}{lane.name}  {state[measure]:z.{decimals}f} m"
        room = min(_LETTER * (len(text) / 2 + 1), 0.5) * width
        x = float(np.clip(state["x"], left + room, left + width - room))
        shapes.append(Label(x, base + 0.8 * pitch, text, lane.ink))
    return Scene((left, -0.07 * top - 0.15 * pitch, left + width, top), shapes)

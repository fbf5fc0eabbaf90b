"""A creature on the drawing board: what each tool does, and the picture."""

import math

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Dots, Label, Line, Scene, Shape
from neurolab.core.trajectory import Trajectory
from neurolab.worlds.base import World
from neurolab.worlds.creature import drawing, editing, packing
from neurolab.worlds.creature.anatomy import body_shapes, skeleton
from neurolab.worlds.creature.body import MASSES, STRENGTHS, Body, Muscle, lengths
from neurolab.worlds.creature.ground import Ground, heights
from neurolab.worlds.sketch import Changes, Note, Part, Place, Property, Sketch, Stroke, Tool

_DROP = 0.4  # m
_SQUARE = 0.25  # m, of the squared paper
_PAPER = 20.0  # m each way
_GRIPS = {"Muscles": ("bone", "muscle"), "Ground": ("corner",)}  # by default, any part of the body


class CreatureSketch(Sketch):
    """Joints, bones and muscles on squared paper, and the ground to be crossed."""

    tools = (
        Tool(
            "Bones",
            "bone",
            "Click to place a joint, and drag to draw a bone. Click a joint to set its mass.",
        ),
        Tool(
            "Muscles",
            "arm-flex",
            "Drag from one bone to another for a muscle. Click a muscle to set its strength.",
        ),
        Tool("Move", "cursor-move", "Drag a part, or drag the paper to move the whole body."),
        Tool(
            "Erase", "eraser", "Click a part to delete it. With any tool, a right-click does too."
        ),
        Tool(
            "Ground",
            "terrain",
            "Click to add a corner, or drag to draw a slope. Drag a corner over its neighbour"
            " for a step.",
            shows_notes=False,
        ),
    )
    operations = {
        "Mirror": "Add the body's reflection in the dashed line",
        "Flip": "Turn the body to face the other way",
    }
    resting_action = 0.5

    def __init__(self, world: World, body: Body, ground: Ground) -> None:
        self._world, self._given_body, self._ground = world, body, ground
        self._body = editing.without(body, None)  # a file may have bones that lead nowhere

    @property
    def notes(self) -> list[Note]:
        if not self._given_body.joints:
            return [Note("Draw a skeleton: drag on the paper to make its first bone.", None)]
        is_whole = self._body == self._given_body
        return [
            Note(fault.text, self._middle(Part(fault.part, fault.at)) if is_whole else None)
            for fault in self._given_body.faults
        ]

    @property
    def summary(self) -> str:
        counts = [
            f"{len(parts)} {name.removesuffix('s') if len(parts) == 1 else name}"
            for name, parts in self.body().items()
        ]
        return f"{', '.join(counts)}, {self._body.masses.sum():g} kg"

    def body(self) -> Changes:
        return self._body.settings()

    def blank(self) -> Changes:
        return Body().settings()

    def scene(self, tool: str, marked: tuple[Part, ...] = ()) -> Scene:
        if tool == "Ground":
            return self._ground_scene(marked)
        body = self._body
        left, bottom = np.r_[body.points - (0.4, 0.2), [(-1.3, -0.2)]].min(0).tolist()
        right, top = np.r_[np.add(body.points, (0.4, 0.6)), [(1.3, 1.6)]].max(0).tolist()
        view = left, bottom, right, top
        shapes: list[Shape] = [
            *_squared_paper(_SQUARE),
            Line([(0, 0), (0, _PAPER)], "faint", 1.0, 0.7, is_dashed=True),
            *drawing.ground_shapes((), view),
            Label(right - 0.3, top - 0.1, "forwards →", "faint"),
            *body_shapes(body, body.points),
            *map(self._halo, marked),
            *skeleton(body),
        ]
        if tool == "Muscles":
            shapes.append(Dots(body.bone_ends(body.points).mean(1), "flame", 9.0))
        return Scene(view, shapes)

    def part_at(self, tool: str, place: Place, reach: float) -> Part | None:
        return self._nearest(_GRIPS.get(tool, ("joint", "bone", "muscle")), place, reach)

    def stroked(self, tool: str, stroke: Stroke) -> Changes:
        start, end, reach = stroke
        body = self._body
        part = self.part_at(tool, start, reach)
        if tool == "Erase":
            return self.without(part) if part else {}
        if part and start == end:
            return {}
        if tool == "Ground" and part:
            return _to_cross(editing.with_corner_at(self._ground, part.at, end))
        if tool == "Ground":
            return _to_cross(editing.with_stretch(self._ground, start, end))
        if tool == "Move":
            across, up = end[0] - start[0], end[1] - start[1]
            return editing.moved(body, editing.joints_of(body, part), across, up).settings()
        if tool == "Muscles":
            if not (bones := self._bones_joined(stroke)):
                raise NeurolabError(
                    "A muscle needs two bones: press on one, and let go on another."
                )
            return editing.with_muscle(body, Muscle(*bones)).settings()
        ends = []
        for place in (start, end):
            near = self._nearest(("joint",), place, reach)
            body, at = (body, near.at) if near else editing.with_joint(body, editing.on_grid(place))
            ends.append(at)
        return editing.with_bone(body, *ends).settings()

    def selected_after(self, tool: str, stroke: Stroke) -> Part | None:
        if tool == "Erase":
            return None
        if tool == "Muscles" and (bones := self._bones_joined(stroke)):
            for at, muscle in enumerate(self._body.muscles):
                if {muscle.first, muscle.second} == set(bones):
                    return Part("muscle", at)
        return self.part_at(tool, stroke.end, stroke.reach)

    def without(self, part: Part) -> Changes:
        if part.kind == "corner":
            return _to_cross(editing.checked(self._ground[: part.at] + self._ground[part.at + 1 :]))
        return editing.without(self._body, part).settings()

    def operated(self, operation: str) -> Changes:
        edits = {"Mirror": editing.mirrored, "Flip": editing.flipped}
        return edits[operation](self._body).settings()

    def properties(self, part: Part) -> list[Property]:
        if part.kind == "joint":
            joint = self._body.joints[part.at]
            return [
                Property("mass", "Mass", joint.mass, MASSES, 0.5, "kg"),
                Property("fragile", "Must not touch the ground", joint.fragile),
            ]
        if part.kind == "muscle":
            strength = self._body.muscles[part.at].strength
            return [Property("strength", "Strength", strength, STRENGTHS, 10, "N")]
        return []

    def with_property(self, part: Part, name: str, value: float | bool) -> Changes:
        changes = self.body()
        parts = list(changes[f"{part.kind}s"])
        parts[part.at] = parts[part.at]._replace(**{name: value})
        return changes | {f"{part.kind}s": tuple(parts)}

    def dropped(self) -> tuple[World, np.ndarray]:
        joints = tuple(joint._replace(fragile=False) for joint in self._body.joints)
        world = self._world.changed(joints=joints, task="run", wobble=0)
        start = world.starts(0, 1)
        start[:, [name.split("_")[0] == "y" for name in world.state_names]] += _DROP
        return world, start

    def dropped_scene(self, trajectory: Trajectory, frame: int) -> Scene:
        body, state = self._body, trajectory.at(frame)
        left, bottom, right, top = self.scene("Bones").view
        half = (right - left) / 2
        # The paper stays still until the body is about to leave it.
        middle = state["x"] - float(np.clip(state["x"] + body.centre[0], -half / 3, half / 3))
        view = middle - half, bottom, middle + half, top
        points = packing.pose(state, body)
        efforts = packing.activations_in(state, body)
        touches = packing.of_joints(state, "touch", body)
        shapes = drawing.ground_shapes((), view) + body_shapes(body, points, efforts, touches)
        return Scene(view, shapes, handles=body.muscle_ends(points).mean(1))

    def _ground_scene(self, marked: tuple[Part, ...]) -> Scene:
        corners, body = np.reshape(self._ground, (-1, 2)), self._body
        left, bottom = np.r_[corners - 1, [(-2, -1.5)]].min(0).tolist()
        right, top = np.r_[corners + 2, [(14, 3)]].max(0).tolist()
        view = left, bottom, right, top
        shapes = [*_squared_paper(1.0), *drawing.ground_shapes(self._ground, view)]
        if body.joints:
            points = body.points - (body.points[:, 0].mean(), 0)
            lift = (heights(self._ground, points[:, 0]) - points[:, 1]).max()
            shapes += body_shapes(body, np.add(points, (0, lift)))
        return Scene(view, [*shapes, *map(self._halo, marked), Dots(corners, "flame", 9.0)])

    def _ends(self, kind: str) -> np.ndarray:
        """Return the ends of each part of a kind, as (parts, 2 ends, 2). A point has equal ends."""
        body = self._body
        if kind in ("bone", "muscle"):
            return (body.bone_ends if kind == "bone" else body.muscle_ends)(body.points)
        points = body.points if kind == "joint" else np.reshape(self._ground, (-1, 2))
        return np.stack([points, points], 1)

    def _middle(self, part: Part) -> Place | None:
        if part.kind == "body":
            return tuple(self._body.points.mean(0).tolist()) if self._body.joints else None
        return tuple(self._ends(part.kind)[part.at].mean(0).tolist())

    def _nearest(self, kinds: tuple[str, ...], place: Place, reach: float) -> Part | None:
        """Return the nearest part within reach. A joint wins over the bones that meet at it."""
        best, found = reach, None
        for kind in kinds:
            if len(ends := self._ends(kind)):
                away = _distances(ends, np.array(place))
                if away.min() <= best:
                    best, found = float(away.min()), Part(kind, int(away.argmin()))
            if found and found.kind == "joint":
                break
        return found

    def _bones_joined(self, stroke: Stroke) -> tuple[int, int] | None:
        """Return the two different bones that a stroke connects, or None."""
        first = self._nearest(("bone",), stroke.start, 2 * stroke.reach)
        second = self._nearest(("bone",), stroke.end, 2 * stroke.reach)
        if first is None or second is None or first == second:
            return None
        return first.at, second.at

    def _halo(self, part: Part) -> Shape:
        ends = self._ends(part.kind)[part.at]
        if lengths(ends):
            return Line(ends, "accent", 16.0, 0.6)
        return Dots(ends[:1], "accent", 38.0, 0.45)


def _to_cross(ground: Ground) -> Changes:
    """Return the changes that set the ground, and set the task to crossing it."""
    return {"ground": ground, "task": "cross"}


def _distances(ends: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Return the distance from a place to each line segment."""
    start, way = ends[:, 0], ends[:, 1] - ends[:, 0]
    along = ((place - start) * way).sum(1) / np.maximum((way * way).sum(1), 1e-12)
    return np.hypot(*(start + along.clip(0, 1)[:, None] * way - place).T)


def _squared_paper(square: float) -> list[Shape]:
    count = math.ceil(_PAPER / _SQUARE / 2)
    far, places = count * square, square * np.arange(-count, count + 1)
    upright = np.array([[(x, -far), (x, far)] for x in places])
    return [Line(lines, "faint", 1.0, 0.13) for lines in (upright, upright[..., ::-1])]

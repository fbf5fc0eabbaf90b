"""Edits to a creature's body and ground. Each returns a new value, and changes nothing in place."""

from dataclasses import replace

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.worlds.creature.body import MAX_SIZE, Body, Bone, Joint, Muscle
from neurolab.worlds.creature.ground import Ground, Point, fault_in
from neurolab.worlds.sketch import Part, Place

_GRID = 0.05  # m
_GROUND_GRID = 0.25  # m, from left to right


def on_grid(place: Place) -> Place:
    """Return the nearest grid point for a joint, which is never under the ground."""
    x, y = np.clip(place, (-2 * MAX_SIZE, 0), 2 * MAX_SIZE)
    return _rounded(x, _GRID), _rounded(y, _GRID)


def with_joint(body: Body, place: Place) -> tuple[Body, int]:
    """Return the body with a joint at a place, and the joint's index.

    A joint that is already there is reused.
    """
    places = [joint[:2] for joint in body.joints]
    if place in places:
        return body, places.index(place)
    return replace(body, joints=(*body.joints, Joint(*place))), len(places)


def with_bone(body: Body, first: int, second: int) -> Body:
    if first == second or {first, second} in map(set, body.bones):
        return body
    return replace(body, bones=(*body.bones, Bone(first, second)))


def with_muscle(body: Body, muscle: Muscle) -> Body:
    if set(muscle[:2]) in (set(other[:2]) for other in body.muscles):
        return body
    return replace(body, muscles=(*body.muscles, muscle))


def joints_of(body: Body, part: Part | None) -> set[int]:
    """Return the joints that move with a part, or all joints if there is no part."""
    if part is None:
        return set(range(len(body.joints)))
    if part.kind == "joint":
        return {part.at}
    bones = [part.at] if part.kind == "bone" else body.muscles[part.at][:2]
    return {joint for bone in bones for joint in body.bones[bone]}


def moved(body: Body, which: set[int], across: float, up: float) -> Body:
    """Move some joints by whole squares of the grid, but no lower than the ground."""
    if not which:
        return body
    lowest = min(body.joints[at].y for at in which)
    across, up = _rounded(across, _GRID), max(_rounded(up, _GRID), min(-lowest, 0))
    joints = (
        joint._replace(x=round(joint.x + across, 4), y=round(joint.y + up, 4))
        if at in which
        else joint
        for at, joint in enumerate(body.joints)
    )
    return replace(body, joints=tuple(joints))


def without(body: Body, part: Part | None) -> Body:
    """Delete a part, with any bones and muscles that lack an end, and renumber the rest."""
    joints = [at for at in range(len(body.joints)) if part != ("joint", at)]
    bones = [
        at for at, bone in enumerate(body.bones) if part != ("bone", at) and {*bone} <= {*joints}
    ]
    return Body(
        tuple(body.joints[at] for at in joints),
        tuple(Bone(*map(joints.index, body.bones[at])) for at in bones),
        tuple(
            Muscle(bones.index(muscle.first), bones.index(muscle.second), muscle.strength)
            for at, muscle in enumerate(body.muscles)
            if part != ("muscle", at) and {*muscle[:2]} <= {*bones}
        ),
    )


def flipped(body: Body) -> Body:
    """Return the body facing the other way."""
    return replace(body, joints=tuple(joint._replace(x=0.0 - joint.x) for joint in body.joints))


def mirrored(body: Body) -> Body:
    """Add the body's reflection in x = 0. A part that is its own reflection is not doubled."""
    whole, twins = body, []
    for joint in flipped(body).joints:
        grown, at = with_joint(whole, joint[:2])
        if grown is not whole:
            whole = replace(whole, joints=(*whole.joints, joint))
        twins.append(at)
    ends = [{twins[bone.first], twins[bone.second]} for bone in body.bones]
    for bone in body.bones:
        whole = with_bone(whole, twins[bone.first], twins[bone.second])
    pairs = [set(bone) for bone in whole.bones]
    for first, second, strength in body.muscles:
        if ends[first] in pairs and ends[second] in pairs:
            twin = Muscle(pairs.index(ends[first]), pairs.index(ends[second]), strength)
            whole = with_muscle(whole, twin)
    return whole


def with_stretch(ground: Ground, start: Place, end: Place) -> Ground:
    """Return the ground with a straight segment from `start` to `end`, replacing what was there.

    If both ends are the same, a single point is added.
    """
    first, last = sorted((_corner(start), _corner(end)), key=lambda point: point.x)
    before = [point for point in ground if point.x < first.x]
    after = [point for point in ground if point.x > last.x]
    return checked((*before, *dict.fromkeys((first, last)), *after))


def with_corner_at(ground: Ground, at: int, place: Place) -> Ground:
    """Move a corner of the ground, but not past its neighbours.

    A corner that is straight above or below a neighbour makes a step.
    """
    x, y = _corner(place)
    x = max([x, *(point.x for point in ground[:at])])
    x = min([x, *(point.x for point in ground[at + 1 :])])
    return checked((*ground[:at], Point(x, y), *ground[at + 1 :]))


def checked(ground: Ground) -> Ground:
    if fault := fault_in(ground):
        raise NeurolabError(f"That ground cannot be walked on: {fault.rstrip('.')}.")
    return ground


def _corner(place: Place) -> Point:
    x, y = np.clip(place, -500, 500)
    return Point(_rounded(x, _GROUND_GRID), _rounded(y, _GRID))


def _rounded(value: float, grid: float) -> float:
    return round(round(float(value) / grid) * grid, 4) + 0.0

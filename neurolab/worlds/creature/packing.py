"""Packs a body and its ground into the kernels' rows, and reads a pose back from those rows."""

import math
from collections.abc import Mapping

import numpy as np

from neurolab.core.seeding import uniform
from neurolab.jit.rows import Rows, aligned_rows
from neurolab.worlds.creature.body import Body, lengths
from neurolab.worlds.creature.ground import Ground, heights, outline
from neurolab.worlds.creature.layout import (
    BonePlan,
    Constants,
    Corner,
    CreatureState,
    JointPlan,
    JointState,
    MusclePlan,
)
from neurolab.worlds.creature.physics import DAMPING, FRAME_RATE, GIVE

# How much starts differ, at a wobble of 1.
_MOST_TILT = 0.1  # radians
_MOST_DROP = 0.06  # m
_MOST_ACTIVATION = 0.5


def constants(body: Body, ground: Ground, **whole: float) -> np.ndarray:
    """Pack a body and its ground into the kernels' constants.

    `whole` gives a value for each row of `Constants`, except the counts of parts.
    """
    corners = _corners(ground) if ground else np.empty((0, 0))
    header = _table(
        Constants,
        joints=len(body.joints),
        bones=len(body.bones),
        muscles=len(body.muscles),
        corners=len(corners),
        **whole,
    )
    step = 1 / (FRAME_RATE * whole["substeps"])
    parts = (header, _joints(body), _bones(body), _muscles(body, step), corners)
    values = np.concatenate([part.ravel() for part in parts])
    rows = aligned_rows(len(values))
    rows[:] = values[:, None]
    return rows


def starts(body: Body, ground: Ground, wobble: float, key: int, count: int) -> np.ndarray:
    """Return random initial states for a creature, which is at rest just above the ground at x = 0.

    `wobble` scales the random tilt, the height of the drop and the muscles' first activations.
    """
    draws = uniform(key, count, 2 + len(body.muscles))
    # By the tangent of half the angle, since a library's sine differs between machines.
    half = wobble * _MOST_TILT * (draws[:, :1] - 0.5)
    sin, cos = 2 * half / (1 + half * half), (1 - half * half) / (1 + half * half)
    across, up = (body.points - body.centre).T
    x, y = across * cos - up * sin, across * sin + up * cos
    lift = (heights(ground, x) - y).max(1, keepdims=True) + wobble * _MOST_DROP * draws[:, 1:2]
    trial = _table(CreatureState, **dict.fromkeys(CreatureState.names, 0.0) | {"y": lift[:, 0]})
    joints = _table(JointState, x=x, y=y + lift, vx=0.0, vy=0.0, touch=0.0)
    activations = wobble * _MOST_ACTIVATION * (2 * draws[:, 2:] - 1)
    flat = joints.reshape(count, len(body.joints) * len(JointState.names))
    return np.c_[trial, flat, activations].astype(np.float32)


def of_joints(state: Mapping[str, float | np.ndarray], name: str, body: Body) -> np.ndarray:
    """Return one field of `JointState` as (..., joints), from `Trajectory.at` or `Ghosts.at`."""
    return np.array([state[f"{name}_{at + 1}"] for at in range(len(body.joints))]).T


def pose(state: Mapping[str, float | np.ndarray], body: Body) -> np.ndarray:
    """Return the joints' positions as (..., joints, 2), from `Trajectory.at` or `Ghosts.at`."""
    return np.stack([of_joints(state, "x", body), of_joints(state, "y", body)], -1)


def activations_in(state: Mapping[str, float], body: Body) -> np.ndarray:
    """Return each muscle's activation in a state: 1 to shorten fully, and -1 to lengthen."""
    return np.array([state[f"activation_{at + 1}"] for at in range(len(body.muscles))])


def _table(layout: type[Rows], **columns: float | np.ndarray) -> np.ndarray:
    return np.stack(np.broadcast_arrays(*(columns[name] for name in layout.names)), -1)


def _joints(body: Body) -> np.ndarray:
    x, y = (body.points - body.centre).T
    fragile = np.array([joint.fragile for joint in body.joints])
    share = body.masses / math.fsum(body.masses)
    return _table(JointPlan, lightness=1 / body.masses, share=share, x=x, y=y, fragile=fragile)


def _bones(body: Body) -> np.ndarray:
    first, second = np.array(body.bones).T
    return _table(
        BonePlan,
        first=first,
        second=second,
        length=lengths(body.bone_ends(body.points)),
        reduced_mass=1 / (1 / body.masses[first] + 1 / body.masses[second]),
    )


def _muscles(body: Body, step: float) -> np.ndarray:
    ends = [(*body.bones[muscle.first], *body.bones[muscle.second]) for muscle in body.muscles]
    length = lengths(body.muscle_ends(body.points))
    strength = np.array([muscle.strength for muscle in body.muscles])
    stiffness = strength / (GIVE * length)
    # A joint that both bones share is pushed both ways, and so does not move.
    lightness = [math.fsum(0.25 / body.masses[[*{*each[:2]} ^ {*each[2:]}]]) for each in ends]
    # Damping that did more than stop a muscle within one substep would shake it.
    damping = np.minimum(DAMPING * stiffness, 1 / (step * np.array(lightness)))
    joints = dict(zip("abcd", np.array(ends).T, strict=True))
    return _table(
        MusclePlan, **joints, length=length, strength=strength, stiffness=stiffness, damping=damping
    )


def _corners(ground: Ground) -> np.ndarray:
    points = outline(ground)
    stretches = np.stack([points[:-1], points[1:]], 1)
    across, up = (points[1:] - points[:-1]).T / lengths(stretches)
    normal_x, normal_y = np.r_[0, -up, 0], np.r_[1, across, 1]
    return _table(
        Corner,
        x=points[:, 0],
        y=points[:, 1],
        before_x=normal_x[:-1],
        before_y=normal_y[:-1],
        after_x=normal_x[1:],
        after_y=normal_y[1:],
    )

"""Beer's agent that slides under a falling object, which it sees by seven rays. The units are his.

Every object is a disc with its edges cut straight. A diamond's cuts just touch the circle, so
growing the disc blends one into the other. A line is the circle with its top and bottom cut away.
"""

import math

from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import Lanes, any_lane, maximum, minimum, sqrt, where
from neurolab.jit.rows import Rows
from neurolab.worlds.base import State

RADIUS = 15.0  # of the agent and of the circle; a diamond's side, and a line, are twice this
HALF_DIAGONAL = RADIUS * math.sqrt(2)
RAY_LENGTH, NEAREST_READING = 220.0, 10.0
TOP_SPEED, FALL_SPEED = 5.0, 3.0
START_HEIGHT, HALF_WIDTH = 275.0, 200.0
FAR_ENOUGH = 45.0  # a wider gap at the end scores no differently
RAY_DEGREES = (-15, -10, -5, 0, 5, 10, 15)  # from upright, towards the right
# Rounding hides the last bits of a sine, in which systems differ.
SINES = tuple(round(math.sin(math.radians(angle)), 10) for angle in RAY_DEGREES)
COSINES = tuple(round(math.cos(math.radians(angle)), 10) for angle in RAY_DEGREES)
_PER_COS = tuple(1 / cos for cos in COSINES)
_PER_SUM = tuple(1 / (cos + sin) for sin, cos in zip(SINES, COSINES, strict=True))
_PER_DIFFERENCE = _PER_SUM[::-1]


class Constants(Rows):
    """The settings that the kernels read."""

    time_step: Lanes
    avoids_lines: Lanes


class CategoriserState(State):
    """The positions of the agent and the object, and the object's shape."""

    x: Lanes
    object_x: Lanes
    object_y: Lanes
    blend: Lanes  # 0 is a circle, and 1 the shape to avoid


class Motors(Rows):
    """The two motors that the brain controls."""

    right: Lanes
    left: Lanes


class Results(Rows):
    """Where the agent was when the object landed."""

    accuracy: Lanes
    correct: Lanes
    caught: Lanes
    gap: Lanes


@inline
def _reading(across: Lanes, up: Lanes, radius: Lanes, ray: int, near: Lanes, far: Lanes) -> Lanes:
    """Return one distance sensor's reading: 0 if its ray misses the object, up to 10 at contact.

    The falling object is modelled as a disc of `radius`, trimmed by straight edges to make a
    diamond or a line. Its centre is at (`across`, `up`) from the agent's centre. `near` and `far`
    are the distances from the agent's centre between which the ray is inside those edges.

    The ray is within the object's straight cuts from `near` to `far`, which are measured from the
    agent's centre.
    """
    along = across * SINES[ray] + up * COSINES[ray]
    aside = across * COSINES[ray] - up * SINES[ray]
    room = radius * radius - aside * aside
    half_chord = sqrt(maximum(room, 0.0))
    enters, leaves = maximum(along - half_chord, near), minimum(along + half_chord, far)
    distance = abs(enters - RADIUS)  # from the rim; Beer takes its size once the two overlap
    nearness = maximum(NEAREST_READING - distance * (NEAREST_READING / RAY_LENGTH), 0.0)
    return where((room >= 0.0) & (enters <= leaves), nearness, 0.0)


@step_kernel
def sense(world: Constants, trial: CategoriserState, rays: Rows) -> None:
    across, up, blend = trial.object_x - trial.x, trial.object_y, trial.blend
    if any_lane(world.avoids_lines > 0.0):
        half_height = RADIUS * (1.0 - blend)
        for ray in range(7):
            near, far = (up - half_height) * _PER_COS[ray], (up + half_height) * _PER_COS[ray]
            rays[ray] = _reading(across, up, RADIUS, ray, near, far)
    else:
        radius = RADIUS + blend * (HALF_DIAGONAL - RADIUS)
        rising, falling = up + across, up - across  # along the diamond's two pairs of sides
        for ray in range(7):
            one, other = _PER_SUM[ray], _PER_DIFFERENCE[ray]
            near = maximum((rising - HALF_DIAGONAL) * one, (falling - HALF_DIAGONAL) * other)
            far = minimum((rising + HALF_DIAGONAL) * one, (falling + HALF_DIAGONAL) * other)
            rays[ray] = _reading(across, up, radius, ray, near, far)


@step_kernel
def advance(world: Constants, trial: CategoriserState, motors: Motors) -> None:
    speed = TOP_SPEED * (clamp(motors.right, 0.0, 1.0) - clamp(motors.left, 0.0, 1.0))
    trial.x = clamp(trial.x + world.time_step * speed, -HALF_WIDTH, HALF_WIDTH)
    trial.object_y -= world.time_step * FALL_SPEED
    trial.ended = where(trial.object_y <= 0.0, 1.0, 0.0)


@step_kernel
def score(world: Constants, trial: CategoriserState, results: Results) -> None:
    gap, is_round = abs(trial.object_x - trial.x), trial.blend < 0.5
    missed = minimum(gap, FAR_ENOUGH) / FAR_ENOUGH
    results.accuracy = where(is_round, 1.0 - missed, missed)
    results.caught = where(missed < 0.5, 1.0, 0.0)
    results.correct = where(is_round, results.caught, 1.0 - results.caught)
    results.gap = gap

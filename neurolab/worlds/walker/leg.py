"""Randall Beer's leg, and a body that has just one. Its mass is 1, and the units are his."""

import math

from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import clamp, sin_cos, slope_angle
from neurolab.jit.lanes import Lanes, Mask, any_lane, maximum, where
from neurolab.jit.rows import Rows
from neurolab.worlds.base import State

LEG_LENGTH = 15.0  # while the foot is up; a planted leg stretches
MOST_FORCE = 0.05
MOST_ANGLE = math.pi / 6  # either side of straight down
MOST_SPEED, MOST_SPIN = 6.0, 1.0
TORQUE_PER_FORCE = 0.5
MOST_TRAIL = 20.0  # a planted foot this far behind its hip stops the body
# A full push over the leg's range, a coast until the foot trails, and the quickest swing back.
BEST_SPEED = 0.627
_IN_RANGE = MOST_ANGLE + 1e-6  # so that rounding does not decide whether a leg at its limit is past

Pose = tuple[Lanes, Lanes, Lanes, Lanes]  # a leg's angle and spin, and its foot's lead and depth


class Constants(Rows):
    """The settings that the kernels read."""

    time_step: Lanes


class Body(State):
    """The state variables that the one-legged and six-legged walkers share.

    A stride runs from one footfall to the next.
    """

    x: Lanes
    speed: Lanes
    feels: Lanes  # 1 where the angle sensors work
    clock: Lanes  # in steps
    footfalls: Lanes
    first_x: Lanes  # where the strides that are measured began
    first_clock: Lanes
    last_x: Lanes
    last_clock: Lanes


class OneLegged(Body):
    """A body and its leg."""

    angle: Lanes  # positive is ahead
    spin: Lanes
    lead: Lanes  # of the foot, ahead of the hip
    depth: Lanes  # of the foot, below the hip
    planted: Lanes


class Muscles(Rows):
    """The three outputs by which the brain controls a leg."""

    foot: Lanes  # down above one half
    backward: Lanes  # swings the leg back, and so drives the body on
    forward: Lanes


class Results(Rows):
    """The walker's speeds, and whether it kept walking."""

    speed: Lanes
    long_run_speed: Lanes
    walking: Lanes


@inline
def muscle_force(backward: Lanes, forward: Lanes) -> Lanes:
    return MOST_FORCE * (clamp(backward, 0.0, 1.0) - clamp(forward, 0.0, 1.0))


@inline
def push_of(angle: Lanes, force: Lanes) -> Lanes:
    """Return a planted leg's push. Past a limit, the leg can only push back towards its range."""
    return where((abs(angle) <= _IN_RANGE) | (angle * force > 0.0), force, 0.0)


@inline
def moved_leg(pose: Pose, is_down: Mask, force: Lanes, travel: Lanes, time: Lanes) -> Pose:
    """Return a leg's next pose.

    A planted foot stays put as the body travels, and a lifted foot swings.
    """
    angle, spin, lead, depth = pose
    left_behind = lead - travel
    dragged = slope_angle(left_behind, depth)

    swing = clamp(spin - time * TORQUE_PER_FORCE * force, -MOST_SPIN, MOST_SPIN)
    unchecked = angle + time * swing
    swung = clamp(unchecked, -MOST_ANGLE, MOST_ANGLE)
    swing = where(abs(unchecked) > MOST_ANGLE, 0.0, swing)
    sin, cos = sin_cos(swung)
    return (
        where(is_down, dragged, swung),
        where(is_down, (dragged - angle) / time, swing),
        where(is_down, left_behind, LEG_LENGTH * sin),
        where(is_down, depth, LEG_LENGTH * cos),
    )


@inline
def count_strides(body: Body, has_landed: Mask) -> None:
    """Record a footfall if the body has moved since the last, so a trembling foot counts once."""
    body.clock += 1.0
    counts = has_landed & (abs(body.x - body.last_x) > 0.1 * LEG_LENGTH)
    if any_lane(counts):
        is_early = counts & (body.footfalls < 3.0)  # the first stride gives way to the second
        body.first_x = where(is_early, body.last_x, body.first_x)
        body.first_clock = where(is_early, body.last_clock, body.first_clock)
        body.last_x = where(counts, body.x, body.last_x)
        body.last_clock = where(counts, body.clock, body.last_clock)
        body.footfalls += where(counts, 1.0, 0.0)


@inline
def score_speeds(world: Constants, body: Body, results: Results) -> None:
    """Compute the mean speed, and the long-run speed over whole strides.

    The long-run speed leaves out the start and the unfinished last stride. It is 0 if the walker
    has stopped stepping.
    """
    span = body.last_clock - body.first_clock
    period = span / maximum(body.footfalls - 2.0, 1.0)
    is_stepping = (body.footfalls >= 2.0) & (body.clock - body.last_clock < 1.5 * period)
    over_strides = (body.last_x - body.first_x) / (span * world.time_step)
    results.speed = body.x / (body.clock * world.time_step)
    results.long_run_speed = where(is_stepping, over_strides, 0.0)
    results.walking = where(results.long_run_speed > 0.0, 1.0, 0.0)


@step_kernel
def sense(world: Constants, me: OneLegged, senses: Rows) -> None:
    # Without the branch, a brain with no sensor would still wait for the body at every step.
    if any_lane(me.feels > 0.0):
        senses[0] = where(me.feels > 0.0, me.angle * (1 / MOST_ANGLE), 0.0)
    else:
        senses[0] = 0.0


@step_kernel
def advance(world: Constants, me: OneLegged, muscles: Muscles) -> None:
    time, is_down = world.time_step, muscles.foot > 0.5
    force = muscle_force(muscles.backward, muscles.forward)
    pushed = clamp(me.speed + time * push_of(me.angle, force), -MOST_SPEED, MOST_SPEED)
    travel = time * where(is_down, pushed, me.speed)  # it coasts for one step after lift-off
    me.x += travel
    pose = (me.angle, me.spin, me.lead, me.depth)
    me.angle, me.spin, me.lead, me.depth = moved_leg(pose, is_down, force, travel, time)
    me.speed = where(is_down & (me.lead >= -MOST_TRAIL), pushed, 0.0)
    count_strides(me, is_down & (me.planted < 1.0))
    me.planted = where(is_down, 1.0, 0.0)


@step_kernel
def score(world: Constants, me: OneLegged, results: Results) -> None:
    score_speeds(world, me, results)

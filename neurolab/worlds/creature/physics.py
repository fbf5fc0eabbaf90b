"""Point masses, rigid bones and springy muscles, in many small steps.

Every inner force is a pair of equal and opposite impulses, so only the ground can move the body.
"""

import math

from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import clamp, sin_cos
from neurolab.jit.lanes import Lanes, any_lane, floor, maximum, minimum, splat, sqrt, where
from neurolab.jit.rows import Rows
from neurolab.worlds.base import Mechanics
from neurolab.worlds.creature.contact import clearance, find_corner, meet_corner, meet_level
from neurolab.worlds.creature.layout import (
    BodySenses,
    BonePlan,
    Constants,
    CreatureState,
    MusclePlan,
    Results,
    activations_of,
    body_senses,
    bone_plan,
    corner_near,
    counts,
    joint_of,
    joint_plan,
    muscle_plan,
    number,
    tables,
)

FRAME_RATE = 60.0  # Hz, at which the brain senses and acts
REACH = 0.3  # the share of its drawn length by which a muscle can shorten or lengthen
GIVE = 0.2  # a muscle uses its whole strength when this share of its length from its aim
DAMPING = 0.04  # s: a muscle's damping, divided by its stiffness
LAG = 0.1  # s by which activation lags behind the brain, which keeps gaits from buzzing
TYPICAL_SPEED = 3.0  # m/s, which is sensed as 1
_MOST_STRAIN = 0.03  # a bone that is strained by more makes the solver take another pass
_MOST_PASSES = 40
_TINY = 1e-12  # keeps a direction finite where two points meet
_BODY_SENSES = len(BodySenses.names)


@inline
def _length(x: Lanes, y: Lanes) -> Lanes:
    return sqrt(x * x + y * y + _TINY)


@inline
def _push(
    trial: CreatureState, joints: Rows, index: int, impulse_x: Lanes, impulse_y: Lanes
) -> None:
    joint, lightness = joint_of(trial, index), joint_plan(joints, index).lightness
    joint.vx += impulse_x * lightness
    joint.vy += impulse_y * lightness


@inline
def _span(trial: CreatureState, muscle: MusclePlan) -> tuple[Lanes, Lanes, Lanes, Lanes]:
    """Return x, y, vx and vy of the vector between the middles of a muscle's two bones."""
    a, b = joint_of(trial, number(muscle, 0)), joint_of(trial, number(muscle, 1))
    c, d = joint_of(trial, number(muscle, 2)), joint_of(trial, number(muscle, 3))
    return (
        0.5 * ((c.x - a.x) + (d.x - b.x)),
        0.5 * ((c.y - a.y) + (d.y - b.y)),
        0.5 * ((c.vx - a.vx) + (d.vx - b.vx)),
        0.5 * ((c.vy - a.vy) + (d.vy - b.vy)),
    )


@inline
def _pull(
    trial: CreatureState, joints: Rows, muscle: MusclePlan, activation: Lanes, step: Lanes
) -> None:
    """Apply a muscle's force. It is a damped spring, whose activation sets its rest length."""
    x, y, vx, vy = _span(trial, muscle)
    length = _length(x, y)
    x, y = x / length, y / length
    lengthening = vx * x + vy * y
    excess = length - muscle.length * (1.0 - REACH * activation)
    tension = muscle.stiffness * excess + muscle.damping * lengthening
    impulse = step * clamp(tension, -muscle.strength, muscle.strength)
    trial.energy += abs(impulse * lengthening)
    x, y = 0.5 * impulse * x, 0.5 * impulse * y
    _push(trial, joints, number(muscle, 0), x, y)
    _push(trial, joints, number(muscle, 1), x, y)
    _push(trial, joints, number(muscle, 2), -x, -y)
    _push(trial, joints, number(muscle, 3), -x, -y)


@inline
def _bone_after(trial: CreatureState, bone: BonePlan, step: Lanes) -> tuple[Lanes, Lanes]:
    """Return the vector along a bone, as it would be at the end of this substep."""
    a, b = joint_of(trial, number(bone, 0)), joint_of(trial, number(bone, 1))
    return (b.x - a.x) + step * (b.vx - a.vx), (b.y - a.y) + step * (b.vy - a.vy)


@inline
def _hold(trial: CreatureState, joints: Rows, bone: BonePlan, step: Lanes, rate: Lanes) -> None:
    """Apply the impulse that restores a bone's length by the end of this substep."""
    x, y = _bone_after(trial, bone, step)
    impulse = (1.0 - bone.length / _length(x, y)) * (bone.reduced_mass * rate)
    _push(trial, joints, number(bone, 0), impulse * x, impulse * y)
    _push(trial, joints, number(bone, 1), -impulse * x, -impulse * y)


@inline
def _is_strained(trial: CreatureState, bones: Rows, count: int, step: Lanes) -> Lanes:
    """Return 1 for each episode where a bone would end this substep too long or short, else 0."""
    excess = splat(0.0)
    for index in range(count):
        bone = bone_plan(bones, index)
        x, y = _bone_after(trial, bone, step)
        squared = bone.length * bone.length
        excess = maximum(abs(x * x + y * y - squared) - 2 * _MOST_STRAIN * squared, excess)
    return where(excess > 0.0, 1.0, 0.0)


@step_kernel
def advance(world: Constants, trial: CreatureState, actions: Rows) -> None:
    joint_count, bone_count, muscle_count, corner_count, substeps = counts(world)
    joints, bones, muscles, corners = tables(world)
    rate = FRAME_RATE * world.substeps
    step = 1.0 / rate

    activations = activations_of(trial, joint_count)
    for index in range(muscle_count):
        wanted = 2.0 * clamp(actions[index], 0.0, 1.0) - 1.0
        # Adding and subtracting 2 keeps a resting muscle from fading into denormal numbers.
        change = (wanted - activations[index]) * (1 / (LAG * FRAME_RATE))
        activations[index] = (activations[index] + change + 2.0) - 2.0
    for index in range(joint_count):
        joint = joint_of(trial, index)
        joint.touch = splat(0.0)
        if corner_count:
            find_corner(joint, corners, corner_count, corner_near(trial, index))

    for _ in range(substeps):
        for index in range(joint_count):
            joint_of(trial, index).vy -= world.gravity * step
        for index in range(muscle_count):
            _pull(trial, joints, muscle_plan(muscles, index), activations[index], step)
        # One pass is nearly always enough. Further passes change only the lanes that need them.
        due = splat(1.0)
        for _ in range(_MOST_PASSES):
            for index in range(bone_count):
                _hold(trial, joints, bone_plan(bones, index), step, rate * due)
            for index in range(joint_count):
                joint = joint_of(trial, index)
                if corner_count:
                    meet_corner(joint, corner_near(trial, index), world.friction, rate, due)
                else:
                    meet_level(joint, world.friction, rate, due)
            due = _is_strained(trial, bones, bone_count, step)
            if not any_lane(due > 0.0):
                break
        for index in range(joint_count):
            joint = joint_of(trial, index)
            joint.x += step * joint.vx
            joint.y += step * joint.vy
    _keep_score(trial, joints, joint_count, corner_count > 0)


@inline
def _keep_score(trial: CreatureState, joints: Rows, count: int, has_corners: bool) -> None:
    x = y = touch = hurt = splat(0.0)
    lowest = splat(math.inf)
    for index in range(count):
        joint, plan = joint_of(trial, index), joint_plan(joints, index)
        x, y = x + plan.share * joint.x, y + plan.share * joint.y
        touch, hurt = maximum(joint.touch, touch), maximum(joint.touch * plan.fragile, hurt)
        gap = clearance(joint, corner_near(trial, index)) if has_corners else joint.y
        lowest = minimum(gap, lowest)
    trial.x, trial.y, trial.ended = x, y, hurt
    trial.frames += 1.0
    trial.landed = maximum(touch, trial.landed)
    trial.air_frames += trial.landed - touch
    trial.height = maximum(trial.landed * lowest, trial.height)


@step_kernel
def sense(world: Constants, trial: CreatureState, senses: Rows) -> None:
    joint_count, _, muscle_count, _, _ = counts(world)
    joints, _, muscles, _ = tables(world)
    stretches = senses + _BODY_SENSES
    touches = stretches + muscle_count
    clock = touches + joint_count

    # Find the rotation that best aligns the drawn pose with the current pose.
    sin = cos = vx = vy = splat(0.0)
    for index in range(joint_count):
        joint, plan = joint_of(trial, index), joint_plan(joints, index)
        x, y = joint.x - trial.x, joint.y - trial.y
        sin += plan.share * (plan.x * y - plan.y * x)
        cos += plan.share * (plan.x * x + plan.y * y)
        vx, vy = vx + plan.share * joint.vx, vy + plan.share * joint.vy
        touches[index] = joint.touch
    body, size = body_senses(senses, 0), _length(sin, cos)
    body.tilt, body.upright = sin / size, cos / size
    body.speed_x, body.speed_y = vx / TYPICAL_SPEED, vy / TYPICAL_SPEED

    for index in range(muscle_count):
        muscle = muscle_plan(muscles, index)
        x, y, _, _ = _span(trial, muscle)
        stretches[index] = (_length(x, y) / muscle.length - 1.0) / REACH
    if any_lane(world.clock > 0.0):
        turns = trial.frames * world.clock / FRAME_RATE
        clock[0], clock[1] = sin_cos(2 * math.pi * (turns - floor(turns)))


@step_kernel
def score(world: Constants, trial: CreatureState, results: Results) -> None:
    progress = where(world.jumps > 0.0, trial.height, trial.x)
    results.progress, results.thrift = progress, trial.energy * -0.001
    results.distance, results.height, results.energy = trial.x, trial.height, trial.energy
    results.air_time = trial.air_frames / FRAME_RATE
    results.fell = trial.ended
    results.succeeded = where(progress >= world.mark, 1.0 - trial.ended, 0.0)


MECHANICS = Mechanics(Constants, CreatureState, Results, sense, advance, score)

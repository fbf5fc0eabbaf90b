"""Six of Beer's legs on one body, which falls unless its feet surround its centre.

The legs are his. The body and its rule of support are our own model.
"""

from neurolab.jit.kernels import step_kernel
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import Lanes, maximum, minimum, splat, where
from neurolab.jit.rows import Rows
from neurolab.worlds.walker.leg import (
    MOST_ANGLE,
    MOST_SPEED,
    MOST_TRAIL,
    Body,
    Constants,
    Muscles,
    Results,
    count_strides,
    moved_leg,
    muscle_force,
    push_of,
    score_speeds,
)

LEGS = ("L1", "L2", "L3", "R1", "R2", "R3")  # left and right, from the front
HIPS = (30.0, 0.0, -30.0)  # ahead of the centre, on each side
MASS = 3.0  # so that three legs drive this body as one drives Beer's
_NOWHERE = 1e6


class SixLegged(Body):
    """The six-legged body's state. Six rows follow for each quantity of a leg."""

    fallen: Lanes
    fallen_steps: Lanes


def of_each_leg(quantity: str) -> list[str]:
    return [f"{leg}_{quantity}" for leg in LEGS]


_QUANTITIES = ("angle", "spin", "lead", "depth", "planted")
SixLegged.names += tuple(name for quantity in _QUANTITIES for name in of_each_leg(quantity))
_ANGLES, _SPINS, _LEADS, _DEPTHS, _PLANTED = (
    SixLegged.names.index(of_each_leg(quantity)[0]) for quantity in _QUANTITIES
)
_FOOT, _BACKWARD, _FORWARD = range(_MUSCLES := len(Muscles.names))


class GaitResults(Results):
    """The walker's speeds, and the share of the time for which it stood."""

    upright: Lanes


@step_kernel
def sense(world: Constants, body: SixLegged, senses: Rows) -> None:
    for leg in range(6):
        senses[leg] = where(body.feels > 0.0, body[_ANGLES + leg] * (1 / MOST_ANGLE), 0.0)


@step_kernel
def advance(world: Constants, body: SixLegged, actions: Rows) -> None:
    angles, spins, leads = body + _ANGLES, body + _SPINS, body + _LEADS
    depths, planted, time = body + _DEPTHS, body + _PLANTED, world.time_step

    # The feet surround the centre if the line between each side's foremost passes ahead of it,
    # and the line between each side's hindmost passes behind it.
    push, front, back, stretch = splat(0.0), splat(0.0), splat(0.0), splat(0.0)
    for side in range(2):
        foremost, hindmost = splat(-_NOWHERE), splat(_NOWHERE)
        for pair in range(3):
            leg = 3 * side + pair
            muscles = actions + _MUSCLES * leg
            is_down, foot = muscles[_FOOT] > 0.5, HIPS[pair] + leads[leg]
            force = muscle_force(muscles[_BACKWARD], muscles[_FORWARD])
            push += where(is_down, push_of(angles[leg], force), 0.0)
            stretch = maximum(stretch, where(is_down, abs(leads[leg]), 0.0))
            foremost = maximum(foremost, where(is_down, foot, -_NOWHERE))
            hindmost = minimum(hindmost, where(is_down, foot, _NOWHERE))
        front, back = front + foremost, back + hindmost
    stands = (front >= 0.0) & (back <= 0.0)

    pushed = clamp(body.speed + time * push * (1 / MASS), -MOST_SPEED, MOST_SPEED)
    body.speed = where(stands & (stretch <= MOST_TRAIL), pushed, 0.0)
    body.fallen = where(stands, 0.0, 1.0)
    body.fallen_steps += body.fallen
    travel = time * body.speed
    body.x += travel
    count_strides(body, (actions[_FOOT] > 0.5) & (planted[0] < 1.0))  # by the first leg
    for leg in range(6):
        muscles = actions + _MUSCLES * leg
        is_down = muscles[_FOOT] > 0.5
        force = muscle_force(muscles[_BACKWARD], muscles[_FORWARD])
        pose = moved_leg(
            (angles[leg], spins[leg], leads[leg], depths[leg]), is_down, force, travel, time
        )
        angles[leg], spins[leg], leads[leg], depths[leg] = pose
        planted[leg] = where(is_down, 1.0, 0.0)


@step_kernel
def score(world: Constants, body: SixLegged, results: GaitResults) -> None:
    score_speeds(world, body, results)
    results.upright = 1.0 - body.fallen_steps / body.clock

"""The kernels of the T-maze. A trial takes one step in each place, from home to an arm's end.

Places are numbered from home, which is 0. Odd places are corridors, and even ones are junctions,
but for the last, which is the end. Arms are numbered from 0, with left turns before right turns.
"""

from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lanes import Lanes, Mask, any_lane, floor, where
from neurolab.jit.rows import Rows
from neurolab.worlds.base import State
from neurolab.worlds.lives import draw

BIG_REWARD, SMALL_REWARD, CRASH_COST = 1.0, 0.2, 0.4
SOLVED = 0.95  # of the reward that a life would get if it always knew the right arm
NEVER = 1e9  # a trial that no life reaches
_LEFT, _RIGHT = 1 / 3, 2 / 3  # an action beyond one of these is a turn


class Constants(Rows):
    """The settings that the kernels read."""

    trials: Lanes
    arms: Lanes
    last_place: Lanes
    move_every: Lanes
    move_spread: Lanes


class Life(State):
    """Where the animal and the reward are, and what the animal has collected."""

    reward_arm: Lanes
    place: Lanes
    arm: Lanes  # the turns of this trial so far, as binary digits with 1 for right
    earned: Lanes  # at an arm's end its reward, and at home the cost of a crash just before
    trial: Lanes  # how many have finished
    big_rewards: Lanes
    small_rewards: Lanes
    crashes: Lanes
    next_move: Lanes  # the trial at which the reward moves
    moves: Lanes
    seed: Lanes
    chance: Lanes  # the latest random number


class Senses(Rows):
    """Where the animal is, and what it finds at an arm's end."""

    home: Lanes
    junction: Lanes
    end: Lanes
    reward: Lanes


class Results(Rows):
    """What a life collected."""

    reward: Lanes
    solved: Lanes
    crashes: Lanes


_MOVES, _SEED, _CHANCE = map(Life.names.index, ("moves", "seed", "chance"))


@inline
def _is_at_junction(world: Constants, life: Life) -> Mask:
    is_even = life.place <= 2.0 * floor(0.5 * life.place)
    return is_even & (life.place > 0.0) & (life.place < world.last_place)


@inline
def _wrapped(world: Constants, arm: Lanes) -> Lanes:
    return arm - world.arms * floor(arm / world.arms)


@step_kernel
def sense(world: Constants, life: Life, senses: Senses) -> None:
    senses.home = where(life.place <= 0.0, 1.0, 0.0)
    senses.junction = where(_is_at_junction(world, life), 1.0, 0.0)
    senses.end = where(life.place >= world.last_place, 1.0, 0.0)
    senses.reward = where(life.place >= world.last_place, life.earned, 0.0)


@step_kernel
def advance(world: Constants, life: Life, actions: Rows) -> None:
    is_at_end, is_at_junction = life.place >= world.last_place, _is_at_junction(world, life)
    turns_right = actions[0] > _RIGHT
    turns = turns_right | (actions[0] < _LEFT)
    crashes = (is_at_junction & ~turns) | (turns & ~is_at_junction & ~is_at_end)
    is_over = is_at_end | crashes
    arm = where(is_at_junction, 2.0 * life.arm + where(turns_right, 1.0, 0.0), life.arm)
    life.arm, life.place = where(is_over, 0.0, arm), where(is_over, 0.0, life.place + 1.0)

    arrives = life.place >= world.last_place
    is_right = abs(life.arm - _wrapped(world, life.reward_arm)) < 0.5
    found = where(is_right, BIG_REWARD, SMALL_REWARD)
    life.earned = where(arrives, found, where(crashes, -CRASH_COST, 0.0))
    life.big_rewards += where(arrives & is_right, 1.0, 0.0)
    life.small_rewards += where(arrives & ~is_right, 1.0, 0.0)
    life.crashes += where(crashes, 1.0, 0.0)
    life.trial += where(is_over, 1.0, 0.0)
    life.ended = where(life.trial >= world.trials, 1.0, 0.0)
    if any_lane(life.trial >= life.next_move):
        _move_reward(world, life, life.trial >= life.next_move)


@inline
def _move_reward(world: Constants, life: Life, is_due: Mask) -> None:
    """Move the reward to another arm in the lanes that are due, and plan their next move."""
    before = life.chance
    draw(life + _SEED, life + _MOVES, life + _CHANCE)
    # The whole part of this chooses the arm, and what is left over chooses the time.
    scaled = life.chance * (world.arms - 1.0)
    arm = _wrapped(world, life.reward_arm + 1.0 + floor(scaled))
    delay = floor((scaled - floor(scaled)) * (2.0 * world.move_spread + 1.0)) - world.move_spread
    usual = (life.moves + 2.0) * world.move_every
    planned = where(usual < world.trials, usual + delay, NEVER)
    life.reward_arm = where(is_due, arm, life.reward_arm)
    life.next_move = where(is_due, planned, life.next_move)
    life.chance = where(is_due, life.chance, before)
    life.moves += where(is_due, 1.0, 0.0)


@step_kernel
def score(world: Constants, life: Life, results: Results) -> None:
    found = BIG_REWARD * life.big_rewards + SMALL_REWARD * life.small_rewards
    results.reward = found - CRASH_COST * life.crashes
    results.solved = where(results.reward >= SOLVED * BIG_REWARD * world.trials, 1.0, 0.0)
    results.crashes = life.crashes

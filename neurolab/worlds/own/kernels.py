"""The kernels that every compiled user's world shares. They call its code for all lanes at once.

The worlds themselves lie in the scratch rows, just before the state's rows. Their numbers are
copied to those rows only while recording.
"""

from collections.abc import Sequence

import numpy as np

from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import WIDTH, any_lane, where
from neurolab.jit.programs import MEMORY_BYTES, call_entry, pointer_as
from neurolab.jit.rows import Floats, Integers, Rows, aligned_rows, numbers_of, shifted
from neurolab.worlds.base import Mechanics, State
from neurolab.worlds.own.episode import LARGEST
from neurolab.worlds.own.listed_agents import ASK_SCRIPT

SENSE, STEP, SCORE, START, SHOW, TAKE, CHANCE = range(7)
# The constants are these whole numbers, followed by the settings as floats.
ADDRESS, NUMBERS, SENSORS, ACTUATORS, RESULTS, AGENTS, HAS_SCRIPTED_PLAYER = range(7)
IS_RECORDED, FAILURE, FORBIDS_CHANCE, _SETTINGS = range(7, 11)
BAD_ANSWER = -1  # a FAILURE; the others are numbered from 1 by the compiler
# The state's rows: `ended`, the recorded numbers, the two halves of the seed, and the phase.
SEED_HALF = 2**24  # exact in float32
NEW, PLAYING, ENDED, SCORED, FAILED = range(5)
SCRATCH_ROWS = MEMORY_BYTES // (4 * WIDTH)  # the system provides only those that are used


def constants_for(address: int, counts: Sequence[int], settings: Sequence[float]) -> np.ndarray:
    """Pack a compiled world's code address, sizes and settings into the array that kernels read.

    `counts` are the header's numbers from NUMBERS to HAS_SCRIPTED_PLAYER. The sensors and actuators
    are those of all the agents together, and the results are those of one.
    """
    rows = aligned_rows(-(-2 * (_SETTINGS + len(settings)) // WIDTH))
    header_of(rows)[:IS_RECORDED] = address, *counts
    rows.reshape(-1).view(np.float64)[_SETTINGS:][: len(settings)] = settings
    return rows


def header_of(constants: np.ndarray) -> np.ndarray:
    return constants.reshape(-1).view(np.int64)[:_SETTINGS]


@inline
def _phases(world: Integers, state: Floats) -> Floats:
    return shifted(state, (world[NUMBERS] + 3) * WIDTH)


@inline
def _call(world: Integers, state: Floats, task: int, ports: Floats) -> None:
    """Run one operation of the user's compiled code, such as STEP, and record any failure.

    Nothing is run once an episode has failed, so one failure ends all sixteen episodes.
    """
    if not world[FAILURE]:
        memory, settings = shifted(state, -SCRATCH_ROWS * WIDTH), shifted(world, _SETTINGS)
        failure = call_entry(world[ADDRESS], memory, task, state, ports, settings)
        if failure:
            world[FAILURE] = failure


@inline
def _check(world: Integers, state: Floats, answers: Rows, count: int, phase: int) -> None:
    """Mark an episode as failed if the world's code gave it NaN or a number that is too large.

    Only episodes whose status is `phase`, such as PLAYING, are checked.
    """
    phases = _phases(world, state)
    for row in range(count):
        if any_lane(~(abs(answers[row]) < LARGEST)):
            for lane in range(WIDTH):
                if phases[lane] == phase and not abs(numbers_of(answers + row)[lane]) < LARGEST:
                    phases[lane], world[FAILURE] = FAILED, world[FAILURE] or BAD_ANSWER


@inline
def _check_measures(world: Integers, state: Floats, results: Rows) -> None:
    """Mark a scored episode as failed if one of an agent's measures is too large. NaN may stay."""
    phases = _phases(world, state)
    for row in range(1, world[RESULTS]):
        if any_lane(abs(results[row]) >= LARGEST):
            for lane in range(WIDTH):
                if phases[lane] == SCORED and abs(numbers_of(results + row)[lane]) >= LARGEST:
                    phases[lane], world[FAILURE] = FAILED, world[FAILURE] or BAD_ANSWER


@inline
def _begin(world: Integers, state: Floats) -> None:
    """Call the world's `start` for all sixteen episodes, unless they have already started."""
    if _phases(world, state)[0] == NEW:
        _call(world, state, START, state)


@step_kernel
def sense(constants: Rows, rows: State, senses: Rows) -> None:
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    _begin(world, state)
    if world[IS_RECORDED]:
        _call(world, state, SHOW, state)
    _call(world, state, SENSE, numbers_of(senses))
    _check(world, state, senses, world[SENSORS], PLAYING)


@step_kernel
def advance(constants: Rows, rows: State, actions: Rows) -> None:
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    for actuator in range(world[ACTUATORS]):
        action = actions[actuator]
        actions[actuator] = clamp(action, 0.0, 1.0)
        if world[HAS_SCRIPTED_PLAYER]:
            actions[actuator] = where(abs(action - ASK_SCRIPT) <= 0.0, action, actions[actuator])
    _call(world, state, STEP, numbers_of(actions))
    phases, has_failed = _phases(world, state), world[FAILURE] != 0
    for lane in range(WIDTH):
        state[lane] = (phases[lane] != PLAYING) | has_failed


@step_kernel
def score(constants: Rows, rows: State, results: Rows) -> None:
    """For each agent, write its own results, and then a row that says whether the episode failed.

    The first result is the fitness. The others are measures, which are NaN where they do not apply.
    """
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    phases, has_failed = _phases(world, state), numbers_of(results + world[RESULTS])
    _call(world, state, SCORE, numbers_of(results))
    stride = world[RESULTS] + 1
    for agent in range(world[AGENTS]):
        _check(world, state, results + agent * stride, 1, SCORED)
    results[world[RESULTS]] = 0.0
    if world[FORBIDS_CHANCE]:
        _call(world, state, CHANCE, has_failed)
    for agent in range(world[AGENTS]):
        _check_measures(world, state, results + agent * stride)
    # A failure cuts short every episode that has not been scored, so none of those can be trusted.
    for lane in range(WIDTH if world[FAILURE] else 0):
        if phases[lane] != SCORED:
            has_failed[lane] = 2.0 if phases[lane] == FAILED else 1.0
    for agent in range(1, world[AGENTS]):
        results[agent * stride + world[RESULTS]] = results[world[RESULTS]]


@step_kernel
def show_state(constants: Rows, rows: State) -> None:
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    _begin(world, state)
    _call(world, state, SHOW, state)


@step_kernel
def take_state(constants: Rows, rows: State) -> None:
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    _call(world, state, TAKE, state)


MECHANICS = Mechanics(Rows, State, Rows, sense, advance, score, None, show_state, take_state)

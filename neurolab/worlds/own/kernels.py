"""The kernels that every compiled user's world shares. They call its code for all lanes at once.

Each lane's state is a record in the scratch rows, which lie just before the state's rows. It is
copied to those rows only while recording.
"""

import numpy as np

from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import WIDTH, any_lane
from neurolab.jit.records import pointer_as, try_entry
from neurolab.jit.rows import Floats, Integers, Rows, aligned_rows, numbers_of, shifted
from neurolab.worlds.base import Mechanics, State
from neurolab.worlds.own.episode import LARGEST
from neurolab.worlds.own.layout import HEADER, Layout

SENSE, STEP, SCORE, START = range(4)
# The constants are whole numbers: these, a new record's words, and where each recorded number is.
ADDRESS, WORDS, NUMBERS, SENSORS, ACTUATORS, RESULTS = range(6)
IS_RECORDED, HAS_FAILED, FORBIDS_CHANCE, _TEMPLATE = range(6, 10)
_SEED, _CHANCES, _STEPS_LEFT = map(HEADER.index, ("_seed_", "_chances_", "_steps_left_"))
# The state's rows: `ended`, the recorded numbers, the two halves of the seed, and the phase.
SEED_HALF = 2**24  # exact in float32
NEW, PLAYING, ENDED, SCORED, FAILED = range(5)
_KINDS = (float, int, bool)
_FLOAT, _INT, _BOOL = range(3)


def constants_for(
    layout: Layout, address: int, template: np.ndarray, steps: int, counts: tuple[int, int, int]
) -> np.ndarray:
    """`template` is the record with which each episode begins.

    The `counts` are of sensors, actuators and results.
    """
    offsets = {name: each[1] for name, each in (layout.record.fields or {}).items()}
    places = [
        4 * (offsets[field.name] + index * np.dtype(field.kind).itemsize) + _KINDS.index(field.kind)
        for field in layout.state
        for index in range(int(np.prod(field.shape)))
    ]
    words = np.frombuffer(template.tobytes(), np.int64).copy()
    words[_STEPS_LEFT] = steps
    header = [address, len(words), len(places), *counts, 0, 0, 0]
    numbers = np.array([*header, *words, *places], np.int64)
    rows = aligned_rows(-(-2 * len(numbers) // WIDTH))
    rows.reshape(-1).view(np.int64)[: len(numbers)] = numbers
    return rows


def scratch_rows_for(layout: Layout) -> int:
    return layout.record.itemsize // 4


@inline
def _record(world: Integers, state: Floats, lane: int) -> Integers:
    return shifted(pointer_as(state, np.int64), (lane - WIDTH) * world[WORDS])


@inline
def _phases(world: Integers, state: Floats) -> Floats:
    return shifted(state, (world[NUMBERS] + 3) * WIDTH)


@inline
def _number(record: Integers, place: int) -> float:
    offset, kind = place >> 2, place & 3
    if kind == _FLOAT:
        return pointer_as(record, np.float64)[offset >> 3]
    if kind == _INT:
        return float(record[offset >> 3])
    return float(pointer_as(record, np.uint8)[offset])


@inline
def _set_number(record: Integers, place: int, value: float) -> None:
    offset, kind = place >> 2, place & 3
    if kind == _FLOAT:
        pointer_as(record, np.float64)[offset >> 3] = value
    elif kind == _INT:
        record[offset >> 3] = round(value)
    else:
        pointer_as(record, np.uint8)[offset] = round(value) != 0


@inline
def _call(world: Integers, state: Floats, task: int, ports: Floats) -> None:
    """After a failure every other episode of this call ends too, since the run cannot go on."""
    first, phases = _record(world, state, 0), _phases(world, state)
    if not (world[HAS_FAILED] or try_entry(world[ADDRESS], first, task, ports, phases)):
        world[HAS_FAILED] = 1


@inline
def _check(world: Integers, state: Floats, answers: Rows, count: int, phase: int) -> None:
    """A lane in that phase fails if it has answered with NaN or a number too large."""
    phases = _phases(world, state)
    for row in range(count):
        if any_lane(~(abs(answers[row]) < LARGEST)):
            for lane in range(WIDTH):
                if phases[lane] == phase and not abs(numbers_of(answers + row)[lane]) < LARGEST:
                    phases[lane], world[HAS_FAILED] = FAILED, 1


@inline
def _begin(world: Integers, state: Floats) -> None:
    """Lanes begin together."""
    if _phases(world, state)[0] != NEW:
        return
    seeds = shifted(state, (world[NUMBERS] + 1) * WIDTH)
    for lane in range(WIDTH):
        record = _record(world, state, lane)
        for word in range(world[WORDS]):
            record[word] = world[_TEMPLATE + word]
        record[_SEED] = int(seeds[lane]) * SEED_HALF + int(seeds[WIDTH + lane])
    _call(world, state, START, state)


@inline
def _show(world: Integers, state: Floats) -> None:
    places = shifted(world, _TEMPLATE + world[WORDS])
    for lane in range(WIDTH):
        for index in range(world[NUMBERS]):
            state[(1 + index) * WIDTH + lane] = _number(_record(world, state, lane), places[index])


@step_kernel
def sense(constants: Rows, rows: State, senses: Rows) -> None:
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    _begin(world, state)
    if world[IS_RECORDED]:
        _show(world, state)
    _call(world, state, SENSE, numbers_of(senses))
    _check(world, state, senses, world[SENSORS], PLAYING)


@step_kernel
def advance(constants: Rows, rows: State, actions: Rows) -> None:
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    for actuator in range(world[ACTUATORS]):
        actions[actuator] = clamp(actions[actuator], 0.0, 1.0)
    _call(world, state, STEP, numbers_of(actions))
    phases = _phases(world, state)
    for lane in range(WIDTH):
        state[lane] = (phases[lane] != PLAYING) | (world[HAS_FAILED] > 0)


@step_kernel
def score(constants: Rows, rows: State, results: Rows) -> None:
    """After the world's own results comes whether the episode failed.

    The first result is the fitness. The others are measures, which are NaN where they do not apply.
    """
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    phases = _phases(world, state)
    _call(world, state, SCORE, numbers_of(results))
    _check(world, state, results, 1, SCORED)
    for lane in range(WIDTH):
        for row in range(1, world[RESULTS] if phases[lane] == SCORED else 0):
            if abs(numbers_of(results + row)[lane]) >= LARGEST:
                phases[lane], world[HAS_FAILED] = FAILED, 1
        met_chance = world[FORBIDS_CHANCE] > 0 and _record(world, state, lane)[_CHANCES] > 0
        numbers_of(results + world[RESULTS])[lane] = phases[lane] == FAILED or met_chance


@step_kernel
def show_state(constants: Rows, rows: State) -> None:
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    _begin(world, state)
    _show(world, state)


@step_kernel
def take_state(constants: Rows, rows: State) -> None:
    """Only what has changed, since a row holds fewer digits than a record."""
    world, state = pointer_as(numbers_of(constants), np.int64), numbers_of(rows)
    places = shifted(world, _TEMPLATE + world[WORDS])
    for lane in range(WIDTH):
        record = _record(world, state, lane)
        for index in range(world[NUMBERS]):
            value = state[(1 + index) * WIDTH + lane]
            if value != np.float32(_number(record, places[index])):
                _set_number(record, places[index], np.float64(value))


MECHANICS = Mechanics(Rows, State, Rows, sense, advance, score, None, show_state, take_state)

"""The entry point that is compiled with a user's world, to start, step and score 16 episodes.

The numbers that it is given lie in rows of sixteen, with one for each episode. The state's rows are
`ended`, the recorded numbers, the two halves of the seed, and the phase. Senses, actions and
results lie agent after agent.
"""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import numpy as np

from neurolab.core.seeding import uniform_at_python
from neurolab.jit.lanes import WIDTH
from neurolab.jit.python.kinds import BOOL, FLOAT, NUMPY
from neurolab.jit.python.library.lists import LongTuple
from neurolab.jit.python.primitives import (
    Buffer,
    Item,
    as_float,
    as_numpy,
    as_single,
    assume_set,
    between_calls,
    blank,
    empty_heap,
    get_field,
    get_root,
    give_up,
    has_field,
    has_tag,
    is_number,
    set_field,
    set_root,
    wrapping,
)
from neurolab.usercode.randomness import COMPILED_FORMS, Random, current_random
from neurolab.worlds.own.base import World
from neurolab.worlds.own.episode import LARGEST
from neurolab.worlds.own.kernels import (
    CHANCE,
    ENDED,
    FAILED,
    PLAYING,
    SCORE,
    SCORED,
    SEED_HALF,
    SENSE,
    SHOW,
    START,
    STEP,
)
from neurolab.worlds.own.listed_agents import ASK_SCRIPT

_COMPARING, _TAKING, _SHOWING = range(3)  # the stages of `_exchange_state`


class UnrolledTuple(tuple[Any, ...]):
    """A constant tuple whose loops are unrolled however long it is."""


@dataclass(frozen=True, eq=False)
class WorldPlan:
    """The facts about a user's world that are fixed at compile time: its class, ports and state."""

    world: type[World]
    has_own_init: bool
    settings: UnrolledTuple  # each is a name, with an example of its type or else its choices
    defaults: UnrolledTuple  # the name and value of each number in the class that episodes replace
    set_by_start: UnrolledTuple  # the names of the attributes that exist once `start` has run
    sensor_count: int
    actuators: UnrolledTuple  # their indices
    results: UnrolledTuple  # their names
    recorded: UnrolledTuple  # each is a path, a shape, whether it holds floats, and its first row
    recorded_count: int
    trials: list[dict[str, Any]] | None  # an episode's seed chooses one
    agent_count: int  # 0 unless the world lists agents
    has_scripted_player: bool


class LaneWorlds:
    """The root object of the heap, which holds the world of each of the sixteen episodes."""

    described_as = "the episodes"

    def __init__(self) -> None:
        self.worlds, self.randoms, self.lengths = Buffer(WIDTH), Buffer(WIDTH), Buffer(WIDTH)
        self.lane = 0


def entry(plan: WorldPlan, task: int, state: Any, ports: Any, settings: Any) -> None:
    """Run one operation, such as START, SENSE, STEP or SCORE, on sixteen episodes of a world.

    `task` names the operation. Episodes that are not ready for it are skipped, so one that has
    ended is not stepped.
    """
    phases = (plan.recorded_count + 3) * WIDTH
    if task == START:
        empty_heap()
        set_root(LaneWorlds())
        for lane in range(WIDTH):
            state[phases + lane] = FAILED
            high, low = state[phases - 2 * WIDTH + lane], state[phases - WIDTH + lane]
            _start(plan, lane, int(high) * SEED_HALF + int(low), settings)
            state[phases + lane] = PLAYING
        return
    assume_set(get_root().worlds[0], plan.set_by_start)
    if task == SENSE:
        for lane in range(WIDTH):
            if state[phases + lane] == PLAYING:
                state[phases + lane] = FAILED  # until its method has returned
                _sense(plan, lane, ports)
                state[phases + lane] = PLAYING
    elif task == STEP:
        for lane in range(WIDTH):
            if state[phases + lane] == PLAYING:
                state[phases + lane] = FAILED
                state[phases + lane] = ENDED if _step(plan, lane, ports) else PLAYING
    elif task == SCORE:
        for lane in range(WIDTH):
            if state[phases + lane] == ENDED:
                state[phases + lane] = FAILED
                _score(plan, lane, ports)
                state[phases + lane] = SCORED
    else:
        for lane in range(WIDTH):
            if task == CHANCE:
                ports[lane] = get_root().randoms[lane]._chances > 0
            else:
                for stage in range(_SHOWING if task == SHOW else _COMPARING, _SHOWING + 1):
                    _exchange_state(plan, _enter(lane), state, lane, stage)


def _enter(lane: int) -> Any:
    """Make episode number `lane` the current one of the sixteen, and return its world object."""
    between_calls()
    get_root().lane = lane
    return get_root().worlds[lane]


def _start(plan: WorldPlan, lane: int, seed: int, settings: Any) -> None:
    """Create the user's world object for one episode, apply its settings, and call its `start`.

    This is the compiled equivalent of `new_world` and `Episode`.
    """
    between_calls()
    episodes, world, at = get_root(), blank(plan.world), 0
    world.random = episodes.randoms[lane] = Random(seed)
    episodes.worlds[lane], episodes.lengths[lane], episodes.lane = world, 0, lane
    for name, example in plan.settings:
        if isinstance(example, tuple):
            set_field(world, name, example[int(settings[at])])
        else:
            set_field(world, name, type(example)(settings[at]))
        at += 1  # noqa: SIM113
    for name, value in plan.defaults:
        set_field(world, name, value)
    if plan.trials is not None:
        world.trial = plan.trials[seed % len(plan.trials)].copy()
    if plan.has_own_init:
        world.__init__()
        chances = episodes.randoms[lane]._chances
        world.random = episodes.randoms[lane] = Random(seed)
        episodes.randoms[lane]._chances = chances
    world.start()
    for name in plan.set_by_start:
        if not has_field(world, name):
            give_up("start sets an attribute in some episodes and not in others")


def _sense(plan: WorldPlan, lane: int, ports: Any) -> None:
    if plan.agent_count:
        for agent in range(plan.agent_count):
            at = agent * plan.sensor_count * WIDTH + lane
            _write_senses(plan, _enter(lane).sense(agent), ports, at)
    else:
        _write_senses(plan, _enter(lane).sense(), ports, lane)


def _score(plan: WorldPlan, lane: int, ports: Any) -> None:
    if plan.agent_count:
        for agent in range(plan.agent_count):
            at = agent * (len(plan.results) + 1) * WIDTH + lane  # the kernel adds a row to each
            _write_results(plan, _enter(lane).score(agent), ports, at)
    else:
        _write_results(plan, _enter(lane).score(), ports, lane)


def _actions_at(plan: WorldPlan, ports: Any, first: int) -> Any:
    actions: Any = ()
    for at in plan.actuators:
        actions += (ports[first + at * WIDTH],)
    return actions


def _actions_of(plan: WorldPlan, world: Any, agent: int, ports: Any, lane: int) -> Any:
    """Return what `step` is given for an agent: its brain's numbers, or else the script's."""
    actions = _actions_at(plan, ports, agent * len(plan.actuators) * WIDTH + lane)
    if plan.has_scripted_player and actions[0] == ASK_SCRIPT:
        answer = _as_sequence(world.scripted(agent), len(plan.actuators))
        scripted: Any = ()
        for at in plan.actuators:
            action = _number(answer[at])
            if not abs(action) < LARGEST:
                raise ValueError
            scripted += (action if 0.0 <= action <= 1.0 else 1.0 if action > 1.0 else 0.0,)
        return scripted
    return actions


def _step(plan: WorldPlan, lane: int, ports: Any) -> Any:
    world = _enter(lane)
    if plan.agent_count:
        agents = range(plan.agent_count)
        world.step([_actions_of(plan, world, agent, ports, lane) for agent in agents])
    else:
        world.step(*_actions_at(plan, ports, lane))
    lengths = get_root().lengths
    lengths[lane] += 1
    return _number(world.done) != 0.0 or lengths[lane] >= world.steps


def _number(value: Any) -> float:
    if isinstance(value, IntEnum):
        return as_float(value.value)
    if not is_number(value):
        raise TypeError
    return as_float(value)


def _as_sequence(answer: Any, count: int) -> Any:
    numbers = (answer,) if is_number(answer) else answer
    if not isinstance(numbers, (tuple, list, np.ndarray)) or len(numbers) != count:
        raise ValueError
    return numbers


def _write_senses(plan: WorldPlan, senses: Any, ports: Any, at: int) -> None:
    for number in _as_sequence(senses, plan.sensor_count):
        ports[at] = _number(number)
        at += WIDTH


def _write_results(plan: WorldPlan, results: Any, ports: Any, at: int) -> None:
    if len(plan.results) != (1 if is_number(results) else len(results)):
        raise ValueError
    for name in plan.results:
        ports[at] = _number(results if is_number(results) else results[name])
        at += WIDTH


def _exchange_state(plan: WorldPlan, world: Any, state: Any, lane: int, stage: int) -> None:
    """Copy a world's recorded numbers to the state's rows, or take back those that were changed.

    Two rows may be names for one number. So the unchanged rows are set to NaN in a stage of their
    own, before any is taken, or else one name would undo a change that was made to the other.
    """
    is_shown = stage == _SHOWING
    for row in range(plan.recorded_count if is_shown else 0):
        state[(1 + row) * WIDTH + lane] = math.nan
    for path, shape, is_float, row in plan.recorded:

        def exchange(number: Any, place: int) -> Any:
            at = (1 + row + place) * WIDTH + lane  # noqa: B023
            if is_shown:
                state[at] = as_float(number)
            # A row holds fewer digits than the world does, so only what was changed is taken.
            if stage == _COMPARING and state[at] == as_float(as_single(number)):
                state[at] = math.nan
            if stage != _TAKING or state[at] != state[at]:
                return None
            return _like(number, state[at], is_float)  # noqa: B023

        _visit_field(world, path, shape, 0, exchange)


def _like(old: Any, number: float, is_float: bool) -> Any:
    """Convert a number from the state's rows to the type of the number that it replaces."""
    if is_float or has_tag(old, FLOAT):
        return as_numpy(number) if has_tag(old, NUMPY) else number
    if has_tag(old, BOOL):
        return as_numpy(round(number) != 0) if has_tag(old, NUMPY) else round(number) != 0
    return as_numpy(round(number)) if has_tag(old, NUMPY) else round(number)


def _visit_field(owner: Item, path: Any, shape: Any, place: int, exchange: Any) -> None:
    if owner is None:
        return
    if path[0] is None:  # each object in a list
        if isinstance(owner, (tuple, list)) and len(owner) == shape[0]:
            for item in owner:
                _visit_field(item, path[1:], shape[1:], place, exchange)
                place += math.prod(shape[1:])
        return
    is_dict, name = isinstance(owner, dict), path[0]
    if not (name in owner if is_dict else has_field(owner, name)):
        return
    value = owner[name] if is_dict else get_field(owner, name)
    if len(path) > 1:
        _visit_field(value, path[1:], shape, place, exchange)
    elif (new := _visit(value, shape, place, exchange)) is not None:
        if is_dict:
            owner[name] = new
        else:
            set_field(owner, name, new)


def _visit(value: Item, shape: Any, place: int, exchange: Any) -> Any:
    """Call `exchange` on each number in a nested value, and store any replacement that it gives.

    Lists and arrays are changed in place. For a number or a tuple, return the new value. Return
    None if the caller is to keep the value that it has.
    """
    if value is None:
        return None
    if not shape:
        return exchange(value, place) if is_number(value) else None
    if not isinstance(value, (tuple, list, np.ndarray)) or len(value) != shape[0]:
        return None
    size = math.prod(shape[1:])
    if isinstance(value, tuple) and not isinstance(value, LongTuple):
        items: Any = ()
        is_changed = False
        for item in value:
            new = _visit(item, shape[1:], place + size * len(items), exchange)
            items += (item if new is None else new,)
            is_changed = is_changed or new is not None
        if not is_changed:
            return None
        return items if type(value) is tuple else type(value)(*items)
    for at in range(shape[0]):
        new = _visit(value[at], shape[1:], place + size * at, exchange)
        if new is not None and not isinstance(value, tuple):
            value[at] = new
    return None


def _initialise_world(self: Any, seed: int = 0) -> None:
    self.random = Random(seed)


def _current_random() -> Any:
    return get_root().randoms[get_root().lane]


def _signed(bits: int) -> int:
    return bits - 2**64


_GOLDEN = _signed(0x9E3779B97F4A7C15)
_FIRST_MIX = _signed(0xBF58476D1CE4E5B9)
_SECOND_MIX = _signed(0x94D049BB133111EB)
_UNIT = 2.0**-53


def _uniform_at(key: int, position: int) -> float:
    """Return the random number in [0, 1) at `position` in the stream that `key` selects.

    This is the compiled equivalent of `uniform_at_python`, in 64-bit arithmetic that wraps around.
    """
    bits = wrapping("add", key, wrapping("mul", position + 1, _GOLDEN))
    bits = wrapping("mul", bits ^ wrapping("lshr", bits, 30), _FIRST_MIX)
    bits = wrapping("mul", bits ^ wrapping("lshr", bits, 27), _SECOND_MIX)
    return wrapping("lshr", bits ^ wrapping("lshr", bits, 31), 11) * _UNIT


REPLACEMENTS: dict[Any, Any] = COMPILED_FORMS | {
    World.__init__: _initialise_world,
    current_random: _current_random,
    uniform_at_python: _uniform_at,
}

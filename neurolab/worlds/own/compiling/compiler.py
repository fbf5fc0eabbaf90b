"""Compiling a user's world."""

import inspect
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np

from neurolab.core.interrupt import stop_if_cancelled
from neurolab.jit.python.builder import Failure
from neurolab.jit.python.calls import ProgramSources
from neurolab.jit.python.kinds import WHOLE, Pointer
from neurolab.jit.python.machine_code import MachineCode
from neurolab.jit.python.program import translate
from neurolab.usercode import randomness
from neurolab.usercode import script as scripts
from neurolab.usercode.base import UserClass
from neurolab.usercode.declared import Declared
from neurolab.worlds.own import kernels
from neurolab.worlds.own.base import World
from neurolab.worlds.own.compiling import driver
from neurolab.worlds.own.compiling.driver import UnrolledTuple, WorldPlan
from neurolab.worlds.own.layout import RecordedField, StateLayout
from neurolab.worlds.own.listed_trials import trials_of
from neurolab.worlds.own.outline import Outline
from neurolab.worlds.own.script import WorldScript
from neurolab.worlds.own.trial import EACH_ITEM

_LIBRARY_FILES = frozenset(map(inspect.getfile, (driver, randomness)))
_ARGUMENTS = (WHOLE, Pointer("float"), Pointer("float"), Pointer("double"))


@dataclass(frozen=True)
class Compiled:
    """A user's world as machine code, with the source line and reason of each possible failure."""

    code: MachineCode
    failures: tuple[Failure, ...]


@lru_cache(8)
def compile_world(script: WorldScript, layout: StateLayout, outline: Outline) -> Compiled:
    """Compile a user's world to machine code.

    The code serves for any values of the settings that give the same `layout` of recorded state.

    Raises:
        UnsupportedError: If it cannot be compiled with the meaning that it has in Python.
    """

    def is_own_class(cls: type) -> bool:
        return cls.__module__ in script.files or cls in (World, UserClass, randomness.Random)

    sources = ProgramSources(
        script.trees, is_own_class, _LIBRARY_FILES, driver.REPLACEMENTS, scripts.MOST_LOOPS
    )
    translation = translate(driver.entry, [_plan(script, layout, outline)], _ARGUMENTS, sources)
    stop_if_cancelled()
    return Compiled(MachineCode(translation.text), translation.failures)


def constants_of(
    compiled: Compiled, layout: StateLayout, outline: Outline, settings: dict[str, Any]
) -> np.ndarray:
    """Return the array with which the shared kernels run a compiled world."""
    agents = outline.agent_count
    counts = (
        len(layout.names),
        agents * len(outline.sensors),
        agents * len(outline.actuators),
        len(outline.results),
        agents,
        outline.has_scripted_player,
    )
    return kernels.constants_for(compiled.code.address, counts, _setting_numbers(outline, settings))


def _setting_numbers(outline: Outline, settings: dict[str, Any]) -> list[float]:
    """Return the settings as numbers. A word becomes its index among its choices."""
    return [
        each.choices.index(settings[each.name]) if each.choices else settings[each.name]
        for each in outline.settings
    ]


def _plan(script: WorldScript, layout: StateLayout, outline: Outline) -> WorldPlan:
    world, declared = script.world, {each.name for each in outline.settings}
    defaults = {
        name: getattr(world, name)
        for name in (each.name for each in layout.state if each.name not in declared)
        if isinstance(getattr(world, name, None), int | float)
    }
    rows = accumulate((each.size for each in layout.state), initial=0)
    recorded = UnrolledTuple(
        (_path_of(each), each.shape, each.kind is float, row)
        for each, row in zip(layout.state, rows, strict=False)
    )
    trials = trials_of(script)
    set_by_us = ("random", "trial") if trials else ("random",)
    return WorldPlan(
        world=world,
        has_own_init=world.__init__ is not World.__init__,
        settings=UnrolledTuple((each.name, _example(each)) for each in outline.settings),
        defaults=UnrolledTuple(defaults.items()),
        set_by_start=UnrolledTuple(sorted({*layout.set_by_start, *defaults, *set_by_us})),
        sensor_count=len(outline.sensors),
        actuators=UnrolledTuple(range(len(outline.actuators))),
        results=UnrolledTuple(outline.results),
        recorded=recorded,
        recorded_count=len(layout.names),
        trials=trials.dicts if trials else None,
        agent_count=len(outline.agents or ()),
        has_scripted_player=outline.has_scripted_player,
    )


def _path_of(field: RecordedField) -> tuple[str | None, ...]:
    """Return a field's path, with None for a list's items, which is told apart while compiling."""
    return tuple(None if name == EACH_ITEM else name for name in field.path)


def _example(setting: Declared) -> Any:
    return UnrolledTuple(setting.choices) if setting.choices else type(setting.default)()

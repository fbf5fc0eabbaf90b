"""A user's world made ready to run with one set of settings: tried, compiled and compared."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from neurolab.jit.kernels import Matrix32, kernel
from neurolab.jit.rows import aligned_rows, call, rows_of
from neurolab.worlds.own import kernels
from neurolab.worlds.own.compiling.compiler import Compiled, compile_world
from neurolab.worlds.own.episode import LARGEST, Episode, as_numbers, new_world, replay_closely
from neurolab.worlds.own.layout import Layout
from neurolab.worlds.own.outline import Outline
from neurolab.worlds.own.script import Script, WorldError
from neurolab.worlds.own.trial import Trial

_STEPS_COMPARED = 20  # over more, chaos could magnify the last bits of `math`
_lock = threading.RLock()  # so that two threads do not compile one world
_compile = lru_cache(8)(compile_world)


def prepare(script: Script, outline: Outline, settings: Mapping[str, Any]) -> "Program":
    with _lock:
        return _prepare(script, outline, tuple(settings.items()))


@dataclass(frozen=True, eq=False)
class Program:
    """A script, the values of its settings, and its machine code unless it is not compiled."""

    script: Script
    settings: dict[str, Any]
    layout: Layout
    compiled: Compiled | None = None
    constants: np.ndarray | None = None

    @cached_property
    def draws_at_start(self) -> bool:
        """Whether `start` draws a random number. Until it has, no seed can make a difference."""
        return Episode(self.script, self.settings, seed=1).has_met_chance

    def failure(self, seed: int, actions: np.ndarray) -> WorldError:
        """Why compiled code failed in the episode with these actions."""
        try:
            replay_closely(self.script, self.settings, seed, actions)
        except WorldError as error:
            return error
        return self.script.mistake(
            self.script.line_of("step"),
            f"the compiled world fails at step {len(actions) - 1}, where plain Python does not.",
            "Look for an array that changes its size, or a score whose keys change.",
        )


@lru_cache(16)
def _prepare(script: Script, outline: Outline, values: tuple[tuple[str, Any], ...]) -> Program:
    settings = dict(values)
    trial = Trial.of(script, settings)
    layout = Layout.of(script, settings, trial)
    if not outline.compiled:
        return Program(script, settings, layout)
    compiled = _compile(script, layout, outline.results)
    layout, template = compiled.layout, np.zeros((), compiled.layout.record)
    unstarted = new_world(script, settings, 0)
    for name, field in layout.fields.items():
        value = as_numbers(getattr(unstarted, name, None))
        if value is not None and value.shape == field.shape:
            template[name] = value
    counts = len(script.world.sensors), len(script.world.actuators), len(outline.results)
    constants = kernels.constants_for(layout, compiled.address, template, settings["steps"], counts)
    program = Program(script, settings, layout, compiled, constants)
    _compare(program, trial)
    return program


def _compare(program: Program, trial: Trial) -> None:
    """The last guard against code that means one thing to Python and another when compiled."""
    assert program.constants is not None
    layout, script = program.layout, program.script
    steps = min(_STEPS_COMPARED, len(trial.senses))
    constants, scratch = program.constants.copy(), kernels.scratch_rows_for(layout)
    flags = constants.reshape(-1).view(np.int64)
    flags[kernels.IS_RECORDED] = 1
    work = aligned_rows(scratch + len(layout.names) + 4)
    work[-2] = trial.seed
    senses, actions = (
        aligned_rows(len(each)) for each in (script.world.sensors, script.world.actuators)
    )
    for step in range(steps):
        _call(kernels.sense.address, constants, work[scratch:], senses)
        if flags[kernels.HAS_FAILED]:
            raise program.failure(trial.seed, trial.actions[: step + 1])
        found = layout.values_from(work[scratch + 1 : -3, 0].astype(float))
        pairs = {
            f"self.{name}": (each, trial.states[step].get(name)) for name, each in found.items()
        }
        pairs["what sense returns"] = senses[:, 0], trial.senses[step]
        for name, (ours, plain) in pairs.items():
            if plain is None or not abs(plain.astype(float)).max() < LARGEST:
                continue
            if not np.allclose(ours, plain, rtol=1e-4, atol=1e-6):
                raise script.mistake(
                    script.line_of("step" if step else "start"),
                    f"{name} differs at step {step} between the compiled world and plain Python.",
                    "Make each list or array afresh in start, and give one a .copy() if two names"
                    " share it; or set compiled = False.",
                )
        actions[:] = trial.actions[step, :, None]
        _call(kernels.advance.address, constants, work[scratch:], actions)


@kernel
def _call(address: int, constants: Matrix32, state: Matrix32, ports: Matrix32) -> None:
    call(address, (rows_of(constants), rows_of(state), rows_of(ports)))

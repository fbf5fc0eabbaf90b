"""Compiling one task of a user's neuron into a loop over many neurons."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from neurolab.brains.own.base import LARGEST, Brain
from neurolab.brains.own.kernels import START, STEP
from neurolab.brains.own.outline import BrainOutline
from neurolab.brains.own.script import BrainScript
from neurolab.jit.python.builder import Failure
from neurolab.jit.python.calls import ProgramSources
from neurolab.jit.python.columns import translate_over_columns
from neurolab.jit.python.kinds import Record
from neurolab.jit.python.machine_code import MachineCode
from neurolab.jit.python.primitives import as_float, is_number
from neurolab.usercode import script as scripts
from neurolab.usercode.base import UserClass

_OUTPUT, _DRIVE = " output", " drive"  # fields that no attribute of the user's can be taken for
_UNSET = -0.987654321e30  # marks a number that `start` has yet to set


@dataclass(frozen=True)
class CompiledTask:
    """A task as machine code, with the source line and reason of each possible failure."""

    code: MachineCode
    failures: tuple[Failure, ...]


def compile_task(
    script: BrainScript,
    outline: BrainOutline,
    settings: Mapping[str, Any],
    task: int,
    is_double: bool,
) -> CompiledTask:
    """Compile START, STEP or OUTPUT. The values of the settings become constants of the code.

    Raises:
        UnsupportedError: If it cannot be compiled with the meaning that it has in Python.
    """

    def is_own_class(cls: type) -> bool:
        return cls.__module__ in script.files or cls in (Brain, UserClass)

    def view(*writable: str) -> Record:
        fields = (_OUTPUT, _DRIVE, *outline.numbers, "time_step")
        return Record(script.defined, fields, writable, tuple(settings.items()), LARGEST)

    firsts = [(name, float(value)) for name, value in script.defined.state.items()]
    changed = {START: (*outline.state, *outline.fixed), STEP: outline.state}.get(task, ())
    sources = ProgramSources(
        script.trees, is_own_class, frozenset([__file__]), {Brain.start: _pass}, scripts.MOST_LOOPS
    )
    known = [task, tuple(firsts), outline.fixed]
    views = [view(*changed), view(), view(_OUTPUT, *changed)]
    element = "double" if is_double else "float"
    translation = translate_over_columns(_entry, known, views, element, sources)
    return CompiledTask(MachineCode(translation.text, vectorises=True), translation.failures)


def _entry(task: int, firsts: Any, fixed: Any, neuron: Any, read_only: Any, whole: Any) -> None:
    """Do a task for one neuron. This is the compiled equivalent of `BrainProgram._do_in_python`."""
    if task == START:
        for name, value in firsts:
            setattr(whole, name, value)
        for name in fixed:
            setattr(whole, name, _UNSET)
        neuron.start()
        for name in fixed:
            if getattr(whole, name) == _UNSET:
                raise ValueError
    elif task == STEP:
        neuron.step(getattr(whole, _DRIVE))
    output = read_only.output()
    if not is_number(output):
        raise TypeError
    setattr(whole, _OUTPUT, as_float(output))


def _pass(self: Any) -> None:
    """Do nothing, as the `start` of a class that has none of its own does."""

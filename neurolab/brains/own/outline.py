"""The description of a user's brain that files store, so that they open without running code."""

import inspect
import math
from collections.abc import Mapping
from numbers import Real
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field, model_validator

from neurolab.brains.own.base import LARGEST, Brain, Gene
from neurolab.brains.own.script import BrainScript
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import LOG_NORMAL, NORMAL, Part
from neurolab.core.settings import MAX_NEURONS, Settings
from neurolab.usercode.causes import did_you_mean
from neurolab.usercode.declared import Declared, declared

MOST_NUMBERS = 32  # of each sort: genes, variables of the state, and numbers that `start` fixes
WEIGHT_PARTS = ("weights", "sensor_weights")
_NEURONS = ("How many neurons. Each actuator needs one of its own.", MAX_NEURONS)
_WIDEST = 1e6
_METHODS = {"start": ["self"], "step": ["self", "drive"], "output": ["self"]}
# So short a step that Euler's method is stable for any likely time constant.
_TRIAL_TIME_STEP = 0.001
_TRIAL_DRIVES = (0.0, 0.5, -0.5, 2.0, -2.0, 1.0)
Name = Annotated[str, Field(pattern=r"^[^\W\d]\w*$", max_length=100)]


class DeclaredGene(Settings):
    """One evolved number of each neuron."""

    name: Name
    low: float
    high: float
    unit: str
    log: bool

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if self.name != self.name.lower() or self.name in WEIGHT_PARTS:
            raise ValueError("needs another name, in lower case")
        if not -_WIDEST <= self.low < self.high <= _WIDEST:
            raise ValueError("needs its least value and then a greater one, within ±1,000,000")
        if self.log and self.low < 1e-30:
            raise ValueError("is on a logarithmic scale, so its least value must be above 0")
        return self

    def part(self, neurons: int) -> Part:
        """Return this gene of every neuron, as a part of the genome."""
        low, high = self.low, self.high
        # Rounded, since the last bits of a logarithm differ between computers.
        width = float(f"{math.log(high / low):.6g}") if self.log else high - low
        centre = math.sqrt(low * high) if self.log else (low + high) / 2
        law = LOG_NORMAL if self.log else NORMAL
        return Part(self.name, (neurons,), law, low, high, centre, width / 6, step=width / 10)


class BrainOutline(Settings):
    """A brain's genes, state and settings."""

    title: str
    description: str
    genes: Annotated[tuple[DeclaredGene, ...], Field(max_length=MOST_NUMBERS)]
    state: Annotated[tuple[Name, ...], Field(min_length=1, max_length=MOST_NUMBERS)]
    fixed: Annotated[tuple[Name, ...], Field(max_length=MOST_NUMBERS)]  # what else `start` sets
    settings: Annotated[tuple[Declared, ...], Field(max_length=200)]
    compiled: bool

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        counts = [each for each in self.settings if each.name == "neurons" and each.type == "int"]
        if not (counts and counts[0].low >= 1 and counts[0].high <= MAX_NEURONS):
            raise ValueError(f"neurons must be a whole number from 1 to {MAX_NEURONS}")
        names = [*self.numbers, *(each.name for each in self.settings)]
        if len(set(names)) < len(names):
            raise ValueError("it has a name twice")
        return self

    @property
    def numbers(self) -> tuple[str, ...]:
        """The names of all the numbers that one neuron has, in the order of their columns."""
        return *self.state, *self.fixed, *(each.name for each in self.genes)

    @classmethod
    def of(cls, script: BrainScript) -> "BrainOutline":
        """Describe a brain by inspecting its class and taking one neuron through a few steps.

        Raises BrainError if the class is incomplete, or fails in those steps.
        """
        brain = script.defined
        _check_methods(script)
        genes, state = _genes_of(script), _state_of(script)
        names = dict.fromkeys(["neurons", *brain._declared])
        settings = [declared(script, n, _NEURONS if n == "neurons" else None) for n in names]
        values: dict[str, Any] = {each.name: each.default for each in settings}
        values["time_step"] = _TRIAL_TIME_STEP
        values |= {each.name: each.part(1).centre for each in genes} | state
        fixed, outputs = _try_neuron(script, values)
        if _try_neuron(script, values) != (fixed, outputs):
            cause = "the same genes and drives gave other outputs, so a run could not be replayed."
            advice = "Keep all that changes in state. For noise, set conditions.sensor_noise."
            raise script.mistake(script.line_of("step"), cause, advice)
        for name, (code_name, line) in script.data_files.places.items():
            cause = f"a brain cannot read a file, such as {name}."
            raise script.mistake(line, cause, "Write its numbers in the code.", code_name)
        if max(len(genes), len(state), len(fixed)) > MOST_NUMBERS:
            cause = (
                f"a neuron may have {MOST_NUMBERS} genes, and as many in its state or its start."
            )
            raise script.mistake(script.line_of("state"), cause)
        return cls(
            title=str(brain.title or brain.__name__),
            description=" ".join(str(brain.__doc__ or script.globals["__doc__"] or "").split()),
            genes=genes,
            state=tuple(state),
            fixed=fixed,
            settings=tuple(settings),
            compiled=bool(brain.compiled),
        )

    def runs_like(self, other: "BrainOutline") -> bool:
        """Return whether two outlines agree in all but their words and their defaults."""
        return self._shape() == other._shape()

    def _shape(self) -> tuple[object, ...]:
        settings = [(each.name, each.type, each.choices) for each in self.settings]
        return self.genes, self.state, self.fixed, self.compiled, settings


def _check_methods(script: BrainScript) -> None:
    brain = script.defined
    if brain.__init__ is not object.__init__:
        advice = "Give the first values in state, and work out any others in `def start(self):`."
        raise script.mistake(script.line_of("__init__"), "a brain has no __init__.", advice)
    for name, arguments in _METHODS.items():
        method, heading = getattr(brain, name), f"`def {name}({', '.join(arguments)}):`"
        if method is getattr(Brain, name) and name != "start":
            similar = did_you_mean(name, vars(brain).keys() - vars(Brain).keys())
            line = script.line_of(similar.removeprefix("Did you mean ").rstrip("?"))
            advice = f"Add {heading}, or correct its name."
            raise script.mistake(line, f"the brain has no {name} method.", advice)
        try:
            inspect.signature(method).bind(*arguments)
        except (TypeError, ValueError):
            cause = f"{name} must take {' and '.join(arguments)} alone."
            raise script.mistake(script.line_of(name), cause, f"Write {heading}.") from None


def _genes_of(script: BrainScript) -> tuple[DeclaredGene, ...]:
    brain, genes = script.defined, []
    names = dict.fromkeys(name for each in reversed(brain.__mro__) for name in vars(each))
    for name in names:
        if isinstance(terms := inspect.getattr_static(brain, name), Gene):
            line, advice = script.line_of(name), "Write it as: bias = evolved(-5, 5)"
            if hasattr(Brain, name) or name == "time_step":
                raise script.mistake(line, f"a gene cannot be called {name}.", "Rename it.")
            try:
                genes.append(DeclaredGene.parse({"name": name} | terms._asdict()))
            except NeurolabError as error:
                raise script.mistake(line, f"the gene {name} {error}.", advice) from None
    return tuple(genes)


def _state_of(script: BrainScript) -> dict[str, float]:
    state, line = script.defined.state, script.line_of("state")
    is_table = isinstance(state, Mapping) and len(state) > 0
    if not (is_table and all(map(_is_variable, state, state.values()))):
        cause = "the brain needs a state, with a name and a first number for each variable."
        raise script.mistake(line, cause, 'Write it as: state = {"potential": 0.0}')
    for name in state:
        if hasattr(script.defined, name) or name == "time_step":
            cause = f"{name} is in the state, and is also the name of something else in the class."
            raise script.mistake(line, cause, "Give each its own name.")
    return {name: float(value) for name, value in state.items()}


def _is_variable(name: Any, value: Any) -> bool:
    is_name = isinstance(name, str) and name.isidentifier() and len(name) <= 100
    return is_name and isinstance(value, Real) and abs(float(value)) < LARGEST


def _try_neuron(script: BrainScript, values: dict[str, Any]) -> tuple[tuple[str, ...], list[float]]:
    """Return the further names that `start` sets, and one neuron's outputs in a few steps."""
    neuron, outputs = script.neuron(values), []
    with script.running(), np.errstate(all="ignore"):
        script.call(neuron, "start", None)
        fixed = tuple(n for n in vars(neuron) if n not in values and not hasattr(Brain, n))
        for drive in _TRIAL_DRIVES:
            outputs.append(script.output_of(neuron))
            script.call(neuron, "step", script.defined.state, drive)
    return fixed, outputs

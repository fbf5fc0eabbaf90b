"""The class that a user's brain inherits from."""

from collections.abc import Collection, Mapping
from numbers import Real
from typing import Any, ClassVar, NamedTuple

import numpy as np

from neurolab.usercode.base import UserClass
from neurolab.usercode.causes import MisuseError, did_you_mean

LARGEST = 1e30  # no number of a neuron may reach this, so that float32 holds it with room to spare


class Gene(NamedTuple):
    """What `evolved` returns: the terms of one evolved number of each neuron."""

    low: float
    high: float
    unit: str = ""
    log: bool = False


def evolved(low: float, high: float, unit: str = "", *, log: bool = False) -> Any:
    """Declare a gene of a `Brain`: a number that evolves, of which each neuron has its own.

    Args:
        low, high: Its least and greatest value. It starts near the middle, and a mutation of size
            1 moves it by about a tenth of the range.
        unit: A gene with a unit is drawn as a bar, apart from the weights' colours.
        log: Draw and mutate it on a logarithmic scale, as suits a time constant.

    Example:
        class Leaky(neurolab.Brain):
            tau = neurolab.evolved(0.01, 1, "s", log=True)
    """
    return Gene(low, high, unit, log)


class Brain(UserClass):
    """The base class of a brain of your own. The class describes one neuron.

    neurolab joins the neurons to each other and to the sensors by weights that evolve. At each step
    it calls every neuron's `step` with the weighted sum of the sensors and of the neurons' last
    outputs, and then its `output`. The first neurons' outputs are the actuators.

    Attributes:
        state: The name and the first value of each number that `step` may change.
        neurons: How many there are, unless the user sets another number. By default, 8.
        title: By default, the class's name.
        time_step: The world's time step, which neurolab sets.
        compiled: Set it to False to run as ordinary Python even where it could be compiled.

    Example:
        class Leaky(neurolab.Brain):
            bias = neurolab.evolved(-5, 5)
            state = {"potential": 0.0}

            def step(self, drive):
                self.potential += 0.3 * (drive - self.potential)

            def output(self):
                return neurolab.sigmoid(self.potential + self.bias)
    """

    title: ClassVar[str] = ""
    state: ClassVar[Mapping[str, float]] = {}
    neurons: int = 8
    compiled: ClassVar[bool] = True

    time_step: float
    # What the running method may set. None allows any new name, to learn which `start` sets.
    _writable: Collection[str] | None = None
    _method = "start"

    def start(self) -> None:
        """Change the first state, or work out numbers that stay fixed. This is optional."""

    def step(self, drive: float) -> None:
        """Move the state on by `time_step`, given the weighted sum of the neuron's inputs."""
        raise NotImplementedError

    def output(self) -> float:
        """Return what the neuron sends on, from 0 to 1. It may not change the state."""
        raise NotImplementedError

    def __setattr__(self, name: str, value: Any) -> None:
        """Keep a number as a float, as compiled code does, if the running method may set it."""
        if isinstance(getattr(type(self), name, None), property):
            return object.__setattr__(self, name, value)
        if self._writable is None:
            is_allowed = not (hasattr(type(self), name) or name == "time_step")
        else:
            is_allowed = name in self._writable
        if not is_allowed:
            raise MisuseError(*_why_not_writable(self, name))
        vars(self)[name] = as_number(value, f"self.{name}")
        return None


def as_number(value: Any, name: str) -> float:
    """Return a neuron's number as a float, or raise an error that calls it by `name`."""
    if type(value) is not float:
        if not isinstance(value, Real | np.bool_):
            advice = "The class describes one neuron, so each of its values is a single number."
            raise MisuseError(f"{name} must be a number, not {value!r:.40}.", advice)
        value = float(value)
    if not abs(value) < LARGEST:
        advice = "Keep it within limits. Euler's step blows up if a time constant is too short."
        raise MisuseError(f"{name} has become {value:.3g}.", advice)
    return float(value)


def _why_not_writable(neuron: Brain, name: str) -> tuple[str, str]:
    if neuron._method == "output":
        return f"output may not change self.{name}.", "Change the state in step."
    if hasattr(type(neuron), name) or name == "time_step":
        what = "a gene" if isinstance(getattr(type(neuron), name, None), Gene) else "fixed"
        return f"self.{name} is {what}, so it cannot be changed.", "Give the value another name."
    if neuron._method == "start":
        return f"start sets self.{name} only for some genes.", "Set it every time."
    advice = did_you_mean(name, neuron.state) or f'Add "{name}": 0.0 to state.'
    return f"self.{name} is not in the neuron's state.", advice

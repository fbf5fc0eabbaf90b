"""How a user's compiled code meets its episode: random numbers, ports and the state's arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import overload, register_jitable

from neurolab.core.seeding import normal_at, uniform_at
from neurolab.jit.kernels import inline
from neurolab.jit.lanes import WIDTH
from neurolab.jit.records import as_floats, record_after
from neurolab.worlds.own.kernels import FAILED

WHOLE = (types.Integer, types.Boolean)
NUMBER = (*WHOLE, types.Float)
helper = register_jitable(forceinline=True, boundscheck=True)


def by_type(choose: Callable[..., Any]) -> Callable[..., Any]:
    """A function of compiled code, whose body `choose` picks by its arguments' types."""

    def compiled_only(*arguments: Any) -> Any:
        raise NotImplementedError

    overload(compiled_only, strict=False, jit_options={"forceinline": True})(choose)
    return compiled_only


@inline
def _draw(world: Any) -> float:
    world._draws_ += 1
    return uniform_at(world._seed_, world._draws_)


@inline
def uniform(world: Any, low: float = 0.0, high: float = 1.0) -> float:
    world._chances_ += np.any(low != high)
    return low + (high - low) * _draw(world)


@inline
def normal(world: Any, mean: float = 0.0, deviation: float = 1.0) -> float:
    world._chances_ += np.any(deviation != 0)
    return mean + deviation * normal_at(_draw(world))


@inline
def enter(first: Any, phases: Any, lane: int) -> Any:
    """A lane's record. The lane counts as failed until its method has returned."""
    world = record_after(first, lane)
    phases[lane], world._turns_ = FAILED, 0
    return world


@inline
def action(ports: Any, lane: int, index: int) -> float:
    return np.float64(ports[index * WIDTH + lane])


@by_type
def as_sequence(values: Any) -> Any:
    if isinstance(values, NUMBER):
        return lambda values: (values,)
    if isinstance(values, types.BaseTuple):
        return lambda values: as_floats(values)
    return lambda values: values


@helper
def answer(ports: Any, lane: int, values: Any, count: int) -> None:
    """Write senses or results to one lane."""
    numbers = as_sequence(values)
    if len(numbers) != count:
        raise ValueError
    for index in range(count):
        ports[index * WIDTH + lane] = np.float64(numbers[index])


@helper
def results(values: Any) -> np.ndarray:
    numbers = as_floats(values)
    array = np.empty(len(numbers))
    for index in range(len(numbers)):
        array[index] = numbers[index]
    return array


@by_type
def fill(array: Any, values: Any) -> Any:
    """Copy an array, list or tuple of the same shape into a world's state."""

    def flat(array: Any, values: Any) -> None:
        numbers = as_sequence(values)
        if len(numbers) != len(array):
            raise ValueError
        for index in range(len(array)):
            array[index] = numbers[index]

    def nested(array: Any, values: Any) -> None:
        if len(values) != len(array):
            raise ValueError
        for index in range(len(array)):
            fill(array[index], values[index])

    return flat if array.ndim == 1 else nested

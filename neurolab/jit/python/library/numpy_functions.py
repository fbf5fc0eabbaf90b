"""NumPy's functions that reduce, reshape, reorder or search one array."""

from typing import Any

import numpy as np

from neurolab.jit.python.library.array_joining import stack
from neurolab.jit.python.library.array_making import array_of, as_array, ones
from neurolab.jit.python.library.arrays import apply_to_each, new_array
from neurolab.jit.python.library.dtypes import promoted
from neurolab.jit.python.library.sequences import position
from neurolab.jit.python.primitives import (
    as_index,
    as_numpy,
    give_up,
    is_number,
    stands_for,
    unsupported,
)


def _method(original: Any, name: str) -> None:
    @stands_for(original)
    def apply(a: Any, axis: Any = None, keepdims: Any = False) -> Any:
        method = getattr(array_of((a,)) if is_number(a) else as_array(a), name)
        return method(axis, True) if keepdims else method(axis)


for _name in ("sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all"):
    _method(getattr(np, _name), _name)
_method(np.amin, "min")
_method(np.amax, "max")


def _method_without_arguments(name: str) -> None:
    @stands_for(getattr(np, name))
    def apply(a: Any) -> Any:
        return getattr(as_array(a), name)()


for _name in ("ravel", "cumsum", "argsort"):
    _method_without_arguments(_name)


@stands_for(np.reshape)
def reshape(a: Any, shape: Any) -> Any:
    return as_array(a).reshape(shape)


@stands_for(np.transpose)
def transpose(a: Any) -> Any:
    return as_array(a).T


@stands_for(np.sort)
def sort(a: Any) -> Any:
    made = array_of(a)
    made.sort()
    return made


@stands_for(np.diff)
def diff(a: Any) -> Any:
    numbers = as_array(a).T
    return (numbers[1:] - numbers[:-1]).T


@stands_for(np.flip)
def flip(m: Any, axis: Any = None) -> Any:
    array = as_array(m)
    if array.ndim == 1:
        return array[::-1]
    if axis is None:
        return array[::-1, ::-1]
    return array[:, ::-1] if position(axis, 2) else array[::-1]


@stands_for(np.where)
def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    if x is None:
        return nonzero(condition)
    if is_number(condition) and is_number(x) and is_number(y):
        unsupported("it calls np.where on plain numbers, which gives an array of no dimensions")
    return apply_to_each(_chosen, condition, x, y)


def _chosen(test: Any, one: Any, other: Any) -> Any:
    return promoted(one if test else other, one, other)


@stands_for(np.nonzero)
def nonzero(a: Any) -> Any:
    array = as_array(a)
    places = array.where_true()
    return (places,) if array.ndim == 1 else (places // array.columns, places % array.columns)


@stands_for(np.flatnonzero)
def flatnonzero(a: Any) -> Any:
    return as_array(a).where_true()


@stands_for(np.argwhere)
def argwhere(a: Any) -> Any:
    return stack(nonzero(a)).T


@stands_for(np.count_nonzero)
def count_nonzero(a: Any) -> Any:
    return as_numpy(len(flatnonzero(a)))


@stands_for(np.array_equal)
def array_equal(a1: Any, a2: Any) -> bool:
    one, other = as_array(a1), as_array(a2)
    return one.shape == other.shape and bool((one == other).all())


@stands_for(np.roll)
def roll(a: Any, shift: Any, axis: Any = None) -> Any:
    array, steps = as_array(a), as_index(shift)
    if array.ndim == 2 and axis is None:
        return roll(array.flatten(), steps).reshape(array.shape)
    is_across = array.ndim == 1 or position(axis, 2) == 1
    down, across = (0, steps) if is_across else (steps, 0)
    made = new_array(array.ndim, array.rows, array.columns)
    made.fill_with(
        lambda row, column: array.at((row - down) % array.rows, (column - across) % array.columns)
    )
    return made


@stands_for(np.delete)
def delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    array = as_array(arr).numbers() if axis is None else as_array(arr)
    if axis is not None and axis != 0:
        give_up("columns are deleted from an array")
    is_kept = ones(len(array), bool)
    is_kept[obj] = False
    return array[is_kept]

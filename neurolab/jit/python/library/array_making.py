"""NumPy's functions that make arrays and numbers."""

import math
from typing import Any

import numpy as np

from neurolab.jit.python.kinds import BOOL, FLOAT, SINGLE
from neurolab.jit.python.library.arrays import Array, Vector, apply_to_each, new_array
from neurolab.jit.python.library.dtypes import cast_like, dtype_code, example_of, promoted
from neurolab.jit.python.library.lists import Sequence
from neurolab.jit.python.library.sequences import Range
from neurolab.jit.python.primitives import (
    as_float,
    as_index,
    as_int,
    as_numpy,
    as_single,
    give_up,
    has_tag,
    holds_numbers,
    is_number,
    stands_for,
    unsupported,
)


def _is_flat(values: Any) -> bool:
    if isinstance(values, Sequence):
        return holds_numbers(values.cells)
    return isinstance(values, (Vector, Range)) or not values or is_number(values[0])


def _widest(values: Any) -> Any:
    """Return a number of the dtype that NumPy would choose for a list or a list of lists."""
    if not len(values):
        give_up("an array is made from an empty list")
    widest = values[0] if _is_flat(values) else _widest(values[0])
    if has_tag(widest, FLOAT) and not has_tag(widest, SINGLE):
        return 0.0
    for value in values:
        widest = promoted(widest, value if _is_flat(values) else _widest(value))
        if has_tag(widest, FLOAT):
            return 0.0
    return as_numpy(bool(widest)) if has_tag(widest, BOOL) else 0


@stands_for(np.array)
def array_of(object: Any, dtype: Any = None) -> Any:
    values: Any = object
    if isinstance(values, Array):
        return values.copy() if dtype is None else values.astype(dtype)
    if not isinstance(object, (list, tuple, range, Sequence)):
        unsupported("it makes an array from something other than a list")
    if _is_flat(values):
        made = new_array(1, 1, len(values))
        if len(values):
            _fill_row(made, values, _widest(values) if dtype is None else example_of(dtype))
        return made
    if not len(values):
        give_up("an array is made from an empty list")
    example = _widest(values) if dtype is None else example_of(dtype)
    made, row = new_array(2, len(values), len(values[0])), 0
    for each in values:
        if not _is_flat(each):
            unsupported("it has an array of more than two dimensions")
        if len(each) != made.columns:
            raise ValueError
        _fill_row(made.item_at(row), each, example)
        row += 1  # noqa: SIM113
    return made


def _fill_row(row: Any, values: Any, example: Any) -> None:
    at = 0
    for value in values:
        row.put(0, at, cast_like(example, value))
        at += 1  # noqa: SIM113


@stands_for(np.asarray)
def as_array(a: Any, dtype: Any = None) -> Any:
    if not isinstance(a, Array):
        return array_of(a, dtype)
    if dtype is None or not a.size or dtype_code(a.at(0, 0)) == dtype_code(example_of(dtype)):
        return a
    return a.astype(dtype)


@stands_for(np.float64)
def new_float64(value: Any = 0.0) -> Any:
    return apply_to_each(as_float, value)


@stands_for(np.int64)
def new_int64(value: Any = 0) -> Any:
    return apply_to_each(as_int, value)


@stands_for(np.float32)
def new_float32(value: Any = 0.0) -> Any:
    return apply_to_each(as_single, value)


@stands_for(np.full)
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    number = as_numpy(fill_value) if dtype is None else cast_like(example_of(dtype), fill_value)
    if is_number(shape):
        made = new_array(1, 1, as_index(shape))
    elif len(shape) == 1:
        made = new_array(1, 1, as_index(shape[0]))
    elif len(shape) == 2:
        made = new_array(2, as_index(shape[0]), as_index(shape[1]))
    else:
        unsupported("it has an array of more than two dimensions")
    made.fill_with(lambda row, column: number)
    return made


@stands_for(np.zeros, np.empty)
def zeros(shape: Any, dtype: Any = float) -> Any:
    return full(shape, 0, dtype)


@stands_for(np.ones)
def ones(shape: Any, dtype: Any = float) -> Any:
    return full(shape, 1, dtype)


@stands_for(np.full_like)
def full_like(a: Any, fill_value: Any, dtype: Any = None) -> Any:
    return apply_to_each(
        lambda x: cast_like(x if dtype is None else example_of(dtype), fill_value), a
    )


@stands_for(np.zeros_like, np.empty_like)
def zeros_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 0, dtype)


@stands_for(np.ones_like)
def ones_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 1, dtype)


@stands_for(np.eye, np.identity)
def identity(N: Any, dtype: Any = float) -> Any:
    made = new_array(2, as_index(N), as_index(N))
    made.fill_with(lambda row, column: cast_like(example_of(dtype), row == column))
    return made


@stands_for(np.arange)
def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    low, high = (0, start) if stop is None else (start, stop)
    example = promoted(0, low, high, step) if dtype is None else example_of(dtype)
    made = new_array(1, 1, max(math.ceil((high - low) / step), 0))
    first = cast_like(example, low)
    gap = cast_like(example, low + step) - first  # which is how NumPy rounds a step such as 0.1
    made.fill_with(lambda _, at: first + at * gap if at else first)
    return made


@stands_for(np.linspace)
def linspace(start: Any, stop: Any, num: Any = 50, endpoint: Any = True) -> Any:
    count = as_index(num)
    gaps, span = count - 1 if endpoint else count, as_float(stop) - as_float(start)
    step = span / gaps if gaps > 0 else span
    made = new_array(1, 1, count)
    made.fill_with(lambda _, at: as_numpy(at * step + as_float(start)))
    if endpoint and count > 1:
        made[-1] = stop
    return made


@stands_for(np.copy)
def copy_of(a: Any) -> Any:
    return array_of(a)

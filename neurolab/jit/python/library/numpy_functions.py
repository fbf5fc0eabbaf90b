"""NumPy's functions."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from neurolab.jit import exact_math as exact
from neurolab.jit.python.kinds import BOOL, FLOAT, SINGLE
from neurolab.jit.python.library.arrays import (
    array_of,
    as_array,
    each_of,
    example_of,
    like,
    new_array,
    promoted,
)
from neurolab.jit.python.library.maths import is_finite, is_infinite, is_nan, rounded
from neurolab.jit.python.library.sequences import position
from neurolab.jit.python.primitives import (
    as_float,
    as_index,
    as_int,
    as_numpy,
    as_single,
    float_operation,
    give_up,
    has_tag,
    is_number,
    stands_for,
    unsupported,
    zero_of,
)


def _real(number: Any) -> float:
    """Return a number as the float64 that NumPy would calculate with."""
    if has_tag(number, SINGLE):
        unsupported("it calculates with float32, and compiled code uses float64")
    if has_tag(number, BOOL):
        give_up("a function such as sqrt is applied to NumPy's truth values")
    return as_float(number)


def _of_one(original: Any, function: Callable[[Any], Any]) -> None:
    @stands_for(original)
    def apply(x: Any) -> Any:
        return each_of(function, x)


def _of_two(original: Any, function: Callable[[Any, Any], Any]) -> None:
    @stands_for(original)
    def apply(x1: Any, x2: Any) -> Any:
        return each_of(function, x1, x2)


def _of_a_float(original: Any, function: Callable[[float], float]) -> None:
    _of_one(original, lambda x: function(_real(x)))


def _rounding(original: Any, name: str) -> None:
    def apply(x: Any) -> Any:
        return float_operation(name, _real(x)) if has_tag(x, FLOAT) else promoted(x)

    _of_one(original, apply)


def _method(original: Any, name: str) -> None:
    @stands_for(original)
    def apply(a: Any, axis: Any = None, keepdims: Any = False) -> Any:
        method = getattr(array_of((a,)) if is_number(a) else as_array(a), name)
        return method(axis, True) if keepdims else method(axis)


def _sign(x: Any) -> Any:
    if has_tag(x, BOOL):
        raise TypeError
    return like(x, 1 if x > 0 else -1 if x < 0 else 0) if x == x else x


def _smaller(one: Any, other: Any) -> Any:
    return promoted(one if one < other or one != one else other, one, other)


def _larger(one: Any, other: Any) -> Any:
    return promoted(one if one > other or one != one else other, one, other)


for _name in exact.UNARY:
    _of_a_float(getattr(np, _name), getattr(exact, _name))
for _name in ("floor", "ceil", "trunc"):
    _rounding(getattr(np, _name), _name)
for _name in ("sum", "prod", "mean", "var", "std", "min", "max", "argmin", "argmax", "any", "all"):
    _method(getattr(np, _name), _name)
_method(np.amin, "min")
_method(np.amax, "max")
_of_a_float(np.sqrt, lambda x: float_operation("sqrt", x))
_of_a_float(np.rint, lambda x: float_operation("roundeven", x))
_of_a_float(np.fabs, math.fabs)
_of_a_float(np.degrees, math.degrees)
_of_a_float(np.rad2deg, math.degrees)
_of_a_float(np.radians, math.radians)
_of_a_float(np.deg2rad, math.radians)
_of_one(np.abs, abs)
_of_one(np.sign, _sign)
_of_one(np.square, lambda x: x**2)
_of_one(np.negative, lambda x: -x)
_of_one(np.logical_not, lambda x: not x)
_of_one(np.isnan, is_nan)
_of_one(np.isinf, is_infinite)
_of_one(np.isfinite, is_finite)
_of_two(np.minimum, _smaller)
_of_two(np.maximum, _larger)
_of_two(np.add, operator.add)
_of_two(np.subtract, operator.sub)
_of_two(np.multiply, operator.mul)
_of_two(np.divide, operator.truediv)
_of_two(np.floor_divide, operator.floordiv)
_of_two(np.mod, operator.mod)
_of_two(np.power, operator.pow)
_of_two(np.equal, operator.eq)
_of_two(np.not_equal, operator.ne)
_of_two(np.less, operator.lt)
_of_two(np.less_equal, operator.le)
_of_two(np.greater, operator.gt)
_of_two(np.greater_equal, operator.ge)
_of_two(np.logical_and, lambda a, b: bool(a) and bool(b))
_of_two(np.logical_or, lambda a, b: bool(a) or bool(b))
_of_two(np.logical_xor, lambda a, b: bool(a) != bool(b))
_of_two(np.arctan2, lambda y, x: exact.atan2(_real(y), _real(x)))
_of_two(np.hypot, lambda x, y: math.hypot(_real(x), _real(y)))
_of_two(np.copysign, lambda x, y: math.copysign(_real(x), _real(y)))


@stands_for(np.float64)
def new_float64(value: Any = 0.0) -> Any:
    return each_of(as_float, value)


@stands_for(np.int64)
def new_int64(value: Any = 0) -> Any:
    return each_of(as_int, value)


@stands_for(np.float32)
def new_float32(value: Any = 0.0) -> Any:
    return each_of(as_single, value)


@stands_for(np.full)
def full(shape: Any, fill_value: Any, dtype: Any = None) -> Any:
    number = as_numpy(fill_value) if dtype is None else like(example_of(dtype), fill_value)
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
    return each_of(lambda x: like(x if dtype is None else example_of(dtype), fill_value), a)


@stands_for(np.zeros_like, np.empty_like)
def zeros_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 0, dtype)


@stands_for(np.ones_like)
def ones_like(a: Any, dtype: Any = None) -> Any:
    return full_like(a, 1, dtype)


@stands_for(np.eye, np.identity)
def identity(N: Any, dtype: Any = float) -> Any:
    made = new_array(2, as_index(N), as_index(N))
    made.fill_with(lambda row, column: like(example_of(dtype), row == column))
    return made


@stands_for(np.arange)
def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    low, high = (0, start) if stop is None else (start, stop)
    example = promoted(0, low, high, step) if dtype is None else example_of(dtype)
    made = new_array(1, 1, max(math.ceil((high - low) / step), 0))
    first = like(example, low)
    gap = like(example, low + step) - first  # which is how NumPy rounds a step such as 0.1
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


@stands_for(np.ravel)
def ravel(a: Any) -> Any:
    return as_array(a).ravel()


@stands_for(np.reshape)
def reshape(a: Any, shape: Any) -> Any:
    return as_array(a).reshape(shape)


@stands_for(np.transpose)
def transpose(a: Any) -> Any:
    return as_array(a).T


@stands_for(np.cumsum)
def cumsum(a: Any) -> Any:
    return as_array(a).cumsum()


@stands_for(np.argsort)
def argsort(a: Any) -> Any:
    return as_array(a).argsort()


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
    return (
        array[::-1, ::-1] if axis is None else array[:, ::-1] if position(axis, 2) else array[::-1]
    )


@stands_for(np.clip)
def clip(a: Any, a_min: Any, a_max: Any, out: Any = None) -> Any:
    if out is not None:
        return out.take_result(clip(a, a_min, a_max))
    if a_min is None or a_max is None:
        return each_of(_smaller, a, a_max) if a_min is None else each_of(_larger, a, a_min)
    return each_of(_clipped, a, a_min, a_max)


def _clipped(x: Any, low: Any, high: Any) -> Any:
    if low != low or high != high:
        give_up("a number is clipped to NaN")
    raised = low if x < low else x
    return promoted(high if raised > high else raised, x, low, high)


@stands_for(np.where)
def where(condition: Any, x: Any = None, y: Any = None) -> Any:
    if x is None:
        return nonzero(condition)
    if is_number(condition) and is_number(x) and is_number(y):
        unsupported("it calls np.where on plain numbers, which gives an array of no dimensions")
    return each_of(
        lambda test, one, other: promoted(one if test else other, one, other), condition, x, y
    )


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


@stands_for(np.round, np.around)
def round_all(a: Any, decimals: Any = 0) -> Any:
    return each_of(lambda x: rounded(x, decimals), a)


@stands_for(np.array_equal)
def array_equal(a1: Any, a2: Any) -> bool:
    one, other = as_array(a1), as_array(a2)
    return one.shape == other.shape and bool((one == other).all())


@stands_for(np.isclose)
def isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> Any:
    return each_of(
        lambda x, y: x == y or (is_finite(y) and abs(x - y) <= atol + rtol * abs(y)), a, b
    )


@stands_for(np.allclose)
def allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> bool:
    return bool(np.all(isclose(a, b, rtol, atol)))


@stands_for(np.linalg.norm)
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    array = as_array(x)
    if ord is not None and axis is None and array.ndim > 1:
        unsupported("it takes a matrix's norm of some order")
    return array.reduced(lambda line: _norm_of(line, 2 if ord is None else ord), axis, keepdims)


def _norm_of(line: Any, order: Any) -> Any:
    total = 0.0
    if order == 2:
        for number in line:
            total += as_float(number + 0.0) * as_float(number)
        return as_numpy(float_operation("sqrt", total))
    if order == math.inf:
        return as_numpy(as_float(abs(line).max()))
    if order != 0 and order != 1:
        give_up("a norm has an order other than 0, 1, 2 or infinity")
    for number in line:
        total += abs(as_float(number)) if order else as_float(number != 0)
    return as_numpy(total)


@stands_for(np.outer)
def outer(a: Any, b: Any) -> Any:
    return ravel(a)[:, None] * ravel(b)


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


def _as_part(value: Any) -> Any:
    return array_of((value,)) if is_number(value) else as_array(value)


def _joined(parts: Any, ndim: int) -> Any:
    """Put vectors end to end, or put arrays one below another as a matrix."""
    count, columns = 0, _as_part(parts[0]).columns
    example = as_numpy(False)
    for each in parts:
        part = _as_part(each)
        count += part.size if ndim == 1 else part.rows
        if ndim == 2 and part.columns != columns:
            raise ValueError
        if not part.size:
            example = promoted(example, zero_of(part.cells))
            if not has_tag(zero_of(part.cells), FLOAT):
                give_up("an empty array is joined to others")
        else:
            example = promoted(example, part.at(0, 0))
    made = new_array(1, 1, count) if ndim == 1 else new_array(2, count, columns)
    at = 0
    for each in parts:
        for number in _as_part(each).numbers():
            made.cells[at] = like(example, number)
            at += 1
    return made


@stands_for(np.concatenate)
def concatenate(arrays: Any, axis: Any = 0) -> Any:
    ndim = as_array(arrays[0]).ndim
    for each in arrays:
        if as_array(each).ndim != ndim:
            raise ValueError
    if ndim == 1 or axis is None:
        return _joined(arrays, 1)
    if position(axis, 2) == 0:
        return _joined(arrays, 2)
    return _joined([as_array(each).T for each in arrays], 2).T.copy()


@stands_for(np.append)
def append(arr: Any, values: Any, axis: Any = None) -> Any:
    return _joined((arr, values), 1) if axis is None else concatenate((arr, values), axis)


@stands_for(np.hstack)
def hstack(tup: Any) -> Any:
    return _joined(tup, 1) if _as_part(tup[0]).ndim == 1 else concatenate(tup, 1)


@stands_for(np.vstack)
def vstack(tup: Any) -> Any:
    return _joined(tup, 2)


@stands_for(np.stack)
def stack(arrays: Any, axis: Any = 0) -> Any:
    if as_array(arrays[0]).ndim > 1:
        unsupported("it has an array of more than two dimensions")
    rows = _joined(arrays, 2)
    return rows.T.copy() if position(axis, 2) else rows


@stands_for(np.column_stack)
def column_stack(tup: Any) -> Any:
    return stack(tup, 1)


@stands_for(np.delete)
def delete(arr: Any, obj: Any, axis: Any = None) -> Any:
    array = as_array(arr).numbers() if axis is None else as_array(arr)
    if axis is not None and axis != 0:
        give_up("columns are deleted from an array")
    is_kept = ones(len(array), bool)
    is_kept[obj] = False
    return array[is_kept]

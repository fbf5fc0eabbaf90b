"""NumPy's functions that act on each number of an array separately."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from neurolab.jit import exact_math as exact
from neurolab.jit.python.kinds import BOOL, FLOAT, SINGLE
from neurolab.jit.python.library.arrays import apply_to_each
from neurolab.jit.python.library.dtypes import cast_like, promoted
from neurolab.jit.python.library.maths import is_finite, is_infinite, is_nan, rounded
from neurolab.jit.python.primitives import (
    as_float,
    float_operation,
    give_up,
    has_tag,
    stands_for,
    unsupported,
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
        return apply_to_each(function, x)


def _of_two(original: Any, function: Callable[[Any, Any], Any]) -> None:
    @stands_for(original)
    def apply(x1: Any, x2: Any) -> Any:
        return apply_to_each(function, x1, x2)


def _of_a_float(original: Any, function: Callable[[float], float]) -> None:
    _of_one(original, lambda x: function(_real(x)))


def _rounding(original: Any, name: str) -> None:
    def apply(x: Any) -> Any:
        return float_operation(name, _real(x)) if has_tag(x, FLOAT) else promoted(x)

    _of_one(original, apply)


def _sign(x: Any) -> Any:
    if has_tag(x, BOOL):
        raise TypeError
    return cast_like(x, 1 if x > 0 else -1 if x < 0 else 0) if x == x else x


def _smaller(one: Any, other: Any) -> Any:
    return promoted(one if one < other or one != one else other, one, other)


def _larger(one: Any, other: Any) -> Any:
    return promoted(one if one > other or one != one else other, one, other)


for _name in exact.UNARY:
    _of_a_float(getattr(np, _name), getattr(exact, _name))
for _name in ("floor", "ceil", "trunc"):
    _rounding(getattr(np, _name), _name)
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


@stands_for(np.clip)
def clip(a: Any, a_min: Any, a_max: Any, out: Any = None) -> Any:
    if out is not None:
        return out.take_result(clip(a, a_min, a_max))
    if a_min is None:
        return apply_to_each(_smaller, a, a_max)
    if a_max is None:
        return apply_to_each(_larger, a, a_min)
    return apply_to_each(_clipped, a, a_min, a_max)


def _clipped(x: Any, low: Any, high: Any) -> Any:
    if low != low or high != high:
        give_up("a number is clipped to NaN")
    raised = low if x < low else x
    return promoted(high if raised > high else raised, x, low, high)


@stands_for(np.round, np.around)
def round_all(a: Any, decimals: Any = 0) -> Any:
    return apply_to_each(lambda x: rounded(x, decimals), a)


@stands_for(np.isclose)
def isclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> Any:
    def are_close(x: Any, y: Any) -> Any:
        return x == y or (is_finite(y) and abs(x - y) <= atol + rtol * abs(y))

    return apply_to_each(are_close, a, b)


@stands_for(np.allclose)
def allclose(a: Any, b: Any, rtol: Any = 1e-5, atol: Any = 1e-8) -> bool:
    return bool(np.all(isclose(a, b, rtol, atol)))

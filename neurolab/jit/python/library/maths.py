"""The `math` module, powers and rounding. Each gives up where Python would raise an error."""

import math
from collections.abc import Callable
from typing import Any

from neurolab.jit import exact_math as exact
from neurolab.jit.python.kinds import BOOL, FLOAT, NUMPY, SINGLE
from neurolab.jit.python.primitives import (
    as_float,
    as_index,
    as_int,
    as_numpy,
    bits_of,
    float_from_bits,
    float_operation,
    give_up,
    has_tag,
    is_known,
    stands_for,
    unsupported,
    wrapping,
)
from neurolab.jit.sigmoid import power_of_two

_SMALLEST_NORMAL = 2.0**-1022
_EXPONENT_SHIFTER = 2.0**52 + 1023
_POWERS_OF_TEN = tuple(10.0**digits for digits in range(23))  # all that a float holds exactly


@stands_for(math.isnan)
def is_nan(x: Any) -> bool:
    return as_float(x) != as_float(x)


@stands_for(math.isinf)
def is_infinite(x: Any) -> bool:
    return float_operation("fabs", x) == math.inf


@stands_for(math.isfinite)
def is_finite(x: Any) -> bool:
    return float_operation("fabs", x) < math.inf


def _checked(function: Callable[[float], float]) -> Callable[[Any], float]:
    def call(x: Any) -> float:
        result = function(as_float(x))
        if not is_finite(result) and not is_nan(x) and (is_finite(x) or is_nan(result)):
            raise ValueError
        return result

    return call


for _name in exact.UNARY:
    stands_for(getattr(math, _name))(_checked(getattr(exact, _name)))
_natural_log = _checked(exact.log)


@stands_for(math.log)
def logarithm(x: Any, base: Any = None) -> float:
    return _natural_log(x) if base is None else _natural_log(x) / _natural_log(base)


@stands_for(math.sqrt)
def square_root(x: Any) -> float:
    if as_float(x) < 0.0:
        raise ValueError
    return float_operation("sqrt", x)


@stands_for(math.atan2)
def angle_of(y: Any, x: Any) -> float:
    return exact.atan2(as_float(y), as_float(x))


@stands_for(math.hypot)
def length_of(*sides: Any) -> float:
    total = 0.0
    for side in sides:
        total += as_float(side) * as_float(side)
    return float_operation("sqrt", total)


@stands_for(math.dist)
def distance(p: Any, q: Any) -> float:
    total = 0.0
    for one, other in zip(p, q, strict=True):
        gap = as_float(one) - as_float(other)
        total += gap * gap
    return float_operation("sqrt", total)


@stands_for(math.fabs)
def size_of(x: Any) -> float:
    return float_operation("fabs", x)


@stands_for(math.copysign)
def with_sign(x: Any, y: Any) -> float:
    return float_operation("copysign", x, y)


def _rounding(original: Any, name: str) -> None:
    @stands_for(original)
    def apply(x: Any) -> int:
        if has_tag(x, FLOAT):
            return as_int(float_operation(name, x))
        return as_int(x)


_rounding(math.floor, "floor")
_rounding(math.ceil, "ceil")


@stands_for(math.trunc)
def whole_part(x: Any) -> int:
    return as_int(x)


@stands_for(math.degrees)
def in_degrees(x: Any) -> float:
    return as_float(x) * (180.0 / math.pi)


@stands_for(math.radians)
def in_radians(x: Any) -> float:
    return as_float(x) * (math.pi / 180.0)


@stands_for(math.fmod)
def float_remainder(x: Any, y: Any) -> float:
    if y == 0 or is_infinite(x):
        raise ValueError
    return float_operation("fmod", x, y)


@stands_for(math.remainder)
def nearest_remainder(x: Any, y: Any) -> float:
    size = size_of(y)
    below = float_remainder(size_of(x), size)
    above = size - below
    if below == above:  # halfway, so the even multiple wins
        below -= 2.0 * float_operation("fmod", 0.5 * (size_of(x) - below), size)
    return with_sign(1.0, x) * (-above if above < below else below)


@stands_for(math.isclose)
def is_close(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> bool:
    one, other = as_float(a), as_float(b)
    if one == other or is_infinite(one) or is_infinite(other):
        return one == other
    gap = size_of(one - other)
    return bool(gap <= size_of(rel_tol * one) or gap <= size_of(rel_tol * other) or gap <= abs_tol)


@stands_for(math.gcd)
def common_divisor(a: Any, b: Any) -> int:
    one, other = abs(as_index(a)), abs(as_index(b))
    while other:
        one, other = other, one % other
    return one


@stands_for(math.prod)
def product_of(iterable: Any, *, start: Any = 1) -> Any:
    product = start
    for item in iterable:
        product = product * item
    return product


@stands_for(math.ldexp)
def scaled(x: Any, exponent: Any) -> float:
    if not -1022 <= exponent <= 1023:
        give_up("a number is scaled by a very large power of two")
    result = as_float(x) * float_from_bits((as_index(exponent) + 1023) << 52)
    if is_infinite(result) and is_finite(x):
        raise OverflowError
    return result


@stands_for(power_of_two)
def _power_of_two(whole: Any) -> float:
    """Adding 2⁵² leaves the biased exponent in the low bits, with no conversion to an integer."""
    return float_from_bits(wrapping("shl", bits_of(whole + _EXPONENT_SHIFTER), 52))


@stands_for(math.frexp)
def fraction_and_exponent(x: Any) -> tuple[float, int]:
    number, shift = as_float(x), 0
    if number == 0.0 or not is_finite(number):
        return number, 0
    if size_of(number) < _SMALLEST_NORMAL:
        number, shift = number * (1 << 60), 60
    bits = bits_of(number)
    return float_from_bits(bits & ~(0x7FF << 52) | 1022 << 52), (bits >> 52 & 0x7FF) - 1022 - shift


@stands_for(math.pow)
def float_power(base: Any, exponent: Any) -> float:
    result = _unchecked_power(base, exponent)
    if not is_finite(result) and is_finite(base) and is_finite(exponent):
        raise ValueError  # or else the answer is a complex number
    return result


def _unchecked_power(base: Any, exponent: Any) -> float:
    if is_known(exponent) and exponent == 2:
        return as_float(base) * as_float(base)
    return exact.power(as_float(base), as_float(exponent))


def power(base: Any, exponent: Any) -> Any:
    """Return `base ** exponent` for two numbers."""
    is_numpy = has_tag(base, NUMPY) or has_tag(exponent, NUMPY)
    if has_tag(base, SINGLE) or has_tag(exponent, SINGLE):
        unsupported("it calculates with float32, and compiled code uses float64")
    if has_tag(base, FLOAT) or has_tag(exponent, FLOAT):
        if is_numpy:
            return as_numpy(_unchecked_power(base, exponent))
        return float_power(base, exponent)
    is_logical = has_tag(base, BOOL) and (has_tag(base, NUMPY) or has_tag(exponent, BOOL))
    if is_numpy and (exponent < 0 or is_logical):
        give_up("NumPy's truth values or whole numbers are raised to a power that they do not take")
    if exponent < 0:
        return float_power(base, exponent)
    result = _whole_power(as_int(base), as_int(exponent))
    return as_numpy(result) if is_numpy else result


def _whole_power(base: int, exponent: int) -> int:
    if is_known(exponent) and exponent == 2:
        return base * base
    result = 1
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def rounded(number: Any, ndigits: Any) -> Any:
    """Return `round(number, ndigits)`."""
    digits = as_index(ndigits)
    if has_tag(number, SINGLE):
        unsupported("it calculates with float32, and compiled code uses float64")
    if not has_tag(number, FLOAT):
        if digits < 0 or has_tag(number, BOOL):
            return _rounded_whole(number, digits)
        return as_numpy(as_int(number)) if has_tag(number, NUMPY) else as_int(number)
    if not 0 <= digits < len(_POWERS_OF_TEN):
        give_up("a float is rounded to tens, or to very many digits")
    x, factor = as_float(number), _POWERS_OF_TEN[digits]
    product = x * factor
    whole = float_operation("roundeven", product)
    if has_tag(number, NUMPY):
        return as_numpy(whole / factor)
    if not size_of(product) < 2**52:
        if is_finite(x) and float_operation("floor", x) != x:
            give_up("a float is rounded to more digits than it has")
        return x
    # Python rounds the exact product. That matters only where the rounded one looks like a tie.
    error = exact.product_error(x, factor)
    if size_of(product - whole) == 0.5 and error != 0.0:
        whole = with_sign(product + with_sign(0.5, error), x)
    return whole / factor


def _rounded_whole(number: Any, digits: int) -> Any:
    if has_tag(number, NUMPY):
        give_up("one of NumPy's whole numbers is rounded to tens")
    unit = _whole_power(10, max(-digits, 0))
    count, rest = divmod(as_int(number), unit)
    return unit * (count + (2 * rest > unit or (2 * rest == unit and count % 2 == 1)))

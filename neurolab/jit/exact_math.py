"""`math` for users' worlds, in float64 from arithmetic alone: the system's differs by machine.

Each is within a few parts in 1e14, and gives NaN or infinity where `math` would raise. They are
plain Python, so the same code serves both compiled worlds and the Python that those are checked by.
"""

import math
from collections.abc import Callable
from typing import TypeVar

from neurolab.jit import scalar_math

_Function = TypeVar("_Function", bound=Callable[..., float])

SHARED: set[Callable[..., float]] = set()  # the functions that are marked `@shared`

UNARY = (
    "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh",
    "exp", "expm1", "log", "log2", "log10", "log1p",
)  # fmt: skip

_exp = scalar_math.exp.py_func  # type: ignore[attr-defined]
_LN2_REST = 2.3190468138462996e-17  # what the float nearest to log(2) lacks
_SPLITTER = 2.0**27 + 1
_LN2, _LN10 = 0.6931471805599453, 2.302585092994046
_RIGHT_ANGLE = math.pi / 2
# A right angle in three parts. The first two are short, so that whole multiples of them are exact.
_RIGHT_HIGH = math.floor(_RIGHT_ANGLE * 2**24) / 2**24
_RIGHT_MIDDLE = _RIGHT_ANGLE - _RIGHT_HIGH
_RIGHT_LOW = 6.123233995736766e-17
_SMALL = 0.78  # angles that need no turns taken off
_SIN = tuple((-1) ** n / math.factorial(2 * n + 1) for n in range(8))
_COS = tuple((-1) ** n / math.factorial(2 * n) for n in range(8))
_ODD_INVERSES = tuple(1 / (2 * n + 1) for n in range(8))
_ATAN_OF_EIGHTHS = (  # correctly rounded, which the system's atan need not be
    0.0,
    0.12435499454676144,
    0.24497866312686414,
    0.35877067027057225,
    0.4636476090008061,
    0.5585993153435624,
    0.6435011087932844,
    0.7188299996216245,
    0.7853981633974483,
)


def shared(function: _Function) -> _Function:
    """Mark a function of floats to be compiled once and not inlined. It must never fail."""
    SHARED.add(function)
    return function


def _series(terms: tuple[float, ...], x: float) -> float:
    """Evaluate a polynomial of eight terms, in pairs so that the processor can overlap them."""
    square = x * x
    low = (terms[0] + terms[1] * x) + (terms[2] + terms[3] * x) * square
    high = (terms[4] + terms[5] * x) + (terms[6] + terms[7] * x) * square
    return low + high * (square * square)


def _sin_of_quarter_turns_and(quarters: int, angle: float) -> float:
    if not abs(angle) < 1e15:
        return math.nan
    more = math.floor(angle * (1 / _RIGHT_ANGLE) + 0.5)
    rest = angle - more * _RIGHT_HIGH - more * _RIGHT_MIDDLE - more * _RIGHT_LOW
    quarters += more
    value = _series(_COS, rest * rest) if quarters & 1 else rest * _series(_SIN, rest * rest)
    return -value if quarters & 2 else value


@shared
def sin(x: float) -> float:
    return x * _series(_SIN, x * x) if abs(x) < _SMALL else _sin_of_quarter_turns_and(0, x)


@shared
def cos(x: float) -> float:
    return _series(_COS, x * x) if abs(x) < _SMALL else _sin_of_quarter_turns_and(1, x)


@shared
def tan(x: float) -> float:
    return sin(x) / cos(x)


@shared
def atan2(y: float, x: float) -> float:
    if x != x or y != y:
        return math.nan
    small, large = min(abs(x), abs(y)), max(abs(x), abs(y))
    slope = 0.0 if small == 0 else 1.0 if small == large else small / large
    eighths = int(8 * slope + 0.5)
    rest = (slope - eighths / 8) / (1 + slope * (eighths / 8))
    angle = _ATAN_OF_EIGHTHS[eighths] + rest * _series(_ODD_INVERSES, -rest * rest)
    if abs(y) > abs(x):
        angle = _RIGHT_ANGLE - angle
    if math.copysign(1.0, x) < 0:
        angle = math.pi - angle
    return math.copysign(angle, y)


@shared
def atan(x: float) -> float:
    return atan2(x, 1.0)


def _other_side(x: float) -> float:
    """Return the third side of a right triangle whose longest is 1."""
    return math.sqrt((1 - x) * (1 + x)) if abs(x) <= 1 else math.nan


@shared
def asin(x: float) -> float:
    return atan2(x, _other_side(x))


@shared
def acos(x: float) -> float:
    return atan2(_other_side(x), x)


@shared
def exp(x: float) -> float:
    if not abs(x) <= 700:
        return 0.0 if x < 0 else x * math.inf
    return _exp(x)


def _split_log(x: float) -> tuple[float, float]:
    """Return `whole` and `rest` such that x is 2**whole · exp(rest)."""
    if not 0 < x < math.inf:
        return 0.0, -math.inf if x == 0 else x if x > 0 else math.nan
    fraction, whole = math.frexp(x)
    if fraction < math.sqrt(0.5):
        fraction, whole = 2 * fraction, whole - 1
    ratio = (fraction - 1) / (fraction + 1)
    return float(whole), 2 * ratio * _series(_ODD_INVERSES, ratio * ratio)


def product_error(a: float, b: float) -> float:
    """Return what the rounded product of two floats lacks, exactly, by Dekker's method."""
    a_high, b_high = a * _SPLITTER - (a * _SPLITTER - a), b * _SPLITTER - (b * _SPLITTER - b)
    a_low, b_low = a - a_high, b - b_high
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low


def _sum_error(a: float, b: float) -> float:
    b_part = (a + b) - a
    return (a - ((a + b) - b_part)) + (b - b_part)


def _fine_log(x: float) -> tuple[float, float]:
    """Return the logarithm of a positive float as two floats, whose sum has some 20 digits."""
    fraction, whole = math.frexp(x)
    if fraction < math.sqrt(0.5):
        fraction, whole = 2 * fraction, whole - 1
    below = fraction + 1
    ratio = (fraction - 1) / below
    lack = (fraction - 1) - ratio * below - product_error(ratio, below)
    ratio_rest = (lack - ratio * _sum_error(fraction, 1.0)) / below
    square, tail = ratio * ratio, 0.0
    for odd in range(29, 3, -2):
        tail = (tail + 1 / odd) * square
    cube = square * ratio
    cube_rest = product_error(square, ratio) + product_error(ratio, ratio) * ratio
    third = cube / 3
    third_rest = (cube - 3 * third - product_error(third, 3.0) + cube_rest) / 3
    turns, series = whole * _LN2, 2 * (ratio + third)
    rest = 2 * (_sum_error(ratio, third) + third_rest + cube * tail + ratio_rest / (1 - square))
    rest += _sum_error(turns, series) + product_error(float(whole), _LN2) + whole * _LN2_REST
    return turns + series, rest


def _is_whole(x: float) -> bool:
    return abs(x) < 2.0**62 and x == math.floor(x)


@shared
def log(x: float) -> float:
    """Return log(x), correctly rounded for a whole number so that `int(log(n, b))` is Python's."""
    if x > 1 and _is_whole(x):
        high, low = _fine_log(x)
        return high + low
    whole, rest = _split_log(x)
    return whole * _LN2 + rest


@shared
def log2(x: float) -> float:
    whole, rest = _split_log(x)
    return whole + rest / _LN2


@shared
def log10(x: float) -> float:
    """Return log10(x), which is exact for a power of ten so that digits can be counted."""
    result = log(x) / _LN10
    if not abs(result) < 400:
        return result
    nearest = float(math.floor(result + 0.5))
    return nearest if power(10.0, nearest) == x else result


@shared
def power(base: float, exponent: float) -> float:
    if exponent == 2:
        return base * base
    if exponent == 0.5:
        return math.sqrt(base) + 0.0 if base >= 0 else math.nan
    if base == 1:
        return 1.0
    if not (abs(exponent) < 2**31 and _is_whole(exponent)):
        return _fractional_power(base, exponent)
    result, left = 1.0, int(abs(exponent))
    while left:
        if left & 1:
            result *= base
        base, left = base * base, left >> 1
    if exponent >= 0:
        return result
    return 1 / result if result else math.copysign(math.inf, result)


def _fractional_power(base: float, exponent: float) -> float:
    result = exp(exponent * log(base))
    if not 0.5 < result < 2.0**52 or abs(result - round(result)) > 1e-12 * result:
        return result
    # A root that is all but whole is often cut off by `int`, so its last digit must be right.
    nearest = float(round(result))
    (high, low), (nearest_high, nearest_low) = _fine_log(base), _fine_log(nearest)
    gap = (
        exponent * high
        - nearest_high
        + (product_error(exponent, high) + exponent * low - nearest_low)
    )
    return nearest + nearest * gap


@shared
def expm1(x: float) -> float:
    if abs(x) < 0.01:
        return x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4 * (1 + x / 5 * (1 + x / 6)))))
    return exp(x) - 1


@shared
def log1p(x: float) -> float:
    rounded = 1 + x
    return x if rounded == 1 or x == math.inf else log(rounded) * (x / (rounded - 1))


@shared
def sinh(x: float) -> float:
    return (expm1(x) - expm1(-x)) / 2


@shared
def cosh(x: float) -> float:
    return (exp(x) + exp(-x)) / 2


@shared
def tanh(x: float) -> float:
    less_one = expm1(-2 * abs(x))
    return math.copysign(less_one / (less_one + 2), x)

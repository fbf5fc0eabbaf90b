"""Mathematical functions of SIMD lanes, built from exactly rounded operations alone."""

import math

import numpy as np

from neurolab.jit.kernels import inline
from neurolab.jit.lanes import (
    Lanes,
    any_lane,
    exponent_of,
    floor,
    fma,
    low_bits_to_exponent,
    maximum,
    minimum,
    where,
)

_LOG2_E = 1.4426950408889634
# Adding this rounds to a whole number, and leaves that plus the exponent's bias in the low bits.
_ROUNDER = 1.5 * 2**23 + 127
# π as the sum of three float32 numbers, so that many turns can be taken off with little error.
_PI_HIGH = float(np.float32(math.pi))
_PI_MIDDLE = float(np.float32(math.pi - _PI_HIGH))
_PI_LOW = math.pi - _PI_HIGH - _PI_MIDDLE
_TAN_22_5, _TAN_67_5 = math.sqrt(2) - 1, math.sqrt(2) + 1


@inline
def clamp(x: Lanes, low: Lanes, high: Lanes) -> Lanes:
    return minimum(maximum(x, low), high)


@inline
def _split_exp_of_minus(x: Lanes) -> tuple[Lanes, Lanes]:
    """Return two factors of exp(-x): 2 to a fractional power, and 2 to a whole power."""
    rounded = fma(x, -_LOG2_E, _ROUNDER)
    rest = fma(x, -_LOG2_E, _ROUNDER - rounded)
    series = fma(fma(rest, 0.00132186725, 0.00967169794), rest, 0.0555089295)  # fitted on ±0.5
    series = fma(fma(fma(series, rest, 0.24022238), rest, 0.693146856), rest, 1.0)
    return series, low_bits_to_exponent(rounded)


@inline
def sigmoid(x: Lanes) -> Lanes:
    """Return 1 / (1 + exp(-x)), within 2e-7."""
    series, power = _split_exp_of_minus(clamp(x, -40.0, 40.0))
    return 1.0 / fma(series, power, 1.0)


@inline
def exp(x: Lanes) -> Lanes:
    """Return exp(x) within two parts in a million. x is first clamped to between -80 and 80."""
    series, power = _split_exp_of_minus(clamp(-x, -80.0, 80.0))
    return series * power


@inline
def log(x: Lanes) -> Lanes:
    """Return log(x) for x from 1e-37 to 1e37, as whole · ln 2 + 2 · atanh((rest-1) / (rest+1))."""
    whole = exponent_of(x * 1.41421356)
    rest = x * low_bits_to_exponent(_ROUNDER - whole)
    ratio = (rest - 1.0) / (rest + 1.0)
    square = ratio * ratio
    series = fma(fma(fma(square, 2 / 7, 2 / 5), square, 2 / 3), square, 2.0)
    return fma(whole, 1 / _LOG2_E, ratio * series)


@inline
def tanh(x: Lanes) -> Lanes:
    return fma(sigmoid(x + x), 2.0, -1.0)


@inline
def sin_cos(angle: Lanes) -> tuple[Lanes, Lanes]:
    """Return the sine and the cosine, within 1e-5 for angles up to ±1e8 radians."""
    is_wide = abs(angle) > math.pi / 2
    if not any_lane(is_wide):
        return upright_sin_cos(angle)
    # Twice, because a large count of turns is itself rounded.
    near = _less_half_turns(angle, 2.0 * floor(fma(angle, 0.5 / math.pi, 0.5)))
    half_turns = floor(fma(near, 1 / math.pi, 0.5))
    near = clamp(_less_half_turns(near, half_turns), -math.pi / 2, math.pi / 2)
    is_flipped = is_wide & (half_turns > 2.0 * floor(0.5 * half_turns))
    sin, cos = upright_sin_cos(where(is_wide, near, angle))
    return where(is_flipped, -sin, sin), where(is_flipped, -cos, cos)


@inline
def _less_half_turns(angle: Lanes, count: Lanes) -> Lanes:
    return fma(count, -_PI_LOW, fma(count, -_PI_MIDDLE, fma(count, -_PI_HIGH, angle)))


@inline
def upright_sin_cos(angle: Lanes) -> tuple[Lanes, Lanes]:
    """Return the sine and the cosine more quickly, for angles of at most a right angle."""
    square = angle * angle
    sin = fma(fma(square, 1 / 362880, -1 / 5040), square, 1 / 120)
    sin = fma(fma(sin, square, -1 / 6), square, 1.0) * angle
    cos = fma(fma(square, -1 / 3628800, 1 / 40320), square, -1 / 720)
    return sin, fma(fma(fma(cos, square, 1 / 24), square, -0.5), square, 1.0)


@inline
def slope_angle(rise: Lanes, run: Lanes) -> Lanes:
    """Return atan(rise / run) within 3e-7, for a positive run."""
    # Turning by 45° or 90° first leaves an angle within ±22.5°, where the series is short.
    size = abs(rise)
    is_steep, is_shallow = size > _TAN_67_5 * run, size < _TAN_22_5 * run
    turned = where(is_steep, math.pi / 2, where(is_shallow, 0.0, math.pi / 4))
    up = where(is_steep, -run, where(is_shallow, size, size - run))
    slope = up / where(is_steep, size, where(is_shallow, run, size + run))
    square = slope * slope
    series = fma(fma(fma(square, 1 / 13, -1 / 11), square, 1 / 9), square, -1 / 7)
    series = fma(fma(fma(series, square, 1 / 5), square, -1 / 3), square, 1.0)
    angle = fma(series, slope, turned)
    return where(rise < 0.0, -angle, angle)

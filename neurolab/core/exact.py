"""exp and log for kernels, from arithmetic alone: the system's differ between machines."""

import math

from neurolab.core.kernels import inline

_LN2 = 0.6931471805599453


@inline
def exp(x: float) -> float:
    x = min(max(x, -700.0), 700.0)
    whole = math.floor(x / _LN2 + 0.5)
    rest = x - whole * _LN2
    series = 1.0
    for term in range(12, 0, -1):
        series = 1.0 + series * (rest * (1.0 / term))
    return math.ldexp(series, whole)


@inline
def log(x: float) -> float:
    """For x > 0, by the series of 2 artanh((m - 1) / (m + 1)) on the mantissa m."""
    mantissa, exponent = math.frexp(x)
    ratio = (mantissa - 0.7071067811865476) / (mantissa + 0.7071067811865476)
    series = 0.0
    for term in range(15, 0, -2):
        series = series * (ratio * ratio) + 1.0 / term
    return 2.0 * ratio * series + (exponent - 0.5) * _LN2

"""An exp for kernels, built from arithmetic alone because the system's differs by machine."""

import math

from neurolab.jit.kernels import inline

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

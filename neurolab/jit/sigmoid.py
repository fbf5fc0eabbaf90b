"""The logistic function and an exp for users' code. Python and compiled code get the same bits."""

_LOG2_E, _LN2 = 1.4426950408889634, 0.6931471805599453
_ROUNDER = 1.5 * 2.0**52  # adding this and taking it away again rounds to a whole number
WIDEST = 700.0


def power_of_two(whole: float) -> float:
    """Return 2 to the power of a whole number from -1022 to 1023, which is given as a float."""
    return float(2.0**whole)


def sigmoid(x: float) -> float:
    """Return 1 / (1 + exp(-x)), which rises from 0 to 1.

    Unlike that formula it never overflows, and it is quicker in a compiled brain.

    Example:
        print(neurolab.sigmoid(0.0))
    """
    power = -float(x)
    power = WIDEST if power > WIDEST else power
    power = -WIDEST if power < -WIDEST else power
    scale, above, below = _factors_of_exp(power)
    return below / (below + scale * above)


def quick_exp(x: float) -> float:
    """Return exp(x), for x up to `WIDEST`, with a third of the arithmetic of `exact_math.exp`.

    Both are within a few parts in 1e14, but their last bits differ. So this one serves users'
    brains, and worlds keep the bits with which their runs were stored.
    """
    if x < -WIDEST:
        return 0.0
    scale, above, below = _factors_of_exp(x)
    return scale * above / below


def _factors_of_exp(x: float) -> tuple[float, float, float]:
    """Return `scale`, `above` and `below` such that exp(x) is scale × above / below."""
    whole = (x * _LOG2_E + _ROUNDER) - _ROUNDER
    rest = x - whole * _LN2
    # Padé's approximation gives exp(rest) as (even + odd) / (even - odd).
    square = rest * rest
    even = 1.0 + square * (1 / 9 + square * (1 / 1008))
    odd = rest * (0.5 + square * (1 / 72 + square * (1 / 30240)))
    return power_of_two(whole), even + odd, even - odd

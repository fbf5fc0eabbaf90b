"""The logistic function for users' code. As Python or compiled, it gives the same bits."""

_LOG2_E, _LN2 = 1.4426950408889634, 0.6931471805599453
_ROUNDER = 1.5 * 2.0**52  # adding this and taking it away again rounds to a whole number
_WIDEST = 700.0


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
    power = _WIDEST if power > _WIDEST else power
    power = -_WIDEST if power < -_WIDEST else power
    whole = (power * _LOG2_E + _ROUNDER) - _ROUNDER
    rest = power - whole * _LN2
    # Padé's approximation gives exp(rest) as (even + odd) / (even - odd), so one division will do.
    square = rest * rest
    even = 1.0 + square * (1 / 9 + square * (1 / 1008))
    odd = rest * (0.5 + square * (1 / 72 + square * (1 / 30240)))
    return (even - odd) / ((even - odd) + power_of_two(whole) * (even + odd))

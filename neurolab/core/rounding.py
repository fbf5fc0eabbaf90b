"""Numbers as people read them. Files, tables and reports keep more digits."""

import math


def rounded(value: float, digits: int = 3) -> str:
    """Return a number to a few significant digits, such as "0.0123", "87.7" or "12,346"."""
    if math.isfinite(value) and 10**digits - 0.5 <= abs(value) < 1e9:
        return f"{value:,.0f}"
    return f"{value:z.{digits}g}"


def at_a_glance(value: float, digits: int = 3) -> str:
    """Return a number as `rounded` does, but as "about 0" if it is so small as to need an exponent.

    Use this only for a headline, whose exact figure is given nearby.
    """
    return "about 0" if 0 < abs(value) < 1e-4 else rounded(value, digits)


def percent(share: float) -> str:
    """Return a share as a whole percentage, but never round it to all or to nothing."""
    if 0.99 < share < 1:
        return f"{min(share, 0.999):.1%}"
    if 0 < share < 0.01:
        return f"{max(share, 0.001):.1%}"
    return f"{share:.0%}"

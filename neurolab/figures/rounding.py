"""Numbers as people read them."""

import math


def rounded(value: float, digits: int = 3) -> str:
    """Write a number to a few significant digits, with a real minus sign.

    Whole digits are never dropped, and an exponent appears only for very large or small numbers.
    """
    size = abs(value)
    if math.isfinite(size) and 10 ** (digits - 1) <= size < 1e7:
        text = f"{value:,.0f}"
    else:
        text = f"{value:z.{digits}g}"
    return "−" + text[1:] if text.startswith("-") else text

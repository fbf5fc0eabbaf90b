"""The number that stands for each category of a column, in exported code."""

import math
from collections.abc import Sequence
from itertools import count


def category_codes(categories: Sequence[str]) -> tuple[float, ...]:
    """Return the number that a program passes for each category.

    A category that is written as a number, such as grade 5, is that number, exactly as in the
    table. The others count up from 0 or, in a column that has both sorts, from above the numbers.
    """
    codes: list[float | None] = []
    for number in map(_number_in, categories):
        codes.append(None if number in codes else number)  # 07 and 7 must stay apart
    highest = max((code for code in codes if code is not None), default=-1)
    spare = count(math.floor(highest) + 1)
    return tuple(float(next(spare)) if code is None else code for code in codes)


def _number_in(word: str) -> float | None:
    try:
        number = float(word)
    except ValueError:
        return None
    # Python also reads "1_2" and "inf" as numbers, and a longer number would be rounded.
    return number if "_" not in word and abs(number) < 1e15 else None

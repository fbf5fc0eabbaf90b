"""Long lists of whole numbers as text, which `numbersIn` in resources/web/page.js reads.

The digits are those of Google's encoded polylines. A number from -16 to 15 takes one character, so
the text is shorter than JSON's, and is much quicker to write and to compress.
"""

import numpy as np
from numpy.typing import ArrayLike

_DIGIT_BITS = 5
_GOES_ON = 1 << _DIGIT_BITS  # is added to every digit of a number but its last
_FIRST_CHARACTER = 63


def numbers_as_text(numbers: ArrayLike) -> str:
    """Write each number's digits, the lowest first. The lowest bit of all is the sign."""
    signed = np.ravel(np.asarray(numbers, np.int64))
    rest = (signed << 1) ^ (signed >> 63)
    lengths = np.ones(len(rest), np.int64)
    for bits in range(_DIGIT_BITS, int(rest.max(initial=0)).bit_length(), _DIGIT_BITS):
        lengths += rest >= 1 << bits
    digits, places = np.empty(lengths.sum(), np.uint8), lengths.cumsum() - lengths
    while len(rest):
        goes_on = rest >= _GOES_ON
        digits[places] = _FIRST_CHARACTER + (rest & (_GOES_ON - 1)) + _GOES_ON * goes_on
        rest, places = rest[goes_on] >> _DIGIT_BITS, places[goes_on] + 1
    return digits.tobytes().decode()


def differences_as_text(numbers: ArrayLike) -> str:
    """Write by how much each number exceeds the one before it. `sumsIn` reads this."""
    return numbers_as_text(np.diff(np.asarray(numbers, np.int64), prepend=0))

"""The ways in which a table says that it has no value: marks such as NA, and codes such as -999."""

import re
from collections.abc import Collection

import numpy as np

from neurolab.files.tables.cells import Cells

# In a column of words, "none" is a word like any other.
MISSING = frozenset(
    {"", "-", "--", "–", "—", ".", "..", "...", "…", "?", "na", "n/a", "n.a.", "<na>", "nan", "nat"}
    | {"null", "\\n", "#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
NO_NUMBER = MISSING | {"none", "missing", "unknown", "nil", "nd", "n.d.", "inf", "-inf", "*", ":"}

_ANSWERS = frozenset({"yes", "no", "true", "false"})
_LONGEST_ABBREVIATION = 5
_USUAL_CODES = (-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -99999, 999, 999.9, 9999, 99999)
_NINES = re.compile(r"9{2,}(?:\.9+)?|9+[78]|8{3,}|32767|65535")
_MOST_CODES = 3  # at one end of a column's range, as in -7, -8 and -9 for three kinds of no answer
_FEWEST_READINGS = 10  # different ones; with fewer, the column may be a scale such as -1, 0, 1


def may_be_values(cells: Cells) -> np.ndarray:
    """Say of each cell whether it might be a number or a date, rather than a missing value."""
    may_be = cells.end_with(b"0123456789")  # as no mark of a missing value does
    others, places = cells[np.flatnonzero(~may_be)].distinct()
    may_be[~may_be] = np.array([cell.lower() not in NO_NUMBER for cell in others], bool)[places]
    return may_be


def is_like_the_categories(mark: str, words: Collection[str]) -> bool:
    """Say whether text such as NA is a real category in this column, and not a missing value.

    NA is a region beside EU and APAC, Na is an element beside K and Ca, and - is a sign beside +.
    """
    if not words or any(word.lower() in _ANSWERS for word in words):
        return False
    if mark in ("-", "--"):
        return "+" in words
    is_same_case = {"NA": str.isupper, "Na": str.istitle}.get(mark)
    longest = _LONGEST_ABBREVIATION if mark == "NA" else 2
    return (
        is_same_case is not None
        and all(word.isalpha() and is_same_case(word) and len(word) <= longest for word in words)
        and any(len(word) > 1 for word in words)
    )


def code_for_no_reading(values: np.ndarray) -> float | None:
    """Return a value that looks like a code for a missing reading, if the column has one.

    Such a code lies at one end of the column's range, far from the real readings. It is a usual
    one, such as -999, or else it is repeated exactly where real readings vary.
    """
    levels, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    is_usual = np.isin(levels, _USUAL_CODES)
    for code in levels[is_usual]:
        if _is_far(code, levels[~is_usual]):
            return float(code)
    for codes in range(1, _MOST_CODES + 1):
        if len(levels) < codes + _FEWEST_READINGS:
            break
        lowest, highest = slice(codes), slice(-codes, None)
        for end, readings in ((lowest, levels[codes:]), (highest, levels[:-codes])):
            codes_here = zip(levels[end], counts[end], strict=True)
            if all(
                _may_be_code(*each, counts) and _is_far(each[0], readings) for each in codes_here
            ):
                return float(levels[end][0])
    return None


def _may_be_code(value: float, count: int, all_counts: np.ndarray) -> bool:
    """Say whether people would choose a number as a code, and whether it is repeated like one."""
    if value == -1:  # a scale may simply begin there
        return count > 2 * np.median(all_counts)
    is_round_negative = value == round(value) < 0 and count >= all_counts.sum() / 200
    return count > 1 and (is_round_negative or bool(_NINES.fullmatch(f"{abs(value):.10g}")))


def _is_far(code: float, readings: np.ndarray) -> bool:
    """Say whether a suspected missing-value code, such as -999, is far from the sorted readings.

    It is far if it lies beyond them by more than twice their range. A negative value below readings
    that are never negative also counts, unless it is just their next step down.
    """
    if len(readings) < 2:
        return False
    low, high = readings[0], readings[-1]
    is_next_step = low - code <= 2 * np.median(np.diff(readings)) and code != -1
    return max(low - code, code - high) > 2 * (high - low) or (code < 0 <= low and not is_next_step)

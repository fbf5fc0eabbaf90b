"""Reading cells as numbers, with a decimal point or comma, a currency, a unit or a time of day."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from neurolab.files.tables import scanning
from neurolab.files.tables.cells import Cells

_SPACES = " \u00a0\u202f'’"  # all are used between thousands


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{thousands}{_SPACES}][0-9]{{3}})+)"
    return re.compile(
        rf"[-+−]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    )


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PLAIN = {
    ".": str.maketrans("−", "-", _SPACES + ","),
    ",": str.maketrans("−,", "-.", _SPACES + "."),
}


def is_number(cell: str) -> bool:
    return fits_mark(cell, ".") or fits_mark(cell, ",")


_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₩₽₺]|(?:USD|EUR|GBP|CHF|JPY|CAD|AUD|INR|CNY)\s)"
_AMOUNT = re.compile(
    rf"(?P<bracket>\(\s*)?(?P<sign>[-+−–])?(?P<before>{_CURRENCY})?\s*(?P<inner_bracket>\()?"
    rf"(?P<digits>[-+−]?[0-9.,](?:[0-9.,{_SPACES}]*[0-9.])?(?:[eE][-+]?[0-9]+)?)"
    r"(?P<after>\s*(?:[%$€£¥₹₩₽₺]|°?[^\W\d_]{1,10}(?:/[^\W\d_]{1,4})?[23]?|°))?"
    r"(?(bracket)\s*\))(?(inner_bracket)\))"
)
# Accounting programs write 1,200.50- for a debt. Only cents show that it is money:
# 2- may be a grade, 2.5- an age band, and 01.2020- a period.
_MINUS_AT_END = re.compile(r"([^-+−(]*[.,][0-9]{2})-")
_CLOCK = re.compile(
    r"(?P<first>\d{1,4}):(?P<second>[0-5]\d)(?::(?P<third>[0-5]\d))?(?P<fraction>[.,]\d+)?"
    r"\s*(?P<half>[ap]m)?",
    re.IGNORECASE,
)
_LIST = re.compile(r"1?\d(?:,[1-9]\d?)*")
MULTIPLIERS = {"k": 1e3, "K": 1e3, "m": 1e6, "M": 1e6, "mn": 1e6, "b": 1e9, "B": 1e9, "bn": 1e9}
_FROM_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}
_LONGEST = 400  # characters
_FIRST_CELLS = 20  # which nearly always show that a point is a decimal point


class Amount(NamedTuple):
    """A cell such as ($1,200.50), taken apart: -1,200.50 and $."""

    digits: str
    currency: str = ""  # what stands before the digits
    suffix: str = ""  # what stands after them, with any space before it

    @property
    def unit(self) -> str:
        return self.currency + self.suffix.strip()


def narrowed(cell: str) -> str:
    """Replace the full-width letters and digits of East Asian keyboards with plain ones."""
    return cell.translate(_FROM_FULL_WIDTH)


def amount_in(cell: str) -> Amount | None:
    if is_number(cell):
        return Amount(cell)
    if (narrow := narrowed(cell)) != cell:
        return amount_in(narrow)
    if len(cell) > _LONGEST:
        return None
    if debt := _MINUS_AT_END.fullmatch(cell):
        return amount_in(f"-{debt[1]}")
    if not (parts := _AMOUNT.fullmatch(cell)):
        return None
    is_negative = parts["bracket"] or parts["inner_bracket"] or parts["sign"] not in (None, "+")
    digits = "-" + parts["digits"] if is_negative else parts["digits"]
    currency = (parts["before"] or "").strip()
    return Amount(digits, currency, parts["after"] or "") if is_number(digits) else None


def unit_key(unit: str) -> str:
    """Return what all spellings of a unit share. Case matters in mW and MW, or in Mb and MB."""
    return unit if unit[:1] in "mM" or unit[-1:] in "bB" else unit.lower()


def are_abbreviated(amounts: Collection[Amount]) -> bool:
    """Say whether a column's suffixes are thousands, millions and billions, as in 4.0k or $2M.

    One letter alone may be a unit instead, such as kelvins or metres.
    """
    suffixes = {amount.suffix.strip() for amount in amounts}
    letters = suffixes - {""}
    if not letters or not letters <= set(MULTIPLIERS):
        return False
    if "k" in letters or any(amount.currency for amount in amounts):
        return True
    return len({MULTIPLIERS[letter] for letter in letters}) > 1 or (
        "" in suffixes and letters != {"m"}
    )


def are_codes(amounts: Collection[Amount]) -> bool:
    """Say whether cells such as 12A, 7F and 6WINDOW are labels, and not amounts in mixed units."""
    suffixes = {amount.suffix for amount in amounts if amount.suffix}
    if len({suffix.strip().lower() for suffix in suffixes}) < 2 or are_abbreviated(amounts):
        return False
    are_attached = all(suffix.isalpha() for suffix in suffixes)
    are_like_words = all(map(str.isupper, suffixes)) or max(map(len, suffixes)) > 4
    return len(suffixes) > 4 or (are_attached and are_like_words)


def may_be_lists(cells: Collection[str]) -> bool:
    """Say whether every cell could list the boxes that were ticked in a form, as 1,2 may."""
    return all(
        _LIST.fullmatch(cell)
        and len(set(boxes := cell.split(","))) == len(boxes)
        and all(0 < int(box) <= 20 for box in boxes)
        for cell in cells
    )


def is_clock(cell: str) -> bool:
    return bool(_CLOCK.fullmatch(cell))


def hours_in(cell: str, minutes_first: bool = False) -> float | None:
    """Read a time of day or a duration. With `minutes_first`, 14:30 is 14 minutes and a half."""
    if not (parts := _CLOCK.fullmatch(cell)):
        return None
    fraction = (parts["fraction"] or "").replace(",", ".")
    if not parts["third"] and (minutes_first or fraction):
        return int(parts["first"]) / 60 + float(parts["second"] + fraction) / 3600
    hours = int(parts["first"])
    if parts["half"]:
        hours = hours % 12 + (12 if parts["half"].lower() == "pm" else 0)
    return hours + int(parts["second"]) / 60 + float((parts["third"] or "0") + fraction) / 3600


def shows_minutes_first(cells: Collection[str]) -> bool | None:
    """Say whether a column's two-part times are minutes and seconds, or None if it is unclear.

    They are if they have fractions of a second, or if they would be out of all scale as hours,
    as 50:40 is beside 1:15:08.
    """
    clocks = [parts for cell in cells if (parts := _CLOCK.fullmatch(cell))]
    if any(parts["fraction"] and not parts["third"] for parts in clocks):
        return True
    short = [int(parts["first"]) for parts in clocks if not parts["third"]]
    long = [int(parts["first"]) for parts in clocks if parts["third"]]
    if not (short and long) or any(parts["half"] for parts in clocks):
        return False
    if max(long) < 24 <= max(short) < 60:
        return True
    return False if max(long) >= min(short) else None


def plain_numbers(cells: Cells) -> np.ndarray:
    """Read the cells that have nothing but digits, signs and points. Any other cell gives NaN."""
    values, is_plain = np.empty(len(cells)), np.empty(len(cells), bool)
    scanning.read_numbers(cells.text, cells.starts, cells.ends, values, is_plain)
    unrounded = np.flatnonzero(np.isnan(values) & is_plain)
    values[unrounded] = list(map(float, cells[unrounded].joined().split()))
    return values


def marks_of_plain(cells: Cells) -> str:
    """Return the decimal marks with which plain numbers can be read: 1.234 may be a thousand."""
    if any("." in cell and not fits_mark(cell, ",") for cell in cells[:_FIRST_CELLS]):
        return "."
    pointed = [cell for cell in cells.distinct()[0] if "." in cell]
    return ".," if all(fits_mark(cell, ",") for cell in pointed) else "."


def fits_mark(digits: str, mark: str) -> bool:
    return bool(_PATTERNS[mark].fullmatch(digits))


def to_float(digits: str, mark: str) -> float:
    return float(digits.translate(_TO_PLAIN[mark]))

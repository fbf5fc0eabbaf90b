"""One column's cells, read as numbers, dates or categories."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.files.tables import dates, numbers
from neurolab.files.tables.categories import Categories, categories_of, category_key, places_among
from neurolab.files.tables.cells import Cells
from neurolab.files.tables.missing import (
    MISSING,
    NO_NUMBER,
    is_like_the_categories,
    may_be_values,
)
from neurolab.files.tables.numbers import Amount
from neurolab.worlds.curve.dataset import LARGEST
from neurolab.worlds.curve.variables import Variable

_FEW_WORDS = 12
# These stand in the place of a column's unit, to say how its cells are to be read.
MINUTES_FIRST = "minutes:seconds"
ABBREVIATED = "k, M or B"


def without_flags(message: str) -> str:
    """Remove the command's options, in brackets, from a message that the window will show."""
    return re.sub(r" \(--[^()]*(?:\([^()]*\)[^()]*)*\)", "", message)


class Fault(NamedTuple):
    """Why a row has no value in one column."""

    problem: str  # such as "height is not a number"; it quotes nothing, so it can be shared
    in_full: str  # the same, with the cell's text


class Reading(NamedTuple):
    """A column's value for each row. Where a value is NaN, `faults` gives the reason."""

    values: np.ndarray
    faults: dict[int, Fault]


class DecimalClues(NamedTuple):
    """What the rest of a file says about whether 1,5 is one and a half."""

    mark: str | None = None  # the mark that the user gave, or that other columns show
    separator: str = ""

    @property
    def usual_mark(self) -> str:
        return "," if self.separator == ";" else "."


@dataclass(frozen=True, eq=False)
class Column:
    """A column's text. Each different cell is read once."""

    name: str
    cells: Cells
    place: Callable[[int], str]  # names a row's cell in an error
    # Says whether the table's numbers use a mark, such as NA, for a missing value.
    marks_missing_numbers: Callable[[str], bool] = lambda mark: False
    _dates: dict[dates.Order | None, Reading] = field(default_factory=dict, init=False)

    @property
    def distinct(self) -> Cells:
        """The different cells, in the order of the rows."""
        return self._distinct_and_codes[0]

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(dict(zip(self.distinct, np.bincount(self._codes).tolist(), strict=True)))

    @cached_property
    def filled(self) -> Cells:
        """The different cells that might be a number or a date, in the order of the rows."""
        return self.distinct[self._is_filled]

    @cached_property
    def readable(self) -> Sequence[str]:
        """Those of `filled` that are of the kind that the column holds."""
        if self.holds == "dates":
            return list(filter(dates.is_date, self.filled))
        if self.holds == "times":
            return list(filter(numbers.is_clock, self.filled))
        return self.filled if self._is_plain else list(self._amounts)

    def rows_with(self, cells: Collection[str]) -> np.ndarray:
        """Say of each row whether it holds one of `cells`, which are some of the distinct ones."""
        if len(cells) == len(self.distinct):
            return np.ones(len(self.cells), bool)
        return np.fromiter(map(set(cells).__contains__, self.distinct), bool)[self._codes]

    @cached_property
    def labels(self) -> set[str]:
        """The different cells that would name a category, which is all but the missing ones."""
        words = {cell for cell in self.distinct if cell.lower() not in MISSING}
        return words | {
            mark
            for mark in self.counts.keys() - words
            if is_like_the_categories(mark, words) and not self.marks_missing_numbers(mark)
        }

    @cached_property
    def categories(self) -> Categories:
        return categories_of({cell: self.counts[cell] for cell in self.labels})

    @property
    def variable(self) -> Variable:
        """The column's description as a variable of a fit, if it is read as numbers or dates."""
        if self.holds == "dates":
            return Variable(self.name, "date")
        if self.unit == "%":
            return Variable(self.name, "percent")
        return Variable(self.name, unit=self.unit)

    def without(self, marks: Collection[str]) -> "Column":
        """Return the column with these cells made empty."""
        if not marks:
            return self
        keys = {category_key(mark.replace("−", "-")) for mark in marks}
        is_gone = np.array([category_key(cell.replace("−", "-")) in keys for cell in self.distinct])
        return replace(self, cells=self.cells.emptied(is_gone[self._codes]))

    @cached_property
    def unit(self) -> str:
        """The first unit that the column's cells are written in, such as $ or kg, or "" if none.

        Two values are special. MINUTES_FIRST means that a time such as 14:30 is minutes and
        seconds. ABBREVIATED means that suffixes are multipliers, as in 4.0k or $2M.
        """
        if self.holds == "times":
            return MINUTES_FIRST if numbers.shows_minutes_first(self.filled) else ""
        if self._is_plain:
            return ""
        if numbers.are_abbreviated(self._amounts.values()):
            return ABBREVIATED
        return next((each.unit for each in self._amounts.values() if each.unit), "")

    @cached_property
    def holds(self) -> str:
        """What the column holds: numbers, times, dates, words or nothing."""
        if self._is_plain:
            return "nothing" if np.isnan(self._plain_numbers).all() else "numbers"
        sample = list(self.filled[:: len(self.filled) // 500 + 1])
        rows = self._rows_of(sample)
        if 2 * self._rows_of(list(filter(dates.is_date, sample))) > rows:
            return "dates"
        if 2 * self._rows_of(list(filter(numbers.is_clock, sample))) > rows:
            return "times"
        amounts = {cell: amount for cell in sample if (amount := numbers.amount_in(cell))}
        other_rows = rows - self._rows_of(amounts)
        if 2 * other_rows > rows or numbers.are_codes(amounts.values()):
            return "words"
        # Labels such as 1st, 2nd, 3rd or 1, 2, 3+ come again and again, unlike slips.
        repeats = len(self.filled) <= min(_FEW_WORDS, rows / 2)
        units = {numbers.unit_key(each.unit) for each in amounts.values() if each.unit}
        is_labels = repeats and (len(units) > 1 or other_rows > max(1, rows / 50))
        return "words" if is_labels else "numbers"

    @cached_property
    def decimal_marks(self) -> str:
        """The decimal marks with which every number in the column can be read."""
        if self._is_plain:
            is_missing = np.isnan(self._plain_numbers)
            return numbers.marks_of_plain(self.cells.emptied(np.flatnonzero(is_missing)))
        digits = [amount.digits for amount in self._amounts.values()]
        possible = "".join(
            mark for mark in ".," if all(numbers.fits_mark(each, mark) for each in digits)
        )
        # A dollar or a pound has a point, and two decimals at most.
        return "." if len(possible) == 2 and self.unit in ("$", "£") else possible

    @cached_property
    def may_be_lists(self) -> bool:
        """Whether its commas may separate the boxes that were ticked in a form."""
        return self.decimal_marks == "," and numbers.may_be_lists(self.filled)

    def as_numbers(self, clues: DecimalClues, unit: str) -> Reading:
        """Read the cells as numbers in `unit`, which is that of the fit's own column."""
        self._refuse_other_units(unit)
        if self.holds == "times":
            minutes_first = unit == MINUTES_FIRST
            hours = [numbers.hours_in(cell, minutes_first) for cell in self.filled]
            return self._reading(self._by_row(hours), "a time")
        mark = self._decimal_mark(clues)
        if self._is_plain and mark == ".":
            values = self._plain_numbers.view()
            values.flags.writeable = False  # the column goes on using them
        else:
            factors = numbers.MULTIPLIERS if unit == ABBREVIATED else {}
            known = {
                cell: numbers.to_float(amount.digits, mark) * factors.get(amount.suffix.strip(), 1)
                for cell, amount in self._amounts.items()
            }
            values = self._by_row(list(map(known.get, self.filled)))
        reading = self._reading(values, "a number")
        too_large = np.flatnonzero(np.abs(reading.values) > LARGEST)
        if len(too_large):
            raise self.error(self.cells[int(too_large[0])], f"is beyond ±{LARGEST:g}")
        return reading

    def as_dates(self, stated_order: dates.Order | None) -> Reading:
        if stated_order not in self._dates:  # a split by time asks for them again
            try:
                style = dates.style_of(self.filled, stated_order)
            except dates.AmbiguousDateError as doubt:
                raise self.error(*doubt.args) from None
            years = [dates.years_in(cell, style) for cell in self.filled]
            self._dates[stated_order] = self._reading(self._by_row(years), "a date")
        return self._dates[stated_order]

    def as_categories(self, known: Sequence[str]) -> Reading:
        """Read each cell as the index of its category in `known`."""
        places = places_among(known, list(self.distinct))
        values = np.array(list(places.values()), float)  # None becomes NaN
        return self._reading(values[self._codes], "a category that the fit knows", MISSING)

    def error(self, cell: str, problem: str) -> NeurolabError:
        # If the caller changed the cell's text, it is not found, so the first row is named.
        row = list(self.cells).index(cell) if cell in self.distinct else 0
        return NeurolabError(f"{self.place(row)}: {cell:.40} {problem}")

    @cached_property
    def _distinct_and_codes(self) -> tuple[Cells, np.ndarray]:
        return self.cells.distinct()

    @property
    def _codes(self) -> np.ndarray:
        """The place of each row's cell in `distinct`."""
        return self._distinct_and_codes[1]

    @cached_property
    def _is_filled(self) -> np.ndarray:
        """Whether each of `distinct` is in `filled`."""
        return may_be_values(self.distinct)

    @cached_property
    def _plain_numbers(self) -> np.ndarray:
        """Each row's plain number, or NaN. Reading every row is quicker than finding `distinct`."""
        return numbers.plain_numbers(self.cells)

    @cached_property
    def _is_plain(self) -> bool:
        """Whether every cell is a plain number, or marks a missing value."""
        return not may_be_values(self.cells[np.flatnonzero(np.isnan(self._plain_numbers))]).any()

    @cached_property
    def _amounts(self) -> dict[str, Amount]:
        return {cell: amount for cell in self.filled if (amount := numbers.amount_in(cell))}

    def _rows_of(self, cells: Collection[str]) -> int:
        return sum(self.counts[cell] for cell in cells)

    def _by_row(self, values: Sequence[float | None]) -> np.ndarray:
        """Turn a value for each of `filled` into one for each row. None becomes NaN."""
        known = np.full(len(self.distinct), np.nan)
        known[self._is_filled] = values
        return known[self._codes]

    def _reading(
        self, values: np.ndarray, kind: str, missing: Collection[str] = NO_NUMBER
    ) -> Reading:
        """Pair the rows' values with the reason for each one that is NaN."""
        faults, gap = {}, Fault(f"{self.name} is missing", f"{self.name} is missing")
        rows = np.flatnonzero(np.isnan(values))
        for row, cell in zip(rows.tolist(), self.cells[rows], strict=True):
            slip = Fault(f"{self.name} is not {kind}", f"{self.name}: {cell!r:.40} is not {kind}")
            faults[row] = gap if cell.lower() in missing else slip
        return Reading(values, faults)

    def _refuse_other_units(self, unit: str) -> None:
        if self.holds == "times":
            shown = numbers.shows_minutes_first(self.filled)
            if unit != MINUTES_FIRST and shown is not False:
                cell = next(cell for cell in self.filled if cell.count(":") == 1)
                raise self.error(
                    cell, "could begin with hours or minutes. Write all three parts, as in 0:12:30."
                )
        elif not self._is_plain:
            if self.unit == ABBREVIATED != unit:
                cell = next(cell for cell, amount in self._amounts.items() if amount.suffix)
                raise self.error(cell, "is abbreviated, unlike the fit's rows. Write it in full.")
            self._refuse_mixed_units(unit or self.unit)

    def _refuse_mixed_units(self, unit: str) -> None:
        for cell, amount in self._amounts.items():
            if unit == ABBREVIATED:
                is_other = amount.suffix.strip() not in ("", *numbers.MULTIPLIERS)
            else:
                is_other = numbers.unit_key(amount.unit) not in ("", numbers.unit_key(unit))
            if is_other:
                where = "a row above is" if unit == self.unit else "the fit's rows were"
                raise self.error(cell, f"is not in {unit}, as {where}. Use one unit a column.")
            if self.unit == "%" and not amount.unit and cell.strip("0.,"):
                raise self.error(cell, "has no %, though other rows do. Write it in all rows.")

    def _ask_about_lists(self, separator: str) -> None:
        # A workbook has no separator to go by, but a form has single answers too.
        if separator == "," or any("," not in cell for cell in self.filled):
            raise self.error(
                next(cell for cell in self.filled if "," in cell),
                "could be a list of answers or a decimal number. Read the column as categories"
                f" (--category {self.name!r}), or say that the decimal mark is a comma"
                " (--decimal ,).",
            )

    def _decimal_mark(self, clues: DecimalClues) -> str:
        if self.may_be_lists and "," not in (clues.mark, clues.usual_mark):
            self._ask_about_lists(clues.separator)
        if len(self.decimal_marks) == 1:
            return self.decimal_marks
        if not self.decimal_marks:
            misfits = [
                next(c for c, a in self._amounts.items() if not numbers.fits_mark(a.digits, each))
                for each in ".,"
            ]
            later = max(misfits, key=list(self.cells).index)
            raise self.error(later, "has another decimal mark than the rows above")
        if clues.mark is None:
            # 1,234 or 1.234, and nothing else to go by: only the separator's usual partner is safe.
            other = "," if clues.usual_mark == "." else "."
            for cell in self.filled:
                if other in cell and cell in self._amounts:
                    raise self.error(
                        cell,
                        "could be thousands or a decimal. Say which mark is the decimal one"
                        " (--decimal), or save the numbers without thousands separators.",
                    )
        return clues.mark or clues.usual_mark

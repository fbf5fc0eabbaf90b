"""Finding where a table's data begins, and what its columns are called.

Two rules decide both. The first row of data is the first whose cells look like the cells below
them. The header is the block of rows above that, and its top row names the columns.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from neurolab.core.errors import NeurolabError
from neurolab.files.tables.dates import is_date
from neurolab.files.tables.grid import Grid
from neurolab.files.tables.missing import NO_NUMBER
from neurolab.files.tables.numbers import amount_in, is_clock, is_number

_SAMPLE_ROWS = 400
_FEWEST_ROWS_TO_KNOW_CATEGORIES = 10
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_UNIT = re.compile(r"|[(\[].*|.*[/°%$€£¥].*|[kcmµn]?(?:[smgVAWNJL]|Hz|Pa)|sec|min|h")


class Header(NamedTuple):
    """The column names found at the top of a table's file, and the row where its data begins."""

    names: list[str]  # empty if the table has no header
    cells: list[str]  # the row that gave the names, as it is written
    first_data: int  # the place of the first row of data among the file's rows
    passed_over: list[int]  # the line numbers of the header's lower rows, such as one of units


def find_header(grid: Grid, has_header: bool | None) -> Header:
    """Find a grid's header. `has_header` is the user's word on it, or None to find out."""
    sample = [cells for _, cells in grid.rows[:_SAMPLE_ROWS]]
    looks = _ColumnLooks(sample)
    first = looks.first_data_row(has_header)
    top = None if has_header is False else _top_row(grid, first, looks.width)
    if top is None and (has_header or (has_header is None and looks.is_numbered_header(first))):
        top, first = first, first + 1
    if top is None:
        return Header([], [], first, [])
    passed_over = [line for line, _ in grid.rows[top + 1 : first]]
    return Header(_names(grid, top, first, looks.width), sample[top], first, passed_over)


def _kind_of(cell: str) -> str:
    """Classify a cell's text as "number", "amount" (with a unit), "date", "time" or "word".

    Return "" for a cell that marks a missing value, or that is none of these and has no letters.
    """
    if is_number(cell):  # most cells are, so this is asked first
        return "number"
    if cell.lower() in NO_NUMBER:
        return ""
    if amount := amount_in(cell):
        return "amount" if amount.unit[-1:].isalpha() else "number"
    if is_date(cell):
        return "date"
    if is_clock(cell):
        return "time"
    return "word" if any(map(str.isalpha, cell)) else ""


class _ColumnLooks:
    """What the cells of each column look like, judged by a file's first rows."""

    def __init__(self, sample: list[list[str]]) -> None:
        self._sample = sample
        kind_of = {cell: _kind_of(cell) for cell in {cell for cells in sample for cell in cells}}
        self._kinds = [[kind_of[cell] for cell in cells] for cells in sample]
        # Titles and headers are at the top, so the lower half is taken to be data.
        half = len(sample) // 2
        can_know_categories = len(sample) >= _FEWEST_ROWS_TO_KNOW_CATEGORIES
        self.width = Counter(map(len, sample[half:])).most_common(1)[0][0]
        self._value_kinds: dict[int, set[str]] = {}
        self._categories: dict[int, Counter[str]] = {}
        for at in range(max(map(len, sample[half:]))):
            kinds = Counter(each[at] for each in self._kinds[half:] if at < len(each) and each[at])
            words = Counter(cells[at].casefold() for cells in sample if at < len(cells))
            lower = [cells[at].casefold() for cells in sample[half:] if at < len(cells)]
            repeated = sum(words[word] > 1 for word in lower)
            if kinds and 2 * kinds["word"] <= kinds.total():
                bare = set() if "date" in kinds else {"number"}  # a cell may lack the unit
                self._value_kinds[at] = (set(kinds) - {"word"}) | bare
            elif kinds and can_know_categories and repeated >= 0.9 * len(lower):
                self._categories[at] = words

    def first_data_row(self, has_header: bool | None) -> int:
        """Return the index of the first row of data among the file's rows."""
        places = range(len(self._sample))
        first_wide = next(at for at in places if len(self._sample[at]) >= self.width)
        whole = next(filter(self._is_plainly_data, places), None)
        if whole is None or (has_header is False and not self._value_kinds):
            # Nothing tells names from data, so the columns are named unless the user says not.
            return first_wide + (has_header is not False)
        if has_header is not False and self._is_series_of_years(whole):
            return whole + 1
        # Rows with gaps or slips may come before the first that is plainly data.
        while whole and self._may_be_data(whole - 1, has_header):
            whole -= 1
        return whole

    def is_numbered_header(self, row: int) -> bool:
        """Say whether a row counts in even steps, such as 0, 1, 2, over columns of fractions."""
        places = [at for at in self._value_kinds if at < len(self._sample[row])]
        cells = [self._sample[row][at] for at in places]
        if len(cells) < (3 if cells[:1] == ["0"] else 4) or not all(map(str.isdecimal, cells)):
            return False
        steps = {int(later[:18]) - int(earlier[:18]) for earlier, later in pairwise(cells)}
        below = [each[at] for each in self._sample[row + 1 :] for at in places if at < len(each)]
        return len(steps) == 1 and steps != {0} and 2 * sum(map(str.isdecimal, below)) < len(below)

    def _agreement(self, row: int) -> tuple[float, float]:
        """Count a row's cells that look like their columns, and those that do not.

        A category counts for half, because a column may be named after one of its categories.
        """
        cells, fits, misfits = self._sample[row], 0.0, 0.0
        copies = self._sample.count(cells)
        # A header may be repeated now and then, but a row that comes often is data.
        own = copies if 6 * copies < len(self._sample) else 1
        for at, kind in enumerate(self._kinds[row]):
            if kind and at in self._value_kinds:
                is_like, weight = kind in self._value_kinds[at], 1.0
            elif kind and at in self._categories:
                is_like, weight = self._categories[at][cells[at].casefold()] > own, 0.5
                if not is_like and self._value_kinds:
                    continue  # the values decide, since this may be a rare category
            else:
                continue
            fits, misfits = fits + weight * is_like, misfits + weight * (not is_like)
        return fits, misfits

    def _is_plainly_data(self, row: int) -> bool:
        fits, misfits = self._agreement(row)
        has_value = any(
            kind in self._value_kinds.get(at, ()) for at, kind in enumerate(self._kinds[row])
        )
        is_wide = 2 * len(self._sample[row]) > self.width
        return fits > 0 and not misfits and is_wide and (has_value or not self._value_kinds)

    def _may_be_data(self, row: int, has_header: bool | None) -> bool:
        cells = self._sample[row]
        if all(cell.lower() in NO_NUMBER for cell in cells):
            return True
        if has_header is not False and self._is_series_of_years(row):
            return False
        fits, misfits = self._agreement(row)
        return fits > 0 and fits >= misfits and not cells[0].startswith("#")

    def _is_series_of_years(self, row: int) -> bool:
        """Say whether a row's only values are a run of years, over columns of something else."""
        cells = self._sample[row]
        values = [at for at, kind in enumerate(self._kinds[row]) if kind not in ("", "word")]
        if len(values) < 2 or not all(_YEAR.fullmatch(cells[at]) for at in values):
            return False
        below = [each[at] for each in self._sample[row + 1 :] for at in values if at < len(each)]
        steps = [abs(int(cells[later]) - int(cells[at])) for at, later in pairwise(values)]
        years_below = sum(bool(_YEAR.fullmatch(cell)) for cell in below)
        return 0 < max(steps) <= 10 and 2 * years_below < len(below)


def _top_row(grid: Grid, first_data: int, width: int) -> int | None:
    """Return the place of the row that names the columns, if there is one."""
    above = [cells for _, cells in grid.rows[:first_data]]
    full = [at for at, cells in enumerate(above) if _fills_the_width(cells, width)]
    if not full:
        # A header with gaps, or with too few names, still covers over half of the columns.
        partial = [
            at
            for at, cells in enumerate(above)
            if len(cells) > max(1, width / 2) and len(set(cells)) > 1 and not _is_comment(cells)
        ]
        return max(partial, key=lambda at: (sum(map(bool, above[at])), at), default=None)
    top = full[-1]
    for at in reversed(range(top)):
        # With two cells, or with spaces between them, any line of a preamble looks like names.
        is_doubtful = width <= 2 or grid.separator == " "
        if is_doubtful and not all(_UNIT.fullmatch(cell) for cell in above[top]):
            break
        has_gaps = not all(above[at]) or 2 * len(above[at]) > width  # as a row of units may
        if not ((at in full or has_gaps) and _belongs_to_header(grid, at)):
            break
        top = at if at in full else top
    return top


def _fills_the_width(cells: list[str], width: int) -> bool:
    """Say whether a row has a name for every column. The first, as of row numbers, may lack one."""
    return len(cells) >= width and all(cells[1:]) and len(set(cells)) >= min(2, width)


def _is_comment(cells: list[str]) -> bool:
    return cells[0].startswith(("#", "% ", "; ", "// "))


def _belongs_to_header(grid: Grid, at: int) -> bool:
    """Say whether a row is part of the same block as the header row below it, and not a title."""
    line, cells = grid.rows[at]
    is_title = line in grid.sentence_lines or (_is_comment(cells) and cells[0] != "#")
    has_values = any(_kind_of(cell) == "number" and not _YEAR.fullmatch(cell) for cell in cells)
    is_set_apart = _empty_lines_after(grid, at) > _empty_lines_after(grid, len(grid.rows) - 2)
    is_wider = grid.separator == " " and len(cells) != len(grid.rows[at + 1][1])
    return not (is_title or has_values or is_set_apart or is_wider)


def _empty_lines_after(grid: Grid, at: int) -> int:
    (line, _), (next_line, cells) = grid.rows[at : at + 2]
    # In a text file, a row is numbered by its last line, and a quoted cell may have several.
    own_lines = sum(cell.count("\n") for cell in cells) if grid.separator else 0
    return next_line - own_lines - line - 1


def _names(grid: Grid, top: int, first_data: int, width: int) -> list[str]:
    """Take the names from the top row. The block's other rows tell apart any that are alike."""
    line, cells = grid.rows[top]
    names = cells[1:] if cells[0] == "#" and len(cells) > width else list(cells)
    names[0] = names[0].lstrip("# ") or names[0]
    if all(len(name) > 2 and name[0] == name[-1] == "'" for name in names):
        names = [name[1:-1] for name in names]
    if top and len(set(grid.rows[top - 1][1])) > 1 and _belongs_to_header(grid, top - 1):
        names = _told_apart(names, _spread_right(grid.rows[top - 1][1], len(names)), True)
    for _, lower in grid.rows[top + 1 : first_data]:
        if not all(_UNIT.fullmatch(cell) for cell in lower):
            names = _told_apart(names + [""] * (len(lower) - len(names)), lower, False)
    if len(names) >= width:
        return names
    if len(names) == width - 1 and _begins_with_row_names(grid, first_data):
        return ["", *names]  # R and pandas write no name over their row labels
    raise NeurolabError(
        f"row {line}, {', '.join(names)!r:.60}, does not name its {width} columns: it has"
        f" {len(names)} names. Give every column a name, or do without (--no-header)."
    )


def _spread_right(cells: list[str], width: int) -> list[str]:
    """Repeat each heading over the empty cells after it, which is how text holds a merged cell."""
    spread: list[str] = []
    for cell in cells + [""] * (width - len(cells)):
        spread.append(cell or (spread[-1] if spread else ""))
    return spread


def _told_apart(names: list[str], others: list[str], are_above: bool) -> list[str]:
    """Join another row's cells to the names that are missing or that occur more than once."""
    counts, joined = Counter(names), list(names)
    for at, (name, other) in enumerate(zip(names, others, strict=False)):
        if (not name or counts[name] > 1) and other != name:
            joined[at] = f"{other} {name}".strip() if are_above else f"{name} {other}".strip()
    return joined


def _begins_with_row_names(grid: Grid, first_data: int) -> bool:
    """Say whether the first column counts the rows, or has a different word for each."""
    labels = list(grid.rows[first_data:].column(0))
    if len(labels) < 3 or len(set(labels)) < len(labels):
        return False
    numbers = [str(number) for number in range(len(labels) + 1)]
    is_count = labels in (numbers[:-1], numbers[1:])
    return is_count or all(_kind_of(label) == "word" for label in labels[:_SAMPLE_ROWS])

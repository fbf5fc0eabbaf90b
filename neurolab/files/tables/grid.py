"""A file's cells as text, before anything is known about what they mean."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Self, overload

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.files.tables import scanning
from neurolab.files.tables.cells import Cells
from neurolab.worlds.curve.dataset import MAX_CELLS

Row = tuple[int, list[str]]  # a line number, and the cells
_IS_SPACE = np.array([chr(code).isspace() for code in range(scanning.LAST_SPACE + 1)])


@dataclass(frozen=True, eq=False)
class Rows(Sequence[Row]):
    """The rows that have anything in them, which can be read by row or by column.

    Cells have no white space around them, and a row has no empty cells at its end.
    """

    cells: Cells  # row after row
    lines: np.ndarray  # each row's line number
    starts: np.ndarray  # the place of each row's first cell
    widths: np.ndarray  # how many cells each row has

    @classmethod
    def of(cls, rows: Iterable[Row]) -> Self:
        listed = list(rows)
        bounds = np.cumsum([0, *(len(cells) for _, cells in listed)], dtype=np.int64)
        lines = np.array([line for line, _ in listed], np.int64)
        return cls.trimmed(Cells.of(cell for _, cells in listed for cell in cells), bounds, lines)

    @classmethod
    def trimmed(cls, cells: Cells, bounds: np.ndarray, lines: np.ndarray) -> Self:
        """Make rows of the cells between each bound and the next. This trims `cells` in place."""
        widths = np.zeros(len(lines), np.int64)
        scanning.trim(cells.text, _IS_SPACE, cells.starts, cells.ends, bounds, widths)
        kept = np.flatnonzero(widths)
        return cls(cells, lines[kept], bounds[kept], widths[kept])

    def __len__(self) -> int:
        return len(self.lines)

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> "Rows": ...
    def __getitem__(self, at: int | slice) -> "Row | Rows":
        if isinstance(at, slice):
            return Rows(self.cells, self.lines[at], self.starts[at], self.widths[at])
        start = self.starts.item(at)
        return self.lines.item(at), list(self.cells[start : start + self.widths.item(at)])

    def __iter__(self) -> Iterator[Row]:
        gaps = self.starts - (np.cumsum(self.widths) - self.widths)  # left by trimming
        cells = iter(self.cells[np.arange(self.widths.sum()) + np.repeat(gaps, self.widths)])
        for line, width in zip(self.lines.tolist(), self.widths.tolist(), strict=True):
            yield line, list(islice(cells, width))

    def column(self, at: int) -> Cells:
        """Return each row's cell at this place, which is empty where the row is too short."""
        if self._spacing and at < self.widths.min():  # as in most tables; a slice copies nothing
            return self.cells[self.starts[0] + at : self.starts[-1] + at + 1 : self._spacing]
        return self.cells[self.starts + np.minimum(at, self.widths - 1)].emptied(self.widths <= at)

    def labels(self) -> Cells:
        """Return each row's first cell that is not empty."""
        places, waiting = self.starts.copy(), np.arange(len(self))
        while len(waiting := waiting[self.cells[places[waiting]].lengths == 0]):
            places[waiting] += 1
        return self.cells[places]

    @cached_property
    def _spacing(self) -> int:
        """The number of cells from each row's start to the next, or 0 if it varies."""
        steps = np.diff(self.starts)
        return steps.item(0) if len(steps) and (steps == steps[0]).all() else 0


@dataclass(frozen=True)
class Grid:
    """The rows of a text file or a sheet, with whatever else its format says about them."""

    rows: Rows
    separator: str = ""  # a workbook has none
    sentence_lines: frozenset[int] = frozenset()  # lines whose commas look like punctuation
    names: list[str] = field(default_factory=list)  # given where the format declares its columns
    category_columns: frozenset[int] = frozenset()  # those that the format declares to be labels
    hidden_columns: frozenset[int] = frozenset()
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    is_encoding_guessed: bool = False  # the text is not Unicode, and the user named no encoding
    notes: tuple[str, ...] = ()  # sentences for the user, such as which rows are hidden


def check_line_count(count: int) -> None:
    """Refuse a text with too many lines, before any memory goes into its cells."""
    if count > MAX_CELLS:
        raise NeurolabError(f"has {count:,} lines, and the limit is {MAX_CELLS:,}")


def rows_by_reason(reasons: Iterable[tuple[int, str]]) -> dict[str, list[int]]:
    """Group line numbers by the reason that each is given with."""
    lines: dict[str, list[int]] = {}
    for line, reason in reasons:
        lines.setdefault(reason, []).append(line)
    return lines


def row_list(lines: list[int]) -> str:
    """Name some rows by their line numbers, as in "rows 3, 5"."""
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"{'row' if len(lines) == 1 else 'rows'} {', '.join(map(str, lines[:5]))}{more}"

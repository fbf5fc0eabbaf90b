"""Reading tables as people save them from spreadsheets or type them."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.files.disk import decode_text, read_bytes
from neurolab.files.tables import arff, workbook
from neurolab.files.tables.categories import folded
from neurolab.files.tables.column import Column, DecimalClues, Fault, Reading
from neurolab.files.tables.dates import Order
from neurolab.files.tables.grid import Grid, Rows, row_list
from neurolab.files.tables.header import Header, find_header
from neurolab.files.tables.text import split_text
from neurolab.files.tables.totals import rows_that_are_not_data
from neurolab.worlds.curve import Variable

MAX_TABLE_COLUMNS = 2000
_LONGEST_HEADING = 10_000  # characters
_GUESSED_ENCODINGS = {"sloppy-windows-1252": "Windows-1252", "macroman": "Mac Roman"}


@dataclass(frozen=True)
class ReadOptions:
    """The user's answers where a file is ambiguous. None leaves a question to the reader."""

    sheet: str | None = None
    header: bool | None = None
    day_first: bool | None = None
    decimal: str | None = None
    missing: tuple[str, ...] = ()  # further spellings of a missing cell, such as -999
    encoding: str | None = None
    year_first: bool = False

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise NeurolabError(f"decimal: must be . or , and not {self.decimal!r:.20}")
        if self.year_first and self.day_first is not None:
            raise NeurolabError("a date cannot have both the year and the day or month first")

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> Self:
        """Read options by their names, as a caller or a preset gives them.

        `missing` may be one mark or several, and each may be a number.
        """
        marks = () if values.get("missing") is None else values["missing"]
        marks = [marks] if isinstance(marks, str | int | float) else marks
        kinds = {"sheet": str, "decimal": str, "encoding": str, "missing": object}
        for name, value in values.items():
            if name not in (known := [each.name for each in fields(cls)]):
                raise NeurolabError(f"{name}: no such option. {suggestion(name, known)}")
            if value is not None and not isinstance(value, kinds.get(name, bool)):
                kind = "text" if name in kinds else "true or false"
                raise NeurolabError(f"{name}: must be {kind}, not {value!r:.40}")
        return cls(**{**values, "missing": tuple(map(str, marks))})

    def stated(self) -> dict[str, Any]:
        """Return the options that were given, in the form that `parse` reads."""
        values = asdict(self)
        values.update(missing=list(self.missing) or None, year_first=self.year_first or None)
        return {name: value for name, value in values.items() if value is not None}

    def with_date_order(self, order: Order | None) -> Self:
        day_first = None if order in (None, "year") else order == "day"
        return replace(self, day_first=day_first, year_first=order == "year")

    @property
    def date_order(self) -> Order | None:
        if self.day_first is None:
            return "year" if self.year_first else None
        return "day" if self.day_first else "month"


@dataclass(frozen=True, eq=False)
class Table:
    """A file's cells as text, under the names of their columns."""

    path: Path
    content: bytes = field(repr=False)  # the file as it was read
    options: ReadOptions
    grid: Grid
    names: list[str]
    rows: Rows  # those below the header
    has_header: bool
    title: str  # with no header, the last line of text above the numbers
    not_data: dict[int, str]  # such as totals: the reason, by the place in `rows`
    notes: tuple[str, ...]  # sentences about how the file was read

    @cached_property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @cached_property
    def columns(self) -> list[Column]:
        """The table's columns. Rows that are not data, and missing values, have empty cells."""
        columns = []
        for at, name in enumerate(self.names):
            cells = self.rows.column(at).emptied(list(self.not_data))
            column = Column(name, cells, partial(self._place, at), self._marks_missing_numbers)
            columns.append(column.without(self.options.missing))
        return columns

    def find(self, name: str) -> int | None:
        """Find the column of that name, or else the only one that differs in case or spacing."""
        if name in self.names:
            return self.names.index(name)
        alike = [
            index
            for index, known in enumerate(self.names)
            # A repeated name is told apart by its column's number.
            if _plain(name) in (_plain(known), _plain(f"{known} ({index + 1})"))
        ]
        return alike[0] if len(alike) == 1 else None

    def column(self, name: str) -> int:
        if (index := self.find(name)) is None:
            raise NeurolabError(
                f"{self.path}: has no column {name!r}. {suggestion(name, self.names)}"
            )
        return index

    def read(self, index: int, variable: Variable) -> Reading:
        """Read a column's cells as values of the variable's kind. An error names the file."""
        with located(self.path):
            return self.read_column(index, variable)

    def read_column(self, index: int, variable: Variable) -> Reading:
        column = self.columns[index]
        if variable.kind == "category":
            reading = column.as_categories(variable.categories)
        elif variable.kind == "date":
            reading = column.as_dates(self.options.date_order)
        else:
            reading = column.as_numbers(self._decimal_clues, variable.unit)
        not_data = {row: Fault(reason, reason) for row, reason in self.not_data.items()}
        return Reading(reading.values, reading.faults | not_data)

    @property
    def decimal_mark(self) -> str:
        """The decimal mark that the user gave or the numbers show, or else the separator's own."""
        return self._decimal_clues.mark or self._decimal_clues.usual_mark

    @cached_property
    def _decimal_clues(self) -> DecimalClues:
        numeric = [each for each in self.columns if each.holds == "numbers"]
        settled = {each.decimal_marks for each in numeric if not each.may_be_lists} & {".", ","}
        shown = settled.pop() if len(settled) == 1 else None
        return DecimalClues(self.options.decimal or shown, self.grid.separator)

    def _marks_missing_numbers(self, mark: str) -> bool:
        return any(mark in each.distinct and each.holds == "numbers" for each in self.columns)

    def _place(self, index: int, row: int) -> str:
        return f"row {self.rows.lines[row]}, column {index + 1} ({self.names[index]})"


def read_table(
    path: Path, only_column: str | None = None, options: ReadOptions | None = None
) -> Table:
    """Read a table. One that is headed by `only_column` has one column, whatever its commas."""
    options = options or ReadOptions()
    with located(path):
        content = read_bytes(path)
        if path.suffix.lower() in workbook.SUFFIXES:
            grid = workbook.read_sheet(content, options.sheet)
        elif options.sheet is not None:
            raise NeurolabError("is not a workbook, so it has no sheets")
        else:
            grid = _text_grid(content, only_column, options.encoding)
        return _table(path, content, grid, options)


def _text_grid(content: bytes, only_column: str | None, encoding: str | None) -> Grid:
    text, used = decode_text(content, encoding)
    if arff.is_arff(text):
        grid = arff.split_arff(text)
    else:
        if hint := re.match(r"(?i)sep=.(?=\n)", text):  # Excel's way of naming the separator
            text = text[hint.end() :]
        heading = text.lstrip()[:_LONGEST_HEADING].partition("\n")[0].strip('" ')
        is_single = only_column is not None and _plain(heading) == _plain(only_column)
        grid = split_text(text, ";" if is_single else None)
    if encoding or used not in _GUESSED_ENCODINGS or content.isascii():
        return grid
    note = (
        f"The file is not Unicode, so it was read as {_GUESSED_ENCODINGS[used]}. If its words look"
        " garbled, name its encoding (--encoding), such as cp1251, cp932 or cp949."
    )
    return replace(grid, is_encoding_guessed=True, notes=(note,))


def _table(path: Path, content: bytes, grid: Grid, options: ReadOptions) -> Table:
    if not grid.rows:
        raise NeurolabError("has no rows of data" if grid.names else "is empty")
    widest = int(grid.rows.widths.max())
    if widest * len(grid.rows) > workbook.MAX_SHEET_CELLS or widest > MAX_TABLE_COLUMNS:
        raise NeurolabError(
            f"has {len(grid.rows):,} rows of {widest:,} cells. The limits are"
            f" {MAX_TABLE_COLUMNS:,} columns and {workbook.MAX_SHEET_CELLS:,} cells."
        )
    header = Header(grid.names, [], 0, []) if grid.names else find_header(grid, options.header)
    body = grid.rows[header.first_data :]
    if not body:
        raise NeurolabError("has no rows of data")
    width = len(header.names) or Counter(body.widths.tolist()).most_common(1)[0][0]
    if (is_too_wide := body.widths > width).any():
        line, cells = body[int(is_too_wide.argmax())]
        raise NeurolabError(f"row {line} has {len(cells)} cells, but the table has {width} columns")
    notes = list(grid.notes)
    if len(grid.sheets) > 1:
        notes.insert(0, f"From the sheet {grid.sheet!r}, of {len(grid.sheets)}.")
    if header.passed_over:
        notes.append(f"The header goes on in {row_list(header.passed_over)}.")
    above = grid.rows[header.first_data - 1][1] if header.first_data else []
    return Table(
        path,
        content,
        options,
        grid,
        _names(header.names, width),
        body,
        has_header=bool(header.names),
        title="" if header.names else (grid.separator or ",").join(above),
        not_data=rows_that_are_not_data(body, header.cells),
        notes=tuple(notes),
    )


def _names(header: list[str], width: int) -> list[str]:
    names: list[str] = []
    for index in range(width):
        name = " ".join(header[index].split()) if header else ""
        name = name or f"column {index + 1}"
        names.append(f"{name} ({index + 1})" if name in names else name)
    return names


def _plain(name: str) -> str:
    return folded(name.replace("_", " ").strip("'"))

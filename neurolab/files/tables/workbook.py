"""A sheet of an Excel or OpenDocument workbook, as the text that a CSV file would hold."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.files.disk import read_bytes
from neurolab.files.tables.grid import Grid, Rows, row_list
from neurolab.files.tables.sheet_format import SheetFormat, Span, format_of, is_open_document

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_UNPACKED_BYTES = 200_000_000
MAX_SHEET_CELLS = 10_000_000  # counting the empty ones, which the library keeps in memory too
_DAMAGED = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    RuntimeError,
    ValueError,
    KeyError,
    ParseError,
)


def read_sheet(content: bytes, name: str | None) -> Grid:
    """Read the sheet of that name, or by default the first that has two rows and two columns."""
    with _opened(content, checks_cells=True) as (book, names):
        if name is not None and name not in names:
            raise NeurolabError(f"has no sheet {name!r}. {suggestion(name, names)}")
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        is_excel = not (archive and is_open_document(archive))
        load = partial(book.get_sheet_by_name, load_merged_cells=is_excel)
        candidates = map(load, names if name is None else [name])
        sheet = next((each for each in candidates if min(each.height, each.width) > 1), None)
        sheet = sheet or load(name or names[0])
        formatting = format_of(archive, sheet.name) if archive else SheetFormat()
        if is_excel:
            formatting.merged = sheet.merged_cell_ranges
        top, left = sheet.start or (0, 0)
        cells = [list(map(_text, row)) for row in sheet.to_python()]
    _fill_merged(cells, formatting.merged, top, left)
    rows = Rows.of(enumerate(cells, top + 1))
    hidden_rows = _covered(formatting.hidden_rows, top, len(cells))
    hidden_lines = [line for line in rows.lines.tolist() if line - top - 1 in hidden_rows]
    note = f"Rows that are hidden in the sheet are read like the others ({row_list(hidden_lines)})."
    return Grid(
        rows,
        hidden_columns=_covered(formatting.hidden_columns, left, len(cells[0]) if cells else 0),
        sheets=names,
        sheet=sheet.name,
        notes=(note,) if hidden_lines else (),
    )


def _fill_merged(cells: list[list[str]], merged: list[Span], top: int, left: int) -> None:
    """Copy each merged cell's value to its whole range, where a workbook stores it just once."""
    to_fill = MAX_SHEET_CELLS
    for (first_row, first_column), (last_row, last_column) in merged:
        if first_row < top or first_column < left:
            continue  # the cell is empty, since it lies outside the filled part of the sheet
        for row in (rows := cells[first_row - top : last_row - top + 1]):
            columns = range(first_column - left, min(last_column - left + 1, len(row)))
            for column in columns:
                row[column] = rows[0][columns.start]
            if (to_fill := to_fill - max(1, len(columns))) < 0:
                raise NeurolabError("is damaged: its merged cells overlap")


def _covered(ranges: list[range], start: int, count: int) -> frozenset[int]:
    """Return which of `count` rows or columns lie in some ranges, counting from `start`."""
    return frozenset(
        place
        for each in ranges
        for place in range(max(each.start - start, 0), min(each.stop - start, count))
    )


def sheet_names(path: Path) -> list[str]:
    """Return the names of a workbook's sheets. Any other file has none."""
    if path.suffix.lower() not in SUFFIXES:
        return []
    with located(path), _opened(read_bytes(path), checks_cells=False) as (_, names):
        return names


@contextmanager
def _opened(content: bytes, checks_cells: bool) -> Iterator[tuple[CalamineWorkbook, list[str]]]:
    try:
        if content.startswith(b"PK"):
            _check_size(content, checks_cells)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda each: each.visible != SheetVisibleEnum.Visible)
        if not sheets:
            raise NeurolabError("has no sheet of cells")
        yield book, [each.name for each in sheets]
    except BaseException as error:
        # The library's panics are of a class that cannot be imported.
        if not (isinstance(error, _DAMAGED) or type(error).__name__ == "PanicException"):
            raise
        raise NeurolabError(
            f"is damaged, locked with a password, or not a workbook ({error!s:.80})"
        ) from None


def _check_size(content: bytes, checks_cells: bool) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(part.file_size for part in archive.infolist())
        if size > MAX_UNPACKED_BYTES:
            raise NeurolabError(
                f"unpacks to {size / 1e6:,.0f} MB, and the limit is"
                f" {MAX_UNPACKED_BYTES // 10**6} MB"
            )
        for part in archive.infolist():
            # Reading also shows that the part is whole, and no larger than it says.
            with archive.open(part) as file:
                xml = file.read(part.file_size + 1)
            # An OpenDocument file is laid out in memory as soon as it opens.
            cells = _cells_repeated(xml) or (_cells_spanned(xml) if checks_cells else 0)
            if cells > MAX_SHEET_CELLS:
                raise NeurolabError(
                    f"has a sheet that spans {cells:,} cells, and the limit is"
                    f" {MAX_SHEET_CELLS:,}. Delete any stray cell far from the table."
                )


def _cells_spanned(xml: bytes) -> int:
    """Count the cells from A1 to the furthest cell of an Excel sheet that has something in it."""
    filled = re.findall(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>', xml)
    if not filled:
        return 0
    width = 0
    for letter in max({letters for letters, _ in filled}, key=lambda each: (len(each), each)):
        width = 26 * width + letter - ord("A") + 1
    return width * int(filled[-1][1])


def _cells_repeated(xml: bytes) -> int:
    """Return the most cells that an OpenDocument sheet spans, with its repeats expanded.

    Return 0 if no row or cell is repeated 100 times or more.
    """
    if not re.search(rb'-repeated="\d{3}', xml):
        return 0
    most = row = column = width = 0
    for tag, rest in re.findall(rb"<table:(table|table-row|table-cell)(\s[^<>]*)?>", xml):
        repeated = re.search(rb'-repeated="(\d{1,18})"', rest)
        count = int(repeated[1]) if repeated else 1
        if tag == b"table":
            row = width = 0
        elif tag == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value-type" in rest:
                width = max(width, column)
                most = max(most, row * width)
    return most


def _text(value: Any) -> str:
    if isinstance(value, float):
        text = repr(value).removesuffix(".0")
        # With a fourth decimal, 1.234 cannot be taken for thousands.
        return text + "0" if text[-4:-3] == "." and text[-3:].isdecimal() else text
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, timedelta):
        minutes, seconds = divmod(value.total_seconds(), 60)
        return f"{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:06.3f}"
    return str(value)

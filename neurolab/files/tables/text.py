"""Splitting a text file into cells, by the separator that it uses."""

import re
from collections import Counter

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.files.tables import scanning
from neurolab.files.tables.cells import Cells, utf8_of
from neurolab.files.tables.dates import is_date
from neurolab.files.tables.grid import Grid, Rows, check_line_count
from neurolab.files.tables.numbers import amount_in, is_number

_SEPARATORS = "\t;|, "  # a tie goes to the earlier, since commas and spaces occur inside numbers
_SAMPLE_ROWS = 200


def split_text(text: str, separator: str | None = None) -> Grid:
    """Split text into cells. By default, the separator is the one that fits the first rows best."""
    start = text[:100_000]
    separator = separator or max(_SEPARATORS, key=lambda mark: _fit(start, mark))
    if separator in "\t " and "\t" in text and (separator == " " or _mixes_spaces(start)):
        text, separator = text.replace("\t", " "), " "
    if separator == " " and _is_aligned(start):
        text, separator = _gaps_as_tabs(text), "\t"
    sentences = _sentence_lines(start) if separator == "," else frozenset()
    rows, found = _split(text, separator)
    _refuse_faults(found)
    return Grid(rows, separator, sentences)


def _gaps_as_tabs(text: str) -> str:
    return re.sub(r" {2,}", "\t", re.sub(r"(?m)^ +", "", text))


def _is_aligned(text: str) -> bool:
    """Say whether wide gaps give even columns where single spaces do not, as in "New York  12"."""
    by_gaps, by_spaces = (
        set(rows[1:-1].widths.tolist())  # a header may be short, and the last row cut
        for rows in (_sample(_gaps_as_tabs(text), "\t"), _sample(text, " "))
    )
    return len(by_gaps) == 1 and by_gaps != {1} and len(by_spaces) > 1


def _sentence_lines(text: str) -> frozenset[int]:
    """Find the lines with a space after every comma, in a file whose data has no such spaces."""
    lines = text.split("\n")
    spaced = [at for at, line in enumerate(lines, 1) if line.count(",") == line.count(", ") > 0]
    return frozenset(spaced if 2 * len(spaced) < len(lines) else ())


def _split(text: str, separator: str) -> tuple[Rows, scanning.Split]:
    """Split text into rows. Return them, and where the text has faults."""
    content = utf8_of(text if text.endswith("\n") else text + "\n")
    is_boundary = content == ord("\n")
    check_line_count(most_rows := int(np.count_nonzero(is_boundary)))
    is_boundary |= content == ord(separator)
    ends = np.flatnonzero(is_boundary)
    starts, (bounds, lines) = np.empty_like(ends), np.zeros((2, most_rows + 1), np.int64)
    found = scanning.split(content, ord(separator), starts, ends, bounds, lines)
    cells = Cells(content, starts[: bounds[found.rows]], ends[: bounds[found.rows]])
    return Rows.trimmed(cells, bounds, lines[: found.rows]), found


def _refuse_faults(found: scanning.Split) -> None:
    if found.stray_quote_line:
        raise NeurolabError(
            f'row {found.stray_quote_line}: a quote (") opens a cell that seems to take in the rows'
            " below. Close the quote or delete it. If it is a ditto mark, write the value out."
        )
    if found.long_cell_line:
        raise NeurolabError(
            f"row {found.long_cell_line}: a cell has over {scanning.LONGEST_CELL:,} characters,"
            " which is the limit"
        )


def _sample(text: str, separator: str) -> Rows:
    """Return the first rows, faults and all. The text may be cut short, or the separator wrong."""
    return _split(text, separator)[0][:_SAMPLE_ROWS]


def _fit(text: str, separator: str) -> float:
    """Score from 0 to 1 how well a separator splits the first rows of a text into cells.

    It is a share because a quoted line break makes more rows under the wrong separators.
    """
    sample = _sample(text, separator)
    widths = Counter(sample.widths[sample.widths > 1].tolist())
    if not widths:
        return 0.0
    if separator != " " and max(widths.values()) >= max(2, 0.9 * len(sample)):
        return 1.0  # even columns need no numbers
    split = sum(len(cells) > 1 and any(map(_is_value, cells)) for _, cells in sample)
    # Half of the rows are enough, since the rest may be titles or faults.
    return min(2 * split / len(sample), 1.0)


def _mixes_spaces(text: str) -> bool:
    """Say whether tabs leave numbers together in a cell, and spaces too give even columns."""
    together = any(
        not _is_value(cell) and len(cell.split()) > 1 and all(map(is_number, cell.split()[:2]))
        for _, cells in _sample(text, "\t")
        for cell in cells
    )
    by_spaces = _sample(text.replace("\t", " "), " ")
    rows = [cells for _, cells in by_spaces if any(map(is_number, cells))]
    return together and len(set(map(len, rows[:-1] or rows))) == 1


def _is_value(cell: str) -> bool:
    return amount_in(cell) is not None or is_date(cell)

"""A file's cells as text, before anything is known about what they mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

Row = tuple[int, list[str]]  # a line number, and the cells


@dataclass(frozen=True)
class Grid:
    """The rows of a text file or a sheet, with whatever else its format says about them."""

    rows: list[Row]
    separator: str = ""  # a workbook has none
    sentence_lines: frozenset[int] = frozenset()  # lines whose commas look like punctuation
    names: list[str] = field(default_factory=list)  # given where the format declares its columns
    category_columns: frozenset[int] = frozenset()  # those that the format declares to be labels
    hidden_columns: frozenset[int] = frozenset()
    sheets: list[str] = field(default_factory=list)
    sheet: str | None = None
    is_encoding_guessed: bool = False  # the text is not Unicode, and the user named no encoding
    notes: tuple[str, ...] = ()  # sentences for the user, such as which rows are hidden


def trimmed(rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the rows that have anything in them, without their empty cells at the end."""
    for line, row in rows:
        cells = list(map(str.strip, row))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield line, cells


def row_list(lines: list[int]) -> str:
    """Name some rows by their line numbers, as in "rows 3, 5"."""
    more = f" and {len(lines) - 5:,} more" if len(lines) > 5 else ""
    return f"{'row' if len(lines) == 1 else 'rows'} {', '.join(map(str, lines[:5]))}{more}"

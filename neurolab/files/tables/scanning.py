"""Compiled loops over a table's text, in UTF-8. A cell is a span of its bytes."""

from typing import Annotated, NamedTuple

import numpy as np
from numba.core import types

from neurolab.jit.kernels import Indices, Vector64, inline, kernel

Utf8 = Annotated[np.ndarray, types.uint8[::1]]
Places = Annotated[np.ndarray, types.int64[:]]  # they may be a view of every tenth one, say
Flags = Annotated[np.ndarray, types.boolean[::1]]

LONGEST_CELL = 131_072  # characters
LAST_SPACE = 0x3000  # no later character in Unicode is white space
_NEWLINE, _SPACE, _QUOTE = map(ord, '\n "')
_PLUS, _MINUS, _POINT, _ZERO, _SMALL_E, _CAPITAL_E = map(ord, "+-.0eE")
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])  # all that are exact floats
_EXACT = 2**53  # every whole number below it is an exact float
_MOST_DIGITS = 18  # a number with more may overflow 64 bits


class Split(NamedTuple):
    """How many rows a text has, and on which lines its first faults begin, or 0 if none."""

    rows: int
    long_cell_line: int  # a cell has more than `LONGEST_CELL` characters
    stray_quote_line: int  # a quote that was not meant to open a cell has taken in the lines below


@kernel
def split(
    text: Utf8, separator: int, starts: Indices, ends: Indices, row_bounds: Indices, lines: Indices
) -> Split:
    """Split text that ends with a line break, as `csv.reader` does with `skipinitialspace`.

    On entry, `ends` holds the place of every separator and line break, quoted or not. It is
    overwritten with the end of each cell, and `starts` gets each cell's start. `row_bounds` gets
    the end of each row among the cells, and `lines` each row's last line.
    """
    start, boundary, line, cells, rows = 0, 0, 1, 0, 0
    long_cell_line = stray_quote_line = 0
    while boundary < len(ends):
        while text[start] == _SPACE:
            start += 1
        first_line, written, read, is_closed = line, start, start, True
        if text[start] == _QUOTE:
            written, read, line, is_closed = _unquote(text, start, line)
        while ends[boundary] < read:
            boundary += 1
        stop = end = ends[boundary]
        if written < read:  # whatever follows the closing quote is part of the cell too
            end = _move(text, read, stop, written)
        if end - start > LONGEST_CELL and _characters_in(text[start:end]) > LONGEST_CELL:
            long_cell_line = long_cell_line or first_line
        if line > first_line and not (
            is_closed and _is_one_cell(text[start:written], text[written:end], separator)
        ):
            stray_quote_line = stray_quote_line or first_line
        starts[cells], ends[cells] = start, end
        start, boundary, cells = stop + 1, boundary + 1, cells + 1
        if text[stop] == _NEWLINE:
            lines[rows], row_bounds[rows + 1] = line, cells
            rows, line = rows + 1, line + 1
    return Split(rows, long_cell_line, stray_quote_line)


@inline
def _unquote(text: Utf8, start: int, line: int) -> tuple[int, int, int, bool]:
    """Move the text inside a pair of quotes back to `start`, where the first quote is.

    Return the end of the moved text, the place after the closing quote, that place's line, and
    whether there is a closing quote. One that is left open runs up to the last line break.
    """
    written, read = start, start + 1
    while read < len(text) - 1:
        if text[read] == _QUOTE:
            read += 1
            if text[read] != _QUOTE:  # two quotes stand for one
                return written, read, line, True
        line += text[read] == _NEWLINE
        text[written] = text[read]
        written, read = written + 1, read + 1
    return written, read, line, False


@inline
def _is_one_cell(quoted: Utf8, after: Utf8, separator: int) -> bool:
    """Say whether quoted text with line breaks is a real cell, and not rows between stray quotes.

    A cell ends with its closing quote, and quotes that stand alone in their cells are ditto marks.
    """
    for byte in after:
        if byte > _SPACE:
            return False
    begin, end = 0, len(quoted) - 1  # both stop at the line break, if not before
    while quoted[begin] == _SPACE:
        begin += 1
    while quoted[end] == _SPACE:
        end -= 1
    first, last = quoted[begin], quoted[end]
    are_alone = first in (separator, _NEWLINE) and last in (separator, _NEWLINE)
    return not (are_alone and separator in (first, last))


@inline
def _move(text: Utf8, start: int, end: int, earlier_start: int) -> int:
    """Move a span of the text to an earlier place, and return its new end."""
    for offset in range(end - start):
        text[earlier_start + offset] = text[start + offset]
    return earlier_start + end - start


@inline
def _characters_in(text: Utf8) -> int:
    count = 0
    for byte in text:
        count += not _continues(byte)
    return count


@kernel
def trim(
    text: Utf8,
    is_space: Flags,
    starts: Indices,
    ends: Indices,
    row_bounds: Indices,
    widths: Indices,
) -> None:
    """Move each cell's ends inside its white space, and count each row up to its last text."""
    for row in range(len(widths)):
        for cell in range(row_bounds[row], row_bounds[row + 1]):
            start, end = starts[cell], ends[cell]
            if start < end and not (_is_visible(text, start) and _is_visible(text, end - 1)):
                start, end = _trimmed(text, is_space, start, end)
                starts[cell], ends[cell] = start, end
            if start < end:
                widths[row] = cell + 1 - row_bounds[row]


@inline
def _is_visible(text: Utf8, at: int) -> bool:
    """Say whether a byte is a visible ASCII character, as at both ends of nearly every cell."""
    return _SPACE < _byte(text, at) < 0x7F


@inline
def _trimmed(text: Utf8, is_space: Flags, start: int, end: int) -> tuple[int, int]:
    while start < end and (_continues(text[start]) or is_space[_code_at(text, start)]):
        start += 1
    for at in range(end - 1, start, -1):
        if not _continues(text[at]):
            if not is_space[_code_at(text, at)]:
                break
            end = at
    return start, end


@inline
def _continues(byte: int) -> bool:
    """Say whether a byte is a later part of a character."""
    return (byte & 0xC0) == 0x80


@inline
def _code_at(text: Utf8, at: int) -> int:
    """Decode the character that begins here. Any that is beyond `LAST_SPACE` gives 0."""
    code = int(text[at]) & 0xFF
    if code < 0x80:
        return code
    code = (code & 0x1F) << 6 | (text[at + 1] & 0x3F)
    if text[at] >= 0xE0:
        code = code << 6 | (text[at + 2] & 0x3F)
    return code if code <= LAST_SPACE else 0


@kernel
def join(text: Utf8, starts: Places, ends: Places, joined: Utf8) -> None:
    """Copy the cells to `joined`, with a space after each."""
    place = 0
    for cell in range(len(starts)):
        for at in range(starts[cell], ends[cell]):
            joined[place] = text[at]
            place += 1
        joined[place] = _SPACE
        place += 1


@kernel
def find_firsts(text: Utf8, starts: Places, ends: Places, slots: Indices, firsts: Indices) -> None:
    """Give each cell the place of the first cell that has the same text.

    `slots` is a hash table that is full of -1. Its length is a power of two, with room to spare.
    """
    mask = len(slots) - 1
    for cell in range(len(starts)):
        own, code = text[starts[cell] : ends[cell]], 0
        for character in own:
            code = (code ^ character) * 0x2545F4914F6CDD1D
        slot = (code >> 32) & mask
        while slots[slot] >= 0 and not _same(own, text[starts[slots[slot]] : ends[slots[slot]]]):
            slot = (slot + 1) & mask
        if slots[slot] < 0:
            slots[slot] = cell
        firsts[cell] = slots[slot]


@inline
def _same(first: Utf8, second: Utf8) -> bool:
    if len(first) != len(second):
        return False
    difference = 0
    for at in range(len(first)):
        difference |= first[at] ^ second[at]
    return difference == 0


@kernel
def read_numbers(
    text: Utf8, starts: Places, ends: Places, values: Vector64, is_plain: Flags
) -> None:
    """Say of each cell whether it is a plain number, such as -1.5 or 2e3, and fill in its value.

    Where the digits and the power of ten are both exact floats, one operation rounds as `float`
    does (Clinger, 1990). Any other number is given NaN, and is left for `float` to round. A cell
    that is not a plain number is given NaN too.
    """
    for cell in range(len(starts)):
        own = text[np.uint64(starts[cell]) : np.uint64(ends[cell])]
        sign, begins = _sign(own, 0)
        digits, at = _digits(own, begins, 0)
        count, power = at - begins, 0
        if at < len(own) and _byte(own, at) == _POINT:
            begins = at + 1
            digits, at = _digits(own, begins, digits)
            count, power = count + at - begins, begins - at
        has_digits = count > 0
        if at < len(own) and _byte(own, at) in (_SMALL_E, _CAPITAL_E):
            direction, begins = _sign(own, at + 1)
            exponent, at = _digits(own, begins, 0)
            has_digits &= at > begins
            count, power = max(count, at - begins), power + direction * exponent
        is_plain[cell] = has_digits and at == len(own)
        is_exact = count <= _MOST_DIGITS and digits < _EXACT and abs(power) < len(_POWERS_OF_TEN)
        if is_plain[cell] and is_exact:
            scale = _POWERS_OF_TEN[abs(power)]
            values[cell] = sign * (digits / scale if power < 0 else digits * scale)
        else:
            values[cell] = np.nan


@inline
def _sign(cell: Utf8, at: int) -> tuple[int, int]:
    """Read a sign, if there is one. Return 1 or -1, and the place after it."""
    if at >= len(cell):
        return 1, at
    is_negative = _byte(cell, at) == _MINUS
    return 1 - 2 * is_negative, at + (is_negative | (_byte(cell, at) == _PLUS))


@inline
def _digits(cell: Utf8, at: int, number: int) -> tuple[int, int]:
    """Append any digits to a number. Return it, and the place after them."""
    while at < len(cell):
        digit = _byte(cell, at) - _ZERO
        if not 0 <= digit <= 9:
            break
        number, at = 10 * number + digit, at + 1
    return number, at


@inline
def _byte(text: Utf8, at: int) -> int:
    """Return `text[at]`. An unsigned index saves Numba from checking for a negative one."""
    return text[np.uint64(at)]

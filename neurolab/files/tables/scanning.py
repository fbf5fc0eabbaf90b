"""Compiled loops over a table's text, in UTF-8. A cell is a span of its bytes."""

from typing import Annotated

import numpy as np
from numba.core import types

from neurolab.jit.kernels import Indices, Vector64, inline, kernel

Utf8 = Annotated[np.ndarray, types.uint8[::1]]
Flags = Annotated[np.ndarray, types.boolean[::1]]

LONGEST_CELL = 131_072  # characters
LAST_SPACE = 0x3000  # no later character in Unicode is white space
_NEWLINE, _SPACE, _QUOTE = map(ord, '\n "')
_BEFORE_CELL, _IN_CELL, _IN_QUOTES, _AFTER_QUOTE = range(4)
_PLUS, _MINUS, _POINT, _ZERO, _NINE, _SMALL_E, _CAPITAL_E = map(ord, "+-.09eE")
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])  # all that are exact floats
_EXACT = 2**53  # every whole number below it is an exact float


@kernel
def split(
    text: Utf8, separator: int, cell_bounds: Indices, row_bounds: Indices, lines: Indices
) -> int:
    """Split text that ends with a line break, as `csv.reader` does with `skipinitialspace`.

    The cells' own characters are moved to the front of `text`. `cell_bounds` gets the end of each
    cell, `row_bounds` the end of each row among the cells, and `lines` each row's last line.
    Return the number of rows, or minus the number of a line on which a cell grew too long.
    """
    state, line, kept, length, cells, rows = _BEFORE_CELL, 1, 0, 0, 0, 0
    for at in range(len(text)):
        character = text[at]
        is_kept = is_end = False
        if state == _IN_QUOTES:
            is_kept = character != _QUOTE
            state = _IN_QUOTES if is_kept else _AFTER_QUOTE
            is_end = at == len(text) - 1  # the quote was left open
        elif character == _QUOTE and state != _IN_CELL:
            is_kept, state = state == _AFTER_QUOTE, _IN_QUOTES  # two quotes stand for one
        elif character != _SPACE or state != _BEFORE_CELL:
            is_end = character in (separator, _NEWLINE)
            is_kept, state = not is_end, _BEFORE_CELL if is_end else _IN_CELL
        if is_end:
            cells += 1
            cell_bounds[cells], length = kept, 0
        elif is_kept:
            length += not _continues(character)
            if length > LONGEST_CELL:
                return -line
            text[kept] = character
            kept += 1
        if character == _NEWLINE:
            if is_end:
                lines[rows], row_bounds[rows + 1] = line, cells
                rows += 1
            line += 1
    return rows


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
            while start < end and (_continues(text[start]) or is_space[_code_at(text, start)]):
                start += 1
            for at in range(end - 1, start, -1):
                if not _continues(text[at]):
                    if not is_space[_code_at(text, at)]:
                        break
                    end = at
            starts[cell], ends[cell] = start, end
            if start < end:
                widths[row] = cell + 1 - row_bounds[row]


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
def join(text: Utf8, starts: Indices, ends: Indices, joined: Utf8) -> None:
    """Copy the cells to `joined`, with a space after each."""
    place = 0
    for cell in range(len(starts)):
        for at in range(starts[cell], ends[cell]):
            joined[place] = text[at]
            place += 1
        joined[place] = _SPACE
        place += 1


@kernel
def find_firsts(
    text: Utf8, starts: Indices, ends: Indices, slots: Indices, firsts: Indices
) -> None:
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
def read_numbers(text: Utf8, starts: Indices, ends: Indices, values: Vector64) -> bool:
    """Say whether every cell is a plain number, such as -1.5 or 2e3, and fill in the values.

    Where the digits and the power of ten are both exact floats, one operation rounds as `float`
    does (Clinger, 1990). Any other number is given NaN, and is left for `float` to round.
    """
    for cell in range(len(starts)):
        own = text[starts[cell] : ends[cell]]
        sign, begins = _sign(own, 0)
        digits, at = _digits(own, begins, 0)
        count, power = at - begins, 0
        if at < len(own) and own[at] == _POINT:
            begins = at + 1
            digits, at = _digits(own, begins, digits)
            count, power = count + at - begins, begins - at
        if at < len(own) and own[at] in (_SMALL_E, _CAPITAL_E):
            direction, begins = _sign(own, at + 1)
            exponent, at = _digits(own, begins, 0)
            count, power = min(count, at - begins), power + direction * exponent
        if count == 0 or at < len(own):
            return False
        if digits >= _EXACT or abs(power) >= len(_POWERS_OF_TEN):
            values[cell] = np.nan
        else:
            scale = _POWERS_OF_TEN[abs(power)]
            values[cell] = sign * (digits / scale if power < 0 else digits * scale)
    return True


@inline
def _sign(cell: Utf8, at: int) -> tuple[int, int]:
    """Read a sign, if there is one. Return 1 or -1, and the place after it."""
    if at >= len(cell):
        return 1, at
    is_negative = cell[at] == _MINUS
    return 1 - 2 * is_negative, at + (is_negative | (cell[at] == _PLUS))


@inline
def _digits(cell: Utf8, at: int, number: int) -> tuple[int, int]:
    """Append any digits to a number, which stops at `_EXACT`. Return it, and the place after."""
    while at < len(cell) and _ZERO <= cell[at] <= _NINE:
        number, at = min(10 * number + (cell[at] - _ZERO), _EXACT), at + 1
    return number, at

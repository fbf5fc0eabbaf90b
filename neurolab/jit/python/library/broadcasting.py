"""Helpers for broadcasting numbers and arrays of different shapes together."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Scalar:
    """One number, with the methods that broadcasting needs of an array."""

    number: Any
    described_as = "a number"
    ndim, rows, columns = 0, 1, 1

    def at(self, row: int, column: int) -> Any:
        return self.number

    def spread(self, rows: int, columns: int) -> Any:
        return self


def numbers_at(arrays: Any, row: int, column: int) -> Any:
    numbers: Any = ()
    for array in arrays:
        numbers += (array.at(row, column),)
    return numbers


def broadcast_length(one: int, other: int) -> int:
    """Return the length that two lengths are broadcast to."""
    if one != other and one != 1 and other != 1:
        raise ValueError
    return other if one == 1 else one

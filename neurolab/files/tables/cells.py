"""Many cells of text, kept as spans of one string so that a long column is handled as a whole."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self, overload

import numpy as np

from neurolab.files.tables import scanning

_CELLS_AT_ONCE = 256  # most loops over a column stop within its first cells


def utf8_of(text: str) -> np.ndarray:
    return np.frombuffer(bytearray(text, "utf-8", "surrogatepass"), np.uint8)


def _text_of(content: bytes) -> str:
    return content.decode("utf-8", "surrogatepass")


@dataclass(frozen=True, eq=False)
class Cells(Sequence[str]):
    """A sequence of texts. A cell becomes a Python string only when it is asked for."""

    text: np.ndarray  # in UTF-8
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        known: dict[str, int] = {}  # a merged cell may repeat a long text very often
        places = np.array([known.setdefault(text, len(known)) for text in texts], np.int64)
        lengths = (len(text.encode("utf-8", "surrogatepass")) for text in known)
        bounds = np.cumsum([0, *lengths], dtype=np.int64)
        return cls(utf8_of("".join(known) or " "), bounds[places], bounds[places + 1])

    def __len__(self) -> int:
        return len(self.starts)

    @overload
    def __getitem__(self, at: int) -> str: ...
    @overload
    def __getitem__(self, at: slice | np.ndarray) -> "Cells": ...
    def __getitem__(self, at: int | slice | np.ndarray) -> "str | Cells":
        if isinstance(at, slice | np.ndarray):
            return Cells(self.text, self.starts[at], self.ends[at])
        return _text_of(self.text[self.starts[at] : self.ends[at]].tobytes())

    def __iter__(self) -> Iterator[str]:
        for first in range(0, len(self), _CELLS_AT_ONCE):
            some = self[first : first + _CELLS_AT_ONCE]
            text, start = some.joined(), 0
            for length in some.lengths.tolist():
                yield _text_of(text[start : start + length])
                start += length + 1

    @property
    def lengths(self) -> np.ndarray:
        """Each cell's length in bytes."""
        return self.ends - self.starts

    def places_of(self, text: str) -> list[int]:
        """Return the index of every cell that is this text."""
        content = utf8_of(text).tobytes()
        alike = np.flatnonzero(self.begin_with(content[:1]) & (self.lengths == len(content)))
        return [at for at, cell in zip(alike.tolist(), self[alike], strict=True) if cell == text]

    def begin_with(self, letters: bytes) -> np.ndarray:
        """Say of each cell whether its first character is one of `letters`."""
        return self._have(self.starts, letters)

    def end_with(self, letters: bytes) -> np.ndarray:
        """Say of each cell whether its last character is one of `letters`."""
        return self._have(self.ends - 1, letters)

    def joined(self) -> bytes:
        """Return the cells as one text, with a space after each."""
        joined = np.empty(self.lengths.sum() + len(self), np.uint8)
        scanning.join(self.text, self.starts, self.ends, joined)
        return joined.tobytes()

    def emptied(self, places: np.ndarray | list[int]) -> "Cells":
        """Return a copy in which some cells are empty. `places` holds indices, or is a mask."""
        if not len(places):
            return self
        ends = self.ends.copy()
        ends[places] = self.starts[places]
        return Cells(self.text, self.starts, ends)

    def distinct(self) -> tuple["Cells", np.ndarray]:
        """Return the different cells in their order, and the place of each cell among those."""
        slots = np.full(2 << len(self).bit_length(), -1, np.int64)
        firsts = np.empty(len(self), np.int64)
        scanning.find_firsts(self.text, self.starts, self.ends, slots, firsts)
        is_first = firsts == np.arange(len(self))
        return self[np.flatnonzero(is_first)], (np.cumsum(is_first) - 1)[firsts]

    def _have(self, places: np.ndarray, letters: bytes) -> np.ndarray:
        is_letter = np.zeros(256, bool)
        is_letter[list(letters)] = True
        found = self.text.take(places, mode="clip")
        return is_letter[found] & (self.lengths > 0)

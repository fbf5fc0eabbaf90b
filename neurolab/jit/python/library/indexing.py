"""Reading and writing arrays by index, slice, mask or list of indices."""

from typing import Any

import numpy as np

from neurolab.jit.python.kinds import BOOL
from neurolab.jit.python.library.dtypes import cast_like
from neurolab.jit.python.library.sequences import Slice, position
from neurolab.jit.python.primitives import (
    as_index,
    as_int,
    give_up,
    has_tag,
    is_number,
    unsupported,
)


class Indexing:
    """The indexing that vectors and matrices share."""

    def places_in(self: Any, index: Any) -> Any:
        """Return the rows or the numbers that a mask or a list of indices picks."""
        chosen: Any = np.asarray(index)
        if chosen.ndim > 1:
            unsupported("it indexes with a table of indices")
        if not (chosen.columns and has_tag(chosen.at(0, 0), BOOL)):
            return chosen.mapped(lambda at: position(as_int(as_index(at)), len(self)))

        if chosen.columns != len(self):
            raise IndexError
        return chosen.where_true()


class VectorIndexing(Indexing):
    """The indexing of an array of one dimension."""

    def __getitem__(self: Any, index: Any) -> Any:
        if is_number(index):
            return self.at(0, _index(index, self.columns))
        if isinstance(index, Slice):
            return self.sliced(index.within(self.columns))
        if index is None:
            return self.as_one_row()
        if isinstance(index, tuple):
            if len(index) == 2 and (index[0] is None or index[1] is None):
                return self[index[1]][None] if index[0] is None else self[index[0]][None].T
            return self[index[0]] if len(index) == 1 else give_up("an array has too many indices")
        return self.places_in(index).mapped(lambda at: self.at(0, as_int(at)))

    def __setitem__(self: Any, index: Any, value: Any) -> None:
        if is_number(index):
            at = _index(index, self.columns)
            self.put(0, at, cast_like(self.at(0, at), value))
        elif isinstance(index, (Slice, tuple)):
            self[index].assign(value)
        else:
            places = self.places_in(index)
            values = self[places]
            values.assign(value)
            for at in range(places.columns):
                self.put(0, as_int(places.at(0, at)), values.at(0, at))


class MatrixIndexing(Indexing):
    """The indexing of an array of two dimensions."""

    def __getitem__(self: Any, index: Any) -> Any:
        if is_number(index):
            return self.item_at(_index(index, self.rows))
        if isinstance(index, Slice):
            return self.sliced(index.within(self.rows))
        if isinstance(index, tuple):
            if len(index) != 2 or index[0] is None or index[1] is None:
                unsupported("it has an array of more than two dimensions")
            rows, columns = index
            if is_number(rows):
                return self[rows][columns]
            if not (isinstance(rows, Slice) or is_number(columns) or isinstance(columns, Slice)):
                unsupported("it indexes an array with two lists")
            picked = self[rows].T[columns]
            return picked if is_number(columns) else picked.T
        if _is_matrix(index):
            return self.flatten()[self.mask_of(index)]
        return self.rows_at(self.places_in(index))

    def mask_of(self: Any, index: Any) -> Any:
        if index.shape != self.shape or (self.size and not has_tag(index.at(0, 0), BOOL)):
            give_up("an array is indexed with a table that is not a mask of its own shape")
        return index.flatten()

    def __setitem__(self: Any, index: Any, value: Any) -> None:
        if isinstance(index, tuple):
            rows, columns = index
            if is_number(rows):
                self[rows][columns] = value
            elif is_number(columns):
                self.T[columns][rows] = value
            elif isinstance(columns, Slice):
                self.T[columns].T[rows] = value
            else:
                unsupported("it stores to a list of an array's columns")
        elif is_number(index) or isinstance(index, Slice):
            self[index].assign(value)
        elif _is_matrix(index):
            numbers = self.flatten()
            numbers[self.mask_of(index)] = value
            self.assign(numbers.reshape(self.shape))
        else:
            places = self.places_in(index)
            values = self[places]
            values.assign(value)
            for at in range(places.columns):
                self.item_at(as_int(places.at(0, at))).assign(values.item_at(at))


def _index(index: Any, length: int) -> int:
    if has_tag(index, BOOL):
        give_up("an array is indexed with a truth value")
    return position(index, length)


def _is_matrix(index: Any) -> bool:
    return isinstance(index, np.ndarray) and index.ndim == 2

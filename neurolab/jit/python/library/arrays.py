"""NumPy's arrays of one or two dimensions, which hold float64, int64 or bool.

An array is a view of a buffer, so slices and transposes share their numbers as in NumPy. Each
number carries its own tag, and those of one array all have the same, which is the array's dtype.

Calls such as `np.array` here reach their stand-ins, whose modules import this one.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab.jit.python.library.array_operators import ArrayOperators
from neurolab.jit.python.library.broadcasting import Scalar, broadcast_length, numbers_at
from neurolab.jit.python.library.dtypes import cast_like, dtype_code, example_of, promoted
from neurolab.jit.python.library.indexing import MatrixIndexing, VectorIndexing
from neurolab.jit.python.library.lists import sorted_places
from neurolab.jit.python.library.reductions import Reductions
from neurolab.jit.python.library.sequences import Range, position
from neurolab.jit.python.primitives import (
    Buffer,
    as_index,
    as_int,
    as_numpy,
    give_up,
    is_number,
    unsupported,
    wrapping,
    zero_of,
)


def operand(value: Any) -> Any:
    return Scalar(value) if is_number(value) else np.asarray(value)


def _stepped(first: int, count: int, step: int) -> int:
    """Return a place in a buffer. It cannot overflow, and checks would slow every loop."""
    return wrapping("add", first, wrapping("mul", count, step))


def new_array(ndim: int, rows: int, columns: int) -> Any:
    """Make an array whose numbers are not set yet."""
    if rows < 0 or columns < 0:
        raise ValueError
    cells = Buffer(rows * columns)
    if ndim == 1:
        return Vector(cells, 0, columns, 1, False)
    return Matrix(cells, 0, columns, 1, rows, columns, False)


def apply_to_each(function: Any, *values: Any) -> Any:
    """Apply a function to numbers, or to the numbers of arrays, which are broadcast together."""
    ndim, rows, columns = 0, 1, 1
    arrays: Any = ()
    for value in values:
        array = operand(value)
        arrays += (array,)
        if array.ndim:
            rows = array.rows if not ndim else broadcast_length(rows, array.rows)
            columns = array.columns if not ndim else broadcast_length(columns, array.columns)
            ndim = array.ndim if array.ndim > ndim else ndim
    if not ndim:
        numbers: Any = ()
        for value in values:
            numbers += (as_numpy(value),)
        return as_numpy(function(*numbers))
    spread: Any = ()
    for array in arrays:
        spread += (array.spread(rows, columns),)
    made = new_array(ndim, rows, columns)
    made.fill_with(lambda row, column: as_numpy(function(*numbers_at(spread, row, column))))
    return made


class Array(ArrayOperators, Reductions):
    """What arrays of one and of two dimensions share. A vector counts as one row."""

    imitates = (np.ndarray,)
    is_array = True
    cells: Any
    first: int
    rows: int
    columns: int
    row_step: int
    column_step: int
    ndim: int
    is_view: bool  # or else it is the one array that its buffer was made for

    apply = staticmethod(apply_to_each)

    def at(self, row: int, column: int) -> Any:
        return self.cells[self.place(row, column)]

    def put(self, row: int, column: int, number: Any) -> None:
        self.cells[self.place(row, column)] = number

    def place(self, row: int, column: int) -> int:
        raise NotImplementedError

    def fill_with(self, number_at: Any) -> None:
        raise NotImplementedError

    @property
    def size(self) -> int:
        return self.rows * self.columns

    def is_same_object(self, other: Any) -> bool:
        """Answer Python's `is`. Two views of the same numbers may or may not be one object."""
        if self.cells is not other.cells or self.is_view != other.is_view:
            return False
        if not self.is_view:
            return True
        if self.first == other.first and self.size == other.size:
            give_up("two views of the same numbers are compared with `is`")
        return False

    def spread_over(self, source: Any) -> Any:
        """Return a view of `source` that is broadcast to this array's shape."""
        if source.ndim > self.ndim or broadcast_length(self.rows, source.rows) != self.rows:
            raise ValueError
        if broadcast_length(self.columns, source.columns) != self.columns:
            raise ValueError
        return source.spread(self.rows, self.columns)

    def assign(self, value: Any) -> None:
        """Store a number or an array in this array, converting and broadcasting as NumPy does."""
        if self.ndim == 1 and isinstance(value, Vector) and value.cells is self.cells:
            # NumPy does not copy such a source first, so it may read what it has just stored.
            steps = self.column_step, value.column_step
            if steps[0] != steps[1] and steps[0] * steps[1] > 0:
                give_up("a row is set from a column of the same array, or the like")
        # An array is copied first, because the two may overlap.
        spread = self.spread_over(Scalar(value) if is_number(value) else np.array(value))
        self.fill_with(lambda row, column: cast_like(self.at(row, column), spread.at(row, column)))

    def update(self, function: Any, value: Any) -> Any:
        """Replace each number by a function of it and of `value`, as `+=` does.

        The results must have this array's shape and dtype.
        """
        source = operand(value)
        if source.ndim and source.cells is self.cells:  # the two may overlap
            source = source.copy()
        spread = self.spread_over(source)

        def result_at(row: int, column: int) -> Any:
            old = self.at(row, column)
            new = function(old, spread.at(row, column))
            if dtype_code(new) != dtype_code(old):
                raise TypeError
            return cast_like(old, new)

        self.fill_with(result_at)
        return self

    def take_result(self, result: Any) -> Any:
        """Store the result of an operation in this array, which must have its shape and dtype."""
        if result.ndim != self.ndim or result.rows != self.rows or result.columns != self.columns:
            raise ValueError
        return self.update(lambda _, new: new, result)

    def fill(self, value: Any) -> None:
        self.assign(value)

    def mapped(self, function: Any) -> Any:
        """Return a new array, with a function applied to each number."""
        return apply_to_each(function, self)

    def copy(self) -> Any:
        return apply_to_each(lambda x: x, self)

    def astype(self, dtype: Any) -> Any:
        example = example_of(dtype)
        return apply_to_each(lambda x: cast_like(example, x), self)

    def flatten(self) -> Any:
        copy = self.copy()
        return Vector(copy.cells, 0, copy.size, 1, False)

    def is_contiguous(self) -> bool:
        are_rows_whole = self.column_step == 1 or self.columns < 2
        return are_rows_whole and (self.rows < 2 or self.row_step == self.columns)

    def ravel(self) -> Any:
        if not self.is_contiguous():
            return self.flatten()
        return Vector(self.cells, self.first, self.size, 1, True)

    def reshape(self, *sizes: Any) -> Any:
        shape = sizes if is_number(sizes[0]) else sizes[0]
        if len(shape) > 2:
            unsupported("it has an array of more than two dimensions")
        if not self.is_contiguous():
            give_up("a slice or a transpose is reshaped, which NumPy may or may not copy")
        rows, columns = (1 if len(shape) == 1 else as_index(shape[0])), as_index(shape[-1])
        rows = self.size // columns if rows == -1 else rows
        columns = self.size // rows if columns == -1 else columns
        if rows * columns != self.size or rows < 0:
            raise ValueError
        if len(shape) == 1:
            return Vector(self.cells, self.first, columns, 1, True)
        return Matrix(self.cells, self.first, columns, 1, rows, columns, True)

    def numbers(self) -> Any:
        """Return all of its numbers in order, as a vector that is only to be read."""
        return self if self.ndim == 1 else self.flatten()

    def reduced(self: Any, function: Any, axis: Any, keepdims: Any = False) -> Any:
        """Apply a function of a vector to all of the numbers, or to each row or each column."""
        if axis is None or self.ndim == 1:
            if keepdims or (axis is not None and axis not in (0, -1)):
                give_up("keepdims or an axis is given for all of an array")
            return function(self.numbers())
        lines = self if position(axis, 2) else self.T
        made = new_array(1, 1, lines.rows)
        made.fill_with(lambda _, at: function(lines.item_at(at)))
        if keepdims:
            return made.reshape((-1, 1) if position(axis, 2) else (1, -1))
        return made

    def dot(self: Any, other: Any) -> Any:
        return np.dot(self, other)

    def clip(self: Any, min: Any = None, max: Any = None) -> Any:
        return np.clip(self, min, max)

    def round(self: Any, decimals: Any = 0) -> Any:
        return np.round(self, decimals)

    def cumsum(self) -> Any:
        numbers, total = self.numbers(), zero_of(self.cells)
        made = new_array(1, 1, numbers.columns)
        for at in range(numbers.columns):
            total = total + numbers.at(0, at) if at else promoted(numbers.at(0, at), total)
            made.put(0, at, total)
        return made

    def item(self) -> Any:
        if self.size != 1:
            raise ValueError
        return self.at(0, 0).item()

    def where_true(self) -> Any:
        """Return the places, counted along the rows, of the numbers that are not zero."""
        numbers = self.numbers()
        made, count = new_array(1, 1, numbers.columns), 0
        for at in range(numbers.columns):
            if numbers.at(0, at):
                made.put(0, count, as_numpy(at))
                count += 1
        return Vector(made.cells, 0, count, 1, False)


@dataclass(frozen=True, eq=False)
class Vector(Array, VectorIndexing):
    """An array of one dimension."""

    cells: Any
    first: int
    columns: int
    column_step: int
    is_view: bool
    described_as = "an array of one dimension"
    ndim, rows, row_step = 1, 1, 0

    def place(self, row: int, column: int) -> int:
        return _stepped(self.first, column, self.column_step)

    def fill_with(self, number_at: Any) -> None:
        for column in range(self.columns):
            self.put(0, column, number_at(0, column))

    def spread(self, rows: int, columns: int) -> Any:
        """Return a view that is broadcast to a shape."""
        return Vector(
            self.cells, self.first, columns, 0 if self.columns == 1 else self.column_step, True
        )

    def length(self) -> int:
        return self.columns

    def item_at(self, at: int) -> Any:
        return self.at(0, at)

    __len__ = length

    @property
    def shape(self) -> Any:
        return (self.columns,)

    @property
    def T(self) -> Any:
        return Vector(self.cells, self.first, self.columns, self.column_step, True)

    def tolist(self) -> Any:
        return [number.item() for number in self]

    def argsort(self) -> Any:
        order = sorted_places(self, False)
        for at in range(1, self.columns):
            if self.at(0, order[at]) == self.at(0, order[at - 1]):
                give_up("argsort meets equal numbers, whose order only NumPy knows")
        return np.array(order, int)

    def sort(self) -> None:
        self.assign(self[np.array(sorted_places(self, False), int)])

    def sliced(self, places: Range) -> Any:
        first, step = self.place(0, places.start), places.step * self.column_step
        return Vector(self.cells, first, places.size, step, True)

    def as_one_row(self) -> Any:
        return Matrix(self.cells, self.first, self.columns, self.column_step, 1, 0, True)


@dataclass(frozen=True, eq=False)
class Matrix(Array, MatrixIndexing):
    """An array of two dimensions."""

    cells: Any
    first: int
    columns: int
    column_step: int
    rows: int
    row_step: int
    is_view: bool
    described_as = "an array of two dimensions"
    ndim = 2

    def place(self, row: int, column: int) -> int:
        return _stepped(_stepped(self.first, row, self.row_step), column, self.column_step)

    def fill_with(self, number_at: Any) -> None:
        for row in range(self.rows):
            for column in range(self.columns):
                self.put(row, column, number_at(row, column))

    def spread(self, rows: int, columns: int) -> Any:
        """Return a view that is broadcast to a shape."""
        across = 0 if self.columns == 1 else self.column_step
        down = 0 if self.rows == 1 else self.row_step
        return Matrix(self.cells, self.first, columns, across, rows, down, True)

    def length(self) -> int:
        return self.rows

    def item_at(self, at: int) -> Any:
        return Vector(self.cells, self.place(at, 0), self.columns, self.column_step, True)

    __len__ = length

    @property
    def shape(self) -> Any:
        return self.rows, self.columns

    @property
    def T(self) -> Any:
        across, down = self.row_step, self.column_step
        return Matrix(self.cells, self.first, self.rows, across, self.columns, down, True)

    def transpose(self) -> Any:
        return self.T

    def tolist(self) -> Any:
        return [row.tolist() for row in self]

    def sliced(self, places: Range) -> Any:
        first, down = self.place(places.start, 0), places.step * self.row_step
        return Matrix(self.cells, first, self.columns, self.column_step, places.size, down, True)

    def rows_at(self, places: Any) -> Any:
        """Return a copy of the rows that have these indices."""
        made = new_array(2, places.columns, self.columns)
        made.fill_with(lambda row, column: self.at(as_int(places.at(0, row)), column))
        return made

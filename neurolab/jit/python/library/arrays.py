"""NumPy's arrays of one or two dimensions, which hold float64, int64 or bool.

An array is a view of a buffer, so slices and transposes share their numbers as in NumPy. Each
number carries its own tag, and those of one array all have the same, which is the array's dtype.
"""

import operator
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab.jit.python.kinds import BOOL, FLOAT, SINGLE
from neurolab.jit.python.library.lists import Sequence, sorted_places
from neurolab.jit.python.library.sequences import Range, Slice, Walkable, position
from neurolab.jit.python.primitives import (
    Buffer,
    as_float,
    as_index,
    as_int,
    as_numpy,
    as_single,
    float_operation,
    give_up,
    has_tag,
    holds_numbers,
    is_number,
    stands_for,
    unsupported,
    zero_of,
)


@dataclass(frozen=True)
class Single:
    """One number, where an array might have stood."""

    number: Any
    described_as = "a number"
    ndim, rows, columns = 0, 1, 1

    def at(self, row: int, column: int) -> Any:
        return self.number

    def spread(self, rows: int, columns: int) -> Any:
        return self


def operand(value: Any) -> Any:
    return Single(value) if is_number(value) else as_array(value)


def new_array(ndim: int, rows: int, columns: int) -> Any:
    """Make an array whose numbers are not set yet."""
    if rows < 0 or columns < 0:
        raise ValueError
    cells = Buffer(rows * columns)
    return (
        Vector(cells, 0, columns, 1) if ndim == 1 else Matrix(cells, 0, columns, 1, rows, columns)
    )


def each_of(function: Any, *values: Any) -> Any:
    """Apply a function to numbers, or to the numbers of arrays, which are broadcast together."""
    ndim, rows, columns = 0, 1, 1
    arrays: Any = ()
    for value in values:
        array = operand(value)
        arrays += (array,)
        if array.ndim:
            rows = array.rows if not ndim else _common(rows, array.rows)
            columns = array.columns if not ndim else _common(columns, array.columns)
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
    made.fill_with(lambda row, column: as_numpy(function(*_numbers_at(spread, row, column))))
    return made


def _numbers_at(arrays: Any, row: int, column: int) -> Any:
    numbers: Any = ()
    for array in arrays:
        numbers += (array.at(row, column),)
    return numbers


def _common(one: int, other: int) -> int:
    if one != other and one != 1 and other != 1:
        raise ValueError
    return other if one == 1 else one


def like(example: Any, number: Any) -> Any:
    """Convert a number to the dtype of another, as storing it in that one's array would."""
    if has_tag(example, SINGLE):
        return as_single(number)
    if has_tag(example, FLOAT):
        return as_numpy(as_float(number))
    return as_numpy(bool(number)) if has_tag(example, BOOL) else as_numpy(as_int(number))


def promoted(number: Any, *others: Any) -> Any:
    """Convert a number to the dtype that can hold it and some others."""
    has_float, are_truths = has_tag(number, FLOAT), has_tag(number, BOOL)
    for other in (number, *others):
        if has_tag(other, SINGLE):
            unsupported("it calculates with float32, and compiled code uses float64")
        has_float, are_truths = (
            has_float or has_tag(other, FLOAT),
            are_truths and has_tag(other, BOOL),
        )
    return like(0.0 if has_float else True if are_truths else 0, number)


def example_of(dtype: Any) -> Any:
    """Return a number of a dtype, which may be given as a class or by its name."""
    if dtype in (float, np.float64, "float", "float64"):
        return 0.0
    if dtype in (int, np.int64, "int", "int64"):
        return 0
    if dtype in (bool, np.bool_, "bool"):
        return False
    if dtype in (np.float32, "float32"):
        return as_single(0.0)
    return unsupported("it has an array whose dtype is not float64, int64 or bool")


def _is_flat(values: Any) -> bool:
    if isinstance(values, Sequence):
        return holds_numbers(values.cells)
    return isinstance(values, (Vector, Range)) or not values or is_number(values[0])


def _widest(values: Any) -> Any:
    """Return a number of the dtype that NumPy would choose for a list or a list of lists."""
    if not len(values):
        give_up("an array is made from an empty list")
    widest = values[0] if _is_flat(values) else _widest(values[0])
    if has_tag(widest, FLOAT) and not has_tag(widest, SINGLE):
        return 0.0
    for value in values:
        widest = promoted(widest, value if _is_flat(values) else _widest(value))
        if has_tag(widest, FLOAT):
            return 0.0
    return as_numpy(bool(widest)) if has_tag(widest, BOOL) else 0


@stands_for(np.array)
def array_of(object: Any, dtype: Any = None) -> Any:
    values: Any = object
    if isinstance(values, Array):
        return values.copy() if dtype is None else values.astype(dtype)
    if not isinstance(object, (list, tuple, range, Sequence)):
        unsupported("it makes an array from something other than a list")
    if _is_flat(values):
        made = new_array(1, 1, len(values))
        if len(values):
            _fill_row(made, values, _widest(values) if dtype is None else example_of(dtype))
        return made
    if not len(values):
        give_up("an array is made from an empty list")
    example = _widest(values) if dtype is None else example_of(dtype)
    made, row = new_array(2, len(values), len(values[0])), 0
    for each in values:
        if not _is_flat(each):
            unsupported("it has an array of more than two dimensions")
        if len(each) != made.columns:
            raise ValueError
        _fill_row(made.item_at(row), each, example)
        row += 1  # noqa: SIM113
    return made


def _fill_row(row: Any, values: Any, example: Any) -> None:
    at = 0
    for value in values:
        row.put(0, at, like(example, value))
        at += 1  # noqa: SIM113


@stands_for(np.asarray)
def as_array(a: Any, dtype: Any = None) -> Any:
    if not isinstance(a, Array):
        return array_of(a, dtype)
    if (
        dtype is not None
        and a.size
        and _dtype_number(a.at(0, 0)) != _dtype_number(example_of(dtype))
    ):
        return a.astype(dtype)
    return a


def _dtype_number(number: Any) -> int:
    return has_tag(number, FLOAT) + 2 * has_tag(number, BOOL) + 4 * has_tag(number, SINGLE)


def _binary(function: Any) -> Any:
    """Return an array's method for an operator, its reflection, and its form with =."""

    def forward(self: Any, other: Any) -> Any:
        return each_of(function, self, other)

    def backward(self: Any, other: Any) -> Any:
        return each_of(function, other, self)

    def in_place(self: Any, other: Any) -> Any:
        # The result is worked out before any is stored, since the two arrays may overlap.
        return self.take_result(each_of(function, self, other))

    return forward, backward, in_place


class Array(Walkable):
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

    __add__, __radd__, __iadd__ = _binary(operator.add)
    __sub__, __rsub__, __isub__ = _binary(operator.sub)
    __mul__, __rmul__, __imul__ = _binary(operator.mul)
    __truediv__, __rtruediv__, __itruediv__ = _binary(operator.truediv)
    __floordiv__, __rfloordiv__, __ifloordiv__ = _binary(operator.floordiv)
    __mod__, __rmod__, __imod__ = _binary(operator.mod)
    __pow__, __rpow__, __ipow__ = _binary(operator.pow)
    __and__, __rand__, __iand__ = _binary(operator.and_)
    __or__, __ror__, __ior__ = _binary(operator.or_)
    __xor__, __rxor__, __ixor__ = _binary(operator.xor)
    __lshift__, __rlshift__, __ilshift__ = _binary(operator.lshift)
    __rshift__, __rrshift__, __irshift__ = _binary(operator.rshift)
    __lt__, __le__ = _binary(operator.lt)[0], _binary(operator.le)[0]
    __gt__, __ge__ = _binary(operator.gt)[0], _binary(operator.ge)[0]
    __eq__, __ne__ = _binary(operator.eq)[0], _binary(operator.ne)[0]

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

    def __neg__(self) -> Any:
        return each_of(lambda x: -x, self)

    def __pos__(self) -> Any:
        return self * 1

    def __invert__(self) -> Any:
        return each_of(lambda x: ~x, self)

    def __abs__(self) -> Any:
        return each_of(abs, self)

    def __bool__(self) -> bool:
        if self.size != 1:
            raise ValueError
        return bool(self.at(0, 0))

    def __contains__(self, value: Any) -> Any:
        return (self == value).any()

    def __matmul__(self, other: Any) -> Any:
        return dot(self, other)

    def __rmatmul__(self, other: Any) -> Any:
        return dot(other, self)

    def assign(self, value: Any) -> None:
        """Store a number or an array in this array, converting and broadcasting as NumPy does."""
        # An array is copied first, because the two may overlap.
        source = Single(value) if is_number(value) else array_of(value)
        if source.ndim > self.ndim or _common(self.rows, source.rows) != self.rows:
            raise ValueError
        if _common(self.columns, source.columns) != self.columns:
            raise ValueError
        spread = source.spread(self.rows, self.columns)
        self.fill_with(lambda row, column: like(self.at(row, column), spread.at(row, column)))

    def take_result(self, result: Any) -> Any:
        """Store the result of an operation in this array, which must have its shape and dtype."""
        if result.ndim != self.ndim or result.rows != self.rows or result.columns != self.columns:
            raise ValueError
        if self.size and _dtype_number(result.at(0, 0)) != _dtype_number(self.at(0, 0)):
            raise TypeError
        self.fill_with(lambda row, column: like(self.at(row, column), result.at(row, column)))
        return self

    def fill(self, value: Any) -> None:
        self.assign(value)

    def copy(self) -> Any:
        return each_of(lambda x: x, self)

    def astype(self, dtype: Any) -> Any:
        example = example_of(dtype)
        return each_of(lambda x: like(example, x), self)

    def flatten(self) -> Any:
        copy = self.copy()
        return Vector(copy.cells, 0, copy.size, 1)

    def is_in_one_piece(self) -> bool:
        return (self.column_step == 1 or self.columns < 2) and (
            self.rows < 2 or self.row_step == self.columns
        )

    def ravel(self) -> Any:
        return (
            Vector(self.cells, self.first, self.size, 1)
            if self.is_in_one_piece()
            else self.flatten()
        )

    def reshape(self, *sizes: Any) -> Any:
        shape = sizes if is_number(sizes[0]) else sizes[0]
        if len(shape) > 2:
            unsupported("it has an array of more than two dimensions")
        if not self.is_in_one_piece():
            give_up("a slice or a transpose is reshaped, which NumPy may or may not copy")
        rows, columns = (1 if len(shape) == 1 else as_index(shape[0])), as_index(shape[-1])
        rows = self.size // columns if rows == -1 else rows
        columns = self.size // rows if columns == -1 else columns
        if rows * columns != self.size or rows < 0:
            raise ValueError
        if len(shape) == 1:
            return Vector(self.cells, self.first, columns, 1)
        return Matrix(self.cells, self.first, columns, 1, rows, columns)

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

    def sum(self, axis: Any = None, keepdims: Any = False) -> Any:
        return self.reduced(_sum, axis, keepdims)

    def prod(self, axis: Any = None) -> Any:
        return self.reduced(lambda line: _folded(line, zero_of(line.cells) + 1, operator.mul), axis)

    def mean(self, axis: Any = None, keepdims: Any = False) -> Any:
        return self.reduced(_mean, axis, keepdims)

    def var(self, axis: Any = None) -> Any:
        return self.reduced(lambda line: _mean((line - _mean(line)) ** 2), axis)

    def std(self, axis: Any = None) -> Any:
        return each_of(lambda x: float_operation("sqrt", x), self.var(axis))

    def min(self, axis: Any = None, keepdims: Any = False) -> Any:
        return self.reduced(lambda line: _extreme(line, operator.lt), axis, keepdims)

    def max(self, axis: Any = None, keepdims: Any = False) -> Any:
        return self.reduced(lambda line: _extreme(line, operator.gt), axis, keepdims)

    def argmin(self, axis: Any = None) -> Any:
        return self.reduced(lambda line: as_numpy(_place_of_extreme(line, operator.lt)), axis)

    def argmax(self, axis: Any = None) -> Any:
        return self.reduced(lambda line: as_numpy(_place_of_extreme(line, operator.gt)), axis)

    def any(self, axis: Any = None) -> Any:
        return self.reduced(lambda line: as_numpy(any(line)), axis)

    def all(self, axis: Any = None) -> Any:
        return self.reduced(lambda line: as_numpy(all(line)), axis)

    def dot(self, other: Any) -> Any:
        return dot(self, other)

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
        return Vector(made.cells, 0, count, 1)

    def places_in(self, index: Any) -> Any:
        """Return the rows or the numbers that a mask or a list of indices picks."""
        chosen = as_array(index)
        if chosen.ndim > 1:
            unsupported("it indexes with a table of indices")
        if not (chosen.columns and has_tag(chosen.at(0, 0), BOOL)):
            return each_of(lambda at: position(as_int(as_index(at)), len(self)), chosen)  # type: ignore[arg-type]
        if chosen.columns != len(self):  # type: ignore[arg-type]
            raise IndexError
        return chosen.where_true()


def _folded(line: Any, start: Any, function: Any) -> Any:
    result = start
    for number in line:
        result = function(result, number)
    return result


def _sum(line: Any) -> Any:
    """Add up numbers in their order. NumPy's own order varies with the processor."""
    return _folded(line, zero_of(line.cells), operator.add)


def _mean(line: Any) -> Any:
    return _folded(line, as_numpy(0.0), operator.add) / line.columns


def _place_of_extreme(line: Any, is_better: Any) -> int:
    best = position(0, line.columns)
    for at in range(line.columns):
        number = line.at(0, at)
        if number != number:
            return at
        if is_better(number, line.at(0, best)):
            best = at
    return best


def _extreme(line: Any, is_better: Any) -> Any:
    return line.at(0, _place_of_extreme(line, is_better))


@stands_for(np.dot, np.matmul)
def dot(a: Any, b: Any) -> Any:
    if is_number(a) or is_number(b):
        return each_of(operator.mul, a, b)
    left, right = as_array(a), as_array(b)
    if left.columns != len(right):
        raise ValueError
    if left.ndim == 1 and right.ndim == 1:
        total = zero_of(left.cells) + zero_of(right.cells)
        for at in range(left.columns):
            product = left.at(0, at) * right.at(0, at)
            if has_tag(product, BOOL):
                give_up("two arrays of truth values are multiplied as matrices")
            total += product
        return total
    if right.ndim == 1:
        return left.reduced(lambda line: dot(line, right), 1)
    if left.ndim == 1:
        return right.reduced(lambda line: dot(left, line), 0)
    made = new_array(2, left.rows, right.columns)
    made.fill_with(lambda row, column: dot(left.item_at(row), right.T.item_at(column)))
    return made


def _index(index: Any, length: int) -> int:
    if has_tag(index, BOOL):
        give_up("an array is indexed with a truth value")
    return position(index, length)


@dataclass(frozen=True, eq=False)
class Vector(Array):
    """An array of one dimension."""

    cells: Any
    first: int
    columns: int
    column_step: int
    described_as = "an array of one dimension"
    ndim, rows, row_step = 1, 1, 0

    def place(self, row: int, column: int) -> int:
        return self.first + column * self.column_step

    def fill_with(self, number_at: Any) -> None:
        for column in range(self.columns):
            self.put(0, column, number_at(0, column))

    def spread(self, rows: int, columns: int) -> Any:
        return Vector(self.cells, self.first, columns, 0 if self.columns == 1 else self.column_step)

    def length(self) -> int:
        return self.columns

    def item_at(self, at: int) -> Any:
        return self.at(0, at)

    def __len__(self) -> int:
        return self.columns

    @property
    def shape(self) -> Any:
        return (self.columns,)

    @property
    def T(self) -> Any:
        return self

    def tolist(self) -> Any:
        return [number.item() for number in self]

    def argsort(self) -> Any:
        order = sorted_places(self, False)
        for at in range(1, self.columns):
            if self.at(0, order[at]) == self.at(0, order[at - 1]):
                give_up("argsort meets equal numbers, whose order only NumPy knows")
        return array_of(order, int)

    def sort(self) -> None:
        self.assign(self[array_of(sorted_places(self, False), int)])

    def __getitem__(self, index: Any) -> Any:
        if is_number(index):
            return self.at(0, _index(index, self.columns))
        if isinstance(index, Slice):
            places = index.within(self.columns)
            return Vector(
                self.cells, self.place(0, places.start), places.size, places.step * self.column_step
            )
        if index is None:
            return Matrix(self.cells, self.first, self.columns, self.column_step, 1, 0)
        if isinstance(index, tuple):
            if len(index) == 2 and (index[0] is None or index[1] is None):
                return self[index[1]][None] if index[0] is None else self[index[0]][None].T
            return self[index[0]] if len(index) == 1 else give_up("an array has too many indices")
        return each_of(lambda at: self.at(0, as_int(at)), self.places_in(index))

    def __setitem__(self, index: Any, value: Any) -> None:
        if is_number(index):
            at = _index(index, self.columns)
            self.put(0, at, like(self.at(0, at), value))
        elif isinstance(index, (Slice, tuple)):
            self[index].assign(value)
        else:
            places = self.places_in(index)
            values = self[places]
            values.assign(value)
            for at in range(places.columns):
                self.put(0, as_int(places.at(0, at)), values.at(0, at))


@dataclass(frozen=True, eq=False)
class Matrix(Array):
    """An array of two dimensions."""

    cells: Any
    first: int
    columns: int
    column_step: int
    rows: int
    row_step: int
    described_as = "an array of two dimensions"
    ndim = 2

    def place(self, row: int, column: int) -> int:
        return self.first + row * self.row_step + column * self.column_step

    def fill_with(self, number_at: Any) -> None:
        for row in range(self.rows):
            for column in range(self.columns):
                self.put(row, column, number_at(row, column))

    def spread(self, rows: int, columns: int) -> Any:
        across, down = (
            0 if self.columns == 1 else self.column_step,
            0 if self.rows == 1 else self.row_step,
        )
        return Matrix(self.cells, self.first, columns, across, rows, down)

    def length(self) -> int:
        return self.rows

    def item_at(self, at: int) -> Any:
        return Vector(self.cells, self.place(at, 0), self.columns, self.column_step)

    def __len__(self) -> int:
        return self.rows

    @property
    def shape(self) -> Any:
        return self.rows, self.columns

    @property
    def T(self) -> Any:
        return Matrix(
            self.cells, self.first, self.rows, self.row_step, self.columns, self.column_step
        )

    def transpose(self) -> Any:
        return self.T

    def tolist(self) -> Any:
        return [row.tolist() for row in self]

    def __getitem__(self, index: Any) -> Any:
        if is_number(index):
            return self.item_at(_index(index, self.rows))
        if isinstance(index, Slice):
            places = index.within(self.rows)
            first, down = self.place(places.start, 0), places.step * self.row_step
            return Matrix(self.cells, first, self.columns, self.column_step, places.size, down)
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
        if isinstance(index, Matrix):
            return self.flatten()[self.mask_of(index)]
        places = self.places_in(index)
        made = new_array(2, places.columns, self.columns)
        made.fill_with(lambda row, column: self.at(as_int(places.at(0, row)), column))
        return made

    def mask_of(self, index: Any) -> Any:
        if index.shape != self.shape or (self.size and not has_tag(index.at(0, 0), BOOL)):
            give_up("an array is indexed with a table that is not a mask of its own shape")
        return index.flatten()

    def __setitem__(self, index: Any, value: Any) -> None:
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
        elif isinstance(index, Matrix):
            numbers = self.flatten()
            numbers[self.mask_of(index)] = value
            self.assign(numbers.reshape(self.shape))
        else:
            places = self.places_in(index)
            values = self[places]
            values.assign(value)
            for at in range(places.columns):
                self.item_at(as_int(places.at(0, at))).assign(values.item_at(at))

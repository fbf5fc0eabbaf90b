"""Memory as kernels see it: rows of lanes, reached by name or by number, with no bounds checks."""

import mmap
import operator
import sys
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import intrinsic, models, overload, register_model

from neurolab.jit.lanes import FLOAT_VECTOR, WIDTH, Lanes, broadcast, lanes_type

Floats = Annotated[Any, types.CPointer(types.float32)]
Integers = Annotated[Any, types.CPointer(types.int64)]
Counts = Annotated[Any, types.CPointer(types.int32)]


class Rows:
    """The layout of a kernel's argument: one row for each annotated field, in order.

        class Ball(Rows):
            height: Lanes
            speed: Lanes

    In a kernel, `ball.speed` and `ball[1]` are the same row, and `ball + 1` starts there.
    """

    names: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        cls.names = (*cls.names, *cls.__annotations__)

    @classmethod
    def filled(cls, values: Mapping[str, Any]) -> np.ndarray:
        """Return an array (rows, lanes) that has each field's value in every lane."""
        rows = aligned_rows(len(cls.names))
        rows[:] = np.reshape([values[name] for name in cls.names], (-1, 1))
        return rows

    if TYPE_CHECKING:

        def __getitem__(self, row: int) -> Lanes: ...
        def __setitem__(self, row: int, value: Lanes) -> None: ...
        def __add__(self, rows: int) -> "Rows": ...


def aligned_rows(count: int) -> np.ndarray:
    """Allocate rows of zeros, aligned so that each fills one cache line."""
    raw = np.zeros((count + 1) * WIDTH, np.float32)
    skip = -raw.ctypes.data % 64 // 4
    return raw[skip : skip + count * WIDTH].reshape(count, WIDTH)


def rows_after_scratch(count: int, scratch_rows: int) -> np.ndarray:
    """Allocate rows of zeros, with `scratch_rows` more before them that only kernels can reach.

    A user's world has about 100 MB of scratch, and usually touches a few pages of it. The memory
    is mapped directly, since NumPy would ask for huge pages, of which each touch costs 2 MB.
    """
    try:
        memory = mmap.mmap(-1, (scratch_rows + count) * WIDTH * 4, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    if sys.platform == "linux":
        with suppress(OSError):  # a kernel that has no huge pages refuses the advice
            memory.madvise(mmap.MADV_NOHUGEPAGE)
    return np.frombuffer(memory, np.float32).reshape(-1, WIDTH)[scratch_rows:]


class RowsType(types.Type):
    """Numba's type for a pointer to rows of lanes, which may have names."""

    def __init__(self, fields: tuple[str, ...] = ()) -> None:
        self.fields = fields
        super().__init__(f"rows({', '.join(fields)})")


@register_model(RowsType)
class _RowsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: RowsType) -> None:
        super().__init__(manager, kind, ir.FloatType().as_pointer())


def _advance(builder: ir.IRBuilder, rows: ir.Value, row: ir.Value) -> ir.Value:
    return builder.gep(rows, [builder.mul(row, row.type(WIDTH))], inbounds=True)


def _emit_load(builder: ir.IRBuilder, rows: ir.Value, row: ir.Value) -> ir.Value:
    address = builder.bitcast(_advance(builder, rows, row), FLOAT_VECTOR.as_pointer())
    return builder.load(address, align=4, typ=FLOAT_VECTOR)


def _emit_store(builder: ir.IRBuilder, rows: ir.Value, row: ir.Value, value: ir.Value) -> None:
    address = builder.bitcast(_advance(builder, rows, row), FLOAT_VECTOR.as_pointer())
    builder.store(value, address, align=4)


@infer_getattr
class _Fields(AttributeTemplate):
    key = RowsType

    def generic_resolve(self, kind: RowsType, name: str) -> types.Type | None:
        return lanes_type if name in kind.fields else None


@lower_getattr_generic(RowsType)
def _get_field(context: Any, builder: Any, kind: RowsType, rows: ir.Value, name: str) -> ir.Value:
    return _emit_load(builder, rows, ir.IntType(64)(kind.fields.index(name)))


@lower_setattr_generic(RowsType)
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    row = ir.IntType(64)(signature.args[0].fields.index(name))
    _emit_store(builder, args[0], row, args[1])


@intrinsic
def _load(typing: Any, rows: Any, row: Any) -> Any:
    return lanes_type(rows, types.int64), lambda _, builder, __, args: _emit_load(builder, *args)


@intrinsic
def _store(typing: Any, rows: Any, row: Any, value: Any) -> Any:
    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        _emit_store(builder, args[0], args[1], broadcast(context, builder, args[2], value))
        return context.get_dummy_value()

    return types.none(rows, types.int64, value), codegen


@intrinsic
def _skip(typing: Any, rows: Any, count: Any) -> Any:
    return RowsType()(rows, types.int64), lambda _, builder, __, args: _advance(builder, *args)


def _if_rows(rows: types.Type, implementation: Any) -> Any:
    return implementation if isinstance(rows, RowsType) else None


overload(operator.getitem)(lambda a, i: _if_rows(a, lambda a, i: _load(a, i)))
overload(operator.setitem)(lambda a, i, x: _if_rows(a, lambda a, i, x: _store(a, i, x)))
overload(operator.add)(lambda a, i: _if_rows(a, lambda a, i: _skip(a, i)))


def _data_of(array: types.Array) -> Any:
    return lambda context, builder, _, args: (
        context.make_array(array)(context, builder, args[0]).data
    )


@intrinsic
def rows_of(typing: Any, array: Any) -> Any:
    """View a float32 array as rows. The array must outlive them."""
    return RowsType()(array), _data_of(array)


@intrinsic
def pointer_to(typing: Any, array: Any) -> Any:
    """Return a pointer to an array's first number. The array must outlive the pointer."""
    return types.CPointer(array.dtype)(array), _data_of(array)


def _rows_as(number: types.Type) -> Any:
    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        return builder.bitcast(args[0], context.get_value_type(signature.return_type))

    return intrinsic(lambda typing, rows: (types.CPointer(number)(rows), codegen))


# Rows as plain numbers: for rare events that go lane by lane, or as room for something else.
numbers_of = _rows_as(types.float32)
counts_of = _rows_as(types.int32)
doubles_of = _rows_as(types.float64)


@intrinsic
def shifted(typing: Any, pointer: Any, count: Any) -> Any:
    """Advance a pointer by `count` numbers, or rows by `count` rows."""
    if isinstance(pointer, RowsType):
        return pointer(pointer, types.int64), lambda _, builder, __, args: _advance(builder, *args)
    return pointer(pointer, types.int64), lambda _, builder, __, args: builder.gep(
        args[0], [args[1]], inbounds=True
    )


@intrinsic
def row_at(typing: Any, rows: Any, place: Any) -> Any:
    """Load the row that begins `place` numbers on. This saves the multiplication of `rows[row]`."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        start = builder.gep(args[0], [args[1]], inbounds=True)
        return _emit_load(builder, start, ir.IntType(64)(0))

    return lanes_type(rows, types.int64), codegen


@intrinsic
def add_in_float64(typing: Any, sums: Any, row: Any, value: Any) -> Any:
    """Add lanes to one row of sixteen float64 sums, given a pointer to the first."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        doubles = ir.VectorType(ir.DoubleType(), WIDTH)
        address = builder.bitcast(_advance(builder, args[0], args[1]), doubles.as_pointer())
        total = builder.fadd(
            builder.load(address, align=8, typ=doubles), builder.fpext(args[2], doubles)
        )
        builder.store(total, address, align=8)
        return context.get_dummy_value()

    return types.none(sums, types.int64, lanes_type), codegen


@intrinsic
def call(typing: Any, address: Any, arguments: Any) -> Any:
    """Call the `StepKernel` at `address` from another kernel, with a tuple of arguments."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        values = [builder.extract_value(args[1], index) for index in range(len(arguments))]
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(builder.inttoptr(args[0], kind.as_pointer()), values)
        return context.get_dummy_value()

    return types.none(types.int64, arguments), codegen


@intrinsic
def two_integers(typing: Any) -> Any:
    """Reserve room for two integers until the kernel returns, which usually means two registers."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        return cgutils.alloca_once(builder, ir.IntType(64), size=2)

    return types.CPointer(types.int64)(), codegen


@intrinsic
def take_ticket(typing: Any, counter: Any) -> Any:
    """Add one to an integer that threads share, and return what it held."""
    return types.int64(counter), lambda _, builder, __, args: builder.atomic_rmw(
        "add", args[0], ir.IntType(64)(1), "monotonic"
    )

"""A numba value type of 16 float32 numbers, so that scalar-looking code runs as SIMD.

Lanes take `+ - * /`, `abs`, and comparisons, whose masks take `& | ~` and feed `where`.
Every operation is exactly rounded and portable LLVM, so results do not depend on the processor.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_cast, models, overload, register_model

from neurolab.jit import software_fma

WIDTH = 16

# For annotations: these values exist only inside compiled code.
Lanes: TypeAlias = Any
Mask: TypeAlias = Any

FLOAT_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INT_VECTOR = ir.VectorType(ir.IntType(32), WIDTH)
_BIT_VECTOR = ir.VectorType(ir.IntType(1), WIDTH)


class VectorType(types.Type):
    """Numba's type for sixteen numbers that are worked on together."""


lanes_type, _mask_type = VectorType("lanes"), VectorType("mask")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, FLOAT_VECTOR if kind == lanes_type else _BIT_VECTOR)


def broadcast(context: Any, builder: ir.IRBuilder, value: ir.Value, kind: types.Type) -> ir.Value:
    """Emit code that copies a scalar to every lane. A vector is returned as it is."""
    if isinstance(kind, VectorType):
        return value
    scalar = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(ir.Constant(FLOAT_VECTOR, None), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.Constant(_INT_VECTOR, [0] * WIDTH))


@lower_cast(types.Number, VectorType)
def _number_to_lanes(
    context: Any, builder: Any, kind: Any, target: Any, value: ir.Value
) -> ir.Value:
    return broadcast(context, builder, value, kind)


def _operation(arity: int, emit: Callable[..., ir.Value], result: types.Type = lanes_type) -> Any:
    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        pairs = zip(args, signature.args, strict=True)
        return emit(builder, *(broadcast(context, builder, *pair) for pair in pairs))

    typers: dict[int, Callable[..., Any]] = {
        1: lambda _, a: (result(a), codegen),
        2: lambda _, a, b: (result(a, b), codegen),
        3: lambda _, a, b, c: (result(a, b, c), codegen),
    }
    return intrinsic(typers[arity])


def _llvm_function(name: str) -> Callable[..., ir.Value]:
    def emit(builder: ir.IRBuilder, *args: ir.Value) -> ir.Value:
        kind = ir.FunctionType(FLOAT_VECTOR, [FLOAT_VECTOR] * len(args))
        symbol = f"llvm.{name}.v{WIDTH}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, symbol), args)

    return emit


def _comparison(symbol: str) -> Callable[..., ir.Value]:
    return lambda builder, a, b: builder.fcmp_ordered(symbol, a, b)


def _choice(symbol: str) -> Callable[..., ir.Value]:
    return lambda builder, a, b: builder.select(builder.fcmp_ordered(symbol, a, b), a, b)


def _emit_any(builder: ir.IRBuilder, mask: ir.Value) -> ir.Value:
    bits = builder.bitcast(mask, ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", bits, bits.type(0))


def _emit_bits_to_exponent(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    moved = builder.shl(builder.bitcast(value, _INT_VECTOR), ir.Constant(_INT_VECTOR, [23] * WIDTH))
    return builder.bitcast(moved, FLOAT_VECTOR)


def _emit_exponent(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    bits = builder.lshr(builder.bitcast(value, _INT_VECTOR), ir.Constant(_INT_VECTOR, [23] * WIDTH))
    return builder.sitofp(builder.sub(bits, ir.Constant(_INT_VECTOR, [127] * WIDTH)), FLOAT_VECTOR)


def _emit_lane_numbers(builder: ir.IRBuilder, first: ir.Value) -> ir.Value:
    return builder.fadd(first, ir.Constant(FLOAT_VECTOR, [float(lane) for lane in range(WIDTH)]))


counting_from = _operation(1, _emit_lane_numbers)  # n, n + 1, n + 2 and so on
splat = _operation(1, lambda builder, a: a)
fma = _operation(3, software_fma.emit_fma if software_fma.IS_NEEDED else _llvm_function("fma"))
sqrt = _operation(1, _llvm_function("sqrt"))
floor = _operation(1, _llvm_function("floor"))
minimum = _operation(2, _choice("<"))  # where the first is NaN, both give the second
maximum = _operation(2, _choice(">"))
where = _operation(3, ir.IRBuilder.select)
any_lane = _operation(1, _emit_any, types.boolean)
low_bits_to_exponent = _operation(1, _emit_bits_to_exponent)
exponent_of = _operation(1, _emit_exponent)  # of a positive number: the whole part of its log₂


def _overload_unary(function: Any, emit: Any, result: types.Type = lanes_type) -> None:
    operation = _operation(1, emit, result)
    overload(function)(lambda a: (lambda a: operation(a)) if isinstance(a, VectorType) else None)


def _overload_binary(
    functions: tuple[Any, ...], emit: Any, result: types.Type = lanes_type
) -> None:
    operation = _operation(2, emit, result)

    def choose(a, b):  # type: ignore[no-untyped-def]  # numba compares the two signatures
        has_vector = isinstance(a, VectorType) or isinstance(b, VectorType)
        return (lambda a, b: operation(a, b)) if has_vector else None

    for function in functions:
        overload(function)(choose)


_overload_unary(operator.neg, ir.IRBuilder.fneg)
_overload_unary(abs, _llvm_function("fabs"))
_overload_unary(operator.invert, ir.IRBuilder.not_, _mask_type)
_overload_binary((operator.add, operator.iadd), ir.IRBuilder.fadd)
_overload_binary((operator.sub, operator.isub), ir.IRBuilder.fsub)
_overload_binary((operator.mul, operator.imul), ir.IRBuilder.fmul)
_overload_binary((operator.truediv, operator.itruediv), ir.IRBuilder.fdiv)
_overload_binary((operator.and_,), ir.IRBuilder.and_, _mask_type)
_overload_binary((operator.or_,), ir.IRBuilder.or_, _mask_type)
_overload_binary((operator.lt,), _comparison("<"), _mask_type)
_overload_binary((operator.le,), _comparison("<="), _mask_type)
_overload_binary((operator.gt,), _comparison(">"), _mask_type)
_overload_binary((operator.ge,), _comparison(">="), _mask_type)

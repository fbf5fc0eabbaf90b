"""Arithmetic on lanes that must round as scalar float64 code does."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from neurolab.jit.lanes import FLOAT_VECTOR, WIDTH, lanes_type

_DOUBLE_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_FIRST_LANE = ir.Constant(ir.VectorType(ir.IntType(32), WIDTH), [0] * WIDTH)


@intrinsic
def plus_scaled(typing: Any, value: Any, factor: Any, doubles: Any) -> Any:
    """Return `value + factor * doubles`, given a pointer to sixteen float64 numbers.

    The product and the sum are each rounded to float64, and the result then to float32.
    """

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        lanes, scalar, pointer = args
        first = builder.insert_element(ir.Constant(_DOUBLE_VECTOR, None), scalar, ir.IntType(32)(0))
        address = builder.bitcast(pointer, _DOUBLE_VECTOR.as_pointer())
        product = builder.fmul(
            builder.shuffle_vector(first, first, _FIRST_LANE),
            builder.load(address, align=8, typ=_DOUBLE_VECTOR),
        )
        total = builder.fadd(builder.fpext(lanes, _DOUBLE_VECTOR), product)
        return builder.fptrunc(total, FLOAT_VECTOR)

    return lanes_type(lanes_type, types.float64, types.CPointer(types.float64)), codegen

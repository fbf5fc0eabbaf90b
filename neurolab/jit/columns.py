"""Calling a program from `jit.python.columns` out of a kernel."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic


@intrinsic
def call_on_columns(typing: Any, address: Any, columns: Any, count: Any, shared: Any) -> Any:
    """Apply the program at `address` to `count` records. Return 0, or the number of a failure."""

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        kind = ir.FunctionType(ir.IntType(64), [each.type for each in args[1:]])
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), args[1:])

    return types.int64(types.int64, columns, types.int64, types.float64), codegen

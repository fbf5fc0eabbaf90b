"""Calling a program from `jit.python` out of a kernel."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

# A program's memory is a few words of bookkeeping, and then the two halves of its heap.
BOOKKEEPING_BYTES = 64
HALF_BYTES = 48 * 2**20
MEMORY_BYTES = BOOKKEEPING_BYTES + 2 * HALF_BYTES


@intrinsic
def pointer_as(typing: Any, pointer: Any, kind: Any) -> Any:
    """Return the same memory, to be read as another kind of number, such as np.int64."""
    result = types.CPointer(kind.instance_type)
    return result(pointer, kind), lambda context, builder, _, args: builder.bitcast(
        args[0], context.get_value_type(result)
    )


@intrinsic
def call_entry(
    typing: Any, address: Any, memory: Any, task: Any, state: Any, ports: Any, settings: Any
) -> Any:
    """Call the entry function at `address` of a program that `jit.python` compiled.

    Return 0 on success. Otherwise return the number of the `Failure` at which the compiled code
    stopped, so that ordinary Python can take over.
    """

    def codegen(context: Any, builder: ir.IRBuilder, signature: Any, args: Any) -> ir.Value:
        kind = ir.FunctionType(ir.IntType(64), [each.type for each in args[1:]])
        return builder.call(builder.inttoptr(args[0], kind.as_pointer()), args[1:])

    return types.int64(types.int64, memory, types.int64, state, ports, settings), codegen

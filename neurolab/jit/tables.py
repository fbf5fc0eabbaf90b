"""Tables within a kernel's memory: a run of records that each have the same named rows."""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.extending import intrinsic

from neurolab.jit.kernels import inline
from neurolab.jit.rows import Rows, RowsType

_Record = TypeVar("_Record", bound=Rows)


def records_of(layout: type[_Record]) -> Callable[[Rows, int], _Record]:
    """Return a function for kernels that gives a table's record at an index.

    Example:
        ball_at = records_of(Ball)
        ball_at(balls, 2).speed += 1.0  # in a kernel
    """
    named, size = RowsType(layout.names), len(layout.names)

    @intrinsic
    def with_names(typing: Any, rows: Any) -> Any:
        return named(rows), lambda _, builder, __, args: args[0]

    def record_at(table: Rows, index: int) -> _Record:
        return with_names(table + index * size)

    # Numba names machine code by this, and two layouts must not share a name in its cache.
    record_at.__qualname__ = f"{layout.__module__}.{layout.__name__}.at"
    return inline(record_at)

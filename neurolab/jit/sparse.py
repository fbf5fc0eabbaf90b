"""A sparse matrix in compressed rows, kept in a brain's own memory and read a row at a time."""

from typing import NamedTuple

from neurolab.jit.kernels import inline
from neurolab.jit.lanes import WIDTH, Lanes, fma, splat
from neurolab.jit.rows import Counts, Floats, Rows, counts_of, numbers_of, shifted


class SparseMatrix(NamedTuple):
    """Compressed rows: row r has the entries from `starts[r]` up to `starts[r + 1]`."""

    starts: Counts
    columns: Counts
    weights: Floats


def rows_for_sparse(rows: int, entries: int) -> int:
    """Return the rows of memory that a matrix with this many rows and entries needs."""
    return -(-(rows + 1 + 2 * entries) // WIDTH)


@inline
def sparse_in(memory: Rows, rows: int, entries: int) -> SparseMatrix:
    starts = counts_of(memory)
    weights = shifted(numbers_of(memory), rows + 1 + entries)
    return SparseMatrix(starts, shifted(starts, rows + 1), weights)


@inline
def row_times(matrix: SparseMatrix, row: int, inputs: Rows) -> Lanes:
    total = splat(0.0)
    for entry in range(matrix.starts[row], matrix.starts[row + 1]):
        total = fma(matrix.weights[entry], inputs[matrix.columns[entry]], total)
    return total

"""Multiplying a row-major matrix by rows of SIMD lanes.

Rows go in tiles, whose independent sums hide the latency of a multiply-add. Each row is summed from
left to right in any tile, so the tile's size never changes a bit.
"""

from neurolab.jit.cache import CPU_FEATURES
from neurolab.jit.kernels import inline
from neurolab.jit.lanes import Lanes, fma, splat
from neurolab.jit.rows import Floats, Rows, shifted

# Eight rows of sums fill the registers only where one register holds all the lanes.
WIDE_REGISTERS = "+avx512f" in CPU_FEATURES
Four = tuple[Lanes, Lanes, Lanes, Lanes]


@inline
def weigh(weights: Floats, inputs: Rows, columns: int, out: Rows, rows: int, add: bool) -> None:
    """Compute out = W @ inputs, or out += W @ inputs if `add` is true."""
    row = 0
    while WIDE_REGISTERS and row + 8 <= rows:
        upper, lower = _first_sums(out + row, add), _first_sums(out + (row + 4), add)
        upper, lower = add_eight(upper, lower, shifted(weights, row * columns), inputs, columns)
        store_four(upper, out + row)
        store_four(lower, out + (row + 4))
        row += 8
    while row + 4 <= rows:
        sums = _first_sums(out + row, add)
        store_four(add_four(sums, shifted(weights, row * columns), inputs, columns), out + row)
        row += 4
    while row < rows:
        total = out[row] if add else splat(0.0)
        out[row] = add_one(total, shifted(weights, row * columns), inputs, columns)
        row += 1


@inline
def add_one(total: Lanes, weights: Floats, inputs: Rows, columns: int) -> Lanes:
    """Return `total` plus the dot product of one row of weights with the inputs, in each lane."""
    for column in range(columns):
        total = fma(weights[column], inputs[column], total)
    return total


@inline
def add_four(sums: Four, weights: Floats, inputs: Rows, columns: int) -> Four:
    for column in range(columns):
        sums = _add_column(sums, shifted(weights, column), columns, inputs[column])
    return sums


@inline
def add_eight(
    upper: Four, lower: Four, weights: Floats, inputs: Rows, columns: int
) -> tuple[Four, Four]:
    for column in range(columns):
        x = inputs[column]
        upper = _add_column(upper, shifted(weights, column), columns, x)
        lower = _add_column(lower, shifted(weights, 4 * columns + column), columns, x)
    return upper, lower


@inline
def store_four(sums: Four, out: Rows) -> None:
    out[0], out[1], out[2], out[3] = sums


@inline
def _first_sums(out: Rows, add: bool) -> Four:
    if add:
        return out[0], out[1], out[2], out[3]
    return splat(0.0), splat(0.0), splat(0.0), splat(0.0)


@inline
def _add_column(sums: Four, weights: Floats, columns: int, x: Lanes) -> Four:
    return (
        fma(weights[0], x, sums[0]),
        fma(weights[columns], x, sums[1]),
        fma(weights[2 * columns], x, sums[2]),
        fma(weights[3 * columns], x, sums[3]),
    )

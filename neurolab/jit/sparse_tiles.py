"""A sparse matrix in tiles of four rows (sliced ELLPACK), kept in a brain's own memory.

Rows of like length share a tile, and are padded with zeros to its longest. That takes half the
instructions of a loop for each row. A row is summed from left to right, as `weigh` sums it. So with
finite inputs the two agree, bit for bit, but for the sign of a zero.
"""

from typing import NamedTuple

from neurolab.jit.kernels import inline
from neurolab.jit.lanes import WIDTH, fma, splat
from neurolab.jit.rows import Counts, Floats, Rows, counts_of, numbers_of, row_at, shifted

_TILE = 4


class SparseTiles(NamedTuple):
    """A tiled matrix. A tile stores the first entry of each row, then the second, and so on."""

    lengths: Counts  # of each row
    order: Counts  # the rows, longest first; the last is repeated to fill its tile
    places: Counts  # of each entry's input, counted in numbers
    weights: Floats


def rows_for_tiles(rows: int, columns: int) -> int:
    """Return the rows of memory that any matrix of this shape needs."""
    return -(-2 * (rows + _TILE) * (1 + columns) // WIDTH)


@inline
def tiles_in(memory: Rows, rows: int, columns: int) -> SparseTiles:
    lengths, room = counts_of(memory), rows + _TILE
    weights = shifted(numbers_of(memory), room * (2 + columns))
    return SparseTiles(lengths, shifted(lengths, room), shifted(lengths, 2 * room), weights)


@inline
def fill_tiles(tiles: SparseTiles, dense: Floats, rows: int, columns: int) -> None:
    _order_by_length(tiles, dense, rows, columns)
    start = 0
    for first in range(0, rows, _TILE):
        end = start + _TILE * tiles.lengths[tiles.order[first]]
        for entry in range(start, end):
            tiles.places[entry], tiles.weights[entry] = 0, 0.0
        for turn in range(_TILE):
            entry, weights = start + turn, shifted(dense, tiles.order[first + turn] * columns)
            for column in range(columns):
                if weights[column] != 0.0:
                    tiles.places[entry], tiles.weights[entry] = column * WIDTH, weights[column]
                    entry += _TILE
        start = end


@inline
def weigh_tiles(tiles: SparseTiles, inputs: Rows, out: Rows, rows: int) -> None:
    """Compute out = W @ inputs, where W is the tiled matrix."""
    places, weights, order = tiles.places, tiles.weights, tiles.order
    for _ in range((rows + _TILE - 1) // _TILE):
        a = b = c = d = splat(0.0)
        for _ in range(tiles.lengths[order[0]]):
            a = fma(weights[0], row_at(inputs, places[0]), a)
            b = fma(weights[1], row_at(inputs, places[1]), b)
            c = fma(weights[2], row_at(inputs, places[2]), c)
            d = fma(weights[3], row_at(inputs, places[3]), d)
            places, weights = shifted(places, _TILE), shifted(weights, _TILE)
        out[order[0]], out[order[1]], out[order[2]], out[order[3]] = a, b, c, d
        order = shifted(order, _TILE)


@inline
def _order_by_length(tiles: SparseTiles, dense: Floats, rows: int, columns: int) -> None:
    """Order the rows by their number of entries, longest first, with an insertion sort."""
    for row in range(rows):
        length = 0
        for column in range(columns):
            length += dense[row * columns + column] != 0.0
        tiles.lengths[row], place = length, row
        while place and tiles.lengths[tiles.order[place - 1]] < length:
            tiles.order[place] = tiles.order[place - 1]
            place -= 1
        tiles.order[place] = row
    for spare in range(rows, rows + _TILE):
        tiles.order[spare] = tiles.order[spare - 1]

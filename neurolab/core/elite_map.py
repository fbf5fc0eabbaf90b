"""The best brain so far in each cell of a grid over two measures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from neurolab.core.measures import Measure

COVERAGE = Measure("coverage", "share of the map filled")


@dataclass(frozen=True, eq=False)
class Grid:
    """The grid of MAP-Elites, which divides two measures of behaviour into equal cells.

    The cells are numbered along each row, from the bottom left.
    """

    measures: tuple[Measure, ...]  # the horizontal measure, then the vertical one
    ranges: np.ndarray  # (2, low and high)
    columns: int
    rows: int

    @property
    def extent(self) -> tuple[float, float, float, float]:
        (left, right), (bottom, top) = self.ranges.tolist()
        return left, bottom, right, top

    def has_cells_of(self, other: "Grid") -> bool:
        """Return whether a cell's number means the same in both grids."""
        ours, theirs = ((e.measures, e.extent, e.columns, e.rows) for e in (self, other))
        return ours == theirs

    def cells_of(self, behaviour: np.ndarray) -> np.ndarray:
        """Return the cell of each finite point (points, 2), or the nearest if it is outside."""
        (low, high), counts = self.ranges.T, np.array([self.columns, self.rows])
        column, row = ((behaviour - low) / (high - low) * counts).clip(0, counts - 1).T
        return row.astype(np.int64) * self.columns + column.astype(np.int64)

    def extent_of(self, cell: int) -> tuple[float, float, float, float]:
        left, bottom, right, top = self.extent
        row, column = divmod(cell, self.columns)
        width, height = (right - left) / self.columns, (top - bottom) / self.rows
        left, bottom = left + column * width, bottom + row * height
        return left, bottom, left + width, bottom + height


@dataclass(frozen=True, eq=False)
class EliteMap:
    """A grid over two measures, with the best brain found so far in each cell."""

    grid: Grid
    fitness: np.ndarray  # (cells,), and NaN where a cell is empty
    behaviour: np.ndarray  # (cells, 2)
    genomes_of: Callable[[np.ndarray], np.ndarray]  # gives the genomes of some filled cells
    progress: np.ndarray  # rows of the map's age in generations, its coverage and total quality
    floor: float  # total quality is the sum of each cell's fitness above this

    @property
    def filled(self) -> np.ndarray:
        """The cells that hold a brain."""
        return np.flatnonzero(~np.isnan(self.fitness))

    @property
    def coverage(self) -> float:
        return len(self.filled) / len(self.fitness)

    @property
    def total_quality(self) -> float:
        return float(self.progress[-1, 2])

    def figures(self) -> dict[str, float]:
        return {COVERAGE.name: self.coverage, "total_quality": self.total_quality}

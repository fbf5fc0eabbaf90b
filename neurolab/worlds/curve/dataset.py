"""The rows that a curve is fitted to, and how they are scaled for the network."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError, located
from neurolab.core.genes import as_array

MAX_COLUMNS = 64
MAX_CELLS = 2_000_000
LARGEST = 1e100
KEYS = ("columns", "targets", "centres", "scales", "rows")

# The GA's defaults suit x·sin x on [-5, 5], so other data is given about the same spread.
_INPUT_SPREAD = 3.0
_TARGET_SPREAD = 2.5


@dataclass(frozen=True, eq=False)
class Dataset:
    """The network sees (value - centre) / scale. The last `targets` columns are to be predicted."""

    columns: tuple[str, ...]
    rows: np.ndarray
    centres: np.ndarray
    scales: np.ndarray
    targets: int = 1

    def __post_init__(self) -> None:
        check_size(len(self.rows), len(self.columns))
        if not 0 < self.targets < len(self.columns):
            raise NeurolabError("columns: there must be at least one input and one target")
        for name in ("rows", "centres", "scales"):
            for place in np.argwhere(
                ~(np.abs(values := np.atleast_2d(getattr(self, name))) <= LARGEST)
            )[:1]:
                raise NeurolabError(
                    f"{name}: row {place[0] + 1}, column {place[1] + 1} is {values[tuple(place)]},"
                    f" but must be a finite number within ±{LARGEST:g}"
                )
        if not (self.scales >= 1 / LARGEST).all():
            raise NeurolabError("scales: must all be above zero")

    @classmethod
    def scaled_to_fit(cls, columns: Sequence[str], rows: np.ndarray, targets: int = 1) -> "Dataset":
        plain = cls.unscaled(columns, rows, targets)
        if not len(rows):
            return plain
        # fsum is exact, so the scaling is the same on every machine.
        centres = np.array([math.fsum(column.tolist()) for column in rows.T]) / len(rows)
        squares = [math.fsum((column * column).tolist()) for column in (rows - centres).T]
        spreads = np.sqrt(np.array(squares) / len(rows))
        wanted = [_INPUT_SPREAD / math.sqrt(plain.inputs)] * plain.inputs + [
            _TARGET_SPREAD
        ] * targets
        is_constant = (np.ptp(rows, axis=0) == 0) | (spreads < 10 / LARGEST)
        return replace(plain, centres=centres, scales=np.where(is_constant, 1.0, spreads / wanted))

    @classmethod
    def unscaled(cls, columns: Sequence[str], rows: np.ndarray, targets: int = 1) -> "Dataset":
        return cls(tuple(columns), rows, np.zeros(len(columns)), np.ones(len(columns)), targets)

    @classmethod
    def x_sin_x(cls) -> "Dataset":
        xs = [-5 + 10 * i / 19 for i in range(20)]
        return cls.unscaled("xy", np.array([(round(x, 9), round(x * math.sin(x), 9)) for x in xs]))

    @classmethod
    def parse(cls, table: dict[str, Any]) -> "Dataset":
        """From a preset's keys. Rows with no scaling beside them are scaled to fit."""
        columns, rows, targets = (
            table.get("columns", ["x", "y"]),
            table.get("rows"),
            table.get("targets", 1),
        )
        if not (isinstance(columns, list) and all(isinstance(name, str) for name in columns)):
            raise NeurolabError('columns: must be a list of names, such as ["x", "y"]')
        if type(targets) is not int:
            raise NeurolabError(f"targets: must be a whole number, not {targets!r:.40}")
        if not isinstance(rows, list | np.ndarray):
            raise NeurolabError("rows: must be a list of rows of numbers")
        if "centres" not in table and "scales" not in table:
            return cls.scaled_to_fit(
                columns, _numbers(table, "rows", len(rows), len(columns)), targets
            )
        centres, scales = (_numbers(table, key, len(columns)) for key in ("centres", "scales"))
        return cls(
            tuple(columns),
            _numbers(table, "rows", len(rows), len(columns)),
            centres,
            scales,
            targets,
        )

    def table(self) -> dict[str, Any]:
        return {key: getattr(self, key) for key in KEYS} | {"columns": list(self.columns)}

    @property
    def inputs(self) -> int:
        return len(self.columns) - self.targets

    def scale(self, values: np.ndarray) -> np.ndarray:
        """Whole rows, or their inputs alone."""
        return (values - self.centres[: values.shape[1]]) / self.scales[: values.shape[1]]

    def unscale_targets(self, outputs: np.ndarray) -> np.ndarray:
        return outputs * self.scales[self.inputs :] + self.centres[self.inputs :]

    def with_row(self, index: int | None, values: Sequence[float] | None) -> "Dataset":
        """Add (no index), delete (no values) or move a row. The scaling stays as it is."""
        rows = self.rows.copy()
        if index is None:
            rows = np.vstack([rows, np.asarray(values)])
        elif values is None:
            if len(rows) == 1:
                raise NeurolabError(
                    "The last point cannot be deleted: there would be nothing to fit."
                )
            rows = np.delete(rows, index, axis=0)
        else:
            rows[index] = values
        return replace(self, rows=rows)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        return (
            self.columns,
            self.targets,
            *(a.tobytes() for a in (self.centres, self.scales, self.rows)),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)


def check_size(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise NeurolabError(
            f"rows: there are {rows:,} of {columns} columns. The limits are {MAX_COLUMNS} columns"
            f" and {MAX_CELLS:,} numbers."
        )


def _numbers(table: dict[str, Any], key: str, *shape: int) -> np.ndarray:
    with located(key):
        return as_array(table.get(key), shape)

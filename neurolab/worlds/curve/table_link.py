"""A fit's link to the file that its rows came from, so that a saved preset need not hold them."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from neurolab.core.errors import NeurolabError, located
from neurolab.core.settings import Settings
from neurolab.worlds.curve.split import fingerprints, packed, unpacked


class TableLink(Settings):
    """A reference to the file that a fit's data came from, which a preset saves in place of rows.

    It holds the path, how the file was read, and hashes by which the rows can be found again.
    """

    path: Annotated[Path, Field(strict=False)]
    sha256: str  # of the file's bytes
    columns: list[int]  # each variable's column in the file, counted from 1
    reading: dict[str, str | bool | list[str]] = {}  # the user's answers to the reader
    rows_sha256: str = ""  # shows whether the rows are still those that the link can bring back
    drawn_rows: list[list[float]] = []  # points that were added or moved by hand
    # These two are set only while the rows are absent.
    ranges: list[list[float]] = []  # the lowest and highest training value of each column, rounded
    fingerprints: str = ""  # of the rows in their order, each with its use

    def table(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)

    def check_width(self, columns: int) -> None:
        """Refuse a link that does not suit a fit with this many columns."""
        if len(self.ranges) != 2 or any(len(row) != columns for row in self.ranges):
            raise NeurolabError(f"link.ranges: must be two rows of {columns} numbers")
        if any(len(row) != columns for row in self.drawn_rows):
            raise NeurolabError(f"link.drawn_rows: each must have {columns} numbers")
        _ = self.absent_rows

    @cached_property
    def absent_rows(self) -> np.ndarray:
        """The rows that the preset leaves out, as (rows, 2): a hash, and a label in the split.

        The label is TRAINING, VALIDATION or TEST.
        """
        with located("link.fingerprints"):
            return unpacked(self.fingerprints)

    def accounts_for(self, rows: np.ndarray) -> bool:
        """Return whether these are exactly the rows that the link can restore.

        It restores them from the table file and from the points that were drawn by hand.
        """
        return self.rows_sha256 == _digest(rows)

    def accounting_for(self, rows: np.ndarray) -> Self:
        return self.changed(rows_sha256=_digest(rows), ranges=[], fingerprints="")

    def after_edit(
        self, before: np.ndarray, after: np.ndarray, drawn: Sequence[float] | None
    ) -> Self | None:
        """Return the link once a point has been added, moved or deleted by hand."""
        if not self.accounts_for(before):
            return None
        points = np.array([*self.drawn_rows, *([] if drawn is None else [drawn])], float)
        points = points.reshape(-1, after.shape[1])
        kept = points[np.isin(fingerprints(points), fingerprints(after))]
        return self.changed(drawn_rows=kept.tolist()).accounting_for(after)

    def standing_for(self, rows: np.ndarray, uses: np.ndarray, ranges: np.ndarray) -> Self:
        """Return a copy of the link that can be saved in a preset in place of these rows.

        It holds each row's hash and label in the split, and each column's rounded range.
        """
        summary = {"ranges": _rounded_outwards(ranges), "rows_sha256": ""}
        return self.changed(fingerprints=packed(fingerprints(rows), uses), **summary)

    def restored(self, table_rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, Self] | None:
        """Find the rows that the preset left out among `table_rows`, by their hashes.

        Return the rows, their training, validation or test labels, and an updated link. Return None
        if any row is missing.
        """
        pool = np.vstack([table_rows, *self.drawn_rows])
        prints, (wanted, uses) = fingerprints(pool), self.absent_rows.T
        order = prints.argsort()
        places = order.take(np.searchsorted(prints[order], wanted), mode="clip")
        if (prints[places] != wanted).any():
            return None
        return pool[places], uses.copy(), self.accounting_for(pool[places])


def _digest(rows: np.ndarray) -> str:
    return hashlib.sha256(fingerprints(rows).astype("<i8").tobytes()).hexdigest()[:16]


def _rounded_outwards(ranges: np.ndarray) -> list[list[float]]:
    """Widen each column's range to round numbers, so that a preset reveals no exact data value.

    The ends move by up to a tenth of the range's span.
    """
    lows, highs = ranges
    spans = np.where(highs > lows, highs - lows, np.maximum(np.abs(highs), 1.0))
    steps = 10.0 ** (np.ceil(np.log10(spans)) - 2)
    ends = np.floor(lows / steps + 1e-9) * steps, np.ceil(highs / steps - 1e-9) * steps
    return [[float(f"{value:.14g}") for value in end] for end in ends]

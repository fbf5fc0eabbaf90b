"""The rows that a curve is fitted to, what each is used for, and how they are scaled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.settings import MAX_PORTS
from neurolab.worlds.curve.holdout import Holdout, RowKeys
from neurolab.worlds.curve.preset_keys import parse_left_out, parse_numbers, parse_rows, parse_split
from neurolab.worlds.curve.split import (
    FINGERPRINT_BITS,
    TEST,
    TRAINING,
    KnownRows,
    fingerprints,
)
from neurolab.worlds.curve.table_link import TableLink
from neurolab.worlds.curve.variables import Variable, encode

MAX_COLUMNS = MAX_PORTS  # counting one for each category
MAX_CELLS = 2_000_000
LARGEST = 1e100
_ARRAYS = ("centres", "scales", "rows", "split", "former_rows")
KEYS = ("columns", "targets", "variables", "skipped_rows", "left_out", "holdout", "link", *_ARRAYS)

# The GA's defaults suit x·sin x on [-5, 5], so other data is given about the same spread.
_INPUT_SPREAD = 3.0
_TARGET_SPREAD = 2.5
_CATEGORY_SPREAD = 0.7  # shared, since a rare category scaled by its own would drown the rest


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows of inputs and targets. The network sees (value - centre) / scale."""

    columns: tuple[str, ...]
    rows: np.ndarray
    centres: np.ndarray
    scales: np.ndarray
    targets: int = 1  # how many of the last columns are to be predicted
    split: np.ndarray | None = None  # each row's use; with none, all rows both train and test
    # The fingerprint and use of rows that have left the table, in case they come back.
    former_rows: np.ndarray = field(default_factory=lambda: KnownRows.none().pairs)
    encoding: tuple[Variable, ...] = ()  # empty where every column is a plain number
    skipped_rows: int = 0  # of the table that it was read from
    left_out: tuple[tuple[str, str], ...] = ()  # that table's other columns: a name, and why
    holdout: Holdout | None = None  # how `split` was made; fits from before 0.3.0 do not say
    link: TableLink | None = None  # the file that the rows came from

    def __post_init__(self) -> None:
        check_size(len(self.rows), len(self.columns))
        if not 0 < self.targets < len(self.columns):
            raise NeurolabError("columns: there must be at least one input and one target")
        for name in ("rows", "centres", "scales"):
            values = np.atleast_2d(getattr(self, name))
            faults = np.argwhere(~(np.abs(values) <= LARGEST))
            if len(faults):
                row, column = faults[0]
                raise NeurolabError(
                    f"{name}: row {row + 1}, column {column + 1} is {values[row, column]},"
                    f" but must be a finite number within ±{LARGEST:g}"
                )
        if not (self.scales >= 1 / LARGEST).all():
            raise NeurolabError("scales: must all be above zero")
        if self.encoding:
            self._check_encoding()

    def _check_encoding(self) -> None:
        if sum((each.columns for each in self.encoding), ()) != self.columns:
            raise NeurolabError("variables: do not give the names in `columns`")
        has_classes = any(each.categories for each in self.encoding[-self.targets :])
        if self.classes and self.targets == len(self.classes) > 1:
            marks = self.rows[:, self.inputs :]
            faults = np.flatnonzero(~np.isin(marks, (0, 1)).all(axis=1) | (marks.sum(axis=1) != 1))
            if len(faults):
                raise NeurolabError(f"rows: row {faults[0] + 1} needs a 1 for just one class")
            if self.centres[self.inputs :].any() or (self.scales[self.inputs :] != 1).any():
                raise NeurolabError("scales: a class has a centre of 0 and a scale of 1")
        elif has_classes:
            raise NeurolabError(
                "targets: must be numbers, or the two or more classes of one column"
            )

    @classmethod
    def of_variables(
        cls,
        variables: Sequence[Variable],
        values: np.ndarray,
        all_rows: bool = False,
        skipped_rows: int = 0,
        left_out: Sequence[tuple[str, str]] = (),
        keys: RowKeys | None = None,
    ) -> "Dataset":
        """Encode, split and scale a user's rows. With `all_rows`, none are kept from training.

        `values` has a column for each variable, and the last is the target. `keys` says which
        rows belong together. Without it, the rows are split at random.
        """
        variables = tuple(variables)
        columns = sum((each.columns for each in variables), ())
        check_size(len(values), len(columns))
        rows = encode(variables, values)
        split, holdout = Holdout().split_for_training(
            rows, keys or RowKeys(), KnownRows.none(), all_rows, len(variables[-1].categories)
        )
        are_plain = all(each.kind == "number" and not each.unit for each in variables)
        return replace(
            cls.unscaled(columns, rows, len(variables[-1].columns)),
            split=split,
            holdout=holdout if keys else None,
            encoding=() if are_plain else variables,
            skipped_rows=skipped_rows,
            left_out=tuple(left_out),
        ).scaled_to_fit()

    def scaled_to_fit(self) -> "Dataset":
        """Return the data with centres and scales that come from its training rows alone."""
        if not len(self.rows):
            return self
        rows = np.asfortranarray(self.rows[self.uses == TRAINING])
        # fsum is exact, so the scaling is the same on every machine.
        centres = np.array([math.fsum(column.data) for column in rows.T]) / len(rows)
        squares = [math.fsum(column.data) for column in np.square(rows - centres).T]
        spreads = np.sqrt(np.array(squares) / len(rows))
        is_category = [bool(each.categories) for each in self.variables for _ in each.columns]
        spreads[is_category] = _CATEGORY_SPREAD
        wanted = np.full(len(self.columns), _TARGET_SPREAD)
        wanted[: self.inputs] = _INPUT_SPREAD / math.sqrt(len(self.input_variables))
        is_constant = (np.ptp(rows, axis=0) == 0) | (spreads < 10 / LARGEST)
        scales = np.where(is_constant, 1.0, spreads / wanted)
        if self.classes:
            centres[self.inputs :], scales[self.inputs :] = 0.0, 1.0
        return replace(self, centres=centres, scales=scales)

    @classmethod
    def unscaled(cls, columns: Sequence[str], rows: np.ndarray, targets: int = 1) -> "Dataset":
        return cls(tuple(columns), rows, np.zeros(len(columns)), np.ones(len(columns)), targets)

    @classmethod
    def x_sin_x(cls) -> "Dataset":
        xs = [-5 + 10 * i / 19 for i in range(20)]
        return cls.unscaled("xy", np.array([(round(x, 9), round(x * math.sin(x), 9)) for x in xs]))

    @classmethod
    def parse(cls, table: dict[str, Any]) -> "Dataset":
        """Read a dataset from a preset's keys. Rows that come with no scaling are scaled to fit."""
        columns = table.get("columns", ["x", "y"])
        targets = table.get("targets", 1)
        if not (isinstance(columns, list) and all(isinstance(name, str) for name in columns)):
            raise NeurolabError('columns: must be a list of names, such as ["x", "y"]')
        if type(targets) is not int:
            raise NeurolabError(f"targets: must be a whole number, not {targets!r:.40}")
        holdout = Holdout.parse(table["holdout"], "holdout") if "holdout" in table else None
        link = TableLink.parse(table["link"], "link") if "link" in table else None
        if link and link.fingerprints:  # the rows are in the linked table alone
            link.check_width(len(columns))
            table = {"rows": [], "split": []} | table
        rows = parse_rows(table, "rows", len(columns))
        split = parse_split(table, rows, holdout) if "split" in table else None
        variables, skipped_rows = table.get("variables", []), table.get("skipped_rows", 0)
        if not isinstance(variables, list):
            raise NeurolabError('variables: must be a list, such as [["size", "number"]]')
        if type(skipped_rows) is not int or skipped_rows < 0:
            raise NeurolabError(f"skipped_rows: must be a count, not {skipped_rows!r:.40}")
        data = replace(
            cls.unscaled(columns, rows, targets),
            split=split,
            encoding=tuple(map(Variable.parse, variables)),
            skipped_rows=skipped_rows,
            left_out=parse_left_out(table.get("left_out", [])),
            holdout=holdout,
            link=link,
        )
        if "centres" in table or "scales" in table:
            centres, scales = (
                parse_numbers(table, key, len(columns)) for key in ("centres", "scales")
            )
            data = replace(data, centres=centres, scales=scales)
        else:
            data = data.scaled_to_fit()
        if "former_rows" in table:
            pairs = parse_rows(table, "former_rows", 2)
            limits = (2**FINGERPRINT_BITS, TEST)
            if not ((pairs >= 0) & (pairs <= limits) & (pairs == pairs.round())).all():
                raise NeurolabError("former_rows: each must be a fingerprint, and 0, 1 or 2")
            data = replace(data, former_rows=pairs.astype(np.int64))
        return data

    def table(self) -> dict[str, Any]:
        table: dict[str, Any] = {"columns": list(self.columns), "targets": self.targets}
        if self.encoding:
            table["variables"] = [each.as_words() for each in self.encoding]
        if self.skipped_rows:
            table["skipped_rows"] = self.skipped_rows
        if self.left_out:
            table["left_out"] = [list(pair) for pair in self.left_out]
        table |= {key: getattr(self, key) for key in _ARRAYS}
        if self.split is None:
            del table["split"]
        if not len(self.former_rows):
            del table["former_rows"]
        if self.holdout:
            table["holdout"] = self.holdout.table()
        if self.link:
            table["link"] = self.link.table()
        if self.lacks_linked_rows:
            del table["rows"], table["split"]
        return table

    @property
    def lacks_linked_rows(self) -> bool:
        """Whether only hashes of the rows are known, because their table file is missing."""
        return bool(self.link and self.link.fingerprints) and not len(self.rows)

    def without_linked_rows(self) -> "Dataset":
        """Return the data as a saved preset holds it, without the linked table's rows."""
        if self.link is None or not self.link.accounts_for(self.rows):
            return self
        link = self.link.standing_for(self.rows, self.uses, self.training_ranges)
        return replace(self, rows=self.rows[:0], split=self.uses[:0], link=link)

    def with_linked_rows(self, rows: np.ndarray) -> "Dataset | None":
        """Return the dataset with the rows that a preset left out, found again among `rows`.

        `rows` come from the linked table file. Return None if a row that is needed is not there.
        """
        assert self.link
        if (restored := self.link.restored(rows)) is None:
            return None
        rows, split, link = restored
        return replace(self, rows=rows, split=split, link=link)

    @cached_property
    def training_ranges(self) -> np.ndarray:
        """The lowest and the highest training value of each column, as (2, columns).

        A network that came with no data has no limits.
        """
        if len(rows := self.rows[self.uses == TRAINING]):
            return np.array([rows.min(axis=0), rows.max(axis=0)])
        if self.link and self.link.ranges:
            return np.array(self.link.ranges)
        return np.outer([-np.inf, np.inf], np.ones(len(self.columns)))

    @property
    def variable_ranges(self) -> list[tuple[float, float]]:
        """The lowest and highest training value of each variable. Ignore those of categories."""
        firsts = accumulate((len(each.columns) for each in self.variables[:-1]), initial=0)
        lows, highs = self.training_ranges.tolist()
        return [(lows[first], highs[first]) for first in firsts]

    @property
    def uses(self) -> np.ndarray:
        """For each row, whether it is used for TRAINING, VALIDATION or TEST."""
        return np.full(len(self.rows), TRAINING) if self.split is None else self.split

    @cached_property
    def known_rows(self) -> KnownRows:
        pairs = [np.c_[fingerprints(self.rows), self.uses], self.former_rows]
        return KnownRows(np.vstack([*pairs, self.link.absent_rows] if self.link else pairs))

    def has_seen_tests_of(self, other: "Dataset") -> bool:
        """Say whether any test row of `other` was used here for training or validation."""
        prints = fingerprints(other.rows[other.uses == TEST])
        return bool((self.known_rows.uses_of(prints, TEST) != TEST).any())

    @property
    def inputs(self) -> int:
        return len(self.columns) - self.targets

    @property
    def variables(self) -> tuple[Variable, ...]:
        return self.encoding or tuple(map(Variable, self.columns))

    @property
    def input_variables(self) -> tuple[Variable, ...]:
        return self.variables[: -1 if self.classes else -self.targets]

    @property
    def classes(self) -> tuple[str, ...]:
        """The names of the target's classes, or an empty tuple if the target is a number."""
        return self.encoding[-1].categories if self.encoding else ()

    def scale(self, values: np.ndarray) -> np.ndarray:
        """Convert whole rows, or their inputs alone, to the network's units."""
        return (values - self.centres[: values.shape[1]]) / self.scales[: values.shape[1]]

    def unscale_targets(self, outputs: np.ndarray) -> np.ndarray:
        return outputs * self.scales[self.inputs :] + self.centres[self.inputs :]

    def with_row(self, index: int | None, values: Sequence[float] | None) -> "Dataset":
        """Add (no index), delete (no values) or move a row. A new row is for training.

        The scaling stays as it is, and so does the use of every other row.
        """
        if self.lacks_linked_rows:
            raise NeurolabError(
                "This fit's table has moved or changed. Open it to edit the points."
            )
        rows, uses = self.rows.copy(), self.uses.copy()
        if index is None:
            rows = np.vstack([rows, np.asarray(values)])
            uses = np.append(uses, TRAINING)
        elif values is None:
            rows = np.delete(rows, index, axis=0)
            uses = np.delete(uses, index)
        else:
            rows[index] = values
        if TRAINING not in uses:
            raise NeurolabError(
                "The last training point cannot be deleted: there would be nothing to fit."
            )
        if self.split is None:
            return replace(self, rows=rows)
        if values is not None:
            # A point that lands on a known row is a copy of it, and shares its use.
            at = [-1 if index is None else index]
            uses[at] = self.known_rows.uses_of(fingerprints(rows[at]), uses[at])
        link = self.link and self.link.after_edit(self.rows, rows, values)
        return replace(self._followed_by(rows, uses), link=link)

    def with_rows(
        self, rows: np.ndarray, all_rows: bool = False, keys: RowKeys | None = None
    ) -> "Dataset":
        """Return a dataset of new rows on which to continue an earlier fit.

        A row that was seen never becomes a test.
        """
        before = self.holdout or Holdout()
        split, holdout = before.split_for_training(
            rows, keys or RowKeys(), self.known_rows, all_rows, len(self.classes)
        )
        if TRAINING not in split:
            raise NeurolabError("has only rows that this fit keeps from training")
        return replace(self._followed_by(rows, split), holdout=holdout if keys else self.holdout)

    def tested_on(self, rows: np.ndarray, keys: RowKeys) -> "Dataset":
        """Return the data with other rows to score a genome on. All new rows count as unseen."""
        split, holdout = (self.holdout or Holdout()).split_for_scoring(rows, keys, self.known_rows)
        return replace(self._followed_by(rows, split), holdout=holdout)

    def _followed_by(self, rows: np.ndarray, split: np.ndarray) -> "Dataset":
        former_rows = self.known_rows.without(fingerprints(rows))
        return replace(self, rows=rows, split=split, former_rows=former_rows, link=None)

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        arrays = (self.centres, self.scales, self.rows, self.former_rows)
        split = None if self.split is None else self.split.tobytes()
        absent = self.link.fingerprints if self.link else ""
        layout = (self.columns, self.targets, self.variables, absent)
        return *layout, split, *(array.tobytes() for array in arrays)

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

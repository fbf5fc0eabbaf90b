"""Which rows a fit holds out: some at random, whole subjects, or the latest.

A score is only as unseen as its rows. A patient's tenth visit says little that the other nine did
not, and a day's price is close to those of the days around it.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
from pydantic import field_validator

from neurolab.core.errors import NeurolabError
from neurolab.core.settings import Settings
from neurolab.worlds.curve.split import (
    FEWEST_ROWS,
    HELD_OUT_SHARE,
    TEST,
    TRAINING,
    UNKNOWN,
    VALIDATION,
    KnownRows,
    fingerprints,
    packed,
    split_at_random,
    unpacked,
)

SplitKind = Literal["random", "time", "group"]
FEWEST_GROUPS = 3  # subjects or moments: one to train on, one to validate and one to test


@dataclass(frozen=True, eq=False)
class RowKeys:
    """The subjects or times by which a table's rows are to be split.

    Attributes:
        column: The name of the column that has the subjects or the times. A split by time with no
            column goes by the order of the rows.
        values: For each row, its subject's fingerprint or its moment. A moment is NaN if unknown.
    """

    kind: SplitKind = "random"
    column: str = ""
    values: np.ndarray = field(default_factory=lambda: np.empty(0))


class Holdout(Settings):
    """A record of how a table was split into training, validation and test rows.

    The split is random, by subject or by time. The record lets later rows be split consistently.
    """

    kind: SplitKind = "random"
    column: str = ""
    unseen_subjects: int = 0
    subjects: str = ""  # the fingerprint and use of every subject that the fit has met
    seen_until: float | None = None  # the latest moment that trained the fit or chose its champion

    @field_validator("subjects")
    @classmethod
    def _check_subjects(cls, text: str) -> str:
        try:
            unpacked(text)
        except NeurolabError as error:
            raise ValueError(error) from None
        return text

    def table(self) -> dict[str, Any]:
        return {"kind": self.kind} | self.model_dump(exclude_defaults=True)

    @property
    def explanation(self) -> str:
        """A sentence that says how rows were held out, and so what the test score applies to."""
        if self.kind == "group":
            return f"Whole subjects are held out, by {self.column}, so scores are for new subjects."
        if self.kind == "time":
            return f"The latest rows are held out, by {self._clock}, so scores are for later times."
        return "Rows are held out at random, so scores are for more rows like these."

    def unseen_rows(self, count: int) -> str:
        """Describe the test rows in a phrase such as "72 rows of 6 unseen subjects (patient)"."""
        rows = "row" if count == 1 else "rows"
        if self.kind == "group":
            subjects = "subject" if self.unseen_subjects == 1 else "subjects"
            return f"{count:,} {rows} of {self.unseen_subjects:,} unseen {subjects} ({self.column})"
        if self.kind == "time":
            return f"the {count:,} latest {rows} by {self._clock}, which are unseen"
        return f"{count:,} unseen {rows}"

    def split_for_training(
        self, rows: np.ndarray, keys: RowKeys, known: KnownRows, all_rows: bool, class_count: int
    ) -> tuple[np.ndarray, "Holdout"]:
        """Assign each row to training, validation or test, and return that with a new `Holdout`.

        `self` and `known` record the rows that the genome has seen, which never become test rows.
        The last `class_count` columns mark each row's class. It is 0 if the target is a number.
        """
        prints = fingerprints(rows)
        earlier = self._earlier_uses(prints, keys, known)
        is_small = len(np.unique(prints)) < FEWEST_ROWS
        if all_rows:
            uses = np.full(len(rows), TRAINING)
        elif keys.kind == "random":
            uses = split_at_random(prints, earlier, FEWEST_ROWS)
        elif keys.kind == "group":
            fewest = len(rows) + 1 if is_small else FEWEST_GROUPS
            classes = rows[:, -class_count:].argmax(axis=1) if class_count else None
            uses = split_at_random(keys.values, earlier, fewest, classes)
        else:
            uses = np.full(len(rows), TRAINING) if is_small else _split_by_time(keys.values)
            is_seen = np.isin(earlier, (TRAINING, VALIDATION))
            if (is_seen & (uses == TEST)).any():
                # Only rows that come after every seen one can still be called the latest.
                last_seen = np.nanmax(keys.values[is_seen])
                uses[(uses == TEST) & (keys.values <= last_seen)] = VALIDATION
        return uses, self._after(keys, uses)

    def split_for_scoring(
        self, rows: np.ndarray, keys: RowKeys, known: KnownRows
    ) -> tuple[np.ndarray, "Holdout"]:
        """Label rows for scoring a finished fit, and return the labels with a new `Holdout`.

        A row that the fit has met keeps its label of TRAINING, VALIDATION or TEST. A new row is a
        test row, unless the split is by subject and the fit has met its subject.
        """
        earlier = self._earlier_uses(fingerprints(rows), keys, known)
        uses = np.where(earlier == UNKNOWN, TEST, earlier)
        if keys.kind == "group":
            uses = split_at_random(keys.values, uses, 0)  # a subject with a seen row is seen
        return uses, self._after(keys, uses)

    @property
    def _clock(self) -> str:
        return self.column or "their order in the table"

    def _earlier_uses(self, prints: np.ndarray, keys: RowKeys, known: KnownRows) -> np.ndarray:
        """Return whether each row was TRAINING, VALIDATION, TEST or UNKNOWN in earlier fitting.

        A row is recognised by its subject, its time or the hash of its values.
        """
        uses = known.uses_of(prints)
        if keys.kind != self.kind:
            return uses
        by_keys = self._uses_by_keys(keys, uses)
        if keys.column == self.column:
            return by_keys
        # The column may have been renamed, or may be another one. A seen row is seen either way.
        return np.where(np.isin(uses, (TRAINING, VALIDATION)), uses, by_keys)

    def _uses_by_keys(self, keys: RowKeys, uses: np.ndarray) -> np.ndarray:
        """Label each row TRAINING, VALIDATION, TEST or UNKNOWN by its subject or its time.

        `uses` holds the labels that were found from the rows' own values.
        """
        if keys.kind == "group":
            # By chance, a row of a new subject may be just like one of an old subject. So rows
            # count only where all of a subject's are known, as after its label was changed.
            has_new_row = np.isin(keys.values, keys.values[uses == UNKNOWN])
            by_rows = np.where(has_new_row, UNKNOWN, uses)
            return KnownRows(unpacked(self.subjects)).uses_of(keys.values, by_rows)
        if keys.kind == "time" and keys.column and self.seen_until is not None:
            is_later = keys.values > self.seen_until
            return np.where(is_later, UNKNOWN, np.where(uses == TRAINING, TRAINING, VALIDATION))
        return uses

    def _after(self, keys: RowKeys, uses: np.ndarray) -> "Holdout":
        record: dict[str, Any] = {"kind": keys.kind, "column": keys.column}
        if keys.kind == "group":
            now, before = np.c_[keys.values, uses], KnownRows(unpacked(self.subjects))
            pairs = KnownRows(np.vstack([now, before.without(keys.values)])).pairs
            record["subjects"] = packed(*pairs.T)
            record["unseen_subjects"] = len(np.unique(keys.values[uses == TEST]))
        elif keys.kind == "time" and keys.column:
            seen = keys.values[(uses != TEST) & np.isfinite(keys.values)].tolist()
            seen += [] if self.seen_until is None else [self.seen_until]
            record["seen_until"] = max(seen, default=None)
        return Holdout(**record)


def _split_by_time(moments: np.ndarray) -> np.ndarray:
    """Give the latest fifth of the rows to the test, and the fifth before that to validation.

    The rows of one moment stay together. A row with no known moment trains.
    """
    uses, is_timed = np.full(len(moments), TRAINING), ~np.isnan(moments)
    distinct, counts = np.unique(moments[is_timed], return_counts=True)
    if len(distinct) < FEWEST_GROUPS:
        return uses
    share_from = counts[::-1].cumsum()[::-1] / counts.sum()  # of rows at each moment or after it
    test = 2 + int(np.abs(share_from[2:] - HELD_OUT_SHARE).argmin())
    validation = 1 + int(np.abs(share_from[1:test] - share_from[test] - HELD_OUT_SHARE).argmin())
    uses[moments >= distinct[validation]] = VALIDATION
    uses[moments >= distinct[test]] = TEST
    return uses

"""The base class of worlds that fit data. Each row of a table is an episode of one step."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field, InstanceOf

from neurolab.core.errors import NeurolabError
from neurolab.core.ports import Ports
from neurolab.core.settings import as_table, setting
from neurolab.core.shapes import Outcome
from neurolab.core.trajectory import Axis, Trajectory
from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lanes import Lanes
from neurolab.jit.rows import Rows, numbers_of
from neurolab.worlds.base import CompiledWorld, Purpose, State, World
from neurolab.worlds.capabilities import Answers, Editable, Supervised
from neurolab.worlds.curve import dataset
from neurolab.worlds.curve.class_drawing import ClassPlot
from neurolab.worlds.curve.dataset import Dataset
from neurolab.worlds.curve.drawing import DataPlot
from neurolab.worlds.curve.holdout import Holdout
from neurolab.worlds.curve.names import may_need_a_holdout
from neurolab.worlds.curve.split import FEWEST_ROWS, TEST, TRAINING, USES, VALIDATION, Split
from neurolab.worlds.curve.variables import Variable

FEWEST_TO_TRUST = 20  # unseen rows, or unseen subjects
_MAY_FLATTER = (
    "may be too good for new subjects or later dates, since an earlier neurolab split the rows at"
    " random"
)


class Counts(Rows):
    """How many columns of each kind the table has."""

    inputs: Lanes
    targets: Lanes


class Example(State):
    """The state of an episode that fits data: one table row, and the network's loss on it."""

    loss: Lanes
    hit: Lanes
    # Then a row for each input, and for each target.


_VALUES = len(Example.names)


@step_kernel
def sense(counts: Counts, example: Example, senses: Rows) -> None:
    for i in range(int(numbers_of(counts)[0])):
        senses[i] = example[_VALUES + i]


@inline
def targets_of(counts: Counts, example: Example) -> tuple[Rows, int]:
    """Return the example's targets, and their number."""
    return example + (_VALUES + int(numbers_of(counts)[0])), int(numbers_of(counts + 1)[0])


class TableWorld(CompiledWorld, Supervised, Editable):
    """A world whose episodes are a table's rows, split into training, validation and test rows."""

    fitness_is_error = True
    editing_hint = "Click adds, drag moves, right-click deletes."

    steps: ClassVar[int] = 1  # type: ignore[misc]
    episodes: ClassVar[int] = 0  # type: ignore[misc]  # none are drawn
    data: InstanceOf[Dataset] = Field(default_factory=Dataset.x_sin_x, exclude=True)
    held_out: float = setting(
        0.0,
        "A share of the training rows that chooses the champion instead. A table of your own has"
        " such rows already.",
        0,
        0.9,
        label="Share held back",
    )

    @property
    def ports(self) -> Ports:
        columns, inputs = self.data.columns, self.data.inputs
        return Ports(
            columns[:inputs],
            columns[inputs:],
            0.0,
            has_time=False,
            are_classes=bool(self.data.classes),
        )

    @property
    def state_rows(self) -> int:
        return _VALUES + len(self.data.columns)

    @property
    def validates_on_training(self) -> bool:
        return not self._split.counts[VALIDATION]

    @property
    def tests_are_unseen(self) -> bool:
        return bool(self._split.counts[TEST])

    @property
    def validates_target(self) -> bool:
        return self.data.split is not None and not self.validates_on_training

    @property
    def lacks_episodes(self) -> bool:
        return not len(self.data.rows)

    @property
    def why_no_episodes(self) -> str:
        if not (self.data.link and self.data.lacks_linked_rows):
            return "This network came with no data. Give it a table (--data TABLE)."
        return (
            f"This fit's table, {self.data.link.path.name}, has moved or changed. The fit can still"
            " predict. To score it or go on with it, put the unchanged table in the fit's folder"
            " and open the fit again, or give it a table (--data TABLE in evaluate, or"
            " --from-genome --data TABLE in evolve)."
        )

    def for_sharing(self) -> Self:
        return self.changed(data=self.data.without_linked_rows())

    def constants(self) -> np.ndarray:
        return Counts.filled({"inputs": self.data.inputs, "targets": self.data.targets})

    def starts(self, key: int, count: int) -> np.ndarray:
        raise NotImplementedError("every episode is a fixed row")

    def fixed_starts(self, purpose: Purpose) -> np.ndarray:
        return self.states_of(self.examples(purpose))

    def examples(self, purpose: Purpose) -> np.ndarray:
        """Return the scaled training, validation or test rows, which no seed affects.

        With no test rows, the test uses all rows.
        """
        rows, use = self.data.rows, USES[purpose]
        if self._split.counts[use]:
            rows = rows[self._split.uses == use]
        elif use == VALIDATION and self._split.counts[TRAINING]:
            rows = rows[self._split.uses == TRAINING]
        return self.data.scale(rows)

    def states_of(self, scaled: np.ndarray) -> np.ndarray:
        """Convert scaled rows, or their inputs alone, to initial states: one episode for each."""
        states = np.zeros((len(scaled), self.state_rows), np.float32)
        states[:, _VALUES : _VALUES + scaled.shape[1]] = scaled.clip(-1e30, 1e30)
        return states

    def sweep(self) -> np.ndarray:
        return self.states_of(self.data.scale(self._plot.sweep))

    def timeline(self, trajectory: Trajectory) -> Axis:
        return self._plot.axis

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        if self.lacks_episodes:
            lack = "Its table has moved or changed" if self.data.link else "No data"
            return Outcome(f"{lack}: open a table", good=False)
        return self._outcome_on_rows(results)

    def data_figures(self) -> dict[str, Any]:
        data = self.data
        return {
            "inputs": [each.name for each in data.input_variables],
            "target": ", ".join(each.name for each in data.variables[len(data.input_variables) :]),
            "rows": len(data.rows),
            "skipped_rows": data.skipped_rows,
            "split": self._holdout.kind if self.tests_are_unseen else None,
        }

    def data_notes(self) -> list[str]:
        data, counts = self.data, self._split.counts
        uses = {"training": TRAINING, "validation": VALIDATION, "unseen": TEST}
        parts = [f"{counts[use]:,} {name}" for name, use in uses.items() if counts[use]]
        inputs = data.input_variables
        return [
            f"Rows: {', '.join(parts) or 'none'}; {data.skipped_rows:,} skipped.",
            *([self._holdout.explanation] if self.tests_are_unseen else []),
            f"Target: {', '.join(map(_described, data.variables[len(inputs) :]))}.",
            f"Inputs: {', '.join(map(_described, inputs))}.",
            *(f"{name}: left out, {reason}." for name, reason in data.left_out),
        ]

    def answers(self, examples: np.ndarray, outputs: np.ndarray) -> Answers:
        data = self.data
        target = data.variables[len(data.input_variables)]
        actual = target.decode(data.unscale_targets(examples[:, data.inputs :]))
        predicted = target.decode(data.unscale_targets(outputs))
        return Answers(target.name, data.classes, actual, predicted)

    @property
    def pace_shares(self) -> tuple[float, float]:
        """The fractions of the chosen viewing time that evolution and fine-tuning each take.

        They are small for a user's table, so that its fit appears soon.
        """
        return super().pace_shares if self.data.split is None else (0.05, 0.1)

    def episodes_name(self, purpose: Purpose) -> str:
        if purpose == "test":
            return f"{self._test_rows_name} rows"
        return "training rows" if self.validates_on_training else f"{purpose} rows"

    def reads_like(self, other: World) -> bool:
        if not (isinstance(other, type(self)) and self.data.inputs == other.data.inputs):
            return False
        ours, theirs = self.data, other.data
        if ours == theirs:
            return True
        if _kinds(ours) != _kinds(theirs):
            return False
        if not np.array_equal((ours.centres, ours.scales), (theirs.centres, theirs.scales)):
            return False
        # A genome never carries over to be tested on rows that it has seen.
        return not (ours.has_seen_tests_of(theirs) or theirs.has_seen_tests_of(ours))

    def table(self) -> dict[str, Any]:
        return super().table() | self.data.table()

    @classmethod
    def parse(cls, values: Any, section: str = "world") -> Any:
        values = as_table(values, section)
        given = {key: values.pop(key) for key in dataset.KEYS if key in values}
        if given and "data" not in values:
            try:
                values["data"] = Dataset.parse(given)
            except NeurolabError as error:
                raise NeurolabError(f"{section}.{error}") from None
        return super().parse(values, section)

    @abstractmethod
    def _outcome_on_rows(self, results: Mapping[str, float]) -> Outcome: ...

    @cached_property
    @abstractmethod
    def _plot(self) -> DataPlot | ClassPlot: ...

    @cached_property
    def _split(self) -> Split:
        return Split(self.data.uses, self.held_out)

    @property
    def _lacks_test(self) -> bool:
        """Whether this is a user's table with no unseen rows, for which `mse` is not known."""
        return self.data.split is not None and not self.tests_are_unseen

    @property
    def _test_rows_name(self) -> str:
        if self.tests_are_unseen:
            return "unseen"
        return "training" if self.validates_on_training else "training and validation"

    def _training_mean(self, results: np.ndarray) -> float:
        """Return the mean of the training rows' results, or NaN if there are no training rows."""
        return float(results.mean(dtype=float)) if self._split.counts[TRAINING] else math.nan

    @property
    def _row_counts(self) -> dict[str, float]:
        return {"train_rows": self._split.counts[TRAINING], "unseen_rows": self._split.counts[TEST]}

    @property
    def _caveat(self) -> str:
        """A warning that the test score may mislead, or an empty string.

        It is given when no rows were held out, when too few were, or when a random split may have
        leaked subjects or dates into the test rows.
        """
        if not self.tests_are_unseen:
            return "No rows are unseen, so this says nothing of how it does on new ones."
        if self._may_be_leaking:
            return f"These scores {_MAY_FLATTER}."
        things = "subjects" if self._holdout.kind == "group" else "rows"
        return f"Too few {things} to be sure." if self._has_too_few_unseen else ""

    @property
    def _holdout(self) -> Holdout:
        return self.data.holdout or Holdout()

    @property
    def _has_too_few_unseen(self) -> bool:
        """Whether too few rows are unseen or, in a split by subject, too few subjects."""
        is_by_subject = self._holdout.kind == "group"
        count = self._holdout.unseen_subjects if is_by_subject else self._split.counts[TEST]
        return count < FEWEST_TO_TRUST

    @property
    def _may_be_leaking(self) -> bool:
        """Whether an earlier neurolab split at random a table that has dates or subjects."""
        data = self.data
        names = [each.name for each in data.input_variables] + [name for name, _ in data.left_out]
        has_dates = any(each.kind == "date" for each in data.variables)
        return data.holdout is None and (has_dates or any(map(may_need_a_holdout, names)))

    def _unseen_rows(self, count: int, is_sure: bool = True) -> str:
        """Name the rows that a score is for, as in "72 rows of 6 unseen subjects"."""
        doubt = "" if is_sure and not self._has_too_few_unseen else ", too few to be sure"
        return self._holdout.unseen_rows(count) + doubt

    @property
    def _warning(self) -> str:
        """A clause to append to a summary if the split may have leaked, or an empty string."""
        return f"; this {_MAY_FLATTER}" if self._may_be_leaking else ""

    @property
    def _training_rows_alone(self) -> str:
        """A phrase that says how many training rows were scored, and why none were held out."""
        is_small = len(np.unique(self.data.rows, axis=0)) < FEWEST_ROWS
        why = "too few different rows to keep any unseen" if is_small else "no rows are unseen"
        return f"its {count_rows(self._split.counts[TRAINING], 'training')}; {why}"


def count_rows(rows: int, kind: str) -> str:
    return f"1 {kind} row" if rows == 1 else f"{rows:,} {kind} rows"


def _kinds(data: Dataset) -> list[tuple[str, tuple[str, ...]]]:
    return [(each.kind, each.categories) for each in data.variables]


def _described(variable: Variable) -> str:
    kind = f"{len(variable.categories)} categories" if variable.categories else variable.kind
    return f"{variable.name} ({kind})"

"""How each column of a table is used in a new fit, and the rows that this leaves."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from neurolab.core.errors import NeurolabError, located
from neurolab.files.tables.column import ABBREVIATED, MINUTES_FIRST, Column
from neurolab.files.tables.reader import Table
from neurolab.files.tables.rows import WholeRows, link_to
from neurolab.files.tables.structure import (
    check_splittable,
    find_split,
    numbers_subjects_or_years,
    row_keys,
)
from neurolab.worlds.curve import Dataset, Variable
from neurolab.worlds.curve.holdout import SplitKind
from neurolab.worlds.curve.split import FEWEST_ROWS, TEST

USUAL_CATEGORIES = 60  # a column with more is an input only if the user asks
MAX_CATEGORIES = 200
_FEWEST_IN_A_CLASS = 10  # rows; a rarer class is not worth losing an input for
_ID = re.compile(
    r"(?:.*[ _.-])?(?i:id)|.*[a-z]I[Dd]|(?i:id[ _.-].*|#|(?:serial |s\.? ?|row ?)?n[or]\.?"
    r"|index|idx|row(?:[ _]?(?:names?|num(?:ber)?))?|unnamed: 0)"
)
_COUNTER = re.compile(
    r"X|(?i:column \d+|\.\.\.1|obs(?:ervation)?|num(?:ber)?|case|record|sample|subject|student"
    r"|patient|person|customer|participant|respondent|instant|instance|key|serial|seq|entry)"
)
_WHOLE = re.compile(r"([0-9]{1,30})(?:[.,]0{0,2})?")


@dataclass(frozen=True)
class Choices:
    """The user's choices for fitting a table: the input and target columns, and the row split.

    Columns are given by index. None leaves a choice for `Plan` to make.
    """

    inputs: Sequence[int] | None = None
    target: int | None = None
    categories: Collection[int] = ()
    numbers: Collection[int] = ()  # taken as they are, even -999
    classify: bool = False
    split: SplitKind | None = None
    split_column: int | None = None  # of the subjects, or of the times


@dataclass(frozen=True)
class Use:
    """How one column is used in a fit, or why it is left out."""

    variable: Variable
    role: str  # "input", "target" or "left out"
    remark: str  # what it holds, or why it is left out

    def __str__(self) -> str:
        return f"{self.variable.name}: {self.role}, {self.remark}"


class FitData(NamedTuple):
    """A table's rows as a fit takes them, and what to tell the user about them."""

    data: Dataset
    account: str  # how each column was used, and which rows were skipped; it quotes no cell
    slips: str  # quotes the cells that could not be read, so it is shown but never saved


class Plan:
    """Decides which columns of a table are the inputs and the target of a new fit.

    It also decides how the rows are split into training, validation and test. The default target is
    the last column that can be predicted.
    """

    def __init__(self, table: Table, choices: Choices | None = None) -> None:
        self.table, self._choices = table, choices or Choices()
        shown = set(range(len(table.names))) - table.grid.hidden_columns
        self._last_shown = max(shown, default=len(table.names) - 1)
        self._rows = max(1, len(table.rows) - len(table.not_data))
        self._variables = [self._variable(at) for at in range(len(table.names))]
        self._objections = [self._objection(at) for at in range(len(table.names))]
        target, inputs = self._choices.target, self._choices.inputs
        self.target = self._default_target() if target is None else target
        with located(table.path):
            self.split, self.split_column = find_split(
                table, [self.target], self._choices.split, self._choices.split_column
            )
        self._object_to_subjects()
        self.inputs = self._default_inputs() if inputs is None else list(inputs)
        self.uses = [self._use(at) for at in range(len(table.names))]

    @property
    def choices(self) -> Choices:
        """The user's choices, with the inputs and the target as planned."""
        return replace(self._choices, inputs=self.inputs, target=self.target)

    def dataset(self, all_rows: bool = False) -> FitData:
        """Read, split and scale the rows, and give an account of how that was done."""
        table = self.table
        with located(table.path):
            chosen = self._checked()
        variables = [self._variables[at] for at in chosen]
        rows = WholeRows.read(table, chosen, variables, self._choices.numbers)
        values = rows.values
        for at, variable in enumerate(variables):
            if variable.categories:  # some may have been in skipped rows alone
                kept, values[:, at] = np.unique(values[:, at], return_inverse=True)
                words = tuple(variable.categories[int(place)] for place in kept)
                variables[at] = replace(variable, categories=words)
        with located(table.path):
            if len(variables[-1].categories) == 1:
                raise NeurolabError(f"the target {variables[-1].name!r} has only one class")
            keys = row_keys(table, self.split, self.split_column, rows.places)
            if not all_rows and (self._choices.split or self._choices.split_column is not None):
                check_splittable(keys)
            left_out = [
                (use.variable.name, use.remark) for use in self.uses if use.role == "left out"
            ]
            data = Dataset.of_variables(variables, values, all_rows, rows.skipped, left_out, keys)
        data = replace(data, link=link_to(table, chosen).accounting_for(data.rows))
        lines = [f"{use}." for use in self.uses]
        if self._choices.target is None and self.target != len(self.uses) - 1:
            lines.insert(0, f"The last column, {table.names[-1]}, is not the target.")
        if data.holdout and TEST in data.uses:
            lines.append(data.holdout.explanation)
        return FitData(data, "\n".join([*table.notes, *lines, rows.account]).strip(), rows.slips)

    def _variable(self, at: int) -> Variable:
        column, choices = self.table.columns[at], self._choices
        target = self._last_shown if choices.target is None else choices.target
        is_marked = at in choices.categories or (choices.classify and at == target)
        has_labels = column.holds == "words" or at in self.table.grid.category_columns
        if is_marked or (has_labels and at not in choices.numbers):
            return Variable(column.name, "category", column.categories.words)
        return column.variable

    def _object_to_subjects(self) -> None:
        """Exclude from the default inputs the column that groups the rows, such as a patient ID.

        Test rows come from new subjects, whose labels would tell a network nothing.
        """
        at, choices = self.split_column, self._choices
        if at is None or self.split != "group" or at in (*choices.categories, *choices.numbers):
            return
        self._objections[at] = "as it tells the subjects apart"

    def _objection(self, at: int) -> str:
        """Return the reason to leave a column out by default, such as "as it is empty", or ""."""
        column, words = self.table.columns[at], len(self._variables[at].categories)
        if column.holds == "nothing":
            return "as it is empty"
        if at in self._choices.categories or at in self._choices.numbers:
            return ""
        if at in self.table.grid.hidden_columns:
            return "as it is hidden in the sheet"
        if self._is_id(at):
            return "as it numbers or names the rows"
        filled = int(self._is_filled(at).sum())
        if (words or len(column.filled)) == 1 and filled > 1:
            return "as it never changes"
        if words and 2 * filled < self._rows:
            return f"as {self._rows - filled:,} of its {self._rows:,} cells have no value"
        if words and (words == filled or words > max(3, filled / 2)):
            return f"as it holds names or free text ({words:,} different)"
        if words > USUAL_CATEGORIES:
            return f"as it has {words:,} categories"
        return ""

    def _is_id(self, at: int) -> bool:
        column = self.table.columns[at]
        is_unnamed = column.name == "column 1" and self.table.has_header  # as R and pandas write
        is_named_id = _ID.fullmatch(column.name)
        may_count = _COUNTER.fullmatch(column.name)
        if column.holds != "numbers" or not (is_named_id or may_count):
            return False
        cells = [_WHOLE.fullmatch(cell) for cell in column.readable]
        numbers = [int(cell[1]) for cell in cells if cell]
        if len(numbers) < len(cells):
            return False
        are_different = len(numbers) == self._is_filled(at).sum()
        if is_named_id:
            return are_different or "id" in column.name.lower()
        steps = {later - earlier for earlier, later in pairwise(numbers)}
        if self.table.has_header:
            counts_up = numbers[:1] in ([0], [1]) and (is_unnamed or steps <= {1})
        else:
            # With no name to go by, it takes many rows to tell a count from a measurement.
            counts_up = (
                steps == {1} and len(numbers) >= FEWEST_ROWS and not 1600 < numbers[0] < 2100
            )
        return are_different and counts_up

    def _is_filled(self, at: int) -> np.ndarray:
        column = self.table.columns[at]
        usable = column.labels if self._variables[at].kind == "category" else column.readable
        return column.rows_with(usable)

    def _default_target(self) -> int:
        """Choose the target. An empty last column is still chosen, so that it is reported."""
        last = self._last_shown
        if self._choices.classify or self.table.columns[last].holds == "nothing":
            return last
        is_label = [
            variable.kind == "date" or numbers_subjects_or_years(self.table, at)
            for at, variable in enumerate(self._variables)
        ]
        possible = [
            at for at, objection in enumerate(self._objections) if not (objection or is_label[at])
        ]
        if is_label[last] and possible:
            return possible[-1]
        useful = sum(not objection for objection in self._objections)
        return possible[-1] if possible and useful > 1 else last

    def _default_inputs(self) -> list[int]:
        """Choose every useful column, except those with too many gaps.

        The emptiest are left out, until at least half of the target's rows are whole. So is any
        column whose gaps would take away every row of a class.
        """
        others = [at for at in range(len(self._variables)) if at != self.target]
        filled = {at: self._is_filled(at) for at in others if not self._objections[at]}
        whole = self._is_filled(self.target)
        needed = whole.sum() / 2
        inputs: list[int] = []
        for at in sorted(filled, key=lambda at: -filled[at].sum()):
            left = whole & filled[at]
            if inputs and (left.sum() < needed or self._classes_in(left) < self._classes_in(whole)):
                gaps = self._rows - filled[at].sum()
                self._objections[at] = f"as {gaps:,} of its {self._rows:,} cells have no value"
            else:
                whole &= filled[at]
                inputs.append(at)
        # A count or a constant is still better than no input at all.
        shown = [at for at in others if at not in self.table.grid.hidden_columns]
        numbers = [at for at in shown if self.table.columns[at].holds == "numbers"]
        return sorted(inputs) or (numbers if len(shown) == 1 else [])

    def _classes_in(self, is_kept: np.ndarray) -> int:
        """Count the target's common classes among some rows. A target of numbers has none."""
        column = self.table.columns[self.target]
        if not self._variables[self.target].categories:
            return 0
        kept = set(compress(column.cells, is_kept.tolist()))
        return sum(column.counts[cell] >= _FEWEST_IN_A_CLASS for cell in kept)

    def _use(self, at: int) -> Use:
        variable, column = self._variables[at], self.table.columns[at]
        if at != self.target and at not in self.inputs:
            return Use(variable, "left out", self._objections[at] or "as it was not chosen")
        if variable.kind == "category":
            words = variable.categories
            shown = [word if len(word) <= 20 else f"{word[:19]}…" for word in words[:4]]
            between = "; " if any("," in word for word in shown) else ", "
            listed = between.join([*shown, "…"] if words[4:] else shown)
            remark = f"{len(words):,} {'classes' if at == self.target else 'categories'} ({listed})"
        else:
            remark = _kind_of_numbers(column)
        return Use(variable, "target" if at == self.target else "input", remark)

    def _checked(self) -> list[int]:
        """Return the indices of the input columns, then the target. Raise if they are unusable."""
        names, target = self.table.names, self._variables[self.target]
        chosen = [*self.inputs, self.target]
        if len(names) == 1:
            raise NeurolabError(f"needs two columns or more. Only one was found, {names[0]!r}.")
        if self.target in self.inputs:
            raise NeurolabError(f"{target.name!r} cannot be an input and the target")
        if target.kind == "date":
            raise NeurolabError(f"{target.name!r} holds dates, which cannot be the target")
        is_chosen = self._choices.target is not None or self._choices.classify
        if target.categories and self._objections[self.target] and not is_chosen:
            raise NeurolabError(
                f"{target.name!r} is not predicted unless you choose it (--target),"
                f" {self._objections[self.target]}"
            )
        for at in chosen:
            if self.table.columns[at].holds == "nothing":
                raise NeurolabError(
                    f"column {at + 1} ({names[at]}) is empty. Choose another (--target, --input)."
                )
            if (count := len(self._variables[at].categories)) > MAX_CATEGORIES:
                raise NeurolabError(
                    f"{names[at]!r} has {count:,} different values, and the limit for categories"
                    f" or classes is {MAX_CATEGORIES}"
                )
            doubtful = self.table.columns[at].categories.doubtful if count else ()
            if doubtful and at not in self._choices.categories:
                raise self.table.columns[at].error(
                    doubtful[0],
                    f"and {doubtful[1]} could be one category or two. Spell them alike, or keep"
                    f" them apart (--category {names[at]!r}).",
                )
        if not self.inputs:
            reasons = "".join(f" {use}." for use in self.uses if use.role == "left out")
            raise NeurolabError(f"needs an input (--input) beside {target.name!r}.{reasons:.400}")
        return chosen


def _kind_of_numbers(column: Column) -> str:
    if column.holds == "dates":
        return "dates, in years"
    if column.unit == MINUTES_FIRST:
        return "durations, in hours, where 12:30 is twelve and a half minutes"
    if column.holds == "times":
        return "times, in hours, where 12:30 is 12.5"
    if column.unit == ABBREVIATED:
        return "numbers, where k is a thousand, M a million and B a billion"
    return f"numbers in {column.unit}" if column.unit else "numbers"

"""Predicting with a fit, for a table or for typed values, with a warning on each doubtful row."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.files.preset import Preset
from neurolab.files.tables.cells import Cells
from neurolab.files.tables.column import Column, DecimalClues, Fault, Reading, without_flags
from neurolab.files.tables.dates import date_text
from neurolab.files.tables.fitting import check_percent, curve_world, input_columns
from neurolab.files.tables.reader import ReadOptions, Table, read_table
from neurolab.files.tables.writer import Sheet, write_csv
from neurolab.worlds.curve import Variable
from neurolab.worlds.curve.variables import encode

Prediction = float | str | list[float] | None


@dataclass(frozen=True, eq=False)
class Predictions:
    """A fit's answers, one for each row that it was given."""

    targets: tuple[str, ...]
    classes: tuple[str, ...]  # empty where the target is a number
    outputs: np.ndarray  # (rows, targets), or chances (rows, classes); NaN where there is no answer
    is_outside: np.ndarray  # (rows,): an input lies outside the range that was trained on
    notes: list[str]  # why a row has no prediction, or which input is outside; else empty

    @property
    def values(self) -> list[Prediction]:
        """Each row's prediction: a number, a class's name, a list for several targets, or None."""
        answers = self.outputs[:, 0].tolist() if len(self.targets) == 1 else self.outputs.tolist()
        if self.classes:
            answers = [self.classes[at] for at in self.outputs.argmax(axis=1)]
        lacking = np.isnan(self.outputs).any(axis=1)
        return [None if lacks else each for each, lacks in zip(answers, lacking, strict=True)]

    @property
    def chances(self) -> np.ndarray:
        """The probability of the predicted class, for each row."""
        return self.outputs.max(axis=1)

    def beside(self, table: Table) -> Sheet:
        """Return the table that was given, with the predictions added as columns."""
        header = [*table.names, *(f"predicted {name}" for name in self.targets)]
        answers = self.outputs.tolist()
        if self.classes:
            header.append("chance")
            answers = [
                [name or "", chance]
                for name, chance in zip(self.values, self.chances.tolist(), strict=True)
            ]
        rows = zip(*map(table.rows.column, range(len(table.names))), strict=True)
        return [*header, "note"], (
            [*cells, *answer, note]
            for cells, answer, note in zip(rows, answers, self.notes, strict=True)
        )

    def save(self, path: Path, table: Table) -> None:
        write_csv(path, self.beside(table), table.decimal_mark)


class Predictor:
    """Predicts with a preset's genome, in the data's own units.

    Example:
        Predictor(fit).for_texts(["52", "yes", "2021-03-01"]).values[0]
    """

    def __init__(self, preset: Preset) -> None:
        self._preset, self._world = preset, curve_world(preset)
        self._genes = preset.genome().astype(float)
        data = self._world.data
        self.inputs: tuple[Variable, ...] = data.input_variables
        self.ranges = data.variable_ranges  # a network that came with no data has no limits

    def commonest_category(self, at: int) -> int:
        """Return the place of an input's commonest category in training, among its categories."""
        return int(self._world.data.centres[self._columns_of(at)].argmax())

    def range_text(self, at: int) -> str:
        """Describe the range of a numeric input that the fit has seen, such as "30 to 70"."""
        return " to ".join(value_text(self.inputs[at], end) for end in self.ranges[at])

    def read(self, path: Path, options: ReadOptions | None = None) -> Table:
        """Read a table to predict for. It may have just one column.

        What marked a missing value in the fit's own table does so here too, and text that is not
        Unicode is taken to be in that table's encoding.
        """
        link, options = self._world.data.link, options or ReadOptions()
        fitted = ReadOptions.parse(link.reading if link else {})
        options = replace(options, missing=options.missing + fitted.missing)
        read = partial(read_table, path, self.inputs[0].name if len(self.inputs) == 1 else None)
        table = read(options)
        if table.grid.is_encoding_guessed and fitted.encoding:
            return read(replace(options, encoding=fitted.encoding))
        return table

    def for_table(self, table: Table) -> Predictions:
        """Predict for a table. Columns are found by name, or by position if it has no header."""
        readings = []
        for at, variable in zip(input_columns(table, self._world.data), self.inputs, strict=True):
            check_percent(table, at, variable, self._world.data)
            readings.append(table.read(at, variable))
        return self._for_readings(readings)

    def for_texts(self, texts: Sequence[str]) -> Predictions:
        """Predict for one row, given a typed value for each of `inputs`."""
        return self.for_rows([texts])

    def for_rows(self, rows: Sequence[Sequence[str]]) -> Predictions:
        """Predict for several rows of typed values."""
        readings = []
        for at, variable in enumerate(self.inputs):
            cells = [row[at].strip() for row in rows]
            known = {cell: _typed(variable, cell) for cell in set(cells)}
            faults = {
                row: known[cell].faults[0] for row, cell in enumerate(cells) if known[cell].faults
            }
            readings.append(Reading(np.array([known[cell].values[0] for cell in cells]), faults))
        return self._for_readings(readings)

    def for_values(self, values: np.ndarray) -> Predictions:
        """Predict for an array (rows, inputs), with dates in years and categories as indices."""
        return self._for_readings([Reading(column, {}) for column in values.T])

    def outputs_for(self, rows: np.ndarray) -> np.ndarray:
        """Return the outputs (rows, outputs) for the network's own input columns, unscaled."""
        preset, data = self._preset, self._world.data
        network = preset.experiment.network
        if preset.held or network.forward is None:  # only the engine can hold a neuron
            questions = Episodes(self._world.states_of(data.scale(rows)))
            answers = (
                evaluator_for(preset.experiment)
                .record_answers(self._genes[None], questions, held=preset.held, with_brain=False)[0]
                .actions
            )
        else:
            answers = network.forward(self._genes, network.sizes, data.scale(rows))
        if data.classes:  # as in scoring, outputs count as shares of their sum
            shares = np.maximum(answers, 1e-30)
            return shares / shares.sum(axis=1, keepdims=True)
        return data.unscale_targets(answers)

    def _for_readings(self, readings: Sequence[Reading]) -> Predictions:
        data = self._world.data
        values = np.column_stack([reading.values for reading in readings])
        is_whole = ~np.isnan(values).any(axis=1)
        outputs = np.full((len(values), data.targets), np.nan)
        if is_whole.any():
            outputs[is_whole] = self.outputs_for(encode(self.inputs, values[is_whole]))
        notes: dict[int, list[str]] = defaultdict(list)
        is_outside = np.zeros(len(values), bool)
        for at, (variable, reading) in enumerate(zip(self.inputs, readings, strict=True)):
            for row, fault in reading.faults.items():
                if fault.in_full not in notes[row]:
                    notes[row].append(fault.in_full)
            outside, note = self._outside(at, variable, reading.values)
            for row in np.flatnonzero(outside & is_whole).tolist():
                is_outside[row] = True
                notes[row].append(note)
        targets = tuple(each.name for each in data.variables[len(self.inputs) :])
        texts = [""] * len(values)
        for row, parts in notes.items():
            texts[row] = "; ".join(parts)
        return Predictions(targets, data.classes, outputs, is_outside, texts)

    def _columns_of(self, at: int) -> slice:
        """Return an input's columns in the network, where a category has one for each word."""
        first = sum(len(each.columns) for each in self.inputs[:at])
        return slice(first, first + len(self.inputs[at].columns))

    def _outside(self, at: int, variable: Variable, values: np.ndarray) -> tuple[np.ndarray, str]:
        low, high = self.ranges[at]
        if variable.categories:
            trained = np.flatnonzero(self._world.data.training_ranges[1, self._columns_of(at)])
            is_unseen = ~np.isin(values, trained)
            return is_unseen, f"no training row had this {variable.name}"
        note = f"{variable.name} is outside the range trained on, {self.range_text(at)}"
        return (values < low) | (values > high), note


def value_text(variable: Variable, value: float) -> str:
    """Write a value as a user would type it."""
    if variable.categories:
        return variable.categories[int(value)]
    if variable.kind == "date" and np.isfinite(value):
        return date_text(value)
    return f"{value:.7g}%" if variable.kind == "percent" else f"{value:.7g}"


def _typed(variable: Variable, text: str) -> Reading:
    column = Column(variable.name, Cells.of([text]), lambda row: variable.name)
    try:
        if variable.categories:
            return column.as_categories(variable.categories)
        if variable.kind == "date":
            return column.as_dates(None)
        has_unit = column.holds == "numbers" and column.unit[-1:].isalpha() and not variable.unit
        if has_unit or (column.unit == "%" and variable.kind != "percent"):
            raise column.error(text, "has a unit. Type the number alone, as it was fitted.")
        return column.as_numbers(DecimalClues(), variable.unit)
    except NeurolabError as error:
        problem = without_flags(str(error))
        return Reading(np.array([np.nan]), {0: Fault(problem, problem)})

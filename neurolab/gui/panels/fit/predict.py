"""The Predict panel, which applies the shown brain to typed values or to another table."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QTabWidget, QWidget

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.rounding import rounded
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.files.disk import file_name
from neurolab.files.tables.column import without_flags
from neurolab.files.tables.prediction import Predictions, Predictor, value_text
from neurolab.files.tables.reader import ReadOptions, Table
from neurolab.gui.panels.base import Panel
from neurolab.gui.widgets.basic import Text, button, column, padded, row, scrolling
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.gui.widgets.tables import DataColumn, DataTable
from neurolab.lab.analyses.fits import predictor_for
from neurolab.lab.jobs import BackgroundJob
from neurolab.worlds.capabilities import Supervised

_SECONDS_BETWEEN_BRAINS = 0.5  # while evolving
_TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods *.arff);;All files (*)"


@dataclass(frozen=True, eq=False)
class PredictedTable:
    """A table that the user opened, and one brain's predictions for its rows."""

    agent: Agent
    table: Table
    predictions: Predictions
    columns: list[DataColumn]


@dataclass(frozen=True, eq=False)
class PredictionFailure:
    """The reason that a table has no predictions.

    `table` is set if the file could be read, so that the workbook's other sheets can be offered.
    """

    reason: str
    table: Table | None


class PredictPanel(Panel):
    """Shows predictions for typed values on one tab, and for a whole table on another."""

    title = "Predict"
    about = "try it on new values"

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Supervised.of(experiment.world) is not None

    def build(self) -> None:
        self._predictor: Predictor | None = None
        self._job: BackgroundJob[PredictedTable | PredictionFailure] = BackgroundJob("predict")
        self._saving: BackgroundJob[Path] = BackgroundJob("save-predictions")
        self.predicted: PredictedTable | None = None
        self.fields: list[QLineEdit | QComboBox] = []
        self.brain = Text(faint=True, elastic=True)
        self.answer, self.warning = Text(wrap=True, size="title"), Text(wrap=True)
        self.warning.setForegroundRole(QPalette.ColorRole.BrightText)
        self._form = scrolling(QWidget())
        typed, tabled = QWidget(), QWidget()
        typed.setLayout(padded(self.brain, self.answer, self.warning, self._form, grow=self._form))
        attempt = self.lab.attempt
        self.open = button("Open…", "Predict for each row of a table", partial(attempt, self._open))
        self.save = button("Save…", "Save it with its predictions", partial(attempt, self._save))
        self.table, self.summary = DataTable("Predictions"), Text(faint=True, wrap=True)
        self._path: Path | None = None
        self.sheet = ChoiceField({}, "Sheet")
        orders = {"day": "Day first", "month": "Month first", "year": "Year first"}
        self.date_order = ChoiceField({None: "Dates as found"} | orders, "Order of dates")
        for choice in (self.sheet, self.date_order):
            choice.edited.connect(self._read)
            choice.hide()
        tabled.setLayout(
            padded(
                row(self.open, self.save, self.sheet, self.date_order, margin=0),
                self.summary,
                self.table,
                grow=self.table,
            )
        )
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName("What to predict for")
        self.tabs.addTab(typed, "Typed values")
        self.tabs.addTab(tabled, "A table")
        self.setLayout(column(self.tabs))
        self._present(None)

    def why_empty(self) -> str:
        agent = self.lab.playback.agent
        if agent and Supervised.of(agent.experiment.world) is None:
            return "Only a fit to a table can predict."
        if agent and agent.is_placeholder:
            return "Nothing has been fitted yet. Press Evolve."
        return ""

    def next_step(self) -> str:
        is_fit = Supervised.of(self.lab.document.experiment.world)
        return super().next_step() if is_fit else "Open Table"

    def refresh(self) -> None:
        if (agent := self.lab.playback.agent) is None:
            return
        is_due = self.is_due("brain", _SECONDS_BETWEEN_BRAINS)
        if is_due and self.is_stale("brain", agent, survives_restyle=True):
            self._predictor = predictor = predictor_for(agent)
            self.brain.setText(agent.label)
            variables = (predictor.inputs, agent.experiment.world.ports.actuators)
            if self.is_stale("form", *variables, survives_restyle=True):
                self._make_form(predictor)
                self._job.cancel()
                self._path = None
                self.sheet.hide()
                self.date_order.setVisible(any(each.kind == "date" for each in predictor.inputs))
                self._present(None)
            self._answer()
        self.lab.attempt(self._take_results)
        if self.predicted and not self._job.busy and self.predicted.agent is not agent and is_due:
            self._job.start(partial(_predict, agent, self.predicted.table))

    def close_down(self) -> None:
        self._job.close()
        self._saving.close()

    def _make_form(self, predictor: Predictor) -> None:
        content, form, self.fields = QWidget(), QFormLayout(), []
        for at, variable in enumerate(predictor.inputs):
            field: QLineEdit | QComboBox
            if variable.categories:
                field = QComboBox()
                field.addItems(variable.categories)
                field.setCurrentIndex(predictor.commonest_category(at))
                field.currentIndexChanged.connect(self._answer)
            else:
                field = QLineEdit(value_text(variable, _middle(*predictor.ranges[at])))
                field.textChanged.connect(self._answer)
            field.setAccessibleName(variable.name)
            form.addRow(Text(variable.name[:40]), field)
            self.fields.append(field)
        form.setContentsMargins(0, 0, 0, 0)
        content.setLayout(form)
        self._form.setWidget(content)

    def _answer(self, *_: object) -> None:
        assert self._predictor
        texts = [
            field.text() if isinstance(field, QLineEdit) else field.currentText()
            for field in self.fields
        ]
        result = self._predictor.for_texts(texts)
        words = _words(result, 0)
        self.answer.setText(f"{', '.join(result.targets)}: {words}" if words else "No prediction")
        self.warning.setText(result.notes[0][:300])

    def _open(self) -> None:
        if path := self.documents.paths.to_open("Predict for a Table", _TABLES):
            self._path = path
            self.sheet.offer({})
            self.sheet.hide()
            self.date_order.setCurrentIndex(0)
            self._read()

    def _read(self, *_: object) -> None:
        if self._path and (agent := self.lab.playback.agent):
            self._present(None)
            self.summary.setText(f"Reading {self._path.name}…")
            options = ReadOptions(self.sheet.currentData()).with_date_order(
                self.date_order.currentData()
            )
            self._job.start(partial(_read_and_predict, agent, self._path, options))

    def _save(self) -> None:
        """Save the predictions that were shown before the file dialog opened."""
        if (shown := self.predicted) is None:
            return
        name = file_name(f"{shown.table.path.stem} predicted")
        if path := self.documents.paths.to_save("Save Predictions", name, ".csv"):
            self._saving.take(None)
            self._saving.start(partial(_save, shown, path))

    def _take_results(self) -> None:
        if result := self._job.take():
            self._present(result if isinstance(result, PredictedTable) else None)
            if isinstance(result, PredictionFailure):
                self.summary.setText(result.reason)
            if (table := result.table) and len(table.grid.sheets) > 1 and self.sheet.isHidden():
                self.sheet.offer({name: name[:30] for name in table.grid.sheets})
                self.sheet.show_value(table.grid.sheet)
                self.sheet.show()
        if path := self._saving.take():
            self.summary.setText(f"Saved as {path.name}.")

    def _present(self, predicted: PredictedTable | None) -> None:
        self.predicted = predicted
        self.save.setEnabled(predicted is not None)
        self.table.present(predicted.columns if predicted else [])
        if predicted is None:
            self.summary.setText("Open a table that has the same input columns.")
            return
        result = predicted.predictions
        lacking = np.isnan(result.outputs).any(axis=1).sum()
        self.summary.setText(
            f"{predicted.agent.label}. Rows: {len(result.notes):,}; no prediction: {lacking:,};"
            f" outside the trained range: {result.is_outside.sum():,}."
            + "".join(f" {without_flags(note)}" for note in predicted.table.notes)
        )


def _read_and_predict(
    agent: Agent, path: Path, options: ReadOptions, cancel: Cancel
) -> PredictedTable | PredictionFailure:
    table = None
    try:
        table = predictor_for(agent).read(path, options)
        return _predict(agent, table, cancel)
    except NeurolabError as error:
        return PredictionFailure(without_flags(str(error).replace(str(path), path.name)), table)


def _predict(agent: Agent, table: Table, cancel: Cancel) -> PredictedTable:
    result = predictor_for(agent).for_table(table)
    answers = result.outputs.argmax(axis=1) if result.classes else result.outputs[:, 0]
    columns = [
        DataColumn("row", table.rows.lines),
        DataColumn(f"predicted {', '.join(result.targets)}", answers, partial(_words, result)),
        DataColumn("note", np.array(result.notes, object)),
    ]
    for at, name in enumerate(table.names):
        columns.append(DataColumn(name, np.array(list(table.rows.column(at)), object)))
    return PredictedTable(agent, table, result, columns)


def _save(shown: PredictedTable, path: Path, cancel: Cancel) -> Path:
    shown.predictions.save(path, shown.table)
    return path


def _words(result: Predictions, at: int) -> str:
    """Format the prediction for one row, or return "" if the row has none."""
    outputs = result.outputs[at]
    if np.isnan(outputs).any():
        return ""
    if result.classes:
        return f"{result.classes[outputs.argmax()]} ({outputs.max():.0%})"
    return ", ".join(rounded(value, 4) for value in outputs)


def _middle(low: float, high: float) -> float:
    """Return a round number near the middle of a range."""
    if not 0 < high - low < np.inf:
        return low if np.isfinite(low) else 0.0
    return round((low + high) / 2, 1 - int(np.floor(np.log10(high - low))))

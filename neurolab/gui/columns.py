"""Choosing a table's inputs and target."""

from itertools import compress

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QListWidget,
    QListWidgetItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from neurolab.core.errors import NeurolabError
from neurolab.files.table import Table
from neurolab.gui.fields import ChoiceField
from neurolab.gui.widgets import Text, column, row
from neurolab.worlds.curve import Dataset

_PREVIEW_ROWS = 8
_MOST_COLUMNS = 500
Buttons = QDialogButtonBox.StandardButton


class ColumnsDialog(QDialog):
    """After it is accepted, `dataset` holds the choice."""

    def __init__(self, parent: QWidget, table: Table) -> None:
        super().__init__(parent)
        self.setWindowTitle("Choose the columns")
        self.dataset: Dataset | None = None
        self._table, self._offered = table, table.usable[-_MOST_COLUMNS:]
        self.target = ChoiceField({index: table.names[index] for index in self._offered})
        self.target.setAccessibleName("Target")
        self.inputs = QListWidget()
        self.inputs.setAccessibleName("Inputs")
        for index in self._offered:
            QListWidgetItem(table.names[index], self.inputs)
        self.target.edited.connect(self._offer_inputs)
        self.target.show_value(self._offered[-1])
        self._offer_inputs(self._offered[-1])
        self.problem = Text(wrap=True)
        self.problem.setForegroundRole(QPalette.ColorRole.BrightText)
        buttons = QDialogButtonBox(Buttons.Ok | Buttons.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        heading = Text(f"{table.path.name}: {len(table.rows):,} rows", elastic=True)
        choice = row(Text("Predict"), self.target, Text("from:"), grow=self.target, margin=0)
        self.setLayout(
            column(heading, self._preview(), choice, self.inputs, self.problem, buttons, margin=10)
        )
        self.resize(520, 480)

    def accept(self) -> None:
        is_ticked = (
            self.inputs.item(at).checkState() == Qt.CheckState.Checked
            for at in range(self.inputs.count())
        )
        try:
            self.dataset = self._table.dataset(
                list(compress(self._offered, is_ticked)), self.target.currentData()
            )
        except NeurolabError as error:
            self.problem.setText(str(error))
        else:
            super().accept()

    def _offer_inputs(self, target: int) -> None:
        for at, index in enumerate(self._offered):
            self.inputs.item(at).setHidden(index == target)
            self.inputs.item(at).setCheckState(
                Qt.CheckState.Unchecked if index == target else Qt.CheckState.Checked
            )

    def _preview(self) -> QTableWidget:
        rows, names = self._table.rows[:_PREVIEW_ROWS], self._table.names[:_MOST_COLUMNS]
        preview = QTableWidget(len(rows), len(names))
        preview.setAccessibleName("The first rows")
        preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        preview.setHorizontalHeaderLabels(names)
        preview.setVerticalHeaderLabels([str(line) for line, _ in rows])
        for at, (_, cells) in enumerate(rows):
            for index, cell in enumerate(cells[: len(names)]):
                preview.setItem(at, index, QTableWidgetItem(cell))
        return preview

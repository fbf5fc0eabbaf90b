"""The dialog that lists and edits the stages of the open experiment."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QWidget

from neurolab.core.errors import NeurolabError, located
from neurolab.core.settings import parse_value
from neurolab.engine.stages import LONGEST_NAME, STAGES, Stage, Until
from neurolab.gui.dialogs.choices import accepted
from neurolab.gui.style import GAP, MARGIN
from neurolab.gui.widgets.basic import Text, button, column, row, scrolling, tooltip
from neurolab.gui.widgets.setting_text import SettingsLine
from neurolab.lab.lab import Lab

_SIZE = 44, 25  # in lines of text
_FIRST_GENERATIONS = 50
_ABOUT = (
    "A run can begin with easier settings. Each stage lasts until one of its conditions is met."
    " The final stage has the experiment's own settings, and champions are tested under those."
)


class StageRow(QWidget):
    """Edits one stage: its name, its settings and its conditions."""

    def __init__(self, stage: Stage, remove: Callable[["StageRow"], object]) -> None:
        super().__init__()
        self.name = QLineEdit(stage.name, maxLength=LONGEST_NAME)
        self.name.setAccessibleName("Name of the stage")
        self.settings = SettingsLine(stage.changes, "Settings of the stage", "gravity=2, wind=0")
        self.remove = button("Remove", "Drop this stage", partial(remove, self))
        self.until: dict[str, QLineEdit] = {}
        conditions: list[QWidget] = [Text("Until")]
        for described in Until.describe():
            value = getattr(stage.until, described.name)
            field = self.until[described.name] = QLineEdit("" if value is None else str(value))
            field.setAccessibleName(described.label)
            field.setToolTip(tooltip(described.help))
            conditions += [Text(described.label.lower(), faint=True), field]
        heading = row(self.name, self.settings, self.remove, grow=self.settings, margin=0)
        layout = column(heading, row(*conditions, margin=0))
        layout.setSpacing(GAP // 2)
        self.setLayout(layout)

    def table(self) -> dict[str, Any]:
        """Return the stage as a preset would hold it. It is not checked yet."""
        typed = {name: field.text().strip() for name, field in self.until.items()}
        with located(self.name.text()):
            changes = self.settings.changes()
        until = {name: parse_value(text) for name, text in typed.items() if text}
        return {"name": self.name.text(), "set": changes, "until": until}


class StagesDialog(QDialog):
    """Lists the stages. It stays open, and says why, if the experiment cannot have them."""

    def __init__(self, parent: QWidget, lab: Lab) -> None:
        super().__init__(parent)
        self.setWindowTitle("Stages")
        self._document = lab.document
        self.rows: list[StageRow] = []
        self.changes: dict[str, Any] = {}
        self.add = button("Add Stage", "Add a stage before the final one", self._add_new)
        self._list, content = column(row(self.add, margin=0)), QWidget()
        self._list.setSpacing(2 * GAP)
        self._list.addStretch(1)
        content.setLayout(self._list)
        for stage in lab.document.experiment.stages:
            self._append(stage)
        is_locked = lab.document.is_locked(STAGES)
        content.setEnabled(not is_locked)
        about = _ABOUT
        if is_locked:
            about += " The assignment locks the stages."
        elif lab.run.has_begun:
            about += " A run never goes back, so press Reset to go through earlier stages."
        self.problem = Text(wrap=True, elastic=True)
        self.problem.setForegroundRole(QPalette.ColorRole.BrightText)
        self.problem.hide()
        self.apply, cancel = QPushButton("OK", default=True), QPushButton("Cancel")
        self.apply.setEnabled(not is_locked)
        self.apply.clicked.connect(self._accept_if_valid)
        cancel.clicked.connect(self.reject)
        buttons = row(cancel, self.apply, grow=self, margin=0)
        buttons.insertStretch(0, 1)
        area, heading = scrolling(content), Text(about, faint=True, wrap=True)
        self.setLayout(column(heading, area, self.problem, buttons, grow=area, margin=MARGIN))
        self.resize(*(lines * self.fontMetrics().height() for lines in _SIZE))

    def _accept_if_valid(self) -> None:
        try:
            self.changes = {STAGES: [each.table() for each in self.rows]}
            self._document.check_usable(self._document.experiment.changed(self.changes))
        except NeurolabError as error:
            self.problem.setText(str(error))
            self.problem.show()
        else:
            self.accept()

    def _add_new(self) -> None:
        taken = {each.name.text() for each in self.rows}
        names = (f"Stage {number}" for number in count(len(self.rows) + 1))
        name = next(each for each in names if each not in taken)
        self._append(Stage(name, {}, Until(generations=_FIRST_GENERATIONS)))
        self.rows[-1].settings.setFocus()

    def _append(self, stage: Stage) -> None:
        self.rows.append(StageRow(stage, self._remove))
        self._list.insertWidget(len(self.rows) - 1, self.rows[-1])

    def _remove(self, gone: StageRow) -> None:
        self.rows.remove(gone)
        self._list.removeWidget(gone)
        gone.hide()
        gone.deleteLater()


def edit_stages(parent: QWidget, lab: Lab) -> None:
    """Show the stages, and apply the user's edits as one step of Undo."""
    if dialog := accepted(StagesDialog(parent, lab)):
        lab.change(dialog.changes)

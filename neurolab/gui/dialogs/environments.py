"""The dialog for choosing a Gymnasium environment."""

from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files.gymnasium import (
    agreeing_to_imports,
    environment_id_in,
    environment_ids,
    preset_of_id,
)
from neurolab.files.preset import Preset
from neurolab.gui.dialogs.choices import OkCancelDialog
from neurolab.gui.widgets.basic import Text, row


class EnvironmentDialog(OkCancelDialog):
    """A searchable list of Gymnasium environments, with a field for their arguments.

    If the chosen environment cannot be used, the dialog says why and stays open.
    """

    preset: Preset

    def __init__(self, parent: QWidget) -> None:
        # comes first, because it raises an error if Gymnasium is not installed
        thresholds = environment_ids()
        super().__init__(parent, "Open a Gymnasium environment")
        self.search = QLineEdit(
            placeholderText="Search, or type MODULE:ID for another package's environment",
            clearButtonEnabled=True,
        )
        self.search.setAccessibleName("Search")
        self.arguments = QLineEdit(placeholderText="Optional, as in: is_slippery = false")
        self.arguments.setAccessibleName("Arguments")
        self.arguments.textChanged.connect(self.problem.clear)
        self.import_note = Text(wrap=True)
        self.list = QTreeWidget()
        self.list.setAccessibleName("Environments")
        self.list.setRootIsDecorated(False)
        self.list.setHeaderLabels(["Environment", "Solved at a reward of"])
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._rows = [
            QTreeWidgetItem(self.list, [name, "" if reward is None else f"{reward:g}"])
            for name, reward in thresholds.items()
        ]
        self.search.textChanged.connect(self._show_matches)
        self.list.itemDoubleClicked.connect(self.accept)
        self.list.currentItemChanged.connect(self.problem.clear)
        self._show_matches()
        arguments = row(Text("Arguments"), self.arguments, grow=self.arguments, margin=0)
        self.arrange(self.search, self.import_note, self.list, arguments)
        self.resize(480, 520)

    def commit(self) -> None:
        name, chosen = self._typed_name, self.list.currentItem()
        if chosen and not chosen.isHidden():
            name = chosen.text(0)
        elif ":" not in name:
            raise NeurolabError("No environment has that in its name.")
        with agreeing_to_imports():
            self.preset = preset_of_id(name, self.arguments.text().strip())

    @property
    def _typed_name(self) -> str:
        text = self.search.text().strip()
        return environment_id_in(text) or text

    def _show_matches(self) -> None:
        self.problem.clear()
        module, has_module, _ = self._typed_name.partition(":")
        self.import_note.setText(f"OK imports the Python module {module}, which runs its code.")
        self.import_note.setVisible(bool(has_module))
        for each in self._rows:
            each.setHidden(self._typed_name.lower() not in each.text(0).lower())
        if first := next((each for each in self._rows if not each.isHidden()), None):
            self.list.setCurrentItem(first)

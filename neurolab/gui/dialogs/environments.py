"""The dialog for choosing a Gymnasium environment."""

from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files.gymnasium import environment_ids, preset_of_id
from neurolab.files.preset import Preset
from neurolab.gui.dialogs.choices import OkCancelDialog


class EnvironmentDialog(OkCancelDialog):
    """A searchable list of Gymnasium environments.

    If the chosen environment cannot be used, the dialog says why and stays open.
    """

    preset: Preset

    def __init__(self, parent: QWidget) -> None:
        # comes first, because it raises an error if Gymnasium is not installed
        thresholds = environment_ids()
        super().__init__(parent, "Open a Gymnasium environment")
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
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
        self._show_matches("")
        self.arrange(self.search, self.list)
        self.resize(480, 520)

    def commit(self) -> None:
        row = self.list.currentItem()
        if row is None or row.isHidden():
            raise NeurolabError("No environment has that in its name.")
        self.preset = preset_of_id(row.text(0))

    def _show_matches(self, text: str) -> None:
        self.problem.clear()
        for row in self._rows:
            row.setHidden(text.strip().lower() not in row.text(0).lower())
        if first := next((row for row in self._rows if not row.isHidden()), None):
            self.list.setCurrentItem(first)

"""The dialog that asks for a preset's name."""

from itertools import count
from pathlib import Path

from PySide6.QtWidgets import QDialog, QLineEdit, QPushButton, QWidget

from neurolab.files import user_library
from neurolab.files.preset import Preset
from neurolab.gui.style import MARGIN, styled
from neurolab.gui.widgets.basic import Text, capitalised, column, row

_LONGEST_NAME = 120
_WIDTH = 26  # lines of text


class PresetNameDialog(QDialog):
    """Asks what to call a preset. If that name would replace one, its button says Replace.

    Args:
        title: The name to suggest. A number is added if another preset has it.
        earlier: The path and the title of an earlier version of this preset, if one was saved.
    """

    def __init__(
        self, parent: QWidget, preset: Preset, title: str, earlier: tuple[Path, str] | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Save to the Library")
        self.wants_file = False  # the user chose to pick a folder themselves
        self._taken = user_library.titles()
        if earlier:
            path, title = earlier
            self._taken[title.casefold()] = path
        else:
            names = (f"{title} {number}" if number > 1 else title for number in count(1))
            title = next(name for name in names if name.casefold() not in self._taken)
        self.name = QLineEdit(title, maxLength=max(_LONGEST_NAME, len(title)))
        self.name.setAccessibleName("Name of the preset")
        self.name.selectAll()
        self.name.textChanged.connect(self._say_what_happens)
        self.consequence = Text(faint=True, wrap=True, elastic=True)
        self.save_button, cancel = QPushButton("Save", default=True), QPushButton("Cancel")
        self.file_button = styled(QPushButton("Save as a file…", autoDefault=False), "link")
        self.save_button.clicked.connect(self.accept)
        self.file_button.clicked.connect(self._choose_file)
        cancel.clicked.connect(self.reject)
        buttons = row(self.file_button, cancel, self.save_button, grow=self, margin=0)
        buttons.insertStretch(1, 1)
        has_brain = preset.genes is not None
        heading = Text("Name this brain" if has_brain else "Name these settings", size="title")
        summary = preset.origin.test_summary if has_brain and preset.origin else ""
        score = Text(capitalised(summary), wrap=True, elastic=True)
        self.setLayout(column(heading, score, self.name, self.consequence, buttons, margin=MARGIN))
        score.setVisible(bool(summary))
        self.setMinimumWidth(_WIDTH * self.fontMetrics().height())
        self._say_what_happens()

    @property
    def title(self) -> str:
        return " ".join(self.name.text().split())

    @property
    def replaced(self) -> Path | None:
        """The file that saving under the typed name would replace."""
        return self._taken.get(self.title.casefold())

    def _say_what_happens(self) -> None:
        self.save_button.setEnabled(bool(self.title))
        self.save_button.setText("Replace" if self.replaced else "Save")
        self.consequence.setText(
            "Your Library has a preset of this name. Type another name to keep both."
            if self.replaced
            else "It will appear in your Library."
        )

    def _choose_file(self) -> None:
        self.wants_file = True
        self.accept()

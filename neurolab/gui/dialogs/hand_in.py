"""The dialog that tells a student what Hand In will write."""

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files.hand_in import LONGEST_NAME, HandIn
from neurolab.gui.dialogs.choices import Buttons, OkCancelDialog
from neurolab.gui.widgets.basic import Text

_WIDTH = 28  # lines of text
_MOST_WARNINGS = 6


class HandInDialog(OkCancelDialog):
    """Lists what the file will hold and anything that is amiss, and asks for the student's name."""

    def __init__(self, parent: QWidget, hand_in: HandIn, warnings: list[str]) -> None:
        super().__init__(parent, "Hand In")
        self.contents = Text(_contents_of(hand_in), wrap=True)
        self.warnings = Text("\n".join(warnings[:_MOST_WARNINGS]), wrap=True)
        self.warnings.setForegroundRole(QPalette.ColorRole.BrightText)
        self.name = QLineEdit(hand_in.student, placeholderText="Your name", maxLength=LONGEST_NAME)
        self.name.setAccessibleName("Your name")
        heading = Text(hand_in.assignment[:200], wrap=True, size="title")
        self.arrange(heading, self.contents, self.warnings, self.name)
        self.warnings.setVisible(bool(warnings))
        self.name.setFocus()
        if buttons := self.findChild(QDialogButtonBox):
            buttons.button(Buttons.Ok).setText("Save…")
        self.setMinimumWidth(_WIDTH * self.fontMetrics().height())

    def commit(self) -> None:
        if not self.name.text().strip():
            raise NeurolabError("Type your name, so that your teacher knows whose work this is.")


def _contents_of(hand_in: HandIn) -> str:
    parts = ["your name", "your answers"] if hand_in.questions else ["your name"]
    if hand_in.generations:
        run = (
            f"the champion of the open run, which used {hand_in.episodes:,} episodes. It also has"
            " the run's seed and every change that you made, so that the run can be repeated"
        )
    else:
        run = "your settings" if hand_in.preset.genes is None else "the brain on show"
    return (
        f"This saves one file, with {', '.join(parts)} and {run}.\n\n"
        "Nothing is sent. Give that file to your teacher."
    )

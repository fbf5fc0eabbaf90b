"""The Notes panel, whose text is saved with the open work."""

from PySide6.QtWidgets import QPlainTextEdit

from neurolab.gui.panels.base import Panel
from neurolab.gui.style import MARGIN
from neurolab.gui.widgets.basic import column


class NotesPanel(Panel):
    """A place for the user's own words about the open work."""

    title = "Notes"
    about = "your own words, saved with this work"
    needs_kernels = False
    needs_world = False
    needs_body = False

    def build(self) -> None:
        self.editor = QPlainTextEdit(tabChangesFocus=True)
        self.editor.setPlaceholderText("What did you try, and what did you find?")
        self.editor.setAccessibleName("Notes on this work")
        self.editor.textChanged.connect(self._take_text)
        self._shown = ""
        layout = column(self.editor)
        layout.setContentsMargins(MARGIN, 0, MARGIN, MARGIN)
        self.setLayout(layout)

    def refresh(self) -> None:
        if self.lab.notes.text != self._shown:
            self._shown = self.lab.notes.text
            self.editor.blockSignals(True)
            self.editor.setPlainText(self._shown)
            self.editor.blockSignals(False)

    def _take_text(self) -> None:
        self._shown = self.lab.notes.text = self.editor.toPlainText()

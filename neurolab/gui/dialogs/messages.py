"""Message boxes for errors and questions."""

import traceback

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files.tables.column import without_flags

Button = QMessageBox.StandardButton


class Messages(QObject):
    """Shows errors and asks questions, as plain text."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.error_box = QMessageBox(QMessageBox.Icon.Warning, "neurolab", "", Button.Ok, window)
        self.error_box.setTextFormat(Qt.TextFormat.PlainText)
        self._window = window

    def show_error(self, error: BaseException) -> None:
        """Show an error in a message box, with a traceback if the error is unexpected.

        One box is reused, so that an error in every frame cannot bury the window in boxes.
        """
        text, details = without_flags(str(error)), ""
        if isinstance(error, MemoryError):
            text = "There is not enough memory. Use fewer individuals, neurons or steps."
        elif not isinstance(error, NeurolabError):
            text = f"neurolab has a fault: {error!r}. Your work is still open."
            details = "".join(traceback.format_exception(error))
        if not self.error_box.isVisible() or text != self.error_box.text():
            self.error_box.setText(text)
            self.error_box.setDetailedText(details)
            self.error_box.open()

    def may_lose(self, what: str, failure: str) -> bool:
        """Ask whether to go on, although that loses something that could not be saved."""
        question = (
            f"{what} could not be saved, so its latest changes will be lost if you go on. To keep"
            f" them, cancel and save them elsewhere.\n\n{failure}"
        )
        return self.ask(question, Button.Discard | Button.Cancel, Button.Cancel) == Button.Discard

    def ask(self, question: str, buttons: Button, default: Button) -> Button:
        box = QMessageBox(QMessageBox.Icon.Question, "neurolab", question, buttons, self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(default)
        answer = Button(box.exec())
        box.deleteLater()
        return answer

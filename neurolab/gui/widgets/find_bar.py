"""The bar that finds words in a text editor."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from neurolab.gui.widgets.basic import Text, button, row

_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


class FindBar(QWidget):
    """Selects each place where the typed words occur, in either letter case, and wraps around."""

    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__()
        self._editor = editor
        self.words = QLineEdit(placeholderText="Find")
        self.words.setAccessibleName("Find in the code")
        self.words.textEdited.connect(self._find_as_typed)
        self.words.installEventFilter(self)
        self.place = Text(faint=True)
        previous = button("Previous", "The match before (Shift+Enter)", lambda: self._find(True))
        following = button("Next", "The next match (Enter)", lambda: self._find(False))
        done = button("Done", "Go back to the code (Esc)", self._leave)
        self.setLayout(row(self.words, self.place, previous, following, done, grow=self.words))
        self.hide()

    def appear(self) -> None:
        selected = self._editor.textCursor().selectedText()
        if selected and selected.isprintable():
            self.words.setText(selected)
        self.show()
        self.words.selectAll()
        self.words.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.key() not in (*_ENTER, Qt.Key.Key_Escape):
            return False
        event.accept()  # which also keeps Esc from the window's own shortcut
        if event.type() == QEvent.Type.KeyPress and event.key() in _ENTER:
            self._find(bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif event.type() == QEvent.Type.KeyPress:
            self._leave()
        return True

    def _find_as_typed(self) -> None:
        cursor = self._editor.textCursor()
        cursor.setPosition(cursor.selectionStart())  # so that the current match can grow
        self._editor.setTextCursor(cursor)
        self._find(False)

    def _find(self, is_backward: bool) -> None:
        words, document = self.words.text(), self._editor.document()
        flags = QTextDocument.FindFlag.FindBackward if is_backward else QTextDocument.FindFlag(0)
        found = document.find(words, self._editor.textCursor(), flags)
        if found.isNull():
            other_end = QTextCursor(document)
            if is_backward:
                other_end.movePosition(QTextCursor.MoveOperation.End)
            found = document.find(words, other_end, flags)
        if found.isNull():
            self.place.setText("Not found" if words else "")
            return
        self._editor.setTextCursor(found)
        self.place.setText(f"Line {found.blockNumber() + 1}")

    def _leave(self) -> None:
        self.hide()
        self._editor.setFocus()

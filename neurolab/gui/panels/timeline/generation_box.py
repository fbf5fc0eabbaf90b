"""The box on the timeline in which the user types one generation, or several to pin."""

from PySide6.QtCore import QEvent, QRegularExpression, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QRegularExpressionValidator
from PySide6.QtWidgets import QLineEdit

from neurolab.gui.widgets.basic import tooltip

HINT = "To pin several, type 5, 50, 200."
_STEPS = {Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}
_LONGEST_SHOWN = 16  # characters; a longer list scrolls


class GenerationBox(QLineEdit):
    """Shows the generation that is on show, except while the user is typing another."""

    entered = Signal(str)
    stepped = Signal(int)

    def __init__(self) -> None:
        super().__init__(maxLength=200, alignment=Qt.AlignmentFlag.AlignCenter)
        self.setAccessibleName("Generation")
        self.setToolTip(tooltip(f"Type a generation, and press Enter. {HINT}"))
        self.setProperty("type_size", "title")
        self.setValidator(QRegularExpressionValidator(QRegularExpression("[0-9,; ]*"), self))
        self._longest = ""
        self.textEdited.connect(self._fit)
        self.editingFinished.connect(self._enter)
        self.returnPressed.connect(self._leave)

    def show_generation(self, number: int, last: int) -> None:
        """Show `number`, in a box that is wide enough for `last`."""
        self._longest = f"{max(last, 100):,}"
        if not self.isModified() and self.text() != f"{number:,}":
            self.setText(f"{number:,}")
            if self.hasFocus():
                self.selectAll()
        self._fit()

    def event(self, event: QEvent) -> bool:
        # Otherwise the window would take Escape as its own shortcut.
        is_offer = event.type() == QEvent.Type.ShortcutOverride
        if is_offer and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _STEPS.get(Qt.Key(event.key())):
            self._enter()
            self.stepped.emit(step)
        elif event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self._leave()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._select_unless_typed()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._select_unless_typed()

    def _select_unless_typed(self) -> None:
        """Select the number, so that typing replaces it."""
        if not self.isModified():
            self.selectAll()

    def _enter(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text())

    def _leave(self) -> None:
        """Give the keyboard back to the panel, so that the arrow keys move along the timeline."""
        if parent := self.parentWidget():
            parent.setFocus()

    def _fit(self) -> None:
        characters = min(max(len(self._longest), len(self.text())), _LONGEST_SHOWN)
        self.ensurePolished()
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * (characters + 2) + 4)

"""The notice that an empty panel shows."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from neurolab.gui.widgets.basic import Text, column


class Notice(QWidget):
    """Covers a panel with the reason that it is empty, and a button for the next step."""

    def __init__(self, panel: QWidget, run_command: Callable[[str], None]) -> None:
        super().__init__(panel)
        self.setAutoFillBackground(True)
        self.reason, self.button = Text(wrap=True), QPushButton("Evolve")
        self.reason.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.button.clicked.connect(lambda: run_command(self.button.text()))
        layout = column(self.reason, self.button, margin=12)
        layout.setAlignment(self.button, Qt.AlignmentFlag.AlignHCenter)
        layout.insertStretch(0, 1)
        layout.addStretch(1)
        self.setLayout(layout)
        self.hide()

    def text(self) -> str:
        return self.reason.text()

    def present(self, reason: str, command: str) -> None:
        """Show `reason`, with a button for the menu command named `command` unless it is ""."""
        self.reason.setText(reason)
        self.button.setText(command or self.button.text())
        self.button.setVisible(bool(command))
        self.show()
        self.raise_()

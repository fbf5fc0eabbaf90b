"""The Help window, which shows the manual offline."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QWidget

from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import column

if TYPE_CHECKING:
    from neurolab.gui.dialogs.manual_reader import ManualReader


class Help(QDialog):
    """A window for the manual. It is empty until it is first shown, to keep start-up short."""

    def __init__(self, parent: QWidget, theme: Theme, shortcuts: Callable[[], str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("neurolab help")
        self._theme, self._shortcuts = theme, shortcuts

    @cached_property
    def reader(self) -> "ManualReader":
        from neurolab.gui.dialogs.manual_reader import ManualReader
        from neurolab.manual.book import Manual

        manual = Manual()
        manual.add("shortcuts.md", self._shortcuts())  # with this system's key names
        reader = ManualReader(manual, self._theme)
        self.setLayout(column(reader, grow=reader))
        return reader

    def show_page(self, title: str) -> None:
        """Open the page that has this title in the table of contents."""
        self._appear()
        self.reader.open_entry(title)

    def explain_panel(self, title: str) -> None:
        """Show the manual's entry for the panel with this title, or else the home page."""
        self._appear()
        self.reader.open_row("window.md", "Panels", title)

    def _appear(self) -> None:
        if not self.reader.isVisible():
            line = self.fontMetrics().height()
            room = self.screen().availableSize() * 0.92
            self.resize(min(72 * line, room.width()), min(48 * line, room.height()))
        self.show()
        self.raise_()
        self.activateWindow()

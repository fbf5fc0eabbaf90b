"""The Library panel, which lists the user's own presets and then the bundled ones."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QPushButton, QToolButton

from neurolab.files import user_library
from neurolab.files.user_library import LibraryEntry
from neurolab.gui.dialogs.choices import ask_text
from neurolab.gui.dialogs.messages import Button
from neurolab.gui.panels.base import Panel
from neurolab.gui.style import GAP, MARGIN, styled
from neurolab.gui.widgets.basic import button, column, row, tooltip
from neurolab.gui.widgets.cards import CardList


class LibraryPanel(Panel):
    """Lets the user search, open, save, rename and delete presets."""

    title = "Library"
    needs_kernels = False
    needs_body = False
    about = "your saved brains, and ready experiments"

    def build(self) -> None:
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the library")
        self.cards = CardList(self.theme, "Presets")
        self.cards.opened.connect(self._open)
        self.search.textChanged.connect(self.cards.keep_matching)
        self.search.returnPressed.connect(self._on_selected(self._open))
        self.save = QPushButton("Save…")
        self.save.setToolTip(tooltip("Name the brain on show, and keep it here"))
        self.save.clicked.connect(self.commands["Save Preset"].trigger)
        self.open = QPushButton("Open")
        self.open.clicked.connect(self._on_selected(self._open))
        self.rename = self._tool("Rename", "Rename this preset", self._rename)
        self.duplicate = self._tool("Duplicate", "Make a copy of your own", self._duplicate)
        self.delete = self._tool("Delete", "Take this preset out of the Library", self._delete)
        tools = row(self.open, self.rename, self.duplicate, self.delete, grow=self, margin=0)
        tools.insertStretch(1, 1)
        tools.setSpacing(0)
        top = row(self.search, self.save, grow=self.search, margin=0)
        layout = column(top, self.cards, tools, grow=self.cards, margin=GAP)
        layout.setContentsMargins(MARGIN, 0, MARGIN, GAP)
        self.setLayout(layout)

    def refresh(self) -> None:
        has_saved = self.is_stale("saves", *self.lab.document.saved_files.values())
        if self.is_due("folder", 1.0, always=True) or has_saved:
            self._stamps = user_library.stamps()
        if self.is_stale("cards", self._stamps, survives_restyle=True):
            self.cards.load()
        if self.is_stale("style"):
            self.cards.restyle()
            icons = {self.rename: "pencil-outline", self.duplicate: "content-copy"}
            for tool, icon in (icons | {self.delete: "trash-can-outline"}).items():
                tool.setIcon(self.theme.icon(icon, "faint"))
        self.cards.tick(self.lab.is_ready)
        entry = self.cards.current
        self.save.setEnabled(self.commands["Save Preset"].isEnabled())
        self.open.setEnabled(entry is not None)
        self.duplicate.setEnabled(bool(entry and entry.preset))
        self.rename.setEnabled(
            bool(entry and entry.is_own and entry.preset and not entry.is_elsewhere)
        )
        self.delete.setEnabled(bool(entry and entry.is_own))

    def close_down(self) -> None:
        self.cards.close_down()

    def _tool(self, text: str, tip: str, command: Callable[[LibraryEntry], None]) -> QToolButton:
        return styled(button(text, tip, self._on_selected(command)), "quiet")

    def _on_selected(self, command: Callable[[LibraryEntry], None]) -> Callable[[], None]:
        def run() -> None:
            if entry := self.cards.current:
                self.lab.attempt(command, entry)
                self._stamps = user_library.stamps()

        return run

    def _open(self, entry: LibraryEntry) -> None:
        self.documents.open(entry.path)

    def _rename(self, entry: LibraryEntry) -> None:
        if title := ask_text(self, "New name", entry.title):
            user_library.rename(entry.path, title)

    def _duplicate(self, entry: LibraryEntry) -> None:
        user_library.duplicate(entry.path)

    def _delete(self, entry: LibraryEntry) -> None:
        if entry.is_elsewhere:
            question = f"Take “{entry.title}” out of the Library? Its file stays at {entry.path}."
        else:
            question = f"Delete “{entry.title}” for good?"
        answer = self.documents.messages.ask(question, Button.Yes | Button.Cancel, Button.Cancel)
        if answer == Button.Yes:
            (user_library.forget if entry.is_elsewhere else user_library.delete)(entry.path)

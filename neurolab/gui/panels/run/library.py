"""The Library panel, which lists the bundled presets and the user's own as cards."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit

from neurolab.files import user_library
from neurolab.files.user_library import LibraryEntry
from neurolab.gui.dialogs.choices import ask_text
from neurolab.gui.dialogs.messages import Button
from neurolab.gui.panels.base import Panel
from neurolab.gui.widgets.basic import button, column, row
from neurolab.gui.widgets.cards import CardList


class LibraryPanel(Panel):
    """Lets the user search, open, add, rename and delete presets."""

    title = "Library"
    needs_kernels = False
    needs_body = False
    about = "ready experiments, and yours"

    def build(self) -> None:
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the library")
        self.cards = CardList(self.theme, "Presets")
        self.cards.opened.connect(lambda entry: self.documents.open(entry.path))
        self.search.textChanged.connect(self.cards.keep_matching)
        self.add = button(
            "Add",
            "Keep a copy of the brain on show, and the settings, here",
            partial(self.lab.attempt, self._add),
        )
        self.rename = button("Rename", "Change its title", self._on_selected(self._rename))
        self.duplicate = button(
            "Duplicate",
            "Make a copy of your own",
            self._on_selected(lambda entry: user_library.duplicate(entry.path)),
        )
        self.delete = button("Delete", "Delete its file", self._on_selected(self._delete))
        buttons = row(self.add, self.rename, self.duplicate, self.delete, margin=0)
        buttons.setSpacing(2)
        self.setLayout(column(self.search, self.cards, buttons, grow=self.cards, margin=4))

    def refresh(self) -> None:
        if self.is_due("folder", 1.0, always=True):
            self._stamps = user_library.stamps()
        if self.is_stale("cards", self._stamps):
            self.cards.load(user_library.entries)
        self.cards.tick(self.lab.is_ready)
        entry = self.cards.current
        self.duplicate.setEnabled(bool(entry and entry.preset))
        self.rename.setEnabled(bool(entry and entry.is_own and entry.preset))
        self.delete.setEnabled(bool(entry and entry.is_own))

    def close_down(self) -> None:
        self.cards.close_down()

    def _on_selected(self, command: Callable[[LibraryEntry], object]) -> Callable[[], None]:
        def run() -> None:
            if entry := self.cards.current:
                self.lab.attempt(command, entry)
                self._stamps = user_library.stamps()

        return run

    def _add(self) -> None:
        saver = self.lab.saver
        draft = saver.draft()
        if title := ask_text(self, "Title", draft.preset.title):
            titled = replace(draft, preset=replace(draft.preset, title=title))
            saver.save(titled, user_library.free_path(title), is_copy=True)
            self._stamps = user_library.stamps()

    def _rename(self, entry: LibraryEntry) -> None:
        if title := ask_text(self, "New title", entry.title):
            user_library.rename(entry.path, title)

    def _delete(self, entry: LibraryEntry) -> None:
        question = f"Delete “{entry.title}” for good?"
        if (
            self.documents.messages.ask(question, Button.Yes | Button.Cancel, Button.Cancel)
            == Button.Yes
        ):
            user_library.delete(entry.path)

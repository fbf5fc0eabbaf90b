"""Opening and saving, as the user does it: dialogs, recent files, and unsaved work."""

import re
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files.fitting import with_dataset
from neurolab.files.formats import TABLE_SUFFIXES, foreign_format, write_as
from neurolab.files.library import bundled_presets, load, starter_for
from neurolab.files.preset import Preset
from neurolab.files.table import read_table
from neurolab.gui.columns import ColumnsDialog
from neurolab.gui.messages import Button, Messages
from neurolab.lab.lab import Lab
from neurolab.worlds import CurveFit

_MAX_RECENT = 10
_PRESETS = "Presets (*.toml)"


class Documents:
    def __init__(self, window: QWidget, lab: Lab, messages: Messages, memory: QSettings) -> None:
        self._window, self._lab, self._messages, self._memory = window, lab, messages, memory

    @property
    def recent(self) -> list[Path]:
        paths: Any = self._memory.value("recent", [], list)
        return [Path(path) for path in paths]

    def open(self, path: Path) -> None:
        """A file that cannot be read leaves the open work as it was."""
        is_bundled, is_table = (
            path in bundled_presets().values(),
            path.suffix.lower() in TABLE_SUFFIXES,
        )
        try:
            preset = self._fit_table(path) if is_table else load(path)
        except NeurolabError as error:
            self._messages.show_error(error)
            return
        if preset and self.may_drop_champion():
            self._lab.open(preset, None if is_bundled or is_table else path)
            if not is_bundled:
                self._remember(path)

    def ask_and_open(self) -> None:
        if path := self.ask_path("Open", "All files (*);;Presets (*.toml);;Tables (*.csv *.tsv)"):
            self.open(path)

    def ask_and_open_table(self) -> None:
        path = self.ask_path("Open a table", "Tables (*.csv *.tsv *.txt);;All files (*)")
        if path and (preset := self._fit_table(path)) and self.may_drop_champion():
            self._lab.open(preset)

    def export_brain(self) -> None:
        """The brain on show, for another program."""
        preset = self._lab.shown_preset()
        chosen = foreign_format(preset)
        name = file_name(preset.title) + chosen.suffixes[0]
        if path := self.ask_path(
            "Export the brain", f"{chosen.name} (*{chosen.suffixes[0]})", name
        ):
            write_as(path, preset, chosen)

    def save(self) -> bool:
        """Only a file that this run was saved to is replaced without asking."""
        return self._save_to(self._lab.saved_path) if self._lab.saved_path else self.save_as()

    def save_as(self) -> bool:
        lab = self._lab
        title = lab.preset.title.removesuffix(" champion") + (
            " champion" if lab.champion or lab.preset.genes is not None else ""
        )
        path = self.ask_path("Save preset", _PRESETS, f"{file_name(title)}.toml")
        return path is not None and self._save_to(path)

    def may_drop_champion(self) -> bool:
        if not self._lab.has_unsaved_champion:
            return True
        was_running = self._lab.running
        self._lab.pause()  # so that what is saved is what was asked about
        answer = self._messages.ask(
            "This run's champion is not saved. Save it as a preset?",
            Button.Save | Button.Discard | Button.Cancel,
            Button.Save,
        )
        agreed = self.save() if answer == Button.Save else answer == Button.Discard
        if was_running and not agreed:
            self._lab.evolve()
        return agreed

    def change(self, changes: Mapping[str, Any]) -> None:
        experiment = self._lab.experiment
        kind = changes.get("world.kind", experiment.world.kind)
        if kind != experiment.world.kind and (starter := starter_for(kind)):
            self.open(starter)  # the open brain and search may not suit that world
        elif not self._lab.restarts(changes) or self.may_drop_champion():
            self._lab.change(changes)

    def fill_recent_menu(self, menu: QMenu) -> None:
        menu.clear()
        for path in self.recent:
            menu.addAction(str(path).replace("&", "&&"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def ask_path(self, title: str, kinds: str, save_as: str | None = None) -> Path | None:
        dialog = QFileDialog(
            self._window, title, str(self._memory.value("folder", str(Path.home()))), kinds
        )
        if save_as:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setDefaultSuffix(Path(save_as).suffix)
            dialog.selectFile(save_as)
        else:
            dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        path = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
        dialog.deleteLater()
        if path:
            self._memory.setValue("folder", str(path.parent))
        return path

    def _fit_table(self, path: Path) -> Preset | None:
        dialog = ColumnsDialog(self._window, read_table(path))
        data = dialog.dataset if dialog.exec() else None
        dialog.deleteLater()
        if data is None:
            return None
        base = (
            self._lab.preset
            if isinstance(self._lab.experiment.world, CurveFit)
            else load(bundled_presets()["curve-fit"])
        )
        return with_dataset(base, data, path.stem)

    def _save_to(self, path: Path) -> bool:
        try:
            self._lab.save(path)
        except NeurolabError as error:
            self._messages.show_error(error)
            return False
        self._remember(path)
        return True

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self._memory.setValue("recent", [str(path) for path in paths][:_MAX_RECENT])


def file_name(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")[:60] or "untitled"

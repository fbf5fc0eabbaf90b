"""Saving presets and runs to the user's own files, from the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from neurolab.files import user_library
from neurolab.files.disk import file_name
from neurolab.files.run.file import SUFFIX
from neurolab.gui.dialogs.choices import PathChooser, accepted
from neurolab.gui.dialogs.preset_name import PresetNameDialog
from neurolab.gui.dialogs.waiting import wait_for
from neurolab.lab.document import Draft
from neurolab.lab.lab import Lab


class PresetFiles:
    """The part of `Documents` that carries out the Save commands.

    Args:
        remember: Adds a file to the recent ones.
    """

    def __init__(
        self, window: QWidget, lab: Lab, paths: PathChooser, remember: Callable[[Path], None]
    ) -> None:
        self._window, self._lab, self._paths, self._remember = window, lab, paths, remember

    def save(self) -> None:
        """Ask for a name, and put the brain on show in the Library."""
        self._save_by_name(self._lab.saver.draft())

    def save_as(self) -> None:
        draft = self._lab.saver.draft()
        self._save_to_file(draft, self._title_for(draft))

    def save_champion(self) -> None:
        self._lab.selection.play_best()
        self._save_by_name(self._lab.saver.brain_draft())

    def save_run(self) -> None:
        work = self._lab.work
        if path := self._paths.to_save("Save run", file_name(work.name), SUFFIX):
            wait_for(self._lab.saver.run_writer(path, work.given_name))
            self._remember(path)
            self._lab.problems.remark = f"Saved the run as it is now to {path.name}."

    def _title_for(self, draft: Draft) -> str:
        """Return the draft's own title, with the name that the user gave to the work in it."""
        title, name = draft.preset.title, self._lab.work.given_name
        stem = self._lab.document.preset.heading_without_brain()[0]
        return name + title.removeprefix(stem) if name and title.startswith(stem) else title

    def _save_by_name(self, draft: Draft) -> None:
        title, earlier = self._title_for(draft), self._lab.saver.earlier_save(draft)
        dialog = accepted(PresetNameDialog(self._window, draft.preset, title, earlier))
        if dialog is None:
            return
        if dialog.wants_file:
            self._save_to_file(draft, dialog.title or title)
        else:
            self._write(
                draft, dialog.replaced or user_library.free_path(dialog.title), dialog.title
            )

    def _save_to_file(self, draft: Draft, title: str) -> None:
        """Ask for a path. If the user types another name there, the preset takes that name."""
        if path := self._paths.to_save(f"Save “{title}”", file_name(title), ".toml"):
            self._write(draft, path, title if path.stem == file_name(title) else path.stem)

    def _write(self, draft: Draft, path: Path, title: str) -> None:
        self._lab.saver.save(draft, path, title)
        self._remember(path)
        self._lab.problems.remark = f"Saved “{title}”. It is in the Library."

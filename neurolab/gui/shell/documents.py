"""Opening and saving from the window: file dialogs, recent files, and unsaved work."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files import world_file
from neurolab.files.bundled import bundled_presets, starter_for
from neurolab.files.disk import file_name
from neurolab.files.formats import TABLE_SUFFIXES, Format, foreign_format, write_as
from neurolab.files.gymnasium import environment_id_in
from neurolab.files.library import load, locate
from neurolab.files.preset import Preset
from neurolab.files.run import autosaves
from neurolab.files.run.file import SUFFIX, RunFile
from neurolab.files.tables.fitting import awaits_table, opened_over, with_own_table
from neurolab.files.transplant import bodies_for, transplanted
from neurolab.files.work.records import WorkRecord, list_work
from neurolab.gui.dialogs.choices import PathChooser, accepted
from neurolab.gui.dialogs.columns import ColumnsDialog
from neurolab.gui.dialogs.environments import EnvironmentDialog
from neurolab.gui.dialogs.messages import Button, Messages
from neurolab.gui.shell.world_files import WorldFiles
from neurolab.lab.code.compile_queue import CompileTask
from neurolab.lab.document import Draft
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.player import LessonPlayer
from neurolab.worlds.capabilities import Programmed

_MAX_RECENT = 10
# most trials of new settings take less, so the form never shows the old value
_SECONDS_TO_WAIT_FOR_A_TRY = 0.1
_MAX_AUTOSAVES = 20  # in the menu
RUNS = f"Runs (*{SUFFIX})"
_TABLES = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
BRAINS = f"All files (*);;Presets (*.toml);;{RUNS}"


class Documents:
    """Opens and saves files, and asks before any unsaved work is discarded."""

    def __init__(
        self,
        window: QWidget,
        lab: Lab,
        messages: Messages,
        preferences: QSettings,
        lesson_player: LessonPlayer,
    ) -> None:
        self._lesson_player = lesson_player
        self._window, self._lab, self._preferences = window, lab, preferences
        self.messages, self.paths = messages, PathChooser(window, preferences)
        self.worlds = WorldFiles(
            window, lab, messages, self.paths, self._may_drop_brains, self._remember
        )

    @property
    def name(self) -> str:
        lab = self._lab
        if lab.code.file and not lab.code.is_of_open_world:
            return lab.code.file.name
        path = (lab.run.autosaver and lab.run.autosaver.saved_path) or lab.document.path
        return path.name if path else lab.document.preset.title

    @property
    def is_modified(self) -> bool:
        saver = self._lab.saver
        if self._lab.code.is_modified or saver.has_unsaved_drawing:
            return True
        return saver.has_unsaved_champion or saver.has_unsaved_settings or bool(saver.unsaved_edits)

    @property
    def recent(self) -> list[Path]:
        paths: Any = self._preferences.value("recent", [], list)
        return [Path(path) for path in paths]

    def open(self, path: Path) -> None:
        """Open a file of any supported kind. If it cannot be read, the open work is kept."""
        self._lab.attempt(self._open, path)

    def recent_work(self, most: int | None = None) -> list[WorkRecord]:
        """Return the user's pieces of work that can be continued, the newest first."""
        return list_work(most)

    def continue_work(self, record: WorkRecord) -> None:
        """Bring a piece of work back as it was. It may open a few frames later."""
        self.open(record.path)

    def open_and_evolve(self, preset: Preset) -> None:
        """Open a preset, and evolve it at full speed as soon as its world is compiled."""

        def start() -> None:
            self._lab.open(preset)
            self._lab.run.evolve(at_once=True)

        self.worlds.when_compiled(preset.experiment, start)

    def ask_and_open(self) -> None:
        if path := self.paths.to_open("Open", f"{BRAINS};;Worlds (*.py);;Tables ({_TABLES})"):
            self.open(path)

    def ask_and_open_autosave(self) -> None:
        if path := self.paths.to_open("Open an autosaved run", RUNS, autosaves.autosave_folder()):
            self.open(path)

    def ask_and_open_table(self) -> None:
        if path := self.paths.to_open("Open a table", f"Tables ({_TABLES} *.txt);;All files (*)"):
            self._open_preset(self._fit_table(path), None)

    def ask_and_open_environment(self) -> None:
        if dialog := accepted(EnvironmentDialog(self._window)):
            self._open_preset(dialog.preset, None)

    def offer_crashed_run(self) -> None:
        if path := autosaves.take_crashed():
            name = _autosave_name(path) if path in autosaves.autosaves() else path.stem
            question = f"neurolab did not close properly. Open its run again?\n\n{name}"
            if self.messages.ask(question, Button.Open | Button.No, Button.Open) == Button.Open:
                self.open(path)

    def save(self) -> bool:
        """Save the shown brain as a preset, and return whether it was saved.

        Ask for a file name, unless a file already holds an earlier version of this brain.
        """
        return self._save_draft(self._lab.saver.draft())

    def save_as(self) -> bool:
        return self._save_draft(self._lab.saver.draft(), always_asks=True)

    def save_champion(self) -> bool:
        """Save the run's champion, or only the settings if there is no champion yet."""
        if self._lab.run.champion is None:
            return self._save_settings()
        self._lab.selection.play_best()
        return self._save_draft(self._lab.saver.brain_draft())

    def save_run(self) -> None:
        self._save(
            self._lab.saver.save_run,
            self.paths.to_save("Save run", file_name(self._lab.document.preset.title), SUFFIX),
        )

    def export_brain(self, chosen: Format | None = None) -> None:
        """Export the shown brain for another program.

        The default format is that of the program which this kind of brain comes from.
        """
        preset = self._shown_brain()
        chosen = chosen or foreign_format(preset)
        if path := self.paths.to_save(
            f"Export as {chosen.name}", file_name(preset.title), chosen.suffixes[0]
        ):
            notice = write_as(path, preset, chosen)
            if notice:
                self.messages.show_error(NeurolabError(notice))

    def list_bodies(self, menu: QMenu) -> None:
        """Fill a menu with the bundled presets into which the shown brain can be transplanted.

        The last entry lets the user choose another preset's file.
        """
        if reason := self._lab.why_nothing_runs:
            menu.addAction(reason).setEnabled(False)
            return
        if self._lab.playback.agent:
            for title, preset in bodies_for(self._shown_brain()).items():
                menu.addAction(title, partial(self._lab.attempt, self._open_preset, preset, None))
        menu.addAction("Another Preset…", partial(self._lab.attempt, self._ask_for_body))

    def _ask_for_body(self) -> None:
        brain = self._shown_brain()
        if path := self.paths.to_open("Put this brain in a preset's world", "Presets (*.toml)"):
            preset = transplanted(brain, load(path))
            self.worlds.when_compiled(preset.experiment, partial(self._open_preset, preset, None))

    def _shown_brain(self) -> Preset:
        agent = self._lab.saver.shown_agent()
        return replace(self._lab.saver.brain_draft().preset, genes=agent.genes)

    def overlay_run_file(self) -> None:
        if path := self.paths.to_open("Overlay a run", RUNS):
            history = RunFile.open(path).run.history
            kind = history.eras[0].experiment.world.kind
            if kind != self._lab.document.experiment.world.kind:
                raise NeurolabError(f"{path}: is a run of another world, the {kind}")
            self._lab.comparison.overlay(path.stem, history)

    def may_drop_work(self) -> bool:
        """Offer to save each piece of unsaved work. Return False if the user cancels."""
        return self.worlds.may_drop_code() and self._may_drop_brains()

    def _may_drop_brains(self) -> bool:
        lab, saver = self._lab, self._lab.saver
        if self._lesson_player.has_only_lesson_work and not saver.has_unsaved_drawing:
            return True
        with lab.run.paused():  # so that the work cannot change between question and save
            for edited in saver.unsaved_edits:
                lab.editor.show(edited)
                question = f"“{edited.label}” is not saved. Save it as a preset?"
                if not self._offer_to_save(question, lambda: self._save_draft(saver.brain_draft())):
                    return False
            if lab.run.autosaver:
                lab.run.autosaver.flush()
            is_with_champion = saver.has_unsaved_champion and not lab.drawing.has_unapplied_edits
            if saver.has_unsaved_drawing and not is_with_champion:
                question = "Your drawing is not saved. Save it as a preset?"
                if not self._offer_to_save(question, self._save_drawing):
                    return False
                if not (saver.has_unsaved_champion or lab.drawing.has_unapplied_edits):
                    return True  # the question about the drawing also covered its settings
            if saver.has_unsaved_champion:
                return self._may_drop_champion()
            if saver.has_unsaved_settings:
                what = "points" if saver.has_unsaved_points else "settings"
                question = f"Your changed {what} are not saved. Save them as a preset?"
                return self._offer_to_save(question, self._save_settings)
            return True

    def leave_run(self, command: Callable[[], None]) -> None:
        """Run a command that ends the current run.

        If autosaving has failed, first offer to save the champion.
        """
        autosaver = self._lab.run.autosaver
        with self._lab.run.paused():
            if autosaver:
                autosaver.flush()
            is_allowed = not (autosaver and autosaver.has_failed) or self._may_drop_champion()
        if is_allowed:
            command()

    def evolve(self) -> None:
        """Start evolving, after applying any edited code or newly drawn body."""
        self.worlds.with_shown_code(self._evolve)

    def _evolve(self) -> None:
        lab = self._lab
        if lab.would_evolve_drawing:
            lab.drawing.check()
            self.leave_run(lab.apply_drawing)
        if not (lab.would_evolve_drawing or lab.run.running):
            lab.drawing.drop = None
            lab.run.evolve()

    def change(self, changes: Mapping[str, Any]) -> None:
        experiment = self._lab.document.experiment
        kind = changes.get("world.kind", experiment.world.kind)
        if kind != experiment.world.kind and (starter := starter_for(kind)):
            self.open(starter)  # the open brain and search may not suit that world
        else:
            self._change(changes, partial(self._lab.change, changes))

    def undo(self) -> None:
        history = self._lab.undo_history
        if edit := history.next_undo:
            self._restore(edit.before if edit.changes_settings else {}, history.undo)

    def redo(self) -> None:
        history = self._lab.undo_history
        if edit := history.next_redo:
            self._restore(edit.after if edit.changes_settings else {}, history.redo)

    def _restore(self, changes: Mapping[str, Any], command: Callable[[], None]) -> None:
        """Undo or redo an edit, with the same checks as when its settings are changed by hand."""
        if self._lab.compiling.busy:  # an earlier change is not in the history yet
            return
        if self._lab.accepts(changes):
            self._change(changes, command)
        else:
            command()  # the history skips the edit, and says why

    def _change(self, changes: Mapping[str, Any], command: Callable[[], None]) -> None:
        """Run a command that changes the settings. Ask first if it would discard a champion."""
        if self._lab.restarts(changes) and not self._may_drop_champion():
            return
        world = Programmed.of(self._lab.document.experiment.world)
        if world and world.is_trusted and any(key.startswith("world.") for key in changes):
            self._change_compiled(changes, command, world.file)
        else:
            command()

    def _change_compiled(
        self, changes: Mapping[str, Any], command: Callable[[], None], file: str
    ) -> None:
        """Try the user's world with the new settings in the background, then run `command`."""
        lab = self._lab

        def work() -> None:
            if reason := lab.document.experiment.changed(changes).world.why_not_runnable:
                raise NeurolabError(reason)

        def done(result: None) -> None:
            command()

        lab.compiling.add(CompileTask(f"Compiling {file}…", work, done, self.messages.show_error))
        lab.compiling.advance(_SECONDS_TO_WAIT_FOR_A_TRY)

    def list_recent(self, menu: QMenu) -> None:
        self._list_files(menu, self.recent, str)

    def list_autosaves(self, menu: QMenu) -> None:
        paths = autosaves.autosaves()
        self._list_files(menu, paths[:_MAX_AUTOSAVES], _autosave_name)
        if len(paths) > _MAX_AUTOSAVES:
            menu.addAction(f"All {len(paths):,}…", self.ask_and_open_autosave)

    def _list_files(self, menu: QMenu, paths: list[Path], words: Callable[[Path], str]) -> None:
        for path in paths:
            menu.addAction(words(path).replace("&", "&&"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _open(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            file = RunFile.open(path)
            open_run = partial(self._open_run, file, path)
            self.worlds.when_compiled(file.run.preset.experiment, open_run)
        elif path.suffix.lower() == world_file.SUFFIX:
            self.worlds.open(locate(path))
        elif environment_id_in(path) is not None:
            self._open_preset(load(path), None)
        elif path.suffix.lower() in TABLE_SUFFIXES:
            self._open_preset(self._fit_table(path), None)
        else:
            preset, own = load(path), None if path in bundled_presets().values() else path
            self.worlds.when_compiled(preset.experiment, partial(self._open_preset, preset, own))

    def _open_run(self, file: RunFile, path: Path) -> None:
        if self.may_drop_work():
            file.catch_up()  # the user may just have saved to this file
            self._lab.open_run(file.run, file)
            if notice := file.run.preset.notice:
                self.messages.show_error(NeurolabError(notice))
            self._remember(path)

    def _open_preset(self, preset: Preset | None, path: Path | None) -> None:
        before = _version_of(path)
        if preset and self.may_drop_work():
            if path and _version_of(path) != before:  # the user may just have saved to this file
                preset = load(path)
            self._lab.open(preset, path)
            if preset.notice:
                self.messages.show_error(NeurolabError(preset.notice))
            if path:
                self._remember(path)

    def _fit_table(self, path: Path) -> Preset | None:
        shown = self._lab.document.preset
        if whole := with_own_table(shown, path):
            return whole
        fit = shown if awaits_table(shown) else None
        dialog = accepted(ColumnsDialog(self._window, path, fit))
        if dialog is None:
            return None
        preset, all_rows = self._lab.document.preset, dialog.all_rows.isChecked()
        return opened_over(preset, dialog.plan, dialog.fit_data, all_rows)

    def _may_drop_champion(self) -> bool:
        if self._lesson_player.has_only_lesson_work or not self._lab.saver.has_unsaved_champion:
            return True
        with self._lab.run.paused():
            question = "This run's champion is not saved. Save it as a preset?"
            return self._offer_to_save(question, self.save_champion)

    def _save_drawing(self) -> bool:
        return self._save_draft(self._lab.saver.drawing_draft())

    def _save_settings(self) -> bool:
        return self._save_draft(self._lab.saver.settings_draft())

    def _save_draft(self, draft: Draft, always_asks: bool = False) -> bool:
        path, title = None if always_asks else self._lab.saver.path_for(draft), draft.preset.title
        path = path or self.paths.to_save(f"Save “{title}”", file_name(title), ".toml")
        return self._save(partial(self._lab.saver.save, draft), path)

    def _offer_to_save(self, question: str, save: Callable[[], bool]) -> bool:
        buttons = Button.Save | Button.Discard | Button.Cancel
        answer = self.messages.ask(question, buttons, Button.Save)
        return save() if answer == Button.Save else answer == Button.Discard

    def _save(self, write: Callable[[Path], None], path: Path | None) -> bool:
        if path is None:
            return False
        try:
            write(path)
        except NeurolabError as error:
            self.messages.show_error(error)
            return False
        self._remember(path)
        return True

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self._preferences.setValue("recent", [str(path) for path in paths][:_MAX_RECENT])


def _version_of(path: Path | None) -> tuple[int, int] | None:
    """Return a file's inode and modification time, or None if there is no file.

    Saving replaces the file, so the inode changes even if the time does not.
    """
    if path is None or not path.exists():
        return None
    return path.stat().st_ino, path.stat().st_mtime_ns


def _autosave_name(path: Path) -> str:
    return ": ".join(autosaves.describe(path))

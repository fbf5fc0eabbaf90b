"""Opening and saving from the window: file dialogs, recent files, and earlier work."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMenu, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files import world_file
from neurolab.files.assignment import is_assignment_file
from neurolab.files.bundled import bundled_presets, starter_for
from neurolab.files.disk import file_name
from neurolab.files.formats import TABLE_SUFFIXES, Format, foreign_format, write_as
from neurolab.files.gymnasium import environment_id_in
from neurolab.files.lessons import archive
from neurolab.files.library import load, locate
from neurolab.files.preset import Preset
from neurolab.files.run.file import SUFFIX, RunFile
from neurolab.files.tables.fitting import awaits_table, opened_over, with_own_table
from neurolab.files.transplant import bodies_for, transplanted
from neurolab.files.work.records import WorkRecord, list_work
from neurolab.gui.dialogs.choices import PathChooser, accepted
from neurolab.gui.dialogs.columns import ColumnsDialog
from neurolab.gui.dialogs.environments import EnvironmentDialog
from neurolab.gui.dialogs.messages import Messages
from neurolab.gui.shell.assignment_files import AssignmentFiles
from neurolab.gui.shell.preset_files import PresetFiles
from neurolab.gui.shell.work_files import WorkFiles
from neurolab.gui.shell.world_files import WorldFiles
from neurolab.lab.code.compile_queue import CompileTask
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.player import LessonPlayer
from neurolab.usercode.carried import UserCode

_MAX_RECENT = 10
# most trials of new settings take less, so the form never shows the old value
_SECONDS_TO_WAIT_FOR_A_TRY = 0.1
_LARGE_RUN = 5_000_000  # bytes; a larger file is read in the background
RUNS = f"Runs (*{SUFFIX})"
_TABLES = " ".join(f"*{suffix}" for suffix in TABLE_SUFFIXES)
BRAINS = f"All files (*);;Presets (*.toml);;{RUNS}"


class Documents:
    """Opens and saves files. The open work is always kept, so it asks only if saving has failed."""

    def __init__(
        self,
        window: QWidget,
        lab: Lab,
        messages: Messages,
        preferences: QSettings,
        lesson_player: LessonPlayer,
    ) -> None:
        self._window, self._lab, self._preferences = window, lab, preferences
        self.messages, self.paths = messages, PathChooser(window, preferences)
        self.worlds = WorldFiles(
            window, lab, messages, self.paths, self.may_drop_work, self._remember
        )
        self.presets = PresetFiles(window, lab, self.paths, self._remember)
        self.assignments = AssignmentFiles(
            window, lab, self.paths, self.worlds, self.may_drop_work, self._remember
        )
        self.works: WorkFiles = WorkFiles(window, lab, messages, self.worlds, lesson_player)
        self.open_lesson: Callable[[Path], None]  # the lesson's card sets this

    @property
    def recent(self) -> list[Path]:
        paths: Any = self._preferences.value("recent", [], list)
        return [Path(path) for path in paths]

    def open(self, path: Path) -> None:
        """Open a file of any supported kind. If it cannot be read, the open work is kept."""
        self._lab.attempt(self._open, path)

    def recent_work(self, most: int | None = None) -> list[WorkRecord]:
        """Return the user's pieces of work that can be continued, the newest first."""
        self._lab.work.flush()
        return list_work(most)

    def continue_work(self, record: WorkRecord) -> None:
        """Bring a piece of work back as it was. It may open a few frames later."""
        if record.is_autosave:
            self.open(record.path)
        else:
            self._lab.attempt(self.works.open, record)

    def continue_latest(self) -> None:
        self.continue_work(self.works.latest())

    def ask_and_continue(self) -> None:
        if record := self.works.choose():
            self.continue_work(record)

    def open_and_evolve(self, preset: Preset) -> None:
        """Open a preset, and evolve it at full speed as soon as its world is compiled."""

        def start() -> None:
            self._lab.open(preset)
            self._lab.run.evolve(at_once=True)

        self.worlds.when_compiled(preset.experiment, start)

    def open_brain(self, preset: Preset) -> None:
        """Open a preset that has no file of its own, as soon as its world is compiled."""
        self.worlds.when_compiled(preset.experiment, partial(self._open_preset, preset, None))

    def ask_and_open(self) -> None:
        if path := self.paths.to_open("Open", f"{BRAINS};;Worlds (*.py);;Tables ({_TABLES})"):
            self.open(path)

    def ask_and_open_table(self) -> None:
        if path := self.paths.to_open("Open a table", f"Tables ({_TABLES} *.txt);;All files (*)"):
            self._open_preset(self._fit_table(path), None)

    def ask_and_open_environment(self) -> None:
        if dialog := accepted(EnvironmentDialog(self._window)):
            self._open_preset(dialog.preset, None)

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
        """Save the open work before it is left. Return False if that fails and the user cancels."""
        return self.works.may_drop()

    def leave_run(self, command: Callable[[], None]) -> None:
        """Run a command that ends the current run, which stays among the work's earlier runs."""
        if not self._lab.run.has_begun or self.may_drop_work():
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
            lab.evolve()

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
        if self._lab.document.accepts(changes):
            self._change(changes, command)
        else:
            command()  # the history skips the edit, and says why

    def _change(self, changes: Mapping[str, Any], command: Callable[[], None]) -> None:
        """Run a command that changes the settings. Save the run first if it would end."""
        if self._lab.restarts(changes) and not self.may_drop_work():
            return
        experiment = self._lab.document.experiment
        sections = {key.partition(".")[0] for key in changes} & {"world", "brain"}
        parts = [getattr(experiment, section) for section in sorted(sections)]
        if own := [each for each in parts if isinstance(each, UserCode) and each.is_trusted]:
            self._change_compiled(changes, command, own[0].file)
        else:
            command()

    def _change_compiled(
        self, changes: Mapping[str, Any], command: Callable[[], None], file: str
    ) -> None:
        """Try the user's code with the new settings in the background, then run `command`."""
        lab = self._lab

        def work() -> None:
            for code in lab.document.experiment.changed(changes).user_code:
                if code.is_trusted and (reason := code.why_not_runnable):
                    raise NeurolabError(reason)

        def done(result: None) -> None:
            command()

        lab.compiling.add(CompileTask(f"Compiling {file}…", work, done, self.messages.show_error))
        lab.compiling.advance(_SECONDS_TO_WAIT_FOR_A_TRY)

    def list_recent(self, menu: QMenu) -> None:
        for path in self.recent:
            menu.addAction(str(path).replace("&", "&&"), partial(self.open, path))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def _open(self, path: Path) -> None:
        if path.suffix.lower() == SUFFIX:
            if os.path.isfile(path) and path.stat().st_size > _LARGE_RUN:
                self.worlds.when_read(path.name, partial(RunFile.open, path), self._compile_run)
            else:
                with self.worlds.asking_about_imports():
                    file = RunFile.open(path)
                self._compile_run(file)
        elif path.suffix.lower() == world_file.SUFFIX:
            self.worlds.open(locate(path))
        elif archive.is_lesson(path):
            self.open_lesson(path)
            self._remember(path)
        elif environment_id_in(path) is not None:
            self._open_preset(load(path), None)
        elif path.suffix.lower() in TABLE_SUFFIXES:
            self._open_preset(self._fit_table(path), None)
        elif is_assignment_file(path):
            self.assignments.open(path)
        else:
            with self.worlds.asking_about_imports():
                preset = load(path)
            own = None if path in bundled_presets().values() else path
            self.worlds.when_compiled(preset.experiment, partial(self._open_preset, preset, own))

    def _compile_run(self, file: RunFile) -> None:
        self.worlds.when_compiled(file.run.preset.experiment, partial(self._open_run, file))

    def _open_run(self, file: RunFile) -> None:
        if self.may_drop_work():
            self._lab.open_run(file.run, file)
            if notice := file.run.preset.notice:
                self.messages.show_error(NeurolabError(notice))
            if not file.run.is_autosave:
                self._remember(file.path)

    def _open_preset(self, preset: Preset | None, path: Path | None) -> None:
        if preset and self.may_drop_work():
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

    def _remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self._preferences.setValue("recent", [str(path) for path in paths][:_MAX_RECENT])

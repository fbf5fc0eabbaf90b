"""Continuing and leaving a piece of work, from the window."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.files.work.folder import StoredWork, read_work
from neurolab.files.work.records import WorkRecord, earlier_runs, list_work
from neurolab.gui.dialogs.choices import accepted, ask_text
from neurolab.gui.dialogs.messages import Messages
from neurolab.gui.dialogs.work_list import WorkListDialog
from neurolab.gui.shell.world_files import WorldFiles
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.player import LessonPlayer

_MOST_EARLIER_RUNS = 20  # in the menu


class WorkFiles:
    """The part of `Documents` that handles the work that neurolab keeps in its own folder."""

    def __init__(
        self,
        window: QWidget,
        lab: Lab,
        messages: Messages,
        worlds: WorldFiles,
        lesson_player: LessonPlayer,
    ) -> None:
        self._window, self._lab, self._messages = window, lab, messages
        self._worlds, self._lesson_player = worlds, lesson_player

    def open(self, record: WorkRecord) -> None:
        """Read a piece of work in the background, and then open it, unless it is open already."""
        if record.is_earlier_run or record.path.parent != self._lab.work.folder:
            self._worlds.when_read(record.name, partial(_read_and_compile, record), self._show)
        else:
            self._lab.document.openings += 1  # the welcome screen leaves when something is opened

    def may_drop(self) -> bool:
        """Save the open work. If that fails, ask the user, and return False if they cancel."""
        with self._lab.run.paused():
            self._lab.work.flush()
            failure = self._lab.work.failure
            return not failure or self._messages.may_lose("Your work", failure)

    def choose(self) -> WorkRecord | None:
        dialog = accepted(WorkListDialog(self._window, self._lab.work, self._messages))
        return dialog.chosen if dialog else None

    def latest(self) -> WorkRecord:
        self._lab.work.flush()
        if not (found := list_work(1)):
            raise NeurolabError(
                "There is no work to continue yet. Whatever you evolve, edit or draw is saved by"
                " itself."
            )
        return found[0]

    def ask_and_rename(self) -> None:
        if name := ask_text(self._window, "Name of this work", self._lab.work.name):
            self._lab.work.rename(name)

    def list_earlier_runs(self, menu: QMenu) -> None:
        self._lab.work.flush()
        folder = self._lab.work.folder
        for record in earlier_runs(folder)[:_MOST_EARLIER_RUNS] if folder else ():
            text = f"{record.when}: {record.summary}".replace("&", "&&")
            menu.addAction(text, partial(self._lab.attempt, self.open, record))
        if menu.isEmpty():
            menu.addAction("Reset, New Seed and Fork Here keep the run here").setEnabled(False)

    def _show(self, stored: StoredWork) -> None:
        lab = self._lab
        lab.work.preset_of(stored)  # if this refuses the work, the open one must stay open
        if not self.may_drop():
            return
        if self._lesson_player.lesson:  # ending it later would put back the default pace
            lab.work.leave()
            self._lesson_player.end()
        lab.open_work(stored)
        if notice := lab.document.experiment.missing_plugins:
            self._messages.show_error(NeurolabError(notice))


def _read_and_compile(record: WorkRecord) -> StoredWork:
    """Read a piece of work, and compile the code in it that the user has agreed to run."""
    stored = read_work(record.path)
    run = stored.state.run
    for experiment in (*stored.experiments, *([run.preset.experiment] if run else [])):
        for code in experiment.user_code:
            if code.would_compile:
                _ = code.why_not_runnable
    return stored

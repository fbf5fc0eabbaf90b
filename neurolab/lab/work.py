"""Keeping the open piece of work on disk. A slow or failing disk never holds up a frame."""

import time
from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from neurolab.core.errors import NeurolabError
from neurolab.engine.history import History
from neurolab.files.preset import Preset
from neurolab.files.work.attachments import are_same
from neurolab.files.work.folder import StoredWork, WorkFolder, WorkState
from neurolab.lab.document import Document
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.part import LabPart, StoredPart
from neurolab.lab.problems import Problems
from neurolab.lab.run_control import RunControl

LONGEST_NAME = 80
_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_BETWEEN_RETRIES = 5.0
_CAUSE = "work"


class Work(LabPart):
    """Writes what the lab's parts store to the work's own folder, soon after each change.

    The folder is created once any part holds something that the user made. Only the window's
    thread calls these methods. One background write at a time has the folder, and every method
    waits for that write before it touches the folder.
    """

    def __init__(self, document: Document, run: RunControl, problems: Problems) -> None:
        self._document, self._run, self._problems = document, run, problems
        self.parts: Sequence[StoredPart] = ()  # in the order in which they are restored
        # The lesson player replaces these two, so that a lesson's own runs are not kept.
        self.made_by_lesson: Callable[[], Collection[StoredPart]] = tuple
        self.is_in_lesson: Callable[[], bool] = bool
        self._writing: BackgroundJob[bool] = BackgroundJob("work")
        self._folder: WorkFolder | None = None
        self.open()
        self._is_open = False

    @property
    def name(self) -> str:
        return self.given_name or self._document.default_name

    @property
    def folder(self) -> Path | None:
        """The work's folder, or None while the user has only opened something."""
        return self._folder.path if self._folder else None

    @property
    def is_behind(self) -> bool:
        """Whether there is work that has not reached the disk yet."""
        return self._writing.busy or (self._is_worth_keeping and self._has_changed(self._state()))

    def rename(self, name: str) -> None:
        """Name the work. An empty name brings back the title of what was opened."""
        name = " ".join(name.split())[:LONGEST_NAME]
        if name != self.name:
            self.given_name, self._is_named = name, True

    def open(self) -> None:
        self.given_name = ""
        self.failure = ""  # why the latest write failed
        self._is_open, self._is_named = True, False
        self._next_look = 0.0
        self._written: tuple[object, ...] = ()
        self._left_run: History | None = None
        self._restored: dict[str, Any] = {}  # each part's state just after it was restored
        # States that await the kernels, or that belong to no part of this neurolab.
        self._unrestored: dict[str, Any] = {}
        self._awaited_summary: str | None = None  # stands in while brains await the kernels

    @staticmethod
    def preset_of(stored: StoredWork) -> Preset:
        """Return the preset that the lab must open before it takes up this work."""
        try:
            return Document.preset_in(stored.state.parts[Document.stored_as])
        except (NeurolabError, ValueError, TypeError, LookupError, AttributeError, OverflowError):
            raise NeurolabError(
                "This work cannot be opened: its settings are damaged. Its files are left as they"
                f" are, in {stored.index.parent}"
            ) from None

    def take_up(self, stored: StoredWork) -> None:
        """Restore stored work into the lab, which has just opened that work's preset and run.

        If its folder must stay as it is, the work goes on as a copy, in a new folder.
        """
        self._folder, name = WorkFolder.take_over(stored), stored.state.name
        if self._folder is None:
            name += ", earlier run" if stored.is_earlier_run else " copy"
        self.given_name = "" if name == self._document.default_name else name
        self._unrestored, self._awaited_summary = dict(stored.state.parts), stored.state.summary
        self._restore([part for part in self.parts if not part.stores_brains])
        if stored.problem:
            self._problems.add(NeurolabError(stored.problem))

    def tick(self, seconds: float) -> None:
        if self._awaited_summary is not None:
            self._awaited_summary = None
            self._restore([part for part in self.parts if part.stores_brains])
        self.save_if_due()

    def save_if_due(self) -> None:
        """Start writing any changes. Unlike `tick`, this may be called while kernels compile."""
        self._collect(patience=0.0)
        if not self._writing.busy and time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            self._start_write(may_skip=True)

    def flush(self) -> None:
        """Bring the disk up to date now. If that fails, `failure` says why."""
        self._collect()
        self._start_write(may_skip=False)
        self._collect()

    def keep_run(self) -> None:
        """Save the open run with its settings, because it is about to be dropped.

        The next write lists it among the work's earlier runs.
        """
        history = self._run.history
        if not (self._is_open and history) or history is self._left_run:
            return
        self._run.pause()
        self._left_run = history
        self.flush()

    def keep_apart(self, name: str, part: StoredPart) -> None:
        """Store the settings and one part as a piece of work of their own, or raise an error."""
        states = {each.stored_as: each.stored_state() for each in (self._document, part)}
        with closing(WorkFolder()) as folder:
            folder.write(WorkState(name, part.work_summary, self.is_in_lesson(), states, None))

    def leave(self) -> None:
        """Write the work for the last time, and let other windows open it."""
        self._run.pause()
        self.flush()
        self._let_go()
        self._is_open = False

    def close(self) -> None:
        self._writing.close()

    @property
    def _is_worth_keeping(self) -> bool:
        if not self._is_open:
            return False
        if self._folder or self._is_named:
            return True
        excused = self.made_by_lesson()
        return any(
            part.holds_work
            and part not in excused
            and not are_same(part.stored_state(), self._restored.get(part.stored_as))
            for part in self.parts
        )

    def _state(self) -> WorkState:
        states = {part.stored_as: part.stored_state() for part in self.parts} | self._unrestored
        run = self._run.contents if self._run.has_begun else None
        return WorkState(self.name, self._summary(), self.is_in_lesson(), states, run)

    def _summary(self) -> str:
        if self._awaited_summary is not None:
            return self._awaited_summary
        first = self._run if self._run.has_begun else self._document
        others = [part for part in self.parts if part not in (self._run, self._document)]
        words = ", ".join(filter(None, (part.work_summary for part in (first, *others))))
        words = words or "no run"
        title = self._document.preset.title[:LONGEST_NAME]
        return words[:1].upper() + words[1:] if title in self.name else f"{title}: {words}"

    def _has_changed(self, state: WorkState) -> bool:
        return not are_same(_fingerprint(state), self._written)

    def _start_write(self, may_skip: bool) -> None:
        if not self._is_worth_keeping:
            return
        state = self._state()
        if not self._has_changed(state):
            return
        folder = self._folder = self._folder or WorkFolder()
        self._written = _fingerprint(state)
        is_evolving = self._run.running
        self._writing.start(lambda cancel: folder.write(state, may_skip, is_evolving))

    def _collect(self, patience: float | None = None) -> None:
        """Collect the result of the background write. By default, wait until it is done."""
        try:
            is_whole = self._writing.take(patience)
        except Exception as error:  # even a fault of ours must not pass for a save
            self.failure, self._written = str(error) or repr(error), ()
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_RETRIES
            advice = (
                "It is whole in memory, and neurolab will keep trying. To keep it elsewhere, use"
                " Save Run As or Save Preset As."
            )
            problem = NeurolabError(f"Your work could not be saved. {self.failure}. {advice}")
            self._problems.add_lasting(_CAUSE, problem)
            return
        if is_whole is not None:
            self.failure, self._written = "", self._written if is_whole else ()
            self._problems.resolved(_CAUSE)

    def _restore(self, parts: list[StoredPart]) -> None:
        for part in parts:
            if (state := self._unrestored.pop(part.stored_as, None)) is not None:
                try:
                    part.restore_state(state)
                except Exception as error:  # whatever the cause, the stored part must not be lost
                    self._go_on_as_copy(f"its {part.stored_as} cannot be restored ({error})")
            self._restored[part.stored_as] = part.stored_state()

    def _go_on_as_copy(self, reason: str) -> None:
        self._collect()
        if self._folder:
            self._let_go()
            self.given_name, self._written = f"{self.name} copy", ()
        self._problems.add(NeurolabError(f"This work is open as a copy, because {reason}."))

    def _let_go(self) -> None:
        if self._folder:
            self._folder.close()
        self._folder = None


def _fingerprint(state: WorkState) -> tuple[object, ...]:
    """Return what must be compared to tell whether the work has changed since this state."""
    history = state.run.history if state.run else None
    run = (history, len(history), history.eras) if history else ()
    return state.name, state.from_lesson, state.parts, run

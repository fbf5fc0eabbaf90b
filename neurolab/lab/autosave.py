"""Keeping the open run on disk. A slow or failing disk never holds up the run or the window."""

import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from neurolab.core.errors import NeurolabError
from neurolab.files.run import autosaves
from neurolab.files.run.file import SUFFIX, InUseError, RunFile, is_being_written
from neurolab.files.run.schema import Run
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.problems import Problems

_SECONDS_BETWEEN_LOOKS = 0.5
_SECONDS_BETWEEN_RETRIES = 10.0
_CAUSE = "autosave"


class Autosaver:
    """Writes a run to the user's file, or else to an autosave, as the run grows.

    Only the window's thread calls these methods. One background write at a time has the file, and
    the autosaver waits for that write before it touches the file again.
    """

    def __init__(self, run: Run, file: RunFile | None, problems: Problems) -> None:
        self.run, self._file, self._problems = run, file, problems
        self.is_following = file is not None and is_being_written(file.path)
        self.has_failed = False  # a write failed, so the run exists only in memory
        self._writing: BackgroundJob[RunFile] = BackgroundJob("autosave")
        self._next_look = self._next_try = 0.0

    @property
    def saved_path(self) -> Path | None:
        """The user's own file, if the run is being kept in one."""
        return self._file.path if self._file and not self._file.run.is_autosave else None

    def tick(self) -> None:
        self._collect(patience=0.0)
        file = self._file
        if self._writing.busy:
            return
        if file is None:
            if self.run.history and time.monotonic() >= self._next_try:
                self._start_write(may_skip=True)
        elif not file.is_mine:
            self._follow(file)
        elif file.is_due and file.is_behind:
            self._start_write(may_skip=True)

    def flush(self) -> None:
        """Bring the disk up to date now. If the run's file fails, an autosave takes over."""
        self._collect()
        if self._file and self._file.is_mine and self._file.is_behind:
            self._start_write(may_skip=False)
            self._collect()
        if self._file is None and self.run.history:
            self._start_write(may_skip=False)
            self._collect()

    def claim(self) -> None:
        """Take the right to write the run's file. Call this before changing the run.

        Raises `InUseError` if another program is writing the file.
        """
        if self._file is None or self._writing.busy or self._file.is_mine:
            return
        try:
            self._file.claim()
            autosaves.note_open(self._file.path)
            self.is_following = False
        except InUseError:
            raise
        except NeurolabError as error:
            self._fail(error)

    def save_as(self, path: Path) -> None:
        if path.suffix.lower() != SUFFIX:
            raise NeurolabError(f"{path}: a run's name must end in {SUFFIX}")
        self._collect()
        if self._file and self._file.path.resolve() == path.resolve():
            self.claim()
            self._let_go()
        new = RunFile.create(path, replace(self.run, is_autosave=False), overwrite=True)
        old = self._file
        is_replaced = old is not None and old.is_mine and old.run.is_autosave
        self._let_go()
        if old and is_replaced:
            with suppress(OSError):
                old.path.unlink()
        self._adopt(new)

    def close(self) -> None:
        self.flush()
        self._let_go()
        self._writing.close()

    def _start_write(self, may_skip: bool) -> None:
        file, run = self._file, self.run

        def write(cancel: object) -> RunFile:
            if file is None:
                return autosaves.create_autosave(run)
            file.save(may_skip)
            return file

        self._writing.start(write)

    def _collect(self, patience: float | None = None) -> None:
        """Collect the result of the background write. By default, wait until it is done."""
        try:
            file = self._writing.take(patience)
        except NeurolabError as error:
            self._fail(error)
            return
        if file and file is not self._file:
            self._adopt(file)
            self._problems.resolved(_CAUSE)

    def _follow(self, file: RunFile) -> None:
        """Read the generations that another program has added to the file."""
        if time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            self.is_following = is_being_written(file.path)
            try:
                file.catch_up(may_skip=True)
            except NeurolabError as error:
                self._fail(error)

    def _adopt(self, file: RunFile) -> None:
        self._file, self.is_following, self.has_failed = file, False, False
        autosaves.note_open(file.path)

    def _let_go(self) -> None:
        if self._file and self._file.is_mine:
            autosaves.note_closed(self._file.path)
            self._file.release()
        self._file, self.is_following = None, False

    def _fail(self, error: NeurolabError) -> None:
        if self.saved_path:
            self._problems.add(NeurolabError(f"{error}. The run will be autosaved instead."))
            self._problems.resolved(_CAUSE)  # if that fails too, the user must hear of it
        else:
            self._next_try = time.monotonic() + _SECONDS_BETWEEN_RETRIES
            advice = "The run is whole in memory: use Save Run As to keep it elsewhere."
            self._problems.add_lasting(_CAUSE, NeurolabError(f"Autosave failed. {error}. {advice}"))
        self._let_go()
        self.has_failed = True

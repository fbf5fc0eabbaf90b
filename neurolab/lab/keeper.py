"""Keeping the open run on disk. A failing disk is reported once, and never stops the run."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from neurolab.core.errors import NeurolabError
from neurolab.files import autosaves
from neurolab.files.run_file import SUFFIX, InUseError, RunFile, is_being_written
from neurolab.files.run_schema import Run

_SECONDS_BETWEEN_LOOKS = 0.5


class Keeper:
    def __init__(self, run: Run, file: RunFile | None, report: Callable[[Exception], None]) -> None:
        self.run, self.file, self._report = run, file, report
        self.is_following = file is not None and is_being_written(file.path)
        self._wants_autosave = file is None
        self._next_look = 0.0

    @property
    def saved_path(self) -> Path | None:
        """The user's own file, if the run is being kept in one."""
        return self.file.path if self.file and not self.run.is_autosave else None

    def claim(self) -> None:
        """Call before changing the run. Raises if another program is writing it."""
        if self.file is None or self.file.is_mine:
            return
        try:
            self.file.claim()
            autosaves.note_open(self.file.path)
            self.is_following = False
        except InUseError:
            raise
        except NeurolabError as error:
            self._give_up(error)

    def save(self, only_if_due: bool = False) -> None:
        """Call while the history is not growing: from the evolving thread, or at rest."""
        try:
            if self._wants_autosave and self.run.history:
                self._wants_autosave, self.file = False, autosaves.create_autosave(self.run)
                autosaves.note_open(self.file.path)
            elif self.file and self.file.is_mine:
                (self.file.save_if_due if only_if_due else self.file.save)()
        except NeurolabError as error:
            self._give_up(error)

    def save_as(self, path: Path) -> None:
        if path.suffix.lower() != SUFFIX:
            raise NeurolabError(f"{path}: a run's name must end in {SUFFIX}")
        old, was_autosave = self.file, self.run.is_autosave
        if old and old.path.resolve() == path.resolve():
            self.claim()
            self.close()
            old = None
        self.run.is_autosave = False
        try:
            new = RunFile.create(path, self.run, overwrite=True)
        except NeurolabError:
            self.run.is_autosave = was_autosave
            raise
        if old and old.is_mine and was_autosave:
            with suppress(OSError):
                old.path.unlink()
        self._let_go()
        self.file, self.is_following, self._wants_autosave = new, False, False
        autosaves.note_open(path)

    def follow(self) -> None:
        """Read what another program has added."""
        if self.file and not self.file.is_mine and time.monotonic() >= self._next_look:
            self._next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
            self.is_following = is_being_written(self.file.path)
            try:
                self.file.catch_up()
            except NeurolabError as error:
                self._give_up(error)

    def close(self) -> None:
        self.save()
        self._let_go()
        autosaves.prune()

    def _let_go(self) -> None:
        if self.file and self.file.is_mine:
            autosaves.note_closed(self.file.path)
            self.file.release()
        self.file, self.is_following = None, False

    def _give_up(self, error: NeurolabError) -> None:
        self._let_go()
        self._report(
            NeurolabError(
                f"{error}. The run is whole in memory: use Save Run As to keep it elsewhere."
            )
        )

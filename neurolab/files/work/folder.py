"""The folder of one piece of work. `docs/files.md` describes what it holds."""

import json
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from neurolab import __version__
from neurolab.core.errors import NeurolabError, located
from neurolab.core.folders import data_folder
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import Stamp, stamp_of, write_bytes
from neurolab.files.run import autosaves
from neurolab.files.run.file import SUFFIX, RunFile
from neurolab.files.run.schema import Run
from neurolab.files.work.attachments import NAME, AttachmentReader, AttachmentWriter

FORMAT = 1
INDEX = "work.json"
LOCK = ".lock"
EARLIER_INDEXES = "run-*.json"
_RUN_NAME = re.compile(r"run-[0-9a-f]+\.nlrun")
_UNFINISHED = re.compile(r"\.[0-9a-f]{12}\..*")  # what a crash leaves of `disk.replacing`
_HEADING = {"name": str, "summary": str, "changed": int | float, "from_lesson": bool}
_CONTENTS = {"run": str, "files": list, "parts": dict}


@dataclass(frozen=True, eq=False)
class WorkState:
    """A piece of work at one moment.

    Attributes:
        parts: What each part of the lab stores, by the part's key.
        run: The open run, if it has a generation. It may go on growing.
    """

    name: str
    summary: str
    from_lesson: bool
    parts: dict[str, Any]
    run: Run | None


@dataclass(frozen=True, eq=False)
class StoredWork:
    """A piece of work that has been read from its index file. No code has been run.

    Attributes:
        stamp: The index's stamp when it was read.
        experiments: Every set of settings that its parts hold.
        problem: Why its run could not be read, or "".
    """

    index: Path
    stamp: Stamp
    state: WorkState
    run_file: RunFile | None
    experiments: list[Experiment]
    problem: str = ""

    @property
    def is_earlier_run(self) -> bool:
        return self.index.name != INDEX


class WorkFolder:
    """The one writer of a piece of work's folder. One thread at a time may use it."""

    def __init__(self, path: Path | None = None) -> None:
        """Name an existing folder, or by default a new one. Nothing is written yet."""
        from filelock import FileLock  # it is slow to import, and the window starts without it

        self.path = path or work_folder() / f"{time.strftime('%Y-%m-%d')}-{secrets.token_hex(4)}"
        self._lock = FileLock(self.path / LOCK, thread_local=False)
        self._attachments = AttachmentWriter(self.path)
        self._run_file: RunFile | None = None
        self._index: dict[str, Any] = {}
        self._earlier_files: set[str] | None = None  # the attachments that earlier runs need

    @classmethod
    def take_over(cls, stored: StoredWork) -> "WorkFolder | None":
        """Become the writer of work that was just read, or return None if it must stay as it is.

        It must if it is an earlier run, is partly damaged, or is open in another window.
        """
        if stored.is_earlier_run or stored.problem:
            return None
        folder = cls(stored.index.parent)
        with suppress(OSError, NeurolabError):
            if stored.index.exists() and folder.claim() and stamp_of(stored.index) == stored.stamp:
                if stored.run_file:
                    stored.run_file.claim()
                folder._run_file, folder._index = stored.run_file, read_index(stored.index)
                return folder
        folder.close()
        return None

    def claim(self) -> bool:
        """Take the right to write the folder, and return False if another window has it."""
        with suppress(TimeoutError):
            if not self._lock.is_locked:
                self._lock.acquire(timeout=0)
        return self._lock.is_locked

    def write(self, state: WorkState, may_skip: bool = False, is_evolving: bool = False) -> bool:
        """Store the work. The index is replaced last, so a crash leaves the previous state whole.

        If the state has left the run that was last written, that run is kept as an earlier run.
        With `may_skip`, new generations are left for later if the run's file is busy, or if writing
        has been slow and the run `is_evolving`. Return whether that file was brought up to date.
        """
        with located(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            if not self.claim():
                raise NeurolabError("another neurolab has this work open")
        is_whole = self._write_run(state.run, may_skip, is_evolving)
        parts, files = self._attachments.write(state.parts)
        index = {
            "format": FORMAT,
            "neurolab": __version__,
            "name": state.name,
            "summary": state.summary,
            "changed": time.time(),
            "from_lesson": state.from_lesson,
            "run": self._run_file.path.name if self._run_file else "",
            "files": sorted(files),
            "parts": parts,
        }
        write_index(self.path / INDEX, index)
        earlier, self._index = self._index, index
        if self._earlier_files is None or earlier.get("files") != index["files"]:
            with suppress(OSError, NeurolabError):  # a damaged earlier run keeps every file
                self._remove_unused(files)
        return is_whole

    def close(self) -> None:
        self._release_run()
        self._lock.release()

    def _write_run(self, run: Run | None, may_skip: bool, is_evolving: bool) -> bool:
        file = self._run_file
        if file and not (run and run.history is file.run.history and file.path.exists()):
            self._keep_as_earlier_run(file.path)
            self._release_run()
        if run is None:
            return True
        if (file := self._run_file) is None:
            autosaves.prune(work_folder().glob(f"*/run-*{SUFFIX}"))
            path = self.path / f"run-{secrets.token_hex(4)}{SUFFIX}"
            self._run_file = RunFile.create(path, replace(run, is_autosave=True))
        elif file.is_behind:
            if may_skip and is_evolving and not file.is_due:
                return False
            length = len(run.history)
            file.save(may_skip)
            return file.generations_stored >= length
        return True

    def _keep_as_earlier_run(self, run: Path) -> None:
        """Put the index that was last written beside its run, so that the run can be reopened."""
        if self._index.get("run") == run.name and run.exists():
            write_index(run.with_suffix(".json"), self._index)
            self._earlier_files = None

    def _release_run(self) -> None:
        if self._run_file:
            self._run_file.release()
        self._run_file = None

    def _remove_unused(self, used: set[str]) -> None:
        if self._earlier_files is None:
            indexes = map(read_index, self.path.glob(EARLIER_INDEXES))
            self._earlier_files = {str(name) for index in indexes for name in index["files"]}
        for path in self.path.iterdir():
            is_needed = path.name in used or path.name in self._earlier_files
            if (NAME.fullmatch(path.name) and not is_needed) or _UNFINISHED.fullmatch(path.name):
                path.unlink()


def work_folder() -> Path:
    return data_folder() / "work"


def read_work(path: Path) -> StoredWork:
    """Read a piece of work from its index. If only its run is damaged, the rest is returned."""
    with _explained(path):
        stamp, index, attachments = stamp_of(path), _parse(path), AttachmentReader(path.parent)
        parts = attachments.read(index["parts"])
    file, problem = None, ""
    try:
        file = RunFile.open(path.with_name(index["run"])) if index["run"] else None
    except NeurolabError as error:
        problem = f"This work's run cannot be read, so the rest is open as a copy. {error}"
    run = file.run if file else None
    state = WorkState(index["name"], index["summary"], index["from_lesson"], parts, run)
    return StoredWork(path, stamp, state, file, attachments.experiments, problem)


def read_index(path: Path) -> dict[str, Any]:
    with _explained(path):
        return _parse(path)


def write_index(path: Path, index: dict[str, Any]) -> None:
    write_bytes(path, json.dumps(index).encode())


def _parse(path: Path) -> dict[str, Any]:
    index = json.loads(path.read_bytes())
    if (found := index["format"]) != FORMAT:
        raise NeurolabError(
            f"it has format {found!r:.20}, and this neurolab reads format {FORMAT}. A newer"
            " neurolab may open it"
        )
    for key, kind in (_HEADING | _CONTENTS).items():
        if not isinstance(index[key], kind):
            raise TypeError(key)
    if not 0 <= index["changed"] < 2**35 or (
        index["run"] and not _RUN_NAME.fullmatch(index["run"])
    ):
        raise ValueError
    return dict(index)


@contextmanager
def _explained(index: Path) -> Iterator[None]:
    try:
        try:
            with located(index.name):
                yield
        except (ValueError, TypeError, LookupError, RecursionError, EOFError):
            raise NeurolabError(f"{index.name} is damaged or cut short") from None
    except NeurolabError as error:
        raise NeurolabError(
            f"This work cannot be opened: {str(error).rstrip('.')}. Its files are left as they are,"
            f" in {index.parent}"
        ) from error

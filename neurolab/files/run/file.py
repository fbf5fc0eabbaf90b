"""Run files: one writer adds to them as it goes, and anyone may read meanwhile."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from neurolab.core.errors import NeurolabError, located
from neurolab.engine.history import History
from neurolab.files.disk import check_path, check_writable, replacing, stamp_of
from neurolab.files.run import schema
from neurolab.files.run.schema import Run, SyncPoint
from neurolab.files.world_file import look_for_data_beside

if TYPE_CHECKING:
    from filelock import BaseFileLock

SUFFIX = ".nlrun"
_SECONDS_BETWEEN_SAVES = 0.25
_WORK_PER_SAVE = 30  # spend at most 1/30 of the time saving
# Seconds to wait for another program that has the file open: if there is a next try, and if not.
_SHORT_WAIT, _LONG_WAIT = 0.05, 2.0
_CAUSES = {
    "SQLITE_FULL": "the disk is full",
    "SQLITE_IOERR": "the disk is full or failing",
    "SQLITE_READONLY": "it or its folder is read-only",
    "SQLITE_CANTOPEN": "it is gone, or may not be opened",
    "SQLITE_NOTADB": "it is not a neurolab run, or is cut short",
}


class InUseError(NeurolabError):
    """Another neurolab is the run's writer."""


class _BusyError(Exception):
    """Another program is in the middle of reading or writing the file."""


class RunFile:
    """A run and its file. One thread at a time may use it."""

    def __init__(self, path: Path, run: Run) -> None:
        self.path, self.run = path, run
        self._mark, self._due = SyncPoint(), 0.0
        self._stamp: tuple[int, int] | None = None
        self._lock = _lock_for(path)

    @classmethod
    def create(cls, path: Path, run: Run, overwrite: bool = False) -> "RunFile":
        """Write a new file in one atomic step, and return its writer."""
        file = cls.reserve(path, run, overwrite)
        try:
            file.save()
        except BaseException:
            file.release()
            raise
        return file

    @classmethod
    def reserve(cls, path: Path, run: Run, overwrite: bool = False) -> "RunFile":
        """Become the writer of a new file, but leave the path as it is until the first `save`."""
        file = cls(path, run)
        file._acquire()
        if path.exists() and not overwrite:
            file.release()
            raise NeurolabError(f"{path}: already exists")
        return file

    @classmethod
    def open(cls, path: Path) -> "RunFile":
        """Open a run for reading. `claim` makes the returned object its writer."""
        file = cls(path, Run("", "", History([])))
        file.catch_up()
        look_for_data_beside(path, (era.experiment for era in file.run.history.eras))
        return file

    @property
    def is_mine(self) -> bool:
        return self._lock.is_locked

    def claim(self) -> None:
        if not self.is_mine:
            self._acquire()
            try:
                if not self.is_as_last_seen:
                    self.catch_up()
            except BaseException:
                self.release()
                raise

    def catch_up(self, may_skip: bool = False) -> None:
        """Read what another writer has added. With `may_skip`, a busy file is left for later."""
        with located(self.path), _unless_busy(may_skip) as wait:
            if (stamp := stamp_of(self.path)) == self._stamp and not self.is_mine:
                return
            with _transaction(self.path, "BEGIN", wait) as database:
                pages, size = (
                    database.execute(f"PRAGMA {name}").fetchone()[0]
                    for name in ("page_count", "page_size")
                )
                if not pages or self.path.stat().st_size < pages * size:
                    raise NeurolabError("is cut short")
                self._mark = schema.read_since(database, self.run, self._mark)
            self._stamp = stamp

    @property
    def is_behind(self) -> bool:
        """Whether the run has generations or settings that the file lacks."""
        history, mark = self.run.history, self._mark
        saved_eras = [era for era, _ in mark.eras.values()]
        eras = schema.eras_to_store(history.eras, len(history), mark)
        return len(history) != mark.generation or eras != saved_eras

    @property
    def generations_stored(self) -> int:
        return self._mark.generation

    @property
    def is_as_last_seen(self) -> bool:
        """Whether the file is unchanged since this object last read or released it."""
        return self.path.is_file() and stamp_of(self.path) == self._stamp

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def save(self, may_skip: bool = False) -> None:
        """Write what is new in one transaction. With `may_skip`, leave a busy file for later."""
        assert self.is_mine
        if not self._mark.eras:
            self.rewrite(self.run)
            return
        began = time.monotonic()
        with located(f"{self.path}: could not be saved"), _unless_busy(may_skip) as wait:
            with _transaction(self.path, "BEGIN IMMEDIATE", wait) as database:
                mark = schema.write_since(database, self.run, self._mark)
            self._mark = mark
        self._due = began + max(_SECONDS_BETWEEN_SAVES, _WORK_PER_SAVE * (time.monotonic() - began))

    def rewrite(self, run: Run) -> None:
        """Replace the whole file with this run, in one step."""
        assert self.is_mine
        with (
            replacing(self.path) as temporary,
            _explained(),
            closing(sqlite3.connect(temporary)) as database,
        ):
            database.executescript(schema.SCHEMA)
            with database:
                mark = schema.write_since(database, run, SyncPoint())
            # A crash's journal belongs to the old file, and would be played into this one.
            Path(f"{self.path.resolve()}-journal").unlink(missing_ok=True)
        self.run, self._mark = run, mark

    def release(self) -> None:
        if self.is_mine:
            with suppress(OSError):
                self._stamp = stamp_of(self.path)
            self._lock.release()
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()

    def _acquire(self) -> None:
        check_writable(self.path)
        with located(self.path):
            try:
                self._lock.acquire(timeout=0.2)  # a reader may be asking `is_being_written`
                return
            except TimeoutError:
                pass
        raise in_use_error(self.path)


def in_use_error(path: Path) -> InUseError:
    return InUseError(
        f"{path}: another neurolab is writing this run. Wait for it to end, or work on a copy."
    )


def check_run_name(path: Path) -> None:
    if path.suffix.lower() != SUFFIX:
        raise NeurolabError(f"{path}: a run's name must end in {SUFFIX}")


def glance_at(path: Path) -> schema.Glance:
    """Read a run's title, length and score, quickly however long the run is."""
    with (
        located(path),
        _unless_busy(may_skip=True) as wait,
        _transaction(path, "BEGIN", wait) as database,
    ):
        return schema.read_glance(database)
    raise NeurolabError(f"{path}: another program is holding it")


def is_being_written(path: Path) -> bool:
    lock = _lock_for(path)
    try:
        if Path(lock.lock_file).exists():
            lock.acquire(timeout=0)
            lock.release()
    except OSError as error:
        return isinstance(error, TimeoutError)
    return False


def thin_autosave(path: Path) -> None:
    """Shrink the file, unless the user saved it. Its date stays as it was."""
    status, file = path.stat(), RunFile(path, Run("", "", History([])))
    file._acquire()
    try:
        with _unless_busy(may_skip=True) as wait:
            with _transaction(path, "BEGIN IMMEDIATE", wait) as database:
                if not schema.read_summary(database)["is_autosave"]:
                    return
                schema.thin(database)
            with _explained(), closing(_connect(path, wait)) as database:
                if database.execute("PRAGMA freelist_count").fetchone()[0]:
                    database.execute("VACUUM")
    finally:
        with suppress(OSError):
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        file.release()


@contextmanager
def _transaction(path: Path, begin: str, wait: float) -> Iterator[sqlite3.Connection]:
    with _explained(), closing(_connect(path, wait)) as database, database:
        database.execute(begin)
        yield database


def _connect(path: Path, wait: float) -> sqlite3.Connection:
    """Open the database by its plain path, since SQLite refuses a Windows network path's URI.

    Even a reader opens for writing where it can, to undo a save that a crash left half done.
    """
    if not path.is_file():  # or SQLite would create it
        raise NeurolabError("it is gone, or is not a file")
    database = sqlite3.connect(path.resolve(), timeout=wait, isolation_level=None)
    database.execute("PRAGMA trusted_schema = OFF")
    return database


@contextmanager
def _unless_busy(may_skip: bool) -> Iterator[float]:
    """Yield the seconds to wait for the file. If it stays busy, raise unless `may_skip`."""
    try:
        yield _SHORT_WAIT if may_skip else _LONG_WAIT
    except _BusyError:
        if not may_skip:
            raise NeurolabError("another program is holding it") from None


def _lock_for(path: Path) -> "BaseFileLock":
    """Return the lock that a run's writer holds. The system frees it if its holder dies."""
    from filelock import FileLock  # a command that saves no run need not import it

    with located(path):
        check_path(path)
    target = path.resolve()
    return FileLock(target.with_name(f".{target.name}.lock"), thread_local=False)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, ValueError, TypeError, LookupError) as error:
        code = "_".join((getattr(error, "sqlite_errorname", "") or "").split("_")[:2])
        if code == "SQLITE_BUSY":
            raise _BusyError from error
        raise NeurolabError(_CAUSES.get(code, f"it is cut short or damaged ({error})")) from error

"""Listing, renaming, duplicating and deleting the user's pieces of work."""

import fnmatch
import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from neurolab.core.errors import NeurolabError, located
from neurolab.files.run import autosaves
from neurolab.files.run.file import SUFFIX, is_being_written
from neurolab.files.work.folder import (
    EARLIER_INDEXES,
    INDEX,
    WorkFolder,
    read_index,
    read_work,
    work_folder,
    write_index,
)


@dataclass(frozen=True)
class WorkRecord:
    """One line in a list of work.

    Attributes:
        summary: One line, such as "200 generations, seed 1, fitness 93.1, notes".
        changed: When it was last saved, in seconds since 1970.
        path: Its index file, or a run that an earlier neurolab or a command autosaved.
        from_lesson: Whether the user made it while a lesson was open.
        problem: Why it cannot be opened, or "".
        earlier_run_count: How many earlier runs a piece of work has.
    """

    name: str
    summary: str
    changed: float
    path: Path
    from_lesson: bool = False
    problem: str = ""
    earlier_run_count: int = 0

    @property
    def is_autosave(self) -> bool:
        return self.path.suffix == SUFFIX

    @property
    def is_earlier_run(self) -> bool:
        return not self.is_autosave and self.path.name != INDEX

    @property
    def when(self) -> str:
        """The time of the last change in words, such as "Today 14:05" or "2 Jan 2027"."""
        moment = datetime.fromtimestamp(self.changed)
        days = (datetime.now().date() - moment.date()).days
        if days in (0, 1):
            return f"{'Yesterday' if days else 'Today'} {moment:%H:%M}"
        return f"{moment.day} {moment:%b %Y}"


def list_work(most: int | None = None) -> list[WorkRecord]:
    """Return the user's work, the newest first. Work that was made during lessons comes last."""
    paths = [*work_folder().glob(f"*/{INDEX}"), *autosaves.autosaves()[:most]]
    return sorted(_records_of(paths), key=lambda each: (each.from_lesson, -each.changed))[:most]


def earlier_runs(folder: Path) -> list[WorkRecord]:
    """Return the runs that a piece of work has left behind, the newest first."""
    return sorted(_records_of(_earlier_indexes(folder)), key=lambda each: -each.changed)


def rename(record: WorkRecord, name: str) -> None:
    with _held(record):
        write_index(record.path, read_index(record.path) | {"name": name})


def duplicate(record: WorkRecord) -> None:
    """Copy a piece of work, without its earlier runs."""
    stored = read_work(record.path)
    if stored.problem:
        raise NeurolabError(f"“{record.name}” cannot be copied, because its run is damaged.")
    with closing(WorkFolder()) as folder:
        folder.write(replace(stored.state, name=f"{record.name} copy", from_lesson=False))


def delete(record: WorkRecord) -> None:
    """Delete a piece of work with its earlier runs, or one earlier run, or an autosaved run."""
    if record.is_autosave:
        if is_being_written(record.path):
            raise NeurolabError(f"“{record.name}” is being written by another neurolab.")
        with located(record.path):
            record.path.unlink()
    elif record.is_earlier_run:
        run = record.path.with_suffix(SUFFIX)
        if is_being_written(run) or read_index(run.with_name(INDEX))["run"] == run.name:
            raise NeurolabError("This run is still the open run of its piece of work.")
        with located(record.path):
            record.path.unlink()
            run.unlink(missing_ok=True)
    else:
        with _held(record):
            record.path.unlink()
        with located(record.path.parent):
            shutil.rmtree(record.path.parent)


@contextmanager
def _held(record: WorkRecord) -> Iterator[None]:
    with closing(WorkFolder(record.path.parent)) as folder, located(f"“{record.name}”"):
        if not folder.claim():
            raise NeurolabError("is open in another window. Close it there first.")
        yield


def _records_of(paths: list[Path]) -> Iterator[WorkRecord]:
    for path in paths:
        with suppress(OSError):  # another window has just deleted it
            yield _record_of(path)


def _record_of(path: Path) -> WorkRecord:
    earlier = len(_earlier_indexes(path.parent)) if path.name == INDEX else 0
    try:
        if path.suffix == SUFFIX:
            return WorkRecord(*autosaves.title_and_summary(path), path.stat().st_mtime, path)
        index = read_index(path)
    except NeurolabError as error:
        name = path.stem if path.suffix == SUFFIX else path.parent.name
        changed = path.stat().st_mtime
        return WorkRecord(name, "Cannot be opened", changed, path, False, str(error), earlier)
    runs = f", {earlier} earlier runs" if earlier > 1 else ", 1 earlier run" * earlier
    summary = index["summary"] + runs + ", from a lesson" * index["from_lesson"]
    return WorkRecord(
        index["name"], summary, index["changed"], path, index["from_lesson"], "", earlier
    )


def _earlier_indexes(folder: Path) -> list[Path]:
    with suppress(OSError):  # the folder is not written yet, or has just been deleted
        return [folder / name for name in fnmatch.filter(os.listdir(folder), EARLIER_INDEXES)]
    return []

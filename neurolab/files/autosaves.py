"""Where the window keeps runs that the user has not named, and finds them after a crash."""

import hashlib
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

from neurolab.core.errors import located
from neurolab.core.folders import data_folder
from neurolab.files.disk import file_name
from neurolab.files.run_file import SUFFIX, RunFile, is_autosave, is_being_written
from neurolab.files.run_schema import Run

MOST_RUNS = 30
MOST_BYTES = 500_000_000


def autosave_folder() -> Path:
    return data_folder() / "autosaves"


def autosaves() -> list[Path]:
    """The newest first."""
    return sorted(autosave_folder().glob(f"*{SUFFIX}"), key=os.path.getmtime, reverse=True)


def create_autosave(run: Run) -> RunFile:
    with located(folder := autosave_folder()):
        folder.mkdir(parents=True, exist_ok=True)
    prune()
    run.is_autosave, seed = True, run.history.eras[0].experiment.run.seed
    moment = time.strftime("%Y-%m-%d %H.%M.%S")
    name = f"{file_name(run.title)} seed {seed} {moment} {secrets.token_hex(2)}"
    return RunFile.create(folder / f"{name}{SUFFIX}", run)


def prune() -> None:
    """Delete the oldest past the bounds. A run that the user saved is never one of them."""
    with suppress(OSError):  # another window may be pruning too
        total = 0
        for count, path in enumerate(filter(is_autosave, autosaves()), 1):
            total += path.stat().st_size
            if (
                count > 1
                and (count > MOST_RUNS or total > MOST_BYTES)
                and not is_being_written(path)
            ):
                path.unlink()


def note_open(path: Path) -> None:
    """Until `note_closed`, the next launch takes this run for one that crashed."""
    with suppress(OSError):
        _marker(path).parent.mkdir(parents=True, exist_ok=True)
        _marker(path).write_bytes(os.fsencode(path.absolute()))


def note_closed(path: Path) -> None:
    with suppress(OSError):
        _marker(path).unlink()


def take_crashed() -> Path | None:
    """The latest run whose window never closed it. It is offered only once."""
    crashed = None
    for marker in sorted((data_folder() / "open").glob("*"), key=os.path.getmtime):
        if not is_being_written(path := Path(os.fsdecode(marker.read_bytes()))):
            note_closed(path)
            crashed = path if path.is_file() else crashed
    return crashed


def _marker(path: Path) -> Path:
    return data_folder() / "open" / hashlib.sha256(os.fsencode(path.absolute())).hexdigest()[:16]

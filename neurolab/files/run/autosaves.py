"""Where the window keeps runs that the user has not named, and finds them after a crash."""

import hashlib
import os
import re
import secrets
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from neurolab.core.errors import NeurolabError, located
from neurolab.core.folders import data_folder
from neurolab.files.disk import file_name
from neurolab.files.run.file import SUFFIX, RunFile, glance_at, is_being_written, thin_autosave
from neurolab.files.run.schema import Run

MOST_BYTES = 500_000_000


def autosave_folder() -> Path:
    return data_folder() / "autosaves"


def autosaves() -> list[Path]:
    """Return the paths of the autosaved runs, the newest first."""
    return _newest_first(autosave_folder().glob(f"*{SUFFIX}"))


def _newest_first(paths: Iterable[Path]) -> list[Path]:
    dated = []
    for path in paths:
        if not path.name.startswith("."):  # one that is still being made
            with suppress(OSError):
                dated.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(dated, reverse=True)]


def describe(path: Path) -> tuple[str, ...]:
    """Return two lines about a run: its title and date, then its length and score.

    For a damaged file, return only its name.
    """
    try:
        run, moment = glance_at(path), time.localtime(path.stat().st_mtime)
    except (OSError, NeurolabError):
        return (path.stem,)
    progress = "1 generation" if run.generations == 1 else f"{run.generations:,} generations"
    if run.validation is not None:
        progress += f", fitness {run.validation:.3g} (untested)"
    seed = re.search(r" (seed \d+) \d{4}-", path.stem)
    title = f"{run.title[:60]}, {seed[1]}" if seed else run.title[:60]
    return f"{title}, {moment.tm_mday} {time.strftime('%b %H:%M', moment)}", progress


def title_and_summary(path: Path) -> tuple[str, str]:
    """Return an autosaved run's title, and a line with its length, seed and score."""
    run, seed = glance_at(path), re.search(r" seed (\d+) \d{4}-", path.stem)
    return run.title[:60], summarise(run.generations, seed and int(seed[1]), run.validation)


def summarise(generations: int, seed: int | None, validation: float | None) -> str:
    """Return a line such as "200 generations, seed 1, fitness 93.1"."""
    words = ["1 generation" if generations == 1 else f"{generations:,} generations"]
    if seed is not None:
        words.append(f"seed {seed}")
    if validation is not None:
        words.append(
            f"fitness {validation:,.0f}" if abs(validation) >= 1000 else f"fitness {validation:.3g}"
        )
    return ", ".join(words)


def create_autosave(run: Run) -> RunFile:
    """Create an autosave file for the run, and return its writer."""
    folder, seed = autosave_folder(), run.history.eras[0].experiment.run.seed
    with located(folder):
        folder.mkdir(parents=True, exist_ok=True)
        if not os.access(folder, os.W_OK):
            raise NeurolabError("is read-only")
    prune()
    moment = time.strftime("%Y-%m-%d %H.%M.%S")
    name = f"{file_name(run.title)} seed {seed} {moment} {secrets.token_hex(4)}"
    return RunFile.create(folder / f"{name}{SUFFIX}", replace(run, is_autosave=True))


def prune(others: Iterable[Path] = ()) -> None:
    """Shrink the oldest autosaves and `others` once all of them together take more than `MOST_BYTES`.

    Shrinking drops most of a run's stored generations. No run is ever deleted.
    """
    total = 0
    for path in _newest_first([*autosaves(), *others]):
        with suppress(OSError, NeurolabError):  # it is damaged, in use, or has just gone
            if total + path.stat().st_size > MOST_BYTES and total and not is_being_written(path):
                thin_autosave(path)
            total += path.stat().st_size


def note_open(path: Path) -> None:
    """Mark a run as open. Until `note_closed`, the next launch takes it for a crashed run."""
    with suppress(OSError):
        _marker(path).parent.mkdir(parents=True, exist_ok=True)
        _marker(path).write_bytes(os.fsencode(path.absolute()))


def note_closed(path: Path) -> None:
    with suppress(OSError):
        _marker(path).unlink()


def take_crashed() -> Path | None:
    """Return the latest run that its window never closed, and clear its mark."""
    crashed = None
    for marker in sorted((data_folder() / "open").glob("*"), key=os.path.getmtime):
        if not is_being_written(path := Path(os.fsdecode(marker.read_bytes()))):
            note_closed(path)
            crashed = path if path.is_file() else crashed
    return crashed


def _marker(path: Path) -> Path:
    return data_folder() / "open" / hashlib.sha256(os.fsencode(path.absolute())).hexdigest()[:16]

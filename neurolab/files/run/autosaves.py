"""Autosaves: runs that a command rescued, or that an earlier neurolab's window kept."""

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


def title_and_summary(path: Path) -> tuple[str, str]:
    """Return an autosaved run's title, and a line with its length, seed and score."""
    run, seed = glance_at(path), re.search(r" seed (\d+) \d{4}-", path.stem)
    return run.title[:60], summarise(
        run.generations, int(seed[1]) if seed else None, run.validation
    )


def summarise(generations: int, seed: int | None, validation: float | None) -> str:
    """Return a line such as "200 generations, seed 1, fitness 93.1"."""
    words = ["1 generation" if generations == 1 else f"{generations:,} generations"]
    if seed is not None:
        words.append(f"seed {seed}")
    if validation is not None:
        digits = ",.0f" if abs(validation) >= 999.5 else ".3g"
        words.append(f"fitness {validation:{digits}}")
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
    """Shrink the oldest autosaves and `others` once they together take more than `MOST_BYTES`.

    Shrinking drops most of a run's stored generations. No run is ever deleted.
    """
    total = 0
    for path in _newest_first([*autosaves(), *others]):
        with suppress(OSError, NeurolabError):  # it is damaged, in use, or has just gone
            if total + path.stat().st_size > MOST_BYTES and total and not is_being_written(path):
                thin_autosave(path)
            total += path.stat().st_size

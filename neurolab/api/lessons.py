"""Lessons as sources for `export` and `trust`."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from neurolab.core.cancel import Cancel, Progress
from neurolab.core.errors import NeurolabError, located
from neurolab.core.folders import bundled_folder
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import checked_destination
from neurolab.files.lessons.archive import is_lesson


def lesson_named(source: object) -> Path | None:
    """Return the lesson that `source` names, by its path or as a bundled one, or else None."""
    if not isinstance(source, str | Path):
        return None
    path = Path(os.path.expanduser(source))
    if os.path.isfile(path):
        return path if is_lesson(path) else None
    bundled = (bundled_folder("resources") / "lessons").glob("*.toml")
    return next((each for each in bundled if each.stem == str(source).lower()), None)


def experiments_in_lesson(path: Path) -> list[Experiment]:
    from neurolab.lab.lessons.lesson import read_lesson  # slow to import

    return [each for step in read_lesson(path).steps for each in step.experiments]


def export_lesson(
    path: Path,
    out: Path,
    *,
    title: str | None,
    include_rows: bool,
    force: bool,
    progress: Progress,
    others: Mapping[str, object],
) -> None:
    """Write a lesson's page. `others` has the arguments of `export` that a lesson cannot take."""
    from neurolab.lab.lessons.lesson import read_lesson  # slow to import
    from neurolab.lab.lessons.page import lesson_page

    if out.suffix.lower() != ".html":
        raise NeurolabError(f"{out}: a lesson exports as a page, whose name must end in .html")
    if given := [name for name, value in others.items() if value]:
        raise NeurolabError(f"{given[0]}: does not apply to a lesson, whose steps say what to show")
    with checked_destination(out, force, [path]):
        lesson, cancel = read_lesson(path), Cancel()
        with located(path):
            page = lesson_page(lesson, include_rows, cancel, progress)
        (page if title is None else replace(page, title=title)).write(out, cancel, progress)

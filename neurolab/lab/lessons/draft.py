"""A lesson that is being made. It is a folder in neurolab's own, and is written at every change."""

import secrets
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomli_w

from neurolab.core.errors import NeurolabError, located
from neurolab.core.folders import data_folder
from neurolab.engine.experiment import Experiment
from neurolab.files.disk import write_bytes
from neurolab.files.lessons.archive import SCRIPT, SUFFIX, is_packed, pack
from neurolab.files.lessons.own_data import attach_data_files, for_handing_out, has_own_rows
from neurolab.files.lessons.pictures import read_picture
from neurolab.files.preset import Preset, parse_toml
from neurolab.lab.lessons.folder import FolderReader, FolderWriter, is_bundled_name
from neurolab.lab.lessons.lesson import FORMAT, MOST_STEPS, Lesson, LessonStep, read_steps
from neurolab.lab.lessons.view import RecordedView

StepTable = dict[str, Any]  # a step as its file holds it
UNTITLED = "Untitled lesson"


class LessonDraft:
    """The title and the steps of a lesson that is being made.

    A step stays the table that its file holds, and an edit changes only the keys that it names. So
    whatever a step that was written by hand does, it still does after editing.
    """

    def __init__(self, folder: Path | None = None) -> None:
        """Open a draft's folder, or by default begin a draft, which is written once it changes."""
        self.folder = folder or _drafts_folder() / secrets.token_hex(6)
        self.title = ""
        self.steps: list[StepTable] = []
        self.removed: list[tuple[int, StepTable]] = []  # each with its place, the latest last
        self._on_disk, self._is_behind = b"", False
        self._catch_up()

    @classmethod
    def of_lesson(cls, lesson: Lesson) -> "LessonDraft":
        """Begin a draft that is a copy of a lesson, with every file that the lesson needs."""
        draft = cls()
        with draft._changing():
            draft.title = lesson.title
            draft.steps = [_written(step, draft._writer) for step in lesson.steps]
        return draft

    @property
    def name(self) -> str:
        return self.title.strip() or UNTITLED

    def rename(self, title: str) -> None:
        with self._changing():
            self.title = title

    def add(self, preset: Preset, view: RecordedView, table: StepTable) -> None:
        """Append a step that shows a view, and has the keys of `table` besides."""
        with self._changing():
            if len(self.steps) >= MOST_STEPS:
                raise NeurolabError(f"a lesson has at most {MOST_STEPS} steps")
            self.steps.append(table | self._recorded(preset, view))

    def replace_view(self, at: int, preset: Preset, view: RecordedView, table: StepTable) -> None:
        self.change(at, table | self._recorded(preset, view))

    def change(self, at: int, changes: Mapping[str, Any]) -> None:
        """Set keys of a step. A value of None removes its key."""
        with self._changing(at):
            table = self.steps[at] | dict(changes)
            self.steps[at] = {key: value for key, value in table.items() if value is not None}

    def set_picture(self, at: int, path: Path) -> None:
        with located(path):
            picture = read_picture(path)
        self.change(at, {"picture": self._writer.picture(picture)})

    def move(self, at: int, to: int) -> None:
        with self._changing(at):
            self.steps.insert(to, self.steps.pop(at))

    def remove(self, at: int) -> None:
        with self._changing(at):
            self.removed.append((at, self.steps.pop(at)))

    def put_back(self) -> int:
        """Bring back the step that was last removed, and return its place."""
        with self._changing():
            at, table = self.removed.pop()
            self.steps.insert(at := min(at, len(self.steps)), table)
        return at

    def lesson(self, panels: Collection[str] | None, only: int | None = None) -> Lesson:
        """Return the draft, or one step of it, as a lesson. Raise an error with all its faults."""
        if not self.steps:
            raise NeurolabError("this lesson has no steps yet")
        numbered = {at + 1: step for at, step in enumerate(self.steps) if only in (None, at)}
        return Lesson(self.name, read_steps(numbered, FolderReader(self.folder / SCRIPT), panels))

    def write(self) -> None:
        """Write any change that is not on the disk yet, which happens only after a failure."""
        if self._is_behind:
            content = _script_of(self.title, self.steps)
            with located(self.folder):
                self.folder.mkdir(parents=True, exist_ok=True)
            write_bytes(self.folder / SCRIPT, content)
            self._on_disk, self._is_behind = content, False

    def delete(self) -> None:
        with located(self.folder):
            if self.folder.exists():
                shutil.rmtree(self.folder)

    @property
    def _writer(self) -> FolderWriter:
        with located(self.folder):
            self.folder.mkdir(parents=True, exist_ok=True)
        return FolderWriter(self.folder, self._with_data_attached)

    def _with_data_attached(self, experiment: Experiment) -> Experiment:
        attach_data_files(experiment, self.folder)
        return experiment

    def _recorded(self, preset: Preset, view: RecordedView) -> StepTable:
        return {"preset": self._writer.preset(preset), "view": self._writer.view(view)}

    @contextmanager
    def _changing(self, at: int | None = None) -> Iterator[None]:
        """Write the draft after the change inside. If that fails, the next change writes both."""
        step = None if at is None else self.steps[at]
        if self._catch_up() and at is not None and self.steps[at : at + 1] != [step]:
            raise NeurolabError("another window has changed this draft, so its steps are shown now")
        yield
        self._is_behind = True
        self.write()

    def _catch_up(self) -> bool:
        """Take up what is on the disk, and return True, if another window has written it."""
        path = self.folder / SCRIPT
        with located(path):
            if not path.exists() or (content := path.read_bytes()) == self._on_disk:
                return False
            tables = parse_toml(content.decode(errors="replace"))
            steps = tables.get("step", [])
            if not (isinstance(steps, list) and all(isinstance(each, dict) for each in steps)):
                raise NeurolabError("is damaged")
        self.title, self.steps, self._on_disk = str(tables.get("title", "")), steps, content
        return True


def list_drafts() -> list[LessonDraft]:
    """Return the drafts that can be read, the one that was last changed first."""
    found = []
    for script in _drafts_folder().glob(f"*/{SCRIPT}"):
        with suppress(OSError, NeurolabError):
            found.append((script.stat().st_mtime_ns, LessonDraft(script.parent)))
    return [draft for _, draft in sorted(found, key=lambda each: -each[0])]


def save_lesson(lesson: Lesson, path: Path, includes_data: bool, includes_notes: bool) -> None:
    """Write a lesson as one file, in place of any that is there.

    Args:
        includes_data: Whether the rows of the user's fits, and the data files of their worlds, go
            in. A run cannot be stored without its rows, so a step then keeps only its brains.
    """
    if not is_packed(path):
        raise NeurolabError(f"{path}: a lesson's name must end in {SUFFIX}")
    with TemporaryDirectory(prefix="neurolab-lesson-") as name:
        folder, tables = Path(name), []
        writer = FolderWriter(folder, partial(for_handing_out, includes_rows=includes_data))
        for step in lesson.steps:
            if includes_data:
                for experiment in step.experiments:
                    attach_data_files(experiment, folder)
            elif step.view and any(map(has_own_rows, step.experiments)):
                step = replace(step, view=replace(step.view, run=None))
            tables.append(table := _written(step, writer))
            if not includes_notes:
                table.pop("notes", None)
        (folder / SCRIPT).write_bytes(_script_of(lesson.title, tables))
        pack(folder, path)


def _written(step: LessonStep, writer: FolderWriter) -> StepTable:
    """Write the files that a step needs, and return its table with their names."""
    table = dict(step.table)
    if step.script.preset and not is_bundled_name(step.script.preset):
        table["preset"] = writer.preset(step.preset)
    if step.view:
        table["view"] = writer.view(step.view)
    if step.picture:
        table["picture"] = writer.picture(step.picture)
    return table


def _script_of(title: str, steps: list[StepTable]) -> bytes:
    """Return a lesson's TOML, with each step under [[step]] as in one that is written by hand."""
    parts = [tomli_w.dumps({"format": FORMAT, "title": title})]
    for table in steps:
        parts.append(tomli_w.dumps({"step": table}).replace("[step]\n", "[[step]]\n", 1))
    return "\n".join(parts).encode(errors="replace")


def _drafts_folder() -> Path:
    return data_folder() / "lesson_drafts"

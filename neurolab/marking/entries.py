"""Reads one student's file: a hand-in, a preset or a run. No code in it is run."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Literal

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.seeding import MAX_SEED
from neurolab.core.settings import as_table
from neurolab.engine.history import History
from neurolab.files.disk import decode_text
from neurolab.files.hand_in import LONGEST_NAME, HandIn, RunSpan, hand_in_of_tables
from neurolab.files.preset import (
    ASSIGNMENT_KEY,
    HAND_IN_SECTION,
    Preset,
    parse_tables,
    preset_of_tables,
)
from neurolab.files.run import file as run_file
from neurolab.files.run.schema import Run
from neurolab.marking.rules import Rules
from neurolab.marking.students import Student
from neurolab.marking.submissions import SubmittedFile, one_line

EntryKind = Literal["hand-in", "run", "preset"]


class NoBrainError(NeurolabError):
    """A file has no brain to score, though it may have answers to read."""

    def __init__(self, work: HandIn) -> None:
        super().__init__("has no brain. Evolve one, and hand in the champion.")
        self.work = work


@dataclass(frozen=True, eq=False)
class ClassEntry:
    """A file that can be marked. A preset or a run is described as if it were a hand-in."""

    file: str
    kind: EntryKind
    work: HandIn
    student: Student | None = None  # as Moodle or Canvas named them
    modified: float = 0.0

    @property
    def name(self) -> str:
        """The student's name, or else the file's."""
        typed = one_line(self.work.student)
        name = self.student.name_beside(typed) if self.student else typed
        return (name or str(PurePosixPath(self.file).with_suffix("")))[:LONGEST_NAME]

    @property
    def genes(self) -> np.ndarray:
        return self.work.preset.genome()

    @property
    def seed(self) -> int:
        """The seed that the entry says it was evolved from."""
        first = self.work.spans[0] if self.work.spans else self.work.preset
        return first.experiment.run.seed


def read_entry(file: SubmittedFile, student: Student | None, rules: Rules) -> ClassEntry | None:
    """Read a file as an entry, or return None if it is some other file, such as a report."""
    if file.fault:
        raise NeurolabError(file.fault)
    name = file.name.lower()
    kind: EntryKind
    if name.endswith(run_file.SUFFIX):
        kind, work = "run", _work_of_run(file.read(), rules)
    elif name.endswith(".toml") or (name.endswith(".txt") and _is_saved_by_neurolab(file)):
        kind, work = _work_of_text(decode_text(file.read())[0], rules)
    else:
        return None
    if work.preset.genes is None:
        raise NoBrainError(work)
    preset = replace(work.preset, experiment=rules.with_own_world(work.preset.experiment))
    spans = [replace(each, experiment=rules.with_own_world(each.experiment)) for each in work.spans]
    work = replace(work, preset=preset, spans=tuple(spans))
    return ClassEntry(file.name, kind, work, student, file.modified)


def _is_saved_by_neurolab(file: SubmittedFile) -> bool:
    """Return whether a text file is a preset, to whose name an editor or a browser added .txt."""
    beginning = file.read()[:200].replace(b"\0", b"").lower()
    return ".toml" in file.name.lower() or b"neurolab preset" in beginning


def _work_of_text(text: str, rules: Rules) -> tuple[EntryKind, HandIn]:
    tables = parse_tables(text)
    if ASSIGNMENT_KEY in tables:
        raise NeurolabError("is an assignment, and not a hand-in. Press Hand In to make one.")
    rules.check_same_world(as_table(tables.get("world", {}), "world"))  # before it is built
    if HAND_IN_SECTION in tables:
        kind: EntryKind = "hand-in"
        work = hand_in_of_tables(tables)
    else:
        kind, work = "preset", _work_of_preset(preset_of_tables(tables))
    # Repeating the run would play every span's world, so those are checked too.
    for experiment in (work.preset.experiment, *(span.experiment for span in work.spans)):
        rules.check_same_world(experiment.world.public_table())
    return kind, work


def _work_of_preset(preset: Preset) -> HandIn:
    """Describe the run that a preset implies: its settings, up to the generation of its genome."""
    origin, experiment = preset.origin, replace(preset.experiment)
    if origin and origin.seed is not None and 0 <= origin.seed <= MAX_SEED:
        experiment = replace(experiment, run=experiment.run.changed(seed=origin.seed))
    planned = experiment.run.generations
    generations = max(origin.generation, 1) if origin and origin.generation else planned
    spans = [RunSpan(1, experiment)]
    if generations > planned and experiment.can_fine_tune:
        spans.append(RunSpan(planned + 1, experiment, fine_tuning=True))
    return HandIn(preset, "", "", generations=generations, spans=tuple(spans))


def _work_of_run(content: bytes, rules: Rules) -> HandIn:
    run = Run("", "", History([]))
    with tempfile.TemporaryDirectory() as folder:  # SQLite reads only from a disk, and may write
        path = Path(folder, f"entry{run_file.SUFFIX}")
        path.write_bytes(content)
        try:
            run_file.RunFile(path, run).catch_up()
        except NeurolabError as error:
            raise NeurolabError(str(error).removeprefix(f"{path}: ")) from None
    if run.history.champion is None:
        raise NeurolabError("is a run with no generations")
    for era in run.history.eras:
        rules.check_same_world(era.experiment.world.public_table())
    work = HandIn.of_work(rules.assignment, "", (), run.history)
    return replace(work, questions=(), answers=())

"""Marks a class: scores every entry afresh under the teacher's rules, and ranks them."""

import math
import secrets
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.errors import CancelledError, NeurolabError
from neurolab.core.rounding import rounded
from neurolab.core.seeding import MAX_SEED
from neurolab.engine.assessment import assess
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.experiment import Experiment
from neurolab.marking.entries import ClassEntry, NoBrainError, read_entry
from neurolab.marking.league import League
from neurolab.marking.likeness import with_likeness_flags
from neurolab.marking.repeats import repeat_run
from neurolab.marking.results import ClassMarks, Flag, Mark, Unmarked
from neurolab.marking.rules import Rules
from neurolab.marking.students import Student, students_in
from neurolab.marking.submissions import SubmittedFile, one_line, submitted_files
from neurolab.usercode.carried import UserCode

_PREFERENCE = {"hand-in": 2, "run": 1, "preset": 0}  # among one student's entries
_MOST_LISTED = 5  # files, in a message
_NO_ENTRY = "is not a hand-in, a preset or a run"
_IS_CODE = "is Python code, which marking never runs. Hand in the champion."


def mark_class(
    rules: Rules,
    source: Path,
    seed: int | None = None,
    cancel: Cancel | None = None,
    progress: Progress = no_progress,
    rules_file: Path | None = None,
) -> ClassMarks:
    """Mark every entry in a folder or a zip. An entry that cannot be marked is refused by name.

    In a game, the entries also play each other, and that league decides their places.

    Args:
        seed: Chooses the starts. By default it is drawn now, so that no student could know it.
        rules_file: The file of the rules, which is no entry if it lies in the folder.
    """
    cancel = cancel or Cancel()
    files = submitted_files(source, cancel)
    rules.check()
    seed = 1 + secrets.randbelow(MAX_SEED) if seed is None else seed
    students = students_in([file.name for file in files])
    marks, refused, others = [], [], []
    for done, file in enumerate(files):
        cancel.check()
        progress(done, len(files))
        try:
            is_rules = _is_file(file, source, rules_file)
            entry = None if is_rules else read_entry(file, students[file.name], rules)
            if entry:
                marks.append(_mark(entry, rules, seed, cancel))
            else:
                others.append(file.name)
        except NoBrainError as error:
            refused.append(Unmarked(file.name, students[file.name], str(error), error.work))
        except CancelledError:
            raise
        except Exception as error:  # whatever one file does, the rest of the class is marked
            refused.append(Unmarked(file.name, students[file.name], one_line(_reason_for(error))))
    entered = [mark.entry.file for mark in marks] + [each.file for each in refused]
    refused += _lacking_entries(others, entered, students)
    if not (marks or refused):
        raise NeurolabError(
            f"{source}: has no hand-ins, presets or runs, only {_listed(others)}. Their names end"
            " in .toml or .nlrun."
        )
    marks = with_likeness_flags(_with_replacements(marks), rules, cancel)
    progress(len(files), len(files))
    players = [(each.entry, each.experiment) for each in marks if not each.replaced_by]
    league = None
    if rules.experiment.has_rivals and len(players) > 1:
        league = League.play(rules.experiment, players, seed, cancel, progress)
        league, unscored = league.without_unscored()
        for entry, opponent in unscored.items():
            reason = f"has a brain whose fitness against {opponent.name} is not a number"
            refused.append(Unmarked(entry.file, entry.student, reason))
        marks = [each for each in marks if each.entry not in unscored]
        league = league if len(league.entries) > 1 else None
    named = {each.file for each in refused}
    ignored = tuple(name for name in others if name not in named)
    return ClassMarks(rules, seed, tuple(_ranked(marks, league)), tuple(refused), ignored, league)


def with_runs_repeated(
    marks: ClassMarks, seconds: float, cancel: Cancel, progress: Progress = no_progress
) -> ClassMarks:
    """Repeat every entry's run, each for at most `seconds`."""
    checked = []
    for done, mark in enumerate(marks.marks):
        progress(done, len(marks.marks))
        check = repeat_run(mark.entry, marks.rules, seconds, cancel)
        checked.append(replace(mark, run_check=check))
    progress(len(checked), len(checked))
    return replace(marks, marks=tuple(checked))


def _reason_for(error: Exception) -> str:
    if isinstance(error, NeurolabError | OSError):
        return getattr(error, "strerror", "") or str(error)
    return f"could not be marked, because of {error!r:.200}"


def _is_file(file: SubmittedFile, folder: Path, path: Path | None) -> bool:
    """Return whether a file of the class's folder is the one at `path`."""
    if path is None or PurePosixPath(file.name).name != path.name:
        return False
    return (folder / file.name).resolve() == path.resolve()


def _mark(entry: ClassEntry, rules: Rules, seed: int, cancel: Cancel) -> Mark:
    preset = entry.work.preset
    experiment = rules.applied_to(preset.experiment).for_genome(entry.genes)
    if isinstance(code := experiment.brain, UserCode) and not code.is_trusted:
        raise NeurolabError(
            f"has a brain that is Python code, {code.file:.60}, which you have not agreed to run."
            " To mark it, open this file, read the code, and run it there first."
        )
    evaluator = evaluator_for(experiment, default_threads())
    test = assess(evaluator, entry.genes, None, seed, cancel, preset.held)
    if not math.isfinite(test.fitness):
        raise NeurolabError("has a brain whose fitness is not a number")
    findings = (
        *_signs_of_editing(entry, evaluator, cancel),
        *_limits_of_score(preset.experiment, experiment, rules),
        *_remarks(entry, rules),
    )
    return Mark(entry, experiment, test, tuple(rules.broken_by(entry.work)), findings)


def _signs_of_editing(entry: ClassEntry, evaluator: Evaluator, cancel: Cancel) -> Iterator[Flag]:
    """Look for held neurons, and for a stored checksum or score that the genome does not have."""
    preset = entry.work.preset
    if entry.work.is_edited:
        yield Flag("Edited", "The genome was changed after Hand In saved it.")
    if preset.held:
        yield Flag("Edited", "Some of the brain's neurons are held at a value by hand.")
    claimed = preset.origin.test_fitness if preset.origin else None
    is_comparable = preset.experiment.rules == evaluator.experiment.rules
    if evaluator.experiment.roster:  # the stored score is against the file's own opponents
        evaluator = evaluator.against(preset.experiment.lineups)
    is_exact = evaluator.experiment.scores_exactly and not evaluator.why_not_runnable
    if claimed is None or not (is_comparable and is_exact):
        return
    scores = evaluator.score(entry.genes[None], evaluator.test_episodes(), cancel, preset.held)
    if not math.isclose(found := float(scores.fitness[0]), claimed, rel_tol=1e-6, abs_tol=1e-9):
        yield Flag(
            "Edited",
            f"The file says that its brain's test fitness is {rounded(claimed, 7)}, but the same"
            f" test gives {rounded(found, 7)}. So it was edited after neurolab saved it.",
        )


def _limits_of_score(own: Experiment, scored: Experiment, rules: Rules) -> Iterator[Flag]:
    """Say where a choice that the assignment allows makes a score unfair to compare."""
    if undone := "; ".join(map(str, rules.choices_not_scored(own, scored))):
        yield Flag(
            "Own world",
            "The brain was scored in your world, which it was not evolved for, so its score may be"
            f" too low. The assignment allows the student's changes: {undone}.",
        )
    if kept := "; ".join(map(str, rules.conditions_kept(scored))):
        yield Flag(
            "Own conditions",
            "The brain was scored under the student's conditions, so its task may be easier or"
            f" harder than yours. The assignment allows these changes: {kept}.",
        )


def _remarks(entry: ClassEntry, rules: Rules) -> Iterator[Flag]:
    assignment, work = rules.assignment, entry.work
    if entry.student and entry.student.is_late:
        yield Flag("Late", "Canvas marked this file as late.")
    if rules.is_plain_preset:
        return
    if entry.kind == "hand-in":
        if work.assignment != assignment.title:
            title = one_line(work.assignment)
            yield Flag("Other assignment", f'This was handed in for "{title:.100}".')
        if assignment.budget and not work.spans:
            yield Flag("No run", "The brain was handed in without a run that evolved it.")
        return
    lacks = ["answers"] if assignment.questions else []
    lacks += ["count of its episodes"] if assignment.budget and entry.kind == "preset" else []
    if lacks:
        yield Flag("Not a hand-in", f"This is a {entry.kind}, so it has no {' or '.join(lacks)}.")


def _lacking_entries(
    others: Sequence[str], entered: Sequence[str], students: Mapping[str, Student | None]
) -> Iterator[Unmarked]:
    """Refuse each student who handed in only other files, so that nobody goes missing."""
    with_entry = {student.key for name in entered if (student := students[name])}
    files: dict[object, list[str]] = defaultdict(list)
    for name in others:
        if student := students[name]:
            if student.key not in with_entry:
                files[student.key].append(name)
        elif name.lower().endswith(".py"):
            yield Unmarked(name, None, _IS_CODE)
    for first, *rest in files.values():
        reason = f"{_NO_ENTRY}, and nor is {_listed(rest)}" if rest else _NO_ENTRY
        yield Unmarked(first, students[first], reason)


def _with_replacements(marks: list[Mark]) -> list[Mark]:
    """Where one student has several entries, let the latest count, but a hand-in before others."""

    def order(entry: ClassEntry) -> tuple[object, ...]:
        upload = entry.student.upload if entry.student else 0
        return _PREFERENCE[entry.kind], upload, entry.modified, len(entry.file), entry.file

    entries = sorted((mark.entry for mark in marks), key=order)
    latest = {entry.student.key: entry for entry in entries if entry.student}
    noted = []
    for mark in marks:
        student = mark.entry.student
        if student and (counted := latest[student.key]) is not mark.entry:
            flag = Flag("Replaced", f"The student also handed in {counted.file}, which counts.")
            noted.append(replace(mark, replaced_by=counted.file, findings=(*mark.findings, flag)))
        else:
            noted.append(mark)
    return noted


def _ranked(marks: list[Mark], league: League | None) -> list[Mark]:
    """Sort marks by the league, or else by fitness, and give each a place. Ties share one."""

    def order(mark: Mark) -> tuple[float, ...]:
        if league and not mark.replaced_by:
            return 0, *league.standing(mark.entry).order
        return bool(mark.replaced_by), -mark.test.fitness

    places: dict[tuple[float, ...], int] = {}
    return [
        each if each.replaced_by else replace(each, place=places.setdefault(order(each), at))
        for at, each in enumerate(sorted(marks, key=order), 1)
    ]


def _listed(files: Sequence[str]) -> str:
    names = ", ".join(PurePosixPath(name).name for name in files[:_MOST_LISTED])
    return f"{names} and others" if len(files) > _MOST_LISTED else names

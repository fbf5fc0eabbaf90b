"""Marking what a class has handed in."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from neurolab.api.experiments import Options, Source, as_preset
from neurolab.core.cancel import Cancel, no_progress
from neurolab.core.errors import NeurolabError
from neurolab.files import world_file
from neurolab.files.disk import checked_destination
from neurolab.files.gymnasium import agreeing_to_imports, environment_id_in
from neurolab.marking.marks import mark_class, with_runs_repeated
from neurolab.marking.repeats import USUAL_SECONDS
from neurolab.marking.reports import marks_figures, write_grade_book
from neurolab.marking.results import ClassMarks
from neurolab.marking.rules import Rules, locate_rules, read_rules

_MOST_SECONDS = 1_000_000


def mark(
    rules: Source,
    folder: str | Path,
    *,
    seed: int | None = None,
    repeat: bool = False,
    seconds: float = USUAL_SECONDS,
    csv: str | Path | None = None,
    page: str | Path | None = None,
    answers: bool = False,
    force: bool = False,
    progress: Callable[[int, int], None] = no_progress,
) -> dict[str, Any]:
    """Score every entry of a class afresh under your rules, and flag changed rules and copies.

    Only code that you have agreed to is run.

    Args:
        rules: An assignment, or any source, whose world, fitness and conditions are the rules.
        folder: A folder or a zip of hand-ins, presets or runs, such as Moodle or Canvas gives.
        seed: Chooses the starts. By default it is drawn now, so that no student could know it.
        repeat: Evolve each run again, to check that it gives its brain within the budget.
        seconds: The time limit for repeating one run.
        csv: Where to write a .csv table for a grade book.
        page: Where to write an .html page for the class.
        answers: Put the students' answers on that page.
        force: Replace a file that exists.
        progress: Called with the number of files done so far, and the total.

    Returns:
        What `neurolab mark --json` prints. `entries` has each entry's `file`, `name`, `fitness`,
        measures, `rule_changes`, `same_as` and `flags`, with the best first. `refused` has each
        `file` that could not be marked, and the `reason`. In a game, such as volleyball, all
        the entries play each other, and `league` has the table that gives them their places.

    Example:
        neurolab.save(neurolab.evolve("lander", generations=3), "student-1.toml")
        for entry in neurolab.mark("lander", ".")["entries"]:
            print(entry["file"], entry["landed"], entry["rule_changes"])
    """
    outputs = [Path(each) if each else None for each in (csv, page)]
    limit = seconds if repeat else None
    marks = run_marking(
        rules, folder, seed, limit, outputs[0], outputs[1], answers, force, progress
    )
    return marking_figures(marks, *outputs)


def run_marking(
    source: Source,
    folder: str | Path,
    seed: int | None,
    repeat_seconds: float | None,
    csv: Path | None,
    page: Path | None,
    answers: bool,
    force: bool,
    progress: Callable[[int, int], None],
    trust: bool = False,
) -> ClassMarks:
    """Mark a class, and write the files that are asked for. `trust` covers the rules' code only."""
    Options.parse({"seed": 0 if seed is None else seed})
    if repeat_seconds is not None and not 0 < repeat_seconds <= _MOST_SECONDS:
        raise NeurolabError(f"seconds: must be above 0, and at most {_MOST_SECONDS:,}")
    for path, suffixes in ((csv, (".csv",)), (page, (".html", ".htm"))):
        if path and path.suffix.lower() not in suffixes:
            raise NeurolabError(f"{path}: the name must end in {suffixes[0]}")
    rules_file = locate_rules(source) if isinstance(source, str | Path) else None
    is_read = rules_file and rules_file.suffix.lower() != world_file.SUFFIX
    with agreeing_to_imports(trust or environment_id_in(source) is not None):
        rules = read_rules(str(source)) if is_read else Rules.of(as_preset(source))
    for code in rules.experiment.needing_consent if trust else ():
        code.trust()
    with checked_destination(csv, force), checked_destination(page, force):
        cancel = Cancel()
        marks = mark_class(rules, Path(folder).expanduser(), seed, cancel, progress, rules_file)
        if repeat_seconds:
            marks = with_runs_repeated(marks, repeat_seconds, cancel, progress)
        if csv:
            write_grade_book(csv, marks)
        if page:
            from neurolab.marking.page import class_page  # only a page needs the figures

            class_page(marks, answers, cancel).write(page, cancel)
    return marks


def marking_figures(marks: ClassMarks, *outputs: Path | None) -> dict[str, Any]:
    written = [str(path) for path in outputs if path]
    return marks_figures(marks) | ({"written": written} if written else {})

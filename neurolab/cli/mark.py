"""The `neurolab mark` command."""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, Force
from neurolab.cli.console import compiling_shown, progress_bar, report


def mark(
    rules: Annotated[
        str,
        typer.Argument(
            metavar="RULES",
            help="An assignment; or a preset or a world's .py, for its world, fitness and"
            " conditions.",
        ),
    ],
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER",
            help="A folder or a zip of hand-ins, presets or runs, as from Moodle or Canvas.",
        ),
    ],
    seed: Annotated[
        int | None, typer.Option(help="Chooses the starts. Default: a new, secret one.")
    ] = None,
    repeat: Annotated[
        bool,
        typer.Option("--repeat", help="Evolve each run again, to check its brain and its budget."),
    ] = False,
    seconds: Annotated[float, typer.Option(help="The time limit for repeating one run.")] = 60,
    csv: Annotated[
        Path | None, typer.Option(metavar="OUT.csv", help="Write a table for a grade book.")
    ] = None,
    page: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Write a page for the class.")
    ] = None,
    answers: Annotated[
        bool, typer.Option("--answers", help="Put the students' answers on that page.")
    ] = False,
    trust: Annotated[
        bool,
        typer.Option("--trust", help="Agree to run the code that RULES carries, but no student's."),
    ] = False,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Score a class's entries afresh under your rules, and flag changed rules and copies."""
    from neurolab.api.marking import marking_figures, run_marking
    from neurolab.marking.reports import marks_text

    limit = seconds if repeat else None
    with compiling_shown(), progress_bar("Marking") as update:
        marks = run_marking(rules, folder, seed, limit, csv, page, answers, force, update, trust)
    saved = [f"Saved as {path}." for path in (csv, page) if path]
    report(as_json, marking_figures(marks, csv, page), "\n".join([marks_text(marks), *saved]))

"""The `neurolab race` command."""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, Assignments, Force, parse_assignments
from neurolab.cli.console import compiling_shown, progress_bar, report


def race(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILES...",
            help="Presets, folders of them, bundled names, or a run, for some of its generations.",
        ),
    ],
    rules: Annotated[
        str,
        typer.Option(
            metavar="PRESET",
            help="The preset whose ground, task, time and physics all entries get.",
        ),
    ] = "creature",
    settings: Assignments = None,
    gif: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Film the best six, as .gif or .mp4.")
    ] = None,
    page: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write a page for the web, as .html.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Line up creatures on the same ground, and rank them by their means over many starts."""
    from neurolab.api.races import race_figures, refusal_lines, run_race

    with compiling_shown(), progress_bar("Filming") as update:
        result = run_race(files, rules, parse_assignments(settings), gif, force, update, page)
    lines = [f"{result.world.race_rules}. {result.lanes_note if gif else result.ranking_note}"]
    lines += [
        f"{each.place:3}. {result.score_text(each):>9}  {each.entry.name}"
        for each in result.finishers
    ]
    lines += refusal_lines(result)
    report(as_json, race_figures(result), "\n".join(lines), written=gif or page)

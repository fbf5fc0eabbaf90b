"""The `neurolab probe` and `neurolab robustness` commands."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, Assignments, File, Force, OwnCode, inputs_of
from neurolab.cli.console import compiling_shown, progress_bar, report
from neurolab.cli.evaluate import Body, EpisodeSeed, TestEpisodes, load_for_test
from neurolab.core.measures import measure_text


def probe(
    file: File,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=LOW:HIGH:COUNT",
            help="A setting, a value of the first state, or a weight. Give it twice for a map.",
        ),
    ] = None,
    episodes: Annotated[
        int | None,
        typer.Option(help="How many at each point. Default: as evaluate; a tenth for a map."),
    ] = None,
    seed: EpisodeSeed = 0,
    body: Body = None,
    settings: Assignments = None,
    out: Annotated[
        Path | None, typer.Option(help="Write a .csv table, or a .png, .svg or .pdf figure.")
    ] = None,
    measure: Annotated[str | None, typer.Option(help="The measure that the figure shows.")] = None,
    force: Force = False,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Score a brain as one number is varied, or two, on the same unseen episodes throughout."""
    from neurolab import api
    from neurolab.files.disk import checked_destination

    with checked_destination(out, force, inputs_of(file, *code.files)):
        preset = load_for_test(file, body, settings, code)
        with compiling_shown(), progress_bar("Probing") as update:
            result = api.probe(
                preset,
                *vary or (),
                episodes=episodes,
                seed=seed,
                out=out,
                measure=measure,
                force=force,
                progress=update,
            )
    header, rows = result.sheet()
    table = aligned([header, *([measure_text(number) for number in row] for row in rows)])
    text = f"{preset.title}. {result.note}." + ("" if out else f"\n{table}")
    report(as_json, result.figures(), text, written=out)


def robustness(
    file: File,
    episodes: TestEpisodes = None,
    seed: EpisodeSeed = 0,
    body: Body = None,
    settings: Assignments = None,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Test a brain at half the step, in a longer trial, with noise, and with jittered weights."""
    from neurolab import api
    from neurolab.analysis.robustness import RULE

    preset = load_for_test(file, body, settings, code)
    with compiling_shown(), progress_bar("Checking") as update:
        result = api.robustness(preset, episodes=episodes, seed=seed, progress=update)
    rows = [
        [each.name, "" if each.fitness is None else f"{each.fitness:.4g}", each.verdict, each.note]
        for each in result.checks
    ]
    table = aligned([["check", "fitness", "verdict", "why"], *rows])
    report(as_json, asdict(result), f"{preset.title}. {result.summary}\n{table}\n{RULE}")


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

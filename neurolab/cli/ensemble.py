"""The `neurolab ensemble` command."""

from inspect import signature
from pathlib import Path
from typing import Annotated, Any

import typer

from neurolab.cli.arguments import AsJson, Assignments, Force, parse_assignments
from neurolab.cli.console import compiling_shown, progress_bar, report
from neurolab.cli.probes import aligned
from neurolab.core.errors import NeurolabError

_MOST_PRINTED = 60  # rows


def ensemble(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder of a study's results.")],
    analysis: Annotated[
        str,
        typer.Argument(
            help="evaluate, lesions, robustness, attractors, probe, simplify, trials or"
            " information."
        ),
    ] = "evaluate",
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=LOW:HIGH:COUNT", help="What a probe varies."),
    ] = None,
    variable: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The trial variable that information is about."),
    ] = None,
    on: Annotated[
        str | None, typer.Option(help="training or test: which trials, for trials or information.")
    ] = None,
    settings: Assignments = None,
    episodes: Annotated[int | None, typer.Option(help="How many test episodes to play.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="CSV", help="Save the table here.")] = None,
    force: Force = False,
    trust: Annotated[
        bool, typer.Option("--trust", help="Agree to run the Python code that the study carries.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Analyse the champion of every run of a study, as one table."""
    from neurolab import api
    from neurolab.api.ensemble_analyses import ANALYSES, analysis_for
    from neurolab.api.ensembles import analysed, sheet_of
    from neurolab.files.disk import checked_destination
    from neurolab.files.tables.writer import write_csv
    from neurolab.studies.outputs import NAMES

    # Mistakes are refused before any champion is evolved again.
    declared, _ = analysis_for(analysis)
    if out and out.suffix.lower() != ".csv":
        raise NeurolabError(f"{out}: the name must end in .csv")
    given: dict[str, Any] = {"settings": parse_assignments(settings) or None, "episodes": episodes}
    given |= {"variable": variable, "on": on, "vary": vary or None}
    options = {name: value for name, value in given.items() if value is not None}
    for name in options:
        if name not in signature(declared).parameters:
            option = "set" if name == "settings" else name
            suited = [each for each in ANALYSES if name in signature(ANALYSES[each][0]).parameters]
            raise NeurolabError(f"--{option} is for {', '.join(suited)}, and not for {analysis}")
    arguments = tuple(options.pop("vary", ()))  # `probe` takes these by position
    with checked_destination(out, force, [folder / name for name in NAMES]):
        with compiling_shown(), progress_bar("Champions") as update:
            champions = api.ensemble(folder, trust=trust, progress=update)
            rows = analysed(champions, analysis, arguments, options, update)
        header, table = sheet_of(rows)
        cells = [["" if value is None else value for value in row] for row in table]
        if out:
            write_csv(out, (header, cells))
    report(as_json, {"rows": rows}, _first_rows_as_text(list(header), cells), written=out)


def _first_rows_as_text(header: list[str], rows: list[list[Any]]) -> str:
    lines = [
        [f"{value:.4g}" if isinstance(value, float) else str(value) for value in row]
        for row in (header, *rows[:_MOST_PRINTED])
    ]
    text = [aligned(lines)]
    if (more := len(rows) - _MOST_PRINTED) > 0:
        text.append(f"… and {more:,} more rows, which --out and --json include.")
    return "\n".join(text)

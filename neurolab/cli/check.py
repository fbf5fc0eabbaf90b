"""The `neurolab check` command."""

from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson
from neurolab.cli.console import compiling_shown, report


def check(
    file: Annotated[str, typer.Argument(metavar="FILE.py", help="A world of your own.")],
    as_json: AsJson = False,
) -> None:
    """Run a world of your own, and say what would keep it from evolving."""
    from neurolab import api

    with compiling_shown():
        found = api.check(file)
    how = "compiled" if found["compiled"] else "as ordinary Python"
    fine = (
        f"{file} runs {how}. It replays, its sensors are in range, and its actions change its"
        " score."
    )
    report(as_json, found, "\n\n".join(found["problems"]) or fine)
    if not found["ok"]:
        raise typer.Exit(1)

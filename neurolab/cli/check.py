"""The `neurolab check` command."""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, Trust
from neurolab.cli.console import compiling_shown, report


def check(
    file: Annotated[str, typer.Argument(metavar="FILE.py", help="A world or a brain of your own.")],
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Run a world or a brain of your own, and say what would keep it from evolving."""
    from neurolab import api
    from neurolab.files.brain_file import is_brain_file

    if trust:
        api.trust(file)
    with compiling_shown():
        found = api.check(file)
    how = "compiled" if found["compiled"] else "as ordinary Python"
    fine = (
        f"{file} runs {how}. It replays, its sensors are in range, and its actions change its"
        " score."
    )
    if is_brain_file(Path(file).expanduser()):
        fine = f"{file} runs {how}. It replays, and its neurons respond in the lander."
    report(as_json, found, "\n\n".join(found["problems"]) or fine)
    if not found["ok"]:
        raise typer.Exit(1)

"""`neurolab convert`"""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.console import AsJson, File, report


def convert(
    file: File,
    out: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            help=".toml (preset), .json (ConvNetJS), .ns (Beer) or .brain (OpenBrain).",
        ),
    ],
    as_json: AsJson = False,
) -> None:
    """Write a brain in another format."""
    from neurolab import api

    api.save(api.load(file), out)
    report(as_json, {"written": str(out)}, f"Saved as {out}.")

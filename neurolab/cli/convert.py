"""The `neurolab convert` command."""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, File, Force, OwnCode, inputs_of
from neurolab.cli.console import report


def convert(
    file: File,
    out: Annotated[
        Path,
        typer.Argument(
            metavar="OUT",
            help=".toml (preset), .py or .c (code), .json (ConvNetJS), .ns (Beer) or .brain"
            " (OpenBrain).",
        ),
    ],
    force: Force = False,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Write a brain in another format."""
    from neurolab import api
    from neurolab.files.disk import checked_destination

    with checked_destination(out, force, inputs_of(file, *code.files)):
        api.save(code.load(file), out, force=force)
    report(as_json, {}, "", written=out)

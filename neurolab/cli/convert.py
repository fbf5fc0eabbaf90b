"""The `neurolab convert` command."""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, File, Force, Trust, WorldFile, inputs_of, load_preset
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
    world: WorldFile = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Write a brain in another format."""
    from neurolab import api
    from neurolab.files.disk import checked_destination

    with checked_destination(out, force, inputs_of(file, world)):
        api.save(load_preset(file, world, trust), out, force=force)
    report(as_json, {}, "", written=out)

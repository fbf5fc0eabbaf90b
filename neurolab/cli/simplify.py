"""The `neurolab simplify` command."""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, File, Force, OwnCode, inputs_of
from neurolab.cli.console import compiling_shown, progress_bar, report
from neurolab.cli.evolve import preset_destination


def simplify(
    file: File,
    out: Annotated[
        Path | None, typer.Option(metavar="PRESET", help="Save the simplified brain, as .toml.")
    ] = None,
    tolerance: Annotated[
        float, typer.Option(help="The share of its success, and of its fitness, that it may lose.")
    ] = 0.01,
    force: Force = False,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Remove the neurons and synapses that a brain can spare, and score what is left."""
    from neurolab import api
    from neurolab.files.formats import PRESET, write_as

    with preset_destination(out, force, inputs_of(file, *code.files)):
        preset = code.load(file)
        with compiling_shown(), progress_bar("Simplifying") as update:
            result = api.simplify(preset, tolerance=tolerance, progress=update)
        if out:
            write_as(out, result.preset, PRESET)
    report(as_json, result.figures, result.summary, written=out)

"""The `neurolab export` command."""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import Against, AsJson, File, Force, OwnCode, WhichAgent
from neurolab.cli.console import progress_bar, report
from neurolab.core.errors import NeurolabError
from neurolab.figures.exports import EXPORTS


def export(
    file: File,
    out: Annotated[
        Path, typer.Argument(metavar="OUT", help=".png, .svg, .pdf, .csv, .gif, .mp4 or .html.")
    ],
    what: Annotated[str | None, typer.Option(help=f"One of: {', '.join(EXPORTS)}.")] = None,
    generation: Annotated[
        int | None, typer.Option(help="Show this generation's best, not the champion.")
    ] = None,
    episode: Annotated[int, typer.Option(min=1, help="Which episode, counted from 1.")] = 1,
    step: Annotated[
        int | None, typer.Option(help="The moment shown. Default: 0, or the last for world.")
    ] = None,
    against: Against = None,
    agent: WhichAgent = None,
    title: Annotated[str | None, typer.Option(help="Replaces the default title.")] = None,
    no_title: Annotated[bool, typer.Option("--no-title", help="Leave the title out.")] = False,
    neuron: Annotated[
        list[str] | None,
        typer.Option(help="Each axis of state-space, or the one that bifurcation shows."),
    ] = None,
    vary: Annotated[
        str | None, typer.Option(help='For bifurcation: such as vy, "bias of n4" or "vy -> main".')
    ] = None,
    between: Annotated[
        tuple[float, float] | None, typer.Option(metavar="LOW HIGH", help="The range of --vary.")
    ] = None,
    variable: Annotated[
        str | None,
        typer.Option(help="For trials or information, a variable; for weights, rates."),
    ] = None,
    circuit_order: Annotated[
        bool, typer.Option("--circuit-order", help="Put weights in the order of network.")
    ] = False,
    pin: Annotated[
        list[int] | None, typer.Option(help="A generation for comparison or film. Repeat it.")
    ] = None,
    differences: Annotated[
        bool, typer.Option("--differences", help="Show how the weights of comparison differ.")
    ] = False,
    include_code: Annotated[
        bool, typer.Option("--include-code", help="Put your world's source code on a page.")
    ] = False,
    include_rows: Annotated[
        bool, typer.Option("--include-rows", help="Draw your table's rows on a page.")
    ] = False,
    width: Annotated[float, typer.Option(help="The figure's width, in centimetres.")] = 16.0,
    dpi: Annotated[int | None, typer.Option(help="Default: 300; MP4 200; GIF 100.")] = None,
    font_size: Annotated[float, typer.Option(help="In points.")] = 9.0,
    dark: Annotated[bool, typer.Option("--dark", help="Draw on a dark background.")] = False,
    force: Force = False,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Make a figure, a table, an animation or a web page from a run or a preset, with no screen."""
    from neurolab import api

    if code.brain:
        raise NeurolabError(
            "--brain: export shows a saved brain as it is. Use --trust for its code."
        )

    if code.trust:
        api.trust(file)
    with progress_bar("Exporting") as update:
        api.export(
            file,
            out,
            what=what,
            generation=generation,
            episode=episode - 1,
            step=step,
            against=against,
            agent=agent,
            title="" if no_title else title,
            neurons=neuron or (),
            vary=vary,
            between=between,
            variable=variable,
            circuit_order=circuit_order,
            pins=pin or (),
            differences=differences,
            include_code=include_code,
            include_rows=include_rows,
            force=force,
            world=code.world,
            progress=update,
            width=width,
            resolution=dpi,
            font_size=font_size,
            background="dark" if dark else "white",
        )
    report(as_json, {}, "", written=out)

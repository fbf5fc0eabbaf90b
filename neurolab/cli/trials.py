"""The `neurolab trials` and `neurolab information` commands."""

from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, Assignments, File, Force, OwnCode, inputs_of
from neurolab.cli.console import compiling_shown, progress_bar, report
from neurolab.cli.evaluate import EpisodeSeed, TestEpisodes, load_for_test
from neurolab.cli.probes import aligned
from neurolab.core.measures import measure_text

Out = Annotated[
    Path | None, typer.Option(help="Write a .csv table, or a .png, .svg or .pdf figure.")
]


def trials(
    file: File,
    on: Annotated[
        str | None, typer.Option(help="training or test. Default: test, if there are test trials.")
    ] = None,
    episodes: TestEpisodes = None,
    seed: EpisodeSeed = 0,
    settings: Assignments = None,
    out: Out = None,
    variable: Annotated[str, typer.Option(help="The trial variable that colours the paths.")] = "",
    across: Annotated[
        str, typer.Option(help='The figure\'s axis: time, a part of the state, or "neuron n3".')
    ] = "",
    up: Annotated[str, typer.Option(help="The figure's other axis.")] = "",
    force: Force = False,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """List a brain's score in each trial of its world, or draw the trials' paths together."""
    from neurolab import api
    from neurolab.files.disk import checked_destination

    with checked_destination(out, force, inputs_of(file, *code.files)):
        preset = load_for_test(file, None, settings, code)
        with compiling_shown():
            found = api.trials(
                preset,
                on=on,
                episodes=episodes,
                seed=seed,
                out=out,
                variable=variable,
                across=across,
                up=up,
                force=force,
            )
    columns = found.columns()
    rows = [
        [measure_text(each) if isinstance(each, float) else str(each) for each in row]
        for row in zip(*columns.values(), strict=True)
    ]
    table = "" if out else f"\n{aligned([list(columns), *rows])}"
    report(as_json, found.figures(), f"{preset.title}. {found.note}.{table}", written=out)


def information(
    file: File,
    variable: Annotated[
        str | None, typer.Option(help="The trial variable to ask about. Default: the first.")
    ] = None,
    on: Annotated[
        str | None, typer.Option(help="training or test. Default: whichever has more trials.")
    ] = None,
    neuron: Annotated[list[str] | None, typer.Option(help="Keep to this one. Repeat it.")] = None,
    episodes: Annotated[
        int | None,
        typer.Option(help="Where chance plays a part. Default: 4000, or 1000 if uncompiled."),
    ] = None,
    seed: EpisodeSeed = 0,
    settings: Assignments = None,
    out: Out = None,
    force: Force = False,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Find how much each neuron, and each pair, tells about a trial variable at every moment."""
    from neurolab import api
    from neurolab.files.disk import checked_destination

    with checked_destination(out, force, inputs_of(file, *code.files)):
        preset = load_for_test(file, None, settings, code)
        with compiling_shown(), progress_bar("Measuring") as update:
            found = api.information(
                preset,
                variable,
                on=on,
                neurons=neuron or (),
                episodes=episodes,
                seed=seed,
                out=out,
                force=force,
                progress=update,
            )
    rows = [["source", "most bits", "at time", "shuffled", "bits at the end"]]
    for name, bits in found.bits.items():
        peak = bits.argmax()
        numbers = (f"{each:.2f}" for each in (found.shuffled[name][peak], bits[-1]))
        rows.append([name, f"{bits[peak]:.2f}", f"{found.times[peak]:g}", *numbers])
    text = f"{preset.title}. {found.note}. There are {found.entropy:.2f} bits to tell."
    report(as_json, found.figures(), text if out else f"{text}\n{aligned(rows)}", written=out)

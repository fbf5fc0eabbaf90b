"""The `neurolab evolve` command."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neurolab.cli.arguments import (
    AsJson,
    Assignments,
    File,
    Force,
    OwnCode,
    inputs_of,
    parse_assignments,
)
from neurolab.cli.console import compiling_shown, progress_bar, report
from neurolab.cli.table_options import Fitting, Reading
from neurolab.core.errors import NeurolabError

if TYPE_CHECKING:
    from neurolab.api import Result
    from neurolab.jit.kernels import Kernel

_ENDINGS = {
    "target": ", reaching its target",
    "stagnation": ", stopping as it no longer improved",
    "time": ", stopping at its time limit",
    "steps": ", stopping at its step limit",
}
Threads = Annotated[
    int | None, typer.Option(help="Default: one for each core. The number never changes a result.")
]
ChampionPath = Annotated[
    Path | None, typer.Option(metavar="PRESET", help="Save the champion here.")
]


def evolve(
    file: File,
    seed: Annotated[int | None, typer.Option(help="Default: the preset's.")] = None,
    generations: Annotated[int | None, typer.Option(help="Default: the preset's.")] = None,
    threads: Threads = None,
    settings: Assignments = None,
    data: Annotated[
        Path | None, typer.Option(metavar="TABLE", help="Fit this CSV file or workbook.")
    ] = None,
    fitting: Fitting = Fitting(),
    reading: Reading = Reading(),
    fine_tune: Annotated[
        int | None,
        typer.Option(
            metavar="STEPS",
            help="Steps of gradient descent after evolving. Default: only for --data.",
        ),
    ] = None,
    from_genome: Annotated[
        bool,
        typer.Option("--from-genome", help="Start from the preset's genome, not from scratch."),
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="RUN", help="Save the run here as it goes.")
    ] = None,
    champion: ChampionPath = None,
    force: Force = False,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Evolve a preset's experiment, and test the champion on unseen episodes."""
    from neurolab import api
    from neurolab.api.experiments import as_configured, configured
    from neurolab.engine.kernel_lists import kernels_to_evolve
    from neurolab.files.disk import checked_destination
    from neurolab.files.gymnasium import environment_id_in

    read = inputs_of(file, data, *code.files)
    given = fitting.given() | reading.given()
    with preset_destination(champion, force, read), checked_destination(out, force, read):
        if environment_id_in(file) is None or any(code.files):
            preset = code.load(file)
        else:  # the environment is opened with its arguments
            preset = as_configured(file, parse_assignments(settings), None, None)
        if data:
            preset = api.with_data(preset, data, keep_genome=from_genome, **given)
            print(f"{preset.description}\n{preset.notice}".strip(), file=sys.stderr)
        elif given:
            raise NeurolabError(
                "--input, --target and the other options for a table need --data, which is not"
                " given"
            )
        preset = configured(preset, parse_assignments(settings), seed, generations)
        run = partial(
            api.evolve,
            preset,
            threads=threads,
            fine_tune=fine_tune,
            from_genome=from_genome,
            out=out,
            force=force,
        )
        run_and_report(run, champion, as_json, kernels_to_evolve(preset.experiment))


def preset_destination(
    path: Path | None, force: bool, inputs: list[Path]
) -> AbstractContextManager[None]:
    """Return the `checked_destination` for an output that must be a preset."""
    from neurolab.files.disk import checked_destination
    from neurolab.files.formats import check_preset_name

    if path:
        check_preset_name(path)
    return checked_destination(path, force, inputs)


def run_and_report(
    run: Callable[..., "Result"],
    champion: Path | None,
    as_json: bool,
    kernels: "Sequence[Kernel]" = (),
) -> None:
    """Call `run(progress=...)` under a progress bar, then save its champion and report."""
    from neurolab.files.formats import PRESET, write_as

    with compiling_shown(kernels), progress_bar("Evolving") as update:
        result = run(progress=lambda done, total, best: update(done, total, f"best {best:.4g}"))
    failures = [result.saving_failure] if result.saving_failure else []
    figures = result.figures()
    tuning = f" and {result.fine_tune_steps:,} gradient steps" if result.fine_tune_steps else ""
    ending = _ENDINGS.get(result.stopped_by or "", "")
    generations = f"{figures['generations']:,} generation{'s' * (figures['generations'] != 1)}"
    lines = [
        f"{generations}{tuning} in {result.seconds:.2f} s{ending}.",
        f"The champion {result.test.summary}, with fitness {result.test.fitness:.4g}.",
    ]
    if result.map:
        lines.append(f"The map is {result.map.coverage:.1%} filled.")
    if result.front and result.front_test:
        from neurolab.figures.fronts import front_report

        lines += front_report(result.front, result.front_test)
    if champion:
        try:
            write_as(champion, result.champion, PRESET)
            lines.append(f"Saved as {champion}.")
        except NeurolabError as error:  # the run's figures are still worth reporting
            failures.append(str(error))
    report(as_json, figures, "\n".join(lines))
    if result.notice:
        print(result.notice, file=sys.stderr)
    if failures:
        raise NeurolabError("\n".join(failures))

"""The `neurolab resume` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import AsJson, Assignments, Force, OwnCode, inputs_of, parse_assignments
from neurolab.cli.evolve import ChampionPath, Threads, preset_destination, run_and_report
from neurolab.core.errors import NeurolabError


def resume(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run file.")],
    generations: Annotated[
        int | None, typer.Option(metavar="TOTAL", help="Default: as many as were planned.")
    ] = None,
    threads: Threads = None,
    settings: Assignments = None,
    champion: ChampionPath = None,
    force: Force = False,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Carry a saved run on, exactly as if it had never stopped."""
    from neurolab import api

    if code.brain:
        raise NeurolabError("--brain: a run keeps its brain. Start a new run with evolve.")
    with preset_destination(champion, force, inputs_of(run, *code.files)):
        if code.trust:
            api.trust(run)
        changes = parse_assignments(settings)
        carry_on = partial(
            api.resume,
            run,
            generations=generations,
            settings=changes,
            threads=threads,
            world=code.world,
        )
        run_and_report(carry_on, champion, as_json)

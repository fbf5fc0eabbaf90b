"""The `neurolab resume` command."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from neurolab.cli.arguments import (
    AsJson,
    Assignments,
    Force,
    Trust,
    WorldFile,
    inputs_of,
    parse_assignments,
)
from neurolab.cli.evolve import ChampionPath, Threads, champion_destination, run_and_report


def resume(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run file.")],
    generations: Annotated[
        int | None, typer.Option(metavar="TOTAL", help="Default: as many as were planned.")
    ] = None,
    threads: Threads = None,
    settings: Assignments = None,
    champion: ChampionPath = None,
    force: Force = False,
    world: WorldFile = None,
    trust: Trust = False,
    as_json: AsJson = False,
) -> None:
    """Carry a saved run on, exactly as if it had never stopped."""
    from neurolab import api

    with champion_destination(champion, force, inputs_of(run, world)):
        if trust:
            api.trust(run)
        changes = parse_assignments(settings)
        run_and_report(
            partial(
                api.resume,
                run,
                generations=generations,
                settings=changes,
                threads=threads,
                world=world,
            ),
            champion,
            as_json,
        )

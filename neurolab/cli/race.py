"""`neurolab race`"""

import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from neurolab.cli.console import (
    AsJson,
    Assignments,
    Force,
    compiling_shown,
    parse_assignments,
    progress_bar,
    report,
)
from neurolab.core.errors import NeurolabError
from neurolab.core.measures import with_measures

if TYPE_CHECKING:
    from neurolab.engine.race import Entry, Race, Refusal
    from neurolab.worlds.base import World


def race(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILES...",
            help="Presets, folders of them, bundled names, or a run, for some of its generations.",
        ),
    ],
    rules: Annotated[
        str, typer.Option(metavar="PRESET", help="Whose ground, task, time and physics all get.")
    ] = "creature",
    settings: Assignments = None,
    gif: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Film the best six, as .gif or .mp4.")
    ] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Line up creatures on the same ground, and rank them by their means over many starts."""
    from neurolab.core.cancel import Cancel
    from neurolab.engine.race import Race
    from neurolab.files.disk import checked_destination
    from neurolab.files.formats import read_any
    from neurolab.files.library import locate
    from neurolab.worlds.capabilities import Raceable

    experiment = read_any(locate(rules)).experiment
    experiment = experiment.changed(parse_assignments(settings))
    world = Raceable.require(experiment.world)
    if gif and gif.suffix.lower() not in (".gif", ".mp4"):
        raise NeurolabError(f"{gif}: the name must end in .gif or .mp4")
    with checked_destination(gif, force):
        with compiling_shown():
            result = Race.run(
                experiment, [each for file in files for each in _entries(file, world)]
            )
        refused = [f"Did not run: {each.name}: {each.reason}" for each in result.refusals]
        if not result.finishers:
            raise NeurolabError("\n".join(["no entry could run.", *refused]))
        lines = [f"{world.race_rules}. {result.lanes_note if gif else result.ranking_note}"]
        lines += [
            f"{each.place:3}. {result.score_text(each):>9}  {each.entry.name}"
            for each in result.finishers
        ]
        figures, lines = _figures(result), lines + refused
        if gif:
            from neurolab.figures.printing.animation import write_race
            from neurolab.figures.printing.style import Style

            with progress_bar("Filming") as update:
                write_race(gif, result, Style(), Cancel(), update)
            figures["written"] = str(gif)
            lines.append(f"Saved as {gif}.")
    report(as_json, figures, "\n".join(lines))


def _entries(file: str, world: "World") -> list["Entry | Refusal"]:
    from neurolab.engine.race import Refusal, generations_of
    from neurolab.files.entries import read_entries
    from neurolab.files.library import locate
    from neurolab.files.run.file import SUFFIX, RunFile

    if os.path.isdir(file):
        return read_entries([Path(file)], world)
    try:
        if (path := locate(file)).suffix.lower() == SUFFIX:
            entries = generations_of(RunFile.open(path).run.history)
            return [replace(each, name=f"{path.stem}: {each.name}") for each in entries]
        return read_entries([path], world)
    except NeurolabError as error:
        return [Refusal(file, str(error).removeprefix(f"{file}: "))]


def _figures(result: "Race") -> dict[str, Any]:
    world = result.world
    order = [
        with_measures(
            {
                "place": each.place,
                "name": each.entry.name,
                "typical_episode": each.typical_start + 1,
            },
            world.measured(each.means),
        )
        for each in result.finishers
    ]
    return {
        "rules": world.race_rules,
        "measure": world.race_measure.name,
        "starts": result.starts,
        "order": order,
        "refused": [each._asdict() for each in result.refusals],
    }

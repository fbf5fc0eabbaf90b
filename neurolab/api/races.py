"""Racing creatures against each other."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from neurolab.api.experiments import Source, as_preset
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.measures import with_measures
from neurolab.engine.race import Race, RaceEntry, Refusal, generations_of
from neurolab.figures.printing.style import ANIMATIONS, Style
from neurolab.files.disk import checked_destination
from neurolab.files.entries import read_entries
from neurolab.files.formats import read_any
from neurolab.files.library import locate
from neurolab.files.run.file import SUFFIX, RunFile
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Raceable


def race(
    *entries: Source,
    rules: Source = "creature",
    settings: Mapping[str, Any] | None = None,
    gif: str | Path | None = None,
    page: str | Path | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """Race creatures on the same ground, and rank them by their mean scores over many starts.

    Args:
        entries: Each is a source, a folder of presets, or a run file, which enters the best of
            five of its generations.
        rules: The preset whose ground, task, time and physics every entry gets.
        settings: Changes to the rules, such as {"task": "jump"}.
        gif: Where to write a .gif or .mp4 film of the best six.
        page: Where to write an .html page, which plays the best six and lists every entry.
        force: Replace a file that exists.
        progress: Called with the number of frames filmed so far, and the total.

    Returns:
        What `neurolab race --json` prints. `order` has each entry's `place`, `name` and mean
        measures, with the winner first. `refused` has each entry that could not run, and why.

    Example:
        found = neurolab.race("creature-champion", "creature-worm-champion")
        print([entry["name"] for entry in found["order"]])
    """
    film, web = (Path(each) if each else None for each in (gif, page))
    result = run_race(entries, rules, settings or {}, film, force, progress, web)
    return race_figures(result) | ({"written": str(film or web)} if film or web else {})


def run_race(
    entries: Sequence[Source],
    rules: Source,
    settings: Mapping[str, Any],
    film: Path | None,
    force: bool,
    progress: Callable[[int, int], None],
    page: Path | None = None,
) -> Race:
    """Run a race, and write its `film` and its `page` if given. Raise if no entry can run."""
    # Unlike `as_preset`, `read_any` never runs a world's .py file.
    preset = read_any(locate(rules)) if isinstance(rules, str | Path) else as_preset(rules)
    experiment = preset.experiment.changed(settings)
    world = Raceable.require(experiment.world)
    if film and film.suffix.lower() not in ANIMATIONS:
        raise NeurolabError(f"{film}: the name must end in .gif or .mp4")
    if page and page.suffix.lower() != ".html":
        raise NeurolabError(f"{page}: the name must end in .html")
    with checked_destination(film, force), checked_destination(page, force):
        result = Race.run(experiment, [each for entry in entries for each in _read(entry, world)])
        if not result.finishers:
            raise NeurolabError("\n".join(["no entry could run.", *refusal_lines(result)]))
        if film:
            from neurolab.figures.printing.animation import write_race

            write_race(film, result, Style(), Cancel(), progress)
        if page:
            from neurolab.figures.web.race_page import race_page

            race_page(result).write(page, progress=progress)
    return result


def refusal_lines(result: Race) -> list[str]:
    return [f"Did not run: {each.name}: {each.reason}" for each in result.refusals]


def race_figures(result: Race) -> dict[str, Any]:
    """Return a race's outcome as `neurolab race --json` prints it."""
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


def _read(source: Source, world: World) -> Sequence[RaceEntry | Refusal]:
    """Return the race entries in a preset, a run file or a folder.

    A source that cannot be entered gives a `Refusal`, which holds its name and the reason.
    """
    if not isinstance(source, str | Path):
        preset = as_preset(source)
        if preset.genes is None:
            return [Refusal(preset.title, "has no brain. Evolve it, and enter the champion.")]
        return [RaceEntry(preset.title, preset.experiment, preset.genes, preset.held)]
    if os.path.isdir(source):
        return read_entries([Path(source)], world)
    try:
        if (path := locate(str(source))).suffix.lower() == SUFFIX:
            entries = generations_of(RunFile.open(path).run.history)
            return [replace(each, name=f"{path.stem}: {each.name}") for each in entries]
        return read_entries([path], world)
    except NeurolabError as error:
        return [Refusal(str(source), str(error).removeprefix(f"{source}: "))]

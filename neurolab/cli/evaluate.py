"""The `neurolab evaluate` command."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from neurolab.cli.arguments import (
    Against,
    AsJson,
    Assignments,
    File,
    OwnCode,
    WhichAgent,
    parse_assignments,
)
from neurolab.cli.console import compiling_shown, progress_bar, report
from neurolab.cli.table_options import Reading

if TYPE_CHECKING:
    from neurolab.api import Preset

TestEpisodes = Annotated[int | None, typer.Option(help="Default: 1000, or 100 if uncompiled.")]
EpisodeSeed = Annotated[int, typer.Option(help="Chooses the episodes.")]
Body = Annotated[
    str | None,
    typer.Option("--in", metavar="PRESET", help="Put FILE's brain into this preset's world."),
]


def load_for_test(
    file: str, body: str | None, settings: list[str] | None, code: OwnCode
) -> "Preset":
    """Load the preset that FILE, --in, --set, --world and --trust describe together."""
    from neurolab.api.experiments import in_body, tried_under

    changes = parse_assignments(settings)
    if body:
        return in_body(file, code.load(body), settings=changes)
    return tried_under(code.load(file), changes)


def evaluate(
    file: File,
    episodes: TestEpisodes = None,
    seed: EpisodeSeed = 0,
    body: Body = None,
    settings: Assignments = None,
    data: Annotated[
        Path | None,
        typer.Option(metavar="TABLE", help="Score a fit on all rows of this that are new to it."),
    ] = None,
    reading: Reading = Reading(),
    gymnasium: Annotated[
        bool, typer.Option("--gymnasium", help="Fly a lander in LunarLander-v3 too.")
    ] = False,
    against: Against = None,
    agent: WhichAgent = None,
    code: OwnCode = OwnCode(),
    as_json: AsJson = False,
) -> None:
    """Score a preset's genome on episodes that no run has met."""
    from neurolab.api.experiments import assessment, in_match, scored_on
    from neurolab.core.genes import genome_sha256
    from neurolab.core.measures import with_measures
    from neurolab.worlds.capabilities import Supervised

    preset = load_for_test(file, body, settings, code)
    preset = in_match(scored_on(preset, data, reading.given()), against, agent)
    if data and preset.notice:
        print(preset.notice, file=sys.stderr)
    identity: dict[str, object] = {"genome_sha256": genome_sha256(preset.genome())}
    if fit := Supervised.of(preset.experiment.world):
        identity["split"] = fit.data_figures()["split"]
    with compiling_shown(), progress_bar("Evaluating") as update:
        update(0, None)
        test = assessment(preset, episodes, seed)
        update(test.episodes, test.episodes)
    under = f", with {' and '.join(settings)}," if settings else ""
    text = f"{preset.title}{under} {test.summary}, with fitness {test.fitness:.4g}."
    if gymnasium:
        from neurolab.api.environments import gymnasium_return, own_environment_id

        count, environment = episodes or 100, own_environment_id(preset)
        with progress_bar(environment) as update:
            identity["gymnasium_return"] = mean = gymnasium_return(
                preset, episodes=count, seed=seed, progress=update
            )
        text += f"\nIts mean return over {count:,} episodes of {environment} is {mean:.1f}."
    report(as_json, with_measures(identity | {"episodes": test.episodes}, test.figures()), text)

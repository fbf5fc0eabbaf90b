"""Loading, evaluating and replaying presets."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from neurolab.api.given_env import fitting_given_env, takes_env
from neurolab.api.notebooks import PlayableTrajectory
from neurolab.api.opponents import SCRIPT, as_played_by, facing
from neurolab.api.result import Result
from neurolab.api.score_tables import episode_frame
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.core.measures import with_measures
from neurolab.core.seeding import MAX_SEED
from neurolab.core.settings import MAX_GENERATIONS, MAX_POPULATION, Settings, setting
from neurolab.engine.assessment import Assessment, assess
from neurolab.engine.channels import with_channels
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.threads import MAX_THREADS, default_threads
from neurolab.files.bundled import bundled_presets
from neurolab.files.disk import checked_destination
from neurolab.files.formats import write_as
from neurolab.files.gymnasium import agreeing_to_imports, environment_id_in, preset_of_id
from neurolab.files.library import load, locate
from neurolab.files.preset import Preset
from neurolab.files.transplant import transplanted
from neurolab.files.world_file import preset_of_sources
from neurolab.usercode.notebook import sources_of_class
from neurolab.worlds.capabilities import Task
from neurolab.worlds.gym.arguments import arguments_among
from neurolab.worlds.own.base import World

if TYPE_CHECKING:
    pass

MAX_TEST_EPISODES = 100_000


class Options(Settings):
    """The arguments that the API's functions share, with their limits."""

    threads: int | None = setting(None, "", 1, MAX_THREADS)
    workers: int | None = setting(None, "", 1, MAX_THREADS)
    episodes: int | None = setting(None, "", 1, MAX_TEST_EPISODES)
    episode: int = setting(0, "", 0, MAX_TEST_EPISODES - 1)
    seed: int = setting(0, "", 0, MAX_SEED)
    fine_tune: int = setting(0, "", 0, MAX_GENERATIONS)
    generation: int = setting(1, "", 0, MAX_GENERATIONS)
    count: int = setting(1, "", 1, 100 * MAX_POPULATION)
    tolerance: float = setting(0.0, "", 0, 1)


Source = Preset | Result | str | Path | type[World]


def presets() -> list[str]:
    """Return the names of the bundled presets.

    Example:
        print(neurolab.presets())
    """
    return list(bundled_presets())


def save(source: Source, path: str | Path, *, force: bool = False, env: Any = None) -> None:
    """Write a preset, or a result's champion.

    If the format has no place for a part of the brain, a `NeurolabWarning` names that part.

    Args:
        path: Its suffix chooses the format: .toml, .json (ConvNetJS), .ns or .brain (OpenBrain);
            or .py or .c, for code that needs no library.
        force: Replace a file that exists.
        env: For code, the Gymnasium environment that the brain was evolved in, if you handed that
            in as an object. The code includes the scaling of its observations and actions.

    Example:
        neurolab.save(neurolab.evolve("lander", generations=5), "mine.toml")
    """
    with checked_destination(Path(path), force, files_of(source)):
        notice = write_as(Path(path), as_preset(source), env=env)
    if notice:
        warnings.warn(notice, NeurolabWarning, stacklevel=2)


def configured(
    preset: Preset, settings: Mapping[str, Any] | None, seed: int | None, generations: int | None
) -> Preset:
    """Return the preset with changed settings, and with the seed and generations if given."""
    given = {"run.seed": seed, "run.generations": generations}
    changes = {key: value for key, value in given.items() if value is not None}
    return preset.with_experiment(preset.experiment.changed({**(settings or {}), **changes}))


@takes_env
def evaluate(
    source: Source,
    *,
    episodes: int | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    data: str | Path | None = None,
    reading: Mapping[str, Any] | None = None,
    all_measures: bool = False,
    each_episode: bool = False,
    against: Source | None = None,
    agent: str | None = None,
    env: Any = None,
) -> Any:
    """Score a brain on unseen episodes. Return a dict of its mean fitness and main measures.

    Args:
        episodes: How many to play. By default 1,000, or 100 in a world that is not compiled.
        seed: Chooses the episodes.
        settings: Changes to make for this test, such as {"sensor_noise": 0.1}.
        data: For a fit, a table to score on: either new rows, or the fitted table if it has moved.
        reading: How to read that table, by the names in `with_data`, such as {"sheet": "2024"}.
        all_measures: Add the world's other measures, such as the lander's fuel.
        each_episode: Return a pandas DataFrame instead, with a row for each episode. Its columns
            are the `episode` as `replay` numbers it, its trial's values if the world lists trials,
            its `steps`, its `fitness` and every measure.
        against: In a game, the opponent: any champion, or "script" for the scripted player. By
            default, the opponents that were saved with the brain.
        agent: Where there are several, the one whose brain to take, such as "prey 2".
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Example:
        print(neurolab.evaluate("lander-champion", episodes=200)["landed"])
    """
    preset = scored_on(tried_under(as_preset(source), settings), data, reading or {})
    preset = in_match(preset, against, agent)
    if each_episode:
        options = Options.parse({"episodes": episodes, "seed": seed})
        return episode_frame(preset, options.episodes, options.seed)
    found = assessment(preset, episodes, seed)
    return with_measures(found.figures(), found.unreported if all_measures else {})


def scored_on(preset: Preset, table: str | Path | None, reading: Mapping[str, Any]) -> Preset:
    """Return a preset that fits data with `table` as the data to score its network on.

    If `table` is None, return the preset unchanged. `reading` holds options for reading the table.
    """
    if table is None:
        if reading:
            raise NeurolabError("the options for reading a table need --data, which is not given")
        return preset
    # These are imported here, since reading tables would slow the start of every other command.
    from neurolab.files.tables.fitting import tested_on
    from neurolab.files.tables.reader import ReadOptions

    preset.genome()
    return tested_on(preset, Path(table), ReadOptions.parse(reading))


def in_body(brain: Source, body: Source, *, settings: Mapping[str, Any] | None = None) -> Preset:
    """Put a brain, such as a .ns file, into another preset's world, and return the new preset.

    Args:
        settings: Changes to `body`, made before the brain is put in.

    Example:
        two_phase = neurolab.in_body("lander-champion", "lander-two-phase")
        print(neurolab.evaluate(two_phase, episodes=100))
    """
    return transplanted(as_preset(brain), configured(as_preset(body), settings, None, None))


def tried_under(preset: Preset, settings: Mapping[str, Any] | None) -> Preset:
    """Return the preset with changed settings. Raise if its genome no longer fits them."""
    if not settings:
        return preset
    preset.genome()
    changed = configured(preset, settings, None, None)
    if changed.genes is None:
        raise NeurolabError(
            f"{', '.join(settings)}: the genome does not fit another brain, or other sensors."
            " Evolve one with these settings."
        )
    return changed


def assessment(preset: Preset, episodes: int | None, seed: int) -> Assessment:
    """Test the preset's genome on unseen episodes."""
    options = Options.parse({"episodes": episodes, "seed": seed})
    genes = preset.genome()
    evaluator = evaluator_for(preset.experiment, default_threads())
    return assess(evaluator, genes, options.episodes, options.seed, held=preset.held)


@takes_env
def replay(
    source: Source,
    *,
    episode: int = 0,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    against: Source | None = None,
    agent: str | None = None,
    env: Any = None,
) -> PlayableTrajectory:
    """Record every frame of one of the episodes that `evaluate` scores with the same options.

    Args:
        against, agent: As for `evaluate`.
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Returns:
        A trajectory, whose `senses` is (frames, sensors), `actions` (frames, actuators) and
        `activity` (frames, neurons). Each part of the world's state is (frames,), by its name.
        `fitness` and the dict `results` are the episode's scores. A measure in `results` has
        the same sign as in `evaluate` and `probe`. A notebook shows it as a player, and its
        `to_frame()` is a pandas DataFrame with all of those columns, by name. For a brain that
        learns, `channels["weights"].values` is (frames, to neuron, from sensor or neuron).

    Example:
        flight = neurolab.replay("lander-champion", episode=3)
        print(flight["y"].max(), flight.activity.shape)
    """
    preset = tried_under(as_preset(source), settings)
    options = Options.parse({"episode": episode, "seed": seed})
    preset = in_match(preset, against, agent, options.episode)
    evaluator = evaluator_for(preset.experiment)
    episodes = evaluator.test_episodes(options.episode + 1, options.seed)
    if not len(episodes):
        raise NeurolabError(evaluator.world.why_no_episodes)
    if options.episode >= len(episodes):
        raise NeurolabError(f"episode: there are only {len(episodes):,}")
    genes, chosen = preset.genome(), episodes.only(options.episode)
    (trajectory,) = evaluator.record(genes[None], chosen, held=preset.held)
    trajectory = with_channels(trajectory, evaluator, genes, chosen, preset.held, Cancel())
    if task := Task.of(evaluator.world):  # a kernel writes a penalty, such as a distance, negated
        results = trajectory.results | task.measured(trajectory.results)
        trajectory = replace(trajectory, results=results)
    return PlayableTrajectory.of(trajectory, preset, options.episode, options.seed)


def in_match(preset: Preset, against: Source | None, agent: str | None, episode: int = 0) -> Preset:
    """Return a preset against a chosen opponent, and with the brain of a chosen agent."""
    if against is not None:
        opponent = None if against == SCRIPT else as_preset(against)
        if opponent and opponent.title == preset.title:  # as all of one game's champions are
            name = Path(against).name if isinstance(against, str | Path) else "the other champion"
            opponent = replace(opponent, title=name)
        preset = replace(preset, experiment=facing(preset.experiment, opponent))
    return as_played_by(preset, agent, episode)


def as_preset(source: Source) -> Preset:
    """Load a name or a path, wrap a `World` class, or take a result's champion."""
    if isinstance(source, str | Path):
        return fitting_given_env(load(source))
    if isinstance(source, type):
        return fitting_given_env(preset_of_sources(sources_of_class(source)))
    if not isinstance(source, Preset | Result):
        raise NeurolabError(f"expected one name, path, preset or result, not {source!r:.60}")
    return fitting_given_env(source.champion if isinstance(source, Result) else source)


def as_configured(
    source: Source, settings: Mapping[str, Any] | None, seed: int | None, generations: int | None
) -> Preset:
    """Open a source, and change its settings.

    A Gymnasium environment is opened with the arguments among the settings. It may need them in
    order to be made at all, and its defaults follow from the spaces that they give.
    """
    name = environment_id_in(source) if isinstance(source, str | Path) else None
    if name is None or not (arguments := arguments_among(settings or {})):
        return configured(as_preset(source), settings, seed, generations)
    with agreeing_to_imports():
        preset = fitting_given_env(preset_of_id(name, arguments))
    if preset.notice:
        warnings.warn(preset.notice, NeurolabWarning, stacklevel=3)
    return configured(preset, settings, seed, generations)


def files_of(source: Source) -> list[Path]:
    """Return a list of the one file that `source` names, or [] for an object or a Gymnasium ID."""
    is_file = isinstance(source, str | Path) and environment_id_in(source) is None
    return [locate(str(source))] if is_file else []

"""Evolving a new run, optionally saving it as it goes, and resuming a saved run."""

import warnings
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from neurolab.api.brains import with_brain
from neurolab.api.experiments import Options, Source, as_configured, configured, files_of
from neurolab.api.given_env import as_env, is_env, takes_env
from neurolab.api.result import Result
from neurolab.api.run_driver import Progress, RunDriver
from neurolab.core.errors import NeurolabError, NeurolabWarning, located
from neurolab.engine.evolution import Evolution
from neurolab.engine.history import History
from neurolab.engine.past_generations import NotReproducibleError, PastGenerations
from neurolab.files.ancestor import as_ancestor
from neurolab.files.disk import checked_destination
from neurolab.files.gymnasium import preset_of_env
from neurolab.files.preset import Preset
from neurolab.files.run.file import RunFile, check_run_name
from neurolab.files.run.schema import Run
from neurolab.files.world_file import with_world_file
from neurolab.worlds.gym import GymEnvironment, Gymnasium
from neurolab.worlds.gym.given import playing_in
from neurolab.worlds.gym.survey import STEPS_WITHOUT_LIMIT


@takes_env
def evolve(
    source: Source,
    *,
    seed: int | None = None,
    generations: int | None = None,
    settings: Mapping[str, Any] | None = None,
    brain: str | Path | type | None = None,
    threads: int | None = None,
    fine_tune: int | None = None,
    from_genome: bool = False,
    out: str | Path | None = None,
    force: bool = False,
    env: Any = None,
    progress: Progress = lambda generation, total, best: None,
) -> Result:
    """Evolve a preset's experiment.

    Args:
        source: A bundled preset's name, a path, a `Preset`, a `Result` or a `World` class. Or a
            Gymnasium environment object, which gets the defaults of "gymnasium:ID".
        seed, generations: These replace the preset's values.
        settings: Other changes to the preset, such as {"world.gravity": 5}.
        brain: A brain of your own, as for `with_brain`: a `Brain` class or its .py file.
        threads: By default, one for each core. The number never changes a result.
        fine_tune: Gradient steps to add after the last generation. By default, as the
            preset says: a table of your own is fine-tuned, and nothing else is.
        from_genome: Begin with variations of the preset's genome, and not from scratch. Neurons
            that the preset has silenced stay silent.
        out: A run file to write during the run. An existing file is replaced only with `force`.
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.
        progress: Called after every generation with its number, the number of the last one, and
            its best fitness.

    Example:
        result = neurolab.evolve("lander", seed=3, settings={"world.gravity": 5})
        print(result.test.summary)
    """
    options = Options.parse({"threads": threads, "fine_tune": fine_tune or 0})
    if is_object := is_env(source):
        if env is not None and env is not source:
            raise NeurolabError("env: the source is already an environment, so leave this out")
        env = as_env(source)
        source = preset_of_env(env)
    with playing_in(env) if is_object else nullcontext():
        preset = as_configured(
            with_brain(source, brain) if brain else source, settings, seed, generations
        )
        if is_object:
            _warn_of_added_limit(preset)
        if fine_tune:
            preset.experiment.check_fine_tunable()
        elif fine_tune == 0 and preset.experiment.fine_tune.automatic:
            preset = configured(preset, {"fine_tune.automatic": False}, None, None)
        if from_genome:
            preset = as_ancestor(preset)
        ancestor = preset.genome() if from_genome else None
        evolution = Evolution.start(preset.experiment, options.threads, ancestor)
        run = Run(preset.title, preset.description, evolution.history, options.fine_tune)
        return complete(run, evolution, out, force, files_of(source), progress)


def _warn_of_added_limit(preset: Preset) -> None:
    """Tell the user if an environment's episodes are cut off at a length that nobody chose."""
    world = preset.experiment.world
    if isinstance(world, Gymnasium) and world.limit_notice and world.steps == STEPS_WITHOUT_LIMIT:
        warnings.warn(world.limit_notice, NeurolabWarning, stacklevel=4)


def complete(
    run: Run,
    evolution: Evolution,
    out: str | Path | None,
    force: bool,
    inputs: list[Path],
    progress: Progress,
) -> Result:
    """Evolve a new run to its end, and save it to `out` as it goes."""
    if out:
        check_run_name(Path(out))
    with checked_destination(Path(out) if out else None, force, inputs):
        evolution.check_runnable()
        file = RunFile.reserve(Path(out), run, overwrite=force) if out else None
        return RunDriver(run, evolution, file, progress).finish()


def resume(
    path: str | Path,
    *,
    generations: int | None = None,
    settings: Mapping[str, Any] | None = None,
    threads: int | None = None,
    env: Any = None,
    world: str | Path | None = None,
    progress: Progress = lambda generation, total, best: None,
) -> Result:
    """Continue a saved run, and add the new generations to its file.

    If no generation runs, or the run fails under changed settings, the file stays as it was.

    Args:
        generations: How many generations the run should have in all.
        settings: Changes that apply from here on, as for `evolve`.
        env: For a run that `evolve_gymnasium` made in an environment object: that object.
        world: For a run of your own world: a .py file to go on with.

    Example:
        result = neurolab.resume("moon.nlrun", generations=10)
    """
    options, file = Options.parse({"threads": threads}), RunFile.open(Path(path))
    file.claim()
    try:
        run, history = file.run, file.run.history
        before = replace(run, history=history.snapshot())
        run_world = run.preset.experiment.world
        environment = None if env is None else GymEnvironment.for_run(env, run_world)
        evolution = Evolution(history, options.threads, environment)
        preset = with_world_file(run.preset, Path(world)) if world else run.preset
        if not world:
            with located(path):
                evolution.check_runnable()
        experiment = configured(preset, settings, None, generations).experiment
        if generations is not None and generations < history.evolved:
            raise NeurolabError(
                f"{path}: already has {history.evolved:,} generations, which is more than"
                f" {generations:,}"
            )
        evolution.resume_with(experiment)
        has_changed = settings or experiment.world != run_world
        if has_changed or generations:
            _check_limits(evolution, path)
        _warn_of_faulty_past(history, path)
        if has_changed and (len(history) >= history.goal or evolution.stopped_early):
            raise NeurolabError(
                f"{path}: is finished, so the change would apply to nothing. Ask for more"
                " generations."
            )
    except BaseException:
        file.release()
        raise
    return RunDriver(run, evolution, file, progress, before if has_changed else None).finish()


def _warn_of_faulty_past(history: History, path: str | Path) -> None:
    """Tell the user if a run's stored figures came from a fault that has since been mended."""
    if len(history) and history.era_of(len(history)).experiment.world.why_replays_may_differ:
        try:
            PastGenerations(history).generation(len(history))
        except NotReproducibleError as error:
            warnings.warn(f"{path}: {error}", NeurolabWarning, stacklevel=3)


def _check_limits(evolution: Evolution, path: str | Path) -> None:
    """Raise if a limit of time, steps or stagnation would stop the run at once."""
    if evolution.is_out_of_time:
        raise NeurolabError(
            f"{path}: has used its time, {evolution.history.seconds:.3g} s. To go on, set"
            " run.max_seconds higher, or to none."
        )
    if evolution.is_out_of_steps:
        raise NeurolabError(
            f"{path}: has used its steps, {evolution.history.statistics['steps'].sum():,}. To go"
            " on, set run.max_steps higher, or to none."
        )
    if evolution.has_stagnated:
        raise NeurolabError(
            f"{path}: has stopped improving. To go on, set run.stagnation higher, or to none."
        )

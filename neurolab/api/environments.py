"""Scoring and evolving in Gymnasium's environments, which needs the `gymnasium` extra."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.api.experiments import Options, Source, as_preset, configured
from neurolab.api.policies import Policy, policy
from neurolab.api.runs import Progress, complete
from neurolab.core.errors import NeurolabError, import_extra
from neurolab.core.settings import MAX_STEPS
from neurolab.engine.evolution import Evolution
from neurolab.files.gymnasium import preset_of_env
from neurolab.files.preset import Preset
from neurolab.files.run.schema import Run
from neurolab.worlds.capabilities import HasCounterpart
from neurolab.worlds.gym import GymEnvironment, Gymnasium
from neurolab.worlds.gym.registry import make_env, why_not_made


def gymnasium_return(
    source: Source,
    env: Any = None,
    *,
    episodes: int = 100,
    seed: int = 0,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> float:
    """Measure a brain's mean return in a Gymnasium environment.

    Args:
        env: A name or an environment. By default, the one that the brain was evolved in, or
            for a lander the continuous LunarLander-v3.
        seed: The seed of the first episode. Each later episode adds 1 to it.

    Example:
        neurolab.gymnasium_return("lander-champion", episodes=20)
    """
    preset, options = as_preset(source), Options.parse({"episodes": episodes, "seed": seed})
    preset.genome()
    env = _default_env(preset) if env is None else _make(env)
    pilot, returns = policy(preset, env), []
    for episode in range(episodes):
        returns.append(_return_of(env, pilot, options.seed + episode))
        progress(episode + 1, episodes)
    return float(np.mean(returns))


def evolve_gymnasium(
    env: Any,
    *,
    seed: int = 1,
    generations: int = 50,
    episodes: int = 2,
    threads: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress = lambda generation, total, best: None,
) -> Preset:
    """Evolve a brain for a Gymnasium environment, and return the champion.

    Args:
        env: A name, which the champion remembers, or an environment.
        episodes: How many new episodes each individual plays in each generation.
        threads: How many worker processes to use if `env` is a name. An environment object always
            runs in this process.
        settings: As for `evolve`. The run stops at the environment's reward threshold, or at
            another `target_fitness`, once that is met in validation too.
        out: A run file to write during the run, which `resume` can continue.

    Example:
        champion = neurolab.evolve_gymnasium("CartPole-v1", generations=3)
    """
    made = _make(env)
    is_named = isinstance(env, str)
    preset = preset_of_env(made, made.spec.id if is_named else "")
    preset = configured(preset, {"world.episodes": episodes}, None, None)
    preset = configured(preset, settings, seed, generations)
    environment = None if is_named else GymEnvironment.for_run(made, preset.experiment.world)
    threads = Options.parse({"threads": threads}).threads
    evolution = Evolution.start(preset.experiment, threads, environment=environment)
    run = Run(preset.title, preset.description, evolution.history)
    return complete(run, evolution, out, force, [], progress).champion


def own_environment_id(preset: Preset) -> str:
    """Return the id of the environment that `gymnasium_return` uses by default."""
    world = preset.experiment.world
    if isinstance(world, Gymnasium):
        return world.environment_id
    return HasCounterpart.require(world).counterpart_id


def _default_env(preset: Preset) -> Any:
    world = preset.experiment.world
    if not isinstance(world, Gymnasium):
        own = HasCounterpart.require(world)
        return _make(own.counterpart_id, **own.counterpart_options)
    if world.why_not_runnable:
        raise NeurolabError(world.why_not_runnable)
    return make_env(world.environment_id)


def _make(env: Any, **options: Any) -> Any:
    """Make an environment from any id that Gymnasium takes, such as module:Name-v0.

    An environment object is returned as it is.
    """
    if not isinstance(env, str):
        return env
    gymnasium = import_extra("gymnasium", "gymnasium")
    try:
        return gymnasium.make(env, **options)
    except gymnasium.error.Error as error:
        raise NeurolabError(f"{env}: {why_not_made(error)}") from None


def _return_of(env: Any, pilot: Policy, seed: int) -> float:
    observation, _ = env.reset(seed=seed)
    pilot.reset()
    total = 0.0
    for _ in range(MAX_STEPS):  # for an environment that has no limit of its own
        observation, reward, has_ended, is_cut_off, _ = env.step(pilot(observation))
        total += float(reward)
        if has_ended or is_cut_off:
            break
    return total

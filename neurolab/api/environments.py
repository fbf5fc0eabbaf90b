"""Scoring and evolving in Gymnasium's environments, which needs the `gymnasium` extra."""

import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.api.experiments import Options, Source, as_preset
from neurolab.api.given_env import as_env
from neurolab.api.policies import Policy, policy
from neurolab.api.runs import Progress, evolve
from neurolab.core.errors import NeurolabError, NeurolabWarning
from neurolab.core.settings import MAX_STEPS
from neurolab.files.gymnasium import PREFIX
from neurolab.files.preset import Preset
from neurolab.worlds.capabilities import HasCounterpart
from neurolab.worlds.gym import Gymnasium
from neurolab.worlds.gym.survey import reward_number, time_limit_of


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
    env = _default_env(preset) if env is None else as_env(env)
    pilot, returns = policy(preset, env), []
    world = preset.experiment.world
    is_cut_by_world = (
        isinstance(world, Gymnasium) and world.lacks_own_limit and not time_limit_of(env)
    )
    steps = world.steps if is_cut_by_world else MAX_STEPS
    for episode in range(episodes):
        returns.append(_return_of(env, pilot, options.seed + episode, steps))
        progress(episode + 1, episodes)
    return float(np.mean(returns))


def evolve_gymnasium(
    env: Any,
    *,
    seed: int = 1,
    generations: int | None = None,
    episodes: int | None = None,
    threads: int | None = None,
    settings: Mapping[str, Any] | None = None,
    out: str | Path | None = None,
    force: bool = False,
    progress: Progress = lambda generation, total, best: None,
) -> Preset:
    """Evolve a brain for a Gymnasium environment, and return the champion.

    For the whole `Result`, with its statistics and any front or map, call `evolve` with the
    environment object or "gymnasium:ID".

    Args:
        env: An ID or MODULE:ID, which the champion remembers, or an environment.
        generations: The most generations. By default, the run ends within 2 million steps.
        episodes: How many new episodes each individual plays in each generation. By default,
            enough for 400 steps, and at most 8.
        threads: How many worker processes to use if `env` is a name. An environment object always
            runs in this process.
        settings: As for `evolve`. The run stops at the environment's reward threshold, or at
            another `target_fitness`, once that is met in fresh episodes too.
        out: A run file to write during the run, which `resume` can continue.

    Example:
        champion = neurolab.evolve_gymnasium("CartPole-v1", generations=3)
    """
    given = {} if episodes is None else {"world.episodes": episodes}
    result = evolve(
        PREFIX + env if isinstance(env, str) else as_env(env),
        seed=seed,
        generations=generations,
        settings={**given, **(settings or {})},
        threads=threads,
        out=out,
        force=force,
        progress=progress,
    )
    if (result.front or result.map) and not out:
        warnings.warn(
            "evolve_gymnasium returns only the champion. For all of the brains that this search"
            ' keeps, call neurolab.evolve with the environment object or "gymnasium:ID".',
            NeurolabWarning,
            stacklevel=2,
        )
    return result.champion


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
        return as_env(own.counterpart_id, **own.counterpart_options)
    if world.why_not_runnable:
        raise NeurolabError(world.why_not_runnable)
    return world.make()


def _return_of(env: Any, pilot: Policy, seed: int, steps: int) -> float:
    observation, _ = env.reset(seed=seed)
    pilot.reset()
    total = 0.0
    for _ in range(steps):  # for an environment that has no limit of its own
        observation, reward, has_ended, is_cut_off, _ = env.step(pilot(observation))
        total += reward_number(reward)
        if has_ended or is_cut_off:
            break
    return total

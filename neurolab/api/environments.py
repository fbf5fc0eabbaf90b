"""Scoring and evolving in Gymnasium's environments. It needs the `gymnasium` extra."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from neurolab.api.experiments import Options, Source, as_preset, configured
from neurolab.api.policies import Policy, actuators_for, policy
from neurolab.api.search import Search
from neurolab.core.errors import NeurolabError, import_extra
from neurolab.core.seeding import key_for
from neurolab.engine.experiment import Experiment
from neurolab.files.preset import Origin, Preset
from neurolab.worlds import Bench, Lander

_MOST_STEPS = 100_000  # for an environment that has no limit of its own


def gymnasium_return(
    source: Source,
    env: Any = None,
    *,
    episodes: int = 100,
    seed: int = 0,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> float:
    """The mean return from seeds `seed` onwards. `env` is a name or an environment.

    For a lander it defaults to the continuous LunarLander-v3.
    """
    preset, options = as_preset(source), Options.parse({"episodes": episodes, "seed": seed})
    preset.genome()
    if env is None and not isinstance(preset.experiment.world, Lander):
        raise NeurolabError(
            f"only a lander can fly in LunarLander-v3, and this is a {preset.experiment.world.kind}"
        )
    env = _make("LunarLander-v3", continuous=True) if env is None else _make(env)
    pilot, returns = policy(preset, env), []
    for episode in range(options.episodes):
        returns.append(_mean_return(env, pilot, [options.seed + episode]))
        progress(episode + 1, options.episodes)
    return float(np.mean(returns))


def evolve_gymnasium(
    env: Any,
    *,
    seed: int = 1,
    generations: int = 50,
    episodes: int = 3,
    settings: Mapping[str, Any] | None = None,
    progress: Callable[[int, int, float], None] = lambda generation, total, best: None,
) -> Preset:
    """A champion for any environment that observes vectors. `settings` are as for `evolve`.

    Each individual meets `episodes` fresh episodes. `target_fitness` applies to validation.
    """
    env, count = _make(env), Options.parse({"episodes": episodes}).episodes
    if type(env.observation_space).__name__ != "Box":
        raise NeurolabError(f"observations must be vectors (a Box), not {env.observation_space}")
    ports = {
        "sensors": int(np.prod(env.observation_space.shape)),
        "actuators": actuators_for(env.action_space),
    }
    tables = {
        "world": {"kind": Bench.kind, **ports},
        "brain": {"neurons": max(8, ports["actuators"])},
        "optimizer": {"population_size": 40},
        "run": {"validation_episodes": 10},
    }
    name = env.spec.id if env.spec else type(env.unwrapped).__name__
    preset = configured(
        Preset(f"{name} champion", f"Evolved in {name}.", Experiment.parse(tables)),
        settings,
        seed,
        generations,
    )
    run, target = preset.experiment.run, preset.experiment.optimizer.target_fitness

    def mean_return(genes: np.ndarray, purpose: str, generation: int, count: int) -> float:
        # Far from the seeds of tests.
        first = 2**32 + key_for(run.seed, purpose, generation) % 2**48
        return _mean_return(
            env, policy(replace(preset, genes=genes), env), range(first, first + count)
        )

    search, record = Search(preset.experiment), -np.inf
    while search.generation < run.generations and (target is None or record < target):
        genomes, _ = search.step(
            lambda genes: mean_return(genes, "training", search.generation, count)
        )
        validation = mean_return(genomes[0], "validation", 0, run.validation_episodes)
        if validation > record or preset.genes is None:
            record, preset = (
                validation,
                replace(
                    preset,
                    genes=genomes[0].copy(),
                    origin=Origin(seed=run.seed, generation=search.generation),
                ),
            )
        progress(search.generation, run.generations, record)
    return preset


def _make(env: Any, **options: Any) -> Any:
    if not isinstance(env, str):
        return env
    gymnasium = import_extra("gymnasium", "gymnasium")
    try:
        return gymnasium.make(env, **options)
    except gymnasium.error.Error as error:
        raise NeurolabError(f"{env}: {error}") from None


def _mean_return(env: Any, pilot: Policy, seeds: Iterable[int]) -> float:
    returns = []
    for seed in seeds:
        (observation, _), total = env.reset(seed=seed), 0.0
        pilot.reset()
        for _ in range(_MOST_STEPS):
            observation, reward, has_ended, is_cut_off, _ = env.step(pilot(observation))
            total += float(reward)
            if has_ended or is_cut_off:
                break
        returns.append(total)
    return float(np.mean(returns))

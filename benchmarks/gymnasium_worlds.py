"""Gymnasium's environments with default settings, and what a second worker process gains.

Arguments: `solve [SEEDS] [ID ...]` or `workers`. With none, it does both. Solving every environment
with three seeds takes most of an hour of processor time.
"""

import runpy
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import gymnasium
import numpy as np

import neurolab
from benchmarks._measure import describe_machine, race
from neurolab.core.seeding import key_for
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evolution import Evolution
from neurolab.files.champion import champion_preset
from neurolab.files.preset import Preset


class Goal(NamedTuple):
    """The median return that is wanted, and the steps in which to reach it, validation included."""

    reward: float | None  # with None, one seed is run and its return is only reported
    steps: int = 2_000_000


_GOALS = {
    "CartPole-v1": Goal(475),
    "Acrobot-v1": Goal(-100),
    "MountainCarContinuous-v0": Goal(90),
    "Pendulum-v1": Goal(-212),
    "LunarLanderContinuous-v3": Goal(200, 1_000_000),
    "LunarLander-v3": Goal(200),
    "Swimmer-v5": Goal(330, 1_000_000),
    "Hopper-v5": Goal(3000),
    "HalfCheetah-v5": Goal(3000),
    "BipedalWalker-v3": Goal(None),
    "Walker2d-v5": Goal(None),
}
_TEST_EPISODES = 100
_EXPORTED_EPISODES = 3


def solve(seeds: int = 3, names: list[str] | None = None) -> bool:
    """Each champion is judged by Gymnasium's own loop, on its seeds 0 to 99."""
    all_met = True
    for name in names or _GOALS:
        goal, rewards = _GOALS.get(name, Goal(None)), []
        for seed in range(1, 2 if goal.reward is None else seeds + 1):
            champion, account = evolved(name, seed, goal.steps)
            rewards.append(neurolab.gymnasium_return(champion, episodes=_TEST_EPISODES))
            print(f"{name}, seed {seed}: {rewards[-1]:.1f}, after {account}", flush=True)
            if seed == 1:
                all_met &= is_exported_alike(champion, name)
        if goal.reward is not None:
            all_met &= median(rewards) >= goal.reward
            print(f"{name}: median {median(rewards):.1f}, for a goal of {goal.reward}", flush=True)
    return all_met


def evolved(name: str, seed: int, most_steps: int) -> tuple[Preset, str]:
    """Return the champion of a default run that is cut off at `most_steps`, and what it took."""
    preset = neurolab.load(f"gymnasium:{name}")
    preset = preset.with_experiment(preset.experiment.changed({"run.seed": seed}))
    evolution, began, breeding = Evolution.start(preset.experiment), time.perf_counter(), 0
    while not evolution.stopped_by:
        evolution.step()
        if evolution.steps > most_steps:  # this generation came too late to count
            break
        latest = evolution.latest
        breeding += latest.scores.steps + latest.normalising_steps
        champion, steps = champion_preset(preset, evolution.history, None), evolution.steps
    return champion, (
        f"{steps:,} steps, {1 - breeding / steps:.0%} of them in validation, and"
        f" {time.perf_counter() - began:.0f} s (stopped by {evolution.stopped_by or 'the goal'})"
    )


def is_exported_alike(champion: Preset, name: str) -> bool:
    """Exported Python gets raw observations, in the episodes that the laboratory has scored."""
    with tempfile.TemporaryDirectory() as folder:
        neurolab.save(champion, path := Path(folder, "brain.py"))
        brain = runpy.run_path(str(path))["Brain"]()
    exported = 0.0
    for seed in range(_EXPORTED_EPISODES):
        env = gymnasium.make(name)
        (observation, _), is_over = env.reset(seed=seed), False
        brain.reset()
        while not is_over:
            action = np.asarray(brain.step(observation), env.action_space.dtype)[()]
            observation, reward, has_ended, is_cut_off, _ = env.step(action)
            exported += float(reward) / _EXPORTED_EPISODES
            is_over = has_ended or is_cut_off
    episodes = Episodes(np.arange(_EXPORTED_EPISODES, dtype=float)[:, None])
    scored = evaluator_for(champion.experiment).score(champion.genes[None], episodes).fitness[0]
    print(f"{name}: exported Python earns {exported:.6f}, the laboratory {scored:.6f}", flush=True)
    return bool(np.isclose(exported, scored, rtol=1e-9))


def workers() -> bool:
    """A first generation of MountainCarContinuous, on workers that have already started."""
    experiment = neurolab.load("gymnasium:MountainCarContinuous-v0").experiment
    genomes = experiment.network.space.sample(key_for(1, "untrained"), 40)
    one, two = evaluator_for(experiment, 1), evaluator_for(experiment, 2)
    episodes = one.training_episodes(1)
    steps = two.score(genomes, episodes).steps
    rivals = {"one": one, "two": two}
    seconds = race({key: partial(each.score, genomes, episodes) for key, each in rivals.items()}, 3)
    gain = seconds["one"] / seconds["two"]
    print(f"One worker makes {steps / seconds['one']:,.0f} steps a second; two, {gain:.2f}× that")
    return gain >= 1.5


if __name__ == "__main__":
    describe_machine()
    part, *words = sys.argv[1:] or ["both"]
    count = int(words.pop(0)) if words and words[0].isdigit() else 3
    is_met = part == "workers" or solve(count, words)
    is_met &= part == "solve" or workers()
    sys.exit(not is_met)

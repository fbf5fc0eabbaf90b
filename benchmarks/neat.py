"""NEAT: XOR over 100 seeds, its speed beside neat-python's, and the size of a long run.

Times are CPU time on one core.
"""

import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import neat
import numpy as np
import psutil

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core
from benchmarks._neat_peer import config_for
from neurolab.engine.evolution import Evolution
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run.file import RunFile

CASES = [((0, 0), 0), ((0, 1), 1), ((1, 0), 1), ((1, 1), 0)]
# Those of neat-python's own XOR example.
PEER_XOR = {
    "activation_default": "sigmoid",
    "activation_options": "sigmoid",
    "conn_add_prob": 0.5,
    "conn_delete_prob": 0.5,
    "node_add_prob": 0.2,
    "node_delete_prob": 0.2,
    "max_stagnation": 20,
    "bias_mutate_rate": 0.7,
    "bias_replace_rate": 0.1,
    "weight_replace_rate": 0.1,
}
PEER_SEEDS = 10


def cpu_seconds(work: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    began = time.process_time()
    result = work(*arguments)
    return time.process_time() - began, result


def our_xor(seed: int) -> tuple[bool, int, int, int]:
    result = neurolab.evolve("xor", seed=seed, threads=1)
    wiring = result.champion.experiment.network.wiring
    links = len(wiring.connections) + int((wiring.properties["bias"] >= 0).sum())
    return result.reached_target, result.evaluations, len(wiring.neurons) - 1, links


def peer_xor(seed: int) -> tuple[bool, int]:
    """Until one gets all four right, as ours does, or for 300 generations."""
    population, solved = neat.Population(config_for(2, 1, **PEER_XOR), seed=seed), []

    def score(genomes: list[Any], config: Any) -> None:
        for _, genome in genomes:
            network = neat.nn.FeedForwardNetwork.create(genome, config)
            errors = [abs(network.activate(inputs)[0] - wanted) for inputs, wanted in CASES]
            genome.fitness = 4 - sum(error**2 for error in errors)
            solved.append(max(errors) < 0.5)

    while not any(solved) and population.generation < 300:
        population.run(score, 1)
    return any(solved), len(solved)


def xor() -> None:
    our_xor(0)
    times, found = zip(*(cpu_seconds(our_xor, seed) for seed in range(1, 101)), strict=True)
    solved, evaluations, hidden, links = np.array(found).T
    print(
        f"XOR: {solved.sum()} of 100 solved, in a mean of {evaluations.mean():,.0f} evaluations"
        f" (sd {evaluations.std(ddof=1):,.0f}, worst {evaluations.max():,}), with"
        f" {hidden.mean():.2f} hidden neurons and {links.mean():.1f} links"
    )
    theirs, found = zip(*(cpu_seconds(peer_xor, 1 + n) for n in range(PEER_SEEDS)), strict=True)
    solved, spent = np.array(found).T
    ours, when_solved = np.mean(times), np.array(theirs)[solved > 0].mean()
    print(
        f"  neurolab: {ours * 1e3:.0f} ms a run, {1e6 * sum(times) / evaluations.sum():.1f} µs an"
        f" evaluation\n  neat-python: {solved.sum()} of {PEER_SEEDS} solved, those in"
        f" {when_solved:.2f} s, which is {when_solved / ours:.0f}× ours;"
        f" {1e6 * sum(theirs) / spent.sum():.0f} µs an evaluation"
    )


def fly(act: Callable[[Any], Any], start: list[float]) -> tuple[float, int]:
    """The default lander in plain floats, which is quicker than NumPy: its fitness and steps."""
    (x, y, vx, vy, angle, spin), fuel, steps = start, 1.0, 0
    while steps < 500 and y > 0 and abs(x) <= 10 and abs(angle) <= math.pi / 2:
        main, left, right = act(
            (0.3 * x, 0.15 * y, 0.3 * vx, 0.3 * vy, 2 * angle, spin, fuel - 0.5)
        )
        burn, steer = max((main - 0.1) / 0.9, 0) * (fuel > 0), (left - right) * (fuel > 0)
        sin, cos = math.sin(angle), math.cos(angle)
        vx += 0.02 * (2.4 * steer * cos - 17.5 * burn * sin)
        vy += 0.02 * (2.4 * steer * sin + 17.5 * burn * cos - 10)
        spin -= 0.02 * 4.9 * steer
        x, y, angle = x + 0.02 * vx, y + 0.02 * vy, angle + 0.02 * spin
        fuel, steps = max(fuel - 0.02 * (burn + 0.1 * abs(steer)) / 5, 0), steps + 1
    speed = math.hypot(vx, vy)
    landed = y <= 0 and speed <= 1.5 and abs(angle) <= 0.2 and abs(x) <= 2
    miss = speed + 3 * abs(angle) + 0.5 * abs(spin) + math.hypot(x, max(y, 0))
    return 3 * landed + 2 * fuel - miss, steps


def lander(generations: int = 5) -> None:
    """The first generations of each, with breeding, in the same episodes."""
    settings = {"optimizer.kind": "neat", "recurrent": False}
    experiment = neurolab.load("lander").experiment.changed(settings)
    Evolution.start(experiment, threads=1).run(2)
    evolution = Evolution.start(experiment, threads=1)
    ours = cpu_seconds(evolution.run, generations)[0]
    config = config_for(7, 3, activation_default="sigmoid", activation_options="sigmoid")
    population, lengths = neat.Population(config, seed=1), []

    def score(genomes: list[Any], config: Any) -> None:
        episodes = evolution.evaluator.training_episodes(population.generation + 1)
        starts = episodes.starts[:, 1:7].tolist()
        for _, genome in genomes:
            act = neat.nn.FeedForwardNetwork.create(genome, config).activate
            fitness, steps = zip(*(fly(act, start) for start in starts), strict=True)
            genome.fitness = sum(fitness) / len(fitness)
            lengths.extend(steps)

    theirs = cpu_seconds(population.run, score, generations)[0]
    rate, their_rate = evolution.history.statistics["episodes"].sum() / ours, len(lengths) / theirs
    steps = evolution.steps / ours / (sum(lengths) / theirs)
    print(
        f"lander: {rate:,.0f} episodes/s against neat-python's {their_rate:,.0f}, which is"
        f" {rate / their_rate:.0f}×; in steps, {steps:.0f}×"
    )


def long_run(folder: Path) -> None:
    """250,000 evaluations of the lander: once straight through, and once with a kill."""
    command = [sys.executable, "-m", "neurolab"]
    evolve = [*command, "evolve", "lander", "--set", "optimizer.kind=neat", "--threads", "1"]
    evolve += ["--generations", "1667", "--set", "world.episodes=4", "--out"]
    whole, killed, memory = folder / "whole.nlrun", folder / "killed.nlrun", 0
    with psutil.Popen([*evolve, whole], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            memory = max(memory, process.memory_info().rss)
            time.sleep(0.05)
    with subprocess.Popen([*evolve, killed], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None and not (killed.exists() and killed.stat().st_size > 5e6):
            time.sleep(0.05)
        process.kill()
    reached = len(RunFile.open(killed).run.history)
    resumed, history = neurolab.resume(killed, threads=1), RunFile.open(whole).run.history
    is_same = resumed.statistics.tobytes() == history.statistics.tobytes()
    seconds = cpu_seconds(PastGenerations(history).generation, 1600)[0]
    print(
        f"{history.evaluations:,} evaluations: {whole.stat().st_size / 1e6:.0f} MB on disk and"
        f" {memory / 1e6:.0f} MB in memory; generation 1,600 comes back in {seconds:.2f} s\n"
        f"  killed at generation {reached:,} and resumed: {'the same' if is_same else 'OTHER'} bits"
        f"\n  its champion {resumed.test.summary}"
    )


if __name__ == "__main__":
    describe_machine()
    keep_to_one_core()
    xor()
    lander()
    with tempfile.TemporaryDirectory() as temporary:
        long_run(Path(temporary))

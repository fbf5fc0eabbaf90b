"""Landers in LunarLander-v3, and the time to one beside neat-python: `[CAP_SECONDS]`."""

import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import neat
import numpy as np
from gymnasium.envs.box2d.lunar_lander import heuristic

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core
from benchmarks._neat_peer import config_for

ENV = gymnasium.make("LunarLander-v3", continuous=True)


def mean_return(act: Callable[[Any], Any], seeds: range) -> float:
    total = 0.0
    for seed in seeds:
        observation, is_over = ENV.reset(seed=seed)[0], False
        while not is_over:
            observation, reward, has_ended, is_cut_off, _ = ENV.step(
                np.array(act(observation), np.float32)
            )
            total, is_over = total + float(reward), has_ended or is_cut_off
    return total / len(seeds)


def train_neat(cap: float) -> str:
    """One fresh episode for each individual. The clock stops while the best is tested."""
    config = config_for(inputs=8, outputs=2)
    population, seconds, record, leaders = neat.Population(config, seed=1), 0.0, -np.inf, []

    def score(genomes: list[Any], config: Any) -> None:
        seeds = range(10_000 + population.generation, 10_001 + population.generation)
        for _, genome in genomes:
            genome.fitness = mean_return(
                neat.nn.FeedForwardNetwork.create(genome, config).activate, seeds
            )
        leaders.append(max((genome for _, genome in genomes), key=lambda genome: genome.fitness))

    while seconds < cap:
        began = time.perf_counter()
        population.run(score, 1)
        seconds += time.perf_counter() - began
        act = neat.nn.FeedForwardNetwork.create(leaders[-1], config).activate
        if (quick := mean_return(act, range(10))) > 170:
            quick = mean_return(act, range(100))
        if (record := max(record, quick)) >= 200:
            return f"{seconds:.0f} s ({population.generation} generations) to score {record:.0f}"
    return f"not within the cap of {cap:.0f} s; its best scored {record:.0f}"


def main(cap: str = "300") -> None:
    describe_machine()
    keep_to_one_core()
    print(
        f"Gymnasium's heuristic: {mean_return(lambda seen: heuristic(ENV, seen), range(100)):.0f}"
    )
    print(f"lander-champion: {neurolab.gymnasium_return('lander-champion'):.1f}")
    results = [neurolab.evolve("lander", seed=seed, threads=1) for seed in range(1, 11)]
    print(
        "default champions of seeds 1 to 10:",
        *(f"{neurolab.gymnasium_return(result):.0f}" for result in results),
    )
    print(
        f"neurolab: {np.median([result.seconds for result in results]):.1f} s for a whole default"
        " run (median)"
    )
    print("neat-python:", train_neat(float(cap)))


if __name__ == "__main__":
    main(*sys.argv[1:])

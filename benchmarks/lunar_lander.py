"""Landers in LunarLander-v3, and the time to one beside neat-python: `[CAP_SECONDS]`."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import neat
import numpy as np
from gymnasium.envs.box2d.lunar_lander import heuristic

import neurolab
from benchmarks._measure import describe_machine, keep_to_one_core

ENV = gymnasium.make("LunarLander-v3", continuous=True)
NEAT_SETTINGS = {
    "NEAT": "fitness_criterion=max fitness_threshold=1e9 pop_size=150 reset_on_extinction=True"
    " no_fitness_termination=True",
    "DefaultGenome": """num_inputs=8 num_hidden=0 num_outputs=2 feed_forward=True
        initial_connection=full_direct
        activation_default=clamped activation_mutate_rate=0 activation_options=clamped
        aggregation_default=sum aggregation_mutate_rate=0 aggregation_options=sum
        compatibility_disjoint_coefficient=1 compatibility_weight_coefficient=0.5
        conn_add_prob=0.15 conn_delete_prob=0.1 node_add_prob=0.15 node_delete_prob=0.1
        enabled_default=True enabled_mutate_rate=0.01
        enabled_rate_to_true_add=0 enabled_rate_to_false_add=0
        single_structural_mutation=False structural_mutation_surer=default """
    + " ".join(
        f"{gene}_init_mean={mean} {gene}_init_stdev={spread} {gene}_init_type=gaussian"
        f" {gene}_max_value=30 {gene}_min_value=-30"
        f" {gene}_mutate_power={spread / 2} {gene}_mutate_rate={0.8 * spread}"
        f" {gene}_replace_rate={0.05 * spread}"
        for gene, mean, spread in (("bias", 0, 1), ("weight", 0, 1), ("response", 1, 0))
    ),
    "DefaultSpeciesSet": "compatibility_threshold=3",
    "DefaultStagnation": "species_fitness_func=max max_stagnation=15 species_elitism=2",
    "DefaultReproduction": "elitism=2 survival_threshold=0.2 min_species_size=2",
}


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
    with tempfile.TemporaryDirectory() as folder:
        text = "".join(
            f"[{section}]\n" + "\n".join(words.split()) + "\n"
            for section, words in NEAT_SETTINGS.items()
        )
        (path := Path(folder) / "neat.ini").write_text(text)
        config = neat.Config(
            neat.DefaultGenome,
            neat.DefaultReproduction,
            neat.DefaultSpeciesSet,
            neat.DefaultStagnation,
            str(path),
        )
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
        f"Gymnasium's own pilot: {mean_return(lambda seen: heuristic(ENV, seen), range(100)):.0f}"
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

"""What CMA-ES and the evolution strategy cost, in time and on disk: `strategies [PART...]`."""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cma
import numpy as np
from threadpoolctl import threadpool_limits

import neurolab
from benchmarks._measure import describe_machine
from neurolab.core.cancel import Cancel
from neurolab.core.genes import GeneSpace, Part
from neurolab.optimizers.base import Optimizer, Ranking
from neurolab.optimizers.cma_es import CmaEs
from neurolab.optimizers.evolution_strategy import EvolutionStrategy

Stepper = Callable[[int], None]  # runs the generation with this number


def ours(optimizer: Optimizer, genes: int) -> Stepper:
    space = GeneSpace(Part("genes", (genes,)))
    state = optimizer.begin(space, None)

    def step(generation: int) -> None:
        nonlocal state
        population = optimizer.ask(space, state, generation, Cancel())
        fitness = _fitness(population.genomes)
        state = optimizer.tell(state, population, Ranking.of(fitness, fitness))

    return step


def kept_strategy(genes: int) -> Stepper:
    options = {"seed": 1, "verbose": -9, "AdaptSigma": cma.sigma_adaptation.CMAAdaptSigmaCSA}
    strategy = cma.CMAEvolutionStrategy(np.zeros(genes), 0.5, options)

    def step(generation: int) -> None:
        points = strategy.ask()
        strategy.tell(points, (-_fitness(np.array(points))).tolist())

    return step


def _fitness(points: np.ndarray) -> np.ndarray:
    """Score a bowl in the first ten genes, which costs next to nothing."""
    return -((points[:, :10] - 1.0) ** 2).sum(1, dtype=float)


def seconds_a_generation(steppers: list[Stepper], generations: int) -> np.ndarray:
    """Return each one's mean processor time. They take turns, after a generation to warm up."""
    seconds = np.zeros(len(steppers))
    for generation in range(generations + 1):
        for index, step in enumerate(steppers):
            began = time.process_time()
            step(generation)
            seconds[index] += (time.process_time() - began) * (generation > 0)
    return seconds / generations


def cma_cost() -> None:
    for genes, generations in ((10, 100), (136, 100), (400, 60), (1200, 30)):
        steppers = [ours(CmaEs(), genes), kept_strategy(genes)]
        mine, kept = seconds_a_generation(steppers, generations)
        print(f"CMA-ES, {genes:,} genes: {1e3 * mine:.2f} ms, {mine / kept:.2f}× a kept strategy")


def es_cost() -> None:
    sizes = (1_000, 10_000, 100_000)
    seconds = seconds_a_generation([ours(EvolutionStrategy(), genes) for genes in sizes], 20)
    for genes, each in zip(sizes, seconds, strict=True):
        print(f"es, {genes:,} genes: {1e3 * each:.2f} ms, or {1e9 * each / genes:.0f} ns a gene")


def file_sizes() -> None:
    for kind, neurons in (("cma", 30), ("es", 96)):
        with tempfile.TemporaryDirectory() as folder:
            path, settings = Path(folder) / "run.nlrun", {"optimizer.kind": kind}
            settings |= {"neurons": neurons}
            result = neurolab.evolve("lander", generations=30, settings=settings, out=path)
            genes, size = len(result.champion.genome()), path.stat().st_size
            print(f"{kind}, {genes:,} genes, 30 generations: {size / 1e6:.1f} MB")


def large_brain() -> None:
    for seed in (1, 2, 3):
        settings = {"optimizer.kind": "es", "neurons": 96}
        result = neurolab.evolve("lander", seed=seed, generations=150, settings=settings, threads=1)
        print(
            f"es, {len(result.champion.genome()):,} genes, seed {seed}: validation"
            f" {result.statistics['validation'][0]:.1f} at first, and a test fitness of"
            f" {result.test.fitness:.1f} after 150 generations; it {result.test.summary}"
        )


PARTS = {"cma": cma_cost, "es": es_cost, "files": file_sizes, "large": large_brain}

if __name__ == "__main__":
    describe_machine()
    with threadpool_limits(1):
        for name in sys.argv[1:] or PARTS:
            PARTS[name]()

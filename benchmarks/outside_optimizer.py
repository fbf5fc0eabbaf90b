"""pycma, driven from outside through `neurolab.Problem`: whether it lands, and at what cost."""

import time

import cma
import numpy as np
from threadpoolctl import threadpool_limits

import neurolab
from benchmarks._measure import describe_machine
from neurolab.core.cancel import Cancel
from neurolab.engine.evolution import Evolution


def land(seed: int) -> float:
    """Return the share of unseen starts that pycma's mean lands after 150 generations."""
    problem = neurolab.Problem("lander", seed=seed, threads=1)
    options = {"seed": seed, "verbose": -9}
    search = cma.CMAEvolutionStrategy(np.zeros(problem.dimensions), 0.5, options)
    for generation in range(1, 151):
        points = search.ask()
        search.tell(points, (-problem.score(problem.genomes_at(points), generation)).tolist())
    return neurolab.evaluate(problem.preset(problem.genomes_at(search.mean)))["landed"]


def cost(settings: dict[str, object]) -> None:
    """Score each generation of a run again from outside, taking turns with the run itself.

    The run is charged only for scoring its population, and not for breeding or validation.
    """
    problem = neurolab.Problem("lander", settings=settings, threads=1)
    evolution = Evolution.start(neurolab.load("lander").experiment.changed(settings), threads=1)
    evaluator, inside, outside, count = evolution.evaluator, 0.0, 0.0, 0
    for generation in range(1, 101):
        evolution.step()
        assert evolution.latest
        genomes = evolution.latest.population.genomes
        as_given = list(genomes.astype(float))  # an outside optimizer's list of float64 rows
        began = time.process_time()
        expected = evaluator.score(genomes, evaluator.training_episodes(generation), Cancel())
        between = time.process_time()
        fitness = problem.score(as_given, generation)
        inside, outside = inside + between - began, outside + time.process_time() - between
        count += len(genomes)
        assert fitness.tolist() == expected.fitness.tolist()
    print(
        f"batches of {count // 100}: {1e6 * outside / count:.1f} µs a genome,"
        f" {outside / inside:.2f}× its scoring inside evolve"
    )


if __name__ == "__main__":
    describe_machine()
    with threadpool_limits(1):
        print("pycma lands", ", ".join(f"{land(seed):.1%}" for seed in range(1, 6)))
        cost({"optimizer.kind": "cma"})
        cost({})

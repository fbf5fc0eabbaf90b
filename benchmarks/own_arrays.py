"""What a world written with small NumPy arrays costs, beside the same world in plain numbers.

Each side is the whole engine scoring one population, brains included, in processor time.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import neurolab
from benchmarks._array_worlds import PAIRS
from benchmarks._measure import describe_machine, keep_to_one_core, least_seconds
from neurolab.engine.evolution import Evolution

ROUNDS = 9
MOST_TIMES_AS_SLOW = 4


def scorer_of(source: str, path: Path) -> Callable[[], Any]:
    """Compile a world, and return a function that scores its first generation."""
    path.write_text(source)
    experiment = neurolab.load(path).experiment
    evolution = Evolution.start(experiment, threads=1)
    evolution.run(1)
    assert experiment.world.is_compiled, f"{path.name} runs as Python"
    latest = evolution.latest
    return partial(evolution.evaluator.score, latest.population.genomes, latest.episodes)


def cost_of_arrays(name: str, folder: Path) -> float:
    """Time the two forms of a world in turns. Print the times, and return their ratio."""
    scorers = [
        scorer_of(source, folder / f"{name}_{form}.py")
        for source, form in zip(PAIRS[name], ("arrays", "numbers"), strict=True)
    ]
    with_arrays, with_numbers = (score() for score in scorers)
    assert np.array_equal(with_arrays.fitness, with_numbers.fitness), "the two worlds differ"
    rounds = [[least_seconds(score, 1) for score in scorers] for _ in range(ROUNDS)]
    arrays, numbers = np.min(rounds, axis=0) / with_arrays.steps * 1e9
    print(
        f"{name}: {arrays:.0f} ns a step, {arrays / numbers:.1f}× the {numbers:.0f} ns of numbers"
    )
    return float(arrays / numbers)


if __name__ == "__main__":
    describe_machine()
    keep_to_one_core()
    with TemporaryDirectory() as folder:
        ratios = [cost_of_arrays(name, Path(folder)) for name in PAIRS]
    assert max(ratios) <= MOST_TIMES_AS_SLOW

"""What a step of CartPole-v1 costs in an evaluator, beside the bare environment's step.

The bare side is `gymnasium.make`, stepped through the same episodes with actions that are already
chosen. So it pays for no policy. The evaluator runs in this process, as it would in a worker.
"""

import sys
import time
from collections.abc import Callable

import gymnasium

import neurolab
from benchmarks._measure import describe_machine
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evolution import Evolution

_MOST_RATIO = 1.5


def processor_seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def ratio_in(evolution: Evolution, experiment) -> float:
    """Score the latest generation again, by turns with the bare environment."""
    genomes, episodes = evolution.latest.population.genomes, evolution.latest.episodes
    evaluator = evaluator_for(experiment, environment=experiment.world.environment())
    evaluator._is_in_worker = True
    seeds = [int(seed) for seed in episodes.starts[:, 0]] * len(genomes)
    actions = [each.actions[:-1].argmax(1).tolist() for each in evaluator.record(genomes, episodes)]
    env = gymnasium.make("CartPole-v1")

    def step_bare() -> None:
        for seed, episode in zip(seeds, actions, strict=True):
            env.reset(seed=seed)
            for action in episode:
                env.step(action)

    sides = (lambda: evaluator.score(genomes, episodes), step_bare)
    rounds = [[processor_seconds(side) for side in sides] for _ in range(9)]
    ours, bare = map(min, zip(*rounds, strict=True))
    steps = sum(map(len, actions))
    print(
        f"Episodes of {steps / len(seeds):.0f} steps: {1e6 * ours / steps:.1f} µs a step,"
        f" {ours / bare:.2f}× the bare environment's {1e6 * bare / steps:.1f} µs"
    )
    return ours / bare


if __name__ == "__main__":
    describe_machine()
    endless = neurolab.load("gymnasium:CartPole-v1").experiment.changed({"target_fitness": None})
    run, ratios = Evolution.start(endless, threads=1), []
    for generations in (1, 6):  # the first generation's episodes are short
        run.run(generations)
        ratios.append(ratio_in(run, endless))
    sys.exit(max(ratios) > _MOST_RATIO)

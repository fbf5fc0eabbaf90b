"""Checks on fresh episodes that a genome really reaches a run's target.

Many genomes meet the same few validation episodes, so sooner or later one is lucky in them.
"""

import math
from statistics import fmean

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.seeding import key_for
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.base import Evaluator
from neurolab.worlds.capabilities import HasTrials

_EPISODES_AT_ONCE = 50
_STANDARD_ERRORS = 2.0


def confirmed(
    evaluator: Evaluator, genes: np.ndarray, validation: float, number: int, cancel: Cancel
) -> tuple[float, int]:
    """Score a genome again if its validation in generation `number` has reached the target.

    It plays fresh episodes until its mean is clearly above or below the target, or until it has
    played `run.confirming_episodes`. In a world that lists trials, it always plays them all.

    Returns:
        The score to record in place of `validation`, and the number of steps that were simulated.
    """
    run, world = evaluator.experiment.run, evaluator.world
    target = evaluator.experiment.optimizer.target_fitness
    if target is None or not (run.confirming_episodes and validation >= target):
        return validation, 0
    if world.fixed_starts("validation") is not None:  # then there are no fresh episodes
        return validation, 0
    key = key_for(run.seed, "confirming", number)
    if trials := HasTrials.of(world):  # their fitness is combined, and need not be a mean
        rounds = Episodes(trials.starts_in_rounds("validation", key, run.confirming_episodes))
        scores = evaluator.score(genes[None], rounds, cancel)
        return float(scores.fitness[0]), scores.steps
    starts = world.starts(key, run.confirming_episodes)
    found, steps = list[float](), 0
    for first in range(0, len(starts), _EPISODES_AT_ONCE):
        episodes = Episodes(starts[first : first + _EPISODES_AT_ONCE])
        scores = evaluator.score_each(genes[None], episodes, cancel)
        found, steps = found + scores.fitness[0].tolist(), steps + scores.steps
        if not np.isfinite(found).all():
            return sum(found), steps
        mean = fmean(found)
        error = math.sqrt(math.fsum((each - mean) * (each - mean) for each in found)) / len(found)
        if abs(mean - target) >= _STANDARD_ERRORS * error:
            break
    return mean, steps

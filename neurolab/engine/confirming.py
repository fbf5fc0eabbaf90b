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

_EPISODES_AT_ONCE = 50
_STANDARD_ERRORS = 2.0


def confirmed(
    evaluator: Evaluator, genes: np.ndarray, validation: float, number: int, cancel: Cancel
) -> tuple[float, int]:
    """Score a genome again if its validation in generation `number` has reached the target.

    It plays fresh episodes until its mean is clearly above or below the target, or until it has
    played `run.confirming_episodes`.

    Returns:
        The score to record in place of `validation`, and the number of steps that were simulated.
    """
    run, world = evaluator.experiment.run, evaluator.world
    target = evaluator.experiment.optimizer.target_fitness
    is_due = run.confirming_episodes and target is not None and validation >= target
    if not is_due or world.fixed_starts("validation") is not None:  # then there are no fresh ones
        return validation, 0
    assert target is not None
    starts = world.starts(key_for(run.seed, "confirming", number), run.confirming_episodes)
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

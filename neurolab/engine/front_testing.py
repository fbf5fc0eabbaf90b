"""Scoring the brains of a Pareto front on test episodes, which they were not bred on."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.front import Front
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.repeats import find_repeats

_MOST_GENERATIONS = 16  # testing a whole front costs no more episodes than so many generations


@dataclass(frozen=True, eq=False)
class FrontScores:
    """How the brains of a front did in the test episodes, in the front's own order."""

    points: np.ndarray  # (brains, objectives)
    success: np.ndarray
    episodes: int
    basis: str  # such as "in 1,000 episodes that it never met"

    def figures(self, front: Front) -> dict[str, Any]:
        return {
            "front_test": front.by_name(self.points),
            "front_test_success": self.success.tolist(),
            "front_test_episodes": self.episodes,
            "front_test_basis": self.basis,
        }


def assess_front(
    evaluator: Evaluator, front: Front, cancel: Cancel | None = None, only: int | None = None
) -> FrontScores:
    """Score every brain of a front in the test episodes, or `only` the one with that index."""
    world, task = evaluator.world, evaluator.experiment.task
    count = min(world.test_episodes, _MOST_GENERATIONS * len(evaluator.training_episodes(1)))
    episodes = evaluator.test_episodes(count)
    genomes = front.genomes if only is None else front.genomes[only : only + 1]
    basis = task.tested_in(len(episodes))
    if not len(genomes):
        return FrontScores(front.points, front.success, len(episodes), basis)
    if task.tests_are_unseen and (repeats := find_repeats(evaluator, genomes[0], count, 0, cancel)):
        basis = f"in {repeats.describe(len(episodes))}"
    scores = evaluator.score(genomes, episodes, cancel)
    points = scores.measured(front.objectives)
    return FrontScores(points, evaluator.successes(scores), len(episodes), basis)

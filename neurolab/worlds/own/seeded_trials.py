"""What a user's world gains by listing trials."""

from typing import ClassVar

import numpy as np

from neurolab.core.seeding import uniform
from neurolab.core.trials import TrialPlan
from neurolab.worlds.capabilities import HasTrials
from neurolab.worlds.own.kernels import SEED_HALF
from neurolab.worlds.own.outline import Outline


class SeededTrials(HasTrials):
    """A second base class for a user's world that lists trials.

    An episode's trial is its seed modulo the number of trials. So a seed still says everything
    about a start, and the code that plays, draws and compares episodes needs nothing more.
    """

    outline: ClassVar[Outline]

    @property
    def trial_plan(self) -> TrialPlan:
        assert self.outline.trials
        return self.outline.trials

    def starts_of_trials(self, numbers: np.ndarray, key: int) -> np.ndarray:
        total = len(self.trial_plan.rows)
        multiples = uniform(key, len(numbers), 1)[:, 0] * (SEED_HALF**2 // total - 1)
        seeds = multiples.astype(np.int64) * total + numbers
        starts = np.zeros((len(numbers), self.state_rows), np.float32)
        starts[:, -3], starts[:, -2] = np.divmod(seeds, SEED_HALF)
        return starts

    def trial_numbers(self, starts: np.ndarray) -> np.ndarray:
        high, low = starts[:, -3:-1].astype(np.int64).T
        return (high * SEED_HALF + low) % len(self.trial_plan.rows)

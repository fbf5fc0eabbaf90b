"""The optional interface of worlds whose episodes follow a fixed list of trials."""

from abc import abstractmethod
from collections.abc import Mapping

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.trials import TrialPlan
from neurolab.worlds.base import Purpose
from neurolab.worlds.capabilities.tasks import Task

_MOST_EPISODES = 100_000  # of one genome in a generation


class HasTrials(Task):
    """An interface for worlds that list their trials.

    Episodes come in rounds, each of which plays every trial once, in order. The setting `episodes`
    is the number of rounds in a generation. Test trials neither breed nor choose a champion.
    """

    why_not = "world lists no trials. Give a world of your own a list called `trials`."

    @property
    @abstractmethod
    def trial_plan(self) -> TrialPlan: ...

    @abstractmethod
    def starts_of_trials(self, numbers: np.ndarray, key: int) -> np.ndarray:
        """Return a start for each of these trials. The key decides whatever is left to chance."""

    @abstractmethod
    def trial_numbers(self, starts: np.ndarray) -> np.ndarray:
        """Return the number of the trial that each start plays."""

    @property
    def rounds_differ(self) -> bool:
        """Whether a second round could give other scores than the first."""
        return self.trial_plan.may_use_chance or self.episodes > 1

    def starts_in_rounds(self, purpose: Purpose, key: int, at_least: int) -> np.ndarray:
        """Return starts for the fewest whole rounds that have `at_least` episodes."""
        plan = self.trial_plan
        numbers = plan.test_numbers if purpose == "test" else plan.training_numbers
        return self.starts_of_trials(np.tile(numbers, -(-at_least // len(numbers))), key)

    def starts(self, key: int, count: int) -> np.ndarray:
        return self.starts_in_rounds("training", key, count)[:count]

    def fixed_starts(self, purpose: Purpose) -> np.ndarray | None:
        return None if self.rounds_differ else self.starts_in_rounds(purpose, 0, 1)

    @property
    def episodes_in_training(self) -> int:
        return self.episodes * len(self.trial_plan.training)

    def check(self) -> None:
        super().check()
        if self.episodes_in_training > _MOST_EPISODES:
            raise NeurolabError(
                f"world.episodes: playing each of {len(self.trial_plan.training):,} trials"
                f" {self.episodes:,} times passes the limit of {_MOST_EPISODES:,} episodes"
            )

    @property
    def validates_on_training(self) -> bool:
        return not self.rounds_differ

    @property
    def tests_are_unseen(self) -> bool:
        return not self.trial_plan.seen_in_test

    def episodes_name(self, purpose: Purpose) -> str:
        name = self._trials_name(purpose)
        return f"episodes of the {name}" if self.rounds_differ else name

    def describe_test(self, episodes: int) -> str:
        return self.describe_episodes("test", episodes)

    def describe_episodes(self, purpose: Purpose, episodes: int) -> str:
        """Say what was played, as in "6 training trials" or "60 episodes of 6 test trials"."""
        plan, name = self.trial_plan, self._trials_name(purpose)
        count = len(plan.test_numbers if purpose == "test" else plan.training)
        trials = f"{count:,} {name.replace('trials', 'trial', 1) if count == 1 else name}"
        return trials if episodes == count else f"{episodes:,} episodes of {trials}"

    def tested_in(self, episodes: int, noun: str = "episode", link: str = "in") -> str:
        history = " that it never met" if self.tests_are_unseen else ""
        return f"{link} {self.describe_test(episodes)}{history}"

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        return f"{self.describe_scores(measures)} {self.tested_in(episodes)}"

    def _trials_name(self, purpose: Purpose) -> str:
        plan = self.trial_plan
        if purpose != "test" or plan.seen_in_test == len(plan.test_numbers):
            return "training trials"
        if plan.seen_in_test:
            return f"test trials ({plan.seen_in_test:,} also among the training trials)"
        return "test trials"

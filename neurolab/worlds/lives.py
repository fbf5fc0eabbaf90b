"""What the worlds for learning share: lives with random events, and a reward that is reported."""

import math
from collections.abc import Mapping
from typing import ClassVar

import numpy as np

from neurolab.core.seeding import uniform, uniform_at
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import Outcome
from neurolab.core.trajectory import Axis, Trajectory
from neurolab.jit.kernels import inline
from neurolab.jit.lanes import WIDTH
from neurolab.jit.rows import Rows, numbers_of
from neurolab.worlds.base import CompiledWorld
from neurolab.worlds.capabilities import Headline, Pokable, Rewarded, Task

TIME_UNIT = "steps"
_SEEDS = 2**24  # float32 counts no further
_MOST_REPEATING_LIVES = 10_000  # with no more than these, a run meets many of the test's lives


@inline
def draw(seed: Rows, position: Rows, drawn: Rows) -> None:
    """Set each lane of `drawn` to the number in [0, 1) at that position of its life's sequence."""
    seeds, positions, numbers = numbers_of(seed), numbers_of(position), numbers_of(drawn)
    for lane in range(WIDTH):
        # Sixteen bits, so that neither float32 nor a product with a count can round it up.
        numbers[lane] = int(uniform_at(int(seeds[lane]), int(positions[lane])) * 2**16) / 2**16


def draws_of(seed: float, count: int) -> np.ndarray:
    """Return the first numbers that `draw` gives in the life with this seed."""
    return np.floor(uniform(int(seed), count) * 2**16) / 2**16


def seeds_of_lives(key: int, count: int) -> np.ndarray:
    return np.floor(_SEEDS * uniform(key, count))


class RewardWeights(Settings):
    """The one term of a life's fitness."""

    reward: float = setting(1.0, "The weight of the reward that a life collects.", 0.001, 100)


class LearningTask(CompiledWorld, Task, Pokable, Rewarded):
    """A world in which what pays cannot be known at birth. Its state has a row called `earned`."""

    fitness_weights = RewardWeights
    success = "solved"
    shows_ghosts = False
    reward_format: ClassVar[str]

    @property
    def possible_lives(self) -> float:
        """How many different lives the world can draw, or infinity if they are countless."""
        return math.inf

    @property
    def tests_are_unseen(self) -> bool:
        return self.possible_lives > _MOST_REPEATING_LIVES

    def rewards(self, trajectory: Trajectory) -> np.ndarray:
        return trajectory["earned"]

    def timeline(self, trajectory: Trajectory) -> Axis:
        return Axis("step", "", np.arange(len(trajectory)))

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        return Outcome(f"Reward {results['reward']:{self.reward_format}}", results["solved"] > 0)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        return Headline(f"Reward {scores['reward']:{self.reward_format}}", self._lives(episodes))

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        reward = f"{measures['reward']:{self.reward_format}}"
        return f"collects a reward of {reward} {self._lives(episodes)}"

    def _lives(self, count: int) -> str:
        lives = "life" if count == 1 else "lives"
        if self.tests_are_unseen:
            return f"in {count:,} unseen {lives}"
        if self.possible_lives == 1:
            return "in this world's one life, which training uses too"
        return f"in {count:,} {lives}, drawn from the same {self.possible_lives:,} as in training"

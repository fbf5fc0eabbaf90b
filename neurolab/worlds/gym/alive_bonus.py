"""Measures the reward that an environment pays for merely staying alive."""

from typing import Any

import numpy as np

from neurolab.worlds.gym.actions import Actions
from neurolab.worlds.gym.survey import reward_number

_RESETS = 16
_LARGEST = 1e6  # the most that `run.step_cost` can be


def alive_bonus(env: Any) -> float:
    """Return the least that a first step with the middle action earns, or 0 if any earns nothing.

    A search that counts this reward learns to stand still, and seldom finds out how to move.
    """
    actions, least = Actions(env.action_space), _LARGEST
    for seed in range(_RESETS):
        try:
            env.reset(seed=seed)
            _, reward, has_ended, *_ = env.step(actions.action(np.full(actions.size, 0.5)))
            reward = reward_number(reward)
        except Exception:  # a run meets the same mistake, and reports it with its line
            return 0.0
        if has_ended or not reward > 0:
            return 0.0
        least = min(least, reward)
    return least

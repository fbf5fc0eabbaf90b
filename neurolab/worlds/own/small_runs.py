"""The size of a default run in a world that is not compiled, and so is far slower.

The rule reads only the class, and never a clock, so one seed gives one run on every computer.
"""

from typing import Any

from neurolab.worlds.own.base import World

_STEPS_PER_INDIVIDUAL = 600  # in one generation, if its episodes all last as long as they may
_FEWEST_EPISODES, _MOST_EPISODES = 2, 8  # with only one, a lucky start would decide the ranking


def small_run_tables() -> dict[str, Any]:
    """Return preset tables for a small run, which suits a slow world that is not compiled."""
    return {
        "optimizer": {"population_size": 30},
        "run": {"generations": 30, "validation_episodes": 8},
    }


def small_run_episodes(steps: int) -> int:
    """Return how many episodes score each individual, given all the agents' steps in one."""
    return min(max(_STEPS_PER_INDIVIDUAL // steps, _FEWEST_EPISODES), _MOST_EPISODES)


def states_episodes(world: type[World]) -> bool:
    """Return whether a user's class sets its own number of episodes, which is then kept."""
    return any("episodes" in vars(each) for each in world.__mro__ if each is not World)

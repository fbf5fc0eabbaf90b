"""The brain, search and run with which a Gymnasium environment opens.

They follow from its spaces, its episode limit and its first rewards, and never from its name.
`benchmarks/gymnasium_worlds.py` measures them.
"""

import math
from typing import Any

from neurolab.brains.shortcut import Shortcut
from neurolab.optimizers.cma_es import MAX_GENES
from neurolab.worlds.gym import Gymnasium
from neurolab.worlds.gym.alive_bonus import alive_bonus

_STEPS_PER_INDIVIDUAL = 400  # one short episode says too little about a brain
_MOST_EPISODES = 8
_POPULATION, _PARENTS = 32, 8
# Playing 16 for every 5 × 32 in training keeps validation near a tenth of the steps.
_VALIDATIONS_PER_EPISODE, _VALIDATE_EVERY = 16, 5
_LEAST_SPREAD, _MOST_SPREAD = 0.03, 3.0
_BONUS_REMOVED = 0.9  # not all, or a task that pays only for survival would pay nothing


def default_tables(world: Gymnasium, env: Any) -> dict[str, dict[str, Any]]:
    """Return an experiment's tables for a world, and for the environment that it describes."""
    brain, spread = Shortcut(), first_spread(world.sensors)
    episodes = min(math.ceil(_STEPS_PER_INDIVIDUAL / world.steps), _MOST_EPISODES)
    search = {"kind": "cma", "parents": _PARENTS, "mirrored": True, "validate_mean": True}
    if len(brain.connect(world.ports).space.variable) > MAX_GENES:
        search = {"kind": "es", "learning_rate": spread / 2}
    return {
        "world": world.table() | {"episodes": episodes},
        "brain": brain.table(),
        "optimizer": search
        | {"population_size": _POPULATION, "step_size": spread, "target_fitness": world.target},
        "run": {
            "generations": 500,
            "max_steps": 2_000_000,
            "validation_episodes": _VALIDATIONS_PER_EPISODE * episodes,
            "validate_every": _VALIDATE_EVERY,
            "validate_first": 2,
            "confirming_episodes": 150,
            "step_cost": _two_digits(_BONUS_REMOVED * alive_bonus(env)),
        },
    }


def first_spread(sensors: int) -> float:
    """Return the search's first spread, which falls as the number of sensors grows.

    Tasks with few sensors, such as swinging a pendulum up, need bold and curved policies. A body
    with many sensors is thrown about by those, and needs nearly linear ones with small weights.
    The rule was fitted to Gymnasium's tasks, and is not derived.
    """
    return _two_digits(min(max((5.5 / sensors) ** 2.5, _LEAST_SPREAD), _MOST_SPREAD))


def _two_digits(number: float) -> float:
    return float(f"{number:.2g}")

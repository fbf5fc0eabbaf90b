"""Gymnasium's environments. Only running one needs the `gymnasium` extra."""

from neurolab.worlds.gym.environment import GymEnvironment
from neurolab.worlds.gym.world import Gymnasium

__all__ = ["GymEnvironment", "Gymnasium"]

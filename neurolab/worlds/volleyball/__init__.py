"""Slime volleyball, a game for two brains."""

from neurolab.worlds.volleyball.world import Volleyball as Volleyball

"""A maze in which the reward moves from arm to arm."""

from neurolab.worlds.t_maze.world import TMaze

__all__ = ["TMaze"]

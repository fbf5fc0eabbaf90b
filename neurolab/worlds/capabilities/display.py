"""Capabilities that add ways to show an episode: phases, films and miniatures."""

from abc import abstractmethod
from itertools import groupby
from typing import ClassVar

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.film import Film
from neurolab.core.shapes import Dots, Line, Polygon, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.base import World
from neurolab.worlds.burns import PHASES, phases_of
from neurolab.worlds.capabilities.base import Capability


class Phased(Capability):
    """An episode divides into named phases, such as stance and swing."""

    why_not = "has no phases"

    phased_part: ClassVar[str]  # the part that has the phases, such as "leg"
    phase_names: ClassVar[tuple[str, ...]]  # at most three

    @abstractmethod
    def phases(self, trajectory: Trajectory) -> np.ndarray:
        """Return an index into `phase_names` for each frame."""

    def phase_sequence(self, trajectory: Trajectory) -> list[str]:
        """Return the phases' names in the order in which they occur, once for each stretch."""
        return [self.phase_names[phase] for phase, _ in groupby(self.phases(trajectory))]


class Powered(Phased):
    """The body has engines, so its phases are burning and coasting."""

    why_not = "has no engines"
    phased_part = "engine"
    phase_names = PHASES

    @abstractmethod
    def effort(self, trajectory: Trajectory) -> np.ndarray:
        """Return how hard the body is working in each frame, from 0 to 1."""

    def phases(self, trajectory: Trajectory) -> np.ndarray:
        return phases_of(self.effort(trajectory))


def effort_in(world: World, trajectory: Trajectory) -> np.ndarray | None:
    powered = Powered.of(world)
    return powered.effort(trajectory) if powered else None


class Filmed(Capability):
    """An outside library draws the world, in a worker process, after the episode."""

    why_not = "takes no pictures of itself"

    @abstractmethod
    def film(self, start: np.ndarray, trajectory: Trajectory, cancel: Cancel) -> Film | None:
        """Film a replay of the trajectory's actions, or return None if that cannot be done."""


class Miniature(Capability):
    """The world draws a whole generation at once.

    Other worlds' tiles are drawn one by one, by `scene`.
    """

    why_not = "has no miniature"

    @abstractmethod
    def miniature_scenery(self) -> Scene:
        """Return the background and the view that every tile shares."""

    @abstractmethod
    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        """Return the moving shapes. Each has one copy, or one dot, for each individual."""

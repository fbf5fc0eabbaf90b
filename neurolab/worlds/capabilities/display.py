"""Optional interfaces by which a world adds ways to show its episodes."""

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
    """An interface for worlds whose episodes divide into named phases, such as stance and swing."""

    why_not = "has no phases"

    phased_part: ClassVar[str]  # the part that has the phases, such as "leg"
    phase_names: ClassVar[tuple[str, ...]]  # at most three

    @abstractmethod
    def phases(self, trajectory: Trajectory) -> np.ndarray:
        """Return an index into `phase_names` for each frame."""

    def phase_sequence(self, trajectory: Trajectory) -> list[str]:
        """Return the names of the phases that an episode goes through, in order.

        Consecutive frames in the same phase give one entry.
        """
        return [self.phase_names[phase] for phase, _ in groupby(self.phases(trajectory))]


class Powered(Phased):
    """An interface for worlds whose body has engines, such as the lander.

    The world implements `effort`, which gives the thrust in each frame. From that, this class
    labels each frame as coasting, burning, or cut (after the last burn).
    """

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


class Rewarded(Capability):
    """An interface for worlds that reward or punish at particular moments of an episode."""

    why_not = "gives no rewards during an episode"

    @abstractmethod
    def rewards(self, trajectory: Trajectory) -> np.ndarray:
        """Return what was earned in each frame, which is negative for a punishment."""


class Filmed(Capability):
    """An interface for worlds whose episodes are rendered as video by an outside library.

    The rendering is done in a worker process, after the episode.
    """

    why_not = "takes no pictures of itself"

    @property
    def films_in_this_process(self) -> bool:
        """Whether the pictures come from an object that no worker can be sent."""
        return False

    @abstractmethod
    def film(self, start: np.ndarray, trajectory: Trajectory, cancel: Cancel) -> Film | None:
        """Film a replay of the trajectory's actions, or return None if that cannot be done."""


class Miniature(Capability):
    """An interface for worlds that can draw small pictures of a whole population in one call.

    Each individual's picture is one tile of a grid.

    Other worlds' tiles are drawn one by one, by `scene`.
    """

    why_not = "has no miniature"

    @abstractmethod
    def miniature_scenery(self) -> Scene:
        """Return the background and the view that all individuals' small pictures share."""

    @abstractmethod
    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        """Return the moving shapes of all individuals' small pictures at one frame.

        Each shape has one copy, or one dot, for each individual.
        """

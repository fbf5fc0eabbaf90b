"""The interface between the drawing board and a world whose body is drawn by hand."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar, NamedTuple

import numpy as np

from neurolab.core.shapes import Scene
from neurolab.core.trajectory import Trajectory
from neurolab.worlds.base import World

Place = tuple[float, float]
Changes = dict[str, Any]  # to the world's settings; empty if an edit does nothing


class Tool(NamedTuple):
    """A tool of the drawing board, which decides what a click or a drag does."""

    name: str
    icon: str  # a name in Material Design Icons
    hint: str
    shows_notes: bool = True  # whether the tool's view shows the body, to which the notes point


class Part(NamedTuple):
    """A part of a drawing that can be selected, such as the third joint."""

    kind: str
    at: int

    @property
    def name(self) -> str:
        return f"{self.kind.capitalize()} {self.at + 1}"


class Stroke(NamedTuple):
    """A drag of the mouse. In a click, both ends are the same."""

    start: Place
    end: Place
    reach: float  # how near the mouse must be to a part to pick it


class Property(NamedTuple):
    """A number or a switch of one part, which the user can edit."""

    name: str
    label: str
    value: float | bool
    limits: tuple[float, float] = (0, 1)
    step: float = 1
    unit: str = ""


class Note(NamedTuple):
    """A reason why the drawing cannot run yet, and the place to point at."""

    text: str
    place: Place | None


class Sketch(ABC):
    """An interface through which the drawing board shows and edits a world's hand-drawn body.

    The body may be unfinished.

    A sketch is immutable: each edit returns `Changes` to the world's settings.

    An impossible edit raises NeurolabError, which says what to do instead.
    """

    tools: ClassVar[tuple[Tool, ...]]
    operations: ClassVar[dict[str, str]]  # each whole-body operation's name and description
    resting_action: ClassVar[float]  # the output at which an actuator neither pulls nor pushes

    @property
    @abstractmethod
    def notes(self) -> list[Note]:
        """The reasons why the body cannot run yet. The list is empty once it can."""

    @property
    @abstractmethod
    def summary(self) -> str:
        """The numbers of the body's parts, in a few words."""

    @abstractmethod
    def body(self) -> Changes:
        """Return the changes that would give another world this body."""

    @abstractmethod
    def blank(self) -> Changes: ...

    @abstractmethod
    def scene(self, tool: str, marked: tuple[Part, ...] = ()) -> Scene: ...

    @abstractmethod
    def part_at(self, tool: str, place: Place, reach: float) -> Part | None:
        """Return the part within `reach` of a place that this tool would pick up, if any."""

    @abstractmethod
    def stroked(self, tool: str, stroke: Stroke) -> Changes: ...

    @abstractmethod
    def selected_after(self, tool: str, stroke: Stroke) -> Part | None:
        """Return the part to select after a stroke.

        Call this on the sketch that the stroke made.
        """

    @abstractmethod
    def without(self, part: Part) -> Changes:
        """Return the changes that delete a part, and everything attached to it."""

    @abstractmethod
    def operated(self, operation: str) -> Changes: ...

    @abstractmethod
    def properties(self, part: Part) -> list[Property]: ...

    @abstractmethod
    def with_property(self, part: Part, name: str, value: float | bool) -> Changes: ...

    @abstractmethod
    def dropped(self) -> tuple[World, np.ndarray]:
        """Return a world and an initial state for trying out the body by dropping it.

        The body starts just above the ground, and nothing ends the trial.
        """

    @abstractmethod
    def dropped_scene(self, trajectory: Trajectory, frame: int) -> Scene:
        """Draw a frame of the dropped body. The scene's handles are the actuators, in order."""

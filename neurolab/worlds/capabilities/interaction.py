"""Capabilities that let a person fly, poke, edit or draw in a world."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from neurolab.core.keyboard import Keyboard
from neurolab.core.trajectory import Poke, Trajectory
from neurolab.worlds.capabilities.base import Capability
from neurolab.worlds.sketch import Sketch


class Flyable(Capability):
    """A person can take the brain's place, with the keyboard."""

    why_not = "cannot be flown by hand"

    @property
    @abstractmethod
    def keyboard_controls(self) -> Keyboard:
        """The keys that drive each actuator."""


class Pokable(Capability):
    """A person can disturb a replay with the mouse. The brain's score does not change."""

    why_not = "cannot be poked"

    poking_hint: ClassVar[str]

    @abstractmethod
    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        """Return the changes of state from dragging a handle to (x, y), or from a click there."""


class Editable(Capability):
    """A person can change the world itself by clicking and dragging in its picture."""

    why_not = "cannot be edited in its picture"

    editing_hint: ClassVar[str]

    @property
    def brushes(self) -> tuple[str, ...]:
        """The kinds of thing that a click can add, where there is a choice."""
        return ()

    @abstractmethod
    def edited(
        self, handle: int | None, place: tuple[float, float] | None, brush: int = 0
    ) -> dict[str, Any]:
        """Return the settings that change when a handle is added, moved or deleted.

        A `handle` of None adds one, and a `place` of None deletes one. `brush` is the index in
        `brushes` of the kind of thing to add.
        """

    def name_edited_part(self, changes: dict[str, Any]) -> str:
        """Return the noun for what an edit changed, as in the menu entry "Undo Move Point"."""
        return "Point"

    def brush_draws_lines(self, brush: int) -> bool:
        """Return whether the brush adds by a drag, through `with_line`, and not by a click."""
        return False

    def with_line(
        self, start: tuple[float, float], end: tuple[float, float], brush: int = 0
    ) -> dict[str, Any]:
        """Return the settings that change when a line is drawn. Its ends snap to nearby handles."""
        raise NotImplementedError


class Drawable(Capability):
    """A person can draw the body from nothing, actuators included, on the drawing board."""

    why_not = "has no body to draw"

    @abstractmethod
    def sketch(self) -> Sketch: ...

    @abstractmethod
    def actuator_lines(self, trajectory: Trajectory, frame: int) -> np.ndarray:
        """Return where each actuator is drawn, so that it can be clicked: (actuators, 2, 2)."""

"""Optional interfaces that let a person steer, disturb, edit or draw in a world."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from neurolab.core.keyboard import Keyboard
from neurolab.core.trajectory import Poke, Trajectory
from neurolab.worlds.capabilities.base import Capability
from neurolab.worlds.sketch import Sketch


class Flyable(Capability):
    """An interface for worlds in which a person can take the brain's place, with the keyboard."""

    why_not = "cannot be flown by hand"

    @property
    @abstractmethod
    def keyboard_controls(self) -> Keyboard:
        """The keys that drive each actuator."""


class Pokable(Capability):
    """An interface for worlds in which a person can disturb a replay with the mouse.

    The brain's score does not change.
    """

    why_not = "cannot be poked"

    poking_hint: ClassVar[str]

    @abstractmethod
    def poked(
        self, trajectory: Trajectory, frame: int, handle: int | None, x: float, y: float
    ) -> list[Poke]:
        """Return the changes to state variables that a click or a drag to (x, y) causes.

        `handle` is the index of the picture's draggable point that was moved, or None for a click.
        """


class Editable(Capability):
    """An interface for worlds that a person can edit by clicking and dragging in their picture."""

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

        A handle is a point of the picture that can be dragged, such as the end of a wall.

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
    """An interface for worlds whose body and actuators a person can draw on the drawing board."""

    why_not = "has no body to draw"

    @abstractmethod
    def sketch(self) -> Sketch: ...

    @abstractmethod
    def actuator_lines(self, trajectory: Trajectory, frame: int) -> np.ndarray:
        """Return where each actuator is drawn, so that it can be clicked: (actuators, 2, 2)."""

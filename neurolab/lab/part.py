"""The protocol of the lab's parts, which `Lab` opens, ticks and closes in one fixed order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol


class LabPart(Protocol):
    """A part of the window's model. Inherit from it, and override only the methods you need."""

    # A failure in `tick` usually recurs at every frame, so it is reported only once. A part whose
    # background jobs are each requested by the user sets this, to have every refusal reported.
    reports_every_refusal: bool = False

    def open(self) -> None:
        """Start afresh, because another document has just been opened."""
        return

    def tick(self, seconds: float) -> None:
        """Advance by one frame of the window, which lasted `seconds`. This must not block."""
        return

    def close(self) -> None:
        """Stop all background work, because the window is closing."""
        return


@dataclass
class EachTick(LabPart):
    """A part that only calls a function at every frame, for work that involves several parts."""

    work: Callable[[], None]

    def tick(self, seconds: float) -> None:
        self.work()

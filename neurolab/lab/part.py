"""The protocol of the lab's parts, which `Lab` opens, ticks and closes in one fixed order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

# JSON values, with experiments and arrays among them. None of these may be changed in place later.
PartState = dict[str, Any]


class StoredPart(Protocol):
    """Something that is saved with the open work. It is stored only if it sets `stored_as`."""

    stored_as: str = ""  # its key in the work's file
    stores_brains: bool = False  # if so, it is restored only once kernels can run

    @property
    def work_summary(self) -> str:
        """A few words for what the user has made in this part, such as "3 pins", or ""."""
        return ""

    @property
    def holds_work(self) -> bool:
        """Whether this part alone makes the open work worth keeping."""
        return bool(self.work_summary)

    def stored_state(self) -> PartState:
        """Return what to store. This is called at every frame, so it must be quick."""
        return {}

    def restore_state(self, state: PartState) -> None:
        """Take back a stored state, whose lists are now tuples. This must run no untrusted code."""
        return


class LabPart(StoredPart, Protocol):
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

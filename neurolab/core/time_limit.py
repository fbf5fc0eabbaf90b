"""The window asks for each scene within a time limit, so that a slow world cannot freeze it."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass
class TimeLimit:
    """A deadline, and whether any work was left unfinished because of it."""

    deadline: float  # by `time.monotonic`
    was_reached: bool = False


_limit: ContextVar[TimeLimit | None] = ContextVar("limit", default=None)


@contextmanager
def time_limit(seconds: float) -> Iterator[TimeLimit]:
    """Let a world that is slow to reach a frame return the nearest frame that it has.

    If the limit `was_reached`, ask for the same scene again. The world keeps the progress that it
    has made towards that frame, so it gets there after some calls.
    """
    token = _limit.set(limit := TimeLimit(time.monotonic() + seconds))
    try:
        yield limit
    finally:
        _limit.reset(token)


def give_up_if_late() -> bool:
    """Return whether the deadline has passed, and if so record that the work is unfinished."""
    limit = _limit.get()
    if limit is None or time.monotonic() < limit.deadline:
        return False
    limit.was_reached = True
    return True

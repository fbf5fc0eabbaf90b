"""Asking for a scene within a time limit, so that a slow world cannot freeze the window."""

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

    If the limit `was_reached`, ask for the scene again. The world goes on from where it stopped.
    """
    token = _limit.set(limit := TimeLimit(time.monotonic() + seconds))
    try:
        yield limit
    finally:
        _limit.reset(token)


def is_out_of_time() -> bool:
    """Return whether the caller must leave its work unfinished. Without a limit, it never must."""
    limit = _limit.get()
    if limit is None or time.monotonic() < limit.deadline:
        return False
    limit.was_reached = True
    return True

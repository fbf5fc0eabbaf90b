"""Holds the environment object that a caller has passed to one of the API's functions.

An experiment is rebuilt from its tables whenever a setting changes, and no table can hold an
object. So for the length of the call, every Gymnasium world finds the object here.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_given: ContextVar[Any] = ContextVar("given_env", default=None)


def given_env() -> Any:
    """Return the environment that replaces each Gymnasium world's own, or None."""
    return _given.get()


@contextmanager
def playing_in(env: Any) -> Iterator[None]:
    token = _given.set(env)
    try:
        yield
    finally:
        _given.reset(token)

"""Stopping a world that is being tried or compiled, from another thread."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError

_cancel: ContextVar[Cancel | None] = ContextVar("cancel", default=None)


class _Interruption(BaseException):
    """Unwinds cancelled work. The user's code would catch an ordinary Exception."""


@contextmanager
def interruptible(cancel: Cancel) -> Iterator[None]:
    """Make work on a user's world raise CancelledError soon after `cancel` is set."""
    token = _cancel.set(cancel)
    try:
        yield
    except _Interruption:
        raise CancelledError from None
    finally:
        _cancel.reset(token)


def stop_if_cancelled() -> None:
    cancel = _cancel.get()
    if cancel is not None and cancel.flag[0]:
        raise _Interruption

"""Errors that are waiting to be shown."""

from collections.abc import Callable
from queue import SimpleQueue
from typing import Any

from neurolab.core.errors import NeurolabError


class Problems:
    """Queues errors for the window to show.

    A refused command is reported each time. A fault that would recur at every frame is reported
    only once.
    """

    def __init__(self) -> None:
        self._waiting: SimpleQueue[BaseException] = SimpleQueue()
        self._reported: set[str] = set()
        self._lasting: set[str] = set()
        self.remark = ""  # news that is no error, for the window to show in passing and then clear

    def add(self, error: BaseException) -> None:
        """Queue an error. Any thread may call this."""
        self._waiting.put(error)

    def add_once(self, error: BaseException) -> None:
        """Queue an error, unless the same error has been queued since the last `forget`."""
        if repr(error) not in self._reported:
            self._reported.add(repr(error))
            self.add(error)

    def add_lasting(self, cause: str, error: BaseException) -> None:
        """Queue an error, and then ignore its cause until `resolved` is called for that cause."""
        if cause not in self._lasting:
            self._lasting.add(cause)
            self.add(error)

    def resolved(self, cause: str) -> None:
        self._lasting.discard(cause)

    def forget(self) -> None:
        self._reported.clear()

    def attempt(self, command: Callable[..., object], *arguments: Any) -> None:
        """Carry out a user's command, and report it if it is refused."""
        try:
            command(*arguments)
        except (NeurolabError, MemoryError) as error:
            self.add(error)

    def guard(self, work: Callable[..., object], *arguments: Any) -> None:
        """Call `work` and report any exception once, so that the rest of the frame still runs."""
        try:
            work(*arguments)
        except Exception as error:
            self.add_once(error)

    def take(self) -> list[BaseException]:
        return [self._waiting.get() for _ in range(self._waiting.qsize())]

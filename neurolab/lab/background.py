"""Work that must not hold up the window."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, TypeVar

from neurolab.core.cancel import Cancel

_Result = TypeVar("_Result")


class Background(Generic[_Result]):
    """One job at a time on its own thread. A new job cancels the one before."""

    def __init__(self, name: str) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=name)
        self._future: Future[_Result] | None = None
        self._cancel = Cancel()

    @property
    def busy(self) -> bool:
        """Whether there is a job whose result has not been taken."""
        return self._future is not None

    def start(self, work: Callable[[Cancel], _Result]) -> None:
        self.cancel()
        self._cancel = Cancel()
        self._future = self._thread.submit(work, self._cancel)

    def take(self, patience: float = 0.0) -> _Result | None:
        """The result, once, if it is ready within `patience` seconds. A failure is raised here."""
        future = self._future
        if future is None or not (future.done() or (patience and wait([future], patience).done)):
            return None
        self._future = None
        return future.result()

    def cancel(self) -> None:
        self._cancel.set()
        if self._future:
            self._future.cancel()
        self._future = None

    def close(self) -> None:
        self.cancel()
        self._thread.shutdown()

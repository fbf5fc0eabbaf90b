"""Background threads for work that must not hold up the window."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Generic, TypeVar

from neurolab.core.cancel import Cancel

_Result = TypeVar("_Result")


class BackgroundJob(Generic[_Result]):
    """Runs one job at a time on its own thread. A new job cancels the previous one."""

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

    def take(self, patience: float | None = 0.0) -> _Result | None:
        """Return the job's result, once, or None if it is not ready within `patience` seconds.

        With a patience of None, wait until the job is done. The job's exception is raised here.
        """
        future = self._future
        if future is None:
            return None
        if not future.done() and (patience == 0 or not wait([future], patience).done):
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


class BackgroundValue(Generic[_Result]):
    """A value that is computed in the background when it is first asked for."""

    def __init__(self, name: str) -> None:
        self._background: BackgroundJob[_Result] = BackgroundJob(name)
        self._sources: tuple[object, ...] = ()
        self._value: _Result | None = None
        self._moment: object = None

    def get(
        self, sources: tuple[object, ...], work: Callable[[Cancel], _Result], patience: float = 0.0
    ) -> _Result | None:
        """Return the result of `work`, or None until it is done.

        The work starts again whenever one of the `sources` changes.
        """
        if not _are_same(sources, self._sources):
            self._sources, self._value = sources, None
            self._background.start(work)
        if self._background.busy:
            self._value = self._background.take(patience)
        return self._value

    def follow(
        self,
        sources: tuple[object, ...],
        moment: object,
        work: Callable[[Cancel], _Result],
        patience: float = 0.0,
    ) -> _Result | None:
        """Return the latest result of `work`, which is run again whenever `moment` changes.

        The old result is returned until the new one is ready, unless one of the `sources` changed.
        """
        if not _are_same(sources, self._sources):
            self._sources, self._value, self._moment = sources, None, None
            self._background.cancel()
        self._value = self._background.take() or self._value
        if moment != self._moment and not self.busy:
            self._moment = moment
            self._background.start(work)
            self._value = self._background.take(patience) or self._value
        return self._value

    @property
    def busy(self) -> bool:
        return self._background.busy

    def close(self) -> None:
        self._background.close()


def _are_same(ours: tuple[object, ...], theirs: tuple[object, ...]) -> bool:
    """Return whether two tuples of inputs match, so that a cached result is still valid.

    Items that are tuples or bytes are compared by equality, and all others by identity.
    """
    return len(ours) == len(theirs) and all(
        one is other or (isinstance(one, tuple | bytes) and one == other)
        for one, other in zip(ours, theirs, strict=True)
    )


class ProgressJob(BackgroundJob[_Result]):
    """A background job that reports its progress as (done, total)."""

    progress = (0, 0)

    def begin(self, work: Callable[[Cancel, Callable[[int, int], None]], _Result]) -> None:
        def report(done: int, total: int) -> None:
            self.progress = (done, total)

        report(0, 0)
        self.start(lambda cancel: work(cancel, report))

"""Cancelling long work promptly, and following its progress."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from neurolab.core.errors import CancelledError

_GENES_PER_CHUNK = 500_000  # about 15 ms of drawing random numbers
_ALL_ROWS = (slice(0, None),)

Progress = Callable[[int, int], None]  # called with the work done and the total


def no_progress(done: int, total: int) -> None:
    """Ignore a report of progress. This is the default for work that nobody watches."""


class Cancel:
    """A request to stop. Episodes check it at every step, and other work between chunks."""

    def __init__(self) -> None:
        self.flag = np.zeros(1, np.int64)

    def set(self) -> None:
        self.flag[0] = 1

    def check(self) -> None:
        """Raise CancelledError if the flag has been set."""
        if self.flag.item():
            raise CancelledError

    def chunks(self, genomes: np.ndarray) -> Iterable[slice]:
        """Split a population's rows into slices, checking for cancellation between them."""
        return _ALL_ROWS if genomes.size <= _GENES_PER_CHUNK else self._in_chunks(genomes)

    def _in_chunks(self, genomes: np.ndarray) -> Iterator[slice]:
        rows = max(1, _GENES_PER_CHUNK // genomes.shape[1])
        for first in range(0, len(genomes), rows):
            self.check()
            yield slice(first, first + rows)

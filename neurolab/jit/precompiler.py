"""Filling the kernel cache in other processes, since a thread that compiles holds the GIL.

Run as a module, this is one such process. It reads kernels' names, and answers each with a line.
"""

import gc
import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from concurrent.futures import CancelledError
from contextlib import ExitStack, suppress

from neurolab.jit.cache import PACKAGE
from neurolab.jit.kernels import Kernel, kernel_named, on_cache_miss

_MOST_PROCESSES = 4


class Precompiler:
    """Compiles a queue of kernels in other processes.

    A kernel that a thread needs goes to the front, and that thread waits for it.

    If a process fails, its kernel compiles where it is first used, and says there what is wrong.
    """

    def __init__(
        self, kernels: Iterable[Kernel], processes: int, *, takes_part: bool = False
    ) -> None:
        """Start compiling the uncached kernels in up to `processes` child processes.

        With `takes_part`, a thread that needs a kernel which no child has begun compiles it itself
        instead of waiting.
        """
        self._queue = _uncached(kernels)
        self._begun: list[Kernel] = []
        self._finished: set[Kernel] = set()
        self._takes_part, self._is_closed = takes_part, False
        self._waiters = 0
        self._changed = threading.Condition()
        self._children: list[subprocess.Popen[str]] = []
        self._serving = min(processes, _MOST_PROCESSES, len(self._queue))
        self._threads = [
            threading.Thread(target=self._serve, name="precompiler") for _ in range(self._serving)
        ]
        self._hook = ExitStack()
        self._hook.enter_context(on_cache_miss(self._wait_for))
        for thread in self._threads:
            thread.start()

    @property
    def is_busy(self) -> bool:
        return self._serving > 0

    @property
    def is_awaited(self) -> bool:
        return self._waiters > 0

    def hurry(self, kernels: Iterable[Kernel]) -> int:
        """Move kernels to the front of the queue, and return how many of them are not ready."""
        with self._changed:
            wanted = [each for each in _uncached(kernels) if each not in self._finished]
            waiting = [each for each in wanted if each not in self._begun]
            self._queue = list(dict.fromkeys([*waiting, *self._queue]))
            return len(wanted) if self.is_busy else 0

    def wait(self) -> None:
        for thread in self._threads:
            thread.join()

    def close(self) -> None:
        """Stop the processes. A thread that is waiting for a kernel gets a CancelledError."""
        self._hook.close()
        with self._changed:
            self._is_closed = True
            for child in self._children:
                child.kill()
            self._changed.notify_all()
        self.wait()

    def _wait_for(self, kernel: Kernel) -> None:
        with self._changed:
            if self._takes_part and kernel not in self._begun:
                self._finished.add(kernel)
                self._queue = [each for each in self._queue if each is not kernel]
                return
            self.hurry([kernel])
            self._waiters += 1
            try:
                while self.is_busy and not self._is_closed and kernel not in self._finished:
                    self._changed.wait(0.1)  # on Windows, a wait with no timeout ignores Ctrl+C
            finally:
                self._waiters -= 1
            if self._is_closed:
                raise CancelledError

    def _serve(self) -> None:
        """Feed kernels to one process, which writes a line when ready and after each kernel."""
        try:
            with suppress(OSError), self._start_child() as child:
                assert child.stdin and child.stdout
                is_alive = child.stdout.readline()
                while is_alive and (kernel := self._take_next()):
                    try:
                        print(kernel.name, file=child.stdin, flush=True)
                        is_alive = child.stdout.readline()
                    finally:
                        self._finish(kernel)
        finally:
            with self._changed:
                self._serving -= 1
                self._changed.notify_all()

    def _take_next(self) -> Kernel | None:
        with self._changed:
            if self._is_closed or not self._queue:
                return None
            self._begun.append(self._queue.pop(0))
            return self._begun[-1]

    def _finish(self, kernel: Kernel) -> None:
        with self._changed:
            self._finished.add(kernel)
            self._changed.notify_all()

    def _start_child(self) -> subprocess.Popen[str]:
        paths = [str(PACKAGE.parent), *filter(None, [os.environ.get("PYTHONPATH")])]
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # -P: the working folder supplies no module
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths)},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        with self._changed:
            self._children.append(child)
            if self._is_closed:  # or `close` would wait for it to import Numba
                child.kill()
        return child


def _uncached(kernels: Iterable[Kernel]) -> list[Kernel]:
    return [each for each in dict.fromkeys(kernels) if each.is_cacheable and not each.is_cached]


if __name__ == "__main__":
    gc.disable()  # it would take a fifth of this short life
    print(flush=True)
    for line in sys.stdin:
        _ = kernel_named(line.strip()).compiled
        print(flush=True)
    os._exit(0)

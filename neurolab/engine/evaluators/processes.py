"""Worker processes, for Python code that holds the GIL and may never return.

A worker is a fresh interpreter that never imports the caller's script, so a script needs no
`__main__` guard. Workers are kept between calls, and each serves one caller at a time.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

import psutil

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.printed import PRINTED

_Result = TypeVar("_Result")
_SECONDS_BETWEEN_CHECKS = 0.02
_SECONDS_TO_STOP = 0.4  # after which a cancelled worker is killed
_SECONDS_IDLE = 60  # after which a spare worker is let go
_START = (
    "import sys; sys.path[:] = sys.argv[1:];"
    " from neurolab.engine.evaluators.worker import serve; serve()"
)
_lock = threading.Lock()
_idle: list["_Worker"] = []
_alive: set["_Worker"] = set()


def run_in_workers(
    jobs: Sequence[Callable[[Cancel], _Result]], count: int, cancel: Cancel
) -> list[_Result]:
    """Run the jobs in up to `count` processes, and return their results. Both must pickle."""
    cancel.check()
    news: SimpleQueue[None] = SimpleQueue()
    waiting, results = deque(range(len(jobs))), {}
    workers: list[_Worker] = []
    try:
        for _ in range(min(count, len(jobs))):
            workers.append(_borrow())
            workers[-1].news = news
        while True:
            for worker in workers:
                if worker.job is not None and worker.has_answered.is_set():
                    index = worker.job
                    results[index] = worker.take_answer()
                if worker.has_ended:
                    raise worker.death()
                if waiting and worker.is_ready and worker.job is None:
                    index = waiting.popleft()
                    worker.begin(index, jobs[index])
            if len(results) == len(jobs):
                return [results[index] for index in range(len(jobs))]
            with suppress(Empty):
                news.get(timeout=_SECONDS_BETWEEN_CHECKS)
            cancel.check()
    finally:
        _give_back(workers)


def close_workers() -> None:
    """End every worker. More are started when they are next needed."""
    with _lock:
        _idle.clear()
    for worker in list(_alive):
        worker.kill()


class _Worker:
    """A process, and the thread that listens to it."""

    def __init__(self) -> None:
        self.news: SimpleQueue[None] = SimpleQueue()  # its borrower waits on this
        self.job: int | None = None
        self.has_answered = threading.Event()
        self.is_ready = self.has_ended = False
        self.idle_since = 0.0
        self._answer: Any = None
        self._process: subprocess.Popen[bytes] | None = None
        self._why_not_started = ""
        self._has_started = threading.Event()
        self._listener = threading.Thread(target=self._listen, name="worker-listener", daemon=True)
        _alive.add(self)
        self._listener.start()

    def begin(self, index: int, job: Callable[[Cancel], Any]) -> None:
        message = pickle.dumps((_folder(), sys.path, pickle.dumps(job)))
        self.has_answered.clear()
        self.job = index
        self._send(message)

    def take_answer(self) -> Any:
        answer, self._answer, self.job = self._answer, None, None
        if isinstance(answer, Exception):
            raise answer
        return answer

    def ask_to_stop(self) -> None:
        self._send(pickle.dumps(None))

    def death(self) -> NeurolabError:
        if self._process is None:
            return NeurolabError(f"a worker process could not start: {self._why_not_started}")
        code = self._process.returncode
        cause = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        if not self.is_ready:
            return NeurolabError(f"a worker process could not start ({cause})")
        return NeurolabError(
            f"the process that ran the world died ({cause}). The world's code or one of its"
            " libraries crashed or exited, or memory ran out."
        )

    def kill(self) -> None:
        self._has_started.wait()
        if self._process and self._process.poll() is None:
            with suppress(psutil.Error):
                for child in psutil.Process(self._process.pid).children(recursive=True):
                    child.kill()
            self._process.kill()
        self._listener.join(1)

    def _send(self, message: bytes) -> None:
        assert self._process
        assert self._process.stdin
        with suppress(OSError, ValueError):  # it has died, as the listener will find
            self._process.stdin.write(message)
            self._process.stdin.flush()

    def _listen(self) -> None:
        """Start the process, and receive its answers until it ends.

        Linux kills a worker when the thread that started it ends, so this lasting thread starts it.
        """
        try:
            self._process = process = _start_process()
        except OSError as error:
            self._why_not_started = str(error)
        else:
            self._has_started.set()
            assert process.stdout
            with suppress(EOFError, OSError, pickle.UnpicklingError), process:
                pickle.load(process.stdout)
                self.is_ready = True
                while True:
                    self.news.put(None)
                    self._answer, printed = pickle.load(process.stdout)
                    PRINTED.add(printed)
                    self.has_answered.set()
        finally:
            self.has_ended = True
            self._has_started.set()
            _alive.discard(self)
            self.news.put(None)


def _start_process() -> "subprocess.Popen[bytes]":
    # Ctrl+C is for the parent alone, which then stops its workers.
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    one_thread = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Started from Windows's menu, we have none, and a worker would be given a broken pipe.
        stderr=None if sys.__stderr__ else subprocess.DEVNULL,
        env=one_thread | dict(os.environ),
        start_new_session=True,
        creationflags=flags,
    )


def _folder() -> str | None:
    with suppress(OSError):  # it has been deleted
        return os.getcwd()
    return None


def _borrow() -> _Worker:
    with _lock:
        _idle[:] = sorted((w for w in _idle if not w.has_ended), key=lambda w: w.is_ready)
        return _idle.pop() if _idle else _Worker()


def _give_back(workers: list[_Worker]) -> None:
    """Return workers to the pool. Busy workers are asked to stop, and killed if they do not."""
    busy = [worker for worker in workers if worker.job is not None]
    try:
        for worker in busy:
            worker.ask_to_stop()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        for worker in busy:
            if worker.has_answered.wait(max(deadline - time.monotonic(), 0)):
                worker.job = None
    finally:
        now = time.monotonic()
        with _lock:
            spare = [worker for worker in _idle if now - worker.idle_since > _SECONDS_IDLE]
            _idle[:] = [worker for worker in _idle if worker not in spare]
            for worker in workers:
                worker.idle_since = now
                (_idle if worker.job is None else spare).append(worker)
        for worker in spare:
            worker.kill()


def _forget_workers() -> None:
    """Empty the pool in a forked process, which must not use its parent's workers."""
    _idle.clear()
    _alive.clear()


atexit.register(close_workers)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_workers)

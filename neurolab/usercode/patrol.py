"""Guarding a user's code in a worker process, where tracing every line would be too slow.

A thread interrupts the worker fifty times a second. The handler checks the memory, and begins to
trace any call that has lasted suspiciously long. Whether that call is endless is then decided just
as it is when a world is opened.
"""

import _thread
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from neurolab.usercode.memory_guard import SECONDS_BETWEEN_LOOKS
from neurolab.usercode.runaway import user_frames
from neurolab.usercode.script import Script
from neurolab.usercode.watch import set_trace

_SECONDS_UNTRACED = 0.5
# The signal is only simulated, so any will do that the system has and that nothing else uses.
if sys.platform == "win32":
    _SIGNAL = signal.SIGBREAK
else:
    _SIGNAL = signal.SIGUSR1


@contextmanager
def patrolling(script: Script) -> Iterator[Callable[[], None]]:
    """Stop endless loops and runaway memory in a user's code, by interrupting it periodically.

    Use this context in the main thread, where signal handlers run, and call the function that it
    yields between steps. The interrupts alone are not enough: a brain's kernel releases the GIL
    for an instant in every step, and each release makes the interrupting thread start its wait
    for the GIL again. It can then wait for seconds, while a list takes gigabytes.
    """
    patrol, has_ended = _Patrol(script), threading.Event()

    def interrupt() -> None:
        while not has_ended.wait(SECONDS_BETWEEN_LOOKS):
            _thread.interrupt_main(_SIGNAL)

    script.memory_guard.begin()
    usual_handler = signal.signal(_SIGNAL, patrol.handle)
    thread = threading.Thread(target=interrupt, name="patrol", daemon=True)
    thread.start()
    try:
        yield patrol.handle
    finally:
        has_ended.set()
        thread.join()
        signal.signal(_SIGNAL, usual_handler)
        patrol.stop_tracing()


class _Patrol:
    """A signal handler that inspects the user's code at each interrupt, and between steps."""

    def __init__(self, script: Script) -> None:
        self._script = script
        self._call: FrameType | None = None  # the user's outermost frame, at the last look
        self._called_at = 0.0
        self._is_tracing = False
        self._next_look = 0.0

    def handle(self, number: int = 0, frame: FrameType | None = None) -> None:
        """Inspect the running code, unless an inspection is under way or has only just ended.

        Between steps it is called with no arguments, since none of the user's code is running.
        """
        if time.monotonic() < self._next_look:
            return
        self._next_look = math.inf
        try:
            self._look(frame)
        finally:
            self._next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS / 2

    def stop_tracing(self) -> None:
        if self._is_tracing:
            set_trace(None)
            self._is_tracing = False

    def _look(self, frame: FrameType | None) -> None:
        """Check the current call's memory and duration.

        Errors are raised only while the user's code is running, so that they name its line.
        """
        frames = user_frames(frame, self._script.files)
        call = frames[-1] if frames else None
        if call is not self._call:
            self._call, self._called_at = call, time.monotonic()
            self.stop_tracing()
        if sys.gettrace():  # whatever is tracing makes its own checks
            return
        if not frames:
            # Python may put off a handler until a short method has returned, and do so every time.
            if self._script.memory_guard.is_weighing_due():
                self._trace(self._weigh_at_next_call)
            return
        self._script.memory_guard.look(frames)
        if time.monotonic() - self._called_at > _SECONDS_UNTRACED:
            watch = self._script.new_watch()
            for each in frames:
                each.f_trace = watch.enter(each)
            self._trace(watch.enter)

    def _trace(self, tracer: Callable[[FrameType, str, Any], Any]) -> None:
        self._is_tracing = True
        set_trace(tracer)

    def _weigh_at_next_call(self, frame: FrameType, event: str, argument: Any) -> None:
        if frame.f_code.co_filename in self._script.files:
            self._next_look = math.inf  # the handler would find this very call, and weigh again
            try:
                self.stop_tracing()
                self._script.memory_guard.look([frame])
            finally:
                self._next_look = 0.0

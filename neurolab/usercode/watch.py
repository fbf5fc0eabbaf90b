"""Tracing one call of a user's code, to stop it if it would never end."""

import ast
import sys
import threading
import time
from collections.abc import Callable
from types import CodeType, FrameType
from typing import Any

from neurolab.core.interrupt import stop_if_cancelled
from neurolab.usercode.importing import Files, trees_of
from neurolab.usercode.memory_guard import MemoryGuard
from neurolab.usercode.runaway import RunawayError, user_frames

# A loop whose turns are slow, such as one that sleeps, would take hours to use up its turns.
# Its time counts from a later turn, so that importing a library in its first turn is not counted.
_UNTIMED_EVENTS = 20
_SECONDS_FOR_WHILE = 10  # for a `while` loop in a method
_SECONDS_FOR_OTHERS = 120  # a `for` loop nearly always ends, and a file's top level runs only once
_ADVICE = "Make sure that it ends. `step` is called again and again for you."
AfterLine = Callable[[FrameType, int], None]
_TRACE_LOCK = threading.RLock()


def set_trace(tracer: Callable[..., Any] | None) -> None:
    """Call `sys.settrace`, in one thread at a time.

    It runs the audit hooks, which let other threads in. Python 3.11 raises an error if one of them
    calls it meanwhile.
    """
    with _TRACE_LOCK:
        sys.settrace(tracer)


class Watch:
    """A tracer that limits the iterations, the time and the memory of the user's loops."""

    def __init__(
        self, files: Files, memory_guard: MemoryGuard, most_turns: int, after_line: AfterLine | None
    ) -> None:
        self._files, self._memory_guard = files, memory_guard
        self._most_turns, self._after_line = most_turns, after_line
        self._turns = self._calls = 0
        self._latest_turns: dict[tuple[CodeType, int], int] = {}  # of each loop, by its line
        self._timed_since: float | None = None

    def enter(self, frame: FrameType, event: str = "call", argument: Any = None) -> Any:
        """Return the function that traces a frame's lines, as `sys.settrace` expects."""
        code, memory = frame.f_code, self._memory_guard
        if code.co_filename not in self._files:
            return None
        self._calls += 1
        if time.monotonic() > memory.next_look:
            self._look(frame)
        last = 0

        def follow(frame: FrameType, event: str, argument: Any) -> Any:
            nonlocal last
            if self._after_line and last and event in ("line", "return"):
                self._after_line(frame, last)
            if event == "line":
                line = frame.f_lineno
                if line <= last:
                    self._turns += 1
                    self._latest_turns[code, line] = self._turns
                    if self._turns > self._most_turns:
                        raise self._endless(frame, f"{self._most_turns:,} turns")
                    if time.monotonic() > memory.next_look:
                        self._look(frame)
                last = line
            return frame.f_trace  # naming `follow` would leave a reference cycle after every call

        return follow

    def _look(self, frame: FrameType) -> None:
        """Make the checks that are too slow for every iteration."""
        stop_if_cancelled()
        if self._turns + self._calls >= _UNTIMED_EVENTS:
            self._check_time(frame)
        self._memory_guard.look(user_frames(frame, self._files))

    def _check_time(self, frame: FrameType) -> None:
        if self._timed_since is None:
            self._timed_since = time.monotonic()
        seconds = time.monotonic() - self._timed_since
        if seconds > _SECONDS_FOR_WHILE:
            limit = _SECONDS_FOR_WHILE if self._is_in_while(frame) else _SECONDS_FOR_OTHERS
            if seconds > limit:
                raise self._endless(frame, f"{limit:g} seconds")

    def _turning_loop(self, frame: FrameType) -> tuple[CodeType, int] | None:
        """Return the outermost loop that is still iterating. The loops inside it do end."""
        turning = [loop for loop, turn in self._latest_turns.items() if turn > self._turns // 2]
        for each in reversed(user_frames(frame, self._files)):
            if lines := [line for code, line in turning if code is each.f_code]:
                return each.f_code, min(lines)
        return None

    def _is_in_while(self, frame: FrameType) -> bool:
        loop = self._turning_loop(frame)
        if loop is None or loop[0].co_name == "<module>":
            return False
        nodes = ast.walk(trees_of(self._files)[loop[0].co_filename])
        return any(isinstance(node, ast.While) and node.lineno == loop[1] for node in nodes)

    def _endless(self, frame: FrameType, limit: str) -> RunawayError:
        cause = f"seems to go on for ever: it was stopped after {limit}."
        if loop := self._turning_loop(frame):
            return RunawayError(loop[0].co_filename, loop[1], f"this loop {cause}", _ADVICE)
        return RunawayError.at(frame, f"this function {cause}", _ADVICE)

"""Stopping a user's world whose memory grows without end, and finding the line that grows it."""

import ast
import math
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from types import FrameType

import psutil

from neurolab.usercode.importing import Files, trees_of
from neurolab.usercode.runaway import RunawayError
from neurolab.usercode.weighing import Collection, collections_in

SECONDS_BETWEEN_LOOKS = 0.02
MOST_BYTES = 500_000_000  # that a growing collection may add to the process
_WEIGHINGS = 8  # on the way to that limit
# Memory that no collection accounts for may be another thread's, or a library's that is loading.
# So it must grow further, and in several steps, before it is blamed on the world.
_UNEXPLAINED_FACTOR, _UNEXPLAINED_RISES = 3, 5
_GROWING_METHODS = {"append", "appendleft", "extend", "extendleft", "insert", "add", "update"}
_ADVICE = "Remove old items, or make sure that the loop which adds them ends."


class MemoryGuard:
    """Estimates the sizes of a world's collections whenever the process has grown a good deal.

    A large table that is loaded once is never blamed, because it does not go on growing.
    """

    def __init__(self, files: Files) -> None:
        self._files = files
        self.next_look = 0.0  # by `time.monotonic`
        self._used_bytes = 0
        self._least_bytes = self._weighed_bytes = math.inf
        self._lengths: dict[str, tuple[int, int]] = {}  # each one's length, and how often it rose
        self._rises: list[float] = []

    def begin(self) -> None:
        """Forget unexplained growth, at the start of a call or of a worker's job."""
        self._rises = []

    def look(self, frames: Sequence[FrameType]) -> None:
        """Raise RunawayError if memory has run away. `frames` are the user's, innermost first."""
        try:
            if self.is_weighing_due():
                self._weigh(frames)
        finally:  # counted from the end, so that slow looks still leave the world time to run
            self.next_look = time.monotonic() + SECONDS_BETWEEN_LOOKS

    def is_weighing_due(self) -> bool:
        """Return whether the process has grown enough to measure the world's collections again."""
        self._used_bytes = psutil.Process().memory_info().rss
        self._least_bytes = min(self._least_bytes, self._used_bytes)
        self._weighed_bytes = min(self._weighed_bytes, self._used_bytes)
        return self._used_bytes - self._weighed_bytes >= MOST_BYTES / _WEIGHINGS

    def _weigh(self, frames: Sequence[FrameType]) -> None:
        used = self._used_bytes
        self._rises.append(used - self._weighed_bytes)
        self._weighed_bytes = used
        heaviest = max(self._growing(frames), key=lambda each: each.weight, default=None)
        limit = f"it was stopped at over {MOST_BYTES / 1e6:,.0f} MB"
        # A weight is an estimate, so the process must really have grown as well.
        if heaviest and heaviest.weight > MOST_BYTES / 2 and used - self._least_bytes > MOST_BYTES:
            cause = f"{heaviest.path} seems to grow without end: {limit}."
            if isinstance(heaviest.value, list | deque | dict | set):
                heaviest.value.clear()  # the error would keep it alive for as long as it is shown
            if place := _line_that_grows(heaviest.name, trees_of(self._files), frames):
                raise RunawayError(*place, cause, _ADVICE)
            raise RunawayError.at(frames[0], cause, _ADVICE)
        is_gradual = len(self._rises) >= _UNEXPLAINED_RISES
        if is_gradual and sum(self._rises) > _UNEXPLAINED_FACTOR * MOST_BYTES:
            cause = f"the world's memory seems to grow without end: {limit}, at this line."
            raise RunawayError.at(frames[0], cause, "Look for something that is never let go.")

    def _growing(self, frames: Sequence[FrameType]) -> list[Collection]:
        """Return the user's collections that grew at each of the last two checks or more."""
        found = {each.path: each for each in collections_in(frames, self._files)}
        for path, each in found.items():
            length, rises = self._lengths.get(path, (each.length, 0))
            self._lengths[path] = each.length, rises + 1 if each.length > length else 0
        return [each for path, each in found.items() if self._lengths[path][1] >= 2]


def _line_that_grows(
    name: str, trees: Mapping[str, ast.Module], frames: Sequence[FrameType]
) -> tuple[str, int] | None:
    """Return the file and line that most probably add to the variable or attribute of this name."""
    running = {(each.f_code.co_filename, each.f_code.co_name) for each in frames}
    candidates = [
        ((code_name, function) not in running, function in ("start", "__init__"), code_name, line)
        for code_name, tree in trees.items()
        for function, line in _lines_that_grow(name, tree, "<module>")
    ]
    return min(candidates)[2:] if candidates else None


def _lines_that_grow(name: str, node: ast.AST, function: str) -> Iterator[tuple[str, int]]:
    """Yield the function and the line of each statement that may add to a collection."""
    match node:
        case ast.FunctionDef():
            function = node.name
        case ast.Call(func=ast.Attribute(value=target, attr=method)) if method in _GROWING_METHODS:
            if _name_of(target) == name:
                yield function, node.lineno
        case ast.AugAssign(ast.Name() | ast.Attribute() as target) if _name_of(target) == name:
            yield function, node.lineno
        case ast.Assign(targets=[target], value=value) if _name_of(target) == name:
            if isinstance(target, ast.Subscript) or name in map(_name_of, ast.walk(value)):
                yield function, node.lineno
    for child in ast.iter_child_nodes(node):
        yield from _lines_that_grow(name, child, function)


def _name_of(node: ast.AST) -> str | None:
    """Return "rows" for `rows`, `self.rows` and `self.rows[0]`."""
    while isinstance(node, ast.Subscript):
        node = node.value
    return getattr(node, "attr", None) or getattr(node, "id", None)

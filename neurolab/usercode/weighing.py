"""Finding the collections that a user's code holds, and estimating their memory quickly."""

import sys
from collections import deque
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from types import FrameType, ModuleType
from typing import Any, NamedTuple

import numpy as np

_DEEPEST = 4  # levels of attributes and items that are looked into
_SEQUENCES = (list, tuple, deque)
_COLLECTIONS = (*_SEQUENCES, dict, set, str, bytes, bytearray, np.ndarray)


class Collection(NamedTuple):
    """A list, or anything else with a length, that the user's code can reach."""

    path: str  # such as "self.snake.body"
    name: str  # the last variable or attribute in that path
    value: Any
    length: int
    weight: int  # in bytes, with that of its fellows if it belongs to one of a list's items


def weight_of(value: Any, depth: int = _DEEPEST) -> int:
    """Estimate a value's memory in bytes, by taking one item of a collection to stand for all."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    weight = sys.getsizeof(value, 0)
    if not depth:
        return weight
    if (item := _one_item(value)) is not None:
        return weight + len(value) * weight_of(item, depth - 1)
    if isinstance(value, type | ModuleType):  # these are shared, and are no part of what holds them
        return 0
    return weight + sum(weight_of(each, depth - 1) for _, each in _attributes(value))


def collections_in(frames: Sequence[FrameType], modules: Container[str]) -> Iterator[Collection]:
    """Yield the collections in the frames' variables, and in objects of the modules' classes."""
    seen: set[int] = set()

    def within(path: str, name: str, value: Any, copies: int, depth: int) -> Iterator[Collection]:
        if id(value) in seen or not depth or name.startswith("__"):
            return
        seen.add(id(value))
        if isinstance(value, _COLLECTIONS):
            length = value.size if isinstance(value, np.ndarray) else len(value)
            yield Collection(path, name, value, length, copies * weight_of(value))
            yield from within(f"{path}[…]", name, _one_item(value), copies * length, depth - 1)
        elif _module_of(value) in modules:
            for key, each in _attributes(value):
                yield from within(f"{path}.{key}", key, each, copies, depth - 1)

    # Between the ends of a deep recursion there is only more of the same.
    ends = [*frames[::-1][:10], *frames[:10]]
    for variables in [each.f_locals for each in ends] + [each.f_globals for each in ends]:
        # The world goes first, so that its attributes are named as they are in every method.
        for name, value in sorted(variables.items(), key=lambda pair: pair[0] != "self"):
            yield from within(name, name, value, 1, _DEEPEST)


def _one_item(value: Any) -> Any:
    """Return a collection's newest item, or None if there is none."""
    if isinstance(value, _SEQUENCES):
        return value[-1] if value else None
    if isinstance(value, dict):
        return next(reversed(value.values()), None)
    return next(iter(value), None) if isinstance(value, set) else None


def _attributes(value: Any) -> list[tuple[str, Any]]:
    """Return an object's attributes, without calling any `__getattr__` of the user's."""
    with suppress(AttributeError):
        names = (
            vars(value) if isinstance(value, type) else object.__getattribute__(value, "__dict__")
        )
        return list(names.items())
    return []


def _module_of(value: Any) -> str:
    if isinstance(value, ModuleType):
        return value.__name__
    return (value if isinstance(value, type) else type(value)).__module__

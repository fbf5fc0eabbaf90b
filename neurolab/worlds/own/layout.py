"""Which of a user's world's numbers are recorded in a replay, to be plotted and poked."""

import ast
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from neurolab.worlds.own.episode import as_numbers
from neurolab.worlds.own.script import WorldScript
from neurolab.worlds.own.trial import EACH_ITEM, TrialEpisode, parts_of

MAX_STATE = 4096  # numbers; a world with more has its largest arrays left out of the record
_KINDS = (bool, int, float)  # each can hold the ones before it


@dataclass(frozen=True)
class RecordedField:
    """A number in a world, or a list or array of them that keeps its size."""

    name: str  # such as x, bird.speed for an object's attribute, or ants.[].x for those of a list
    kind: type
    shape: tuple[int, ...] = ()

    @cached_property
    def path(self) -> tuple[str, ...]:
        return tuple(self.name.split("."))

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def names(self) -> list[str]:
        """The name of each of its numbers, such as x, legs[2] or ants[3].x."""
        before, is_in_list, after = self.name.partition(f".{EACH_ITEM}")
        if not is_in_list:
            return _names_in(self.name, self.shape)
        items = (f"{before}[{at}]{after}" for at in range(self.shape[0]))
        return [name for item in items for name in _names_in(item, self.shape[1:])]

    def numbers_in(self, world: Any) -> np.ndarray:
        """Return this field's numbers, flattened. They are NaN if its shape has changed."""
        numbers = as_numbers(_value_at(world, self.path))
        if numbers is None or numbers.shape != self.shape:
            return np.full(self.size, np.nan)
        return np.ravel(numbers)

    def put(self, world: Any, place: int, number: float) -> None:
        """Change one of its numbers in a world. A list or an array stays the same object."""
        *owners, last = self.path
        index = list(np.unravel_index(place, self.shape)) if self.shape else []
        for name in owners:
            world = world[index.pop(0)] if name == EACH_ITEM else (parts_of(world) or {})[name]
        parts = parts_of(world)
        assert parts is not None
        new = float(number) if self.kind is float else self.kind(round(number))
        parts[last] = _with_item(parts.get(last), tuple(index), new)
        if not isinstance(world, dict) and not hasattr(world, "__dict__"):
            object.__setattr__(world, last, parts[last])  # `parts` is only a copy of its slots


def _names_in(name: str, shape: tuple[int, ...]) -> list[str]:
    return [f"{name}{list(index)}" for index in np.ndindex(shape)] if shape else [name]


def _value_at(value: Any, path: tuple[str, ...]) -> Any:
    """Follow a path of attributes. Return None where one is missing."""
    for at, name in enumerate(path):
        if name == EACH_ITEM:
            items = value if isinstance(value, list | tuple) else ()
            return [_value_at(item, path[at + 1 :]) for item in items]
        value = (parts_of(value) or {}).get(name, getattr(type(value), name, None))
    return value


def _is_plain(value: Any) -> bool:
    """Return whether a value is a Python number that NumPy can hold, as a huge integer is not."""
    kind = type(value)
    return kind is float or kind is bool or (kind is int and abs(value) < 2**63)


def _with_item(value: Any, index: tuple[Any, ...], new: Any) -> Any:
    if not index:
        return new
    changed = _with_item(value[index[0]], index[1:], new)
    if isinstance(value, tuple):
        items = [changed if at == index[0] else each for at, each in enumerate(value)]
        return getattr(value, "_make", tuple)(items)
    value[index[0]] = changed
    return value


@dataclass(frozen=True)
class StateLayout:
    """The numbers that are recorded."""

    state: tuple[RecordedField, ...]
    set_by_start: tuple[str, ...]  # the attributes that the world had once `start` had run
    is_complete: bool  # the record holds all that the world has, so a picture needs nothing else

    @classmethod
    def of(
        cls, script: WorldScript, settings: Mapping[str, Any], trial: TrialEpisode
    ) -> "StateLayout":
        assigned = _assignments(script)
        defaults = {
            name: as_numbers(getattr(script.world, name))
            for name in (*assigned, "done")
            if isinstance(getattr(script.world, name, None), int | float)
        }
        fixed = settings.keys() - assigned.keys()
        names = (defaults.keys() | trial.states[0].keys()) - fixed
        state = []
        for name in sorted(names, key=lambda name: (assigned.get(name.partition(".")[0], 0), name)):
            seen = [each.get(name, defaults.get(name)) for each in trial.states]
            arrays = [each for each in seen if each is not None and each.size]
            if len(arrays) == len(seen) and len({each.shape for each in arrays}) == 1:
                state.append(RecordedField(name, _KINDS[max(map(_width, arrays))], arrays[0].shape))
        for largest in sorted(state, key=lambda each: -each.size):
            if sum(each.size for each in state) > MAX_STATE:
                state.remove(largest)
        attributes = {name for each in trial.states for name in each if "." not in name}
        is_complete = attributes - fixed <= {each.name for each in state}
        first = sorted(name for name in trial.states[0] if "." not in name)
        return cls(tuple(state), tuple(first), is_complete)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for each in self.state for name in each.names)

    @cached_property
    def places(self) -> list[tuple[RecordedField, int]]:
        """For each recorded number, the field that holds it and its flat index in that field."""
        return [(each, place) for each in self.state for place in range(each.size)]

    def numbers_in(self, world: Any) -> np.ndarray:
        """Return a number for each of `names`."""
        attributes, numbers = vars(world), []
        for each in self.state:
            # This runs at every step of a replay, and most fields are plain numbers.
            if not each.shape and _is_plain(value := attributes.get(each.name)):
                numbers.append(value)
            else:
                numbers += each.numbers_in(world).tolist()
        return np.array(numbers, float)

    def bring_into_line(self, world: Any, recorded: np.ndarray) -> None:
        """Set each of a world's numbers that differs from its recorded float32 value."""
        with np.errstate(over="ignore"):
            own = self.numbers_in(world).astype(np.float32)
        if own.tobytes() == recorded.tobytes():
            return
        for at in np.flatnonzero((own != recorded) & np.isfinite(recorded) & ~np.isnan(own)):
            field, place = self.places[at]
            field.put(world, place, float(recorded[at]))


def _assignments(script: WorldScript) -> dict[str, int]:
    """Return the first line that gives each attribute, or a part of it, a value."""
    found: dict[str, int] = {}
    for node in (node for tree in script.trees.values() for node in ast.walk(tree)):
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            target: ast.expr = node
            while isinstance(target, ast.Subscript):
                target = target.value
            if isinstance(target, ast.Attribute):
                found[target.attr] = min(node.lineno, found.get(target.attr, node.lineno))
    return found


def _width(array: np.ndarray) -> int:
    return {"b": 0, "i": 1, "u": 1, "f": 2}[array.dtype.kind]

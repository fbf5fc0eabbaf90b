"""Where a user's world keeps its state: one NumPy record for each episode."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from neurolab.worlds.own.causes import did_you_mean
from neurolab.worlds.own.episode import as_numbers
from neurolab.worlds.own.script import Script, WorldError
from neurolab.worlds.own.trial import Trial

MAX_STATE = 4096  # numbers
# Whole numbers that start a record. `_chances_` counts draws that could have given another number.
HEADER = ("_seed_", "_draws_", "_chances_", "_turns_", "_steps_left_")
_KINDS = (bool, int, float)  # each can hold the ones before it
_ADVICE = "Keep only numbers, True or False, and arrays of fixed size; or set compiled = False."


@dataclass(frozen=True)
class Field:
    """One of a world's attributes."""

    name: str
    kind: type
    shape: tuple[int, ...] = ()
    is_list: bool = False  # unlike an array, it takes any kind of number

    @property
    def names(self) -> list[str]:
        """Of each of its numbers, such as x or legs[2]."""
        if not self.shape:
            return [self.name]
        return [f"{self.name}{list(index)}" for index in np.ndindex(self.shape)]

    @property
    def stored_as(self) -> type:
        return np.uint8 if self.shape and self.kind is bool else self.kind

    def value_from(self, numbers: np.ndarray) -> Any:
        array = np.nan_to_num(numbers).reshape(self.shape).astype(self.kind)
        return array if self.shape and not self.is_list else array.tolist()


@dataclass(frozen=True)
class Layout:
    """The state, which is recorded, and the settings that no episode changes."""

    state: tuple[Field, ...]
    settings: tuple[Field, ...]

    @classmethod
    def of(cls, script: Script, settings: Mapping[str, Any], trial: Trial) -> "Layout":
        """For a compiled world, raises for state that is not numbers of a fixed size."""
        assigned = _assignments(script)
        first = {
            name: getattr(script.world, name) for name in assigned if hasattr(script.world, name)
        }
        first |= trial.first_state | {"done": False}
        fixed = {name: each for name, each in settings.items() if name not in assigned}
        state = []
        for name in sorted(first.keys() - fixed.keys(), key=lambda name: assigned.get(name, [0])):
            seen = [each[name] for each in trial.states if name in each] or [
                as_numbers(first[name])
            ]
            if fault := _fault(name, seen):
                if script.world.compiled:
                    raise script.mistake(assigned.get(name, [None])[0], fault, _ADVICE)
                continue
            arrays = [each for each in seen if each is not None]
            kind = _KINDS[max(map(_width, arrays))]
            state.append(Field(name, kind, arrays[0].shape, isinstance(first[name], list | tuple)))
        layout = cls(tuple(state), tuple(Field(name, type(each)) for name, each in fixed.items()))
        if sum(int(np.prod(each.shape)) for each in state) <= MAX_STATE:
            return layout
        if not script.world.compiled:
            return replace(layout, state=tuple(each for each in state if not each.shape))
        largest = max(state, key=lambda each: np.prod(each.shape)).name
        raise script.mistake(
            assigned.get(largest, [None])[0],
            f"the state has more than the limit of {MAX_STATE:,} numbers.",
            "Make it smaller, or move an array that never changes out of the class.",
        )

    @cached_property
    def fields(self) -> dict[str, Field]:
        return {each.name: each for each in self.state + self.settings}

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple(name for each in self.state for name in each.names)

    @cached_property
    def record(self) -> np.dtype:
        header = [(name, np.int64, ()) for name in HEADER]
        fields = [(each.name, each.stored_as, each.shape) for each in self.fields.values()]
        return np.dtype([*header, *fields], align=True)

    def widened(self, name: str, kind: type) -> "Layout":
        state = (replace(each, kind=kind) if each.name == name else each for each in self.state)
        return replace(self, state=tuple(state))

    def values_from(self, numbers: np.ndarray) -> dict[str, Any]:
        """The state, from a number for each of `names`."""
        ends = np.cumsum([int(np.prod(each.shape)) for each in self.state])
        parts = np.split(numbers, ends)
        return {
            each.name: each.value_from(part) for each, part in zip(self.state, parts, strict=False)
        }


def not_set_in_start(script: Script, line: int, name: str, layout: Layout) -> WorldError:
    advice = did_you_mean(name, layout.fields) or "Give it its first value there."
    return script.mistake(line, f"self.{name} is not set in start.", advice)


def _assignments(script: Script) -> dict[str, list[int]]:
    """The lines that give each attribute, or a part of it, a value."""
    found: dict[str, list[int]] = {}
    for node in (node for tree in script.trees.values() for node in ast.walk(tree)):
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            target: ast.expr = node
            while isinstance(target, ast.Subscript):
                target = target.value
            if isinstance(target, ast.Attribute):
                found.setdefault(target.attr, []).append(node.lineno)
    return {name: sorted(lines) for name, lines in found.items()}


def _fault(name: str, seen: list[np.ndarray | None]) -> str:
    if any(each is None for each in seen):
        return f"self.{name} holds something other than numbers, which cannot be compiled."
    shapes = {each.shape for each in seen if each is not None}
    if len(shapes) > 1 or 0 in min(shapes):
        return f"self.{name} changes its size, or is empty, which cannot be compiled."
    return ""


def _width(array: np.ndarray) -> int:
    return {"b": 0, "i": 1, "u": 1, "f": 2}[array.dtype.kind]

"""Python's own values, such as a module's lists and arrays, as constants of compiled code."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, fields
from enum import Enum
from typing import Any

import numpy as np

from neurolab.jit.python.arithmetic import number_value
from neurolab.jit.python.builder import (
    Value,
    items_of,
    number_text,
    static,
    tuple_value,
    zeros_of,
)
from neurolab.jit.python.heap import ITEM, layout_of, reference_kind
from neurolab.jit.python.kinds import (
    MESSAGE,
    NONE,
    NUMPY,
    WORD,
    Inference,
    Kind,
    Maybe,
    Member,
    Number,
    Tuple,
    UnsupportedError,
)
from neurolab.jit.python.library.arrays import Matrix, Vector
from neurolab.jit.python.library.deques import Deque
from neurolab.jit.python.library.lists import List, LongTuple
from neurolab.jit.python.library.mappings import Dict, FixedKeyDict, Set
from neurolab.jit.python.library.sequences import Range
from neurolab.jit.python.primitives import Buffer

_MOST_ITEMS = 300_000
_LONGEST_SHORT_TUPLE = 32  # a longer one is kept in memory, and not in registers
_NUMPY_TYPES = (np.float64, np.int64, np.bool_)


@dataclass(eq=False)
class _Stored:
    """An object among the constants. The original is kept alive, since its `id` is the key."""

    original: Any
    cls: type
    value: Value
    contents: dict[str, Value] | list[Value]


class ConstantPool:
    """Turns Python's values into compiled ones. It lasts through all translations of a program."""

    def __init__(self, inference: Inference, is_own_class: Callable[[type], bool]) -> None:
        self._inference, self._is_own_class = inference, is_own_class
        self._words: dict[str, int] = {}
        self._stored: dict[object, _Stored] = {}
        self._known: dict[int, tuple[Any, Value]] = {}
        self._made: dict[object, Any] = {}
        self._item_count = self._spelt_count = 0
        self._spellings: Value | None = None

    def value_of(self, thing: Any) -> Value:
        if type(thing) in (bool, int, float):
            return number_value(thing)
        if type(thing) is str:
            if thing not in self._words:
                self._words[thing] = len(self._words)
                self._inference.has_changed |= self._spellings is not None
            return Value(WORD, (str(self._words[thing]),), thing)
        if isinstance(thing, Enum):
            members = list(type(thing))
            if thing not in members:
                raise UnsupportedError("it combines the flags of an enumeration")
            return Value(Member(type(thing)), (str(members.index(thing)),), thing)
        if isinstance(thing, np.generic):
            if type(thing) not in _NUMPY_TYPES:
                raise UnsupportedError(f"it uses NumPy's {type(thing).__name__}")
            return number_value(thing.item(), NUMPY)
        if id(thing) not in self._known:
            self._known[id(thing)] = thing, self._compound(thing)
        return self._known[id(thing)][1]

    def value_once(self, key: object, make: Callable[[], Any]) -> Value:
        """Return `make()` as a compiled constant, calling `make` only once for each key."""
        if key not in self._made:
            self._made[key] = make()
        return self.value_of(self._made[key])

    def spellings(self) -> Value:
        """Return a buffer that has, for each string in the program, a list of its characters."""
        if self._spellings is None or self._spelt_count < len(self._words):
            for word in list(self._words):
                for letter in word:
                    self.value_of(letter)
            self._spelt_count = len(self._words)
            self._spellings = self._buffer([list(word) for word in self._words], "spellings")
        return self._spellings

    def definitions(self) -> list[str]:
        """Return the constants as LLVM's globals, once all kinds are settled."""
        return [self._definition(each) for each in self._stored.values()]

    def _compound(self, thing: Any) -> Value:
        cls = type(thing)
        if isinstance(thing, tuple) and (len(thing) <= _LONGEST_SHORT_TUPLE or cls is not tuple):
            items = [self.value_of(each) for each in thing]
            return tuple_value(items, cls)._replace(constant=thing)
        if cls is range:
            return self._value_type(Range(thing.start, thing.step, len(thing)))
        if cls is np.ndarray:
            return self._array(thing)
        if cls in (list, tuple, deque):
            own = List if cls is list else Deque if cls is deque else LongTuple
            sizes = {"first": 0, "size": len(thing), "capacity": len(thing)}
            if cls is deque:
                sizes |= {"limit": -1 if thing.maxlen is None else thing.maxlen, "changes": 0}
            return self._store(thing, own, lambda: {"cells": self._buffer(list(thing))} | sizes)
        if cls in (set, frozenset):
            return self._store(thing, Set, lambda: {"members": sorted(thing, key=repr)})
        may_be_fixed = cls is dict and thing and id(thing) not in self._inference.general_dicts
        if may_be_fixed and all(type(key) is str for key in thing):
            record = self._store(thing, FixedKeyDict, lambda: thing)
            self._inference.note_keys(reference_kind(record), {tuple(thing)}, {id(thing)})
            return record
        if cls is dict:
            parts = {"key_list": list(thing), "value_list": list(thing.values())}
            return self._store(thing, Dict, lambda: parts)
        if self._is_own_class(cls):
            if not hasattr(thing, "__dict__"):
                raise UnsupportedError(f"it uses a {cls.__name__} with __slots__ as a constant")
            return self._store(thing, cls, lambda: vars(thing))
        return static(thing)

    def _array(self, array: np.ndarray) -> Value:
        if array.ndim not in (1, 2) or array.dtype.type not in _NUMPY_TYPES:
            reason = f"it uses an array of {array.dtype} with {array.ndim} dimensions"
            raise UnsupportedError(reason)
        cells = self._buffer(list(array.ravel()[: _MOST_ITEMS + 1]))
        if array.ndim == 1:
            return self._value_type(Vector(cells, 0, len(array), 1, False))
        rows, columns = array.shape
        return self._value_type(Matrix(cells, 0, columns, 1, rows, columns, False))

    def _value_type(self, instance: Any) -> Value:
        parts = [getattr(instance, each.name) for each in fields(instance)]
        return tuple_value(list(map(self.as_value, parts)), type(instance))

    def as_value(self, thing: Any) -> Value:
        """Return a compiled value unchanged, and turn anything else into a constant."""
        return thing if isinstance(thing, Value) else self.value_of(thing)

    def _buffer(self, things: list[Any], purpose: str = "") -> Value:
        self._item_count += 0 if purpose else len(things)
        if self._item_count > _MOST_ITEMS:
            raise UnsupportedError(f"its constants hold more than {_MOST_ITEMS:,} values")
        return self._store(things, Buffer, lambda: things)

    def _store(self, original: Any, cls: type, read: Callable[[], Any]) -> Value:
        """Add an object. `read` gives a buffer's list of items, or else a dict of fields."""
        if (key := id(original)) in self._stored:  # it refers to itself
            return self._stored[key].value
        inference, number = self._inference, len(self._stored)
        kind = inference.reference(cls if self._is_own_class(cls) else ("constant", number), cls)
        kind.has_constants = inference.has_changed = True
        stored = self._stored[key] = _Stored(original, cls, Value(kind, (f"@c{number}",)), {})
        if isinstance(things := read(), list):
            stored.contents = list(map(self.value_of, things))
            inference.field(kind, ITEM)
            pairs = [(ITEM, each) for each in stored.contents]
        else:
            stored.contents = {name: self.as_value(each) for name, each in things.items()}
            pairs = list(stored.contents.items())
        for name, each in pairs:
            inference.widen(inference.field(kind, name), each.kind)
        return stored.value

    def _definition(self, stored: _Stored) -> str:
        kind, contents = reference_kind(stored.value), stored.contents
        if isinstance(contents, list):
            held = kind.fields[ITEM].kind
            items = ", ".join(_literal(each, held) for each in contents)
            body = f"i64 {len(contents)}, [{len(contents)} x {{{', '.join(held.slots)}}}] [{items}]"
        else:
            values = [_literal(contents.get(name), at.kind) for name, at in kind.fields.items()]
            flags = ", ".join(f"i1 {str(name in contents).lower()}" for name in kind.fields)
            number = f"i64 {kind.classes.index(stored.cls)}"
            body = ", ".join([number, *values, f"[{len(kind.fields)} x i1] [{flags}]"])
        layout = layout_of(kind, len(contents))
        return f"{stored.value.parts[0]} = internal constant {layout} {{ptr null, {body}}}"


def _literal(value: Value | None, kind: Kind) -> str:
    parts = zeros_of(kind) if value is None else _parts_as(value, kind)
    typed = ", ".join(f"{slot} {part}" for slot, part in zip(kind.slots, parts, strict=True))
    return f"{{{', '.join(kind.slots)}}} {{{typed}}}"


def _parts_as(value: Value, kind: Kind) -> tuple[str, ...]:
    """Return a constant's LLVM operands in the more general type `kind`, without emitting code."""
    if value.kind == kind:
        return value.parts
    if isinstance(kind, Maybe):
        if value.kind == NONE:
            return "false", *zeros_of(kind.inner)
        return "true", *_parts_as(value, kind.inner)
    if kind == MESSAGE:
        return ()
    if isinstance(kind, Tuple):
        pairs = zip(items_of(value), kind.items, strict=True)
        return tuple(part for item, wider in pairs for part in _parts_as(item, wider))
    assert isinstance(kind, Number) and isinstance(value.kind, Number)
    text, tag = value.parts[0], str(min(value.kind.tags))
    if value.kind.machine == kind.machine:
        return text, tag
    number = int(text) if value.kind.machine == "i64" else text == "true"
    if kind.machine == "double" and float(number) != number:
        raise UnsupportedError("a constant mixes floats with very large whole numbers")
    return number_text(kind.machine, number), tag

"""Dicts and sets. Those of a world are small, so they use a linear search and no hashing."""

from dataclasses import dataclass
from typing import Any

from neurolab.jit.python.library.lists import List
from neurolab.jit.python.library.sequences import Guarded, Walkable
from neurolab.jit.python.primitives import (
    Item,
    are_same,
    blank,
    copy_keys,
    field_names,
    get_field,
    has_field,
    is_known,
    needs_any_keys,
    set_field,
    stands_for,
    unsupported,
)


def _check_key(key: Item) -> None:
    """Give up on a key that Python could not hash, such as a list."""
    if isinstance(key, (list, dict, set)):
        raise TypeError


@dataclass(frozen=True)
class View(Walkable):
    """A dict's keys, values or items."""

    source: Any
    described_as = "a view of a dict"
    imitates: Any = (type({}.keys()),)

    def walk(self) -> Any:
        return Guarded(self, self.changes)

    def length(self) -> int:
        return len(self.source)

    __len__ = length
    changes = property(length)  # a change of size is all that a loop over a dict notices


class Keys(View):
    """The result of `keys`."""

    def item_at(self, at: int) -> Any:
        return self.source.key_at(at)


class Values(View):
    """The result of `values`."""

    def item_at(self, at: int) -> Any:
        return self.source.value_at(at)


class Items(View):
    """A view of a dict's (key, value) pairs, which `dict.items()` returns in compiled code."""

    def item_at(self, at: int) -> Any:
        return self.source.key_at(at), self.source.value_at(at)


class Mapping(Walkable):
    """What the two kinds of dict share."""

    imitates = (dict,)

    def walk(self) -> Any:
        return self.keys().walk()

    def keys(self) -> Any:
        return Keys(self)

    def values(self) -> Any:
        return Values(self)

    def items(self) -> Any:
        return Items(self)

    def __eq__(self: Any, other: Any) -> Any:
        if not isinstance(other, Mapping):
            return NotImplemented
        theirs: Any = other
        return len(self) == len(theirs) and all(
            key in theirs and are_same(value, theirs[key]) for key, value in self.items()
        )

    def get(self: Any, key: Item, default: Item = None) -> Any:
        return self[key] if key in self else default  # noqa: SIM401

    def setdefault(self: Any, key: Item, default: Item = None) -> Any:
        if key not in self:
            self[key] = default
        return self[key]

    def update(self: Any, other: Any) -> None:
        if isinstance(other, FixedKeyDict):
            for name in field_names(other, True):
                self[name] = other[name]
        else:
            for key, value in other.items():
                self[key] = value


class FixedKeyDict(Mapping):
    """A dict whose keys are string literals. Each value may be of its own kind."""

    described_as = "a dict with fixed keys"
    has_optional_fields = True

    def key_at(self, at: int) -> Any:
        return field_names(self, True)[at]

    def value_at(self, at: int) -> Any:
        return self[self.key_at(at)]

    def __len__(self) -> int:
        count = 0
        for name in field_names(self):
            count += has_field(self, name)
        return count

    def __contains__(self, key: Item) -> bool:
        for name in field_names(self):
            if key == name:
                return has_field(self, name)
        return False

    def __getitem__(self, key: Any) -> Any:
        for name in field_names(self):
            if key == name:
                return get_field(self, name)
        raise KeyError

    def __setitem__(self, key: Any, value: Item) -> None:
        if is_known(key) and isinstance(key, str):
            set_field(self, key, value)
        else:
            needs_any_keys(self)

    def __eq__(self, other: Any) -> Any:
        if not isinstance(other, FixedKeyDict):
            return super().__eq__(other)
        for name in field_names(self):
            if name in self and not (name in other and are_same(self[name], other[name])):
                return False
        return len(self) == len(other)

    def __delitem__(self, key: Item) -> None:
        needs_any_keys(self)

    def pop(self, key: Item, *default: Item) -> Any:
        needs_any_keys(self)

    def clear(self) -> None:
        needs_any_keys(self)

    def copy(self) -> Any:
        made = blank(FixedKeyDict)
        copy_keys(self, made)
        copy_fields(self, made)
        return made


def copy_fields(original: Any, copy: Any) -> None:
    for name in field_names(original):
        if has_field(original, name):
            set_field(copy, name, get_field(original, name))


class Dict(Mapping):
    """A dict whose keys are not fixed. All of its values must share one kind."""

    described_as = "a dict"

    def __init__(self) -> None:
        self.key_list: Any = List(0)
        self.value_list: Any = List(0)

    def key_at(self, at: int) -> Any:
        return self.key_list.item_at(at)

    def value_at(self, at: int) -> Any:
        return self.value_list.item_at(at)

    def __len__(self) -> int:
        return self.key_list.size

    def __contains__(self, key: Item) -> bool:
        _check_key(key)
        return key in self.key_list

    def __getitem__(self, key: Item) -> Any:
        return self.value_at(self.key_list.index(key))

    def __setitem__(self, key: Item, value: Item) -> None:
        _check_key(key)
        at = self.key_list.place_of(key)
        if at < 0:
            self.key_list.push(key)
            self.value_list.push(value)
        else:
            self.value_list.put(at, value)

    def __delitem__(self, key: Item) -> None:
        self.pop(key)

    def pop(self, key: Item, *default: Item) -> Any:
        at = self.key_list.place_of(key)
        if at < 0:
            return default[0]
        self.key_list.take_out(at)
        return self.value_list.take_out(at)

    def clear(self) -> None:
        self.key_list.clear()
        self.value_list.clear()

    def copy(self) -> Any:
        made = blank(Dict)
        made.key_list, made.value_list = self.key_list.copy(), self.value_list.copy()
        return made


@stands_for(dict)
def new_dict(source: Any = ()) -> Any:
    if isinstance(source, Mapping):
        return source.copy()  # type: ignore[attr-defined]
    made = Dict()
    for key, value in source:
        made[key] = value
    return made


class Set(Walkable):
    """Python's set. No loop can go through it, because its order there depends on hashing."""

    described_as = "a set"
    imitates = (set,)

    def __init__(self) -> None:
        self.members: Any = List(0)

    def walk(self) -> Any:
        unsupported("it goes through a set, whose order only Python knows")

    def __len__(self) -> int:
        return self.members.size

    def __contains__(self, item: Item) -> bool:
        _check_key(item)
        return item in self.members

    def add(self, item: Item) -> None:
        if item not in self:
            self.members.push(item)

    def update(self, items: Any) -> None:
        for item in items.members if isinstance(items, Set) else items:
            self.add(item)

    def remove(self, item: Item) -> None:
        self.members.remove(item)

    def discard(self, item: Item) -> None:
        if item in self:
            self.remove(item)

    def clear(self) -> None:
        self.members.clear()

    def copy(self) -> Any:
        return new_set(self)


@stands_for(set)
def new_set(iterable: Any = ()) -> Set:
    made = Set()
    made.update(iterable)
    return made

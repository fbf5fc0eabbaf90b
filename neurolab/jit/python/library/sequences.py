"""Going through things in order: ranges, slices, `enumerate`, `zip` and `reversed`.

Whatever a loop can go through has a `length` and an `item_at`, which needs no check of its index.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import EnumType
from typing import TYPE_CHECKING, Any

from neurolab.jit.python.kinds import FLOAT
from neurolab.jit.python.primitives import (
    as_index,
    give_up,
    has_tag,
    is_number,
    letters_of,
    members_of,
    stands_for,
    unsupported,
)


def walk(items: Any) -> Any:
    """Return an object with `length` and `item_at`, for a loop to iterate over."""
    if is_number(items):
        raise TypeError
    if isinstance(items, Walkable):
        return items.walk()
    if isinstance(items, tuple):
        return TupleWalk(items)
    if isinstance(items, str):
        return letters_of(items)
    if isinstance(items, EnumType):
        return walk(members_of(items))
    return unsupported("it goes through something that is not a list, a tuple, a dict or an array")


def position(index: Any, length: int) -> int:
    """Return the place that an index means, where a negative one counts from the end."""
    at = as_index(index)
    if at < 0:
        at += length
    if at < 0 or at >= length:
        raise IndexError
    return at


class Walkable:
    """The base of everything that a loop can iterate over."""

    if TYPE_CHECKING:  # the compiler turns a loop into calls of `length` and `item_at`

        def __iter__(self) -> Iterator[Any]: ...

    def walk(self) -> Any:
        return self


@dataclass(frozen=True)
class TupleWalk(Walkable):
    """A tuple whose items are all of one kind."""

    items: Any
    described_as = "a tuple"

    def length(self) -> int:
        return len(self.items)

    def item_at(self, at: int) -> Any:
        return self.items[at]


@dataclass(frozen=True)
class Slice:
    """What stands between the brackets in items[1:-1]."""

    start: Any
    stop: Any
    step: Any
    described_as = "a slice"

    def within(self, length: int) -> "Range":
        """Return the indices that this slice picks from a sequence of that length."""
        step = 1 if self.step is None else as_index(self.step)
        low, high = (0, length) if step > 0 else (-1, length - 1)
        start, stop = (low, high) if step > 0 else (high, low)
        if self.start is not None:
            start = _bound(self.start, length, low, high)
        if self.stop is not None:
            stop = _bound(self.stop, length, low, high)
        return new_range(start, stop, step)


def _bound(index: Any, length: int, low: int, high: int) -> int:
    at = as_index(index)
    if at < 0:
        at += length
    return low if at < low else high if at > high else at


@dataclass(frozen=True)
class Range(Walkable):
    """Whole numbers in even steps."""

    start: int
    step: int
    size: int
    described_as = "a range"
    imitates = (range,)

    def length(self) -> int:
        return self.size

    def item_at(self, at: int) -> int:
        return self.start + at * self.step

    __len__ = length

    def __getitem__(self, index: Any) -> int:
        if isinstance(index, Slice):
            unsupported("it slices a range")
        return self.item_at(position(index, self.size))

    def __contains__(self, number: Any) -> bool:
        if not is_number(number) or (has_tag(number, FLOAT) and number % 1):
            return False
        offset = number - self.start
        return offset % self.step == 0 and 0 <= offset // self.step < self.size


@stands_for(range)
def new_range(first: Any, second: Any = None, step: Any = 1) -> Range:
    if second is None:
        count = as_index(first)
        return Range(0, 1, count if count > 0 else 0)
    start, stop, step = as_index(first), as_index(second), as_index(step)
    count = stop - start
    if step != 1:
        count = (count + step - (1 if step > 0 else -1)) // step
    return Range(start, step, count if count > 0 else 0)


@dataclass(frozen=True)
class Numbered(Walkable):
    """The result of `enumerate`."""

    items: Any
    start: int
    described_as = "the result of enumerate"
    is_single_use = True

    def length(self) -> int:
        return self.items.length()

    def item_at(self, at: int) -> Any:
        return self.start + at, self.items.item_at(at)


@stands_for(enumerate)
def new_enumerate(iterable: Any, start: Any = 0) -> Numbered:
    return Numbered(walk(iterable), as_index(start))


@dataclass(frozen=True)
class Zipped(Walkable):
    """The result of `zip`."""

    walks: Any
    described_as = "the result of zip"
    is_single_use = True

    def length(self) -> int:
        shortest = self.walks[0].length()
        for each in self.walks[1:]:
            shortest = min(shortest, each.length())
        return shortest

    def item_at(self, at: int) -> Any:
        items: Any = ()
        for each in self.walks:
            items += (each.item_at(at),)
        return items


@stands_for(zip)
def new_zip(*iterables: Any, strict: bool = False) -> Zipped:
    walks: Any = ()
    for each in iterables:
        walks += (walk(each),)
        if strict and walks[-1].length() != walks[0].length():
            raise ValueError
    return Zipped(walks)


@dataclass(frozen=True)
class Backwards(Walkable):
    """The result of `reversed`."""

    items: Any
    size: int
    described_as = "the result of reversed"
    is_single_use = True

    def length(self) -> int:
        return self.size

    def item_at(self, at: int) -> Any:
        if self.size - 1 - at >= self.items.length():
            give_up("a list shrinks while a loop goes through it backwards")
        return self.items.item_at(self.size - 1 - at)


@stands_for(reversed)
def new_reversed(sequence: Any) -> Backwards:
    items = walk(sequence)
    return Backwards(items, items.length())


@dataclass(frozen=True)
class Rest(Walkable):
    """All of a sequence but its first item."""

    items: Any
    described_as = "a list"

    def length(self) -> int:
        return self.items.length() - 1

    def item_at(self, at: int) -> Any:
        return self.items.item_at(at + 1)


@dataclass(frozen=True)
class Guarded(Walkable):
    """An iteration over a deque or a dict. As in Python, it raises if that changes meanwhile."""

    items: Any
    changes: int
    described_as = "a deque or a dict"

    def length(self) -> int:
        if self.items.changes != self.changes:
            raise RuntimeError
        return self.items.length()

    def item_at(self, at: int) -> Any:
        return self.items.item_at(at)

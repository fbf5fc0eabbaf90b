"""Lists, and tuples whose length is not known in advance."""

import operator
from collections import deque
from typing import Any

from neurolab.jit.python.library.sequences import Slice, Walkable, position, walk
from neurolab.jit.python.primitives import (
    Buffer,
    Item,
    are_same,
    as_index,
    give_up,
    is_number,
    stands_for,
    unsupported,
)


class Sequence(Walkable):
    """Items in part of a buffer, which may have room to spare both before and after them."""

    cells: Buffer
    first: int
    size: int
    capacity: int

    def __init__(self, capacity: int) -> None:
        self.cells = Buffer(capacity)
        self.first, self.size, self.capacity = 0, 0, capacity

    def length(self) -> int:
        return self.size

    def item_at(self, at: int) -> Any:
        return self.cells[self.first + at]

    def put(self, at: int, item: Item) -> None:
        self.cells[self.first + at] = item

    def make_room(self, count: int) -> None:
        """Make sure that `count` more items fit after the last."""
        if self.first + self.size + count > self.capacity:
            capacity = 2 * self.size + count + 3
            cells = Buffer(capacity)
            at = 0
            while at < self.size:
                cells[at] = self.item_at(at)
                at += 1
            self.cells, self.first, self.capacity = cells, 0, capacity

    def push(self, item: Item) -> None:
        self.make_room(1)
        self.put(self.size, item)
        self.size += 1

    def push_all(self, items: Any) -> None:
        if isinstance(items, tuple) and not isinstance(items, Sequence):
            self.make_room(len(items))
            for item in items:
                self.put(self.size, item)
                self.size += 1
            return
        walked = walk(items)
        count = walked.length()  # counted first, since a list may be extended by itself
        self.make_room(count)
        for at in range(count):
            self.put(self.size + at, walked.item_at(at))
        self.size += count

    def open_gap(self, at: int, item: Item) -> None:
        self.make_room(1)
        for place in range(self.size, at, -1):
            self.put(place, self.item_at(place - 1))
        self.put(at, item)
        self.size += 1

    def take_out(self, at: int) -> Any:
        item = self.item_at(at)
        self.size -= 1
        if at == 0:
            self.first += 1
        else:
            for place in range(at, self.size):
                self.put(place, self.item_at(place + 1))
        return item

    def place_of(self, item: Item) -> int:
        """Return the place of the first item that is equal to this one, or -1."""
        for at in range(self.size):
            if are_same(self.item_at(at), item):
                return at
        return -1

    def has_items_of(self, other: Any) -> bool:
        if len(other) != self.size:
            return False
        return all(are_same(mine, theirs) for mine, theirs in zip(self, other, strict=False))

    __len__ = length

    def __contains__(self, item: Item) -> bool:
        return self.place_of(item) >= 0

    def index(self, item: Item) -> int:
        at = self.place_of(item)
        if at < 0:
            raise ValueError
        return at

    def count(self, item: Item) -> int:
        return sum(are_same(each, item) for each in self)


def picked(made: Any, source: Any, places: Any) -> Any:
    """Fill a new sequence with a slice of another."""
    for at in range(places.size):
        made.put(at, source.item_at(places.item_at(at)))
    made.size = places.size
    return made


def _ordering(compare: Any) -> Any:
    def method(self: Any, other: Any) -> Any:
        if not isinstance(other, List):
            return NotImplemented
        for mine, theirs in zip(self, other, strict=False):
            if not are_same(mine, theirs):
                return compare(mine, theirs)
        return compare(self.size, other.size)

    return method


class List(Sequence):
    """Python's list."""

    described_as = "a list"
    imitates = (list,)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Slice):
            places = index.within(self.size)
            return picked(List(places.size), self, places)
        return self.item_at(position(index, self.size))

    def __setitem__(self, index: Any, value: Item) -> None:
        if not isinstance(index, Slice):
            self.put(position(index, self.size), value)
            return
        places, items = index.within(self.size), new_list(value)
        if places.step == 1 and places.size != items.size:
            items.push_all(self[places.start + places.size :])
            self.size = places.start
            self.push_all(items)
        elif places.size != items.size:
            raise ValueError
        else:
            for at in range(places.size):
                self.put(places.item_at(at), items.item_at(at))

    def __delitem__(self, index: Any) -> None:
        if not isinstance(index, Slice):
            self.take_out(position(index, self.size))
            return
        places, kept = index.within(self.size), 0
        for at in range(self.size):
            if at not in places:
                self.put(kept, self.item_at(at))
                kept += 1
        self.size = kept

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, List):
            return NotImplemented
        both = List(self.size + other.size)
        both.push_all(self)
        both.push_all(other)
        return both

    def __iadd__(self, other: Any) -> Any:
        if not isinstance(other, (list, tuple, range, deque)):
            unsupported("it adds something other than a list to a list")
        self.push_all(other)
        return self

    def __mul__(self, count: Any) -> Any:
        if not is_number(count):
            return NotImplemented
        times = max(as_index(count), 0)
        repeated = List(self.size * times)
        for _ in range(times if self.size else 0):
            repeated.push_all(self)
        return repeated

    def __rmul__(self, count: Any) -> Any:
        return self * count

    def __imul__(self, count: Any) -> Any:
        self[:] = self * count
        return self

    def __eq__(self, other: Any) -> Any:
        return self.has_items_of(other) if isinstance(other, List) else NotImplemented

    __lt__, __le__ = _ordering(operator.lt), _ordering(operator.le)
    __gt__, __ge__ = _ordering(operator.gt), _ordering(operator.ge)

    def append(self, item: Item) -> None:
        self.push(item)

    def extend(self, items: Any) -> None:
        self.push_all(items)

    def insert(self, index: Any, item: Item) -> None:
        self.open_gap(Slice(index, None, None).within(self.size).start, item)

    def pop(self, index: Any = -1) -> Any:
        return self.take_out(position(index, self.size))

    def remove(self, item: Item) -> None:
        self.take_out(self.index(item))

    def clear(self) -> None:
        self.size = 0

    def copy(self) -> "List":
        return self[:]

    def reverse(self) -> None:
        reverse_in_place(self)

    def sort(self, *, key: Any = None, reverse: Any = False) -> None:
        keys = self if key is None else [key(each) for each in self]
        self[:] = [self.item_at(at) for at in sorted_places(keys, reverse)]


def reverse_in_place(items: Any) -> None:
    for low in range(items.size // 2):
        high = items.size - 1 - low
        item = items.item_at(low)
        items.put(low, items.item_at(high))
        items.put(high, item)


def sorted_places(keys: Any, reverse: Any) -> Any:
    """Return the order that sorts some keys. It is a merge sort, so equal keys keep their order."""
    count = keys.length()
    order: Any = list(range(count))
    merged: Any = list(range(count))
    width = 1
    while width < count:
        for start in range(0, count, 2 * width):
            middle, end = min(start + width, count), min(start + 2 * width, count)
            left, right = start, middle
            for at in range(start, end):
                takes_right = left == middle
                if left < middle and right < end:
                    one = keys.item_at(order.item_at(left))
                    other = keys.item_at(order.item_at(right))
                    if is_number(one) and (one != one or other != other):
                        give_up("a NaN is sorted")
                    takes_right = bool(one < other if reverse else other < one)
                merged.put(at, order.item_at(right if takes_right else left))
                left, right = (left, right + 1) if takes_right else (left + 1, right)
        order, merged, width = merged, order, 2 * width
    return order


def list_of(*items: Item) -> List:
    made = List(len(items))
    for item in items:
        made.put(made.size, item)
        made.size += 1
    return made


@stands_for(list)
def new_list(iterable: Any = ()) -> Any:
    made = List(0)
    made.push_all(iterable)
    return made


class LongTuple(Sequence):
    """A tuple that is long, or whose length is not known until the code runs."""

    described_as = "a tuple whose length may vary"
    imitates = (tuple,)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, Slice):
            places = index.within(self.size)
            return picked(LongTuple(places.size), self, places)
        return self.item_at(position(index, self.size))

    def __add__(self, other: Any) -> Any:
        return new_tuple([*self, *other]) if isinstance(other, tuple) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return new_tuple([*other, *self]) if isinstance(other, tuple) else NotImplemented

    def __eq__(self, other: Any) -> Any:
        return self.has_items_of(other) if isinstance(other, tuple) else NotImplemented


@stands_for(tuple)
def new_tuple(iterable: Any = ()) -> Any:
    if isinstance(iterable, tuple):
        return iterable[:]
    made = LongTuple(0)
    made.push_all(iterable)
    return made

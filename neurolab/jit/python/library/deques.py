"""Deques, which keep their items as lists do, and may have a limit on their length."""

from collections import deque
from typing import Any

from neurolab.jit.python.library.lists import Sequence, new_list, reverse_in_place
from neurolab.jit.python.library.sequences import Guarded, Slice, position
from neurolab.jit.python.primitives import Item, as_index, stands_for


class Deque(Sequence):
    """Python's `collections.deque`."""

    described_as = "a deque"
    imitates = (deque,)
    limit: int  # -1 where it has none
    changes: int

    def walk(self) -> Any:
        return Guarded(self, self.changes)

    @property
    def maxlen(self) -> Any:
        return None if self.limit < 0 else self.limit

    def __getitem__(self, index: Any) -> Any:
        return self.item_at(position(index, self.size))

    def __setitem__(self, index: Any, value: Item) -> None:
        self.put(position(index, self.size), value)

    def __delitem__(self, index: Any) -> None:
        self.changes += 1
        self.take_out(position(index, self.size))

    def append(self, item: Item) -> None:
        self.changes += 1
        self.push(item)
        if 0 <= self.limit < self.size:
            self.take_out(0)

    def appendleft(self, item: Item) -> None:
        self.changes += 1
        self.open_gap(0, item)
        if 0 <= self.limit < self.size:
            self.size -= 1

    def extend(self, items: Any) -> None:
        for item in new_list(items):
            self.append(item)

    def insert(self, index: Any, item: Item) -> None:
        if self.size == self.limit:
            raise IndexError
        self.changes += 1
        self.open_gap(Slice(index, None, None).within(self.size).start, item)

    def extendleft(self, items: Any) -> None:
        for item in new_list(items):
            self.appendleft(item)

    def pop(self) -> Any:
        self.changes += 1
        return self.take_out(position(-1, self.size))

    def popleft(self) -> Any:
        self.changes += 1
        return self.take_out(position(0, self.size))

    def remove(self, item: Item) -> None:
        del self[self.index(item)]

    def clear(self) -> None:
        self.changes += 1
        self.size = 0

    def copy(self) -> Any:
        return new_deque(self, self.maxlen)

    def reverse(self) -> None:
        self.changes += 1
        reverse_in_place(self)

    def rotate(self, steps: Any = 1) -> None:
        if self.size > 1:
            self.changes += 1
            for _ in range(-as_index(steps) % self.size):
                self.push(self.take_out(0))


@stands_for(deque)
def new_deque(iterable: Any = (), maxlen: Item = None) -> Deque:
    made = Deque(0)
    made.limit, made.changes = -1 if maxlen is None else as_index(maxlen), 0
    if maxlen is not None and maxlen < 0:
        raise ValueError
    made.extend(iterable)
    return made

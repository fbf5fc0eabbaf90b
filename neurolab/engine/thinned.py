"""A store of arrays by generation, which drops generations evenly to fit a memory budget."""

from bisect import bisect_right
from collections.abc import Mapping
from typing import Generic, TypeVar

import numpy as np

_Item = TypeVar("_Item", np.ndarray, dict[str, np.ndarray])
_OVERHEAD = 64  # bytes for each array, so that tiny ones are bounded too


class ThinnedStore(Generic[_Item]):
    """Keeps every `stride`-th generation's item, and doubles the stride to stay within a budget.

    Items must arrive in order. The store has no lock of its own, and relies on its history's.
    """

    def __init__(self, stride: int, budget: int) -> None:
        self.stride, self._budget = stride, budget
        self._items: dict[int, _Item] = {}
        self._generations: list[int] = []
        self._size = 0

    def __getitem__(self, generation: int) -> _Item:
        return self._items[generation]

    def get(self, generation: int) -> _Item | None:
        return self._items.get(generation)

    def latest(self, up_to: int) -> int | None:
        index = bisect_right(self._generations, up_to)
        return self._generations[index - 1] if index else None

    def after(self, generation: int) -> dict[int, _Item]:
        later = self._generations[bisect_right(self._generations, generation) :]
        return {number: self._items[number] for number in later}

    def offer(self, generation: int, item: _Item) -> None:
        if generation % self.stride:
            return
        self._items[generation] = item
        self._generations.append(generation)
        self._size += _size_of(item)
        while self._size > self._budget:
            self._thin(2 * self.stride)

    def limit_rate(self, item: _Item, allowance: _Item) -> None:
        """Thin until items of this size take no more room than one `allowance` a generation."""
        while _size_of(item) > self.stride * _size_of(allowance):
            self._thin(2 * self.stride)

    def extend(self, items: Mapping[int, _Item], stride: int, last: int) -> None:
        """Add the items up to generation `last` from another store, whose stride is `stride`."""
        self._thin(stride)
        for generation in sorted(items):
            if generation <= last:
                self.offer(generation, items[generation])

    def _thin(self, stride: int) -> None:
        if stride > self.stride:
            self.stride = stride
            self._items = {n: item for n, item in self._items.items() if n % stride == 0}
            self._generations = list(self._items)
            self._size = sum(map(_size_of, self._items.values()))


def _size_of(item: np.ndarray | dict[str, np.ndarray]) -> int:
    if isinstance(item, dict):
        return sum(map(_size_of, item.values()))
    return item.nbytes + _OVERHEAD

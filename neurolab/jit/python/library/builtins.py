"""Python's built-in functions, and the methods of numbers, tuples and strings."""

import copy
from collections import deque
from typing import Any

import numpy as np

from neurolab.jit.python.kinds import BOOL, FLOAT, NUMPY, SINGLE
from neurolab.jit.python.library.lists import Sequence, new_list
from neurolab.jit.python.library.mappings import copy_fields
from neurolab.jit.python.library.maths import rounded
from neurolab.jit.python.library.sequences import Rest, Slice, Walkable
from neurolab.jit.python.primitives import (
    Item,
    are_same,
    as_float,
    as_int,
    as_numpy,
    as_single,
    blank,
    float_operation,
    give_up,
    has_special,
    has_tag,
    is_number,
    letters_of,
    members_of,
    parse_float,
    stands_for,
    unsupported,
)


def contains(container: Any, item: Item) -> Any:
    """Return `item in container`."""
    if has_special(container, "__contains__"):
        return container.__contains__(item)
    if isinstance(container, str):
        if len(item) != 1:
            give_up("one word is looked for within another")
        return item in letters_of(container)
    for each in container:  # noqa: SIM110
        if are_same(each, item):
            return True
    return False


def check_format(value: Any, suits_int: bool, suits_float: bool, suits_text: bool) -> None:
    """Raise unless a format suits the type of a value."""
    if is_number(value):
        suits = suits_float if has_tag(value, FLOAT) else suits_int
    else:
        suits = suits_text and isinstance(value, str)
    if not suits:
        raise ValueError


def check_joined(items: Any) -> None:
    """Raise unless all that `str.join` is given is text."""
    for item in items:
        if not isinstance(item, str):
            raise TypeError


def reformatted(*arguments: Any) -> str:
    """Stand in for a method such as `upper`, whose result can be printed but not read."""
    return repr(arguments)


def member_with_value(enumeration: Any, value: Any) -> Any:
    for member in members_of(enumeration):
        if member.value == value or member == value:
            return member
    raise ValueError


@stands_for(bool)
def new_bool(value: Item = False) -> bool:
    return True if value else False  # noqa: SIM210


@stands_for(int)
def new_int(value: Any = 0) -> int:
    return as_int(value)


@stands_for(float)
def new_float(value: Any = 0.0) -> float:
    return parse_float(value) if isinstance(value, str) else as_float(value)


@stands_for(abs)
def absolute(value: Any) -> Any:
    if not is_number(value):
        return value.__abs__()
    if has_tag(value, SINGLE):
        return as_single(float_operation("fabs", value))
    if has_tag(value, FLOAT):
        size = float_operation("fabs", value)
        return as_numpy(size) if has_tag(value, NUMPY) else size
    if has_tag(value, BOOL) and has_tag(value, NUMPY):
        return as_numpy(bool(value))
    whole = as_int(value)
    size = -whole if whole < 0 else whole
    return as_numpy(size) if has_tag(value, NUMPY) else size


@stands_for(round)
def round_to(number: Any, ndigits: Any = None) -> Any:
    if ndigits is not None:
        return rounded(number, ndigits)
    if has_tag(number, BOOL) and has_tag(number, NUMPY):
        raise TypeError
    if has_tag(number, FLOAT):
        return as_int(float_operation("roundeven", number))
    return as_int(number)


@stands_for(divmod)
def quotient_and_remainder(one: Any, other: Any) -> Any:
    return one // other, one % other


@stands_for(pow)
def raised(base: Any, exp: Any) -> Any:
    return base**exp


def _extreme(items: Any, key: Any, default: Any, is_least: bool) -> Any:
    """Return the first of the least or of the greatest values, as `min` and `max` do."""
    if isinstance(items, tuple) and not isinstance(items, Sequence):
        if not items:
            return default[0]
        best = items[0]
        others: Any = items[1:]
    else:
        listed = items if isinstance(items, Sequence) else new_list(items)
        if not listed:
            return default[0]
        best, others = listed.item_at(0), Rest(listed)
    if key is None:
        for item in others:
            if item < best if is_least else item > best:
                best = item
        return best
    best_rank = key(best)
    for item in others:
        rank = key(item)
        if rank < best_rank if is_least else rank > best_rank:
            best, best_rank = item, rank
    return best


@stands_for(min)
def least(*values: Item, key: Any = None, default: Item = NotImplemented) -> Any:
    defaults = () if default is NotImplemented else (default,)
    return _extreme(values[0] if len(values) == 1 else values, key, defaults, True)


@stands_for(max)
def greatest(*values: Item, key: Any = None, default: Item = NotImplemented) -> Any:
    defaults = () if default is NotImplemented else (default,)
    return _extreme(values[0] if len(values) == 1 else values, key, defaults, False)


@stands_for(sum)
def total_of(iterable: Any, start: Any = 0) -> Any:
    total = start
    for item in iterable:
        total = total + item
    return total


@stands_for(any)
def any_of(iterable: Any) -> bool:
    for item in iterable:  # noqa: SIM110
        if item:
            return True
    return False


@stands_for(all)
def all_of(iterable: Any) -> bool:
    for item in iterable:  # noqa: SIM110
        if not item:
            return False
    return True


@stands_for(sorted)
def sorted_list(iterable: Any, *, key: Any = None, reverse: Any = False) -> Any:
    items = new_list(iterable)
    items.sort(key=key, reverse=reverse)
    return items


@stands_for(copy.copy)
def shallow_copy(value: Any) -> Any:
    if is_number(value) or isinstance(value, (str, tuple)):
        return value
    if isinstance(value, (list, dict, set, deque, np.ndarray)):
        return value.copy()
    if has_special(value, "__copy__") or isinstance(value, Walkable):
        unsupported("it copies an object that has its own way of being copied")
    made = blank(type(value))
    copy_fields(value, made)
    return made


class NumberMethods:
    """The methods of a number."""

    described_as = "a number"
    imitates = (float, int, np.float64)

    def item(self: Any) -> Any:
        if not has_tag(self, NUMPY):
            raise AttributeError
        if has_tag(self, FLOAT):
            return as_float(self)
        return bool(self) if has_tag(self, BOOL) else as_int(self)

    def is_integer(self: Any) -> bool:
        if not has_tag(self, FLOAT):
            give_up("is_integer is asked of a whole number")
        return bool(float_operation("floor", self) - self == 0)


class TupleMethods:
    """The methods of a tuple."""

    described_as = "a tuple"
    imitates = (tuple,)

    def index(self: Any, item: Item) -> int:
        at = 0
        for each in self:
            if are_same(each, item):
                return at
            at += 1  # noqa: SIM113
        raise ValueError

    def count(self: Any, item: Item) -> int:
        count = 0
        for each in self:
            count += are_same(each, item)
        return count


class WordMethods:
    """The methods of a string that is not constant. None of them makes a new string."""

    described_as = "text"
    imitates = (str,)

    def __len__(self: Any) -> int:
        return len(letters_of(self))

    def __getitem__(self: Any, index: Any) -> Any:
        if isinstance(index, Slice):
            unsupported("it makes new text")
        return letters_of(self)[index]

    def index(self: Any, letter: Any) -> int:
        if letter not in self:
            raise ValueError
        return letters_of(self).index(letter)

    def find(self: Any, letter: Any) -> int:
        return letters_of(self).index(letter) if letter in self else -1

    def count(self: Any, letter: Any) -> int:
        return letters_of(self).count(letter) if letter in self else 0

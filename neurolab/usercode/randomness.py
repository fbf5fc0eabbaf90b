"""An episode's random numbers, and the `random` and `np.random` that draw from them.

This code is run as Python and is also compiled, so it keeps to what the compiler takes.
"""

import random
import threading
from collections.abc import Callable, Iterator, MutableSequence, Sequence
from contextlib import contextmanager
from functools import wraps
from types import ModuleType
from typing import Any

import numpy as np

from neurolab.core.seeding import NORMAL_QUANTILES, uniform_at_python

_QUANTILES = NORMAL_QUANTILES.tolist()
_WIDEST_RANGE = 2**53


class Random:
    """A world's `self.random`. Its numbers follow from the episode's seed, compiled or not."""

    def __init__(self, seed: int) -> None:
        self._seed, self._draws = seed, 0
        self._chances = 0  # the draws that could have given another number in another episode
        self._is_fixed = False  # the world has chosen the seed itself

    def random(self) -> float:
        """Return a number from 0 up to 1, all equally likely."""
        return self._next(True)

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        """Return a number between `low` and `high`, all equally likely."""
        return low + (high - low) * self._next(_may_differ(low, high))

    def normal(self, mean: float = 0.0, deviation: float = 1.0) -> float:
        """Return a number from the bell curve, cut off at 3.7 deviations."""
        place = self._next(_may_differ(deviation, 0)) * (len(_QUANTILES) - 1)
        below, above = _QUANTILES[int(place)], _QUANTILES[int(place) + 1]
        return mean + deviation * (below + (place - int(place)) * (above - below))

    def randint(self, low: int, high: int) -> int:
        """Return a whole number from `low` to `high`, which are both included."""
        return self._one_of(range(low, high + 1))

    def choice(self, items: Sequence[Any]) -> Any:
        """Return one of the items, all equally likely."""
        if len(items) == 0:
            raise IndexError("there is nothing to choose from")
        return items[self._one_of(range(len(items)))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        """Put a list's items in a random order, in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self.randint(0, last)
            items[last], items[other] = items[other], items[last]

    def _one_of(self, numbers: range) -> int:
        if not 0 < len(numbers) <= _WIDEST_RANGE:
            raise ValueError("the range to draw from is empty, or too wide")
        return numbers[int(self._next(len(numbers) > 1) * len(numbers))]

    def _next(self, may_differ: bool) -> float:
        self._draws += 1
        self._chances += may_differ and not self._is_fixed
        return uniform_at_python(self._seed, self._draws)


def _may_differ(one: Any, other: Any) -> bool:
    """Compare two numbers. Arrays are taken to differ."""
    return (one == other) is not True


class _Playing(threading.local):
    """The `Random` of the episode that this thread is playing, if it is playing one."""

    random: Random | None = None


playing = _Playing()


@contextmanager
def not_disturbing(stream: Any = None) -> Iterator[None]:
    """Keep code outside an episode, such as `draw`, from using up the episode's numbers."""
    playing.random, before = None, dict(vars(stream)) if isinstance(stream, Random) else {}
    try:
        yield
    finally:
        if before:
            vars(stream).update(before)


def current_random() -> Random:
    assert playing.random
    return playing.random


# The functions of `random`, under the names that it gives their arguments.


def _seed(a: Any = None) -> None:
    if a is not None:
        stream = current_random()
        stream._seed, stream._draws, stream._is_fixed = _number_for(a), 0, True


def _number_for(seed: Any) -> int:
    if isinstance(seed, (int, np.integer)):
        return int(seed) % 2**48
    return random.Random(seed).getrandbits(48)


def _randrange(start: int, stop: Any = None, step: int = 1) -> int:
    return current_random()._one_of(range(start) if stop is None else range(start, stop, step))


def _random() -> float:
    return current_random().random()


def _uniform(a: float, b: float) -> float:
    return current_random().uniform(a, b)


def _gauss(mu: float = 0.0, sigma: float = 1.0) -> float:
    return current_random().normal(mu, sigma)


def _randint(a: int, b: int) -> int:
    return current_random().randint(a, b)


def _choice(seq: Any) -> Any:
    return current_random().choice(seq)


def _shuffle(x: Any) -> None:
    current_random().shuffle(x)


def _sample(population: Any, k: int) -> list[Any]:
    left = list(population)
    return [left.pop(_randrange(len(left))) for _ in range(k)]


def _choices(population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
    if cum_weights is not None:
        totals = cum_weights
        weights = [totals[at] - (totals[at - 1] if at else 0) for at in range(len(totals))]
    return [population[_place_by_weight(len(population), weights)] for _ in range(k)]


def _place_by_weight(count: int, weights: Any) -> int:
    if weights is None:
        return _randrange(count)
    total, last = 0.0, -1
    for at, weight in enumerate(weights):
        total, last = total + float(weight), at if weight > 0 else last
    if len(weights) != count or last < 0:
        raise ValueError("there must be a weight for each item, and some must be above zero")
    left = total * _random()
    for at, weight in enumerate(weights):
        left -= float(weight)
        if left < 0:
            return at
    return last


# The functions of `np.random`, under the names that it gives their arguments.


def _drawn(size: Any, draw: Callable[[], Any], dtype: Any = float) -> Any:
    """Return one draw if `size` is None, and otherwise an array of draws of that size."""
    if size is None:
        return draw()
    array = np.zeros(size, dtype)
    numbers = array.ravel()
    for at in range(len(numbers)):
        numbers[at] = draw()
    return array


def _size_for(size: Any, one: Any, other: Any) -> Any:
    """Return the size that was asked for, or else that of any array among two parameters."""
    if size is not None:
        return size
    if isinstance(one, (int, float, np.number)) and isinstance(other, (int, float, np.number)):
        return None
    return np.add(one, other).shape


def _np_seed(seed: Any = None) -> None:
    _seed(seed)


def _np_random(size: Any = None) -> Any:
    return _drawn(size, _random)


def _np_rand(*shape: int) -> Any:
    return _drawn(shape or None, _random)


def _np_standard_normal(size: Any = None) -> Any:
    return _drawn(size, _gauss)


def _np_randn(*shape: int) -> Any:
    return _drawn(shape or None, _gauss)


def _np_uniform(low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
    if (shape := _size_for(size, low, high)) is None:
        return _uniform(float(low), float(high))
    return np.subtract(high, low) * _drawn(shape, _random) + low


def _np_normal(loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
    if (shape := _size_for(size, loc, scale)) is None:
        return _gauss(float(loc), float(scale))
    return _drawn(shape, _gauss) * scale + loc


def _np_randint(low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
    least, above = (0, low) if high is None else (low, high)
    if (shape := _size_for(size, least, above)) is None:
        return _randrange(int(least), int(above))
    widths = np.subtract(above, least)
    if np.any(widths <= 0):
        raise ValueError("the range to draw from is empty")
    return (np.floor(_drawn(shape, _random) * widths) + least).astype(dtype)


def _np_choice(a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
    items = np.arange(a) if isinstance(a, (int, np.integer)) else a
    weights = None if p is None else [float(each) for each in p]
    taken: list[int] = []

    def place() -> int:
        if replace:
            return _place_by_weight(len(items), weights)
        left = [
            0.0 if at in taken else 1.0 if weights is None else weights[at]
            for at in range(len(items))
        ]
        taken.append(_place_by_weight(len(items), left))
        return taken[-1]

    if size is not None:
        return np.asarray(items)[_drawn(size, place, int)]
    return np.asarray(items)[place()] if isinstance(items[0], (int, float)) else items[place()]


def _np_permutation(x: Any) -> Any:
    items = np.arange(x) if isinstance(x, (int, np.integer)) else np.array(x)
    order = list(range(len(items)))
    _shuffle(order)
    return items[np.array(order, int)]


def _np_shuffle(x: Any) -> None:
    if isinstance(x, np.ndarray):
        x[:] = _np_permutation(x)
    else:
        _shuffle(x)


def _fresh_seed() -> int:
    return _randrange(_WIDEST_RANGE)


def _np_default_rng(seed: Any = None) -> np.random.Generator:
    return np.random.default_rng(_fresh_seed() if seed is None else seed)


# What compiled code calls in place of each function of the two modules below.
COMPILED_FORMS: dict[Any, Any] = {}


def _module_like(real: ModuleType, generator: Any, own: dict[str, Any]) -> ModuleType:
    """Copy a module, with functions that draw from the episode's seed while one is being played.

    Those that are not among our `own` go to a `generator` that the episode seeds afresh.
    """

    def offered(name: str, original: Any) -> Any:
        @wraps(original)
        def draw(*arguments: Any, **keywords: Any) -> Any:
            if playing.random is None:
                return original(*arguments, **keywords)
            function = own.get(name) or getattr(generator(_fresh_seed() % 2**32), name)
            return function(*arguments, **keywords)

        draw.__module__ = real.__name__
        draw.__qualname__ = name
        if name in own and own[name] is not _np_default_rng:
            COMPILED_FORMS[draw] = own[name]
        return draw

    module = ModuleType(real.__name__)
    vars(module).update(vars(real))
    for name, value in vars(real).items():
        is_draw = isinstance(getattr(value, "__self__", None), generator) and "state" not in name
        if is_draw or name in own:
            setattr(module, name, offered(name, value))
    return module


_DRAWS = (_seed, _random, _uniform, _randint, _randrange, _choice, _choices, _shuffle, _sample)
_OWN_DRAWS = {function.__name__[1:]: function for function in _DRAWS}
RANDOM_MODULE = _module_like(
    random, random.Random, _OWN_DRAWS | {"gauss": _gauss, "normalvariate": _gauss}
)
NUMPY_RANDOM_MODULE = _module_like(
    np.random,
    np.random.RandomState,
    dict.fromkeys(("random_sample", "ranf", "sample"), _np_random)
    | {name[4:]: function for name, function in globals().items() if name.startswith("_np_")},
)
_NUMPY_MODULE = ModuleType("numpy")
vars(_NUMPY_MODULE).update(vars(np), random=NUMPY_RANDOM_MODULE)
# What a world gets when it imports one of these.
SEEDED_MODULES = {
    each.__name__: each for each in (RANDOM_MODULE, NUMPY_RANDOM_MODULE, _NUMPY_MODULE)
}

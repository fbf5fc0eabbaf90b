"""A stand-in for an environment's `np_random`, which notes whether its draws matter.

Some environments draw at every step and yet have no randomness. FrozenLake without slipping picks
its next state with `cumulative_probabilities > np_random.random()`, from a list of one state.
The stand-in always answers, since an exception could leave the environment half changed.
"""

from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

_EXTREMES = (0.0, float(np.nextafter(1.0, 0.0)))
_COMPARISONS = (np.less, np.less_equal, np.greater, np.greater_equal)


class UndecidedGenerator:
    """A generator that sets `has_mattered` once it gives an answer that depends on the seed."""

    def __init__(self) -> None:
        self.has_mattered = False
        self._real = np.random.default_rng(0)

    def random(self, *arguments: Any, **options: Any) -> Any:
        if arguments or options:
            self.has_mattered = True
            return self._real.random(*arguments, **options)
        return _UndecidedShare(self, self._real.random())

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        self.has_mattered |= not np.array_equal(low, high)
        return self._real.uniform(low, high, size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        self.has_mattered |= bool(np.any(scale))
        return self._real.normal(loc, scale, size)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):  # as when it is copied, before it has any attributes
            raise AttributeError(name)
        self.has_mattered = True
        return getattr(self._real, name)


class _UndecidedShare(NDArrayOperatorsMixin):
    """A random number in [0, 1) that tells its generator when its value affects a result.

    Any use counts, except a comparison that comes out the same for every number in that range.
    """

    def __init__(self, generator: UndecidedGenerator, value: float) -> None:
        self._generator, self._value = generator, value

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        """Apply an operator, and note if the draw affects the result. All operators come here."""

        def result_if(value: float) -> Any:
            numbers = (value if each is self else each for each in inputs)
            return getattr(ufunc, method)(*numbers, **options)

        if "out" in options and any(each is self for each in options["out"]):  # as in `draw *= 2`
            del options["out"]
        if ufunc in _COMPARISONS:
            at_lowest, at_highest = map(result_if, _EXTREMES)
            if np.array_equal(at_lowest, at_highest):
                return at_lowest
        return result_if(float(self))

    def __float__(self) -> float:
        self._generator.has_mattered = True
        return self._value

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(float(self), dtype)

    def __bool__(self) -> bool:
        return bool(float(self))

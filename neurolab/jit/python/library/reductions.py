"""The methods that reduce an array to one number, or to one for each row or column."""

import operator
from typing import Any

import numpy as np

from neurolab.jit.python.library.sequences import Walkable, position
from neurolab.jit.python.primitives import (
    as_numpy,
    zero_of,
)


class Reductions(Walkable):
    """The base of arrays that gives them their reductions. The subclass provides `reduced`."""

    def sum(self: Any, axis: Any = None, keepdims: Any = False) -> Any:
        return self.reduced(_sum, axis, keepdims)

    def prod(self: Any, axis: Any = None) -> Any:
        return self.reduced(lambda line: _folded(line, zero_of(line.cells) + 1, operator.mul), axis)

    def mean(self: Any, axis: Any = None, keepdims: Any = False) -> Any:
        return self.reduced(_mean, axis, keepdims)

    def var(self: Any, axis: Any = None) -> Any:
        return self.reduced(lambda line: _mean((line - _mean(line)) ** 2), axis)

    def std(self: Any, axis: Any = None) -> Any:
        return np.sqrt(self.var(axis))

    def min(self: Any, axis: Any = None, keepdims: Any = False) -> Any:
        return self.reduced(lambda line: _extreme(line, operator.lt), axis, keepdims)

    def max(self: Any, axis: Any = None, keepdims: Any = False) -> Any:
        return self.reduced(lambda line: _extreme(line, operator.gt), axis, keepdims)

    def argmin(self: Any, axis: Any = None) -> Any:
        return self.reduced(lambda line: as_numpy(_place_of_extreme(line, operator.lt)), axis)

    def argmax(self: Any, axis: Any = None) -> Any:
        return self.reduced(lambda line: as_numpy(_place_of_extreme(line, operator.gt)), axis)

    def any(self: Any, axis: Any = None) -> Any:
        return self.reduced(lambda line: as_numpy(any(line)), axis)

    def all(self: Any, axis: Any = None) -> Any:
        return self.reduced(lambda line: as_numpy(all(line)), axis)


def _folded(line: Any, start: Any, function: Any) -> Any:
    result = start
    for number in line:
        result = function(result, number)
    return result


def _sum(line: Any) -> Any:
    """Add up numbers in their order. NumPy's own order varies with the processor."""
    return _folded(line, zero_of(line.cells), operator.add)


def _mean(line: Any) -> Any:
    return _folded(line, as_numpy(0.0), operator.add) / line.columns


def _place_of_extreme(line: Any, is_better: Any) -> int:
    best = position(0, line.columns)
    for at in range(line.columns):
        number = line.at(0, at)
        if number != number:
            return at
        if is_better(number, line.at(0, best)):
            best = at
    return best


def _extreme(line: Any, is_better: Any) -> Any:
    return line.at(0, _place_of_extreme(line, is_better))

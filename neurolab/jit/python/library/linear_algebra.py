"""NumPy's products and norms."""

import math
import operator
from typing import Any

import numpy as np

from neurolab.jit.python.kinds import BOOL
from neurolab.jit.python.library.array_making import as_array
from neurolab.jit.python.library.arrays import apply_to_each, new_array
from neurolab.jit.python.primitives import (
    as_float,
    as_numpy,
    float_operation,
    give_up,
    has_tag,
    is_number,
    stands_for,
    unsupported,
    zero_of,
)


@stands_for(np.dot, np.matmul)
def dot(a: Any, b: Any) -> Any:
    if is_number(a) or is_number(b):
        return apply_to_each(operator.mul, a, b)
    left, right = as_array(a), as_array(b)
    if left.columns != len(right):
        raise ValueError
    if left.ndim == 1 and right.ndim == 1:
        total = zero_of(left.cells) + zero_of(right.cells)
        for at in range(left.columns):
            product = left.at(0, at) * right.at(0, at)
            if has_tag(product, BOOL):
                give_up("two arrays of truth values are multiplied as matrices")
            total += product
        return total
    if right.ndim == 1:
        return left.reduced(lambda line: dot(line, right), 1)
    if left.ndim == 1:
        return right.reduced(lambda line: dot(left, line), 0)
    made = new_array(2, left.rows, right.columns)
    made.fill_with(lambda row, column: dot(left.item_at(row), right.T.item_at(column)))
    return made


@stands_for(np.linalg.norm)
def norm(x: Any, ord: Any = None, axis: Any = None, keepdims: Any = False) -> Any:
    array = as_array(x)
    if ord is not None and axis is None and array.ndim > 1:
        unsupported("it takes a matrix's norm of some order")
    return array.reduced(lambda line: _norm_of(line, 2 if ord is None else ord), axis, keepdims)


def _norm_of(line: Any, order: Any) -> Any:
    total = 0.0
    if order == 2:
        for number in line:
            total += as_float(number + 0.0) * as_float(number)
        return as_numpy(float_operation("sqrt", total))
    if order == math.inf:
        return as_numpy(as_float(abs(line).max()))
    if order != 0 and order != 1:
        give_up("a norm has an order other than 0, 1, 2 or infinity")
    for number in line:
        total += abs(as_float(number)) if order else as_float(number != 0)
    return as_numpy(total)


@stands_for(np.outer)
def outer(a: Any, b: Any) -> Any:
    return as_array(a).ravel()[:, None] * as_array(b).ravel()

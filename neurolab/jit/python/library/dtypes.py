"""NumPy's dtypes. A dtype is represented by any number that has it."""

from typing import Any

import numpy as np

from neurolab.jit.python.kinds import BOOL, FLOAT, SINGLE
from neurolab.jit.python.primitives import (
    as_float,
    as_int,
    as_numpy,
    as_single,
    has_tag,
    unsupported,
)


def cast_like(example: Any, number: Any) -> Any:
    """Convert a number to the dtype of another, as storing it in that one's array would."""
    if has_tag(example, SINGLE):
        return as_single(number)
    if has_tag(example, FLOAT):
        return as_numpy(as_float(number))
    return as_numpy(bool(number)) if has_tag(example, BOOL) else as_numpy(as_int(number))


def promoted(number: Any, *others: Any) -> Any:
    """Convert a number to the dtype that can hold it and some others."""
    has_float, are_truths = has_tag(number, FLOAT), has_tag(number, BOOL)
    for other in (number, *others):
        if has_tag(other, SINGLE):
            unsupported("it calculates with float32, and compiled code uses float64")
        has_float = has_float or has_tag(other, FLOAT)
        are_truths = are_truths and has_tag(other, BOOL)
    return cast_like(0.0 if has_float else True if are_truths else 0, number)


def example_of(dtype: Any) -> Any:
    """Return a number of a dtype, which may be given as a class or by its name."""
    if dtype in (float, np.float64, "float", "float64"):
        return 0.0
    if dtype in (int, np.int64, "int", "int64"):
        return 0
    if dtype in (bool, np.bool_, "bool"):
        return False
    if dtype in (np.float32, "float32"):
        return as_single(0.0)
    return unsupported("it has an array whose dtype is not float64, int64 or bool")


def dtype_code(number: Any) -> int:
    """Return a code that is the same for two numbers only if they have the same dtype."""
    return has_tag(number, FLOAT) + 2 * has_tag(number, BOOL) + 4 * has_tag(number, SINGLE)

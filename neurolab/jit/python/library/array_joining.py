"""NumPy's functions that join arrays."""

from typing import Any

import numpy as np

from neurolab.jit.python.kinds import FLOAT
from neurolab.jit.python.library.array_making import array_of, as_array
from neurolab.jit.python.library.arrays import new_array
from neurolab.jit.python.library.dtypes import cast_like, promoted
from neurolab.jit.python.library.sequences import position
from neurolab.jit.python.primitives import (
    as_numpy,
    give_up,
    has_tag,
    is_number,
    stands_for,
    unsupported,
    zero_of,
)


def _as_part(value: Any) -> Any:
    return array_of((value,)) if is_number(value) else as_array(value)


def _joined(parts: Any, ndim: int) -> Any:
    """Put vectors end to end, or put arrays one below another as a matrix."""
    count, columns = 0, _as_part(parts[0]).columns
    example = as_numpy(False)
    for each in parts:
        part = _as_part(each)
        count += part.size if ndim == 1 else part.rows
        if ndim == 2 and part.columns != columns:
            raise ValueError
        if not part.size:
            example = promoted(example, zero_of(part.cells))
            if not has_tag(zero_of(part.cells), FLOAT):
                give_up("an empty array is joined to others")
        else:
            example = promoted(example, part.at(0, 0))
    made = new_array(1, 1, count) if ndim == 1 else new_array(2, count, columns)
    at = 0
    for each in parts:
        for number in _as_part(each).numbers():
            made.cells[at] = cast_like(example, number)
            at += 1
    return made


@stands_for(np.concatenate)
def concatenate(arrays: Any, axis: Any = 0) -> Any:
    ndim = as_array(arrays[0]).ndim
    for each in arrays:
        if as_array(each).ndim != ndim:
            raise ValueError
    if ndim == 1 or axis is None:
        return _joined(arrays, 1)
    if position(axis, 2) == 0:
        return _joined(arrays, 2)
    return _joined([as_array(each).T for each in arrays], 2).T.copy()


@stands_for(np.append)
def append(arr: Any, values: Any, axis: Any = None) -> Any:
    return _joined((arr, values), 1) if axis is None else concatenate((arr, values), axis)


@stands_for(np.hstack)
def hstack(tup: Any) -> Any:
    return _joined(tup, 1) if _as_part(tup[0]).ndim == 1 else concatenate(tup, 1)


@stands_for(np.vstack)
def vstack(tup: Any) -> Any:
    return _joined(tup, 2)


@stands_for(np.stack)
def stack(arrays: Any, axis: Any = 0) -> Any:
    if as_array(arrays[0]).ndim > 1:
        unsupported("it has an array of more than two dimensions")
    rows = _joined(arrays, 2)
    return rows.T.copy() if position(axis, 2) else rows


@stands_for(np.column_stack)
def column_stack(tup: Any) -> Any:
    return stack(tup, 1)

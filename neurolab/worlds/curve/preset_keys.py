"""Reads and checks the keys of a preset that hold a dataset's rows and their split."""

from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError, located
from neurolab.core.genes import as_array
from neurolab.worlds.curve.holdout import Holdout
from neurolab.worlds.curve.split import (
    TEST,
    TRAINING,
    fingerprints,
)


def parse_left_out(pairs: Any) -> tuple[tuple[str, str], ...]:
    if not isinstance(pairs, list) or not all(
        isinstance(pair, list) and list(map(type, pair)) == [str, str] for pair in pairs
    ):
        raise NeurolabError('left_out: must be names and reasons, such as [["id", "as it counts"]]')
    return tuple((name, reason) for name, reason in pairs)


def parse_split(table: dict[str, Any], rows: np.ndarray, holdout: Holdout | None) -> np.ndarray:
    numbers = parse_numbers(table, "split", len(rows))
    if not np.isin(numbers, range(TEST + 1)).all():
        raise NeurolabError("split: each must be 0 (training), 1 (validation) or 2 (test)")
    split = numbers.astype(np.int64)
    if len(split) and TRAINING not in split:
        raise NeurolabError("split: leaves no row to train on")
    if holdout:
        return split  # rows that are alike may be those of different subjects or times
    _, firsts, copies = np.unique(fingerprints(rows), return_index=True, return_inverse=True)
    faults = np.flatnonzero(split[firsts][copies] != split)
    if len(faults):
        raise NeurolabError(
            f"split: row {faults[0] + 1} is a copy of an earlier row, so it needs the same number"
        )
    return split


def parse_rows(table: dict[str, Any], key: str, width: int) -> np.ndarray:
    if not isinstance(table.get(key), list | np.ndarray):
        raise NeurolabError(f"{key}: must be a list of rows of numbers")
    return parse_numbers(table, key, len(table[key]), width)


def parse_numbers(table: dict[str, Any], key: str, *shape: int) -> np.ndarray:
    with located(key):
        return as_array(table.get(key), shape)

"""Which rows train a fit, which choose its champion, and which test it.

A row is known by a fingerprint of its values. So the order of the rows does not matter, and a row
is recognised when it comes again in another table.
"""

import base64
from typing import Self

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.seeding import key_for, uniform
from neurolab.worlds.base import Purpose

TRAINING, VALIDATION, TEST = range(3)
USES: dict[Purpose, int] = {"training": TRAINING, "validation": VALIDATION, "test": TEST}
FEWEST_ROWS = 20  # distinct rows; with fewer, under four would be left to test on
FINGERPRINT_BITS = 52  # exact as a float, which is how presets read numbers
HELD_OUT_SHARE = 0.2  # for validation, and again for the test
UNKNOWN = -1


def fingerprints(rows: np.ndarray) -> np.ndarray:
    """Hash each row to a whole number, as in SplitMix64. The hash is the same on every machine."""
    bits = np.zeros(len(rows), np.uint64)
    for column in rows.T:
        values = column.astype(np.float64) + 0.0  # −0 becomes 0
        bits = (bits + np.uint64(0x9E3779B97F4A7C15)) ^ values.view(np.uint64)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        bits ^= bits >> np.uint64(31)
    return (bits >> np.uint64(64 - FINGERPRINT_BITS)).astype(np.int64)


class Split:
    """The assignment of a table's rows to training, validation or test, and the count of each."""

    def __init__(self, uses: np.ndarray, held_out: float) -> None:
        """Take each row's use, and move a share of the training rows to validation."""
        self.uses, training = uses.copy(), np.flatnonzero(uses == TRAINING)
        count = min(round(held_out * len(training)), len(training) - 1)
        if count > 0:
            order = uniform(key_for(0, "held out"), len(training)).argsort()
            self.uses[training[order[:count]]] = VALIDATION
        self.counts: list[int] = np.bincount(self.uses, minlength=len(USES)).tolist()


class KnownRows:
    """A lookup of whether each row that a fit has met was for training, validation or test.

    That role is called the row's use. A row is looked up by its fingerprint, a hash of its values.
    """

    def __init__(self, pairs: np.ndarray) -> None:
        """Take an array of (rows, 2): each row's hash, and TRAINING, VALIDATION or TEST.

        Two subjects may have rows that are alike. If one of those tests the fit, that use counts.
        """
        pairs = pairs[np.argsort(-pairs[:, 1], kind="stable")]
        _, firsts = np.unique(pairs[:, 0], return_index=True)
        self.pairs = pairs[firsts]

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty((0, 2), np.int64))

    def uses_of(self, prints: np.ndarray, default: int | np.ndarray = UNKNOWN) -> np.ndarray:
        if not len(self.pairs):
            return np.full(len(prints), default)
        nearest = self.pairs.take(np.searchsorted(self.pairs[:, 0], prints), axis=0, mode="clip")
        return np.where(nearest[:, 0] == prints, nearest[:, 1], default)

    def without(self, prints: np.ndarray) -> np.ndarray:
        """Return the recorded entries, leaving out the data rows whose hashes are in `prints`.

        The result is shaped (entries, 2). An entry holds the hash of a row's values, and whether
        that row was for TRAINING, VALIDATION or TEST.
        """
        return self.pairs[~np.isin(self.pairs[:, 0], prints)]


def split_at_random(
    prints: np.ndarray, known_uses: np.ndarray, fewest: int, classes: np.ndarray | None = None
) -> np.ndarray:
    """Assign rows to TRAINING, VALIDATION or TEST at 60:20:20, and return each row's label.

    `prints` holds a hash of each row, or of its subject. Rows with the same hash stay together.

    A row with a known use keeps it. If fewer than `fewest` others are left, they all train.
    `classes` numbers each row's class. If every subject has just one class, the split is
    stratified: each class is split in about those shares too.
    """
    distinct, firsts, copies = np.unique(prints, return_index=True, return_inverse=True)
    uses = np.full(len(distinct), TEST + 1)
    is_known = known_uses != UNKNOWN
    np.minimum.at(uses, copies[is_known], known_uses[is_known])
    new = np.flatnonzero(uses > TEST)  # in the order of their fingerprints, which is random
    uses[new] = TRAINING
    if len(new) >= fewest:
        if classes is not None and (classes == classes[firsts][copies]).all():
            new = new[_stratified_order(classes[firsts][new])]
        count = round(HELD_OUT_SHARE * len(new))
        uses[new[:count]] = TEST
        uses[new[count : 2 * count]] = VALIDATION
    return uses[copies]


def _stratified_order(classes: np.ndarray) -> np.ndarray:
    """Return an order of the items that spreads each class evenly from the first to the last."""
    places = np.empty(len(classes))
    for each in np.unique(classes):
        members = np.flatnonzero(classes == each)
        places[members] = (np.arange(len(members)) + 0.5) / len(members)
    return np.argsort(places, kind="stable")


def packed(prints: np.ndarray, uses: np.ndarray) -> str:
    """Encode row hashes and their training, validation or test labels as one Base64 string.

    A preset opens far sooner with this than with a list in TOML.
    """
    return base64.b64encode((prints << 2 | uses).astype("<i8").tobytes()).decode()


def unpacked(text: str) -> np.ndarray:
    """Decode the text from `packed` to (rows, 2): each row's hash, and its label in the split."""
    try:
        numbers = np.frombuffer(base64.b64decode(text, validate=True), "<i8")
    except ValueError:
        numbers = None
    if numbers is None or (numbers & 3 > TEST).any():
        raise NeurolabError("is damaged. It must be just as neurolab wrote it.")
    return np.c_[numbers >> 2, numbers & 3]

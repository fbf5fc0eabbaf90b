"""Estimates of the mutual information between signals and a discrete variable, by counting.

A signal is put in bins without regard to the variable, so the choice of bins adds no bias.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.seeding import key_for, uniform

# Without a limit, a trace that has decayed to 1e-7 would still count as a perfect memory.
RESOLUTION = 0.001
SHUFFLES = 10
_MOST_BINS = 32
_FEW_VALUES = 8  # a signal that keeps to so few values always gets a bin for each
# The samples to leave in each cell of a table of counts. A sample needs more than a whole grid.
_PER_CELL_OF_SAMPLE, _PER_CELL_OF_GRID = 10, 3


@dataclass(frozen=True, eq=False)
class Estimates:
    """Bits as (moments, sources), where the sources are the signals and then the pairs."""

    bits: np.ndarray
    shuffled: np.ndarray  # the highest estimate after shuffling the variable among the samples


def estimate(
    signals: np.ndarray,
    labels: np.ndarray,
    pairs: Sequence[tuple[int, int]] = (),
    is_sample: bool = True,
    cancel: Cancel | None = None,
    progress: Progress = no_progress,
) -> Estimates:
    """Estimate how much each signal, and each pair of them, tells about a variable at each moment.

    Args:
        signals: (moments, signals, samples).
        labels: (samples,): the variable, as whole numbers from 0.
        is_sample: Whether chance played a part. If so, the bias of counting is taken off, by the
            correction of Miller and Madow. If not, the samples are all that there is to count.
    """
    moments, count, samples = signals.shape
    kinds, cancel = int(labels.max()) + 1, cancel or Cancel()
    cells = samples // (kinds * (_PER_CELL_OF_SAMPLE if is_sample else _PER_CELL_OF_GRID))
    least = min(max(kinds, 2), _MOST_BINS)
    bins_alone = min(max(cells, least), _MOST_BINS)
    bins_in_pair = min(max(math.isqrt(cells), 2), _MOST_BINS)
    few = min(max(least, _FEW_VALUES), samples // 2)
    orders = uniform(key_for(0, "shuffles"), SHUFFLES, samples).argsort(axis=1)
    labellings = np.vstack([labels, labels[orders]])
    found = np.empty((moments, count + len(pairs), len(labellings)))
    for moment, values in enumerate(signals):
        cancel.check()
        progress(moment, moments)
        for at in range(count):
            codes = binned(values[at], bins_alone, few)
            found[moment, at] = _bits(codes, labellings, kinds, is_sample)
        coarse = {at: binned(values[at], bins_in_pair, few) for at in set(np.ravel(pairs))}
        for at, (one, other) in enumerate(pairs, count):
            codes = coarse[one] * (coarse[other].max() + 1) + coarse[other]
            # A pair has coarser bins, but it cannot tell less than either of its signals.
            alone = np.maximum(found[moment, one], found[moment, other])
            found[moment, at] = np.maximum(_bits(codes, labellings, kinds, is_sample), alone)
    return Estimates(found[..., 0], found[..., 1:].max(axis=-1))


def entropy(labels: np.ndarray) -> float:
    """Return the bits that there are to tell about a variable."""
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return float(abs((shares * np.log2(shares)).sum()))


def binned(values: np.ndarray, bins: int, few: int = 0) -> np.ndarray:
    """Return the bin of each value. The bins are about equally full, and end at the widest gaps.

    If there are no more than `bins` or `few` different values, each has a bin of its own.
    """
    values = np.nan_to_num(values).astype(float)
    steps = np.floor((values - values.min()) / RESOLUTION + 0.5)
    ordered = np.sort(steps)
    gaps = np.diff(ordered)
    ends = np.flatnonzero(gaps)
    if len(ends) >= max(bins, few):
        # An edge may move by half a bin, so that it does not cut through a cluster of values.
        limits = ((np.arange(bins) + 0.5) * len(gaps) / bins).round().astype(int)
        widest = [_widest(gaps, low, high) for low, high in pairwise(limits) if high > low]
        ends = np.array([at for at in widest if gaps[at]], int)
    return np.searchsorted(ordered[ends], steps)


def _widest(gaps: np.ndarray, low: int, high: int) -> int:
    """Return the place of the widest gap in a span, or of the most central among equal ones."""
    places = low + np.flatnonzero(gaps[low:high] == gaps[low:high].max())
    return int(places[len(places) // 2])


def _bits(codes: np.ndarray, labellings: np.ndarray, kinds: int, is_sample: bool) -> np.ndarray:
    """Return the mutual information between the codes and each row of labels."""
    (rows, samples), size = labellings.shape, int(codes.max()) + 1
    places = (np.arange(rows)[:, None] * size + codes) * kinds + labellings
    joint = np.bincount(places.ravel(), minlength=rows * size * kinds).reshape(rows, size, kinds)
    of_codes, of_labels = joint[0].sum(axis=1), joint[0].sum(axis=0)
    sums = _count_logs(joint).sum(axis=(1, 2))
    sums -= _count_logs(of_codes).sum() + _count_logs(of_labels).sum()
    bits = sums / samples + math.log2(samples)
    if is_sample:
        filled = np.count_nonzero(joint, axis=(1, 2))
        freedom = filled - np.count_nonzero(of_codes) - np.count_nonzero(of_labels) + 1
        bits -= freedom.clip(0) / (2 * samples * math.log(2))
    return bits.round(12).clip(0)


def _count_logs(counts: np.ndarray) -> np.ndarray:
    return counts * np.log2(counts.clip(1))

"""Reducing a long series to fewer points that draw the same line."""

import numpy as np


def extremes(values: np.ndarray, bins: int) -> np.ndarray:
    """Return the indices of both ends, and of the extremes in each of about `bins` spans."""
    count = len(values)
    if count <= 2 * bins:
        return np.arange(count)
    span = count // bins
    spans = values[: count - count % span].reshape(-1, span)
    firsts = np.arange(len(spans)) * span
    return np.unique(np.r_[0, firsts + spans.argmin(1), firsts + spans.argmax(1), count - 1])


def averages(values: np.ndarray, bins: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the middle index and the mean of each of at most `bins` spans."""
    edges = np.unique(np.linspace(0, len(values), bins + 1).astype(int))
    sums = np.add.reduceat(values, edges[:-1]) if len(values) else values
    return (edges[:-1] + edges[1:] - 1) / 2, sums / np.diff(edges)

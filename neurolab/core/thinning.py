"""Fewer points that draw the same line."""

import numpy as np


def extremes(values: np.ndarray, bins: int) -> np.ndarray:
    """Indices of the ends, and of the lowest and highest value in each of about `bins` spans."""
    count = len(values)
    if count <= 2 * bins:
        return np.arange(count)
    span = count // bins
    spans = values[: count - count % span].reshape(-1, span)
    firsts = np.arange(len(spans)) * span
    return np.unique(np.r_[0, firsts + spans.argmin(1), firsts + spans.argmax(1), count - 1])

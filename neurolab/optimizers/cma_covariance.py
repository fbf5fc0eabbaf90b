"""The covariance matrix of CMA-ES, in a form that is small to store and never modified.

A large matrix is decomposed only every few generations, and nothing reads it in between. So a state
holds one triangle of the matrix as it was last decomposed, and the updates that have come since.
The eigenvectors follow from that triangle, so they are cached and not stored.
"""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np

from neurolab.optimizers.base import SearchState, StateArray

_TRIANGLE = "covariance"
_UPDATES = ("update_vectors", "update_weights", "update_sizes", "update_decays")
_WHOLE = ("sm.C", "sm.B", "sm.D")  # the matrix and its axes, as earlier versions stored them
# Each entry is a triangle with its axes and their lengths. Only one thread uses it at a time.
_decomposed: deque[tuple[np.ndarray, np.ndarray, np.ndarray]] = deque(maxlen=4)


@dataclass(frozen=True, eq=False)
class Covariance:
    """A covariance matrix, with the principal axes that it had when it was last decomposed."""

    arrays: SearchState  # its part of the search's state
    axes: np.ndarray  # B: an eigenvector in each column
    lengths: np.ndarray  # D: the square roots of the eigenvalues, ascending

    @staticmethod
    def state_arrays(genes: int) -> dict[str, StateArray]:
        square, vector = StateArray(np.float64, (genes, genes)), StateArray(np.float64, (None,))
        rows, sizes = StateArray(np.float64, (None, genes)), StateArray(np.int64, (None,))
        return {
            _TRIANGLE: StateArray(np.float64, (genes * (genes + 1) // 2,)),
            **dict(zip(_UPDATES, (rows, vector, sizes, vector), strict=True)),
            **dict(zip(_WHOLE, (square, square, StateArray(np.float64, (genes,))), strict=True)),
        }

    @classmethod
    def of(cls, state: SearchState, genes: int) -> Self:
        """Read the covariance from a search's state. A new search's is close to the identity."""
        arrays = {name: state[name] for name in (_TRIANGLE, *_UPDATES, *_WHOLE) if name in state}
        if "sm.C" in arrays:
            return cls(arrays, arrays["sm.B"], arrays["sm.D"])
        if _TRIANGLE not in arrays:
            return cls(arrays, np.eye(genes), _first_variances(genes) ** 0.5)
        triangle = arrays[_TRIANGLE]
        known = next((each for each in _decomposed if each[0] is triangle), None)
        if known is None:
            variances, axes = _eigen(_unfolded(triangle, genes))
            known = _remember(triangle, axes, variances**0.5)
        return cls(arrays, known[1], known[2])

    def decomposed(self) -> "Covariance":
        """Apply the waiting updates, and find the new axes."""
        matrix = self.matrix()
        matrix = (matrix + matrix.T) / 2
        variances, axes = _eigen(matrix)
        margin = self.lengths[0] ** 2
        while variances[0] <= 0:  # rounding has made the matrix singular
            matrix[np.diag_indices_from(matrix)] += margin
            variances, axes = _eigen(matrix)
            margin *= 2
        triangle, lengths = matrix[_lower_half(len(matrix))], variances**0.5
        _remember(triangle, axes, lengths)
        return Covariance({_TRIANGLE: triangle}, axes, lengths)

    def updated(self, decay: float, vectors: np.ndarray, weights: np.ndarray) -> "Covariance":
        """Multiply the matrix by `decay`, and add the weighted outer product of each vector."""
        added = (vectors, weights, np.array([len(vectors)], np.int64), np.array([decay]))
        updates = {
            name: np.concatenate((self.arrays[name], array)) if name in self.arrays else array
            for name, array in zip(_UPDATES, added, strict=True)
        }
        return Covariance(self.arrays | updates, self.axes, self.lengths)

    def scaled(self, factor: float) -> "Covariance":
        axes, lengths = np.ascontiguousarray(self.axes), self.lengths * factor**0.5
        whole = dict(zip(_WHOLE, (self.matrix() * factor, axes, lengths), strict=True))
        return Covariance(whole, axes, lengths)

    def matrix(self) -> np.ndarray:
        """Return the whole matrix, with every update applied."""
        arrays, genes = self.arrays, len(self.lengths)
        if "sm.C" in arrays:
            matrix = arrays["sm.C"].copy()
        elif _TRIANGLE in arrays:
            matrix = _unfolded(arrays[_TRIANGLE], genes)
        else:
            matrix = np.diag(_first_variances(genes))
        if "update_sizes" in arrays:
            vectors, weights, sizes, decays = (arrays[name] for name in _UPDATES)
            for end, size, decay in zip(sizes.cumsum(), sizes, decays, strict=True):
                rows = slice(end - size, end)
                matrix *= decay
                matrix += np.dot(weights[rows] * vectors[rows].T, vectors[rows])
        return matrix

    def shaped(self, noise: np.ndarray) -> np.ndarray:
        """Turn rows of standard normal numbers into draws with this covariance."""
        return np.dot(self.axes, (self.lengths * noise).T).T

    def along_axes(self, vector: np.ndarray) -> np.ndarray:
        """Return a vector's coordinates on the axes, in standard deviations."""
        return np.dot(self.axes.T, vector) / self.lengths


def _first_variances(genes: int) -> np.ndarray:
    """Return variances near 1. They differ slightly, so that the eigenvectors are well defined."""
    return np.exp(1e-4 / genes * np.arange(genes))


def _eigen(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    variances, axes = np.linalg.eigh(matrix)
    order = np.argsort(variances)
    return variances[order], axes[:, order]


def _remember(
    triangle: np.ndarray, axes: np.ndarray, lengths: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # BLAS rounds by an array's order in memory, and stored runs reused their axes in C order.
    _decomposed.append((triangle, np.ascontiguousarray(axes), lengths))
    return _decomposed[-1]


@lru_cache(4)
def _lower_half(genes: int) -> np.ndarray:
    return np.tri(genes, dtype=bool)


def _unfolded(triangle: np.ndarray, genes: int) -> np.ndarray:
    matrix, half = np.empty((genes, genes)), _lower_half(genes)
    matrix[half] = matrix.T[half] = triangle
    return matrix

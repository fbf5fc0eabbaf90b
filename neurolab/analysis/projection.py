"""Views of the neurons' outputs in two or three dimensions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Projection:
    """Two or three directions along which to view a brain's state."""

    axes: np.ndarray  # (2 or 3, neurons), orthonormal
    origin: np.ndarray
    names: tuple[str, ...]
    neurons: tuple[int, ...] = ()  # where each axis is one neuron

    @classmethod
    def onto_neurons(cls, neurons: Sequence[int], names: Sequence[str]) -> "Projection":
        return cls(
            np.eye(len(names))[list(neurons)],
            np.zeros(len(names)),
            tuple(names[i] for i in neurons),
            tuple(neurons),
        )

    @classmethod
    def onto_components(cls, outputs: np.ndarray, count: int) -> "Projection":
        """Project onto the principal components, each named with its share of the variance."""
        outputs = np.nan_to_num(outputs.astype(float)).clip(-1e30, 1e30)
        centred = outputs - outputs.mean(0)
        variances, vectors = np.linalg.eigh(centred.T @ centred)
        shares, axes = variances[::-1].clip(0) / (variances.clip(0).sum() or 1), vectors.T[::-1]
        axes = axes * np.sign(axes[np.arange(len(axes)), np.abs(axes).argmax(1)])[:, None]
        missing = max(count - len(axes), 0)
        axes = np.pad(axes, ((0, missing), (0, 0)))[:count]
        shares = np.pad(shares, (0, missing))[:count]
        return cls(
            axes,
            outputs.mean(0),
            tuple(f"component {i} ({share:.0%})" for i, share in enumerate(shares, 1)),
        )

    def __call__(self, outputs: np.ndarray) -> np.ndarray:
        return (outputs - self.origin) @ self.axes.T

    def turned(self, yaw: float, pitch: float) -> "Projection":
        """Return the two-dimensional view of three axes from a given angle."""
        return Projection(camera(yaw, pitch) @ self.axes, self.origin, ("", ""))

    def moved_to(self, outputs: np.ndarray, place: Sequence[float]) -> np.ndarray:
        """Change the neurons' outputs as little as possible, so that they project to `place`."""
        return outputs + (np.asarray(place) - self(outputs)) @ self.axes


class PhaseLine(Projection):
    """The view of a brain with one neuron: its output across, and its change per step upwards."""

    @classmethod
    def of(cls, name: str) -> "PhaseLine":
        return cls(np.array([[1.0], [0.0]]), np.zeros(1), (name, f"change in {name}"))

    def __call__(self, outputs: np.ndarray) -> np.ndarray:
        return np.c_[outputs, np.diff(outputs, axis=0, prepend=outputs[:1])]

    def moved_to(self, outputs: np.ndarray, place: Sequence[float]) -> np.ndarray:
        return np.array(place[:1])


def camera(yaw: float, pitch: float) -> np.ndarray:
    sin, cos = np.sin(yaw), np.cos(yaw)
    return np.array([[cos, -sin, 0], [sin * np.sin(pitch), cos * np.sin(pitch), np.cos(pitch)]])

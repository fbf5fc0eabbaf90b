"""A matrix brain as a dynamical system: a ← clamp(W a + input, 0, 1)."""

from collections.abc import Mapping

import numpy as np

from neurolab.core.systems import Map, Rule


class MatrixRule(Rule):
    """The update rule of one matrix brain. `sources` has each sensory neuron's sensor and sign."""

    def __init__(
        self,
        sources: list[tuple[int, int]],
        actuators: int,
        parts: Mapping[str, np.ndarray],
        held: Mapping[int, float],
    ) -> None:
        self._sources, self._held = sources, held
        self._weights = parts["weights"].copy()
        self._weights[[*range(len(sources)), *held]] = 0
        self.motor_neurons = list(range(len(sources), len(sources) + actuators))

    def frozen_at(self, senses: np.ndarray) -> "ClampedMap":
        inputs = np.zeros(len(self._weights))
        for neuron, (sensor, sign) in enumerate(self._sources):
            inputs[neuron] = sign * senses[sensor]
        inputs[list(self._held)] = list(self._held.values())
        return ClampedMap(self._weights, inputs)


class ClampedMap(Map):
    """A matrix brain with fixed sensors, as the piecewise linear map a ← clamp(W a + input).

    A sensory neuron has no weights, only an input.
    """

    is_smooth = False

    def __init__(self, weights: np.ndarray, inputs: np.ndarray) -> None:
        self.weights, self.inputs, self.size = weights, inputs, len(inputs)

    def advance(self, states: np.ndarray) -> np.ndarray:
        return (states @ self.weights.T + self.inputs).clip(0, 1)

    def jacobian(self, states: np.ndarray) -> np.ndarray:
        """Return the Jacobian.

        At a drive of exactly 0, use the rising side, which is less stable.
        """
        drives = states @ self.weights.T + self.inputs
        return self.weights * ((drives >= 0) & (drives < 1))[..., None]

"""A matrix brain under constant input: a ← clamp(W a + input, 0, 1)."""

from contextlib import suppress

import numpy as np

from neurolab.analysis.systems import Cycle, System
from neurolab.core.cancel import Cancel

_PATIENCE = 200  # steps


class DiscreteMap(System):
    """A sensory neuron has no weights, and its input is its activity."""

    time_unit = "steps"

    def __init__(self, weights: np.ndarray, inputs: np.ndarray) -> None:
        self.weights, self.inputs, self.size = weights, inputs, len(inputs)

    def outputs(self, states: np.ndarray) -> np.ndarray:
        return states

    def states_for(self, outputs: np.ndarray) -> np.ndarray:
        return np.clip(outputs, 0, 1)

    def drift(self, states: np.ndarray) -> np.ndarray:
        return self._next(states) - states

    def growth(self, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        eigenvalues = np.linalg.eigvals(self._jacobian(state))
        return eigenvalues, np.log(np.abs(eigenvalues) + 1e-300)

    def roots(self, starts: np.ndarray) -> np.ndarray:
        """The map is linear in pieces, so each step solves the piece that the state is in."""
        states = np.array(starts, float)
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            for _ in range(6):
                slopes = (1 + 1e-12) * np.eye(self.size) - self._jacobian(states)
                states = self.states_for(
                    states + np.linalg.solve(slopes, self.drift(states)[..., None])[..., 0]
                )
        return states[np.abs(self.drift(states)).max(1, initial=0) < 1e-9]

    def relax(self, states: np.ndarray, patience: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
        states = np.array(states, float, ndmin=2)
        for _ in range(int(patience * _PATIENCE / 10)):
            for _ in range(10):
                states = self._next(states)
            if np.abs(self.drift(states)).max(initial=0) < 1e-10:
                break
        return states, np.abs(self.drift(states)).max(1) < 1e-8

    def path(self, state: np.ndarray, patience: float = 1.0) -> np.ndarray:
        path = [state]
        for _ in range(int(patience * _PATIENCE)):
            path.append(self._next(path[-1]))
        return np.array(path)

    def cycle_through(self, state: np.ndarray) -> Cycle | None:
        path = self.path(state)
        for period in 1 + np.flatnonzero(np.abs(path[1:] - state).max(1) < 1e-7)[:1]:
            if np.ptp(path[:period], axis=0).max() > 1e-4:
                return Cycle(
                    float(period), path[: period + 1], self.lyapunov(state, Cancel(), patience=1)
                )
        return None

    def lyapunov(self, state: np.ndarray, cancel: Cancel, patience: float = 10) -> float:
        nudge, logs = np.ones(self.size), []
        for point in self.path(state, patience):
            nudge = self._jacobian(point) @ nudge
            if not (length := np.linalg.norm(nudge)):
                return -np.inf
            nudge /= length
            logs.append(np.log(length))
        return float(np.mean(logs[100:]))

    def _next(self, states: np.ndarray) -> np.ndarray:
        return (states @ self.weights.T + self.inputs).clip(0, 1)

    def _jacobian(self, states: np.ndarray) -> np.ndarray:
        """At the clamp's lower corner it takes the rising side, which is the less stable."""
        drives = states @ self.weights.T + self.inputs
        return self.weights * ((drives >= 0) & (drives < 1))[..., None]

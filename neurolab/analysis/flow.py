"""A CTRNN under constant input."""

from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from neurolab.analysis import flow_kernels
from neurolab.analysis.systems import Cycle, System
from neurolab.core.cancel import Cancel

_STIFFEST = 100.0  # for integrating, no time constant counts as shorter than the longest over this
_PATIENCE = 60.0  # longest time constants
_WORK_PER_CALL = 3e7  # multiply-adds, so that no call is long whatever the size
_RESIDUAL = 1e-9


class Flow(System):
    time_unit = "s"

    def __init__(
        self,
        weights: np.ndarray,
        biases: np.ndarray,
        inputs: np.ndarray,
        time_constants: np.ndarray,
    ) -> None:
        self.weights, self.biases, self.inputs, self.time_constants = (
            weights,
            biases,
            inputs,
            time_constants,
        )
        self.size = len(biases)

    @cached_property
    def circuit(self) -> np.ndarray:
        rates = 1 / np.maximum(self.time_constants, self.time_constants.max() / _STIFFEST)
        return np.ascontiguousarray(
            np.column_stack([self.weights, self.biases, self.inputs, rates]), float
        )

    @cached_property
    def step(self) -> float:
        """Within Runge-Kutta's stable range, by Gershgorin's bound on the eigenvalues."""
        return 1.2 / float(((1 + np.abs(self.weights).sum(1) / 4) * self.circuit[:, -1]).max())

    def outputs(self, states: np.ndarray) -> np.ndarray:
        return expit(states + self.biases)

    def states_for(self, outputs: np.ndarray) -> np.ndarray:
        return logit(np.clip(outputs, 1e-9, 1 - 1e-9)) - self.biases

    def pull(self, states: np.ndarray) -> np.ndarray:
        """τ dy/dt."""
        return self.outputs(states) @ self.weights.T + self.inputs - states

    def pull_jacobian(self, state: np.ndarray) -> np.ndarray:
        outputs = self.outputs(state)
        return self.weights * (outputs * (1 - outputs)) - np.eye(self.size)

    def drift(self, states: np.ndarray) -> np.ndarray:
        outputs = self.outputs(states)
        return outputs * (1 - outputs) * self.pull(states) / self.time_constants

    def growth(self, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        eigenvalues = np.linalg.eigvals(self.pull_jacobian(state) / self.time_constants[:, None])
        return eigenvalues, eigenvalues.real

    def roots(self, starts: np.ndarray) -> np.ndarray:
        states = self._copy(starts)
        pulls = np.empty(len(states))
        flow_kernels.newton(self.circuit, states, pulls)
        return states[pulls < _RESIDUAL]

    def relax(self, states: np.ndarray, patience: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
        states = self._copy(states)
        pulls = np.empty(len(states))
        # Only where they end matters, so the steps may be nearly as long as stability allows.
        flow_kernels.relax(self.circuit, 2 * self.step, self._steps(patience / 2), states, pulls)
        is_still = pulls < 1e-3
        polished, pulls = states[is_still], np.empty(is_still.sum())
        flow_kernels.newton(self.circuit, polished, pulls)
        is_rest = (pulls < _RESIDUAL) & (
            np.abs(polished - states[is_still]).max(1, initial=0) < 0.1
        )
        is_still[is_still] = is_rest  # the others are creeping past where an equilibrium nearly is
        states[is_still] = polished[is_rest]
        return states, is_still

    def path(self, state: np.ndarray, patience: float = 1.0) -> np.ndarray:
        path = np.empty((3 * self._steps(patience), self.size))
        path[0] = state
        flow_kernels.trace(self.circuit, self.step / 3, path)
        return path

    def cycle_through(self, state: np.ndarray) -> Cycle | None:
        """The time to return to a plane across the path, at the same place."""
        path = self.path(state, patience=5)
        heights = (path - state) @ (path[1] - state)
        for before in np.flatnonzero((heights[:-1] < 0) & (heights[1:] >= 0)):
            share = heights[before] / (heights[before] - heights[before + 1])
            miss = np.abs(path[before] + share * (path[before + 1] - path[before]) - state).max()
            extent = np.ptp(path[: before + 1], axis=0).max()
            period = float(before + share) * self.step / 3
            if extent > 1e-2 and miss < 2e-3 * extent:
                return self._cycle_if_it_repeats(state, period, 5e-3 * extent)
        return None

    def lyapunov(self, state: np.ndarray, cancel: Cancel) -> float:
        pair = self._copy(np.array([state, state + 1e-6 / np.sqrt(self.size)]))
        steps, logs = self._steps(10), []
        for _ in range(int(np.clip(4e8 / (steps * self.size**2), 4, 40))):
            cancel.check()
            logs.append(flow_kernels.stretch(self.circuit, self.step / 3, steps, pair))
        return float(np.mean(logs[1:]) / (steps * self.step / 3))

    def enclosures(self, thorough: bool) -> np.ndarray | None:
        if self.size > (12 if thorough else 4):
            return None
        bounds = self.inputs + np.array(
            [self.weights.clip(max=0).sum(1) - 1e-3, self.weights.clip(0).sum(1) + 1e-3]
        )
        centres = np.empty((200_000 if thorough else 4000, self.size))
        found = flow_kernels.enclose(
            self.circuit, bounds, 3_000_000 if thorough else 40_000, centres
        )
        return centres[:found] if found >= 0 else None

    def _cycle_if_it_repeats(self, state: np.ndarray, period: float, within: float) -> Cycle | None:
        """Chaos and dying spirals also come back once, but not twenty times."""
        turn = np.tile(state, (max(int(3 * period / self.step), 600), 1))
        for _ in range(20):
            flow_kernels.trace(self.circuit, period / (len(turn) - 1), turn)
            turn[0] = turn[-1]
        return (
            Cycle(period, self.outputs(turn[1:]))
            if np.abs(turn[-1] - state).max() < within
            else None
        )

    def _steps(self, patience: float) -> int:
        wanted = _PATIENCE * self.time_constants.max() / self.step
        return int(patience * min(wanted, _WORK_PER_CALL / (4 * self.size**2 + 2000))) + 2

    def _copy(self, states: np.ndarray) -> np.ndarray:
        return np.array(states, float, order="C").reshape(-1, self.size)

"""A CTRNN as a dynamical system: stepped as a world steps it, or continuous as a bare circuit."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy  # which loads scipy.special at first use

from neurolab.brains.ctrnn.solvers import enclose, newton, relax, stretch, trace
from neurolab.core.ports import Ports
from neurolab.core.systems import Rule, System
from neurolab.core.trajectory import Trajectory

SHORTEST_TIME_CONSTANT = 1e-9
_PATIENCE = 60.0  # time allowed for coming to rest, in multiples of the longest time constant
_RELAXING_COST = 5e6  # nanoseconds for each state, so that no call is long whatever the size
_WIDEST_GAP = 100.0  # the largest ratio of successive time constants while relaxing a flow
_RESIDUAL = 1e-9


class CtrnnRule(Rule):
    """The equations of one CTRNN, for analysis as a dynamical system.

    A neuron whose output is held becomes a constant input to the others, and its state rests at 0.
    """

    def __init__(
        self,
        ports: Ports,
        motors: list[int],
        is_euler: bool,
        parts: Mapping[str, np.ndarray],
        held: Mapping[int, float],
    ) -> None:
        self._ports, self.motor_neurons, self._is_euler = ports, motors, is_euler
        # σ(g (y + θ)) is σ(y′ + g θ) for the state y′ = g y, whose incoming weights are g W.
        gains = parts.get("gains", np.ones(len(parts["biases"])))
        self._weights, self._biases = gains[:, None] * parts["weights"], gains * parts["biases"]
        self._sensor_weights = gains[:, None] * parts["sensor_weights"]
        self._time_constants = parts["time_constants"].clip(SHORTEST_TIME_CONSTANT)

        self._held, outputs = list(held), np.array(list(held.values()), float)
        self._weights[self._held] = 0
        self._sensor_weights[self._held] = 0
        self._from_held = self._weights[:, self._held] @ outputs
        self._weights[:, self._held] = 0
        self._biases[self._held] = scipy.special.logit(outputs.clip(1e-9, 1 - 1e-9))
        self._time_constants[self._held] = self._time_constants.min()

    def frozen_at(self, senses: np.ndarray) -> "Circuit":
        inputs = self._sensor_weights @ senses + self._from_held
        circuit = self._weights, self._biases, inputs, self._time_constants, self._held
        if self._ports.is_continuous:
            return Flow(*circuit)
        step, unit = self._ports.time_step, self._ports.time_unit
        return SteppedCircuit(*circuit, unit, step=step, is_euler=self._is_euler)

    def states(self, trajectory: Trajectory) -> np.ndarray:
        """Return each neuron's state at each frame of an episode.

        The states are integrated again from the inputs, because a saturated output hides its state.
        """
        outputs = np.vstack([scipy.special.expit(self._biases), trajectory.activity[:-1]])
        drives = (
            outputs @ self._weights.T + trajectory.senses @ self._sensor_weights.T + self._from_held
        )
        leaks = _leaks(self._ports.time_step, self._time_constants, self._is_euler)
        states, state = np.empty_like(drives), np.zeros(len(leaks))
        for frame, drive in enumerate(drives):
            state = state + leaks * (drive - state)
            states[frame] = state
        return states


@dataclass(eq=False)
class Circuit(System):
    """A CTRNN with constant inputs. The continuous and stepped forms have the same equilibria."""

    weights: np.ndarray
    biases: np.ndarray
    inputs: np.ndarray
    time_constants: np.ndarray
    held: Sequence[int] = ()  # the neurons whose outputs are pinned
    time_unit: str = "s"

    def __post_init__(self) -> None:
        self.size = len(self.biases)

    @property
    @abstractmethod
    def _shares(self) -> np.ndarray:
        """For each neuron, the factor by which one step multiplies τ dy/dt to change its state.

        It is dt/τ, or 1 - exp(-dt/τ) for an exponential step.
        """

    @abstractmethod
    def _relaxing(self) -> tuple[np.ndarray, float]:
        """Return the parameters and the step limit with which `relax` runs the circuit to rest.

        The parameters are a matrix with a row for each neuron: its weights, bias, input and dt/τ. A
        subclass may alter dt/τ to reach rest sooner, which does not move the equilibria.
        """

    def outputs(self, states: np.ndarray) -> np.ndarray:
        return scipy.special.expit(states + self.biases)

    def states_for(self, outputs: np.ndarray) -> np.ndarray:
        return scipy.special.logit(np.clip(outputs, 1e-9, 1 - 1e-9)) - self.biases

    def pull(self, states: np.ndarray) -> np.ndarray:
        """Return τ dy/dt at each of the states."""
        return self.outputs(states) @ self.weights.T + self.inputs - states

    def pull_jacobian(self, state: np.ndarray) -> np.ndarray:
        outputs = self.outputs(state)
        return self.weights * (outputs * (1 - outputs)) - np.eye(self.size)

    def roots(self, starts: np.ndarray) -> np.ndarray:
        states = self._copy(starts)
        pulls = np.empty(len(states))
        newton(self._table, states, pulls)
        return states[pulls < _RESIDUAL]

    def relax(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        states = self._copy(states)
        pulls = np.empty(len(states))
        table, wanted = self._relaxing()
        steps = int(min(wanted, max(_RELAXING_COST / self.step_cost, 500)))
        relax(table, self.is_stepped, steps, states, pulls)
        is_still = pulls < 1e-3
        polished, pulls = states[is_still], np.empty(is_still.sum())
        newton(table, polished, pulls)
        is_near = np.abs(polished - states[is_still]).max(1, initial=0) < 0.1
        is_rest = (pulls < _RESIDUAL) & is_near
        is_still[is_still] = is_rest  # the others are creeping past where an equilibrium nearly is
        states[is_still] = polished[is_rest]
        return states, is_still

    def path(self, state: np.ndarray, steps: int) -> np.ndarray:
        path = np.empty((steps + 1, self.size))
        path[0] = state
        trace(self._table, self.is_stepped, path)
        return path

    def stretch(self, pair: np.ndarray, steps: int) -> float:
        return stretch(self._table, self.is_stepped, steps, pair)

    def bounds(self) -> np.ndarray:
        least, most = self.weights.clip(max=0).sum(1), self.weights.clip(0).sum(1)
        return self.inputs + np.array([least - 1e-3, most + 1e-3])

    def ticks(self, count: int) -> np.ndarray:
        """Return grid values for each neuron's state, spaced evenly in output and also in state.

        Both spacings are needed, because whole branches of a nullcline lie where outputs saturate.
        """
        for_even_outputs = scipy.special.logit(np.linspace(0.01, 0.99, count))
        drives = np.r_[np.linspace(-20, 20, count // 2), for_even_outputs]
        ticks = np.unique(drives)[:, None] - self.biases
        low, high = self.bounds()
        return np.vstack([np.minimum(low, ticks[0]) - 1, ticks, np.maximum(high, ticks[-1]) + 1])

    def enclosures(self, thorough: bool) -> np.ndarray | None:
        if self.size > (12 if thorough else 4):
            return None
        centres = np.empty((200_000 if thorough else 4000, self.size))
        most_boxes = 3_000_000 if thorough else 40_000
        found = enclose(self._table, self.bounds(), most_boxes, centres)
        return centres[:found] if found >= 0 else None

    @cached_property
    def _table(self) -> np.ndarray:
        return self._table_with(self._shares)

    def _table_with(self, shares: np.ndarray) -> np.ndarray:
        columns = [self.weights, self.biases, self.inputs, shares]
        return np.ascontiguousarray(np.column_stack(columns), float)

    def _free_eigenvalues(self, jacobian: np.ndarray) -> np.ndarray:
        """Return the Jacobian's eigenvalues without the held neurons, which cannot be perturbed."""
        if 0 < len(self.held) < self.size:
            jacobian = np.delete(np.delete(jacobian, self.held, 0), self.held, 1)
        return np.linalg.eigvals(jacobian)

    def _copy(self, states: np.ndarray) -> np.ndarray:
        return np.array(states, float, order="C").reshape(-1, self.size)


class Flow(Circuit):
    """Beer's differential equation, integrated by Runge-Kutta."""

    is_stepped = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self.step = 0.4 / self._fastest_rate(self.time_constants)
        self.slowest = float(self.time_constants.max() / self.step)
        self.step_cost = 4 * _pull_cost(self.size)

    def drift(self, states: np.ndarray) -> np.ndarray:
        outputs = self.outputs(states)
        return outputs * (1 - outputs) * self.pull(states) / self.time_constants

    def eigenvalues(self, state: np.ndarray) -> np.ndarray:
        return self._free_eigenvalues(self.pull_jacobian(state) / self.time_constants[:, None])

    @property
    def _shares(self) -> np.ndarray:
        return self.step / self.time_constants

    def _relaxing(self) -> tuple[np.ndarray, float]:
        # A neuron that is far faster than the next has settled either way, so such gaps can shrink.
        order = self.time_constants.argsort()
        rising = self.time_constants[order]
        time_constants = np.empty(self.size)
        time_constants[order] = np.r_[1, (rising[1:] / rising[:-1]).clip(max=_WIDEST_GAP)].cumprod()
        step = 2.4 / self._fastest_rate(time_constants)  # nearly as long as stability allows
        return self._table_with(step / time_constants), _PATIENCE * time_constants.max() / step

    def _fastest_rate(self, time_constants: np.ndarray) -> float:
        """Return Gershgorin's upper bound on the size of the Jacobian's eigenvalues."""
        return float(((1 + np.abs(self.weights).sum(1) / 4) / time_constants).max())


@dataclass(eq=False, kw_only=True)
class SteppedCircuit(Circuit):
    """A CTRNN in discrete time, as a world runs it: by Euler's step or its exponential form."""

    step: float
    is_euler: bool
    is_stepped = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self.slowest = max(float(self.time_constants.max() / self.step), 1.0)
        self.step_cost = _pull_cost(self.size)

    def drift(self, states: np.ndarray) -> np.ndarray:
        later = states + self._shares * self.pull(states)
        return (self.outputs(later) - self.outputs(states)) / self.step

    def eigenvalues(self, state: np.ndarray) -> np.ndarray:
        change = self._shares[:, None] * self.pull_jacobian(state)
        return self._free_eigenvalues(np.eye(self.size) + change)

    @property
    def _shares(self) -> np.ndarray:
        return _leaks(self.step, self.time_constants, self.is_euler)

    def _relaxing(self) -> tuple[np.ndarray, float]:
        # Even quick neurons may ring for many steps.
        return self._table, max(_PATIENCE * self.slowest, 1500)


def _leaks(time_step: float, time_constants: np.ndarray, is_euler: bool) -> np.ndarray:
    return time_step / time_constants if is_euler else -np.expm1(-time_step / time_constants)


def _pull_cost(size: int) -> float:
    return size**2 + 12.0 * size + 10

"""A user's brain as a dynamical system: a map whose derivatives are found numerically."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from neurolab.brains.own.kernels import DRIVES, FIRST_NUMBER, OUTPUTS, STEP, run_frozen
from neurolab.brains.own.outline import BrainOutline
from neurolab.brains.own.program import BrainProgram
from neurolab.core.ports import Ports
from neurolab.core.systems import Map, Rule
from neurolab.core.trajectory import Trajectory

_NO_PATH = np.empty((0, 0, 0))
_DRIVES_TRIED = 17  # constant drives, with which a lone neuron shows the range of its state
_SLOWEST = 2000.0  # steps; a variable that never decays counts as this slow
_RELAXING_COST = 2e7  # nanoseconds for each state
_RESIDUAL = 1e-11


def genes_by_neuron(outline: BrainOutline, parts: Mapping[str, np.ndarray]) -> np.ndarray:
    """Return the genes that a user's class declares, as (genes, neurons)."""
    genes = [parts[each.name] for each in outline.genes]
    return np.reshape(genes, (len(genes), len(parts["weights"])))


def drives_in(
    trajectory: Trajectory, parts: Mapping[str, np.ndarray], first: np.ndarray
) -> np.ndarray:
    """Return each neuron's drive in each frame of an episode, given its outputs at the start."""
    outputs = np.vstack([first, trajectory.activity[:-1]])
    return outputs @ parts["weights"].T + trajectory.senses @ parts["sensor_weights"].T


class OwnRule(Rule):
    """The update of one genome's neurons. Making it runs none of the user's code.

    A neuron whose output is held becomes a constant input to the others, and gets no drive itself.
    """

    def __init__(
        self,
        program: Callable[[], BrainProgram],
        ports: Ports,
        motors: list[int],
        parts: Mapping[str, np.ndarray],
        held: Mapping[int, float],
    ) -> None:
        self._program, self.ports, self.motor_neurons = program, ports, motors
        self._parts, self.held = parts, dict(held)

    @cached_property
    def program(self) -> BrainProgram:
        return self._program()

    @cached_property
    def link(self) -> np.ndarray:
        # A search visits states that no episode reaches, where the code is allowed to fail.
        return self.program.link(self.ports.time_step, is_double=True, is_tolerant=True)

    @cached_property
    def start(self) -> np.ndarray:
        """The neurons' columns at the start of an episode."""
        genes = genes_by_neuron(self.program.outline, self._parts)
        return self.program.started(self.link.copy(), genes)

    def frozen_at(self, senses: np.ndarray) -> "OwnMap":
        weights, held = np.array(self._parts["weights"], float), list(self.held)
        inputs = self._parts["sensor_weights"] @ senses
        inputs = inputs + weights[:, held] @ np.array(list(self.held.values()), float)
        weights[held], weights[:, held], inputs[held] = 0, 0, 0
        return OwnMap(self, weights, inputs)

    def states(self, trajectory: Trajectory) -> np.ndarray:
        """Return the state in each frame. Only outputs were recorded, so it is stepped again."""
        columns, link, held = self.start.copy(), self.link.copy(), list(self.held)
        columns[OUTPUTS, held] = list(self.held.values())
        drives = drives_in(trajectory, self._parts, columns[OUTPUTS])
        drives[:, held] = 0
        state = columns[FIRST_NUMBER:][: len(self.program.outline.state)]
        states = np.empty((len(drives), state.size))
        for frame, drive in enumerate(drives):
            columns[DRIVES] = drive
            self.program.apply(link, STEP, columns)
            states[frame] = state.ravel()
        return states


class OwnMap(Map):
    """A user's brain with constant inputs, stepped as a world steps it, in double precision.

    A state has the first variable of every neuron, then the second of every neuron, and so on.
    """

    def __init__(self, rule: OwnRule, weights: np.ndarray, inputs: np.ndarray) -> None:
        self._rule, self._weights, self._inputs = rule, weights, inputs
        self._neurons, self._variables = len(inputs), len(rule.program.outline.state)
        self._first = rule.start[FIRST_NUMBER:][: self._variables].ravel()
        self.size = len(self._first)
        self.step, self.time_unit = rule.ports.time_step, rule.ports.time_unit
        each = 25.0 if rule.program.is_compiled else 15_000.0
        self.step_cost = self._neurons * (self._neurons + each) + 50

    @cached_property
    def slowest(self) -> float:  # type: ignore[override]
        lone = OwnMap(self._rule, 0 * self._weights, self._inputs)
        decay = 1 - np.nan_to_num(lone.jacobian(self._first).diagonal()).max()
        return float(1 / np.clip(decay, 1 / _SLOWEST, 1))

    def advance(self, states: np.ndarray) -> np.ndarray:
        return self._run(states, 1)[0]

    def outputs(self, states: np.ndarray) -> np.ndarray:
        outputs = self._run(states, 0)[1]
        outputs[..., list(self._rule.held)] = list(self._rule.held.values())
        return outputs

    def states_for(self, outputs: np.ndarray) -> np.ndarray:
        """Return states with these outputs, or with the nearest that can be had.

        A neuron's further variables are where a constant drive that gives about that output leaves
        them.
        """
        settled, wanted = self._lone_states[-1], outputs[..., None, : self._neurons]
        nearest = np.abs(np.nan_to_num(self._run(settled, 0)[1]) - wanted).argmin(-2)
        states = settled[np.tile(nearest, self._variables), np.arange(self.size)]
        return self.states_like(states, outputs)

    def states_like(self, state: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        """Find each neuron's first variable by bisection."""
        count = self._neurons
        wanted = np.clip(outputs[..., :count], 1e-9, 1 - 1e-9)
        states = np.array(np.broadcast_to(state, (*wanted.shape[:-1], self.size)), float)

        def misses(first: np.ndarray) -> np.ndarray:
            states[..., :count] = first
            return self._run(states, 0)[1] - wanted

        least, most = self.bounds()[:, :count]
        low, high = least - 30, most + 30
        at_low, at_high = misses(low), misses(high)
        # Where the output never reaches the value, or fails so far out, keep to the usual range.
        is_between = at_low * at_high <= 0
        low, high = np.where(is_between, low, least), np.where(is_between, high, most)
        rises = ~(misses(high) < misses(low))
        for _ in range(40):
            middle = (low + high) / 2
            is_past = (misses(middle) > 0) == rises
            low, high = np.where(is_past, low, middle), np.where(is_past, middle, high)
        return states

    def bounds(self) -> np.ndarray:
        low, high = self._lone_states.min((0, 1)), self._lone_states.max((0, 1))
        margin = 0.02 * (high - low) + 1e-3
        return np.array([low - margin, high + margin])

    def spread(self, count: int, seed: int = 0) -> np.ndarray:
        """Return starting states: some spread over the outputs, and some over the state's range."""
        states = super().spread(count, seed)
        low, high = self.bounds()
        states[2::3] = np.random.default_rng(seed).uniform(low, high, states[2::3].shape)
        return states

    def roots(self, starts: np.ndarray) -> np.ndarray:
        states, found = np.array(starts, float), [np.empty((0, self.size))]
        low, high = self.bounds()
        reach = high - low
        for _ in range(40):
            pulls = self.pull(states)
            is_root = np.abs(pulls).max(1, initial=0) < _RESIDUAL
            found.append(states[is_root])
            states, pulls = states[~is_root], pulls[~is_root]
            slopes = (1 + 1e-9) * np.eye(self.size) - self.jacobian(states)
            is_usable = np.isfinite(slopes).all((1, 2)) & np.isfinite(pulls).all(1)
            is_usable[is_usable] = np.linalg.slogdet(slopes[is_usable])[0] != 0
            if not is_usable.any():
                break
            moves = np.linalg.solve(slopes[is_usable], pulls[is_usable, :, None])[..., 0]
            # Newton's method leaps where the slope is nearly flat, so long moves are shortened.
            moves /= np.maximum(4 * np.abs(moves / (reach + 1)).max(1, keepdims=True), 1)
            states = states[is_usable] + moves
        return np.vstack(found)

    def relax(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        states = np.array(states, float, ndmin=2)
        steps = min(max(60 * self.slowest, 1500), max(_RELAXING_COST / self.step_cost, 200))
        is_moving = np.ones(len(states), bool)
        for _ in range(20):
            later = self._run(states[is_moving], int(steps / 20))[0]
            states[is_moving] = np.where(np.isnan(later), states[is_moving], later)
            is_moving[is_moving] = np.abs(self.pull(later)).max(1) >= _RESIDUAL
            if not is_moving.any():
                break
        return states, np.abs(self.pull(states)).max(1) < 1e-8 / self.slowest

    def path(self, state: np.ndarray, steps: int) -> np.ndarray:
        path = np.full((steps + 1, self._variables, self._neurons), np.nan)
        path[0] = state.reshape(path[0].shape)
        self._run(state, steps, path=path[1:])
        return path.reshape(steps + 1, self.size)

    def stretch(self, pair: np.ndarray, steps: int) -> float:
        """Rescale the gap only every few steps, since each call of the kernel costs many steps."""
        gap, total = np.linalg.norm(pair[1] - pair[0]), 0.0
        stride = int(np.clip(self.slowest, 4, 50))
        for done in range(0, steps, stride):
            pair[:] = self._run(pair, min(stride, steps - done))[0]
            growth = np.linalg.norm(pair[1] - pair[0]) / gap
            if not growth > 0:
                return -np.inf
            total += np.log(growth)
            pair[1] = pair[0] + (pair[1] - pair[0]) / growth
        return total

    @cached_property
    def _lone_states(self) -> np.ndarray:
        """States that unconnected neurons pass through, as (moments, drives, size).

        The drives are constant, and span all that outputs from 0 to 1 could give each neuron.
        """
        least, most = self._weights.clip(max=0).sum(1), self._weights.clip(0).sum(1)
        drives = self._inputs + np.linspace(least, most, _DRIVES_TRIED)
        lone = OwnMap(self._rule, 0 * self._weights, drives[0])
        moments = [np.tile(self._first, (_DRIVES_TRIED, 1))]
        steps = min(self.slowest, max(_RELAXING_COST / 100 / self.step_cost, 2))
        for _ in range(10):
            later = lone._run(moments[-1], int(steps) + 1, inputs=drives)[0]
            moments.append(np.where(np.isnan(later), moments[-1], later))
        return np.array(moments)

    def _run(
        self,
        states: np.ndarray,
        steps: int,
        inputs: np.ndarray | None = None,
        path: np.ndarray = _NO_PATH,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the states and the outputs after some steps. Both are NaN where the code fails."""
        rule, count = self._rule, self._neurons
        flat = np.reshape(states, (-1, self._variables, count))
        columns = np.repeat(rule.start[:, None], len(flat), axis=1)
        variables = columns[FIRST_NUMBER:][: self._variables].swapaxes(0, 1)
        variables[:] = flat
        if inputs is None:
            inputs = np.repeat(self._inputs[None], len(flat), axis=0)
        if len(flat):
            link = rule.link.copy()
            run_frozen(link, self._weights, inputs, columns, steps, path)
            rule.program.check(link)
        variables[np.isnan(columns[OUTPUTS]).any(1)] = np.nan
        shape = np.shape(states)
        return variables.reshape(shape), columns[OUTPUTS].reshape(*shape[:-1], count)

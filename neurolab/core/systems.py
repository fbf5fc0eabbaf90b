"""A brain with memory as a dynamical system, which is what the analyses work on."""

from abc import ABC, abstractmethod
from contextlib import suppress

import numpy as np

from neurolab.core.trajectory import Trajectory


class System(ABC):
    """A brain as a dynamical system, with its sensors held at fixed values.

    This is the interface that a kind of brain implements so that its attractors can be found.

    States are rows. Every neuron has an output from 0 to 1, and a coordinate. If neurons have
    further variables, those coordinates follow.
    """

    size: int
    time_unit: str
    step: float  # the time from one row of a path to the next
    is_stepped: bool  # whether those steps are the rule itself, or only sample a flow
    is_smooth = True  # whether its equilibria can be followed by their slopes
    slowest = 1.0  # the steps in which its slowest neuron responds
    step_cost: float  # roughly, in nanoseconds; it decides how many steps a search can afford

    def outputs(self, states: np.ndarray) -> np.ndarray:
        return states

    def states_for(self, outputs: np.ndarray) -> np.ndarray:
        return np.clip(outputs, 0, 1)

    def states_like(self, state: np.ndarray, outputs: np.ndarray) -> np.ndarray:
        """Return `states_for(outputs)`, with any further variables of a neuron as in `state`."""
        return self.states_for(outputs)

    @abstractmethod
    def pull(self, states: np.ndarray) -> np.ndarray:
        """Return, for each neuron, a number whose sign says whether its state rises or falls.

        All are zero at an equilibrium.
        """

    @abstractmethod
    def pull_jacobian(self, state: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def drift(self, states: np.ndarray) -> np.ndarray:
        """Return the rate of change of each neuron's output."""

    @abstractmethod
    def eigenvalues(self, state: np.ndarray) -> np.ndarray:
        """Return the Jacobian's eigenvalues: factors per step for a map, and rates for a flow."""

    @abstractmethod
    def roots(self, starts: np.ndarray) -> np.ndarray:
        """Return the equilibria that Newton's method reaches from `starts`. They may repeat."""

    @abstractmethod
    def relax(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Run the states for a while. Return where they end, and which have come to rest."""

    @abstractmethod
    def path(self, state: np.ndarray, steps: int) -> np.ndarray:
        """Return a state and those that follow it, as (steps + 1, size)."""

    @abstractmethod
    def stretch(self, pair: np.ndarray, steps: int) -> float:
        """Return the log of the factor by which two close states separate (Benettin's method).

        Both states are advanced in place, and end as close together as they began.
        """

    def enclosures(self, thorough: bool) -> np.ndarray | None:
        """Return states such that every equilibrium is very near one, or None if not known."""
        return None

    def bounds(self) -> np.ndarray:
        """Return the corners, (2, size), of a box that holds every attractor with a margin."""
        return np.outer([-0.01, 1.01], np.ones(self.size))

    def ticks(self, count: int) -> np.ndarray:
        """Return increasing states across `bounds`, spaced to resolve each neuron's response."""
        low, high = self.bounds()
        return np.linspace(low, high, count)

    def growth(self, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the eigenvalues, and for each the growth rate of a small perturbation."""
        eigenvalues = self.eigenvalues(state)
        if self.is_stepped:
            with np.errstate(divide="ignore"):  # a factor of 0 removes a perturbation
                return eigenvalues, np.log(np.abs(eigenvalues)) / self.step
        return eigenvalues, eigenvalues.real

    def is_stable(self, state: np.ndarray) -> bool:
        return bool(self.growth(state)[1].max() < 0)

    def spread(self, count: int, seed: int = 0) -> np.ndarray:
        """Return random starting states, many of them near the corners, where attractors lie."""
        draws = np.random.default_rng(seed).uniform(-0.35, 1.35, (count, self.size))
        return self.states_for(draws.clip(0.002, 0.998))


class Map(System):
    """A dynamical system in discrete time. A subclass needs only `size` and `advance`."""

    time_unit = "steps"
    step = 1.0
    is_stepped = True
    step_cost = 10_000.0

    @abstractmethod
    def advance(self, states: np.ndarray) -> np.ndarray:
        """Return the states one step later. The last axis is the neurons."""

    def jacobian(self, states: np.ndarray) -> np.ndarray:
        """Return the Jacobian of `advance`, (..., to, from), by central differences."""
        around, offsets = states[..., None, :], 1e-6 * np.eye(self.size)
        changes = self.advance(around + offsets) - self.advance(around - offsets)
        return changes.swapaxes(-1, -2) / 2e-6

    def pull(self, states: np.ndarray) -> np.ndarray:
        return self.advance(states) - states

    def pull_jacobian(self, state: np.ndarray) -> np.ndarray:
        return self.jacobian(state) - np.eye(self.size)

    def drift(self, states: np.ndarray) -> np.ndarray:
        return (self.outputs(self.advance(states)) - self.outputs(states)) / self.step

    def eigenvalues(self, state: np.ndarray) -> np.ndarray:
        return np.linalg.eigvals(self.jacobian(state))

    def roots(self, starts: np.ndarray) -> np.ndarray:
        states = np.array(starts, float)
        with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
            for _ in range(20 if self.is_smooth else 6):
                slopes = (1 + 1e-12) * np.eye(self.size) - self.jacobian(states)
                moves = np.linalg.solve(slopes, self.pull(states)[..., None])[..., 0]
                states = self.states_for(self.outputs(states + moves))
        return states[np.abs(self.pull(states)).max(1, initial=0) < 1e-9]

    def relax(self, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        states = np.array(states, float, ndmin=2)
        for _ in range(int(20 * self.slowest)):
            for _ in range(10):
                states = self.advance(states)
            if np.abs(self.pull(states)).max(initial=0) < 1e-10:
                break
        return states, np.abs(self.pull(states)).max(1) < 1e-8

    def path(self, state: np.ndarray, steps: int) -> np.ndarray:
        path = [state]
        for _ in range(steps):
            path.append(self.advance(path[-1]))
        return np.array(path)

    def stretch(self, pair: np.ndarray, steps: int) -> float:
        gap, total = np.linalg.norm(pair[1] - pair[0]), 0.0
        for _ in range(steps):
            pair[:] = self.advance(pair)
            apart = pair[1] - pair[0]
            if not apart.any():
                return -np.inf
            growth = np.linalg.norm(apart) / gap
            total += np.log(growth)
            pair[1] = pair[0] + apart / growth
        return total


class Rule(ABC):
    """The interface to one brain's update equations, which each kind of brain may implement.

    Fixing the sensors' values with `frozen_at` gives a dynamical `System` to analyse.
    """

    motor_neurons: list[int]  # the neurons whose outputs are the actuators, in their order

    @abstractmethod
    def frozen_at(self, senses: np.ndarray) -> System: ...

    def states(self, trajectory: Trajectory) -> np.ndarray:
        """Return the brain's state in each frame of an episode."""
        return trajectory.activity.astype(float)


def singular(time_unit: str) -> str:
    """Return a unit of time in the singular, for phrases such as "per step" on an axis."""
    return time_unit if time_unit == "s" else time_unit.removesuffix("s")

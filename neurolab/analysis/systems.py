"""A brain with its sensors frozen, as a dynamical system."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from neurolab.core.cancel import Cancel

Kind = Literal["stable", "saddle", "source"]
SAME_STATE = 1e-5


@dataclass(frozen=True, eq=False)
class Equilibrium:
    state: np.ndarray
    outputs: np.ndarray
    kind: Kind
    eigenvalues: np.ndarray  # the least stable first

    def is_at(self, state: np.ndarray, within: float = SAME_STATE) -> bool:
        return bool(np.abs(self.state - state).max() < within)


@dataclass(frozen=True, eq=False)
class Cycle:
    period: float  # in seconds for a flow, and in steps for a map
    outputs: np.ndarray  # a row for each moment of one turn
    exponent: float = 0.0  # Lyapunov's; along a flow's cycle, a nudge neither grows nor shrinks

    def is_like(self, other: "Cycle") -> bool:
        mine, theirs = (np.r_[each.outputs.min(0), each.outputs.max(0)] for each in (self, other))
        return abs(self.period / other.period - 1) < 0.01 and np.abs(mine - theirs).max() < 0.02


class System(ABC):
    """States are rows. Every neuron has a coordinate, and its output is from 0 to 1."""

    size: int
    time_unit: str

    @abstractmethod
    def outputs(self, states: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def states_for(self, outputs: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def drift(self, states: np.ndarray) -> np.ndarray:
        """How fast each output is changing."""

    @abstractmethod
    def growth(self, state: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The Jacobian's eigenvalues, and for each the rate at which it makes a nudge grow."""

    @abstractmethod
    def roots(self, starts: np.ndarray) -> np.ndarray:
        """The equilibria, of any kind, that Newton's method reaches. They may repeat."""

    @abstractmethod
    def relax(self, states: np.ndarray, patience: float = 1.0) -> tuple[np.ndarray, np.ndarray]:
        """Where the states get to, and which of them have come to rest."""

    @abstractmethod
    def path(self, state: np.ndarray, patience: float = 1.0) -> np.ndarray:
        """The states that follow one, at even times."""

    @abstractmethod
    def cycle_through(self, state: np.ndarray) -> Cycle | None: ...

    @abstractmethod
    def lyapunov(self, state: np.ndarray, cancel: Cancel) -> float:
        """The largest exponent along the path from a state that does not come to rest."""

    def enclosures(self, thorough: bool) -> np.ndarray | None:
        """States such that every equilibrium is very near one of them, if those can be had."""
        return None

    def spread(self, count: int, seed: int = 0) -> np.ndarray:
        """States to search from: many near the corners, where attractors lie, and some between."""
        draws = np.random.default_rng(seed).uniform(-0.35, 1.35, (count, self.size))
        return self.states_for(draws.clip(0.002, 0.998))

    def classify(self, state: np.ndarray) -> Equilibrium:
        eigenvalues, rates = self.growth(state)
        kind: Kind = "stable" if rates.max() < 0 else "source" if rates.min() > 0 else "saddle"
        return Equilibrium(
            state, self.outputs(state), kind, eigenvalues[np.argsort(-rates, kind="stable")]
        )


def distinct(states: np.ndarray, within: float = SAME_STATE) -> list[np.ndarray]:
    kept = []
    while len(states):
        kept.append(states[0])
        states = states[np.abs(states - states[0]).max(1) >= within]
    return kept

"""Finding a system's equilibria, which are the states in which it can stay."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.systems import System

Kind = Literal["stable", "saddle", "source"]
SAME_STATE = 1e-5


@dataclass(frozen=True, eq=False)
class Equilibrium:
    """A state that does not change, with its stability."""

    state: np.ndarray
    outputs: np.ndarray
    kind: Kind
    eigenvalues: np.ndarray  # the least stable first
    growth_rate: float  # of the nudge that grows fastest, per unit of time

    @classmethod
    def at(cls, system: System, state: np.ndarray) -> "Equilibrium":
        eigenvalues, rates = system.growth(state)
        kind: Kind = "saddle"
        if rates.max() < 0:
            kind = "stable"
        elif rates.min() > 0:
            kind = "source"
        order = np.argsort(-rates, kind="stable")
        return cls(state, system.outputs(state), kind, eigenvalues[order], float(rates.max()))

    def is_at(self, state: np.ndarray, within: float = SAME_STATE) -> bool:
        return bool(np.abs(self.state - state).max() < within)


def find_equilibria(
    system: System,
    hints: np.ndarray | None = None,
    thorough: bool = False,
    cancel: Cancel | None = None,
) -> tuple[list[Equilibrium], bool]:
    """Return the equilibria, stable ones first, and whether none can have been missed.

    `hints` are further states to search from.
    """
    near_all = system.enclosures(thorough)
    starts = search_starts(system, thorough) if near_all is None else near_all
    starts = starts if hints is None else np.vstack([hints, starts])
    roots = []
    for some in np.array_split(starts, 1 + len(starts) * system.size**3 // 4_000_000):
        (cancel or Cancel()).check()
        roots.append(system.roots(some))
    found = [Equilibrium.at(system, state) for state in distinct(np.vstack(roots))]
    return in_order(found), near_all is not None


def in_order(equilibria: list[Equilibrium]) -> list[Equilibrium]:
    """Sort equilibria with the stable ones first, and then by their outputs."""
    return sorted(
        equilibria, key=lambda each: (each.kind != "stable", each.outputs.round(6).tolist())
    )


def search_starts(system: System, thorough: bool = False) -> np.ndarray:
    """Return states to search from. A large network gets fewer, as each costs its size cubed."""
    count = int(np.clip(600 / system.size, 4, 48))
    return system.spread(20 * count if thorough else count)


def distinct(states: np.ndarray, within: float = SAME_STATE) -> list[np.ndarray]:
    """Return the states without those that repeat an earlier one, to within a tolerance."""
    kept = []
    while len(states):
        kept.append(states[0])
        states = states[np.abs(states - states[0]).max(1) >= within]
    return kept

"""The equilibria and cycles of a whole network."""

from dataclasses import dataclass

import numpy as np

from neurolab.analysis.systems import Cycle, Equilibrium, System, distinct
from neurolab.core.cancel import Cancel


@dataclass(frozen=True, eq=False)
class Portrait:
    system: System
    equilibria: list[Equilibrium]  # the stable ones first
    is_complete: bool  # whether all of state space was searched, and not only from many starts
    cycles: list[Cycle]
    restless: list[np.ndarray]  # states on paths that neither rest nor repeat

    def lyapunov(self, cancel: Cancel) -> float:
        """The largest exponent on any attractor that was found."""
        system = self.system
        rates = [
            system.growth(each.state)[1].max() for each in self.equilibria if each.kind == "stable"
        ]
        rates += [system.lyapunov(state, cancel) for state in self.restless[:2]]
        rates += [cycle.exponent for cycle in self.cycles]
        return float(max(rates, default=np.nan))


def find_equilibria(
    system: System,
    hints: np.ndarray | None = None,
    thorough: bool = False,
    cancel: Cancel | None = None,
) -> tuple[list[Equilibrium], bool]:
    """And whether they are surely all. `hints` are states to search from too."""
    near_all = system.enclosures(thorough)
    starts = search_starts(system, thorough) if near_all is None else near_all
    starts = starts if hints is None else np.vstack([hints, starts])
    roots = []
    for some in np.array_split(starts, 1 + len(starts) * system.size**3 // 4_000_000):
        (cancel or Cancel()).check()
        roots.append(system.roots(some))
    found = [system.classify(state) for state in distinct(np.vstack(roots))]
    return sorted(
        found, key=lambda each: (each.kind != "stable", each.outputs.round(6).tolist())
    ), near_all is not None


def search_starts(system: System, thorough: bool = False) -> np.ndarray:
    """Fewer for a large network, where each costs the cube of its size."""
    count = int(np.clip(600 / system.size, 4, 48))
    return system.spread(20 * count if thorough else count)


def portray(
    system: System, cancel: Cancel, hints: np.ndarray | None = None, thorough: bool = False
) -> Portrait:
    probes = system.spread(24 if thorough else 3, seed=1)
    ends, is_rest = system.relax(probes if hints is None else np.vstack([hints, probes]))
    equilibria, is_complete = find_equilibria(system, ends[is_rest], thorough, cancel)
    # A cycle is mostly born from a spiral that has turned unstable.
    spirals = [
        each.state + 0.02 * (probes[0] - each.state)
        for each in equilibria
        if each.kind != "stable" and each.eigenvalues[0].imag
    ]
    cycles: list[Cycle] = []
    restless = []
    for state in [*ends[~is_rest], *spirals][: 12 if thorough else 3]:
        cancel.check()
        (state,), (has_rested,) = system.relax(state, patience=40 if thorough else 6)
        if has_rested:
            continue
        if (cycle := system.cycle_through(state)) is None:
            restless.append(state)
        elif not any(cycle.is_like(known) for known in cycles):
            cycles.append(cycle)
    return Portrait(system, equilibria, is_complete, cycles, restless)

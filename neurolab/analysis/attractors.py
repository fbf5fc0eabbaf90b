"""The equilibria and other attractors of a whole network."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab.analysis.equilibria import Equilibrium, distinct, find_equilibria, in_order
from neurolab.analysis.orbits import Orbit, follow
from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.systems import System

_QUICK_COST = 2e7  # nanoseconds for following one start
_THOROUGH_COST = 5e8
_WHOLE_COST = 2e9  # for all starts together, though the first few are always followed
_FEWEST_STARTS = 12


@dataclass(frozen=True, eq=False)
class PhasePortrait:
    """The equilibria and other attractors that were found in a network with frozen sensors."""

    system: System
    equilibria: list[Equilibrium]  # the stable ones first
    is_complete: bool  # whether all of state space was searched for equilibria
    orbits: list[Orbit]
    unsettled: int = 0  # starts whose end was still unclear

    @property
    def stable(self) -> list[Equilibrium]:
        return [each for each in self.equilibria if each.kind == "stable"]

    @property
    def cycles(self) -> list[Orbit]:
        return [each for each in self.orbits if each.kind == "cycle"]

    @property
    def irregular(self) -> list[Orbit]:
        """The chaotic and quasi-periodic attractors."""
        return [each for each in self.orbits if each.kind != "cycle"]

    @property
    def lyapunov(self) -> float:
        """The largest Lyapunov exponent of any attractor that was found, or NaN if none was."""
        rates = [each.growth_rate for each in self.stable] + [each.exponent for each in self.orbits]
        return float(max(rates, default=np.nan))

    def describe_orbits(self) -> list[str]:
        """Return a sentence on each orbit that was found, and on any that may be missing."""
        system, sentences = self.system, []
        for orbit in self.cycles:
            period = f"{orbit.period:.5g} {system.time_unit}"
            if system.is_stepped and system.time_unit != "steps":
                period += f" ({orbit.period / system.step:.4g} steps)"
            sentences.append(f"A cycle of period {period}.")
        sentences += [f"A {each.kind} attractor, which never repeats." for each in self.irregular]
        if not (self.stable or self.orbits):
            sentences.append("No stable equilibrium, and its attractor was not found.")
        elif self.unsettled:
            sentences.append("Some paths had not settled, so an attractor may be missing.")
        return sentences


def describe_update(system: System) -> str:
    """Say whether a system is continuous or stepped, and so how to read its eigenvalues."""
    if not system.is_stepped:
        return (
            f"In continuous time. An eigenvalue is a rate per {system.time_unit}:"
            " a nudge grows if its real part is over 0."
        )
    size = "" if system.time_unit == "steps" else f" of {system.step:g} {system.time_unit}"
    return (
        f"In steps{size}, as simulated. An eigenvalue is a factor per step:"
        " a nudge grows if its size is over 1."
    )


def phase_portrait(
    system: System,
    cancel: Cancel,
    hints: np.ndarray | None = None,
    thorough: bool = False,
    progress: Progress = no_progress,
) -> PhasePortrait:
    """Find a system's equilibria and attractors.

    `hints` are further states to search from. Unless it is `thorough`, the search is quick enough
    to run during playback.
    """
    probes = system.spread(3, seed=1)
    ends, is_rest = system.relax(probes if hints is None else np.vstack([hints, probes]))
    equilibria, is_complete = find_equilibria(system, ends[is_rest], thorough, cancel)
    portrait = PhasePortrait(system, equilibria, is_complete, [])
    if thorough:
        return search_further(portrait, cancel, ends[~is_rest], progress)
    # A cycle is mostly born from an equilibrium that has begun to spiral or to flicker.
    swinging = [each for each in equilibria if _swings(system, each)]
    starts = [*_beside(swinging[:2], probes[:1]), *ends[~is_rest][:3]]
    if not (starts or portrait.stable):
        starts = _beside(equilibria[:2], probes[:1])
    return _with_ends_of(starts, portrait, _QUICK_COST, cancel, progress)


def search_further(
    portrait: PhasePortrait,
    cancel: Cancel,
    hints: np.ndarray | None = None,
    progress: Progress = no_progress,
) -> PhasePortrait:
    """Search for attractors from all over state space, and beside each unstable equilibrium."""
    system = portrait.system
    count = int(np.clip(1e5 / system.step_cost, 12, 200))
    low, high = system.bounds()
    anywhere = np.random.default_rng(2).uniform(low, high, (count, system.size))
    unstable = [each for each in portrait.equilibria if each.kind != "stable"]
    beside = _beside(unstable[:count], system.spread(2, seed=3))
    others = np.array([*beside, *system.spread(count, seed=1), *anywhere])
    # Shuffled, since a slow circuit may not get through them all.
    starts = [*([] if hints is None else hints), *np.random.default_rng(4).permutation(others)]
    return _with_ends_of(starts, replace(portrait, unsettled=0), _THOROUGH_COST, cancel, progress)


def _with_ends_of(
    starts: list[np.ndarray],
    portrait: PhasePortrait,
    cost: float,
    cancel: Cancel,
    progress: Progress,
) -> PhasePortrait:
    """Follow each start until it settles, and return the portrait with any new attractors."""
    system, orbits, rests, unsettled = portrait.system, list(portrait.orbits), [], 0
    steps_left = all_steps = int(_WHOLE_COST / system.step_cost)
    for done, start in enumerate(starts):
        if steps_left <= 0 and done >= _FEWEST_STARTS:
            break
        cancel.check()
        by_steps = min(1 - steps_left / all_steps, done / _FEWEST_STARTS)
        progress(max(done, int(by_steps * len(starts))), len(starts))
        (state,), (is_rest,) = system.relax(start)
        if is_rest and system.is_stable(state):
            rests.append(state)
            continue
        # From the start again, since relaxing takes short cuts that might change the end.
        end, steps = follow(system, start, orbits, _steps_for(system, cost), cancel)
        steps_left -= steps
        if end is None:
            unsettled += 1
        elif not isinstance(end, Orbit):
            rests.append(end)
        elif end not in orbits and not any(_is_same(end, known) for known in orbits):
            orbits.append(end)
    new = [
        Equilibrium.at(system, state)
        for state in distinct(np.array(rests))
        if not any(known.is_at(state) for known in portrait.equilibria)
    ]
    equilibria = in_order(portrait.equilibria + new)
    return replace(portrait, equilibria=equilibria, orbits=orbits, unsettled=unsettled)


def _steps_for(system: System, cost: float) -> int:
    """Return how many steps to follow one path for, given a budget of `cost` nanoseconds.

    A network whose neurons are all fast gets fewer, as it settles early. The least is 1,000.
    """
    enough = cost / _QUICK_COST * (10_000 + 4000 * system.slowest)
    return int(max(min(cost / system.step_cost, enough), 1000))


def _is_same(orbit: Orbit, known: Orbit) -> bool:
    if orbit.kind != known.kind or abs(orbit.period / known.period - 1) > 0.005:
        return False
    # Either way round, since a few steps that repeat are only part of the loop through them.
    return _lies_on(orbit, known) or _lies_on(known, orbit)


def _lies_on(orbit: Orbit, other: Orbit) -> bool:
    stride = (len(orbit.states) // 16) | 1  # odd, to see both sides of a path that alternates
    samples = orbit.states[::stride]
    return replace(other, reach=3 * other.reach).holds(samples)


def _swings(system: System, equilibrium: Equilibrium) -> bool:
    """Return whether paths spiral or alternate as they leave an unstable equilibrium."""
    leading = equilibrium.eigenvalues[0]
    flickers = system.is_stepped and leading.real < 0
    return equilibrium.kind != "stable" and bool(leading.imag or flickers)


def _beside(equilibria: list[Equilibrium], towards: np.ndarray) -> list[np.ndarray]:
    """Return states close to each equilibrium, in the directions of the states in `towards`."""
    return [
        each.state + side * (far - each.state) / (np.abs(far - each.state).max() + 1e-9)
        for each in equilibria
        for far in towards
        for side in ((0.02,) if len(towards) == 1 else (0.02, -0.02))
    ]

"""Which attractor a brain is heading for at each moment of an episode."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.equilibria import distinct
from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.systems import System
from neurolab.core.trajectory import Trajectory

NO_REST = -1  # the state is heading for a cycle, or wanders
MOST_MOMENTS = 500  # a longer episode is sampled
_PROBES = 6


@dataclass(eq=False)
class Timeline:
    """The stable equilibria at moments of an episode, and the one that the state heads for."""

    frames: np.ndarray
    heading: list[int] = field(default_factory=list)  # attractors are numbered as they are met
    counts: list[int] = field(default_factory=list)  # of stable equilibria
    lags: list[float] = field(default_factory=list)  # the largest gap in any neuron's output
    targets: list[np.ndarray] = field(default_factory=list)  # the outputs that it is heading for
    events: list[tuple[int, int, bool]] = field(default_factory=list)  # frame, attractor, appears

    @property
    def switches(self) -> int:
        """The number of times that the state leaves one stable equilibrium for another."""
        rests = [each for each in self.heading if each != NO_REST]
        return int(np.count_nonzero(np.diff(rests)))

    @property
    def restless_share(self) -> float:
        """The share of the moments at which the state is heading for no equilibrium."""
        return float(np.mean(np.equal(self.heading, NO_REST)))

    @property
    def is_restless(self) -> bool:
        return self.restless_share > 0.5

    def per_frame(self, values: list[int] | list[float], length: int) -> np.ndarray:
        return np.array(values)[np.searchsorted(self.frames, np.arange(length), "right") - 1]

    def describe(self) -> str:
        restless, most = self.restless_share, max(self.counts)
        if self.is_restless:
            return (
                f"For {restless:.0%} of this episode it cycles or wanders, and heads for no rest."
            )
        lag = f"Its distance to go is typically {np.nanmedian(self.lags):.2f}."
        if self.switches:
            visited = len(set(self.heading) - {NO_REST})
            switching = (
                f"It switches attractor {_times(self.switches)}, and visits {visited} in all"
            )
            at_once = f"Up to {most} exist" if most > 1 else "Only one exists"
            return f"{switching}. {at_once} at a time. {lag}"
        moving = " moving" if np.nanmax(np.nanstd(self.targets, axis=0)) > 1e-3 else ""
        others = f" Up to {most} exist at once, but it never changes." if most > 1 else ""
        if restless > 0.02:
            others += f" For {restless:.0%} of the time that has turned into a cycle."
        return f"It follows one{moving} attractor. {lag}{others}"


def follow_attractors(
    dynamics: Dynamics, trajectory: Trajectory, cancel: Cancel, progress: Progress = no_progress
) -> Timeline:
    """Find the stable equilibria throughout an episode, and which one the state is heading for.

    Two equilibria a moment apart are the same one if each relaxes into the other.

    Across a fold that fails, so no threshold on distance is needed. A brain that learns has, at
    each moment, the weights that it had learned by then.
    """
    stride = math.ceil(len(trajectory) / MOST_MOMENTS)
    timeline = Timeline(np.arange(0, len(trajectory), stride))
    states = dynamics.states(trajectory)
    next_number = 0
    before = None  # the system of the moment before
    known: dict[int, np.ndarray] = {}
    probes = dynamics.frozen_at(trajectory.senses[0]).spread(_PROBES * 8)
    for moment, frame in enumerate(timeline.frames.tolist()):
        cancel.check()
        progress(moment, len(timeline.frames))
        system = dynamics.in_frame(trajectory, frame).frozen_at(trajectory.senses[frame])
        fresh = probes if before is None else probes[moment % 8 :: 8]
        ends, is_rest = system.relax(np.vstack([states[frame], *known.values(), fresh]))
        present = [state for state in distinct(ends[is_rest], 1e-4) if system.is_stable(state)]
        survivors = _survivors(known, ends[1 : 1 + len(known)], present, before)
        timeline.events += [
            (frame, number, False) for number in known if number not in survivors.values()
        ]
        known = {}
        for index, state in enumerate(present):
            if index not in survivors:
                survivors[index] = next_number
                next_number += 1
                if before is not None:
                    timeline.events.append((frame, survivors[index], True))
            known[survivors[index]] = state
        heading = next(
            (number for number, state in known.items() if is_rest[0] and _same(state, ends[0])),
            NO_REST,
        )
        target = system.outputs(ends[0])
        if heading == NO_REST:
            target = np.full_like(target, np.nan)
        timeline.heading.append(heading)
        timeline.counts.append(len(known))
        timeline.targets.append(target)
        timeline.lags.append(float(np.abs(target - system.outputs(states[frame])).max()))
        before = system
    _bridge_gaps(timeline)
    return timeline


def _survivors(
    known: dict[int, np.ndarray],
    moved: np.ndarray,
    present: list[np.ndarray],
    before: System | None,
) -> dict[int, int]:
    """Match the present stable equilibria to those of the previous moment of the episode.

    The result maps an index in `present` to the number that identifies that equilibrium in `known`.
    """
    if before is None or not present:
        return {}
    returned = before.relax(np.array(present))[0]
    return {
        index: number
        for (number, old), new in zip(known.items(), moved, strict=True)
        for index, state in enumerate(present)
        if _same(new, state) and _same(returned[index], old)
    }


def _bridge_gaps(timeline: Timeline) -> None:
    """Relabel a lone equilibrium that becomes a cycle and returns, so that it counts as one."""
    heading, counts = np.array(timeline.heading), np.array(timeline.counts)
    rests = np.flatnonzero(heading != NO_REST)
    for left, right in pairwise(rests):
        if right > left + 1 and counts[left : right + 1].max() <= 1:
            old, new = heading[right], heading[left]
            heading[heading == old] = new
            timeline.events = [
                (frame, int(new) if number == old else number, appears)
                for frame, number, appears in timeline.events
            ]
    timeline.heading = heading.tolist()


def _same(one: np.ndarray, other: np.ndarray) -> bool:
    return bool(np.abs(one - other).max() < 1e-4)


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count} times")

"""Finding the attractors that are not equilibria: cycles, and those that never repeat."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.systems import System

_TURNS = 8  # that a cycle must repeat for; chaos and dying spirals also come back once or twice
_RETURN = 2e-3  # how near it must come back each time, as a share of its extent
_MOST_LOOPS = 64  # in one turn of a cycle
_SHORT_PERIOD = 64  # steps; a longer cycle of a map is first tried as a smooth curve
_FEWEST_STEPS = 8  # in a loop, for the steps to trace a smooth curve
_SMALLEST_EXTENT = 1e-4
_CALL_COST = 1e8  # nanoseconds between looks at the cancel flag
_MOST_NUMBERS = 2_000_000  # in one path
_MOST_SAMPLES = 20_000


@dataclass(frozen=True, eq=False)
class Orbit:
    """An attractor on which the state keeps moving."""

    kind: Literal["cycle", "chaotic", "quasi-periodic"]
    states: np.ndarray  # one turn of a cycle; otherwise a long stretch
    outputs: np.ndarray
    exponent: float  # Lyapunov's, per unit of time
    reach: float  # a state on this orbit is at most so far from one of `states`
    period: float = np.nan  # of a cycle, in units of time

    def holds(self, states: np.ndarray) -> bool:
        """Return whether all of these states lie on the orbit."""
        ours, theirs = self.states - self.states[0], states - self.states[0]
        squares = (ours**2).sum(1) - 2 * theirs @ ours.T + (theirs**2).sum(1)[:, None]
        return bool(squares.min(1).max() < self.reach**2)


def follow(
    system: System, state: np.ndarray, known: list[Orbit], most_steps: int, cancel: Cancel
) -> tuple[Orbit | np.ndarray | None, int]:
    """Follow a state until it settles, and return where it ends and the steps that this took.

    The end is an orbit, which may be one of those `known`, or else a resting state. It is None if
    it is still unclear after `most_steps`.
    """
    longest = int(min(_MOST_NUMBERS / system.size, _CALL_COST / system.step_cost, most_steps / 2))
    steps, spent = int(min(200 + 10 * system.slowest, longest)), 0
    while spent < most_steps:
        cancel.check()
        path = system.path(state, steps)
        state, spent = path[-1], spent + steps
        late = path[steps // 2 :]
        if _extent(late) < _SMALLEST_EXTENT:
            (end,), (is_rest,) = system.relax(state)
            if is_rest:
                return end, spent
        samples = late[:: max(len(late) // 8, 1) | 1]  # an odd stride meets both sides of a flicker
        for orbit in known:
            if orbit.holds(samples):
                return orbit, spent
        if cycle := _cycle_in(system, path):
            return cycle, spent
        steps = min(2 * steps, longest)
    return _irregular(system, path, most_steps // 2, cancel), spent


def released_path(system: System, state: np.ndarray, points: int = 1500) -> np.ndarray:
    """Return the path from a state, long enough to show where it goes and yet quick to compute."""
    steps = int(min(max(40 * system.slowest, 200), _CALL_COST / 4 / system.step_cost))
    return system.path(state, steps)[:: 1 + steps // points]


def _cycle_in(system: System, path: np.ndarray) -> Orbit | None:
    extent = _extent(path[len(path) // 2 :])
    if extent < _SMALLEST_EXTENT:
        return None
    period = _exact_period(path, extent) if system.is_stepped else None
    if period is None or period > _SHORT_PERIOD:
        cycle = _smooth_cycle(system, path, extent)
        if cycle or period is None:
            return cycle
    turn = path[-period - 1 :].copy()
    exponent = _exponent_round(system, turn[0], period)
    outputs = system.outputs(turn)
    return Orbit("cycle", turn, outputs, exponent, _RETURN * extent, period * system.step)


def _exponent_round(system: System, state: np.ndarray, period: int) -> float:
    """Return the Lyapunov exponent of a map's cycle, given a state on it and its period."""
    pair, steps = _pair_at(state), period * (1 + 100 // period)
    # The first run turns the nudge to the direction that shrinks least, or wipes it out.
    if system.stretch(pair, steps) == -np.inf:
        return -np.inf
    return system.stretch(pair, steps) / (steps * system.step)


def _exact_period(path: np.ndarray, extent: float) -> int | None:
    """Return the number of steps after which a map's path repeats, or None."""
    misses = np.abs(path[-2 : len(path) // 2 : -1] - path[-1]).max(1)
    repeats = 1 + np.flatnonzero(misses < 1e-9 * extent)
    if not len(repeats):
        return None
    # A path that closes in from alternate sides repeats best after two turns.
    periods = 1 + np.flatnonzero(misses[: repeats[0]] < 1e-6 * extent)
    return int(periods[0]) if periods[0] > 1 else None


def _smooth_cycle(system: System, path: np.ndarray, extent: float) -> Orbit | None:
    """Return a cycle if the path keeps crossing a Poincaré section at the same points."""
    times = _crossings(path)
    if len(times) > len(path) / _FEWEST_STEPS or not _is_steady(path[len(path) // 2 :]):
        return None
    places = _between(path, times)
    for loops in range(1, min(_MOST_LOOPS, (len(times) - 1) // _TURNS) + 1):
        turns = max(_TURNS, len(times) // (2 * loops))
        returns = places[::-loops][: turns + 1]
        if _extent(returns) > _RETURN * extent:
            continue
        # If it is closing in from alternate sides, the true period is half of this.
        if loops % 2 == 0 and _is_closing(places[:: -loops // 2][: 2 * turns + 1]):
            return None
        period = (times[-1] - times[-1 - turns * loops]) / turns
        turn = _between(path, np.linspace(times[-1] - period, times[-1], 1000 * min(loops, 8)))
        gap = np.linalg.norm(np.diff(turn, axis=0), axis=1).max()
        reach = float(gap / 2 + 2 * _RETURN * extent)
        return Orbit("cycle", turn, system.outputs(turn), 0.0, reach, float(period * system.step))
    return None


def _is_steady(path: np.ndarray) -> bool:
    """Return whether each neuron swings as far in a path's second half as in its first."""
    early, late = map(_swings, np.array_split(path, 2))
    return bool(np.abs(early - late).max() < _RETURN * late.max())


def _is_closing(latest_first: np.ndarray) -> bool:
    """Return whether the gap between successive returns to a section is still shrinking."""
    gaps = np.abs(np.diff(latest_first, axis=0)).max(1)
    return bool(gaps[0] < 0.98 * gaps[-2])


def _crossings(path: np.ndarray) -> np.ndarray:
    """Return the times, in steps, at which the neuron that swings most rises through its middle."""
    late = path[len(path) // 2 :]
    neuron = _swings(late).argmax()
    heights = path[:, [neuron]] - (late[:, neuron].min() + late[:, neuron].max()) / 2
    before = 1 + np.flatnonzero((heights[1:-3] < 0) & (heights[2:-2] >= 0))
    rises = (heights[before + 1] - heights[before])[:, 0]
    times = before.astype(float)
    for _ in range(4):
        times = (times - _between(heights, times)[:, 0] / rises).clip(before, before + 1)
    return times


def _between(path: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Interpolate a path's states at times between its steps, by Lagrange's cubic."""
    rows = times.astype(int).clip(1, len(path) - 3)
    t = (times - rows)[:, None]
    return (
        -t * (t - 1) * (t - 2) / 6 * path[rows - 1]
        + (t + 1) * (t - 1) * (t - 2) / 2 * path[rows]
        - (t + 1) * t * (t - 2) / 2 * path[rows + 1]
        + (t + 1) * t * (t - 1) / 6 * path[rows + 2]
    )


def _irregular(system: System, path: np.ndarray, steps: int, cancel: Cancel) -> Orbit | None:
    """Classify a path: chaotic if a perturbation grows, quasi-periodic if it keeps its size."""
    pair, logs = _pair_at(path[-1]), []
    for _ in range(21):
        cancel.check()
        logs.append(system.stretch(pair, steps // 20))
        if not np.isfinite(logs[-1]):
            return None
    early, late = sum(logs[1:11]), sum(logs[11:])  # the first part only turns the nudge
    kind: Literal["chaotic", "quasi-periodic"]
    if min(early, late) > 5:
        kind = "chaotic"
    elif abs(early + late) < 5 and _is_steady(path) and len(_crossings(path)) > 4 * _TURNS:
        kind = "quasi-periodic"
    else:
        return None
    # Rows drawn at random, since even strides could fall in step with the motion.
    rows = np.random.default_rng(0).permutation(len(path))[:_MOST_SAMPLES]
    states = path[np.sort(rows)]
    # As far as the orbit's own later states lie from those samples.
    later = system.path(pair[0].copy(), min(len(path), 4000))[::101]
    gap = max(np.linalg.norm(states - state, axis=1).min() for state in later)
    exponent = (early + late) / (20 * (steps // 20) * system.step)
    reach = float(2 * gap + 0.01 * _extent(path))
    return Orbit(kind, states, system.outputs(states), exponent, reach)


def _pair_at(state: np.ndarray) -> np.ndarray:
    """Return a state and a copy that is perturbed very slightly."""
    nudge = np.random.default_rng(0).normal(size=len(state))
    return np.array([state, state + 1e-6 * nudge / np.linalg.norm(nudge)])


def _extent(states: np.ndarray) -> float:
    return float(_swings(states).max())


def _swings(states: np.ndarray) -> np.ndarray:
    # Reducing along contiguous rows is many times as fast.
    return np.ptp(np.ascontiguousarray(states.T), axis=1)

"""How the equilibria change with one sensor, bias or weight."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from neurolab.analysis.attractors import phase_portrait
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.equilibria import Equilibrium, find_equilibria
from neurolab.brains.base import Element
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.systems import System
from neurolab.engine.experiment import Experiment

_SEEDS = 13  # values at which all equilibria are sought, to start branches from
_SPAN = 10.0  # the parameter's range, as a length in state space
_LONGEST_STEP = 0.12
_MOST_POINTS = 4000
SpecialKind = Literal["fold", "pitchfork", "transcritical", "Hopf", "period doubling"]
_BRANCHING = ("pitchfork", "transcritical")


@dataclass(frozen=True, eq=False)
class Branch:
    """A curve of equilibria."""

    values: np.ndarray  # of the parameter
    outputs: np.ndarray  # a row for each
    is_stable: np.ndarray


@dataclass(frozen=True, eq=False)
class Special:
    """A bifurcation point. In a stepped system, a Hopf point is also called Neimark-Sacker."""

    kind: SpecialKind
    value: float
    outputs: np.ndarray


@dataclass(eq=False)
class Bifurcations:
    """A bifurcation diagram."""

    low: float
    high: float
    branches: list[Branch] = field(default_factory=list)
    specials: list[Special] = field(default_factory=list)
    # The value, and the least and most outputs of an attractor that keeps moving.
    cycles: list[tuple[float, np.ndarray, np.ndarray]] = field(default_factory=list)

    def __repr__(self) -> str:
        found = ", ".join(f"{each.kind} at {each.value:.4g}" for each in self.specials[:6])
        more = f", and {len(self.specials) - 6} more" if len(self.specials) > 6 else ""
        return f"<Bifurcations from {self.low:g} to {self.high:g}: {found or 'none'}{more}>"


def parameter_called(name: str, experiment: Experiment) -> Element:
    """Return the sensor, bias or weight that a name such as "vy -> main" refers to."""
    element = experiment.network.wiring.find(name, experiment.world.ports.sensors)
    if element.kind == "neuron":
        raise NeurolabError(f"{name} is a neuron. Vary a sensor, or such as: bias of {name}")
    return element


def bifurcations(
    dynamics: Dynamics,
    senses: np.ndarray,
    parameter: Element,
    low: float,
    high: float,
    cancel: Cancel,
    is_sketch: bool = False,
) -> Bifurcations:
    """Compute the bifurcation diagram as one sensor or gene goes from `low` to `high`.

    A smooth system's branches are followed round their folds. Any other system is sampled.

    A sketch is quick enough for playback: it only samples, and looks for no cycles.
    """
    if not -1e6 <= low < high <= 1e6:
        raise NeurolabError(f"the range must rise, within ±1e6, not run from {low:g} to {high:g}")

    def system_at(value: float) -> System:
        if parameter.kind == "gene":
            return dynamics.with_gene(parameter.index, value).frozen_at(senses)
        return dynamics.frozen_at(
            np.where(np.arange(len(senses)) == parameter.index, value, senses.astype(float))
        )

    found, is_smooth = Bifurcations(low, high), system_at(low).is_smooth
    values = np.linspace(low, high, 41).tolist()
    if is_sketch:
        for value in values:
            found.branches += _points(value, find_equilibria(system_at(value), cancel=cancel)[0])
        return found
    for value in values:
        portrait = phase_portrait(system_at(value), cancel)
        found.cycles += [
            (value, orbit.outputs.min(0), orbit.outputs.max(0)) for orbit in portrait.orbits
        ]
        if not is_smooth:
            found.branches += _points(value, portrait.equilibria)
    if is_smooth:
        _Continuation(system_at, found, cancel).follow_all()
    return found


def _points(value: float, equilibria: list[Equilibrium]) -> list[Branch]:
    return [
        Branch(np.array([value]), each.outputs[None], np.array([each.kind == "stable"]))
        for each in equilibria
    ]


class _Continuation:
    """Follows branches of equilibria by pseudo-arclength continuation.

    A point is a state, followed by the parameter scaled from 0 to _SPAN.
    """

    def __init__(
        self, system_at: Callable[[float], System], found: Bifurcations, cancel: Cancel
    ) -> None:
        self._system_at, self._found, self._cancel = system_at, found, cancel
        self._curves: list[np.ndarray] = []
        self._located: list[tuple[SpecialKind, np.ndarray]] = []

    def follow_all(self) -> None:
        # Lopsided, to miss symmetric points.
        for place in np.linspace(0.003 * _SPAN, 0.996 * _SPAN, _SEEDS):
            self._follow_from(place)
        # Side branches may be too short to reach any of those places.
        for kind, point in list(self._located):
            if kind in _BRANCHING:
                self._follow_from(point[-1] - 0.002 * _SPAN)
                self._follow_from(point[-1] + 0.002 * _SPAN)
        self._report()

    def _follow_from(self, place: float) -> None:
        for equilibrium in find_equilibria(self._system(place), cancel=self._cancel)[0]:
            seed = np.r_[equilibrium.state, place]
            if not any(_distance(seed, curve) < 0.01 for curve in self._curves):
                self._follow_both_ways(seed)

    def _report(self) -> None:
        """Record each bifurcation once. From a side branch, a pitchfork can look like a fold."""
        kept: list[tuple[SpecialKind, np.ndarray]] = []
        for kind, point in sorted(self._located, key=lambda each: each[0] not in _BRANCHING):
            is_known = any(
                np.abs(point - other).max() < (0.02 if its_kind in _BRANCHING else 1e-4)
                for its_kind, other in kept
                if its_kind == kind or (its_kind in _BRANCHING and kind in ("fold", *_BRANCHING))
            )
            if 0 <= point[-1] <= _SPAN and not is_known:
                kept.append((kind, point))
        for kind, point in sorted(kept, key=lambda each: each[1][-1]):
            outputs = self._system(point[-1]).outputs(point[:-1])
            self._found.specials.append(Special(kind, float(self._value(point[-1])), outputs))

    def _follow_both_ways(self, seed: np.ndarray) -> None:
        tangent = self._tangent(seed)
        onward, is_loop = self._follow(seed, tangent)
        curve = np.array(onward if is_loop else self._follow(seed, -tangent)[0][:0:-1] + onward)
        self._curves.append(curve)
        unstable = np.array([self._unstable_count(point) for point in curve])
        outputs = np.array([self._system(point[-1]).outputs(point[:-1]) for point in curve])
        self._found.branches.append(Branch(self._value(curve[:, -1]), outputs, unstable == 0))
        for index in np.flatnonzero(np.diff(unstable)):
            self._locate(curve[index], curve[index + 1])

    def _follow(self, point: np.ndarray, tangent: np.ndarray) -> tuple[list[np.ndarray], bool]:
        points, step = [point], _LONGEST_STEP / 4
        while -0.01 <= point[-1] <= _SPAN + 0.01 and len(points) < _MOST_POINTS and step > 1e-7:
            self._cancel.check()
            ahead = self._correct(point + step * tangent, tangent)
            direction = None if ahead is None else (ahead - point) / np.linalg.norm(ahead - point)
            if ahead is None or direction is None or direction @ tangent < 0.995:
                step /= 2
                continue
            if len(points) > 8 and _distance(points[0], np.array([point, ahead])) < 0.005:
                return [*points, points[0]], True
            turned = np.linalg.solve(
                np.vstack([self._slopes(ahead)[1], direction]), np.eye(len(point))[-1]
            )
            # Far out, where neurons saturate, long steps miss nothing.
            longest = max(_LONGEST_STEP, 0.02 * float(np.abs(ahead[:-1]).max()))
            point, tangent, step = ahead, turned / np.linalg.norm(turned), min(1.5 * step, longest)
            points.append(point)
        return points, False

    def _correct(self, guess: np.ndarray, normal: np.ndarray) -> np.ndarray | None:
        """Move `guess` onto the curve of equilibria by Newton's method, or return None.

        The point stays in the plane through `guess` that is perpendicular to `normal`.
        """
        point = guess
        for _ in range(8):
            pull, slopes = self._slopes(point)
            if np.abs(pull).max() < 1e-10:
                return point
            misses = np.r_[pull, normal @ (point - guess)]
            point = point - np.linalg.lstsq(np.vstack([slopes, normal]), misses)[0]
        return None

    def _locate(self, start: np.ndarray, end: np.ndarray) -> None:
        """Bisect to each place between two points at which an eigenvalue changes its stability."""
        chord = end - start
        onward = [np.sign(t @ chord) * t[-1] for t in map(self._tangent, (start, end))]
        turns_back = onward[0] * onward[1] < 0
        for _ in range(4):
            before, after, count = start, end, self._unstable_count(start)
            if count == self._unstable_count(end):
                return
            for _ in range(24):
                if (middle := self._correct((before + after) / 2, chord)) is None:
                    break
                if self._unstable_count(middle) == count:
                    before = middle
                else:
                    after = middle
            self._located.append((self._kind_at(before, turns_back), before))
            start = after

    def _kind_at(self, point: np.ndarray, turns_back: bool) -> SpecialKind:
        system, state = self._system(point[-1]), point[:-1]
        eigenvalues, rates = system.growth(state)
        critical = eigenvalues[np.abs(rates).argmin()]
        if abs(critical.imag) > 1e-6 * np.abs(eigenvalues).max():
            return "Hopf"
        if system.is_stepped and critical.real < 0:
            return "period doubling"
        if turns_back:
            return "fold"
        # Another branch crosses here. At a pitchfork, the pull has no square term along it.
        left, _, right = np.linalg.svd(system.pull_jacobian(state))
        nudge = 1e-3 * right[-1]
        bend = system.pull(state + nudge) - 2 * system.pull(state) + system.pull(state - nudge)
        return "pitchfork" if abs(left[:, -1] @ bend) / 1e-6 < 0.01 else "transcritical"

    def _tangent(self, point: np.ndarray) -> np.ndarray:
        return np.linalg.svd(self._slopes(point)[1])[2][-1]

    def _slopes(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        system, state = self._system(point[-1]), point[:-1]
        pull = system.pull(state)
        by_parameter = (self._system(point[-1] + 1e-6).pull(state) - pull) / 1e-6
        return pull, np.c_[system.pull_jacobian(state), by_parameter]

    def _unstable_count(self, point: np.ndarray) -> int:
        return int((self._system(point[-1]).growth(point[:-1])[1] > 0).sum())

    def _value(self, place: np.ndarray) -> np.ndarray:
        return self._found.low + place / _SPAN * (self._found.high - self._found.low)

    def _system(self, place: float) -> System:
        return self._system_at(float(self._value(np.asarray(place))))


def _distance(point: np.ndarray, curve: np.ndarray) -> float:
    """Return the distance from a point to the nearest of a curve's segments."""
    if len(curve) < 2:
        return float(np.linalg.norm(curve[0] - point))
    starts, spans = curve[:-1], np.diff(curve, axis=0)
    along = (((point - starts) * spans).sum(1) / ((spans * spans).sum(1) + 1e-300)).clip(0, 1)
    return float(np.linalg.norm(starts + along[:, None] * spans - point, axis=1).min())

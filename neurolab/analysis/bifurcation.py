"""How the equilibria change with one sensor, bias or weight."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from neurolab.analysis.attractors import find_equilibria, portray
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.flow import Flow
from neurolab.analysis.systems import System
from neurolab.brains.base import Element
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError

_SEEDS = 13  # values at which all equilibria are sought, to start branches from
_SPAN = 10.0  # the parameter's range, as a length in state space
_LONGEST_STEP = 0.12
_MOST_POINTS = 4000


@dataclass(frozen=True, eq=False)
class Branch:
    values: np.ndarray  # of the parameter
    outputs: np.ndarray  # a row for each
    is_stable: np.ndarray


@dataclass(frozen=True, eq=False)
class Special:
    kind: Literal["fold", "Hopf"]
    value: float
    outputs: np.ndarray


@dataclass(eq=False)
class Bifurcations:
    low: float
    high: float
    branches: list[Branch] = field(default_factory=list)
    specials: list[Special] = field(default_factory=list)
    # Value, least, most.
    cycles: list[tuple[float, np.ndarray, np.ndarray]] = field(default_factory=list)


def bifurcations(
    dynamics: Dynamics,
    senses: np.ndarray,
    parameter: Element,
    low: float,
    high: float,
    cancel: Cancel,
) -> Bifurcations:
    """A flow's branches are followed round their folds. A map's fixed points are sampled."""
    if not -1e6 <= low < high <= 1e6:
        raise NeurolabError(f"the range must rise, within ±1e6, not run from {low:g} to {high:g}")

    def system_at(value: float) -> System:
        if parameter.kind == "gene":
            return dynamics.with_gene(parameter.index, value).frozen_at(senses)
        return dynamics.frozen_at(
            np.where(np.arange(len(senses)) == parameter.index, value, senses.astype(float))
        )

    found = Bifurcations(low, high)
    for value in np.linspace(low, high, 41).tolist():
        portrait = portray(system_at(value), cancel)
        found.cycles += [
            (value, cycle.outputs.min(0), cycle.outputs.max(0)) for cycle in portrait.cycles
        ]
        if not dynamics.is_flow:
            found.branches += [
                Branch(np.array([value]), each.outputs[None], np.array([each.kind == "stable"]))
                for each in portrait.equilibria
            ]
    if dynamics.is_flow:
        _Continuation(system_at, found, cancel).follow_all()
    return found


class _Continuation:
    """Pseudo-arclength. A point is a state, and then the parameter scaled from 0 to _SPAN."""

    def __init__(
        self, system_at: Callable[[float], System], found: Bifurcations, cancel: Cancel
    ) -> None:
        self._system_at, self._found, self._cancel = system_at, found, cancel
        self._curves: list[np.ndarray] = []

    def follow_all(self) -> None:
        # Lopsided, to miss symmetric points.
        for place in np.linspace(0.003 * _SPAN, 0.996 * _SPAN, _SEEDS):
            for equilibrium in find_equilibria(self._flow(place), cancel=self._cancel)[0]:
                seed = np.r_[equilibrium.state, place]
                if not any(_distance(seed, curve) < 0.01 for curve in self._curves):
                    self._follow_both_ways(seed)

    def _follow_both_ways(self, seed: np.ndarray) -> None:
        tangent = np.linalg.svd(self._slopes(seed)[1])[2][-1]
        onward, is_loop = self._follow(seed, tangent)
        curve = np.array(onward if is_loop else self._follow(seed, -tangent)[0][:0:-1] + onward)
        self._curves.append(curve)
        unstable = np.array([self._unstable_count(point) for point in curve])
        outputs = np.array([self._flow(point[-1]).outputs(point[:-1]) for point in curve])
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
        """The branch's point on the plane through `guess`."""
        point = guess
        for _ in range(8):
            pull, slopes = self._slopes(point)
            if np.abs(pull).max() < 1e-10:
                return point
            point = (
                point
                - np.linalg.lstsq(
                    np.vstack([slopes, normal]), np.r_[pull, normal @ (point - guess)]
                )[0]
            )
        return None

    def _locate(self, before: np.ndarray, after: np.ndarray) -> None:
        """Bisect to where an eigenvalue crosses the imaginary axis."""
        count = self._unstable_count(before)
        for _ in range(24):
            if (middle := self._correct((before + after) / 2, after - before)) is None:
                break
            before, after = (
                (middle, after) if self._unstable_count(middle) == count else (before, middle)
            )
        flow = self._flow(before[-1])
        eigenvalues = flow.growth(before[:-1])[0]
        is_hopf = abs(eigenvalues[np.abs(eigenvalues.real).argmin()].imag) > 1e-4
        if 0 <= before[-1] <= _SPAN:
            self._found.specials.append(
                Special(
                    "Hopf" if is_hopf else "fold",
                    float(self._value(before[-1])),
                    flow.outputs(before[:-1]),
                )
            )

    def _slopes(self, point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        flow, state = self._flow(point[-1]), point[:-1]
        pull = flow.pull(state)
        return pull, np.c_[
            flow.pull_jacobian(state), (self._flow(point[-1] + 1e-6).pull(state) - pull) / 1e-6
        ]

    def _unstable_count(self, point: np.ndarray) -> int:
        return int((self._flow(point[-1]).growth(point[:-1])[1] > 0).sum())

    def _value(self, place: np.ndarray) -> np.ndarray:
        return self._found.low + place / _SPAN * (self._found.high - self._found.low)

    def _flow(self, place: float) -> Flow:
        flow = self._system_at(float(self._value(np.asarray(place))))
        assert isinstance(flow, Flow)
        return flow


def _distance(point: np.ndarray, curve: np.ndarray) -> float:
    """To the nearest of a curve's segments."""
    if len(curve) < 2:
        return float(np.linalg.norm(curve[0] - point))
    starts, spans = curve[:-1], np.diff(curve, axis=0)
    along = (((point - starts) * spans).sum(1) / ((spans * spans).sum(1) + 1e-300)).clip(0, 1)
    return float(np.linalg.norm(starts + along[:, None] * spans - point, axis=1).min())

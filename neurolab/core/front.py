"""A Pareto front: the brains that no other brain beats in every objective."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from neurolab.core.measures import Measure

HYPERVOLUME = Measure("hypervolume", "hypervolume")
_MARGIN = 0.1  # of an objective's range, so that the ends of a front add to its hypervolume


@dataclass(frozen=True, eq=False)
class Front:
    """The best trade-offs that a search has found, from the best in the first objective down.

    All of its scores are means over the training episodes, on which the brains were bred.
    """

    objectives: tuple[Measure, ...]
    points: np.ndarray  # (brains, objectives)
    success: np.ndarray  # each brain's share of episodes that went well
    genomes: np.ndarray  # (brains, genes)
    others: np.ndarray  # the points of the other parents, which are not on the front
    reference: np.ndarray  # the point from which the hypervolume is measured
    progress: np.ndarray  # rows of the front's age in generations, its hypervolume and its size
    given_reference: dict[str, float]  # those of its values that the user chose, by measure

    @property
    def hypervolume(self) -> float:
        return float(self.progress[-1, 1])

    def by_name(self, points: np.ndarray) -> list[dict[str, float]]:
        """Return a dict for each of some points, with each objective under its name."""
        names = [each.name for each in self.objectives]
        return [dict(zip(names, point, strict=True)) for point in points.tolist()]

    def figures(self) -> dict[str, Any]:
        return {
            "front": self.by_name(self.points),
            HYPERVOLUME.name: self.hypervolume,
            "reference_point": self.by_name(self.reference[None])[0],
        }


def brain_title(index: int) -> str:
    return f"Brain {index + 1} of the front"


def as_costs(objectives: Sequence[Measure], points: np.ndarray) -> np.ndarray:
    """Negate the objectives that are maximised, so that lower is better in all of them."""
    return points * np.array([-each.direction for each in objectives], float)


def reference_behind(
    objectives: Sequence[Measure], points: np.ndarray, given: Mapping[str, float]
) -> np.ndarray:
    """Return a point that is a little worse than all of the finite points, in every objective.

    An objective that has a `given` value takes that. With no finite point, the rest are NaN.
    """
    costs = as_costs(objectives, points[np.isfinite(points).all(1)])
    behind = np.full(len(objectives), np.nan)
    if len(costs):
        best, worst = costs.min(0), costs.max(0)
        spans = np.where(worst > best, worst - best, np.maximum(np.abs(worst), 1.0))
        behind = as_costs(objectives, worst + _MARGIN * spans)
    return np.array([given.get(each.name, behind[at]) for at, each in enumerate(objectives)])


def hypervolume(objectives: Sequence[Measure], points: np.ndarray, reference: np.ndarray) -> float:
    """Return the area or volume that is worse than some point, yet better than `reference`.

    A point that is not finite, or that does not beat the reference in everything, adds nothing.
    """
    gains = as_costs(objectives, reference - points)
    gains = gains[((gains > 0) & np.isfinite(gains)).all(1)]
    if not len(gains):
        return 0.0
    gains = gains[np.lexsort(-gains.T[::-1])]
    widths = gains[:, 0] - np.r_[gains[1:, 0], 0.0]
    if len(objectives) == 2:
        return _area(widths, gains[:, 1])
    levels = np.unique(gains[:, 2])
    areas = [_area(widths, np.where(gains[:, 2] >= level, gains[:, 1], 0.0)) for level in levels]
    return float((np.diff(levels, prepend=0.0) * areas).cumsum()[-1])


def _area(widths: np.ndarray, heights: np.ndarray) -> float:
    """Return the area under a staircase, each step of which is as high as any before it."""
    # Unlike `sum`, `cumsum` adds in the same order on every machine.
    return float((widths * np.maximum.accumulate(heights)).cumsum()[-1])

"""Comparing a study's Pareto fronts by their hypervolumes, all from one reference point."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from neurolab.core.front import HYPERVOLUME, Front, hypervolume, reference_behind
from neurolab.core.measures import FITNESS, Measure
from neurolab.engine.experiment import Experiment
from neurolab.engine.front_testing import FrontScores

_Trial = dict[str, Any]


def why_not_comparable(experiments: Sequence[Experiment]) -> str:
    """Return the reason that these experiments' fronts are on different scales, or else ""."""
    goals = {
        frozenset((each.name, each.direction) for each in experiment.search_measures)
        for experiment in experiments
    }
    if len(goals) > 1:
        return "hypervolumes can be compared only where all runs have the same objectives"
    has_fitness = any(each.name == FITNESS.name for each in experiments[0].search_measures)
    if has_fitness and len({experiment.fitness for experiment in experiments}) > 1:
        return (
            "hypervolumes cannot be compared across the weights of a fitness that is an objective"
        )
    return ""


def front_record(front: Front, tested: FrontScores) -> dict[str, Any]:
    """Return what a run's file keeps of its front: its test scores, and any reference given."""
    return {"points": front.by_name(tested.points), "reference": front.given_reference}


def common_reference(objectives: Sequence[Measure], trials: Sequence[_Trial]) -> np.ndarray:
    """Return a point behind all the runs' fronts, but with any value that every run was given."""
    fronts = [trial["front"] for trial in trials if "front" in trial]
    given = [set(front["reference"].items()) for front in fronts]
    points = _as_array(objectives, [point for front in fronts for point in front["points"]])
    return reference_behind(objectives, points, dict(set.intersection(*given)) if given else {})


def with_hypervolume(objectives: Sequence[Measure], trial: _Trial, reference: np.ndarray) -> _Trial:
    """Return a run's result, with its front's hypervolume measured from `reference`."""
    if "front" not in trial:
        return trial
    volume = hypervolume(objectives, _as_array(objectives, trial["front"]["points"]), reference)
    return trial | {"figures": trial["figures"] | {HYPERVOLUME.name: volume}}


def _as_array(objectives: Sequence[Measure], points: Sequence[dict[str, float]]) -> np.ndarray:
    rows = [[point[each.name] for each in objectives] for point in points]
    return np.array(rows, float).reshape(-1, len(objectives))

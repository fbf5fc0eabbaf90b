"""Pictures and tables of a Pareto front, and of its hypervolume."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from neurolab.core.front import Front, as_costs
from neurolab.core.measures import NOT_APPLICABLE, Measure, measure_keys
from neurolab.core.rounding import percent, rounded
from neurolab.core.shapes import Dots, Key, Line, Scene, Shape, ramp
from neurolab.engine.front_testing import FrontScores
from neurolab.figures.axes import chart, finite_points
from neurolab.figures.behaviour import progress_chart
from neurolab.files.tables.writer import Sheet

_SHADES = 12  # of a third objective


def front_scene(front: Front, tested: FrontScores | None = None) -> Scene:
    """Plot a front's first two objectives, with a third as colour. Its brains are the handles.

    The axes fit around the front. While that is empty, they fit around the other parents.
    """
    places, others = front.points[:, :2], finite_points(front.others[:, :2])
    shapes: list[Shape] = []
    key: Key = ()
    if tested is not None:
        name = "in test episodes"
        shapes.append(Dots(finite_points(tested.points[:, :2]), "flame", 6.0, 0.8, "ring", name))
    if not len(places):
        shapes.append(Dots(others, "faint", 4.0, name="brains that do not qualify yet"))
    elif len(front.objectives) == 2:
        corners = np.c_[places[:, 0].repeat(2)[1:], places[:, 1].repeat(2)[:-1]]
        if len(places) > 1:
            shapes.append(Line(corners, "accent", 1.0, 0.4))
        shapes.append(Dots(places, "accent", 6.0, name=f"in training; {_better_ways(front)}"))
    else:
        dots, key = _shaded_by_third(front)
        shapes += dots
    across, up = (each.axis_label for each in front.objectives[:2])
    scene = chart(shapes, (across, up))
    return replace(scene, key=(*key, *scene.key), handles=places)


def hypervolume_scene(front: Front, generation: int) -> Scene:
    """Chart a front's hypervolume, up to `generation`."""
    age, volume, _ = front.progress.T
    return progress_chart(age, volume, generation, "hypervolume", "accent")


def _better_ways(front: Front) -> str:
    """Return a phrase such as "right and down are better", for the plot of a front."""
    across, up = (each.is_lower_better for each in front.objectives[:2])
    return f"{'left' if across else 'right'} and {'down' if up else 'up'} are better"


def front_summary(front: Front) -> str:
    count = len(front.points)
    if not count:
        return "no brain qualifies for the front yet"
    brains = "1 brain" if count == 1 else f"{count:,} brains"
    return f"{brains} on the front, hypervolume {rounded(front.hypervolume, 4)}"


def front_report(front: Front, tested: FrontScores) -> list[str]:
    """Describe a front in a few lines, with the brain that is best in each objective."""
    if not len(front.points):
        return []
    lines = [f"The search has {front_summary(front)}, in its training episodes."]
    if len(front.points) == 1:
        best = describe_point(front.objectives, front.points[0])
        only = f"It is the best in every objective, so there is no trade-off yet: {best}."
        return [*lines, only, f"  {describe_test(front, tested, 0)}"]
    bests = as_costs(front.objectives, front.points).argmin(0)
    for objective, index in zip(front.objectives, bests, strict=True):
        lines += [
            f"{'Least' if objective.is_lower_better else 'Most'} {objective.name}:"
            f" {describe_point(front.objectives, front.points[index])}.",
            f"  {describe_test(front, tested, index)}",
        ]
    return lines


def describe_test(front: Front, tested: FrontScores, row: int) -> str:
    """Return a sentence on how one brain did in the test episodes."""
    basis = tested.basis[:1].upper() + tested.basis[1:]
    scores = describe_point(front.objectives, tested.points[row])
    return f"{basis}: {scores}, success {percent(tested.success[row])}."


def describe_point(objectives: Sequence[Measure], point: np.ndarray) -> str:
    """Return a phrase such as "share of fuel left 0.62, distance from the pad 0.3 m"."""
    return ", ".join(
        f"{each.label} {NOT_APPLICABLE}"
        if np.isnan(value)
        else f"{each.label} {rounded(value)} {each.unit}".strip()
        for each, value in zip(objectives, point, strict=True)
    )


def front_sheet(front: Front, tested: FrontScores | None) -> Sheet:
    """Tabulate each brain's objectives and success in training, and then in the test episodes."""
    names = measure_keys([each.name for each in front.objectives], ("brain", "success"))
    scores = [*names, "success"]
    table = np.c_[front.points, front.success]
    if tested is not None:
        scores += measure_keys([f"test_{name}" for name in scores], scores)
        table = np.c_[table, tested.points, tested.success]
    return ["brain", *scores], ((index, *row) for index, row in enumerate(table, 1))


def hypervolume_sheet(front: Front, generation: int) -> Sheet:
    before = generation - int(front.progress[-1, 0])
    rows = ((before + int(age), volume, int(size)) for age, volume, size in front.progress)
    return ["generation", "hypervolume", "brains on the front"], rows


def _shaded_by_third(front: Front) -> tuple[list[Dots], Key]:
    values, third = front.points[:, 2], front.objectives[2]
    least, most = values.min(), values.max()
    shades = ((values - least) / (most - least or 1.0) * _SHADES).round()
    dots = [
        Dots(front.points[shades == shade, :2], ramp(shade / _SHADES), 7.0)
        for shade in np.unique(shades)
    ]
    lowest = "•", ramp(0), f"{third.axis_label} in training: {rounded(least)}"
    return dots, (lowest, ("•", ramp(1), rounded(most))) if most > least else (lowest,)

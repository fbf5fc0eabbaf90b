"""Charts of a run over its generations."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from neurolab.analysis.measure_curves import SUCCESS, MeasureCurve
from neurolab.core.shapes import Dots, Event, Line, Polygon, Scene, Shape, series
from neurolab.core.thinning import averages, extremes
from neurolab.engine.history import STATISTICS, History
from neurolab.engine.milestones import Milestone, milestones
from neurolab.figures.axes import chart
from neurolab.worlds.capabilities import MultiAgent, Task

Overlay = tuple[str, History]  # another run, and its name
_BINS = 600
_MOST_EVENTS = 12
_EVENT_INKS = {"success": "good", "change": "faint", "stage": "accent"}
_STRIP_WIDTHS = {"accent": 2.0, "faint": 1.0}  # of lines, by their colour
_LEAST_ERROR = 1e-15  # a log axis has no zero
_QUARTILES, _SCRIPTED = "25th to 75th percentile", "scripted controller"
# Each curve's name in a lesson file, and its name in the chart's legend.
FITNESS_CURVES = {name: name for name in ("best", "median", "validation", "record")} | {
    "middle half": _QUARTILES,
    "pilot": _SCRIPTED,
}


def plotted(fitness: ArrayLike, is_error: bool) -> np.ndarray:
    """Convert fitness to the value that a chart shows: the error if `is_error`, else itself."""
    values = np.asarray(fitness, float)
    return np.maximum(-values, _LEAST_ERROR) if is_error else values


def fitness(
    task: Task | None,
    history: History | None,
    overlays: Sequence[Overlay] = (),
    pilot: float | None = None,
    last: int = 1,
    zoom: tuple[float, float] | None = None,
    bins: int = _BINS,
) -> Scene:
    """Chart a run's fitness over its generations, with its milestones and any other runs.

    The axis runs at least to generation `last`. Curves are thinned to `bins` spans within `zoom`.
    """
    is_error = bool(task and task.fitness_is_error)
    statistics = history.statistics if history else np.empty(0, STATISTICS)
    last = max(last, len(statistics), *(len(other) for _, other in overlays))
    first, end = (max(int(zoom[0]) - 2, 0), max(int(zoom[1]) + 2, 0)) if zoom else (0, last)

    def known(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        indices = first + np.flatnonzero(np.isfinite(scores[first:end]))
        return indices + 1, plotted(scores[indices], is_error)

    def peaks(scores: np.ndarray) -> np.ndarray:
        """Thin a curve, keeping its extremes."""
        generations, heights = known(scores)
        kept = extremes(heights, bins)
        return np.c_[generations[kept], heights[kept]]

    def means(scores: np.ndarray) -> np.ndarray:
        """Thin a noisy curve by averaging, since its extremes would draw a solid block."""
        generations, heights = known(scores)
        middles, values = averages(np.log(heights) if is_error else heights, bins)
        return np.c_[generations[middles.astype(int)], np.exp(values) if is_error else values]

    shapes: list[Shape] = [
        Line(peaks(other.statistics["validation"]), series(index + 3), name=name)
        for index, (name, other) in enumerate(overlays)
    ]
    if opponents := _fixed_opponents(task):  # fitness against changing rivals shows no progress
        shapes.append(Line(peaks(statistics["validation"]), "accent", 1.5, name=opponents))
    else:
        band = np.r_[means(statistics["lower_quartile"]), means(statistics["upper_quartile"])[::-1]]
        shapes.insert(0, Polygon(band, "faint", 0.25, name=_QUARTILES))
        shapes.append(Line(means(statistics["median"]), "faint", 1.5, name="median"))
        is_validated = not (task and task.validates_on_training)
        best = "best in training" if is_error and is_validated else "best"
        shapes.append(Line(peaks(statistics["best"]), "accent", 1.5, name=best))
        if is_validated:
            shapes.append(Line(peaks(statistics["validation"]), "flame", 1.5, name="validation"))
    if pilot is not None:
        level = np.c_[[0, last], plotted([pilot, pilot], is_error)]
        shapes.append(Line(level, "good", is_dashed=True, name=_SCRIPTED))

    marks = milestones(history) if history else []
    if records := [mark for mark in marks if mark.score is not None]:
        generations, scores = np.array([(mark.generation, mark.score) for mark in records]).T
        shapes.append(
            Dots(np.c_[generations, plotted(scores, is_error)], "flame", 5.0, name="record")
        )
    axes = ("generation", task.fitness_label if task else "fitness")
    scene = chart(shapes, axes, (0, 1.01 * last), is_log=is_error, is_whole_across=True)
    return replace(scene, events=_events_of(marks))


def _fixed_opponents(task: Task | None) -> str:
    """Return the name of the curve of validation in a world with rivals, or else ""."""
    if not (task and (world := MultiAgent.of(task)) and world.agent_roster.has_rivals):
        return ""
    return "against the scripted player" if world.pilot else "against past champions"


def measure(
    curve: MeasureCurve,
    history: History,
    overlays: Sequence[Overlay] = (),
    last: int = 1,
    zoom: tuple[float, float] | None = None,
    bins: int = _BINS,
) -> Scene:
    """Chart a measure of each generation's best brain. The arguments are as for `fitness`.

    Other runs are drawn only for the share of successes, which every run stores.
    """
    overlays = overlays if curve.measure == SUCCESS else ()
    last = max(last, len(history), *(len(other) for _, other in overlays))
    first, end = (zoom[0] - 2, zoom[1] + 2) if zoom else (0, last)

    def points(curve: MeasureCurve) -> np.ndarray:
        known = np.isfinite(curve.values)
        generations, values = curve.generations[known], curve.values[known]
        start, stop = np.searchsorted(generations, (first, end))
        inside = slice(max(start - 1, 0), stop + 1)
        middles, means = averages(values[inside], bins)
        return np.c_[generations[inside][middles.astype(int)], means]

    shapes = [
        Line(points(MeasureCurve.of_successes(other)), series(index + 3), name=name)
        for index, (name, other) in enumerate(overlays)
    ]
    name = f"best brain, on {curve.episodes}"
    shapes.append(Line(points(curve), "accent", 1.5, name=name))
    axes = ("generation", curve.measure.axis_label)
    scene = chart(shapes, axes, (0, 1.01 * last), is_whole_across=True)
    if curve.measure == SUCCESS:
        scene = replace(scene, view=(0, -0.04, 1.01 * last, 1.06))
    return replace(scene, events=_events_of(milestones(history)))


def simplified(scene: Scene, also: str = "") -> Scene:
    """Reduce a chart of fitness or of a measure to what can be read in a low strip.

    The best's curve is filled, beside the median and any other runs. The shape named `also` stays
    too. So does a fit's validation error, which shows overfitting. Changes of settings keep their
    lines, without words. Stages keep their names.
    """
    dropped = {_QUARTILES, _SCRIPTED, "record", *["validation"] * (not scene.is_log)} - {also}
    shapes = [
        replace(shape, width=_STRIP_WIDTHS.get(shape.ink, shape.width))
        if isinstance(shape, Line)
        else shape
        for shape in scene.shapes
        if getattr(shape, "name", "") not in dropped
    ]
    assert scene.axes
    left, _, right, _ = scene.view
    plain = chart(shapes, scene.axes, (left, right), scene.is_log, is_whole_across=True)
    view = scene.view if len(shapes) == len(scene.shapes) else plain.view
    best = next(each for each in shapes if isinstance(each, Line) and each.ink == "accent")
    if len(points := np.asarray(best.points)):
        feet = [(points[-1, 0], view[1]), (points[0, 0], view[1])]
        shapes = [Polygon(np.r_[points, feet], "accent", 0.14), *shapes]
    if len(points) == 1:  # one generation makes no line
        shapes.append(Dots(points, "accent", 5.0))
    events = tuple(
        event if event.ink == _EVENT_INKS["stage"] else replace(event, text="")
        for event in scene.events
        if event.ink != _EVENT_INKS["success"]
    )
    return replace(plain, view=view, shapes=shapes, key=plain.key[::-1], events=events)


def _events_of(marks: Sequence[Milestone]) -> tuple[Event, ...]:
    events = tuple(
        Event(mark.generation, mark.text[:32], _EVENT_INKS[mark.kind])
        for mark in marks
        if mark.kind != "record"
    )
    return events[-_MOST_EVENTS:]


def diversity(history: History | None, bins: int = _BINS) -> Scene:
    """Chart the genetic diversity of each generation."""
    middles, spread = averages(history.statistics["diversity"] if history else np.empty(0), bins)
    curve = Line(np.c_[middles + 1, spread], "accent", 1.5)
    scene = chart(
        [curve],
        ("generation", "diversity"),
        (0, len(history) if history else 1),
        is_whole_across=True,
    )
    left, _, right, top = scene.view
    return replace(scene, view=(left, 0, right, top))


def emphasised(scene: Scene, name: str) -> Scene:
    """Highlight the shape with this name and fade the others, if the scene has such a shape."""

    def restyled(shape: Shape) -> Shape:
        if getattr(shape, "name", "") != name:
            return replace(shape, opacity=0.55 * shape.opacity)
        if isinstance(shape, Line):
            return replace(shape, width=shape.width + 2)
        return replace(shape, opacity=min(2.4 * shape.opacity, 1.0))

    if not name or all(getattr(shape, "name", "") != name for shape in scene.shapes):
        return scene
    return replace(scene, shapes=[restyled(shape) for shape in scene.shapes])

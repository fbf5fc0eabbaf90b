"""Signals over an episode. The window gives each a row, and print gives each group a chart."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from neurolab.analysis.damage import Damage
from neurolab.analysis.timeline import NO_REST, Timeline
from neurolab.brains.base import Element
from neurolab.core.shapes import (
    Dots,
    Ink,
    Label,
    Line,
    Polygon,
    Raster,
    Scene,
    Shape,
    box,
    ramp,
    series,
)
from neurolab.core.thinning import extremes
from neurolab.core.trajectory import Axis
from neurolab.engine.channels import neuron_states
from neurolab.engine.replay import Replay, Signal
from neurolab.figures.axes import chart
from neurolab.figures.state_scenes import PHASE_INKS
from neurolab.worlds.capabilities import Phased

_BINS = 600
_MOST_LINES = 12
_COLOURS = 8  # further lines repeat the colours, and are dashed
_SHADES = tuple(ramp(shade / 31) for shade in range(32))


@dataclass(frozen=True, eq=False)
class Trace:
    """A named signal, with one value for each frame of an episode."""

    group: str
    name: str
    values: np.ndarray
    ink: Ink
    kinds: Mapping[int, tuple[str, Ink]] | None = None  # for categories: each value's name and ink
    marks: tuple[tuple[int, str, Ink], ...] = ()  # a frame, a symbol and its ink
    lesion: str = ""  # what was done to this part or to its inputs, such as "silenced"
    dead_from: int | None = None  # the frame from which the signal no longer reaches the brain
    dead_until: int | None = None  # the frame from which it does so again

    def bands(self) -> Iterator[tuple[int, int, str, Ink]]:
        """Yield (first frame, last frame, name, colour) for each stretch of one category."""
        assert self.kinds
        first = 0
        for value, run in groupby(self.values.tolist()):
            last = min(first + len(list(run)), len(self.values) - 1)
            yield first, last, *self.kinds[value]
            first = last


def signal_traces(replay: Replay) -> list[Trace]:
    """Return a trace for each sensor, neuron and actuator, with any lesion that it has."""
    inks = {"sensors": "faint", "actuators": "text"}
    damage, last = Damage.of(replay.agent), len(replay.trajectory) - 1
    lesions = _describe_lesions(replay, damage)
    dead = {part: min(frame, last) for part, frame in damage.dead.items()}
    traces = []
    for each in replay.signals():
        ink = inks.get(each.group, series(each.index))
        trace = Trace(each.group, each.name, each.values, ink)
        if (part := part_of(each)) and part in lesions:
            trace = replace(trace, lesion=lesions[part], dead_from=dead.get(part))
            trace = replace(trace, dead_until=damage.recovered.get(part))
        traces.append(trace)
    return traces


def state_traces(replay: Replay) -> list[Trace]:
    """Return a trace of each state variable of each neuron, if the brain records any."""
    neurons = replay.agent.experiment.network.wiring.labels
    return [
        Trace(variable, neuron, values[:, index], series(index))
        for variable, values in neuron_states(replay.trajectory).items()
        for index, neuron in enumerate(neurons)
    ]


def part_of(signal: Signal) -> Element | None:
    """Return the sensor or neuron that a signal comes from, or None for an actuator's."""
    if signal.group == "actuators":
        return None
    return Element("sensor" if signal.group == "sensors" else "neuron", signal.index)


def _describe_lesions(replay: Replay, damage: Damage) -> dict[Element, str]:
    """Return a few words for each sensor that is cut, and each neuron that has a lesion."""
    experiment, words = replay.agent.experiment, {}
    wiring = experiment.network.wiring
    if damage.weights:
        is_cut = np.isin(genes := np.hstack([wiring.inputs, wiring.synapses]), list(damage.weights))
        names = wiring.names(experiment.world.ports.sensors)
        for part in damage.dead:  # a cut sensor's own trace is marked, and not all that it feeds
            if part.kind == "sensor":
                is_cut &= ~np.isin(genes, wiring.genes_of_sensor(part.index))
        for neuron in np.flatnonzero(is_cut.any(1)).tolist():
            first, *others = genes[neuron, is_cut[neuron]].tolist()
            what = f"{1 + len(others)} inputs" if others else names[Element("gene", first)]
            words[Element("neuron", neuron)] = f"{what} cut"
    return words | {part: "cut" if part.kind == "sensor" else "silenced" for part in damage.dead}


def attractor_traces(replay: Replay, timeline: Timeline | None) -> list[Trace]:
    """Return traces of the world's phase and, given a timeline, of the brain's attractors.

    These show the attractor that the state is heading for, how many there are, and the distance to
    go.
    """
    traces = []
    if phased := Phased.of(replay.agent.experiment.world):
        phases = dict(enumerate(zip(phased.phase_names, PHASE_INKS, strict=False)))
        traces.append(
            Trace("", phased.phased_part, phased.phases(replay.trajectory), "text", phases)
        )
    if timeline is None:
        return traces
    kinds = {number: (f"A{number + 1}", series(number)) for number in timeline.heading}
    kinds[NO_REST] = ("no rest", "faint")
    marks = tuple(
        (frame, "▲" if appears else "▼", series(number))
        for frame, number, appears in timeline.events
    )
    length = len(replay.trajectory)
    return [
        *traces,
        Trace("", "heading for", timeline.per_frame(timeline.heading, length), "text", kinds),
        Trace(
            "", "resting points", timeline.per_frame(timeline.counts, length), "faint", marks=marks
        ),
        Trace("", "distance to go", timeline.per_frame(timeline.lags, length), "text"),
    ]


def trace_charts(traces: Sequence[Trace], axis: Axis) -> list[Scene]:
    """Return one chart for each group of traces, and one for each trace that has no group.

    Neighbouring traces of categories share a chart of bands.
    """
    charts = []
    for title, members in groupby(
        traces, lambda each: "" if each.kinds else each.group or each.name
    ):
        group = list(members)
        if group[0].kinds:
            charts.append(_rows(group, _bands(group, axis), title, axis))
        elif len(group) > _MOST_LINES:
            charts.append(_shaded_rows(group, title, axis))
        else:
            charts.append(_lines(group, title, axis))
    return charts


def _lines(traces: list[Trace], title: str, axis: Axis) -> Scene:
    shapes: list[Shape] = []
    for index, trace in enumerate(traces):
        kept = extremes(trace.values, _BINS)
        points = np.c_[axis.values[kept], trace.values[kept]]
        if trace.group:
            is_dashed = index >= _COLOURS or trace.dead_from is not None
            shapes.append(Line(points, series(index), 1.4, is_dashed=is_dashed, name=_name(trace)))
            if (at := trace.dead_from) is not None:
                place = (axis.values[at], trace.values[at])
                shapes.append(Dots([place], series(index), 9.0, symbol="cross"))
        else:
            shapes.append(Line(points, trace.ink, 1.4))
    scene = chart(shapes, (axis.label, title), _span(axis), is_whole_across=axis.is_whole)
    middle = (scene.view[1] + scene.view[3]) / 2
    for trace in traces:
        shapes += [Label(axis.values[at], middle, symbol, ink) for at, symbol, ink in trace.marks]
    return replace(scene, shapes=shapes)


def _bands(traces: list[Trace], axis: Axis) -> list[Shape]:
    shapes: list[Shape] = []
    for row, trace in enumerate(reversed(traces)):
        for first, last, name, ink in trace.bands():
            left, right = axis.values[first], axis.values[last]
            shapes.append(Polygon(box(left, row - 0.42, right, row + 0.42), ink))
            has_room = last - first > 0.018 * len(name) * len(axis.values)
            if has_room:
                shapes.append(Label((left + right) / 2, row, name, "paper"))
    return shapes


def _shaded_rows(traces: list[Trace], title: str, axis: Axis) -> Scene:
    """Draw traces as rows of shades, for a group with too many for lines.

    Each row shows the trace's magnitude, scaled down to at most 1.
    """
    every = 1 + len(axis.values) // 2000
    sizes = np.abs(np.nan_to_num([trace.values[::every] for trace in reversed(traces)]))
    shares = sizes / np.maximum(sizes.max(1, keepdims=True), 1)
    left, right = _span(axis)
    cells = (shares * (len(_SHADES) - 1)).round().astype(int)
    raster = Raster(cells, _SHADES, 1.0, (left, -0.5, right, len(traces) - 0.5))
    key = (("▆", _SHADES[0], "quiet"), ("▆", _SHADES[-1], "active"))
    return replace(_rows(traces, [raster], title, axis), key=key)


def _rows(traces: list[Trace], shapes: list[Shape], title: str, axis: Axis) -> Scene:
    left, right = _span(axis)
    names = tuple(_name(trace) for trace in reversed(traces))
    view = (left, -0.5, right, len(traces) - 0.5)
    return Scene(
        view, shapes, axes=(axis.label, title), ticks=((), names), is_whole_across=axis.is_whole
    )


def _name(trace: Trace) -> str:
    return f"{trace.name} ({trace.lesion})" if trace.lesion else trace.name


def _span(axis: Axis) -> tuple[float, float]:
    first, last = float(axis.values[0]), float(axis.values[-1])
    return first, last if last > first else first + 1

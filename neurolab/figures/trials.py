"""Charts of a world's trials: the overlaid paths, and what the neurons tell about a variable."""

from dataclasses import replace

import numpy as np

from neurolab.analysis.information import Information
from neurolab.analysis.trial_scores import TIME, TrialPaths, set_of, trials_in
from neurolab.core.shapes import Ink, Key, Line, Polygon, Scene, Shape, ramp, series
from neurolab.core.trials import TrialValue, value_text
from neurolab.engine.replay import Agent
from neurolab.figures.axes import chart, finite_points

_MOST_POINTS = 400  # of a path
_MOST_IN_KEY = 8
_SHADES_IN_KEY = 5
_MOST_NAMED_PAIRS = 5


def paths_scene(paths: TrialPaths, variable: str, axes: tuple[str, str]) -> Scene:
    """Overlay the paths of the trials, each in the colour of its value of `variable`."""
    plan, numbers = trials_in(paths.agent)
    inks, key = _inks(variable, plan.column(variable, np.unique(numbers)))
    opacity = 0.9 if len(paths.numbers) <= 16 else 0.55
    lines = []
    for played, value in zip(paths.trajectories, plan.column(variable, paths.numbers), strict=True):
        path = paths.path(played, axes)
        thinned = np.vstack([path[:: 1 + len(path) // _MOST_POINTS], path[-1]])
        lines.append(Line(finite_points(thinned), inks[value], 1.3, opacity))
    across, up = (_time_label(paths.agent) if name == TIME else name for name in axes)
    return replace(chart(lines, (across, up)), key=key)


def paths_note(paths: TrialPaths) -> str:
    sample = "a random " if paths.left_out else ""
    count = len(np.unique(trials_in(paths.agent)[1]))
    return f"Paths of {sample}{len(paths.numbers):,} of {count:,} {set_of(paths.agent)} trials"


def information_scene(found: Information, of_pairs: bool = False) -> Scene:
    """Chart the bits of each neuron, or of each pair, above the band that shuffling gives.

    Where there are many, those that tell most over the episode have colours, and the rest are grey.
    """
    names, times = found.pairs if of_pairs else found.neurons, found.times
    best = sorted(names, key=lambda name: -(found.bits[name] - found.shuffled[name]).mean())
    named = [name for name in names if name in best[: _MOST_NAMED_PAIRS if of_pairs else 8]]
    ceiling = np.max([found.shuffled[name] for name in names] or [0 * times], axis=0)
    band = np.r_[np.c_[times, ceiling], [(times[-1], 0), (times[0], 0)]]
    shapes: list[Shape] = [
        Line(np.c_[times, found.bits[name]], "faint", 1.0, 0.4)
        for name in names
        if name not in named
    ]
    neurons = found.agent.experiment.network.wiring.neurons
    for place, name in enumerate(named):
        # A neuron has the colour that it has in the other charts, unless there are too many.
        ink = series(place if of_pairs or len(neurons) > len(named) else neurons.index(name))
        shapes.append(Line(np.c_[times, found.bits[name]], ink, 1.8, name=name))
    whole = np.c_[times[[0, -1]], [found.entropy] * 2]
    shapes.append(Polygon(band, "faint", 0.35, name="shuffled"))
    shapes.append(Line(whole, "faint", is_dashed=True, name="all there is"))
    axes = _time_label(found.agent), f"bits in a {'pair' if of_pairs else 'neuron'}"
    scene = chart(shapes, axes, (times[0], times[-1]))
    left, _, right, _ = scene.view
    return replace(scene, view=(left, 0, right, 1.06 * found.entropy))


def _time_label(agent: Agent) -> str:
    return agent.experiment.world.timeline(agent.evaluator.blank_trajectory()).label


def _inks(variable: str, values: list[TrialValue]) -> tuple[dict[TrialValue, Ink], Key]:
    """Give numbers colours along a scale, and words or a pair of values distinct colours."""
    distinct = list(dict.fromkeys(values))
    if len(distinct) <= 2 or any(isinstance(each, str) for each in distinct):
        inks = {each: series(place) for place, each in enumerate(distinct)}
        listed = distinct[:_MOST_IN_KEY]
    else:
        distinct.sort(key=float)
        low, high = float(distinct[0]), float(distinct[-1])
        inks = {each: ramp(0.9 * (float(each) - low) / (high - low or 1)) for each in distinct}
        places = np.linspace(0, len(distinct) - 1, _SHADES_IN_KEY).round().astype(int)
        listed = distinct if len(distinct) <= _MOST_IN_KEY else [distinct[at] for at in places]
    return inks, tuple(("━", inks[each], f"{variable} {value_text(each)}") for each in listed)

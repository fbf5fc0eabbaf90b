"""Pictures of dynamics, as plain shapes, so that the window and print draw the same thing."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Literal

import numpy as np

from neurolab.analysis.attractors import PhasePortrait
from neurolab.analysis.bifurcation import Bifurcations, SpecialKind
from neurolab.analysis.fields import Landscape
from neurolab.analysis.projection import Projection, camera
from neurolab.core.shapes import Dots, Ink, Key, Label, Line, Raster, Scene, Shape, ramp, series
from neurolab.engine.replay import Replay
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Phased, Powered, effort_in

Colouring = Literal["time", "thrust", "behaviour"]
PHASE_INKS = ("accent", "flame", "faint")
_EQUILIBRIUM_KEYS = {
    "stable": ("◆", "good", "resting point"),
    "saddle": ("×", "bad", "tipping point (saddle)"),
    "source": ("○", "bad", "repelling point (source)"),
}
_MOST_POINTS = 4000
_SHADES = 16
_SPECIAL_MARKS: dict[SpecialKind, tuple[str, Literal["ring", "cross", "diamond"], Ink]] = {
    "fold": ("○", "ring", "text"),
    "pitchfork": ("×", "cross", "text"),
    "transcritical": ("×", "cross", "flame"),
    "Hopf": ("◆", "diamond", "text"),
    "period doubling": ("◆", "diamond", "flame"),
}
_SPECIAL_WORDS: dict[SpecialKind, str] = {
    "fold": "sudden jump",
    "pitchfork": "splits in three",
    "transcritical": "branches cross",
    "Hopf": "starts to swing",
    "period doubling": "starts to flicker",
}


def first_colouring(world: World) -> Colouring:
    """Choose a path's default colouring: by behaviour if the world defines phases, or by time.

    The phases of a world with thrust are only inferred from its burns, so it is coloured by time.
    """
    return "behaviour" if Phased.of(world) and not Powered.of(world) else "time"


def path_shapes(
    replay: Replay, projection: Projection, colouring: Colouring
) -> tuple[list[Shape], Key]:
    """Draw an episode's path through state space, and return the shapes with their key.

    If the world has no measure for the colouring, the path is coloured by time.
    """
    trajectory, world = replay.trajectory, replay.agent.experiment.world
    phased, effort = Phased.of(world), effort_in(world, trajectory)
    key: Key
    width = 1.8
    if phased and colouring == "behaviour":
        width = 5.0  # so that it shows on both sides of a cycle that is drawn over it
        inks = [PHASE_INKS[phase] for phase in phased.phases(trajectory)]
        key = tuple(("━", PHASE_INKS[at], name) for at, name in enumerate(phased.phase_names))
    else:
        is_thrust = effort is not None and colouring == "thrust"
        shares = effort if effort is not None and is_thrust else np.linspace(0, 1, len(trajectory))
        inks = [ramp(shade / _SHADES) for shade in (shares * _SHADES).round().tolist()]
        ends = ("no thrust", "full") if is_thrust else ("start", "end")
        key = (("━", ramp(0), ends[0]), ("━", ramp(1), ends[1]))
    every = math.ceil(len(trajectory) / _MOST_POINTS)
    points, first = projection(replay.system_outputs)[::every], 0
    shapes: list[Shape] = []
    for ink, run in groupby(inks[::every]):
        last = first + len(list(run))
        shapes.append(Line(points[first : last + 1], ink, width))
        first = last
    return shapes, key


def frame_for(
    projection: Projection, outputs: np.ndarray, shapes: list[Shape], key: Key, is_bounded: bool
) -> Scene:
    """Put shapes on 2-D axes that fit the outputs. Bounded neurons show their whole range."""
    points = np.nan_to_num(projection(outputs))
    low, high = points.min(0), points.max(0)
    margin = 0.15 * (high - low) + 0.01
    low, high = low - margin, high + margin
    if is_bounded and projection.neurons:
        low, high = (-0.04, -0.04), (1.04, 1.04)
    return Scene(
        (low[0], low[1], high[0], high[1]),
        shapes,
        axes=(projection.names[0], projection.names[1]),
        key=key,
    )


def frame_in_depth(
    space: Projection, yaw: float, pitch: float, outputs: np.ndarray, shapes: list[Shape], key: Key
) -> Scene:
    """Put shapes in a 3-D box around the outputs. The box keeps its size as it is turned."""
    points, view = np.nan_to_num(space(outputs)), camera(yaw, pitch)
    low, size = points.min(0), np.ptp(points, axis=0) + 1e-3
    corners = np.indices((2, 2, 2)).reshape(3, -1).T
    edges = np.array(
        [
            (corner, corner + step)
            for corner in corners
            for step in np.eye(3)
            if (corner + step).max() == 1
        ]
    )
    box: list[Shape] = [Line((low + edges * size) @ view.T, "faint", 1.0, 0.4)]
    radius = 0.56 * float(np.linalg.norm(size))
    for name, step in zip(space.names, np.eye(3), strict=True):
        box.append(Line((low + np.array([0 * step, step]) * size) @ view.T, "text"))
        x, y = (low + step * (size + 0.15 * radius)) @ view.T
        box.append(Label(x, y, name, "text"))
    centre = (low + size / 2) @ view.T
    reach = radius * np.array([1.4, 1.05])  # names are wider than they are tall
    return Scene((*(centre - reach), *(centre + reach)), box + shapes, key=key)


def attractors(portrait: PhasePortrait, projection: Projection) -> list[Shape]:
    shapes: list[Shape] = []
    for orbit in portrait.orbits:
        if orbit.kind != "cycle":
            stride = (len(orbit.outputs) // 600) | 1  # odd, to show both sides of a flicker
            shapes.append(Dots(projection(orbit.outputs[::stride]), "good", 2.0, 0.6))
        elif portrait.system.is_stepped and len(orbit.outputs) <= 100:  # it jumps between these
            points = projection(orbit.outputs)
            shapes += [Line(points, "good", 1.0), Dots(points, "good", 7.0)]
        else:
            shapes.append(Line(projection(orbit.outputs), "good", 2.0))
    for each in portrait.equilibria:
        place = projection(each.outputs[None])
        if each.kind == "stable":
            shapes.append(Dots(place, "good", 16.0, symbol="diamond"))
        else:
            shapes.append(
                Dots(place, "bad", 10.0, symbol="cross" if each.kind == "saddle" else "ring")
            )
    return shapes


def equilibrium_key(portrait: PhasePortrait) -> Key:
    """Return the legend entries for the kinds of equilibrium that a phase portrait contains."""
    present = {each.kind for each in portrait.equilibria}
    return tuple(entry for kind, entry in _EQUILIBRIUM_KEYS.items() if kind in present)


def flow(
    places: np.ndarray,
    drift: np.ndarray,
    nullclines: Sequence[Sequence[np.ndarray]],
    neurons: Sequence[int],
) -> list[Shape]:
    """Draw the flow field and the nullclines. The arrows show direction, but not speed."""
    heading = (drift[:, 0] + 1j * drift[:, 1]) / (np.hypot(*drift.T) + 1e-300)
    outline = 0.022 * np.array([-1, 1, 0.2 + 0.45j, 1, 0.2 - 0.45j])  # of an arrow pointing right
    centres = places[:, 0] + 1j * places[:, 1]
    arrows = centres[:, None] + heading[:, None] * outline
    shapes: list[Shape] = [Line(np.stack([arrows.real, arrows.imag], -1), "faint", 1.0, 0.7)]
    for neuron, curves in zip(neurons, nullclines, strict=True):
        shapes += [Line(curve, series(neuron), 1.3, is_dashed=True) for curve in curves]
    return shapes


def basins(cells: np.ndarray) -> Shape:
    return Raster(
        cells, tuple(series(index) for index in range(cells.max() + 1)), 0.22, (0, 0, 1, 1)
    )


def bifurcation_diagram(found: Bifurcations, neuron: int, axes: tuple[str, str]) -> Scene:
    shapes: list[Shape] = []
    for value, least, most in found.cycles:
        shapes.append(Dots([(value, least[neuron]), (value, most[neuron])], "good", 4.0))
    for branch in found.branches:
        points, first = np.c_[branch.values, branch.outputs[:, neuron]], 0
        for is_stable, run in groupby(branch.is_stable):
            last, ink = first + len(list(run)), "accent" if is_stable else "bad"
            part = points[first : last + 1]
            shapes.append(
                Line(part, ink, 2.0 if is_stable else 1.0, is_dashed=not is_stable)
                if len(points) > 1
                else Dots(part, ink, 5.0)
            )
            first = last
    key: list[tuple[str, Ink, str]] = [("━", "accent", "can rest here"), ("╍", "bad", "unstable")]
    for kind, (mark, symbol, ink) in _SPECIAL_MARKS.items():
        places = [
            (each.value, each.outputs[neuron]) for each in found.specials if each.kind == kind
        ]
        if places:
            shapes.append(Dots(places, ink, 10.0, symbol=symbol))
            key.append((mark, ink, f"{_SPECIAL_WORDS[kind]} ({kind})"))
    if found.cycles:
        key.append(("•", "good", "top and bottom of a swing"))
    return Scene((found.low, -0.04, found.high, 1.04), shapes, axes=axes, key=tuple(key))


def landscape_map(
    found: Landscape, ranges: np.ndarray, axes: tuple[str, str], neuron: str
) -> Scene:
    """Draw a neuron's resting output over two parameters, with dots where it is bistable."""
    cells = np.nan_to_num(found.output * 31, nan=-1).round().astype(int)
    across, up = (
        low + (np.arange(len(cells)) + 0.5) / len(cells) * (high - low) for low, high in ranges
    )
    rows, columns = np.nonzero(found.is_bistable)
    view = (ranges[0, 0], ranges[1, 0], ranges[0, 1], ranges[1, 1])
    shapes: list[Shape] = [
        Raster(cells, tuple(ramp(i / 31) for i in range(32)), 1.0, view),
        Dots(np.c_[across[columns], up[rows]], "#ffffff", 2.0),
    ]
    key = (
        ("▆", ramp(0), f"{neuron} rests at 0"),
        ("▆", ramp(1), "at 1"),
        ("∷", "text", "can rest in two ways"),
        ("□", "faint", "never rests"),
    )
    return Scene(view, shapes, axes=axes, key=key)

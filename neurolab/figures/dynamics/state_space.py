"""The state-space picture: an episode's path, among the flow and attractors of one moment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from neurolab.analysis.attractors import PhasePortrait, phase_portrait
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.circuit import motor_neurons
from neurolab.analysis.fields import Field, Plane
from neurolab.analysis.projection import PhaseLine, Projection
from neurolab.core.cancel import Cancel
from neurolab.core.shapes import Dots, Key, Line, Scene, Shape, series
from neurolab.core.trajectory import Trajectory
from neurolab.engine.replay import Replay
from neurolab.figures import state_scenes
from neurolab.figures.state_scenes import Colouring
from neurolab.files.tables.writer import Sheet

Space = Literal["components", "neurons", "actuators"]


@dataclass(frozen=True)
class StateSpaceView:
    """The axes, viewing angle and layers that the user has chosen for a state space."""

    space: Space = "actuators"  # the neurons that drive actuators first, then the others
    neurons: tuple[int, ...] = (0, 1, 2)  # for the space "neurons"
    in_3d: bool = False
    yaw: float = 0.6
    pitch: float = 0.4
    colouring: Colouring = "time"
    has_flow: bool = True
    has_basins: bool = False


@dataclass(frozen=True, eq=False)
class Moment:
    """The attractors and the flow of a brain whose sensors are frozen at one frame."""

    frame: int
    portrait: PhasePortrait | None = None
    field: Field | None = None
    releases: Sequence[np.ndarray] = ()  # outputs along each path from a state that was clicked


class StateSpace:
    """A picture of one episode's path through state space, with any other episodes behind it."""

    def __init__(self, replay: Replay, view: StateSpaceView, others: Sequence[Trajectory] = ()):
        self.replay, self.view = replay, view
        experiment = replay.agent.experiment
        self._names = experiment.network.wiring.neurons
        self._has_dynamics = Dynamics.exists_for(experiment)
        shown = (each.up_to(experiment.world.longest_replay).activity for each in others)
        self._others = [experiment.network.system_outputs(each) for each in shown]
        self._outputs = np.vstack([replay.system_outputs, *self._others])
        self.has_depth = view.in_3d and len(self._names) > 1
        self._space = space = self._choose_space()
        self.projection = space.turned(view.yaw, view.pitch) if self.has_depth else space

    @cached_property
    def path(self) -> np.ndarray:
        return self.projection(self.replay.system_outputs)

    @property
    def pair(self) -> tuple[int, int] | None:
        """The two neurons on the axes, or None if this view has no flow field."""
        neurons = self.projection.neurons
        return (neurons[0], neurons[1]) if self._has_dynamics and len(set(neurons)) == 2 else None

    def still_scene(self, basins: np.ndarray | None = None) -> Scene:
        """Draw the parts that do not change as the episode plays: the axes, paths and basins."""
        space, view, outputs = self._space, self.view, self._outputs
        shapes = [] if basins is None else [state_scenes.basins(basins)]
        shapes += [
            Line(self.projection(other)[:: 1 + len(other) // 600], "faint", 1.0, 0.35)
            for other in self._others
        ]
        path, key = state_scenes.path_shapes(self.replay, self.projection, view.colouring)
        shapes += path
        if not self.has_depth:
            return state_scenes.frame_for(space, outputs, shapes, key, self._has_dynamics)
        if space.neurons and self._has_dynamics:  # their outputs run from 0 to 1
            outputs = np.array([np.zeros_like(outputs[0]), np.ones_like(outputs[0])])
        return state_scenes.frame_in_depth(space, view.yaw, view.pitch, outputs, shapes, key)

    def moving_shapes(self, moment: Moment) -> list[Shape]:
        """Draw the parts that depend on the frame: the flow, attractors and current state."""
        shapes: list[Shape] = []
        if (field := moment.field) and self.pair:
            shapes += state_scenes.flow(field.places, field.drift, field.nullclines, self.pair)
        for path in map(self.projection, moment.releases):
            shapes += [Line(path, "text", 1.0), Dots(path[:1], "text", 5.0)]
        if moment.portrait:
            shapes += state_scenes.attractors(moment.portrait, self.projection)
        return [*shapes, Dots(self.path[[moment.frame]], "text", 7.0)]

    def moving_key(self, portrait: PhasePortrait | None) -> Key:
        key: Key = (("•", "text", "now"),)
        if portrait:
            key += state_scenes.equilibrium_key(portrait)
        if self.pair and self.view.has_flow:
            for neuron in self.pair:
                key += (("╍", series(neuron), f"{self._names[neuron]} is still (nullcline)"),)
        return key

    def compute_moment(self, frame: int, senses: np.ndarray, cancel: Cancel) -> Moment:
        """Compute a frame's attractors and flow in this thread, as an export needs them."""
        if (dynamics := Dynamics.of(self.replay.agent)) is None:
            return Moment(frame)
        dynamics = dynamics.in_frame(self.replay.trajectory, frame)
        system, state = dynamics.frozen_at(senses), dynamics.states(self.replay.trajectory)[frame]
        field = Field.on(Plane(system, state, self.pair)) if self.pair else None
        return Moment(frame, phase_portrait(system, cancel, state[None], thorough=True), field)

    def whole_scene(self, moment: Moment, cancel: Cancel) -> Scene:
        basins = None
        if self.view.has_basins and moment.field and moment.portrait:
            basins = moment.field.plane.basins(moment.portrait.stable, cancel)
        still = self.still_scene(basins)
        moving = self.moving_shapes(moment if self.view.has_flow else replace(moment, field=None))
        key = still.key + self.moving_key(moment.portrait)
        return replace(still, shapes=still.shapes + moving, key=key)

    def sheet(self, moment: Moment) -> Sheet:
        """Tabulate the points of every curve and flow arrow in the state-space picture.

        The columns "part" and "number" say which curve or arrow a point belongs to.
        """
        names, field = self._space.names, moment.field if self.view.has_flow else None
        drifts = [f"drift of {name}" for name in names] if field else []
        rows: list[Sequence[Any]] = [
            (part, number, *point, *[""] * len(drifts))
            for part, curves in self._curves(moment, field)
            for number, curve in enumerate(curves, 1)
            for point in curve.tolist()
        ]
        if field:
            arrows = np.c_[field.places, field.drift].tolist()
            rows += [("flow", number, *arrow) for number, arrow in enumerate(arrows, 1)]
        return ["part", "number", *names, *drifts], rows

    def _curves(
        self, moment: Moment, field: Field | None
    ) -> Iterator[tuple[str, Sequence[np.ndarray]]]:
        space, activity = self._space, self.replay.system_outputs
        yield "path", [space(activity)]
        yield "now", [space(activity)[[moment.frame]]]
        yield "other episode", list(map(space, self._others))
        yield "released path", list(map(space, moment.releases))
        groups: dict[str, list[np.ndarray]] = {}
        for point in moment.portrait.equilibria if moment.portrait else ():
            groups.setdefault(f"{point.kind} equilibrium", []).append(space(point.outputs[None]))
        for orbit in moment.portrait.orbits if moment.portrait else ():
            groups.setdefault(f"{orbit.kind} attractor", []).append(space(orbit.outputs))
        yield from groups.items()
        for name, curves in zip(space.names, field.nullclines if field else (), strict=False):
            yield f"nullcline of {name}", curves

    def _choose_space(self) -> Projection:
        view, names = self.view, self._names
        count = 3 if self.has_depth else 2
        if len(names) == 1:
            return PhaseLine.of(names[0])
        if view.space == "components":
            return Projection.onto_components(self._outputs, count)
        neurons = list(view.neurons)
        if view.space == "actuators":
            motors = motor_neurons(self.replay.agent.experiment, self.replay.agent.genes)
            neurons = list(dict.fromkeys([*motors, *range(len(names))])) * 2
        return Projection.onto_neurons(neurons[:count], names)

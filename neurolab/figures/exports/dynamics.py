"""Exports of a brain as a dynamical system: an overview, its state space and its bifurcations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from neurolab.analysis.bifurcation import Bifurcations, bifurcations, parameter_called
from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.trajectory import Trajectory
from neurolab.engine.replay import Replay
from neurolab.figures.dynamics.bifurcation import NOW_KEY, BifurcationView
from neurolab.figures.dynamics.state_space import Moment, StateSpace, StateSpaceView
from neurolab.figures.exports.record import Export, ExportJob, ExportSource
from neurolab.figures.shown_weights import learns
from neurolab.files.tables.writer import Sheet
from neurolab.worlds.capabilities import Task

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class StateSpaceOptions(NamedTuple):
    """The axes of a state space, and the further paths to draw in it."""

    view: StateSpaceView = StateSpaceView()
    other_episodes: Sequence[Trajectory] = ()
    releases: Sequence[np.ndarray] = ()  # paths from states that the user has clicked


def _has_dynamics(source: ExportSource) -> bool:
    return Dynamics.exists_for(source.replay.agent.experiment)


def _frozen_senses(source: ExportSource) -> np.ndarray:
    if source.senses is None:
        return source.replay.trajectory.senses[source.frame].astype(float)
    return source.senses


def _frozen_note(source: ExportSource) -> str:
    agent = source.replay.agent
    is_moving = agent.is_animated and Task.of(agent.experiment.world)
    frozen = "Sensors and weights" if learns(agent.experiment) else "Sensors"
    return f"{frozen} frozen as at {source.replay.axis.reading(source.frame)}" if is_moving else ""


def _neuron_indices(replay: Replay, neurons: Sequence[str]) -> tuple[int, ...]:
    known = replay.agent.experiment.network.wiring.neurons
    for name in neurons:
        if name not in known:
            hint = suggestion(str(name), known)
            raise NeurolabError(f"neurons: this brain has none called {name!r:.60}. {hint}".strip())
    return tuple(known.index(name) for name in neurons)


def _draw_overview(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    from neurolab.figures.printing.pages import draw_dynamics

    draw_dynamics(figure, source.replay, job.style.palette, job.cancel)


def _parse_state_space(replay: Replay, neurons: Sequence[str] = ()) -> StateSpaceOptions:
    if not (axes := _neuron_indices(replay, neurons)):
        return StateSpaceOptions()
    if len(axes) not in (2, 3) or len(set(axes)) < len(axes):
        raise NeurolabError("neurons: a state space needs two or three different ones")
    return StateSpaceOptions(StateSpaceView("neurons", axes, in_3d=len(axes) == 3))


def _state_space(source: ExportSource, job: ExportJob) -> tuple[StateSpace, Moment]:
    view, other_episodes, releases = source.options.get("state-space") or StateSpaceOptions()
    picture = StateSpace(source.replay, view, other_episodes)
    moment = picture.compute_moment(source.frame, _frozen_senses(source), job.cancel)
    return picture, replace(moment, releases=releases)


def _draw_state_space(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    from neurolab.figures.printing.pages import draw_with_note

    picture, moment = _state_space(source, job)
    note = _frozen_note(source) if moment.portrait else ""
    if moment.field and not moment.field.plane.is_exact and picture.view.has_flow:
        note = f"{note}; flow with other neurons fixed" if note else "Flow with other neurons fixed"
    draw_with_note(figure, picture.whole_scene(moment, job.cancel), note, job.style.palette)


def _state_space_sheet(source: ExportSource, job: ExportJob) -> Sheet:
    picture, moment = _state_space(source, job)
    return picture.sheet(moment)


def _parse_bifurcation(
    replay: Replay,
    neurons: Sequence[str] = (),
    vary: str | None = None,
    between: tuple[float, float] | None = None,
) -> BifurcationView:
    experiment, shown = replay.agent.experiment, _neuron_indices(replay, neurons)
    if not Dynamics.exists_for(experiment):
        raise NeurolabError(NO_DYNAMICS)
    if len(shown) > 1:
        raise NeurolabError("neurons: a bifurcation diagram shows one. Its CSV has them all.")
    view = BifurcationView.around(replay, parameter_called(vary, experiment) if vary else None)
    if between is not None:
        if len(between) != 2:
            raise NeurolabError("between: must be two numbers, the lowest and the highest")
        view = replace(view, low=between[0], high=between[1])
    return replace(view, neuron=shown[0]) if shown else view


def _bifurcation(source: ExportSource, job: ExportJob) -> tuple[BifurcationView, Bifurcations]:
    if (dynamics := Dynamics.of(source.replay.agent)) is None:
        raise NeurolabError(NO_DYNAMICS)
    view = source.options.get("bifurcation") or BifurcationView.around(source.replay)
    senses = _frozen_senses(source)
    dynamics = dynamics.in_frame(source.replay.trajectory, source.frame)
    return view, bifurcations(dynamics, senses, view.parameter, view.low, view.high, job.cancel)


def _draw_bifurcation(figure: "Figure", source: ExportSource, job: ExportJob) -> None:
    from neurolab.figures.printing.pages import draw_with_note

    view, found = _bifurcation(source, job)
    scene = view.scene(source.replay.agent.experiment, found)
    shapes = scene.shapes + view.marker(source.replay, source.frame)
    scene = replace(scene, shapes=shapes, key=(*scene.key, NOW_KEY))
    draw_with_note(figure, scene, _frozen_note(source), job.style.palette)


def _bifurcation_sheet(source: ExportSource, job: ExportJob) -> Sheet:
    view, found = _bifurcation(source, job)
    return view.sheet(source.replay.agent.experiment, found)


DYNAMICS = Export(
    "dynamics", draw=_draw_overview, needs_episode=True, applies=_has_dynamics, aspect=1.2
)
STATE_SPACE = Export(
    "state-space",
    draw=_draw_state_space,
    table=_state_space_sheet,
    needs_episode=True,
    arguments=("step", "neurons"),
    parse_options=_parse_state_space,
)
BIFURCATION = Export(
    "bifurcation",
    draw=_draw_bifurcation,
    table=_bifurcation_sheet,
    applies=_has_dynamics,
    arguments=("step", "neurons", "vary", "between"),
    parse_options=_parse_bifurcation,
)

"""Analysing a brain as a dynamical system, with the results as plain data."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurolab.analysis import bifurcation
from neurolab.analysis.attractors import describe_update, phase_portrait
from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.analysis.orbits import Orbit
from neurolab.analysis.settled_flight import fly_settled, why_not_held
from neurolab.analysis.timeline import Timeline, follow_attractors
from neurolab.api.experiments import Source, as_preset, replay
from neurolab.api.given_env import takes_env
from neurolab.api.net import as_rows
from neurolab.core.cancel import Cancel, Progress
from neurolab.core.errors import NeurolabError
from neurolab.core.trajectory import Trajectory
from neurolab.files.preset import Preset
from neurolab.worlds.base import World
from neurolab.worlds.burns import is_two_phase, phases_of
from neurolab.worlds.capabilities import Phased, Task, effort_in


@takes_env
def analyze(
    source: Source,
    *,
    episode: int = 0,
    step: int = 0,
    senses: ArrayLike | None = None,
    env: Any = None,
    progress: Callable[[int, int, str], None] = lambda done, total, stage: None,
) -> dict[str, Any]:
    """Find a brain's equilibria and other attractors. Return what `analyze --json` prints.

    Args:
        source: A bundled preset's name, a path, a `Preset` or a `Result`.
        episode, step: The sensors are frozen as they are at this step of this test episode.
        senses: (sensors,): readings at which to freeze the sensors instead.
        progress: Called with the work done, the total, and the name of the stage.
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Example:
        kinds = [each["kind"] for each in neurolab.analyze("circuit-switch")["equilibria"]]
    """
    preset = as_preset(source)
    dynamics, world = Dynamics.of(preset.agent()), preset.experiment.world
    if dynamics is None:
        return {"equilibria": [], "cycles": [], "lyapunov": None, "note": NO_DYNAMICS}
    trajectory, cancel = _episode_of(preset, episode).up_to(world.longest_replay), Cancel()
    plays_a_task = Task.of(world) and not world.why_not_runnable
    frozen = _frozen_senses(trajectory, step, senses)
    stages = 3 if plays_a_task else 1

    def stage(number: int, name: str) -> Progress:
        """Announce a stage, and return a callback that scales its progress to 100 steps."""
        progress(100 * number, 100 * stages, name)
        return lambda done, total: progress(100 * number + 100 * done // total, 100 * stages, name)

    system = dynamics.in_frame(trajectory, step).frozen_at(frozen)
    state = dynamics.states(trajectory)[[step]]
    portrait = phase_portrait(system, cancel, state, True, stage(0, "searching for attractors"))
    found: dict[str, Any] = {
        "neurons": list(preset.experiment.network.wiring.neurons),
        "senses": _named(world.ports.sensors, frozen),
        "equilibria": [
            {
                "state": each.state.tolist(),
                "kind": each.kind,
                "outputs": each.outputs.tolist(),
                "eigenvalues": np.c_[each.eigenvalues.real, each.eigenvalues.imag].tolist(),
                "growth_rate": each.growth_rate,
                "actuators": _named(world.ports.actuators, each.outputs[dynamics.motor_neurons]),
            }
            for each in portrait.equilibria
        ],
        "complete": portrait.is_complete,
        "cycles": [{"period": each.period, **_orbit_figures(each)} for each in portrait.cycles],
        "other_attractors": [
            {"kind": each.kind, **_orbit_figures(each)} for each in portrait.irregular
        ],
        "attractor_found": bool(portrait.stable or portrait.orbits),
        "unsettled": portrait.unsettled,
        "lyapunov": portrait.lyapunov,
        "time_unit": system.time_unit,
        "time_step": system.step if system.is_stepped else None,
        "update": describe_update(system),
        "summary": portrait.describe_orbits(),
    }
    if world.why_not_runnable and senses is None:
        found["summary"].append(f"The sensors are frozen at 0, since {world.why_not_runnable}")
    if preset.experiment.network.plasticity:
        origin = f"had learned by step {step}" if step else "was born with"
        found["summary"].append(f"The weights are those that it {origin}.")
    if plays_a_task:
        timeline = follow_attractors(
            dynamics, trajectory, cancel, stage(1, "following the episode")
        )
        found |= _episode_figures(timeline, world, trajectory)
        holding = stage(2, "holding it at its attractor")
        found["held_at_attractor"] = _held_figures(dynamics, timeline, cancel, holding)
    progress(100 * stages, 100 * stages, "")
    return found


@takes_env
def bifurcations(
    source: Source,
    parameter: str,
    low: float,
    high: float,
    *,
    episode: int = 0,
    step: int = 0,
    env: Any = None,
) -> bifurcation.Bifurcations:
    """Trace how a brain's equilibria change as one parameter goes from `low` to `high`.

    Args:
        parameter: A sensor ("vy"), a bias ("bias of n4") or a weight ("vy -> main").
        episode, step: The other sensors are frozen as they are at this step of this test episode.
        env: A Gymnasium environment object to play in, such as the one that `evolve_gymnasium` got.

    Returns:
        A diagram with `branches` of equilibria, and `specials`: the bifurcations, each with its
        `kind`, the parameter's `value` and the neurons' `outputs`.

    Example:
        diagram = neurolab.bifurcations("circuit-switch", "input -> n1", -1, 1)
        print([(point.kind, point.value) for point in diagram.specials])
    """
    preset = as_preset(source)
    if (dynamics := Dynamics.of(preset.agent())) is None:
        raise NeurolabError(NO_DYNAMICS)
    element = bifurcation.parameter_called(parameter, preset.experiment)
    trajectory = _episode_of(preset, episode)
    senses, dynamics = _frozen_senses(trajectory, step, None), dynamics.in_frame(trajectory, step)
    return bifurcation.bifurcations(dynamics, senses, element, low, high, Cancel())


def _episode_of(preset: Preset, episode: int) -> Trajectory:
    """Replay a test episode, or return a blank one if the world cannot be run."""
    if preset.experiment.world.why_not_runnable:
        return preset.agent().evaluator.blank_trajectory()
    return replay(preset, episode=episode)


def _frozen_senses(trajectory: Trajectory, step: int, senses: ArrayLike | None) -> np.ndarray:
    if not 0 <= step < len(trajectory):
        raise NeurolabError(f"step: this episode has steps 0 to {len(trajectory) - 1}, not {step}")
    frozen = trajectory.senses[step].astype(float)
    if senses is not None:
        frozen = as_rows(senses, len(frozen), "senses")[0].copy()
    if not (np.abs(frozen) <= 1e6).all():
        raise NeurolabError("senses: must be numbers within ±1e6")
    return frozen


def _named(names: tuple[str, ...], values: np.ndarray) -> dict[str, float]:
    return dict(zip(names, values.tolist(), strict=True))


def _orbit_figures(orbit: Orbit) -> dict[str, Any]:
    return {
        "low": orbit.outputs.min(0).tolist(),
        "high": orbit.outputs.max(0).tolist(),
        "lyapunov": float(orbit.exponent),
    }


def _episode_figures(timeline: Timeline, world: World, trajectory: Trajectory) -> dict[str, Any]:
    """Return the keys of `analyze` that say how the brain uses its attractors in an episode."""
    phased, effort = Phased.of(world), effort_in(world, trajectory)
    return {
        "timeline": {
            "summary": timeline.describe(),
            "switches": timeline.switches,
            "steps": timeline.frames.tolist(),
            "heading": timeline.heading,
            "attractors": timeline.counts,
            "lag": timeline.lags,
        },
        "phases": phased.phase_sequence(trajectory) if phased else [],
        "two_phase": effort is not None and is_two_phase(phases_of(effort)),
    }


def _held_figures(
    dynamics: Dynamics, timeline: Timeline, cancel: Cancel, progress: Progress
) -> dict[str, Any]:
    """Compare a brain's scores when it runs freely and when it is held at its attractor."""
    if reason := why_not_held(dynamics):
        return {"summary": reason, "free": None, "held": None}
    flight = fly_settled(dynamics, cancel, progress=progress)
    return {
        "summary": flight.describe(timeline),
        "free": flight.free.figures(),
        "held": flight.settled.figures(),
    }

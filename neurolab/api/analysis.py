"""The dynamics of a brain, as plain data."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurolab.analysis import bifurcation
from neurolab.analysis.attractors import portray
from neurolab.analysis.brain_dynamics import NO_DYNAMICS, Dynamics
from neurolab.analysis.phases import is_two_phase, phase_names, phases_of
from neurolab.analysis.settled_flight import fly_settled
from neurolab.analysis.timeline import follow_attractors
from neurolab.api.experiments import Source, as_preset, replay
from neurolab.api.net import as_rows
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.track import Track


def analyze(
    source: Source, *, episode: int = 0, step: int = 0, senses: ArrayLike | None = None
) -> dict[str, Any]:
    """What `neurolab analyze --json` prints.

    The sensors are frozen as they are at one step of a test episode, or at `senses`.
    """
    preset = as_preset(source)
    dynamics, world = Dynamics.of(preset.subject()), preset.experiment.world
    if dynamics is None:
        return {"equilibria": [], "cycles": [], "lyapunov": None, "note": NO_DYNAMICS}
    track, cancel = replay(preset, episode=episode).up_to(world.longest_replay), Cancel()
    frozen = _frozen_senses(track, step, senses)
    portrait = portray(
        dynamics.frozen_at(frozen), cancel, dynamics.states(track)[[step]], thorough=True
    )
    found: dict[str, Any] = {
        "neurons": list(preset.experiment.network.wiring.neurons),
        "senses": dict(zip(world.ports.sensors, frozen.tolist(), strict=True)),
        "equilibria": [
            {
                "state": each.state.tolist(),
                "kind": each.kind,
                "outputs": each.outputs.tolist(),
                "eigenvalues": np.c_[each.eigenvalues.real, each.eigenvalues.imag].tolist(),
                "actuators": dict(
                    zip(
                        world.ports.actuators,
                        each.outputs[dynamics.motor_neurons].tolist(),
                        strict=True,
                    )
                ),
            }
            for each in portrait.equilibria
        ],
        "complete": portrait.is_complete,
        "cycles": [
            {
                "period": each.period,
                "low": each.outputs.min(0).tolist(),
                "high": each.outputs.max(0).tolist(),
            }
            for each in portrait.cycles
        ],
        "lyapunov": portrait.lyapunov(cancel),
        "time_unit": portrait.system.time_unit,
    }
    return found | _in_its_world(dynamics, track) if world.has_task else found


def bifurcations(
    source: Source, parameter: str, low: float, high: float, *, episode: int = 0, step: int = 0
) -> bifurcation.Bifurcations:
    """Over a sensor ("vy"), a bias ("bias of n4") or a weight ("vy -> main", "input -> n1")."""
    preset = as_preset(source)
    if (dynamics := Dynamics.of(preset.subject())) is None:
        raise NeurolabError(NO_DYNAMICS)
    wiring, sensors = preset.experiment.network.wiring, preset.experiment.world.ports.sensors
    if (element := wiring.find(parameter, sensors)).kind == "neuron":
        raise NeurolabError(
            f"{parameter} is a neuron. Vary a sensor, or such as: bias of {parameter}"
        )
    senses = _frozen_senses(replay(preset, episode=episode), step, None)
    return bifurcation.bifurcations(dynamics, senses, element, low, high, Cancel())


def _frozen_senses(track: Track, step: int, senses: ArrayLike | None) -> np.ndarray:
    if not 0 <= step < len(track):
        raise NeurolabError(f"step: this episode has steps 0 to {len(track) - 1}, not {step}")
    frozen = (
        track.senses[step].astype(float)
        if senses is None
        else as_rows(senses, track.senses.shape[1], "senses")[0]
    )
    if not (np.abs(frozen) <= 1e6).all():
        raise NeurolabError("senses: must be numbers within ±1e6")
    return frozen


def _in_its_world(dynamics: Dynamics, track: Track) -> dict[str, Any]:
    timeline, flight = follow_attractors(dynamics, track, Cancel()), fly_settled(dynamics, Cancel())
    effort = dynamics.experiment.world.effort(track)
    return {
        "timeline": {
            "summary": timeline.describe(),
            "switches": timeline.switches,
            "steps": timeline.frames.tolist(),
            "heading": timeline.heading,
            "attractors": timeline.counts,
            "lag": timeline.lags,
        },
        "phases": [] if effort is None else phase_names(phases_of(effort)),
        "two_phase": effort is not None and is_two_phase(phases_of(effort)),
        "held_at_attractor": {
            "summary": flight.describe(),
            "free": flight.free.figures(),
            "held": flight.settled.figures(),
        },
    }

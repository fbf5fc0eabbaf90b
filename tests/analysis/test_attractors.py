"""Cycles, chaos and bifurcations, against SciPy, plain models and closed forms."""

from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

import neurolab
from benchmarks import cycles, stability
from neurolab.analysis import attractors
from neurolab.analysis.attractors import phase_portrait
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.fields import Plane, landscape
from neurolab.brains.ctrnn.dynamics import Flow
from neurolab.brains.matrix_dynamics import ClampedMap
from neurolab.core.cancel import Cancel
from neurolab.engine.experiment import Experiment
from tests import models

LEAK = 1 - np.exp(-1)  # of a neuron whose τ is the time step
BLIND_POLE = {
    "weights": [[-12.304915, 7.2115607], [-10.039438, -10.349441]],
    "sensor_weights": [[-1.4424424, -16.315577, 14.768553], [-12.554332, -1.8998613, -3.0119526]],
    "biases": [2.5466774, 10.194439],
    "time_constants": [0.02, 0.02],
}


def with_parts(experiment, parts):
    parts = {name: np.array(values, float) for name, values in parts.items()}
    return neurolab.Preset("", "", experiment, experiment.network.space.join(parts))


def circuit(weights, biases, time_constants=1.0, inputs=0.0, actuators=0):
    """With actuators it is stepped, as for Gymnasium. Without, it is continuous."""
    size = len(biases)
    world = {"kind": "bench", "actuators": actuators, "steps": 10}
    parts = {
        "weights": weights,
        "sensor_weights": np.full((size, 1), inputs),
        "biases": biases,
        "time_constants": np.broadcast_to(time_constants, size),
    }
    return with_parts(Experiment.parse({"world": world, "brain": {"neurons": size}}), parts)


def ring(size, **options):
    return circuit(-12 * np.roll(np.eye(size), 1, axis=0), [6] * size, **options)


def model_path(preset, senses, steps, state=0.0):
    model = models.Ctrnn(preset.experiment.network.space.split(preset.genes))
    model.state = model.state + state
    return np.array([model(np.array(senses)) for _ in range(steps)])


def specials(found):
    return [each.kind for each in found.specials], [each.value for each in found.specials]


def test_an_inhibitory_ring_cycles():
    found = neurolab.analyze(ring(3))
    assert [each["kind"] for each in found["equilibria"]] == ["saddle"]
    (cycle,) = found["cycles"]
    assert [cycle["period"], *cycle["low"], *cycle["high"]] == pytest.approx(
        [3.522, *[0.048] * 3, *[0.952] * 3], abs=5e-4
    )
    assert found["time_step"] is None


@pytest.mark.parametrize("size", [5, 9])
def test_longer_rings_match_scipy(size):
    preset = ring(size)
    theirs = cycles.Circuit(-12 * np.roll(np.eye(size), 1, axis=0), np.full(size, 6), np.ones(size))
    cycle = cycles.cycle_from(theirs, theirs.run(np.arange(size) - 9.0, 200, 1e-8))
    assert cycles.period_error(cycle, neurolab.analyze(preset)["cycles"]) < 1e-3


def test_a_slow_neuron_does_not_change_a_fast_cycle():
    weights = np.pad(-12 * np.roll(np.eye(3), 1, axis=0), (0, 1))
    flow = Flow(weights, np.array([6.0, 6, 6, 0]), np.zeros(4), np.array([0.01, 0.01, 0.01, 3]))
    (cycle,) = phase_portrait(flow, Cancel()).cycles
    assert cycle.period == pytest.approx(0.03522, rel=1e-3)


def test_random_oscillators_match_scipy():
    for random, reached in islice(cycles.oscillators(seed=1), 3):
        found = neurolab.analyze(random.preset())["cycles"]
        assert max(cycles.period_error(cycle, found) for cycle in reached) < 0.005


def test_a_spiral_that_dies_slowly_is_no_cycle():
    weights, biases = np.array([[3.99, 1], [-1, 3.99]]), np.array([-2.495, -1.495])
    portrait = phase_portrait(Flow(weights, biases, np.zeros(2), np.ones(2)), Cancel())
    assert ([each.kind for each in portrait.equilibria], portrait.orbits) == (["stable"], [])


def test_a_flicker_that_dies_slowly_is_no_cycle():
    portrait = phase_portrait(ClampedMap(np.array([[-0.999]]), np.ones(1)), Cancel())
    assert ([each.kind for each in portrait.equilibria], portrait.orbits) == (["stable"], [])


def test_two_unrelated_rhythms_are_quasi_periodic():
    weights = np.kron(np.eye(2), [[4.5, 1], [-1, 4.5]])
    flow = Flow(weights, np.tile([-2.75, -1.75], 2), np.zeros(4), np.repeat([1, 2**0.5], 2))
    assert {each.kind for each in phase_portrait(flow, Cancel()).orbits} == {"quasi-periodic"}


def test_an_attractor_that_is_not_found_is_said_to_be_so(monkeypatch):
    monkeypatch.setattr(attractors, "_steps_for", lambda system, cost: 100)
    found = neurolab.analyze("circuit-oscillator")
    assert not found["attractor_found"]
    assert found["summary"] == ["No stable equilibrium, and its attractor was not found."]


def test_a_pole_balancer_is_judged_by_the_update_that_runs():
    champion = with_parts(neurolab.load("double-pole-blind").experiment, BLIND_POLE)
    found = neurolab.analyze(champion, step=545)
    (equilibrium,), (attractor,) = found["equilibria"], found["other_attractors"]
    assert equilibrium["kind"] == "source"
    assert np.hypot(*equilibrium["eigenvalues"][0]) == pytest.approx(1.95, abs=0.005)
    path = model_path(champion, list(found["senses"].values()), 3000)[500:]
    assert attractor["low"] + attractor["high"] == pytest.approx(
        [*path.min(0), *path.max(0)], abs=1e-3
    )
    assert found["lyapunov"] == pytest.approx(0, abs=0.05)
    assert "cycles or wanders" in found["timeline"]["summary"]
    pairs = stability.compare(champion)
    assert pairs.total() >= 3
    assert all(ours == nudged for ours, nudged in pairs)


def test_a_landers_kinds_agree_with_nudging_its_kernel():
    pairs = stability.compare(neurolab.load("lander-attractors-champion"))
    assert pairs["stable", "stable"] >= 3
    assert all(ours == nudged for ours, nudged in pairs)


def test_a_neuron_that_inhibits_itself_flickers_only_when_stepped():
    assert neurolab.analyze(circuit([[-16]], [8], 0.02))["equilibria"][0]["kind"] == "stable"
    stepped = circuit([[-16]], [8], 0.02, actuators=1)
    found = neurolab.analyze(stepped)
    assert found["equilibria"][0]["eigenvalues"] == [[pytest.approx(1 - 5 * LEAK), 0]]
    assert found["summary"] == ["A cycle of period 0.04 s (2 steps)."]
    outputs = model_path(stepped, [1], 200)[-2:, 0]
    slopes = 1 - LEAK - 16 * LEAK * outputs * (1 - outputs)
    assert found["lyapunov"] == pytest.approx(np.log(np.abs(slopes)).mean() / 0.02, rel=1e-3)


def test_a_slow_stepped_oscillator_has_the_period_of_its_simulation():
    stepped = ring(3, time_constants=0.2, actuators=1)
    rises = np.flatnonzero(
        np.diff(np.sign(model_path(stepped, [1], 6000, [0, 1, 2])[:, 0] - 0.5)) > 0
    )
    (cycle,) = neurolab.analyze(stepped)["cycles"]
    assert cycle["period"] == pytest.approx(0.02 * np.diff(rises[10:]).mean(), rel=1e-3)


def test_a_landscape_shows_no_rest_where_the_neuron_flickers():
    experiment = Experiment.parse(
        {"world": {"kind": "bench", "sensors": 2, "actuators": 1}, "brain": {"neurons": 1}}
    )
    parts = {
        "weights": [[-16]],
        "sensor_weights": [[1, 0]],
        "biases": [8],
        "time_constants": [0.02],
    }
    dynamics = Dynamics.of(with_parts(experiment, parts).agent())
    ranges = np.array([[-20, 20], [0, 1]])
    found = landscape(dynamics, np.zeros(2), (0, 1), ranges, 0, Cancel(), count=3)
    assert np.isnan(found.output).tolist() == [[False, True, False]] * 3


def test_mutual_inhibition_has_pitchforks():
    found = neurolab.bifurcations(circuit([[0, -6], [-6, 0]], [0, 0], inputs=1), "input", -3, 9)
    outputs = 0.5 + np.array([-0.5, 0.5]) * np.sqrt(1 - 4 / 6)  # where 6 σ′ = 1
    inputs = np.log(outputs / (1 - outputs)) + 6 * outputs
    assert specials(found) == (["pitchfork"] * 2, pytest.approx(inputs, abs=1e-4))


def test_a_slight_asymmetry_turns_pitchforks_into_folds():
    lopsided = circuit([[0, -6], [-6, 0]], [0, 0.05], inputs=1)
    assert specials(neurolab.bifurcations(lopsided, "input", -3, 9))[0] == ["fold"] * 2


def test_a_stepped_neuron_doubles_its_period_where_its_factor_is_minus_one():
    stepped = circuit([[-16]], [8], 0.02, inputs=1, actuators=1)
    outputs = 0.5 + np.array([-0.5, 0.5]) * np.sqrt(1 - (2 / LEAK - 1) / 4)
    inputs = np.log(outputs / (1 - outputs)) - 8 + 16 * outputs
    assert specials(neurolab.bifurcations(stepped, "input", -10, 10)) == (
        ["period doubling"] * 2,
        pytest.approx(inputs, abs=1e-4),
    )


def test_a_stepped_spiral_turns_unstable_where_its_determinant_is_one():
    weights = np.array([[0, 8], [-8, 0]])
    stepped = circuit(weights, [-4, 4], 0.02, actuators=1)
    found = neurolab.bifurcations(stepped, "input -> a1", -8, 8)
    assert specials(found)[0] == ["Hopf"] * 2
    for each in found.specials:
        jacobian = (1 - LEAK) * np.eye(2) + LEAK * weights * each.outputs * (1 - each.outputs)
        assert np.linalg.det(jacobian) == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("weight", [50, 5000])
def test_a_steep_nullcline_keeps_the_branches_at_its_edges(weight):
    flow = Flow(np.diag([weight, 16.0]), np.array([-weight / 2, -8]), np.zeros(2), np.ones(2))
    curves = Plane(flow, np.zeros(2), (0, 1)).nullclines()[0]
    assert sorted(curve[:, 0].mean() for curve in curves) == pytest.approx([0, 0.5, 1], abs=1e-3)
    assert min(np.ptp(curve[:, 1]) for curve in curves) > 0.999


def test_a_held_neuron_adds_no_eigenvalue():
    held = replace(circuit([[8, 0], [0, 0]], [-4, 0], [1, 50]), held={1: 0.5})
    kinds = [each["kind"] for each in neurolab.analyze(held)["equilibria"]]
    assert kinds == ["stable", "stable", "source"]


def test_progress_rises_through_every_stage():
    seen = []
    neurolab.analyze("lander-attractors-champion", progress=lambda *report: seen.append(report))
    done = [each[0] for each in seen]
    assert done == sorted(done)
    assert np.diff(done).max() < 20
    assert seen[-1][0] == seen[-1][1]


def test_a_network_with_no_loops_wipes_out_a_nudge():
    found = neurolab.analyze(neurolab.evolve("xor", generations=2).champion)
    assert found["lyapunov"] == found["equilibria"][0]["growth_rate"] == -np.inf

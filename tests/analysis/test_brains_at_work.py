from copy import copy
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

import neurolab
from neurolab.analysis.attractors import phase_portrait
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.analysis.projection import Projection
from neurolab.analysis.settled_flight import fly_settled
from neurolab.analysis.timeline import follow_attractors
from neurolab.brains.matrix_dynamics import ClampedMap
from neurolab.core.cancel import Cancel
from neurolab.worlds.burns import PHASES, is_two_phase, phases_of
from tests import models


def test_the_timeline_finds_a_switch_at_its_folds():
    switch = neurolab.load("circuit-switch")
    switch = replace(switch, genes=np.array([5.5, 1, -2.75, 0.02], "f"))
    senses = np.r_[np.linspace(-0.5, 0.5, 200), np.linspace(0.5, -0.5, 200)][:, None]
    model = models.Ctrnn(switch.experiment.network.space.split(switch.genes))
    trajectory = replace(
        neurolab.replay(switch),
        states=senses,
        senses=senses,
        activity=np.array([model(s) for s in senses]),
    )
    timeline = follow_attractors(Dynamics.of(switch.agent()), trajectory, Cancel())
    assert timeline.switches == 2
    assert [appears for _, _, appears in timeline.events] == [True, False, True, False]
    assert [senses[frame, 0] for frame, _, _ in timeline.events] == pytest.approx(
        [-0.277, 0.277, 0.277, -0.277], abs=0.012
    )
    assert "switches attractor twice" in timeline.describe()


def test_the_timeline_heads_where_the_frozen_simulation_goes():
    champion = neurolab.load("lander-attractors-champion")
    trajectory, parts = (
        neurolab.replay(champion),
        champion.experiment.network.space.split(champion.genes),
    )
    timeline = follow_attractors(Dynamics.of(champion.agent()), trajectory, Cancel())
    flying = models.Ctrnn(parts)
    for frame, senses in enumerate(trajectory.senses):
        flying(senses)
        if frame % 13 == 0:
            frozen = copy(flying)
            for _ in range(2000):
                frozen(senses)
            assert timeline.targets[frame] == pytest.approx(frozen.outputs, abs=1e-3)


def test_the_default_champion_follows_one_moving_attractor():
    found = neurolab.analyze("lander-champion")
    assert found["timeline"]["summary"].startswith("It follows one moving attractor")
    assert found["held_at_attractor"]["held"]["landed"] > 0.95
    assert list(found["equilibria"][0]["actuators"]) == ["main", "left", "right"]


def test_a_held_brain_forgets_its_time_constants(champion):
    """Ten times slower it fails; on its attractor, which has not moved, it does not."""
    genes = champion.genes.copy()
    genes[-8:] *= 10
    flight = fly_settled(Dynamics.of(replace(champion, genes=genes).agent()), Cancel(), episodes=32)
    assert flight.free.measures["landed"] < 0.5 < 0.9 < flight.settled.measures["landed"]


def test_a_sparse_brain_is_held_on_its_attractor_too(champion):
    """With no synapses it has one attractor, so being held there is having no time constants."""
    genes = champion.genes.copy()
    genes[champion.experiment.network.sparse.skippable] = 0
    genes[-8:] = champion.experiment.network.space.bounds(slice(-8, None))[0]
    flight = fly_settled(Dynamics.of(replace(champion, genes=genes).agent()), Cancel(), episodes=16)
    assert flight.settled.fitness == pytest.approx(flight.free.fitness, rel=0.05)


@pytest.mark.parametrize("name", ["lander-champion", "seeker-champion"])
def test_the_frozen_system_is_the_brain_itself(name):
    preset = replace(neurolab.load(name), held={4: 0.3})
    dynamics, trajectory = Dynamics.of(preset.agent()), neurolab.replay(preset)
    states, system = (
        dynamics.states(trajectory),
        dynamics.frozen_at(trajectory.senses[41].astype(float)),
    )
    np.testing.assert_allclose(system.outputs(states), trajectory.activity, atol=1e-5)
    if name == "lander-champion":
        leaks = -np.expm1(-0.02 / system.time_constants)
        np.testing.assert_allclose(
            states[40] + leaks * system.pull(states[40]), states[41], atol=1e-5
        )
    else:
        before = np.r_[states[41, :8], states[40, 8:]]
        np.testing.assert_allclose(before + system.drift(before), states[41], atol=1e-5)


def test_a_map_has_fixed_points_and_cycles():
    swap = phase_portrait(
        ClampedMap(np.array([[0, -2.0], [-2, 0]]), np.array([1.2, 1.2])), Cancel(), thorough=True
    )
    assert [(each.kind, each.state.round(9).tolist()) for each in swap.equilibria] == [
        ("stable", [0, 1]), ("stable", [1, 0]), ("source", [0.4, 0.4]),
    ]  # fmt: skip
    assert [cycle.period for cycle in swap.cycles] == [2]


def test_phases_come_from_the_thrust():
    pulses = np.tile([1.0, 1, 0], 20)
    phases = phases_of(np.r_[np.ones(30), np.zeros(40), pulses, np.zeros(15)])
    assert ([PHASES[phase] for phase, _ in groupby(phases)], is_two_phase(phases)) == (
        ["burn", "coast", "burn", "cut"],
        True,
    )
    assert not is_two_phase(phases_of(np.r_[np.zeros(40), pulses]))


def test_components_explain_what_they_say():
    outputs = np.random.default_rng(0).normal(size=(20_000, 3)) * (1, 3, 0)
    assert Projection.onto_components(outputs, 2).names == (
        "component 1 (90%)",
        "component 2 (10%)",
    )


def test_the_bundled_landers_show_what_they_are_named_for():
    assert neurolab.analyze("lander-two-phase-champion")["two_phase"]
    assert neurolab.analyze("lander-attractors-champion")["timeline"]["switches"] >= 1


def test_a_layered_network_has_no_dynamics():
    assert "no dynamics" in neurolab.analyze(neurolab.evolve("curve-fit", generations=1))["note"]

"""The plastic brain, against a plain float64 model and a brain that is wired by hand."""

from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.brains.base import Element
from neurolab.brains.plastic import Plastic
from neurolab.core.cancel import Cancel
from neurolab.core.ports import Ports
from neurolab.core.trajectory import Poke
from neurolab.engine import channels
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.lesioning import with_lesion
from neurolab.engine.replay import Agent, Replay
from neurolab.engine.stepper import BrainStepper
from neurolab.engine.tape import tape_evaluator
from neurolab.files.world_file import template_preset
from tests.files.test_code import in_c, in_python

PORTS = Ports(("a", "b", "c"), ("x", "y"), 0.02)


def model(parts, senses, actuators):
    """Return the actions and the weights of each step, with one synapse changed at a time."""
    weights, biases = parts["weights"].astype(float), parts["biases"].astype(float)
    count, learners = len(weights), len(parts["rules"])
    hidden, outputs, actions, history = learners - actuators, np.zeros(count), [], []
    for reading in senses:
        history.append(weights.copy())
        for group in (range(hidden), range(hidden, learners), range(learners, count)):
            signals = np.r_[reading, outputs[:learners]]
            for i in group:
                x = min(max(biases[i] + weights[i] @ signals, -3), 3)
                outputs[i] = x * (27 + x**2) / (27 + 9 * x**2)
        actions.append((outputs[hidden:learners] + 1) / 2)
        m = outputs[-1] if count > learners else 1
        for i, (a, b, c, d) in enumerate(parts["rules"].tolist()):
            for j, pre in enumerate([*reading, *outputs[:learners]]):
                rate = float(parts["plasticities"][i, j]) ** 3 if parts["weights"][i, j] else 0
                change = m * rate * (a * pre * outputs[i] + b * pre + c * outputs[i] + d)
                weights[i, j] = min(max(weights[i, j] + change, -10), 10)
    return np.array(actions), np.array(history)


def random_preset(name="foods", seed=0, **settings):
    preset = neurolab.load(name) if isinstance(name, str) else name
    experiment = preset.experiment.changed({"brain.kind": "plastic", "neurons": 4, **settings})
    return replace(preset, experiment=experiment, genes=experiment.network.space.sample(seed, 1)[0])


def weights_of(preset, **options):
    return neurolab.replay(preset, **options).channels["weights"].values


@pytest.mark.parametrize("modulated", [False, True])
@pytest.mark.parametrize("neurons", [2, 3, 7])
def test_the_kernel_agrees_with_a_float64_model(neurons, modulated):
    network = Plastic(neurons=neurons, modulated=modulated).connect(PORTS)
    random = np.random.default_rng(neurons)
    for genes in network.space.sample(neurons, 4):
        genes[random.choice(network.wiring.connections, 3)] = 0
        senses = random.uniform(-1, 1, (40, 3)).astype(np.float32)
        actions, weights = model(network.space.split(genes), senses, 2)
        brain = BrainStepper(network, PORTS, genes)
        np.testing.assert_allclose([brain(each) for each in senses], actions, atol=1e-4)
        learned = brain.memory[network.channels["weights"]][:, : 3 + neurons]
        np.testing.assert_allclose(learned, weights[-1], atol=1e-4)
        assert np.abs(weights[-1] - weights[0]).max() > 0.01


def test_a_brain_that_is_wired_by_hand_scores_exactly_36_of_40():
    """Each food begins as worth eating, and its weight follows the taste: Δw = m · pre."""
    preset = neurolab.load("foods")
    genes = preset.experiment.network.space.join(
        {
            "weights": [[0.5] * 8 + [0, 0], [0] * 8 + [3, 0]],
            "plasticities": [[1] * 8 + [0, 0]],
            "rules": [[0, 1, 0, 0]],
            "biases": [0, 0],
        }
    )
    evaluator = evaluator_for(preset.experiment)
    scores = evaluator.score_each(genes[None], evaluator.test_episodes(200))
    assert (scores["reward"] == np.float32(36 / 40)).all()
    assert (scores["poison_eaten"] == 4).all()
    assert (
        neurolab.evaluate(replace(preset, genes=genes), settings={"learning": False})["reward"] == 0
    )


@pytest.mark.parametrize("birth", ["genes", "random"])
def test_sixteen_genomes_at_once_score_as_each_does_alone(birth):
    experiment = random_preset("lander", birth_weights=birth, steps=40).experiment
    evaluator, genomes = evaluator_for(experiment), experiment.network.space.sample(1, 40)
    episodes = evaluator.test_episodes(2)
    alone = [evaluator.score_each(each[None], episodes).values[0] for each in genomes]
    np.testing.assert_array_equal(evaluator.score_each(genomes, episodes).values, alone)


@pytest.mark.parametrize("seed", range(4))
def test_weights_stay_finite_under_any_genes_and_senses(seed):
    network, random = Plastic(modulated=seed % 2 == 0).connect(PORTS), np.random.default_rng(seed)
    genes = np.where(random.random(network.space.size) < 0.5, *network.space.bounds(slice(None)))
    genes[network.wiring.weights[0, 0]] = 0
    if seed > 1:  # values that no file or search could give
        genes[-20:] = random.choice([np.nan, np.inf, -3e38], 20)
    brain = BrainStepper(network, PORTS, genes)
    for senses in random.choice([0, 1, -3e38, np.inf, np.nan], (200, 3)):
        assert np.isfinite(brain(senses)).all()
        weights = brain.memory[network.channels["weights"]]
        assert np.abs(weights).max() <= 10
    assert seed > 1 or weights[0, 0] == 0


def test_a_replay_has_the_weights_that_each_frame_used():
    preset = random_preset(sensor_noise=0.1)
    replay = Replay.of(replace(preset.agent(), pokes=(Poke(9, "poison_pear", 1),)), Cancel())
    played, space = replay.trajectory, preset.experiment.network.space
    actions, weights = model(space.split(preset.genes), played.senses, 1)
    np.testing.assert_allclose(played.actions, actions, atol=1e-4)
    np.testing.assert_allclose(played.channels["weights"].values[..., :-1], weights, atol=1e-4)
    np.testing.assert_array_equal(replay.genes_at(0), preset.genes)
    np.testing.assert_allclose(space.split(replay.genes_at(50))["weights"], weights[50], atol=1e-4)
    frames, trace = replay.weight_trace(space.indices["weights"][1, 2])
    np.testing.assert_allclose(trace, weights[frames, 1, 2], atol=1e-4)

    agent = preset.agent()
    assert not agent.evaluator.record(agent.genes[None], agent.episodes.only(0))[0].channels
    assert not neurolab.replay("lander-champion").channels


@pytest.mark.parametrize("world", ["lander", "volleyball", "own", "gymnasium:CartPole-v1"])
def test_the_recorded_weights_explain_every_step_in_any_kind_of_world(world):
    if world.startswith("gymnasium"):
        pytest.importorskip("gymnasium")
    source = template_preset("Phototaxis") if world == "own" else world
    preset = random_preset(source, birth_weights="random", **{"world.steps": 30})
    replay = Replay.of(replace(preset.agent(), episode=3, held={0: 0.5}), Cancel())
    played = replay.trajectory
    for frame in range(1, len(played)):
        dynamics = Dynamics(preset.experiment, replay.genes_at(frame).astype(float), {0: 0.5})
        states = dynamics.states(played)
        following = dynamics.frozen_at(played.senses[frame]).advance(states[frame - 1])
        np.testing.assert_allclose(following, replay.system_outputs[frame], atol=1e-6)


@pytest.mark.parametrize("world", ["lander", "volleyball"])
def test_a_person_can_play_in_the_place_of_a_brain_that_learns(world):
    evaluator = tape_evaluator(random_preset(world, **{"world.steps": 30}).experiment)
    tape = np.ones(evaluator.network.space.size, np.float32)
    played = Replay.of(Agent.unseen("You", evaluator, tape), Cancel()).trajectory
    assert played.actions.all() and not played.channels


def test_random_weights_differ_between_lives_but_not_between_replays():
    preset = random_preset(birth_weights="random")
    first, again, second = (weights_of(preset, episode=each)[0, :4, :-1] for each in (0, 0, 1))
    np.testing.assert_array_equal(first, again)
    assert (first != second).all()
    assert -0.1 <= first.min() < -0.08 and 0.08 < first.max() <= 0.1


def test_a_long_recording_is_thinned_to_fit_its_memory(monkeypatch):
    whole = weights_of(random_preset())
    monkeypatch.setattr(channels, "MOST_CHANNEL_BYTES", 12 * whole[0].nbytes)
    thinned = neurolab.replay(random_preset()).channels["weights"]
    assert 10 <= len(thinned.frames) <= 12 and thinned.frames[[0, -1]].tolist() == [0, 160]
    np.testing.assert_array_equal(thinned.values, whole[thinned.frames])
    np.testing.assert_array_equal(thinned.at(thinned.frames[2] - 1), whole[thinned.frames[1]])


@pytest.mark.parametrize(
    ("settings", "frame"),
    [
        ({"learning": False}, 0),
        ({"freeze_time": 30}, 30),
        ({"learning": False, "freeze_time": 7}, 7),
    ],
)
def test_learning_stops_when_asked(settings, frame):
    free, frozen = weights_of(random_preset()), weights_of(random_preset(), settings=settings)
    np.testing.assert_array_equal(frozen[: frame + 1], free[: frame + 1])
    assert (frozen[frame:] == frozen[frame]).all() and (free[frame + 1] != free[frame]).any()


def test_a_silenced_modulator_stops_learning():
    weights = weights_of(random_preset(lesion_neurons="modulator", lesion_time=20))
    assert (weights[20:] == weights[19]).all() and (weights[19] != weights[0]).any()


@pytest.mark.parametrize("birth", ["genes", "random"])
def test_an_absent_or_cut_synapse_never_learns(birth):
    wiring = ["apple -> eat", "pear -> eat", "taste -> modulator"]
    preset = random_preset(wiring=wiring, birth_weights=birth, neurons=1)
    assert np.argwhere(weights_of(preset).any(axis=0)).tolist() == [[0, 0], [0, 7], [1, 8]]
    cut = with_lesion(preset.agent(), Element("sensor", 0))
    weights = Replay.of(cut, Cancel()).trajectory.channels["weights"].values
    assert not weights[:, 0, 0].any() and np.ptp(weights[:, 0, 7]) > 0
    assert np.argwhere(preset.experiment.network.plasticity.rates(cut.genes)).tolist() == [[0, 7]]


@pytest.mark.parametrize("run", [in_python, in_c])
@pytest.mark.parametrize("settings", [{}, {"freeze_time": 40, "modulated": False}])
def test_exported_code_learns_with_the_same_bits(run, settings, tmp_path):
    preset = random_preset(**settings)
    played = neurolab.replay(preset)
    unlearned = neurolab.replay(preset, settings={"learning": False, "freeze_time": None})
    assert np.abs(played.actions - unlearned.actions).max() > 0.1
    np.testing.assert_array_equal(run(preset, played.senses.tolist(), tmp_path), played.actions)


@pytest.mark.parametrize("search", ["elite", "cma", "es", "climber"])
def test_a_run_with_random_births_resumes_to_the_same_bits(search, tmp_path):
    settings = {"optimizer.kind": search, "birth_weights": "random", "rounds": 2}
    whole = neurolab.evolve("foods", generations=6, settings=settings, threads=2)
    neurolab.evolve("foods", generations=3, settings=settings, threads=1, out=tmp_path / "a.nlrun")
    resumed = neurolab.resume(tmp_path / "a.nlrun", generations=6, threads=1)
    assert resumed.statistics.tobytes() == whole.statistics.tobytes()


def test_simplifying_keeps_the_modulator(tmp_path):
    simple = neurolab.simplify("foods-champion")
    neurolab.save(simple.preset, tmp_path / "simple.toml")
    assert neurolab.evaluate(tmp_path / "simple.toml")["reward"] > 0.87
    weights = simple.preset.experiment.network.space.split(simple.preset.genes)["weights"]
    assert weights[1].any() and not weights.all()


def test_it_is_not_held_at_an_attractor_where_it_would_go_on_learning():
    held = neurolab.analyze(random_preset(neurons=1, rounds=1))["held_at_attractor"]
    assert held["held"] is None and "brain that learns" in held["summary"]


def test_it_refuses_what_it_cannot_do():
    with pytest.raises(neurolab.NeurolabError, match="cannot fit data"):
        neurolab.load("curve-fit").experiment.changed({"brain.kind": "plastic"})
    with pytest.raises(neurolab.NeurolabError, match="at least 3 neurons, not 2"):
        random_preset("lander", neurons=2)

"""The shortcut brain and its running normalisation, against NumPy models."""

from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.analysis.lineage import Inheritance
from neurolab.brains.shortcut import Shortcut
from neurolab.core.ports import Ports
from neurolab.engine.evolution import Evolution
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.stepper import BrainStepper

PORTS = Ports(("a", "b", "c"), ("x", "y"), 0.02)


def small_lander(**changes):
    settings = {"brain.kind": "shortcut", "population_size": 8, "world.episodes": 1}
    return neurolab.load("lander").experiment.changed(settings | changes)


@pytest.mark.parametrize("are_classes", [False, True])
@pytest.mark.parametrize("neurons", [0, 5])
def test_it_is_a_linear_map_plus_tanh_neurons_of_normalised_senses(neurons, are_classes):
    ports, random = replace(PORTS, are_classes=are_classes), np.random.default_rng(neurons)
    network = Shortcut(neurons=neurons).connect(ports)
    genes = random.normal(size=network.space.size).astype(np.float32)
    parts = network.space.split(genes)
    parts["sensor_deviations"][:] = 0.1, 30, 0  # the first is often clipped, the last not scaled
    brain = BrainStepper(network, ports, genes)
    for senses in random.normal(size=(20, 3)):
        x = np.clip((senses - parts["sensor_means"]) / [0.1, 30, 1], -5, 5)
        y = parts["direct_weights"] @ x + parts["biases"]
        if neurons:
            hidden = np.tanh(parts["hidden_weights"] @ x + parts["hidden_biases"])
            y += parts["output_weights"] @ hidden
        wanted = np.exp(y) / np.exp(y).sum() if are_classes else (1 + y) / 2
        np.testing.assert_allclose(brain(senses), wanted, atol=1e-4)


@pytest.mark.parametrize("normalise", [False, True])
def test_a_brain_of_zeros_acts_in_the_middle_of_the_range(normalise):
    network = Shortcut(normalise=normalise).connect(PORTS)
    brain = BrainStepper(network, PORTS, network.space.centre)
    assert brain([3.0, -8.0, 1.0]).tolist() == [0.5, 0.5]


def test_the_running_mean_and_deviation_are_those_of_all_finite_readings():
    normaliser, random = Shortcut().connect(PORTS).normaliser, np.random.default_rng(0)
    batches = [random.normal([at, 500, 0], [1, 20, 0], (at * 7, 3)) for at in range(1, 9)]
    values = np.zeros(7, np.float32)
    for batch in [*batches, np.array([[np.nan, np.inf, -np.inf]])]:
        values = normaliser.updated(values, batch)
    whole = np.concatenate(batches)
    np.testing.assert_allclose(values, [*whole.mean(0), *whole.std(0), len(whole)], rtol=1e-5)


def test_a_sensor_that_reads_infinity_does_not_keep_the_others_from_being_normalised():
    readings = np.array([[100, np.inf, 2], [300, np.inf, np.nan], [200, np.inf, 4]])
    values = Shortcut().connect(PORTS).normaliser.updated(np.zeros(7, np.float32), readings)
    deviations = np.std([100, 300, 200]), 0, np.std([2, 3, 4])
    np.testing.assert_allclose(values, [200, 0, 3, *deviations, 3], rtol=1e-6)


def test_a_generation_is_normalised_by_what_the_best_before_it_sensed():
    evolution = Evolution.start(small_lander(), threads=1)
    evolution.step()
    first = evolution.latest
    best = first.population.genomes[first.ranking.order[:4]]
    played = first.evaluator.record(best, first.episodes)
    senses = np.concatenate([each.senses[:-1] for each in played]).astype(float)
    evolution.step()
    for genome in evolution.latest.population.genomes:
        parts = first.evaluator.network.space.split(genome)
        np.testing.assert_allclose(parts["sensor_means"], senses.mean(0), atol=1e-5)
        np.testing.assert_allclose(parts["sensor_deviations"], senses.std(0), atol=1e-5)
        assert parts["steps_seen"] == len(senses)
    validated = first.evaluator.score(first.best[None], first.evaluator.validation_episodes())
    spent = first.scores.steps + len(senses) + validated.steps
    assert evolution.history.statistics["steps"][0] == spent
    # A change of normalisation is no mutation.
    assert Inheritance.of(evolution.latest, first).is_survivor.any()


def test_a_new_run_and_a_fork_go_on_with_the_normalisation_so_far():
    experiment = small_lander()
    evolution, genes = Evolution.start(experiment, threads=1), experiment.network.normaliser.genes
    evolution.run(4)
    fork = Evolution(PastGenerations(evolution.history).fork(2), threads=1)
    fork.run(4)
    assert fork.history.statistics.tobytes() == evolution.history.statistics.tobytes()

    ancestor = evolution.latest.best
    later = Evolution.start(experiment, threads=1, ancestor=ancestor)
    later.step()
    assert ancestor[genes[-1]] > 0
    assert (later.latest.population.genomes[:, genes] == ancestor[genes]).all()
    later.step()
    assert later.latest.best[genes[-1]] > ancestor[genes[-1]]

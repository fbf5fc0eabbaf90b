from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.analysis.weight_changes import WeightChanges
from neurolab.engine.assessment import assess


@pytest.fixture
def compare(lab, driver):
    """Pin some brains, and return them once they have all been played and tested."""

    def is_done():
        comparison = lab.comparison
        comparison.watch()
        brains = comparison.brains
        return len(brains) == len(lab.pins) and all(
            each in comparison.replays and each in comparison.scores for each in brains
        )

    def compare(*agents):
        for agent in agents:
            lab.pins.add(agent)
        driver.until(is_done)
        return lab.comparison.brains

    return compare


def changed(preset, settings):
    return preset.with_experiment(preset.experiment.changed(settings))


def test_brains_of_any_kind_meet_the_same_starts_on_one_clock(lab, compare, champion):
    neat = changed(neurolab.load("lander"), {"optimizer.kind": "neat", "world.gravity": 5})
    young = neurolab.evolve(neat, generations=2).champion
    _, second = compare(champion.agent(), young.agent())
    comparison, starts = lab.comparison, []
    for _ in range(2):
        compare()
        ours, theirs = (each.trajectory.states[0] for each in comparison.replays.values())
        np.testing.assert_array_equal(ours, theirs)
        starts.append(ours.tolist())
        replays = comparison.replays
        lab.tick(1000)
        while comparison.replays is replays:
            comparison.watch()
    assert starts[0] != starts[1]
    assert second.agent.experiment.world == champion.experiment.world
    score = comparison.paired_score(second)
    assert score.first == pytest.approx(champion.origin.test_fitness)
    assert score.describe().startswith("A is better than B")
    assert not comparison.differences


def test_a_creature_keeps_its_own_body(lab, compare):
    presets = [neurolab.load(f"creature-{name}-champion") for name in ("runner", "worm")]
    _, worm = compare(*(each.agent() for each in presets))
    assert worm.host.letter == "A"
    assert worm.agent.experiment.world.body == presets[1].experiment.world.body
    assert not lab.comparison.differences


def test_a_timed_lesion_stays_with_its_own_brain(lab, compare, champion):
    lesioned = changed(champion, {"conditions.lesion_neurons": "main"}).agent()
    lesioned = replace(lesioned, own_settings={"conditions.lesion_neurons": "main"})
    first, second = compare(lesioned, champion.agent())
    assert second.host.letter == "A"
    assert second.note == ""
    whole = assess(champion.agent().evaluator, champion.genes).fitness
    scores = lab.comparison.scores
    assert scores[first].overall.fitness < scores[second].overall.fitness == whole


def test_scores_are_kept_when_another_brain_joins(lab, compare, champion):
    (first,) = compare(champion.agent())
    score = lab.comparison.scores[first]
    lab.pins.rename(first.pin, "Mine")
    compare(neurolab.load("lander-attractors-champion").agent())
    assert lab.comparison.scores[first] is score


def test_networks_of_different_shapes_are_subtracted_by_name():
    first = neurolab.evolve("xor", generations=1).champion.agent()
    second = neurolab.load("xor-champion").agent()

    def weights(agent):
        experiment = agent.experiment
        names = experiment.network.wiring.names(experiment.world.ports.sensors)
        return {name: part.index for part, name in names.items() if part.kind == "gene"}

    old, new = weights(first), weights(second)
    changes = WeightChanges.between(first, second)
    assert new.keys() - old.keys()
    for name, gene in new.items():
        before = first.genes[old[name]] if name in old else 0
        assert changes.genome[gene] == second.genes[gene] - before
    links = [{name for name in each if "→" in name} for each in (old, new)]
    assert (changes.added, changes.removed) == (len(links[1] - links[0]), len(links[0] - links[1]))
    assert not WeightChanges.between(second, second).largest

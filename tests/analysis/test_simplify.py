from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.analysis.circuit import Circuit
from neurolab.analysis.simplify import choosing_episodes, simplify
from neurolab.core.cancel import Cancel
from neurolab.core.errors import CancelledError
from neurolab.engine.evaluators.base import Evaluator


def test_a_lander_loses_half_its_synapses_and_still_lands():
    champion, steps = neurolab.load("lander-champion"), []
    result = neurolab.simplify(champion, progress=lambda done, total: steps.append(done / total))
    old, new = champion.genes, result.preset.genes
    weights = champion.experiment.network.wiring.connections
    assert np.count_nonzero(new[weights]) == result.figures["synapses"] <= len(weights) / 2
    assert set(np.flatnonzero(old != new)) <= set(weights)
    assert not new[old != new].any()
    before, after = neurolab.evaluate(champion), neurolab.evaluate(result.preset)
    assert after["landed"] == result.figures["landed"] >= before["landed"] - 0.02
    assert result.preset.origin.test_fitness == after["fitness"]
    assert result.figures["before"]["fitness"] == before["fitness"]
    assert not len(Circuit(champion.experiment, new).dead_ends())
    assert steps == sorted(steps)
    assert (steps[0], steps.index(1)) == (0, len(steps) - 1)


@pytest.mark.parametrize("name", ["lander-champion", "seeker-champion", "two-spirals-champion"])
def test_no_episode_that_chooses_the_lesions_is_reported(name):
    evaluator = neurolab.load(name).agent().evaluator
    choosing, tests = (
        {start.tobytes() for start in episodes.starts}
        for episodes in (choosing_episodes(evaluator), evaluator.test_episodes())
    )
    assert choosing
    assert not choosing & tests


def test_a_neuron_that_nothing_hears_goes_even_with_no_tolerance():
    champion = neurolab.load("curve-fit-champion")
    wiring, genes = champion.experiment.network.wiring, champion.genes.copy()
    outgoing = wiring.synapses[:, 0]
    genes[outgoing[outgoing >= 0]] = 0
    found = simplify(replace(champion, genes=genes).agent(), Cancel(), tolerance=0)
    assert genes[wiring.inputs[0]].all()
    assert not found.simplified.genome[wiring.inputs[0]].any()


@pytest.mark.parametrize("tolerance", [0.0, 0.01, 0.2])
def test_the_tolerance_holds_in_all_the_choosing_episodes(tolerance):
    agent = neurolab.load("lander-champion").agent()
    blank = agent.genes.copy()
    blank[agent.experiment.network.wiring.connections] = 0
    left = simplify(agent, Cancel(), tolerance=tolerance).simplified.genome
    genomes = np.array([agent.genes, left, blank])
    scores = agent.evaluator.score(genomes, choosing_episodes(agent.evaluator))
    whole, simplified, without_synapses = scores.fitness
    assert whole - simplified <= tolerance * (whole - without_synapses) + 1e-9
    assert scores["landed"][0] - scores["landed"][1] <= tolerance + 1e-9


def test_most_cuts_are_confirmed_in_groups(monkeypatch):
    agent, trials, score = neurolab.load("lander-champion").agent(), [], Evaluator.score

    def counted(evaluator, genomes, episodes, *rest):
        trials.extend([len(episodes)] * len(genomes))
        return score(evaluator, genomes, episodes, *rest)

    monkeypatch.setattr(Evaluator, "score", counted)
    found = simplify(agent, Cancel())
    removed = found.original.synapse_count - found.simplified.synapse_count
    assert 0 < trials.count(2000) < removed / 2


def test_it_stops_when_cancelled():
    cancel = Cancel()
    with pytest.raises(CancelledError):
        simplify(neurolab.load("lander-champion").agent(), cancel, lambda *_: cancel.set())


def test_it_refuses_what_it_cannot_judge():
    with pytest.raises(neurolab.NeurolabError, match="no task"):
        neurolab.simplify("circuit-switch")
    with pytest.raises(neurolab.NeurolabError, match="no genome"):
        neurolab.simplify("lander")
    with pytest.raises(neurolab.NeurolabError, match="tolerance"):
        neurolab.simplify("lander-champion", tolerance=-1)


def test_a_close_fit_stays_close():
    figures = neurolab.simplify("curve-fit-champion").figures
    assert figures["mse"] <= 1.5 * figures["before"]["mse"]

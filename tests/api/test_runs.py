"""What `evolve` inherits and reports, and the signs that `replay` gives."""

from dataclasses import replace

import pytest

import neurolab
from neurolab.core.errors import NeurolabError


def test_progress_hears_of_every_generation_once(tmp_path):
    heard, path = [], tmp_path / "r.nlrun"
    neurolab.evolve("curve-fit", generations=30, out=path, progress=lambda *now: heard.append(now))
    result = neurolab.resume(path, generations=40, progress=lambda *now: heard.append(now))
    numbers, totals, bests = map(list, zip(*heard, strict=True))
    assert numbers == list(range(1, 41))
    assert totals == [30] * 30 + [40] * 10
    assert bests == result.statistics["best"].tolist()


@pytest.mark.parametrize("name", ["lander-champion", "xor-champion"])
def test_a_run_from_a_genome_keeps_its_neurons_silent(name):
    intact = neurolab.load(name)
    neuron = intact.experiment.network.wiring.neurons.index(
        intact.experiment.world.ports.actuators[0]
    )
    lesioned = replace(intact, held={neuron: 0.0})
    champion = neurolab.evolve(lesioned, generations=2, from_genome=True).champion
    assert neurolab.replay(intact).actions[:, 0].any()
    assert not neurolab.replay(champion).actions[:, 0].any()
    assert neurolab.evaluate(replace(champion, genes=intact.genes)) == neurolab.evaluate(lesioned)


def test_a_clamped_neuron_is_refused_by_name(champion):
    name = champion.experiment.network.wiring.neurons[1]
    with pytest.raises(NeurolabError, match=f"holds {name}, and a run cannot clamp"):
        neurolab.evolve(replace(champion, held={1: 0.7}), from_genome=True)


def test_a_replay_gives_each_measure_the_sign_that_a_probe_does():
    flight = neurolab.replay("lander-champion", settings={"gravity": 16})
    probed = neurolab.probe("lander-champion", "gravity=16:17:2", episodes=1).scores
    for name in probed.keys() - {"fitness"}:
        assert flight.results[name] == probed[name][0], name
    assert flight.results["distance"] > 0
    assert flight.results["speed"] > 1

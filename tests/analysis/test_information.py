"""The information in neurons, on cases whose answer is known."""

import csv
import math
from itertools import product

import numpy as np
import pytest

import neurolab
from neurolab.analysis.mutual_information import estimate
from neurolab.files.world_file import preset_of_source
from tests.cli.conftest import Command

# The first neuron sees a from step 2 to 5, and the second sees b throughout.
WORLD = """\
from neurolab import World


class Bits(World):
    sensors, actuators, steps = ("a", "b"), ("out",), 12
    trials = [{"a": a, "b": b, "xor": a != b, "same": 1} for a in (0, 1) for b in (0, 1)]

    def start(self):
        self.clock = 0

    def sense(self):
        return self.trial["a"] * (2 <= self.clock <= 5), self.trial["b"]

    def step(self, out):
        self.clock += 1
        self.out = out

    def score(self):
        return self.out
"""


def copying_brain():
    """Return a brain with no memory, in which `out` copies a, and `n2` copies b."""
    preset = preset_of_source(WORLD, "bits.py")
    experiment = preset.experiment.changed({"brain.neurons": 3, "brain.time_constant": 1e-4})
    genes, wiring = experiment.network.space.sample(1, 1)[0], experiment.network.wiring
    genes[wiring.connections] = genes[wiring.properties["bias"]] = 0
    genes[wiring.inputs[0, 0]] = genes[wiring.inputs[1, 1]] = 3
    return neurolab.Preset("Bits", "", experiment, genes)


def binary_entropy(p):
    return -p * math.log2(p) - (1 - p) * math.log2(1 - p)


@pytest.mark.parametrize("seed", range(3))
def test_samples_with_a_known_answer(seed):
    rng, count = np.random.default_rng(seed), 2000

    def bits(labels, *signals):
        noisy = np.array(signals) + rng.normal(0, 0.02, (len(signals), count))
        return estimate(noisy[None], labels.astype(int), [(0, 1)][: len(signals) - 1]).bits[0]

    a, b, eight = rng.integers(2, size=count), rng.integers(2, size=count), np.arange(count) % 8
    rare, flipped = np.arange(count) % 10 == 0, np.arange(count) % 9 == 0
    assert bits(eight, eight) == pytest.approx([3], abs=0.05)
    assert bits(rare, rare) == pytest.approx([binary_entropy(0.1)], abs=0.05)
    assert bits(eight, *rng.random((2, count))) == pytest.approx([0, 0, 0], abs=0.05)
    assert bits(a ^ b, a, b) == pytest.approx([0, 0, 1], abs=0.05)
    assert bits(a, a ^ flipped) == pytest.approx([1 - binary_entropy(1 / 9)], abs=0.05)
    assert bits(2 * a + b, a, b) == pytest.approx([1, 1, 2], abs=0.05)


def test_a_whole_grid_is_counted_exactly():
    a, b = np.transpose(list(product(range(4), repeat=2)))
    found = estimate(np.array([[a, b]]), (a + b) % 4, [(0, 1)], is_sample=False)
    assert found.bits[0] == pytest.approx([0, 0, 2])


def test_shuffling_takes_the_information_away_and_a_tiny_trace_counts_for_nothing():
    labels = np.arange(1000) % 2
    found = estimate(np.array([[labels, 1e-5 * labels]]), labels)
    assert found.bits[0] == pytest.approx([1, 0])
    assert 0 < found.shuffled[0, 0] < 0.02


@pytest.mark.parametrize("noise", [0, 0.02])
def test_a_brain_that_copies_its_senses(noise):
    brain, settings = copying_brain(), {"sensor_noise": noise}
    shown = [float(2 <= step <= 5) for step in range(13)]
    about_a = neurolab.information(brain, settings=settings)
    assert (about_a.variable, about_a.entropy) == ("a", 1)
    assert about_a.times == pytest.approx(0.05 * np.arange(13))
    assert about_a.bits["out"] == pytest.approx(shown, abs=0.05)
    assert about_a.bits["n2"] == pytest.approx([0] * 13, abs=0.05)
    about_xor = neurolab.information(brain, "xor", settings=settings)
    assert about_xor.bits["out + n2"] == pytest.approx(shown, abs=0.05)
    assert max(about_xor.bits[name].max() for name in about_xor.neurons) < 0.05


def test_the_commands_list_trials_and_information(tmp_path, capsys):
    command, path = Command(capsys), tmp_path / "bits.toml"
    neurolab.save(copying_brain(), path)
    listed = command.json("trials", path)
    assert [(each["a"], each["b"]) for each in listed["trials"]] == [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert (listed["on"], listed["fitness"]) == ("training", pytest.approx(0.5))
    table = tmp_path / "b.csv"
    assert (
        command.json("information", path, "--variable", "b", "--out", table)["neurons"]["n2"][3]
        == 1
    )
    rows = list(csv.DictReader(table.read_text("utf-8-sig").splitlines()))
    assert {float(row["bits"]) for row in rows if row["source"] == "n2"} == {1}
    for what, words in (("information", "About xor, in 4 training"), ("trials", "xor True")):
        neurolab.export(path, tmp_path / f"{what}.svg", what=what, variable="xor")
        assert words in (tmp_path / f"{what}.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"variable": "xorr"}, "Did you mean xor"),
        ({"variable": "same"}, "nothing to tell"),
        ({"on": "test"}, "has no test_trials"),
        ({"neurons": "n9"}, "no neuron called 'n9'"),
        ({"out": "bits.gif"}, "must end in"),
    ],
)
def test_a_bad_question_is_refused(options, message):
    with pytest.raises(neurolab.NeurolabError, match=message):
        neurolab.information(copying_brain(), **options)


def test_a_world_without_trials_says_so():
    with pytest.raises(neurolab.NeurolabError, match="lists no trials"):
        neurolab.information("lander-champion")


def test_a_probe_varies_a_weight_and_a_bias():
    found = neurolab.probe(copying_brain(), "b -> out=-2:2:3", "bias of out=0:1:2")

    def output(drive):
        return 1 / (1 + math.exp(-drive))

    expected = [(output(bias) + output(weight + bias)) / 2 for weight, bias in found.values]
    assert found.scores["fitness"] == pytest.approx(expected, abs=1e-4)
    with pytest.raises(neurolab.NeurolabError, match="nothing called 'c -> out'"):
        neurolab.probe(copying_brain(), "c -> out=0:1:2")
    with pytest.raises(neurolab.NeurolabError, match="this brain allows"):
        neurolab.probe(copying_brain(), "b -> out=0:1e30:2")


def test_a_probe_varies_any_gene_of_a_neuron_and_sends_trial_variables_to_trials():
    brain = neurolab.with_genes(neurolab.with_brain(copying_brain(), "tiring"), {"bias": 1})
    found = neurolab.probe(brain, "tiring of out=0:4:2", "tau of out=0.01:0.5:2")
    for (tiring, tau), fitness in zip(found.values, found.scores["fitness"], strict=True):
        edited = neurolab.with_genes(brain, {"tiring of out": tiring, "tau of out": tau})
        assert fitness == neurolab.evaluate(edited)["fitness"]
    assert found.scores["fitness"][0] > found.scores["fitness"][-1]
    with pytest.raises(neurolab.NeurolabError, match="xor: is a variable of the trials"):
        neurolab.probe(brain, "xor=0:1:2")


def test_what_information_and_trials_return_can_be_drawn():
    found = neurolab.information(copying_brain(), "b")
    assert neurolab.figure(found).axes[0].get_title("left") == found.note
    paths = neurolab.figure(neurolab.trials(copying_brain()), across="time", up="neuron n2")
    assert "n2" in paths.axes[0].get_ylabel()
    with pytest.raises(neurolab.NeurolabError, match="across"):
        neurolab.figure(found, across="time")

"""Wiring by hand: what the settings mean, and that every search obeys them."""

import random
from dataclasses import replace

import numpy as np
import pytest

import neurolab
from neurolab.brains.base import NO_GENE, Brain, Network, Wiring, wake_silent
from neurolab.brains.wiring.build import wired_by_hand
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace, Part
from neurolab.core.ports import Ports
from neurolab.engine.evolution import Evolution
from neurolab.engine.fine_tuning import FineTuning
from neurolab.engine.shaping import in_own_shape, rewiring_of
from neurolab.files.preset import format_preset, parse_preset
from neurolab.optimizers import OPTIMIZERS

CIRCUIT = {
    "neurons": 5,
    "neuron_names": ["brake"],
    "wiring": [
        "vy -> main",
        "brake -> main",
        "height -> brake",
        "vx -> left",
        "vx -> right",
        "* -> n5",
    ],
    "constraints": [
        "vy -> main < 0",
        "height -> brake = 1.5",
        "vx -> left = -(vx -> right)",
        "bias of left = bias of right",
        "tau of * = tau of main",
        "τ of n5 > 0.2",
        "bias of brake = -2",
    ],
}


def wired(preset="lander", **brain):
    changes = {f"brain.{key}": value for key, value in brain.items()}
    return neurolab.load(preset).experiment.changed(changes)


def column(experiment, genomes, name):
    return genomes[:, experiment.network.wiring.find(name, experiment.world.ports.sensors).index]


def generations(experiment, count, **start):
    evolution = Evolution.start(experiment, threads=1, **start)
    found = []
    for _ in range(count):
        evolution.step()
        found.append(evolution.latest.population.genomes)
    return np.vstack(found)


@pytest.mark.parametrize("kind", [k for k in OPTIMIZERS.offered() if not OPTIMIZERS[k].needs_brain])
def test_every_search_obeys_the_wiring(kind):
    experiment = wired(**CIRCUIT).changed(
        {"optimizer.kind": kind, "world.episodes": 1, "run.validation_episodes": 1}
    )
    genomes, sensors = generations(experiment, 4), experiment.world.ports.sensors
    parts = {name: genomes[:, at] for name, at in experiment.network.space.indices.items()}
    neurons = experiment.network.wiring.neurons
    sources, weights = (*sensors, *neurons), np.dstack([parts["sensor_weights"], parts["weights"]])
    grown = {f"{sources[j]} -> {neurons[i]}" for i, j in np.argwhere(weights.any(0))}
    assert grown == {*CIRCUIT["wiring"][:-1], *(f"{source} -> n5" for source in sources)}

    def gene(name):
        return column(experiment, genomes, name)

    assert gene("vy -> main").max() <= 0 < gene("vy -> main").std()
    assert set(gene("height -> brake")) == {1.5}
    assert set(gene("bias of brake")) == {-2}
    assert np.array_equal(gene("vx -> left"), -gene("vx -> right"))
    assert np.array_equal(gene("bias of left"), gene("bias of right"))
    assert (parts["time_constants"] == parts["time_constants"][:, :1]).all()
    assert parts["time_constants"].min() >= np.float32(0.2)
    assert parts["time_constants"].std() > 0


def test_a_wired_preset_keeps_its_text_and_a_plain_one_gains_no_key():
    preset = neurolab.load("lander").with_experiment(wired(**CIRCUIT))
    preset = replace(preset, genes=preset.experiment.network.space.sample(1, 1)[0])
    again = parse_preset(format_preset(preset))
    assert again.experiment == preset.experiment
    assert format_preset(again) == format_preset(preset)
    for kind in ("ctrnn", "matrix", "layered", "grown"):
        assert not {"wiring", "symmetric", "constraints"} & wired(kind=kind).brain.table().keys()
    assert wired(wiring="vy -> main, n4 -> main") == wired(wiring=["vy -> main", "n4 -> main"])


def test_a_matrix_brain_takes_a_sensor_as_both_of_its_neurons():
    experiment = wired(kind="matrix", sparsity=0.0, wiring=["vy -> main"])
    genomes, neurons = generations(experiment, 1), experiment.network.wiring.neurons
    grown = np.argwhere(genomes.any(0).reshape(len(neurons), -1))
    assert {(neurons[j], neurons[i]) for i, j in grown} == {("+vy", "main"), ("−vy", "main")}


def test_gradient_descent_follows_the_slope_of_a_tied_gene_and_grows_nothing():
    experiment = wired(
        "curve-fit",
        layers="3 tanh",
        wiring=["x -> h1.1", "x -> h1.2", "* -> y"],
        constraints=["x -> h1.2 = -(x -> h1.1)", "bias of y = 0.5", "h1.1 -> y > 0"],
    ).changed({"fine_tune.method": "sgd", "fine_tune.learning_rate": 0.001, "batch_size": 10_000})
    network, search = experiment.network, FineTuning(experiment)
    genes = network.space.sample(3, 1)[0]
    rows = experiment.world.examples("training")

    def loss(change):
        moved = genes.astype(float)
        moved[:2] += change, -change
        inputs = np.ascontiguousarray(rows[:, :1])
        return np.mean((network.forward(moved, network.sizes, inputs) - rows[:, 1:]) ** 2)

    state, steps = search.begin(network.space, genes), []
    for key in range(30):
        state = search.ask(network.space, state, key, Cancel()).notes
        steps.append(state["genes"])
    steps = np.array(steps)
    assert (genes[0] - steps[0, 0]) / 0.001 == pytest.approx(
        (loss(1e-6) - loss(-1e-6)) / 2e-6, 1e-3
    )
    assert not steps[:, 2].any()
    assert np.array_equal(steps[:, 1], -steps[:, 0])
    assert set(column(experiment, steps, "bias of y")) == {0.5}
    assert column(experiment, steps, "h1.1 -> y").min() >= 0


def test_named_pairs_give_a_mirror_image():
    pairs = ["left <-> right", ["n4", "n5"], "x <-> -x", "height <-> vy"]
    experiment = wired(neurons=6, symmetric=pairs)
    sensors, neurons = experiment.world.ports.sensors, experiment.network.wiring.neurons
    swap = {"left": "right", "n4": "n5", "height": "vy"}
    swap |= {b: a for a, b in swap.items()}
    by_neuron = np.array([[a == swap.get(b, b) for a in neurons] for b in neurons], float)
    by_sensor = np.array([[a == swap.get(b, b) for a in sensors] for b in sensors], float)
    by_sensor[sensors.index("x")] *= -1
    parts = experiment.network.space.split(experiment.network.space.sample(1, 1)[0])
    assert np.array_equal(by_neuron @ parts["weights"] @ by_neuron, parts["weights"])
    assert np.array_equal(by_neuron @ parts["sensor_weights"] @ by_sensor, parts["sensor_weights"])
    assert np.array_equal(by_neuron @ parts["biases"], parts["biases"])
    assert len(set(parts["biases"])) == 4


def test_constraints_join_the_ties_of_a_structure():
    plain = neurolab.load("categoriser").experiment
    names = plain.network.wiring.neurons
    experiment = wired("categoriser", constraints=[f"bias of {names[-1]} = 1"])
    genomes = experiment.network.space.sample(1, 3)
    assert set(column(experiment, genomes, f"bias of {names[-2]}")) == {1}
    assert len(experiment.network.space.variable) == len(plain.network.space.variable) - 1


def test_the_further_genes_of_a_synapse_follow_its_wiring():
    class Plastic(Brain):
        def connect(self, ports):
            space = GeneSpace(Part("weights", (2, 3)), Part("rates", (2, 3), low=0.1, high=1))
            weights, rates = space.indices.values()
            wiring = Wiring(
                ("a", "b"), weights[:, 1:], weights[:, :1], synapse_properties={"tau": rates}
            )
            return Network(space, wiring, wake_silent, wake_silent, np.array([2]), 2)

    brain = Plastic(
        wiring=["s -> *", "a -> a", "b -> b"],
        symmetric=["a <-> b"],
        constraints=["tau of s -> a = 0.5"],
    )
    ports = Ports(("s",), ("a", "b"), 0.1)
    network = wired_by_hand(brain.connect(ports), brain, ports)
    rates = network.space.split(network.space.sample(1, 1)[0])["rates"]
    assert rates.tolist() == [[0.5, rates[0, 1], 0], [0.5, 0, rates[0, 1]]]
    assert network.wiring.find("tau of b -> b", ports.sensors).index == 11


def test_random_ties_and_bounds_are_refused_only_if_no_genome_obeys_them():
    chance, names = random.Random(1), ["x -> main", "height -> main", "n4 -> left", "bias of n5"]
    grid = np.array(np.meshgrid(*[np.arange(-2, 2.1, 0.5)] * 4)).reshape(4, -1).T
    base, accepted = wired(), 0
    for _ in range(60):
        entries, checks = [], []
        for _ in range(chance.randint(1, 4)):
            (a, b), value = chance.sample(range(4), 2), chance.choice([-1, 1])
            right, check = chance.choice([
                (f"= {value}", lambda g, a=a, v=value: g[:, a] == v),
                (f"> {value / 2}", lambda g, a=a, v=value: g[:, a] >= v / 2),
                (f"= {names[b]}", lambda g, a=a, b=b: g[:, a] == g[:, b]),
                (f"= -({names[b]})", lambda g, a=a, b=b: g[:, a] == -g[:, b]),
            ])  # fmt: skip
            entries.append(f"{names[a]} {right}")
            checks.append(check)
        solutions = grid[np.all([check(grid) for check in checks], axis=0)]
        try:
            experiment = base.changed({"brain.constraints": entries})
        except NeurolabError:
            # Bounds that meet at one value are refused too.
            assert not len(solutions) or (np.abs(solutions) == 0.5).all(0).any(), entries
            continue
        genomes, accepted = experiment.network.space.sample(1, 20), accepted + 1
        drawn = np.array([column(experiment, genomes, name) for name in names]).T
        assert all(check(drawn).all() for check in checks), entries
    assert 30 < accepted < 60


@pytest.mark.parametrize(
    ("brain", "message"),
    [
        ({"wiring": ["vy -> mian"]}, "brain.wiring: 'vy -> mian': .*'mian'. Did you mean main"),
        ({"wiring": ["n99 -> main"]}, "no neuron or sensor 'n99'"),
        ({"wiring": ["main -> vy"]}, "vy is a sensor"),
        ({"wiring": ["vy main"]}, "write it as in"),
        ({"wiring": ["vy -> main = 2"]}, "goes in brain.constraints"),
        ({"wiring": [3]}, "brain.wiring: each entry must be a text"),
        (
            {"constraints": ["x -> main = 1", "height -> main = 2", "x -> main = height -> main"]},
            "'height -> main = 2' contradicts 'x -> main = 1'.*tied by 'x -> main = h",
        ),
        ({"constraints": ["x -> main > 0", "x -> main < 0"]}, "contradicts"),
        ({"constraints": ["tau of main = -1"]}, "own limit of 1e-09 for τ of main"),
        ({"constraints": ["x -> main = nan"]}, "must be finite"),
        ({"constraints": ["gain of main = 1"]}, "names no gene.*bias of a"),
        ({"constraints": ["x -> main = bias of *"]}, "needs one gene"),
        (
            {"wiring": ["height -> main"], "constraints": ["x -> main = 1"]},
            "no synapse from x to main",
        ),
        ({"wiring": ["x -> left"], "symmetric": ["left <-> right"]}, "mirror image, x -> right"),
        ({"symmetric": ["left <-> right", "left <-> main"]}, "left is in two pairs"),
        ({"symmetric": ["x <-> main"]}, "two neurons, or two sensors"),
        (
            {"symmetric": ["left <-> right"], "constraints": "bias of left=1, bias of right=2"},
            "tied by 'brain.symmetric'",
        ),
        ({"neuron_names": ["vy"]}, "also the name of"),
        ({"neuron_names": ["a -> b"]}, "cannot be a name"),
        ({"neurons": 3, "neuron_names": ["a"]}, "more names"),
        ({"kind": "grown", "wiring": ["vy -> main"]}, "evolves its own shape"),
        ({"kind": "layered", "symmetric": True}, "list the pairs"),
        ({"kind": "layered", "wiring": ["vy -> main"]}, "no synapse from vy to main"),
    ],
)
def test_a_mistake_is_named(brain, message):
    with pytest.raises(NeurolabError, match=message):
        wired(**brain)


def test_a_circuit_with_every_gene_fixed_cannot_evolve():
    experiment = wired(wiring=[], constraints=["bias of * = 0", "tau of * = 1"])
    with pytest.raises(NeurolabError, match="every gene is fixed"):
        neurolab.evolve(neurolab.load("lander").with_experiment(experiment), generations=1)


def test_an_edit_keeps_the_constraints_that_it_does_not_concern():
    ties = [
        "x -> main = height -> main",
        "vx -> main = -(height -> main)",
        "* -> left > 0",
        "bias of n4=1",
    ]
    experiment = wired(constraints=ties)
    rewiring = rewiring_of(experiment)
    gone = [rewiring.names.find_genes(name)[0] for name in ("height -> main", "x -> left")]
    after = experiment.changed(rewiring.remove(gone))
    assert after.brain.constraints == (*ties[2:], "vx -> main = -(x -> main)")
    renamed = after.changed(rewiring_of(after).rename(3, "AIY"))
    assert "bias of AIY=1" in renamed.brain.constraints
    assert np.array_equal(renamed.network.space.rules, after.network.space.rules)


@pytest.mark.parametrize("name", ["lander-champion", "categoriser-champion", "curve-fit-champion"])
def test_a_pruned_brain_evolves_on_in_its_shape(name):
    champion = neurolab.load(name)
    genes, weights = champion.genes.copy(), champion.experiment.network.wiring.connections
    genes[weights[::3]] = 0
    experiment = in_own_shape(champion.experiment, genes)
    assert np.array_equal(experiment.network.space.complete(genes[None].copy())[0], genes)
    assert (experiment.network.wiring.weights != NO_GENE).sum() == np.count_nonzero(genes[weights])
    small = experiment.changed({"optimizer.kind": "elite", "optimizer.population_size": 6})
    genomes = generations(small, 2, ancestor=genes)
    assert not genomes[:, weights[::3]].any()
    assert (genomes != genes).any()


def test_another_kind_of_brain_keeps_the_wiring_or_is_refused(lander):
    by_hand = {"wiring": ("vy -> main",), "constraints": ("tau of main = 0.5",)}
    wired = lander.changed({"brain.kind": "ctrnn"} | by_hand)
    for change in ({"brain.kind": "plastic"}, {"optimizer.kind": "neat"}):
        with pytest.raises(NeurolabError, match=r"does not fit a .* empty brain\.wiring and"):
            wired.changed(change)
    plastic = wired.changed({"brain.kind": "plastic", "constraints": ""})
    assert plastic.brain.hand_wiring == {"wiring": ("vy -> main",)}
    assert (plastic.network.wiring.weights >= 0).sum() == 1
    assert plastic.changed({"optimizer.kind": "neat", "wiring": ""}).brain.kind == "grown"

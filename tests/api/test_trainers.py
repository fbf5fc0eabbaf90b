import numpy as np
import pytest

import neurolab
from neurolab import GATrainer, Net, NeurolabError, SGDTrainer

LAYERS = [
    {"type": "input", "out_sx": 1, "out_sy": 1, "out_depth": 1},
    {"type": "fc", "num_neurons": 12, "activation": "relu"},
    {"type": "fc", "num_neurons": 8, "activation": "sigmoid"},
    {"type": "regression", "num_neurons": 1},
]
X = np.linspace(-5, 5, 20)[:, None]
Y = X * np.sin(X)


def fitness(net):
    return -np.mean((net.forward(X) - Y) ** 2)


def test_the_trainer_is_the_windows_optimizer():
    net = Net(LAYERS)
    trainer = GATrainer(
        net, population_size=100, mutation_rate=0.1, elite_percentage=0.2, mutation_size=0.02
    )
    best = [trainer.train(fitness) for _ in range(15)]
    assert best[-1] == fitness(net) == trainer.fitness[0]
    assert (np.diff(trainer.fitness) <= 0).all()
    np.testing.assert_allclose(
        best, neurolab.evolve("curve-fit", generations=15).statistics["best"], rtol=1e-5
    )


def test_a_failing_fitness_function_leaves_the_net_as_it_was():
    net = Net(LAYERS)
    before = net.genes
    with pytest.raises(NeurolabError, match="must return one number"):
        GATrainer(net).train(lambda net: None)
    np.testing.assert_array_equal(net.genes, before)


@pytest.mark.parametrize("method", ["sgd", "adam"])
def test_sgd_learns_a_line_one_example_at_a_time(method):
    net = Net([{"type": "input", "out_depth": 2}, {"type": "regression", "num_neurons": 1}])
    trainer = SGDTrainer(net, method=method, learning_rate=0.02, batch_size=2)
    for x in np.random.default_rng(0).normal(size=(2000, 2)):
        trainer.train(x, [3 * x[0] - x[1] + 0.5])
    assert net.genes == pytest.approx([3, -1, 0.5], abs=0.03)


def test_json_round_trips():
    net = Net(LAYERS, seed=5)
    np.testing.assert_array_equal(Net.from_json(net.to_json()).forward(X), net.forward(X))


def test_mistakes_are_named():
    with pytest.raises(NeurolabError, match="layer 2 is a 'conv' layer"):
        Net([LAYERS[0], {"type": "conv"}])
    with pytest.raises(NeurolabError, match="Did you mean activation"):
        Net([LAYERS[0], {"type": "fc", "num_neurons": 3, "activaton": "relu"}])
    with pytest.raises(NeurolabError, match="Did you mean mutation_rate"):
        GATrainer(Net(LAYERS), mutation_rat=0.1)
    with pytest.raises(NeurolabError, match="rows must have length 1"):
        Net(LAYERS).forward([[1, 2]])

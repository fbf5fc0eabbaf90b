import numpy as np
import pytest

import neurolab
from neurolab import GATrainer, Net, NeurolabError, SGDTrainer
from neurolab.engine.past_generations import PastGenerations
from neurolab.files.run.file import RunFile
from neurolab.optimizers import OPTIMIZERS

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


def test_a_saved_trainer_resumes_to_the_bits_of_an_unbroken_one(tmp_path):
    unbroken, broken = GATrainer(Net(LAYERS), seed=4), GATrainer(Net(LAYERS), seed=4)
    for _ in range(25):
        unbroken.train(fitness)
    for stop in (7, 19, 25):
        while broken.generation < stop:
            broken.train(fitness)
        broken.save(tmp_path / "t.nlrun")
        broken = GATrainer.load(tmp_path / "t.nlrun")
    assert broken.net.genes.tobytes() == unbroken.net.genes.tobytes()
    assert broken.statistics.tobytes() == unbroken.statistics.tobytes()


def test_an_error_or_a_cancel_reaches_the_caller_and_loses_no_generation():
    unbroken, trainer = GATrainer(Net(LAYERS)), GATrainer(Net(LAYERS))
    for _ in range(3):
        unbroken.train(fitness)
        trainer.train(fitness)
        with pytest.raises(ZeroDivisionError):
            trainer.train(lambda net: 1 / 0)
        with pytest.raises(neurolab.CancelledError):
            trainer.train(lambda net: trainer.cancel() or 0.0)
    assert trainer.statistics.tobytes() == unbroken.statistics.tobytes()
    assert trainer.population.tobytes() == unbroken.population.tobytes()


def test_a_trainer_replaces_no_file_but_its_own(tmp_path):
    path, first, second = tmp_path / "t.nlrun", GATrainer(Net(LAYERS)), GATrainer(Net(LAYERS))
    first.train(fitness)
    first.save(path)
    first.train(fitness)
    first.save(path)
    with pytest.raises(NeurolabError, match="exists"):
        second.save(path)
    later = GATrainer.load(path)
    later.train(fitness)
    later.save(path)
    with pytest.raises(NeurolabError, match="exists"):
        first.save(path)
    assert GATrainer.load(path).generation == 3


def test_a_trainers_run_shows_its_past_without_the_function(tmp_path):
    trainer, noise = GATrainer(Net(LAYERS)), np.random.default_rng(0)
    scores = []
    for _ in range(20):
        trainer.train(lambda net: fitness(net) + noise.normal())
        scores.append(trainer.fitness)
    trainer.save(path := tmp_path / "t.nlrun")
    past = PastGenerations(RunFile.open(path).run.history)
    np.testing.assert_array_equal(np.sort(past.generation(9).scores.fitness)[::-1], scores[8])
    assert len(past.fork(11)) == 11
    for what in ("fitness", "weights"):
        neurolab.export(path, tmp_path / f"{what}.png", what=what)
    for command in (neurolab.resume, neurolab.evaluate, neurolab.evolve):
        with pytest.raises(NeurolabError, match=r"GATrainer\.load"):
            command(path)


@pytest.mark.parametrize("score", ["high", {}, 1j, [1, 2], (1, [2, 3]), []])
def test_a_score_that_is_not_one_number_is_named(score):
    with pytest.raises(NeurolabError, match="must return one number"):
        GATrainer(Net(LAYERS)).train(lambda net: score)


def test_a_score_in_place_of_a_function_is_named():
    with pytest.raises(NeurolabError, match="needs a function"):
        GATrainer(Net(LAYERS)).train(3.0)


def test_a_search_that_needs_another_brain_is_refused():
    with pytest.raises(NeurolabError, match="NEAT needs a brain of its own"):
        GATrainer(Net(LAYERS), kind="neat")


@pytest.mark.parametrize(
    "kind", [kind for kind, each in OPTIMIZERS.items() if not (each.needs_brain or each.view_types)]
)
def test_a_trainer_loads_with_its_last_best_whatever_its_search(kind, tmp_path):
    trainer = GATrainer(Net(LAYERS), kind=kind)
    for _ in range(3):
        trainer.train(fitness)
    trainer.save(tmp_path / "run.nlrun")
    np.testing.assert_array_equal(
        GATrainer.load(tmp_path / "run.nlrun").net.genes, trainer.net.genes
    )

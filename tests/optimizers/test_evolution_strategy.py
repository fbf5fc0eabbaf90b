import numpy as np
import pytest
from scipy.stats import rankdata

import neurolab
from neurolab.core.cancel import Cancel
from neurolab.core.genes import GeneSpace, Part, genome_sha256
from neurolab.engine.past_generations import PastGenerations
from neurolab.optimizers.base import Ranking
from neurolab.optimizers.evolution_strategy import EvolutionStrategy, rank_weights

ES = {"optimizer.kind": "es"}


def generations(optimizer, space, fitness_of, count):
    state = optimizer.begin(space, None)
    for key in range(count):
        population = optimizer.ask(space, state, key, Cancel())
        fitness = fitness_of(population.genomes.astype(float))
        state = optimizer.tell(state, population, Ranking.of(fitness, fitness))
        yield population.genomes, fitness, state


@pytest.mark.parametrize("size", [2, 7, 20])
def test_it_follows_the_textbook_update(size):
    optimizer = EvolutionStrategy(population_size=size, step_size=0.3, learning_rate=0.05)
    space, mean, first, second = GeneSpace(Part("genes", (5,))), np.zeros(5), 0, 0

    def fitness_of(points):  # rounded, so that some scores tie
        return -((points - np.arange(5)) ** 2).sum(1).round()

    for step, (genomes, fitness, state) in enumerate(
        generations(optimizer, space, fitness_of, 30), 1
    ):
        noise = (genomes - mean) / 0.3
        np.testing.assert_allclose(noise[1::2], -noise[: size - 1 : 2], atol=1e-3)
        slope = ((rankdata(fitness) - 1) / (size - 1) - 0.5) @ noise / (size * 0.3)
        first, second = 0.9 * first + 0.1 * slope, 0.999 * second + 0.001 * slope**2
        mean += 0.05 * first / (1 - 0.9**step) / (np.sqrt(second / (1 - 0.999**step)) + 1e-8)
        np.testing.assert_allclose(state["mean"], mean, atol=1e-4)


def test_ties_share_a_weight_and_scores_that_are_not_numbers_tie_last():
    assert rank_weights(np.array([3, 1, 1, np.nan, np.nan])).tolist() == [
        0.5,
        *[0.125] * 2,
        *[-0.375] * 2,
    ]
    space = GeneSpace(Part("genes", (3,)))
    *_, (_, _, state) = generations(EvolutionStrategy(), space, lambda x: np.ones(len(x)), 3)
    assert not state["mean"].any()


def test_the_mean_stays_within_bounds_and_fixed_genes_never_move():
    space = GeneSpace(Part("genes", (3,), high=[0.5, 9, 9], centre=[0, 0, 2], step=[1, 1, 0]))
    *_, (_, _, state) = generations(EvolutionStrategy(), space, lambda x: x.sum(1), 30)
    assert state["mean"][[0, 2]].tolist() == [0.5, 2]
    assert state["mean"][1] > 2


def test_it_lands_with_a_mean_as_champion_and_the_same_bits_everywhere():
    result = neurolab.evolve("lander", generations=60, settings=ES)
    assert result.figures()["landed"] > 0.9
    number = result.champion.origin.generation
    genomes = PastGenerations(result.history).generation(number).population.genomes
    assert not (genomes == result.champion.genes).all(axis=1).any()
    following = PastGenerations(result.history).generation(31).population.genomes
    weights = result.champion.experiment.network.wiring.connections
    middle = (following[0] + following[1]) / 2
    np.testing.assert_allclose(result.history.stored_best(30)[weights], middle[weights], atol=1e-5)
    assert genome_sha256(result.champion.genes).startswith("f65941f77f739e07")


def test_a_run_file_holds_no_populations(tmp_path):
    settings, path = ES | {"neurons": 48, "world.episodes": 1}, tmp_path / "r.nlrun"
    result = neurolab.evolve("lander", generations=10, settings=settings, out=path)
    assert path.stat().st_size < 64 * result.champion.genes.nbytes / 2  # half of one population

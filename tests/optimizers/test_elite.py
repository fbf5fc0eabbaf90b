import math
from itertools import count

import numpy as np
import pytest

from neurolab.core import seeding
from neurolab.core.cancel import Cancel
from neurolab.core.genes import GeneSpace, Part
from neurolab.optimizers.base import NO_PARENT, Ranking
from neurolab.optimizers.elite import EliteGA

SPACE = GeneSpace(Part("genes", (150,)))


def two_generations(**settings):
    """The first, best first, and the second."""
    optimizer = EliteGA(**settings)
    first = optimizer.ask(SPACE, {}, 1, Cancel())
    ranking = Ranking.of(first.genomes[:, 0].astype(float), np.zeros(100))
    state = optimizer.tell({}, first, ranking)
    return first.genomes[ranking.order], optimizer.ask(SPACE, state, 2, Cancel())


def test_the_top_fifth_survives_and_breeds_the_rest():
    ranked, population = two_generations(mutation_rate=0.0)
    np.testing.assert_array_equal(population.genomes[:20], ranked[:20])
    mothers, fathers = ranked[population.parents[20:].T]
    children = population.genomes[20:]
    assert population.parents.max() == 19
    assert ((children == mothers) | (children == fathers)).all()
    assert (children == mothers)[mothers != fathers].mean() == pytest.approx(0.5, abs=0.02)


def test_one_point_crossover_switches_parent_once():
    ranked, population = two_generations(mutation_rate=0.0, crossover="one-point")
    is_fathers = population.genomes[20:] == ranked[population.parents[20:, 1]]
    assert is_fathers[:, -1].all()
    assert (np.diff(is_fathers.astype(int)) >= 0).all()


def test_mutations_have_the_set_rate_and_size():
    ranked, population = two_generations(
        mutation_rate=0.3, mutation_size=0.05, crossover="off", mutate_elite=True
    )
    change = population.genomes - ranked[population.parents[:, 0]]
    assert (population.parents[:, 1] == NO_PARENT).all()
    assert not change[0].any()
    assert change[1:].any(axis=1).all()
    assert (change[1:] != 0).mean() == pytest.approx(0.3, abs=0.015)
    assert change[change != 0].std() == pytest.approx(0.05, rel=0.04)


@pytest.mark.parametrize("rate", [0.002, 0.02, 0.1, 0.9])
def test_mutations_are_those_of_a_plain_model_of_the_stream(rate):
    shares = (seeding.uniform_at_python(~7, position) for position in count(1))
    gap = float(np.float32(-1 / math.log1p(-rate)))

    def draw(quantiles):
        return np.interp(4096 * next(shares), np.arange(4097), quantiles)

    expected = np.zeros((30, 150), np.float32)
    for genome in expected[1:]:
        place = int(gap * draw(seeding._EXPONENTIAL_QUANTILES))
        while place < 150:
            genome[place] = draw(seeding.NORMAL_QUANTILES)
            place += 1 + int(gap * draw(seeding._EXPONENTIAL_QUANTILES))
    optimizer = EliteGA(population_size=30, mutation_rate=rate, mutation_size=1.0)
    state = optimizer.begin(SPACE, np.zeros(150, np.float32))
    assert expected.any()
    np.testing.assert_array_equal(optimizer.ask(SPACE, state, 7, Cancel()).genomes, expected)


def test_a_burst_refills_from_the_best_alone():
    optimizer, state, mothers = EliteGA(burst_generations=3), {}, []
    for key in range(6):
        population = optimizer.ask(SPACE, state, key, Cancel())
        mothers.append(len(set(population.parents[:, 0])))
        state = optimizer.tell(state, population, Ranking.of(np.zeros(100), np.zeros(100)))
    assert mothers[1:] == [20, 20, 20, 1, 20]


def test_nan_ranks_last_and_ties_keep_their_order():
    ranking = Ranking.of(np.array([np.nan, 1, -np.inf, 2, 1]), np.zeros(5))
    assert ranking.order.tolist() == [3, 1, 4, 2, 0]


@pytest.mark.parametrize("generations", [1, 4])
def test_the_mean_is_a_running_average_of_the_survivors_and_leaves_breeding_alone(generations):
    plain, averaged = EliteGA(), EliteGA(validate_mean=True, mean_generations=generations)
    plain_state, state, means = {}, {}, []
    for key in range(6):
        population = averaged.ask(SPACE, state, key, Cancel())
        unaveraged = plain.ask(SPACE, plain_state, key, Cancel())
        np.testing.assert_array_equal(population.genomes, unaveraged.genomes)
        ranking = Ranking.of(population.genomes[:, 0].astype(float), np.zeros(100))
        state = averaged.tell(state, population, ranking)
        plain_state = plain.tell(plain_state, population, ranking)
        means.append(population.genomes[ranking.order[:20]].mean(0))
    weights = (1 - 1 / generations) ** np.arange(5, -1, -1)
    weights[1:] /= generations
    np.testing.assert_allclose(averaged.mean(SPACE, state), weights @ means, atol=1e-5)

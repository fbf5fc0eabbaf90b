import numpy as np
import pytest

from neurolab.core.genes import LOG_NORMAL, UNIFORM, GeneSpace, Part, diversity
from neurolab.core.seeding import key_for, uniform


def test_the_generator_is_splitmix64():
    published = [6457827717110365317, 3203168211198807973, 9817491932198370423]  # seed 1234567
    assert uniform(1234567, 3).tolist() == [(value >> 11) / 2**53 for value in published]


def test_keys_differ_by_seed_purpose_and_generation():
    keys = {key_for(seed, purpose, n) for seed in range(20) for purpose in "ab" for n in range(20)}
    assert len(keys) == 800


def test_each_law_draws_what_it_says():
    space = GeneSpace(
        Part("normal", (10,), centre=3, spread=2),
        Part("sparse", (10,), UNIFORM, -1, 0, zero_share=0.9),
        Part("times", (10,), LOG_NORMAL, centre=0.1, spread=0.5),
    )
    normal, sparse, times = np.hsplit(space.sample(5, 20_000).astype(float), 3)
    assert (normal.mean(), normal.std()) == pytest.approx((3, 2), abs=0.02)
    assert (abs(normal - 3) > 1.96 * 2).mean() == pytest.approx(0.05, abs=0.003)
    assert (sparse == 0).mean() == pytest.approx(0.9, abs=0.005)
    assert sparse[sparse != 0].mean() == pytest.approx(-0.5, abs=0.01)
    assert (np.median(times), np.log(times).std()) == pytest.approx((0.1, 0.5), rel=0.02)


def test_a_population_drawn_in_chunks_has_no_repeats():
    genomes = GeneSpace(Part("many", (200_000,))).sample(1, 7)
    assert len(np.unique(genomes[:, :8], axis=0)) == 7


def test_diversity_is_the_root_mean_variance():
    genomes = np.random.default_rng(0).normal(5, 2, (50, 30)).astype("f")
    assert diversity(genomes) == pytest.approx(np.sqrt(genomes.var(0).mean()), rel=1e-5)

import itertools

import numpy as np
import pytest
from scipy import stats

from benchmarks.study_statistics import KINDS, simulate
from neurolab.studies.statistics import compare_all, fewest_seeds, median_band, rate_interval


def test_a_pair_agrees_with_scipy_and_with_counting():
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=20).round(1), rng.normal(0.8, 1, 17).round(1)
    (found,) = compare_all([first, second])
    assert found.p == pytest.approx(stats.mannwhitneyu(first, second).pvalue)
    assert found.effect == pytest.approx(np.sign(second[:, None] - first).mean())
    assert 0 < found.low < found.effect < found.high < 1


def test_p_is_multiplied_by_the_number_of_pairs():
    groups = list(np.random.default_rng(4).normal([[0], [1], [2]], size=(3, 12)))
    for pair in compare_all(groups):
        plain = stats.mannwhitneyu(groups[pair.first], groups[pair.second]).pvalue
        assert pair.p == pytest.approx(min(3 * plain, 1))


def solved(count, seeds=20):
    return 1.0 * (np.arange(seeds) < count)


def test_twenty_successes_beat_fifteen():
    (found,) = compare_all([solved(15), solved(20)])
    assert found.p == pytest.approx(0.019, abs=0.0005)
    assert found.low > 0


@pytest.mark.parametrize("levels", [2, 3, 6])
def test_tied_scores_get_scipys_p(levels):
    rng = np.random.default_rng(levels)
    for _ in range(100):
        groups = [np.r_[0, rng.integers(levels, size=rng.integers(2, 25))] for _ in range(2)]
        groups[1] += rng.integers(2)
        groups[1][-1] = 1  # SciPy has no answer where every score is the same
        theirs = stats.mannwhitneyu(*groups, method="asymptotic").pvalue
        assert compare_all(groups)[0].p == pytest.approx(theirs)


def test_p_and_the_interval_agree_for_every_count_of_successes():
    for first, second in itertools.product(range(21), repeat=2):
        (pair,) = compare_all([solved(first), solved(second)])
        assert pair.is_claimed == (pair.low > 0 or pair.high < 0)


def test_runs_that_all_tie_leave_room_for_a_difference():
    (found,) = compare_all([np.full(20, -np.inf)] * 2)
    assert (found.effect, found.p) == (0, 1)
    assert -found.low == found.high > rate_interval(0, 20)[1]


def test_a_rates_interval_is_wilsons():
    assert rate_interval(0, 20) == pytest.approx((0, 1.96**2 / (20 + 1.96**2)), abs=1e-4)
    assert rate_interval(0, 0) == (0, 1)


def test_p_and_the_interval_agree_on_any_scores():
    rng, claims = np.random.default_rng(5), 0
    for _ in range(150):
        levels = rng.choice([1, 2, 3, 1000])
        groups = [
            rng.integers(levels, size=rng.integers(1, 25)) + rng.integers(2) * (levels // 2)
            for _ in range(3)
        ]
        for pair in compare_all(groups):
            assert -1 <= pair.low <= pair.effect <= pair.high <= 1
            assert pair.is_claimed == (pair.low > 0 or pair.high < 0)
            claims += pair.is_claimed
    assert 50 < claims < 400


@pytest.mark.parametrize(("cells", "needed"), [(2, 4), (3, 5), (5, 7), (10, 8)])
def test_the_fewest_seeds_are_just_enough_for_groups_that_do_not_overlap(cells, needed):
    def has_verdict(seeds, first_spread, second_spread):
        first, second = first_spread * np.arange(seeds), 100 + second_spread * np.arange(seeds)
        return compare_all([first] + [second] * (cells - 1))[0].is_claimed

    assert fewest_seeds(cells * (cells - 1) // 2) == needed
    assert has_verdict(needed, 1, 1)
    assert not has_verdict(needed - 1, 1, 1)
    if_tied = fewest_seeds(cells * (cells - 1) // 2, with_ties=True)
    assert has_verdict(if_tied, 0, 0)
    assert not any(has_verdict(if_tied - 1, *spreads) for spreads in ((1, 1), (0, 1), (0, 0)))


@pytest.mark.parametrize("count", [20, 51])
def test_the_band_agrees_with_scipys_bootstrap(count):
    curves = np.random.default_rng(1).normal(size=(count, 30))
    low, median, high = median_band(curves)
    theirs = stats.bootstrap((curves,), np.median, method="percentile", rng=0).confidence_interval
    np.testing.assert_allclose(median, np.median(curves, axis=0))
    assert np.abs(np.r_[low - theirs.low, high - theirs.high]).mean() < 0.04


@pytest.mark.parametrize("kind", KINDS)
def test_with_no_real_difference_at_most_one_study_in_twenty_claims_one(kind):
    rates = simulate(KINDS[kind], np.zeros(3), seeds=20, studies=300)
    assert 0 < rates.claim < 0.07
    assert rates.disagree == 0


def test_intervals_cover_the_true_effect():
    rng, true = np.random.default_rng(3), 2 * stats.norm.cdf(1 / np.sqrt(2)) - 1
    found = [compare_all([rng.normal(size=20), rng.normal(1, 1, 20)])[0] for _ in range(600)]
    assert 0.93 < np.mean([each.low <= true <= each.high for each in found]) < 0.985

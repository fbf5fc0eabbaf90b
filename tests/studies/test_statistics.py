import numpy as np
import pytest
from scipy import stats

from neurolab.studies.statistics import compare_all, holm, median_band, wilson


def test_a_pair_agrees_with_scipy_and_with_counting():
    rng = np.random.default_rng(0)
    first, second = rng.normal(size=20).round(1), rng.normal(0.8, 1, 17).round(1)
    (found,) = compare_all([first, second])
    assert found.p == pytest.approx(stats.mannwhitneyu(first, second).pvalue)
    assert found.effect == pytest.approx(np.sign(second[:, None] - first).mean())
    assert 0 < found.low < found.effect < found.high < 1


def test_holms_correction_by_hand():
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])


@pytest.mark.parametrize("successes", [0, 7, 20])
def test_rates_agree_with_scipy(successes):
    assert wilson(successes, 20) == pytest.approx(
        stats.binomtest(successes, 20).proportion_ci(method="wilson"), abs=1e-12
    )


@pytest.mark.parametrize("count", [20, 51])
def test_the_band_agrees_with_scipys_bootstrap(count):
    curves = np.random.default_rng(1).normal(size=(count, 30))
    low, median, high = median_band(curves)
    theirs = stats.bootstrap((curves,), np.median, method="percentile", rng=0).confidence_interval
    np.testing.assert_allclose(median, np.median(curves, axis=0))
    assert np.abs(np.r_[low - theirs.low, high - theirs.high]).mean() < 0.04


def test_with_no_real_difference_one_study_in_twenty_claims_one():
    rng = np.random.default_rng(2)
    studies = [compare_all(list(rng.exponential(size=(4, 20)))) for _ in range(600)]
    assert 0.02 < np.mean([any(each.is_claimed for each in study) for study in studies]) < 0.07


def test_intervals_cover_the_true_effect():
    rng, true = np.random.default_rng(3), 2 * stats.norm.cdf(1 / np.sqrt(2)) - 1
    found = [compare_all([rng.normal(size=20), rng.normal(1, 1, 20)])[0] for _ in range(600)]
    assert 0.93 < np.mean([each.low <= true <= each.high for each in found]) < 0.985

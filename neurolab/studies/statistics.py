"""Statistics by ranks, so that a failed run can count as the worst and is never dropped."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, count

import numpy as np

ALPHA = 0.05
_RESAMPLES = 500
_EFFECTS = np.arange(-2000, 2001) / 2000  # the effect sizes that are tested
_NO_EFFECT = len(_EFFECTS) // 2


@dataclass(frozen=True)
class Comparison:
    """How two groups of scores differ: Cliff's δ, its confidence interval and a p-value.

    The interval leaves out 0 exactly when p is under ALPHA.
    """

    first: int
    second: int
    effect: float  # Cliff's δ: how often the second beats the first, less the reverse
    low: float
    high: float
    p: float  # after Bonferroni's correction

    @property
    def is_claimed(self) -> bool:
        return self.p < ALPHA


def compare_all(
    groups: Sequence[np.ndarray], pairs: Sequence[tuple[int, int]] | None = None
) -> list[Comparison]:
    """Compare the given pairs of groups, or all pairs, by Cliff's δ. Higher is better.

    Every possible effect size is tested. p is for the hypothesis of no effect, and the confidence
    interval is the range around the observed effect that the same test does not reject. Both have
    Bonferroni's correction, so the intervals hold simultaneously.
    """
    if pairs is None:
        pairs = list(combinations(range(len(groups)), 2))
    comparisons = []
    for first, second in pairs:
        if not (len(groups[first]) and len(groups[second])):
            continue
        effect, p_values = _test_every_effect(groups[first], groups[second])
        p_values = np.minimum(p_values * len(pairs), 1.0)
        rejected = _EFFECTS[p_values < ALPHA]
        below = rejected[rejected < effect].max(initial=-np.inf)
        above = rejected[rejected > effect].min(initial=np.inf)
        plausible = _EFFECTS[(below < _EFFECTS) & (above > _EFFECTS)]
        low = float(plausible.min(initial=effect))
        high = float(plausible.max(initial=effect))
        comparisons.append(
            Comparison(first, second, effect, low, high, float(p_values[_NO_EFFECT]))
        )
    return comparisons


def _test_every_effect(first: np.ndarray, second: np.ndarray) -> tuple[float, np.ndarray]:
    """Return Cliff's δ, and a p-value for each of _EFFECTS. At 0 it is Mann-Whitney's test."""
    from scipy import special, stats  # importing these takes half a second

    m, n = len(first), len(second)
    ranks = stats.rankdata(np.r_[first, second])
    wins = ranks[m:].sum() - n * (n + 1) / 2
    effect = float(2 * wins / (m * n) - 1)

    # The usual continuity correction is half a win, and each win adds 2 / (m * n) to the effect.
    distances = np.maximum(np.abs(effect - _EFFECTS) - 1 / (m * n), 0)

    untied = stats.tiecorrect(ranks)  # the share of the variance that ties leave
    # The larger an effect, the fewer ties it leaves room for, however many were seen. The square
    # root lets the variance grow quickly, so that groups that tie throughout get a wide interval.
    untied = untied + (1 - untied) * np.sqrt(np.abs(_EFFECTS))

    deviations = np.sqrt(np.maximum(untied * _variance(_EFFECTS, m, n), 1e-300))
    return effect, 2 * special.ndtr(-distances / deviations)


def _variance(effect: np.ndarray, m: int, n: int) -> np.ndarray:
    """Return the variance of Cliff's δ without ties, at a true `effect` (Newcombe 2006, no. 5)."""
    share, size = (effect + 1) / 2, (m + n) / 2 - 1
    spread = 1 + size * ((1 - share) / (2 - share) + share / (1 + share))
    return 4 * share * (1 - share) * spread / (m * n)


def fewest_seeds(pairs: int, with_ties: bool = False) -> int:
    """Return the fewest seeds with which two groups that do not overlap are called different.

    Args:
        with_ties: Suppose that all runs of a group score alike, which gives the least p of all.
    """

    def least_p(seeds: int) -> float:
        untied = 3 * seeds**2 / (4 * seeds**2 - 1) if with_ties else 1
        z = (1 - 1 / seeds**2) / math.sqrt(untied * _variance(np.zeros(1), seeds, seeds)[0])
        return pairs * math.erfc(z / math.sqrt(2))

    return next(seeds for seeds in count(1) if least_p(seeds) < ALPHA)


def rate_interval(successes: int, runs: int) -> tuple[float, float]:
    """Return Wilson's 95% confidence interval for a rate of success."""
    from scipy import stats

    if not runs:
        return 0.0, 1.0
    low, high = stats.binomtest(successes, runs).proportion_ci(1 - ALPHA, "wilson")
    return float(low), float(high)


def median_band(curves: np.ndarray) -> np.ndarray:
    """Return the median of curves, given as rows, with its 95% bootstrap band.

    The result has three rows: the band's low end, the median, and the band's high end.
    """
    picks = np.sort(
        np.random.default_rng(0).integers(len(curves), size=(_RESAMPLES, len(curves))), axis=1
    )
    # A resample's median is at the median of its picks among the sorted values.
    ordered, middle = np.sort(curves, axis=0), [(len(curves) - 1) // 2, len(curves) // 2]
    medians = ordered[picks[:, middle]].mean(1)
    low, high = np.quantile(medians, (ALPHA / 2, 1 - ALPHA / 2), axis=0, method="nearest")
    return np.array([low, ordered[middle].mean(0), high])

"""Statistics by ranks, so that a failed run can count as the worst and is never dropped."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

ALPHA = 0.05
_RESAMPLES = 500


@dataclass(frozen=True)
class Comparison:
    first: int
    second: int
    effect: float  # Cliff's δ: how often the second beats the first, less the reverse
    low: float
    high: float
    p: float  # after Holm's correction

    @property
    def is_claimed(self) -> bool:
        return self.p < ALPHA


def compare_all(groups: Sequence[np.ndarray]) -> list[Comparison]:
    """Every pair, by Mann and Whitney's test. Higher is better. The intervals hold all together."""
    from scipy import stats  # it takes half a second

    pairs = [
        (i, j) for i, j in combinations(range(len(groups)), 2) if len(groups[i]) and len(groups[j])
    ]
    tests = [stats.mannwhitneyu(groups[j], groups[i]) for i, j in pairs]
    z = float(stats.norm.isf(ALPHA / 2 / max(len(pairs), 1)))
    comparisons = []
    for (i, j), test, p in zip(
        pairs, tests, holm(np.nan_to_num([test.pvalue for test in tests], nan=1.0)), strict=True
    ):
        sizes = len(groups[i]), len(groups[j])
        share = float(test.statistic) / (sizes[0] * sizes[1])
        low, high = _share_interval(share, *sizes, z)
        comparisons.append(Comparison(i, j, 2 * share - 1, 2 * low - 1, 2 * high - 1, float(p)))
    return comparisons


def holm(p_values: np.ndarray) -> np.ndarray:
    order, adjusted = np.argsort(p_values), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)).clip(
        max=1
    )
    return adjusted


def _share_interval(share: float, m: int, n: int, z: float) -> tuple[float, float]:
    """Newcombe (2006), method 5. Unlike a bootstrap, it has width when groups do not overlap."""
    true, size = np.linspace(0, 1, 4001), (m + n) / 2 - 1
    variance = (
        true * (1 - true) * (1 + size * ((1 - true) / (2 - true) + true / (1 + true))) / (m * n)
    )
    plausible = true[(true - share) ** 2 <= z * z * variance]
    return float(plausible.min(initial=share)), float(plausible.max(initial=share))


def wilson(successes: int, count: int) -> tuple[float, float]:
    """The 95% interval of a rate."""
    z = 1.959963984540054
    margin = z * np.sqrt(successes * (count - successes) / count + z * z / 4)
    return (successes + z * z / 2 - margin) / (count + z * z), (successes + z * z / 2 + margin) / (
        count + z * z
    )


def median_band(curves: np.ndarray) -> np.ndarray:
    """Rows: the low end of the 95% bootstrap band, the median, the high end. A curve is a row."""
    picks = np.sort(
        np.random.default_rng(0).integers(len(curves), size=(_RESAMPLES, len(curves))), axis=1
    )
    # A resample's median is at the median of its picks among the sorted values.
    ordered, middle = np.sort(curves, axis=0), [(len(curves) - 1) // 2, len(curves) // 2]
    medians = ordered[picks[:, middle]].mean(1)
    low, high = np.quantile(medians, (ALPHA / 2, 1 - ALPHA / 2), axis=0, method="nearest")
    return np.array([low, ordered[middle].mean(0), high])

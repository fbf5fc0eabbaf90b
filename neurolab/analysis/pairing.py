"""Comparing two brains' fitness in the same episodes."""

from dataclasses import dataclass

import numpy as np
import scipy

from neurolab.engine.repeats import Repeats


@dataclass(frozen=True)
class PairedScore:
    """Two brains' mean fitness in the same episodes."""

    episodes: int
    first: float
    second: float
    low: float  # the 95% interval of second - first, by Student's t
    high: float
    repeats: Repeats | None = None  # set where the episodes are not unseen

    @classmethod
    def of(
        cls, first: np.ndarray, second: np.ndarray, repeats: Repeats | None = None
    ) -> "PairedScore":
        differences, count = second.astype(float) - first, len(first)
        margin = (
            scipy.special.stdtrit(count - 1, 0.975) * differences.std(ddof=1) / np.sqrt(count)
            if count > 1
            else np.inf
        )
        mean = differences.mean()
        return cls(
            count,
            first.mean(dtype=float),
            second.mean(dtype=float),
            mean - margin,
            mean + margin,
            repeats,
        )

    def describe(self, episodes_name: str = "test episodes") -> str:
        if self.low > 0:
            verdict = "B is better"
        elif self.high < 0:
            verdict = "A is better"
        else:
            verdict = "No clear difference"
        episodes = f"the same {self.episodes:,} {episodes_name}"
        if self.repeats:
            episodes = self.repeats.describe(self.episodes)
        return (
            f"{verdict}. Fitness on {episodes}: A {self.first:.4g},"
            f" B {self.second:.4g}. B − A = {self.second - self.first:+.3g}"
            f" (95% interval {self.low:+.3g} to {self.high:+.3g})."
        )

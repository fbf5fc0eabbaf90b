"""Comparing two brains' fitness in the same episodes."""

from dataclasses import dataclass

import numpy as np
import scipy

from neurolab.core.rounding import rounded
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

    def describe(self, first: str = "A", second: str = "B") -> str:
        """Say which brain is better, and by how much. The arguments are the brains' names."""
        if self.low > 0:
            verdict = f"{second} is better than {first}"
        elif self.high < 0:
            verdict = f"{first} is better than {second}"
        else:
            verdict = f"No clear difference between {first} and {second}"
        gain, low, high = (
            _signed(each) for each in (self.second - self.first, self.low, self.high)
        )
        interval = f" (95% interval {low} to {high})" if self.low < self.high < np.inf else ""
        return f"{verdict}: {second} − {first} = {gain}{interval}."

    def describe_episodes(self, episodes_name: str = "test episodes") -> str:
        """Return a phrase such as "the same 1,000 test episodes"."""
        if self.repeats:
            return self.repeats.describe(self.episodes)
        return f"the same {self.episodes:,} {episodes_name}"


def _signed(value: float) -> str:
    return "−" + rounded(-value) if value < 0 else "+" + rounded(value)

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

    @classmethod
    def of_totals(
        cls, first: float, second: float, episodes: int, repeats: Repeats | None = None
    ) -> "PairedScore":
        """Compare two scores that are not means of episodes, and so have no interval."""
        return cls(episodes, first, second, second - first, second - first, repeats)

    @property
    def has_interval(self) -> bool:
        """Whether the difference varies between episodes by enough to be given an interval."""
        return bool(np.isfinite(self.high)) and _number(self.low) != _number(self.high)

    def describe(self, first: str = "A", second: str = "B") -> str:
        """Say which brain is better and by how much, with any interval in brackets.

        The arguments are the brains' names.
        """
        gain, low, high = self.second - self.first, self.low, self.high
        if low > 0:
            verdict = f"{second} is better than {first} by"
        elif high < 0:
            verdict, gain, low, high = f"{first} is better than {second} by", -gain, -high, -low
        elif self.episodes == 1:  # one episode cannot show how far the difference varies
            verdict = f"In the one episode, {second} − {first} is"
        else:
            verdict = f"No clear difference: {second} − {first} is"
        interval = f" ({_number(low)} to {_number(high)})" if self.has_interval else ""
        return f"{verdict} {_number(gain)}{interval}."

    def describe_episodes(self, episodes_name: str = "test episodes") -> str:
        """Return a phrase such as "the same 1,000 test episodes"."""
        if self.repeats:
            return self.repeats.describe(self.episodes)
        return f"the same {self.episodes:,} {episodes_name}"


def _number(value: float) -> str:
    return "−" + rounded(-value) if value < 0 else rounded(value)

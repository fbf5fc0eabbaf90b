"""Whether a run with rivals makes progress or goes round in circles."""

from typing import NamedTuple

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.engine.history import History
from neurolab.engine.tournament import Tournament, tournament

# The most champions, and the matches of each pair. A world that runs as Python gets fewer.
_COMPILED_SIZE, _STEPPED_SIZE = (32, 16), (10, 2)
_CLEAR = 0.1


def tournament_of_run(
    history: History, name: str | None = None, cancel: Cancel | None = None
) -> Tournament:
    """Play the tournament that the window, the exports and lessons all show for a run."""
    is_compiled = history.eras[-1].chosen.world.is_compiled
    return tournament(history, name, *(_COMPILED_SIZE if is_compiled else _STEPPED_SIZE), cancel)


class ArmsRace(NamedTuple):
    """How the later of two generations fares, over every pair of a tournament's generations.

    The later one wins if it scores clearly more against the earlier than the earlier scores
    against it, which is by over a tenth of the largest such margin in the tournament.
    That also has a meaning where two populations play different parts, such as hunter and prey.
    """

    pairs: int
    later_wins: float  # a share of the pairs
    earlier_wins: float
    late_margin: float  # the mean size of the margins between champions of the second half

    @classmethod
    def of(cls, scores: np.ndarray) -> "ArmsRace":
        """Compare every pair in a square of scores, whose rows are in order of generation."""
        margins = _margins_in(scores)
        clear, count = _CLEAR * np.nanmax(np.abs(margins), initial=0.0), max(len(margins), 1)
        later, earlier = int((margins > clear).sum()), int((margins < -clear).sum())
        late = np.abs(_margins_in(scores[len(scores) // 2 :, len(scores) // 2 :]))
        late_margin = float(late.mean()) if len(late) else 0.0
        return cls(len(margins), later / count, earlier / count, late_margin)

    def describe(self) -> str:
        if not self.pairs:
            return "There is only one champion so far."
        pairs = "1 pair" if self.pairs == 1 else f"{self.pairs:,} pairs"
        return (
            f"The later generation clearly wins {self.later_wins:.0%} of {pairs}, and the earlier"
            f" {self.earlier_wins:.0%}."
        )


def _margins_in(scores: np.ndarray) -> np.ndarray:
    """Return the later generation's lead in every pair."""
    return (scores - scores.T)[np.tril_indices(len(scores), -1)]

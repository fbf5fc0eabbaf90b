"""Descriptions, for students, of the steps that a search takes in one generation."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True)
class SearchStep:
    """One step of a generation, as the Generation panel explains it. `kind` chooses the picture.

    The text may contain placeholders, which are filled in from the run: {size} is the size of the
    generation, {kept} and {dropped} count its individuals, {children} counts the new individuals in
    the next generation, and {mutations} is their mean number of mutated genes.
    """

    kind: Literal["try", "rank", "cull", "weigh", "breed", "mutate"]
    title: str
    text: str
    is_paired: bool = False  # individuals 2i and 2i + 1 are a mirrored pair, and are shown as one
    # For "weigh": turns the scores, from best to worst, into the weights that the tiles show.
    weights: Callable[[np.ndarray], np.ndarray] | None = None

    @property
    def needs_next_generation(self) -> bool:
        return self.kind not in ("try", "rank")


TRY = SearchStep(
    "try", "Try", "All {size} brains try the same task. None of them learns as it goes."
)
RANK = SearchStep("rank", "Rank", "Each gets a score, its fitness. They line up, best first.")
CULL = SearchStep(
    "cull", "Cull", "The search keeps {kept} as parents. The other {dropped} leave no children."
)
BREED = SearchStep(
    "breed", "Breed", "{children} children take their genes from the parents of those colours."
)
MUTATE = SearchStep(
    "mutate", "Mutate", "The marked genes change at random: about {mutations} in each child."
)

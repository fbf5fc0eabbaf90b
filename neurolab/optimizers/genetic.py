"""What the genetic algorithms have in common."""

from typing import TYPE_CHECKING

import numpy as np

from neurolab.optimizers.base import Optimizer, SearchState


class GeneticSearch(Optimizer):
    """A search that breeds `population_size` individuals from parents that a user may pick."""

    if TYPE_CHECKING:  # each search declares the setting, with its own default and place in a file
        population_size: int

    @property
    def generation_size(self) -> int:
        return self.population_size

    @property
    def most_parents(self) -> int:
        return self.population_size - 1

    def with_parents(self, state: SearchState, genomes: np.ndarray) -> SearchState:
        return state | {"picked": genomes}

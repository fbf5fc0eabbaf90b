"""A mirrored evolution strategy with rank shaping and Adam, after Salimans and others (2017).

It uses only exactly rounded operations, in a fixed order, so it is the same on every machine.
"""

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace
from neurolab.core.settings import MAX_POPULATION, setting
from neurolab.optimizers.base import Optimizer, Population, Ranking, SearchState, StateArray
from neurolab.optimizers.mirroring import mirrored_normal
from neurolab.optimizers.steps import RANK, TRY, SearchStep

_DECAYS = np.array([0.9, 0.999])  # Adam's β₁ and β₂
_EPSILON = 1e-8


class EvolutionStrategy(Optimizer):
    """Estimates the slope of fitness from pairs of opposite random changes, and climbs it."""

    kind = "es"
    title = "Evolution strategy"
    parentless = "distribution"

    population_size: int = setting(
        64,
        "Individuals in each generation. They come in opposite pairs, so an even number is best.",
        2,
        MAX_POPULATION,
    )
    step_size: float = setting(
        0.2,
        "How far individuals lie from the mean, in mutations of size 1.",
        1e-6,
        100,
        label="Spread",
    )
    learning_rate: float = setting(
        0.1, "About how far each gene of the mean moves in a generation, at most.", 1e-6, 10
    )
    validate_mean: bool = setting(
        True,
        "Choose the champion among the means, and not among the best individuals.",
        rare=True,
        label="Champion is a mean",
    )

    @property
    def offers_mean(self) -> bool:
        return self.validate_mean

    @property
    def generation_size(self) -> int:
        return self.population_size

    def check(self, space: GeneSpace) -> None:
        if not len(space.variable):
            raise NeurolabError("optimizer.kind: this brain has no gene that can vary")

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        weigh = "Each rank gets a weight, from +0.5 down to −0.5. Equal scores share one."
        move = (
            "The mean moves towards the better brain of each pair, most where their weights differ"
            " most. Adam blends that step with earlier ones."
        )
        draw = "{children} new brains: the mean plus (+) and minus (−) each random change."
        return (
            TRY,
            RANK,
            SearchStep("weigh", "Weigh", weigh, weights=rank_weights),
            SearchStep("weigh", "Move the mean", move, is_paired=True, weights=rank_weights),
            SearchStep("breed", "Draw pairs", draw, is_paired=True),
        )

    def recombination_count(self, size: int) -> int:
        return size

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        moment = StateArray(np.float32, (len(space.variable),))
        return {
            "mean": StateArray(np.float32, (space.size,)),
            "first_moment": moment,
            "second_moment": moment,
            "decayed": StateArray(np.float64, (2,)),  # β₁ and β₂ to the power of the steps so far
        }

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        return {"mean": space.centre if ancestor is None else ancestor}

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        offsets = mirrored_normal(key, self.population_size, len(space.variable))
        offsets *= self.step_size
        population = Population.of_founders(space.displaced(state["mean"], offsets))
        population.notes = space, offsets
        return population

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        space, offsets = population.notes
        weights = np.empty(len(offsets))
        weights[ranking.order] = rank_weights(ranking.fitness[ranking.order])
        slope = np.zeros(offsets.shape[1])
        for weight, offset in zip(weights, offsets, strict=True):  # BLAS would add in any order
            slope += weight * offset
        slope /= len(offsets) * self.step_size

        keep_first, keep_second = _DECAYS
        first = keep_first * state.get("first_moment", 0.0) + (1 - keep_first) * slope
        second = keep_second * state.get("second_moment", 0.0) + (1 - keep_second) * slope * slope
        decayed = _DECAYS * state.get("decayed", 1.0)
        step = first / (1 - decayed[0]) / (np.sqrt(second / (1 - decayed[1])) + _EPSILON)
        return {
            "mean": space.displaced(state["mean"], self.learning_rate * step[None])[0],
            "first_moment": first.astype(np.float32),
            "second_moment": second.astype(np.float32),
            "decayed": decayed,
        }

    def mean(self, space: GeneSpace, state: SearchState) -> np.ndarray:
        return state["mean"]


def rank_weights(ranked_fitness: np.ndarray) -> np.ndarray:
    """Return weights from 0.5 down to -0.5, for scores that are in order from best to worst.

    Equal scores share their mean weight, so that a tie says nothing about the slope.
    """
    before, after, size = ranked_fitness[:-1], ranked_fitness[1:], len(ranked_fitness)
    is_tied = (before == after) | (np.isnan(before) & np.isnan(after))
    edges = np.flatnonzero(np.r_[True, ~is_tied, True])
    mean_ranks = (edges[:-1] + edges[1:] - 1) / 2
    return 0.5 - mean_ranks.repeat(np.diff(edges)) / (size - 1)

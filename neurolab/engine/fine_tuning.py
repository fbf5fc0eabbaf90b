"""Gradient descent as a stage of a run: each generation is one step, and has one individual."""

from functools import cached_property

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.genes import GeneSpace
from neurolab.core.seeding import uniform
from neurolab.engine.experiment import Experiment
from neurolab.optimizers.base import NO_PARENT, Population, Ranking, SearchState, StateArray
from neurolab.optimizers.steps import SearchStep
from neurolab.worlds.capabilities import Supervised

_PARENTS = np.array([[0, NO_PARENT]])


class FineTuning:
    """Gradient descent behind an optimizer's interface, with one step in each generation."""

    def __init__(self, experiment: Experiment) -> None:
        network, world = experiment.network, Supervised.require(experiment.world)
        assert network.gradient
        self._descent = experiment.fine_tune
        self._gradient = network.gradient
        self._sizes = network.sizes
        self._world = world
        self._weights = network.wiring.connections

    @cached_property
    def _examples(self) -> np.ndarray:
        return np.ascontiguousarray(self._world.examples("training"))

    def describe_steps(self, stage: str) -> tuple[SearchStep, ...]:
        nudge = "Nothing is selected. Calculus says which way is downhill: {mutations} genes move."
        return (
            SearchStep(
                "try", "Try", "There is one brain. Its error on the training rows is measured."
            ),
            SearchStep("mutate", "Follow the slope", nudge),
        )

    def state_arrays(self, space: GeneSpace) -> dict[str, StateArray]:
        sizes = dict.fromkeys(("genes", "drift", "squares", "average"), space.size)
        sizes |= {"unfilled": 2, "error": 1}
        return {name: StateArray(np.float64, (size,)) for name, size in sizes.items()}

    def begin(self, space: GeneSpace, ancestor: np.ndarray | None) -> SearchState:
        assert ancestor is not None
        return self._descent.begin(ancestor)

    def ask(self, space: GeneSpace, state: SearchState, key: int, cancel: Cancel) -> Population:
        batch, size = self._examples, self._descent.batch_size
        if len(batch) > size:
            batch = batch[(uniform(key, size) * len(batch)).astype(np.int64)]
        descent, genes = self._descent, state["genes"]
        slopes = self._gradient(genes, self._sizes, batch)
        if "error" in state:
            pull = descent.weight_decay * state["error"][0] / len(self._examples)
            slopes[self._weights] += pull * genes[self._weights]
        if space.unconstrained:
            moved = descent.step(state, _slopes_of_free_genes(slopes, space))
            moved = moved | {"genes": space.complete(moved["genes"][None].copy())[0]}
        else:
            moved = descent.step(state, slopes)
        scored = moved["genes"]
        if descent.averaging:
            scored = scored + descent.averaging * (state.get("average", genes) - scored)
            moved = moved | {"average": scored}
        return Population(scored[None].astype(np.float32), _PARENTS, "Fine-tuning", moved)

    def tell(self, state: SearchState, population: Population, ranking: Ranking) -> SearchState:
        if self._descent.weight_decay:
            return population.notes | {"error": np.abs(ranking.fitness, dtype=float)}
        return population.notes


def _slopes_of_free_genes(slopes: np.ndarray, space: GeneSpace) -> np.ndarray:
    """Add each tied gene's slope to its source's, and give every gene that cannot vary none."""
    ties, total, free = space.ties, slopes.copy(), np.zeros(len(slopes))
    np.add.at(total, ties.sources, ties.signs * slopes[ties.copies])
    free[space.variable] = total[space.variable]
    return free

"""Keeps a brain's normalisation of its sensors up to date during a run.

The latest values ride in the search's state, so they resume and fork with it. They change only
between generations, and so every individual of a generation has the same ones.
"""

import math

import numpy as np

from neurolab.brains.base import Network
from neurolab.core.cancel import Cancel
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.base import Evaluator
from neurolab.optimizers.base import SearchState, StateArray

_NAME = "normalisation"
# Watching every episode would slow each step. So the best individuals play again with recording on:
# this many in the first generation, half as many in the second, and soon only one.
_FIRST_WATCHED = 4


def normalisation_arrays(network: Network) -> dict[str, StateArray]:
    """Declare what this module adds to a search's state."""
    normaliser = network.normaliser
    return {_NAME: StateArray(np.float32, normaliser.genes.shape)} if normaliser else {}


def first_normalisation(network: Network, ancestor: np.ndarray | None) -> SearchState:
    """Return the arrays to add to a search's first state. An ancestor passes on its own."""
    if network.normaliser is None:
        return {}
    genome = network.space.centre if ancestor is None else ancestor
    return {_NAME: genome[network.normaliser.genes].astype(np.float32)}


def normalised(network: Network, state: SearchState, genomes: np.ndarray) -> np.ndarray:
    """Return one genome, or rows of genomes, with the normalisation that a state holds."""
    if network.normaliser is None:
        return genomes
    genomes = genomes.copy()  # the search may have kept these very arrays
    genomes[..., network.normaliser.genes] = state[_NAME]
    return genomes


def next_normalisation(
    evaluator: Evaluator, ranked: np.ndarray, episodes: Episodes, number: int, cancel: Cancel
) -> tuple[SearchState, int]:
    """Count what the best genomes of generation `number` sense in one of its training episodes.

    Returns:
        The arrays to add to the search's next state, and the number of steps that were simulated.
    """
    normaliser = evaluator.network.normaliser
    assert normaliser
    watched = ranked[: math.ceil(_FIRST_WATCHED / number)]
    played = evaluator.record(watched, episodes.only(number % len(episodes)), cancel)
    senses = np.concatenate([each.senses[:-1] for each in played])  # no step follows the last frame
    return {_NAME: normaliser.updated(ranked[0, normaliser.genes], senses)}, len(senses)

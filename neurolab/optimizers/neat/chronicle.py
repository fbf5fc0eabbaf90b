"""The history of species sizes and network growth that NEAT keeps in its state, at bounded size."""

import numpy as np

from neurolab.optimizers.base import SearchState, StateArray
from neurolab.optimizers.views import SpeciesHistory

_MOST_GENERATIONS = 512
ARRAYS = {
    "growth": StateArray(np.int32, (None, 3)),  # a generation, and its best's neurons and links
    "members": StateArray(np.int32, (None, 3)),  # a generation, a species, and its size
}


def extended(
    state: SearchState, best: tuple[int, int], species: np.ndarray, sizes: np.ndarray
) -> SearchState:
    """Return NEAT's record of species sizes and network growth with one more generation.

    Older generations are thinned out, to keep the record's size bounded.
    """
    number = int(state["growth"][-1, 0]) + 1 if "growth" in state else 1
    stride = 1 << (number // _MOST_GENERATIONS).bit_length()
    members = np.empty((len(species), 3), np.int32)
    members[:, 0], members[:, 1], members[:, 2] = number, species, sizes
    arrays = {"growth": np.array([[number, *best]], np.int32), "members": members}
    for name in arrays.keys() & state.keys():
        old = state[name]
        if stride > 1 and number % _MOST_GENERATIONS == 0:
            old = old[(old[:, 0] - 1) % stride == 0]
        elif (number - 2) % stride:  # the last was kept only as the latest
            old = old[: old[:, 0].searchsorted(number - 1)]
        arrays[name] = np.concatenate([old, arrays[name]])
    return arrays


def views_of(state: SearchState) -> list[SpeciesHistory]:
    if not ARRAYS.keys() <= state.keys():
        return []
    generations, hidden_neurons, links = state["growth"].T
    return [SpeciesHistory(generations, hidden_neurons, links, state["members"])]

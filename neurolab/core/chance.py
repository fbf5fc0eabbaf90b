"""Telling whether an episode depends on its seed.

An episode that ends without needing a random number would go the same way for every seed.
"""

import random
from collections.abc import Iterable

import numpy as np

from neurolab.core.errors import NeurolabError

_GENERATORS = (random.Random, np.random.Generator, np.random.RandomState)


class ChanceError(NeurolabError):
    """An episode used a random number, or may have, while being checked for using none.

    An episode that uses none is the same for every seed, so it needs to be played only once.
    """


class ChanceAtStartError(ChanceError):
    """An episode needed a random number before the brain had acted, as it will for every brain."""


def has_generator(values: Iterable[object]) -> bool:
    """Return whether any of a world's attributes is a random generator that cannot be watched."""
    return any(isinstance(value, _GENERATORS) for value in values)


def shared_generators_state() -> object:
    """Return a value that changes whenever `random` or `np.random` is drawn from."""
    _, words, *place = np.random.get_state()
    return random.getstate(), np.asarray(words).tobytes(), place

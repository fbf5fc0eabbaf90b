"""Gymnasium's observation spaces as a brain's sensors."""

from collections.abc import Iterator
from operator import mul
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError, import_extra
from neurolab.core.listing import Assignment, Listing
from neurolab.core.settings import MAX_PORTS

_WIDEST_RANGE = 1e4  # bounds that are further apart stand for no bounds
# Bounds are extremes. Shrinking a wide range to ±1 would leave its usual values too faint.
_LEAST_REACH, _MOST_REACH = 1, 10
_MOST_IN_A_LIST = 16  # for more numbers than this, NumPy is quicker than Python


class Observations:
    """Converts a Gymnasium observation to a brain's senses.

    A Box is flattened, and each choice of a Discrete space gets a sensor, which is 0 or 1. With
    `scales`, a number that has bounds is centred, and scaled to reach between ±1 and ±10.
    """

    def __init__(self, space: Any, scales: bool) -> None:
        self._gymnasium, self._space = import_extra("gymnasium", "gymnasium"), space
        # Each space that holds no others, with the keys that lead to it.
        self.parts = list(_parts_of(space, ()))
        for _, part in self.parts:
            if not is_space(part, "Box", "Discrete", "MultiDiscrete", "MultiBinary"):
                raise NeurolabError(
                    f"observations in a {type(part).__name__} space are not supported. They must be"
                    " Box, Discrete, MultiDiscrete or MultiBinary, or a Tuple or Dict of those."
                )
        self.size = int(self._gymnasium.spaces.flatdim(space))
        check_size(self.size, "observations", space)
        self._is_box = is_space(space, "Box")
        self._middle, self._scale = np.zeros(self.size), np.ones(self.size)
        if self._is_box and scales:
            low, high = np.array([space.low, space.high], float).reshape(2, -1).clip(-1e30, 1e30)
            has_bounds = (low < high) & (high - low < _WIDEST_RANGE)
            self._middle[has_bounds] = (low + high)[has_bounds] / 2
            reach = (high - low)[has_bounds] / 2
            self._scale[has_bounds] = reach.clip(_LEAST_REACH, _MOST_REACH) / reach
        self._is_centred, self._is_scaled = self._middle.any(), (self._scale != 1).any()
        self._is_short = self._is_box and self.size <= _MOST_IN_A_LIST and not self._is_centred
        self._scale_list = self._scale.tolist() if self._is_scaled else None

    def senses(self, observation: Any) -> np.ndarray:
        if not self._is_box:
            return self._gymnasium.spaces.flatten(self._space, observation)
        # NumPy is slow to subtract arrays of two types, so the types are made equal first.
        senses = np.asarray(observation, float).ravel()
        if self._is_centred:
            senses = senses - self._middle
        return senses * self._scale if self._is_scaled else senses

    def check(self, observation: Any) -> None:
        """Raise an error if an observation has another size than its space declares."""
        if self._is_box and np.size(observation) != self.size:
            raise NeurolabError(
                f"the environment gave an observation of {np.size(observation):,} numbers, but its"
                f" observation_space has {self.size:,}"
            )

    def quick_senses(self, observation: Any) -> np.ndarray | list[float]:
        """Return the same numbers as `senses`, as a list where that is quicker than NumPy."""
        if self._is_short and type(observation) is np.ndarray and observation.ndim == 1:
            numbers = observation.tolist()
            return list(map(mul, numbers, self._scale_list)) if self._scale_list else numbers
        return self.senses(observation)

    def listing(self) -> tuple[Listing, int]:
        """Return exportable code that converts an observation to senses, and its input count."""
        if self._is_box:
            text = "senses[i] = (inputs[i] - MIDDLES[i]) * SCALES[i]"
            step = Assignment(text, (self.size,), "Scale the observation, as in evolution.")
            constants = {"MIDDLES": self._middle, "SCALES": self._scale}
            return Listing(constants, steps=[step]), self.size
        steps, place, sensor = [], 0, 0
        for _, part in self.parts:
            if is_space(part, "Box", "MultiBinary"):
                count = int(np.prod(part.shape))
                steps.append(Assignment(f"senses[{sensor} + i] = inputs[{place} + i]", (count,)))
                place, sensor = place + count, sensor + count
                continue
            counts = np.ravel(part.n if is_space(part, "Discrete") else part.nvec).tolist()
            for count, first in zip(counts, np.ravel(part.start).tolist(), strict=True):
                text = f"senses[{sensor} + i] = (inputs[{place}] == {first} + i)"
                steps.append(
                    Assignment(text, (count,), "Each choice has a sensor, which is 0 or 1.")
                )
                place, sensor = place + 1, sensor + count
        return Listing(steps=steps), place


def _parts_of(space: Any, keys: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any]]:
    if is_space(space, "Dict", "Tuple"):
        for key, part in space.items() if is_space(space, "Dict") else enumerate(space):
            yield from _parts_of(part, (*keys, key))
    else:
        yield keys, space


def is_space(space: Any, *kinds: str) -> bool:
    spaces = import_extra("gymnasium", "gymnasium").spaces
    return any(isinstance(space, getattr(spaces, kind)) for kind in kinds)


def check_size(size: int, role: str, space: Any) -> None:
    if size > MAX_PORTS:
        raise NeurolabError(
            f"{role} in this {type(space).__name__} space are {size:,} numbers, and a brain takes"
            f" at most {MAX_PORTS:,}"
        )

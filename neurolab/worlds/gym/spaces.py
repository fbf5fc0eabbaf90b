"""Gymnasium's spaces as a brain's sensors and actuators."""

from collections.abc import Iterator
from operator import mul
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError, import_extra
from neurolab.core.listing import Adapter, Assignment, Listing, zeros
from neurolab.core.ports import numbered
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
            if not _is(part, "Box", "Discrete", "MultiDiscrete", "MultiBinary"):
                raise NeurolabError(
                    f"observations in a {type(part).__name__} space are not supported. They must be"
                    " Box, Discrete, MultiDiscrete or MultiBinary, or a Tuple or Dict of those."
                )
        self.size = int(self._gymnasium.spaces.flatdim(space))
        _check_size(self.size, "observations", space)
        self._is_box = _is(space, "Box")
        self._middle, self._scale = np.zeros(self.size), np.ones(self.size)
        if self._is_box and scales:
            low, high = np.array([space.low, space.high], float).reshape(2, -1).clip(-1e30, 1e30)
            has_bounds = (low < high) & (high - low < _WIDEST_RANGE)
            self._middle[has_bounds] = (low + high)[has_bounds] / 2
            reach = (high - low)[has_bounds] / 2
            self._scale[has_bounds] = reach.clip(_LEAST_REACH, _MOST_REACH) / reach
        self._is_centred, self._is_scaled = self._middle.any(), (self._scale != 1).any()
        is_short = self._is_box and self.size <= _MOST_IN_A_LIST and not self._is_centred
        self._scale_list = self._scale.tolist() if is_short and self._is_scaled else None

    def senses(self, observation: Any) -> np.ndarray:
        if not self._is_box:
            return self._gymnasium.spaces.flatten(self._space, observation)
        # NumPy is slow to subtract arrays of two types, so the types are made equal first.
        senses = np.asarray(observation, float).ravel()
        if self._is_centred:
            senses = senses - self._middle
        return senses * self._scale if self._is_scaled else senses

    def quick_senses(self, observation: Any) -> np.ndarray | list[float]:
        """Return the same numbers as `senses`, as a list where that is quicker than NumPy."""
        if self._scale_list and type(observation) is np.ndarray and observation.ndim == 1:
            return list(map(mul, observation.tolist(), self._scale_list))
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
            if _is(part, "Box", "MultiBinary"):
                count = int(np.prod(part.shape))
                steps.append(Assignment(f"senses[{sensor} + i] = inputs[{place} + i]", (count,)))
                place, sensor = place + count, sensor + count
                continue
            counts = np.ravel(part.n if _is(part, "Discrete") else part.nvec).tolist()
            for count, first in zip(counts, np.ravel(part.start).tolist(), strict=True):
                text = f"senses[{sensor} + i] = (inputs[{place}] == {first} + i)"
                steps.append(
                    Assignment(text, (count,), "Each choice has a sensor, which is 0 or 1.")
                )
                place, sensor = place + 1, sensor + count
        return Listing(steps=steps), place


class Actions:
    """Converts a brain's outputs to a Gymnasium action.

    The strongest output picks from a Discrete space. For a Box, 0 to 1 spans the bounds.
    """

    def __init__(self, space: Any) -> None:
        self._space, self._is_choice = space, _is(space, "Discrete")
        if self._is_choice:
            self.size, self._first = int(space.n), int(space.start)
        elif _is(space, "Box") and space.is_bounded():
            self.size, self._range = int(np.prod(space.shape)), space.high - space.low
        else:
            kind = "an unbounded Box" if _is(space, "Box") else f"a {type(space).__name__}"
            raise NeurolabError(
                f"actions in {kind} space are not supported. They must be Discrete or a bounded"
                " Box."
            )
        _check_size(self.size, "actions", space)
        self.shape = tuple(map(int, space.shape))
        self.is_whole = bool(np.issubdtype(space.dtype, np.integer))

    def action(self, outputs: np.ndarray) -> Any:
        if self._is_choice:
            return self._first + int(outputs.argmax())
        space = self._space
        shares = np.fmin(np.fmax(outputs, 0.0), 1.0).reshape(space.shape)
        return (space.low + self._range * shares).astype(space.dtype)

    def listing(self) -> Listing:
        """Return exportable code that converts a brain's outputs to a Gymnasium action."""
        each, dtype = (self.size,), self._space.dtype
        if self._is_choice:
            # The last loop runs backwards, so that the first of equals wins, as with argmax.
            last = self.size - 1
            is_strongest = f"(actions[{last} - i] == strongest[0])"
            steps = [
                Assignment(
                    "strongest[0] = actions[0]", comment="The strongest actuator is the action."
                ),
                Assignment("strongest[0] = fmax(strongest[0], actions[i])", each),
                Assignment("results[0] = 0"),
                Assignment(
                    f"results[0] += {is_strongest} * ({self._first + last} - i - results[0])", each
                ),
            ]
            return Listing(memory={"strongest": zeros(1)}, steps=steps)
        if not (self.is_whole or dtype in (np.float32, np.float64)):
            raise NeurolabError(f"exported code cannot give actions of the type {dtype}")
        constants = {
            "ACTION_LOWS": np.ravel(self._space.low).astype(float),
            "ACTION_RANGES": np.ravel(self._range).astype(float),
        }
        total = "ACTION_LOWS[i] + results[i]"
        steps = [
            Assignment(
                "results[i] = ACTION_RANGES[i] * fmin(fmax(actions[i], 0), 1)",
                each,
                "Spread each actuator's 0 to 1 across the range of its action.",
            ),
            Assignment(
                f"rounded[i] = trunc({total})" if self.is_whole else f"rounded[i] = {total}", each
            ),
            Assignment("results[i] = rounded[i]", each),
        ]
        rounded = np.zeros(self.size, float if self.is_whole else dtype)
        return Listing(constants, {"rounded": rounded}, steps)


def code_adapter(observations: Observations, actions: Actions) -> Adapter:
    """Return exportable code that converts observations to senses, and brain outputs to actions."""
    paths = tuple(keys for keys, _ in observations.parts)
    if not all(type(key) in (str, int) for keys in paths for key in keys):
        raise NeurolabError("exported code needs a Dict space's keys to be strings or integers")
    reading, inputs = observations.listing()
    return Adapter(
        numbered("observation", inputs),
        numbered("action", int(np.prod(actions.shape))),
        reading,
        actions.listing(),
        paths,
        actions.shape,
        actions.is_whole,
    )


def _parts_of(space: Any, keys: tuple[Any, ...]) -> Iterator[tuple[tuple[Any, ...], Any]]:
    if _is(space, "Dict", "Tuple"):
        for key, part in space.items() if _is(space, "Dict") else enumerate(space):
            yield from _parts_of(part, (*keys, key))
    else:
        yield keys, space


def _is(space: Any, *kinds: str) -> bool:
    spaces = import_extra("gymnasium", "gymnasium").spaces
    return any(isinstance(space, getattr(spaces, kind)) for kind in kinds)


def _check_size(size: int, role: str, space: Any) -> None:
    if size > MAX_PORTS:
        raise NeurolabError(
            f"{role} in this {type(space).__name__} space are {size:,} numbers, and a brain takes"
            f" at most {MAX_PORTS:,}"
        )

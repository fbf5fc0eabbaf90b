"""Gymnasium's action spaces as a brain's actuators."""

from itertools import accumulate
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.listing import Adapter, Assignment, Listing, zeros
from neurolab.core.ports import numbered
from neurolab.worlds.gym.spaces import Observations, check_size, is_space

_LARGEST_WHOLE = 2**52  # a float64 holds every whole number up to this, and every difference


class Actions:
    """Converts a brain's outputs to a Gymnasium action.

    The strongest output picks from a Discrete space, and the strongest of each group from a
    MultiDiscrete one. For a Box, 0 to 1 spans the bounds, and each whole number gets an equal
    share. A MultiBinary space is a Box of 0s and 1s.

    Args:
        is_first_edition: Map a Box as the first release did, for the brains that it evolved. It
            rounded whole numbers towards zero, and let a range overflow the space's own type.
    """

    def __init__(self, space: Any, is_first_edition: bool = False) -> None:
        self._is_choice, self._dtype = is_space(space, "Discrete"), space.dtype
        self._groups: list[tuple[int, int, int]] = []  # first and last actuator + 1, least value
        if self._is_choice or is_space(space, "MultiDiscrete"):
            counts = np.ravel(space.n if self._is_choice else space.nvec).tolist()
            ends, firsts = list(accumulate(counts)), np.ravel(space.start).tolist()
            self._groups = list(zip([0, *ends[:-1]], ends, firsts, strict=True))
            self.size, self._first = ends[-1], firsts[0]
        elif is_space(space, "MultiBinary") or (is_space(space, "Box") and space.is_bounded()):
            self.size = int(np.prod(space.shape))
        else:
            kind = "an unbounded Box" if is_space(space, "Box") else f"a {type(space).__name__}"
            raise NeurolabError(
                f"actions in {kind} space are not supported. They must be Discrete, MultiDiscrete,"
                " MultiBinary or a bounded Box."
            )
        check_size(self.size, "actions", space)
        self.shape = tuple(map(int, space.shape))
        self.is_whole = space.dtype.kind in "biu"
        if not self._groups:
            self._read_bounds(space, is_first_edition)

    def action(self, outputs: np.ndarray) -> Any:
        if self._is_choice:
            return self._first + int(outputs.argmax())
        if self._groups:
            chosen = [first + outputs[begin:end].argmax() for begin, end, first in self._groups]
            return np.array(chosen, self._dtype).reshape(self.shape)
        offsets = self._range * np.fmin(np.fmax(outputs, 0.0), 1.0)
        if self._has_equal_shares:
            offsets = np.fmin(np.trunc(offsets), self._range - 1)
        return (self._low + offsets).astype(self._dtype).reshape(self.shape)

    def listing(self) -> Listing:
        """Return exportable code that converts a brain's outputs to a Gymnasium action."""
        if self._groups:
            choices = [_choosing(place, *group) for place, group in enumerate(self._groups)]
            steps = [step for choice in choices for step in choice]
            return Listing(memory={"strongest": zeros(1)}, steps=steps)
        each, dtype = (self.size,), self._dtype
        if not (self.is_whole or dtype in (np.float32, np.float64)):
            raise NeurolabError(f"exported code cannot give actions of the type {dtype}")
        steps = [
            Assignment(
                "results[i] = ACTION_RANGES[i] * fmin(fmax(actions[i], 0), 1)",
                each,
                "Spread each actuator's 0 to 1 across the range of its action.",
            )
        ]
        if self._has_equal_shares:
            text = "results[i] = fmin(trunc(results[i]), ACTION_RANGES[i] - 1)"
            steps.append(Assignment(text, each, "Each whole number gets an equal share."))
        total = "ACTION_LOWS[i] + results[i]"
        steps += [
            Assignment(
                f"rounded[i] = trunc({total})" if self.is_whole else f"rounded[i] = {total}", each
            ),
            Assignment("results[i] = rounded[i]", each),
        ]
        rounded = np.zeros(self.size, float if self.is_whole else dtype)
        constants = {"ACTION_LOWS": self._low, "ACTION_RANGES": self._range}
        return Listing(constants, {"rounded": rounded}, steps)

    def _read_bounds(self, space: Any, is_first_edition: bool) -> None:
        is_box = is_space(space, "Box")
        low, high = (space.low, space.high) if is_box else (np.zeros(self.size), np.ones(self.size))
        self._low = np.ravel(low).astype(float)
        self._has_equal_shares = self.is_whole and not (is_first_edition and is_box)
        if is_first_edition and is_box:
            self._range = np.ravel(high - low).astype(float)
            return
        high = np.ravel(high).astype(float)
        if self.is_whole and np.abs([self._low, high]).max() > _LARGEST_WHOLE:
            raise NeurolabError("actions in a Box of whole numbers must lie within ±2⁵²")
        self._range = high - self._low + self._has_equal_shares


def _choosing(place: int, begin: int, end: int, first: int) -> list[Assignment]:
    """Return the steps that put the choice of the strongest of some actuators in one result."""
    # The last loop runs backwards, so that the first of equals wins, as with argmax.
    each, result, highest = (end - begin,), f"results[{place}]", first + end - begin - 1
    is_strongest = f"(actions[{end - 1} - i] == strongest[0])"
    actuator = f"actions[{begin} + i]" if begin else "actions[i]"
    return [
        Assignment(
            f"strongest[0] = actions[{begin}]", comment="The strongest actuator is the action."
        ),
        Assignment(f"strongest[0] = fmax(strongest[0], {actuator})", each),
        Assignment(f"{result} = 0"),
        Assignment(f"{result} += {is_strongest} * ({highest} - i - {result})", each),
    ]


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

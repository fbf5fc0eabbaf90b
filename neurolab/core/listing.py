"""A brain's computation as arrays and loops, which can be written out as Python or as C."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

FIRST_WORDS = "A brain exported by neurolab."  # every file of exported code begins with these


@dataclass(frozen=True)
class Assignment:
    """One assignment to an array's element, in a loop over i, and perhaps one over j within it.

    It may call fused(a, b, c), which is a * b + c, and exponential, sigmoid, hyperbolic_tangent,
    fmin, fmax and trunc. Any other arithmetic on float32 numbers takes one operation a step, so
    that it is rounded as in a kernel.
    """

    text: str
    loops: tuple[int, ...] = ()  # how far i and j count
    comment: str = ""  # never a user's text
    only_if: str = ""  # a comparison that must hold for the step to be taken


@dataclass(frozen=True, eq=False)
class Listing:
    """A brain's step as assignments to arrays, from which Python or C code is exported.

    It includes the float32 or float64 arrays that the assignments use.
    """

    constants: dict[str, np.ndarray] = field(default_factory=dict)  # vectors and matrices
    memory: dict[str, np.ndarray] = field(default_factory=dict)  # vectors, as an episode begins
    steps: list[Assignment] = field(default_factory=list)
    activity: str = ""  # the name of the vector that holds every neuron's output, if there is one

    def __add__(self, later: Self) -> "Listing":
        return Listing(
            self.constants | later.constants,
            self.memory | later.memory,
            self.steps + later.steps,
            self.activity or later.activity,
        )


@dataclass(frozen=True, eq=False)
class Adapter:
    """The code that joins a brain to an environment which has observations and actions of its own.

    Attributes:
        inputs, outputs: A name for each number of a flattened observation, and of an action.
        reading: Fills `senses` from `inputs`.
        acting: Fills `results` from `actions`.
        observation_parts: For each part of an observation in turn, the keys that lead to it
            through dicts and tuples.
        action_shape: The shape of an action, which is empty if it is a single number.
        action_is_whole: Whether an action consists of integers.
    """

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    reading: Listing
    acting: Listing
    observation_parts: tuple[tuple[str | int, ...], ...]
    action_shape: tuple[int, ...]
    action_is_whole: bool


def zeros(count: int) -> np.ndarray:
    return np.zeros(count, np.float32)


def weighing(out: str, weights: str, inputs: str, shape: tuple[int, ...]) -> Assignment:
    """Return the step `out += weights @ inputs`, summed in the same order as the kernels."""
    return Assignment(f"{out}[i] = fused({weights}[i][j], {inputs}[j], {out}[i])", shape)

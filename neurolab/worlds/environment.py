"""The interface of a world that is stepped as a Python object, one episode at a time."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext

import numpy as np

from neurolab.core.chance import ChanceAtStartError
from neurolab.core.state_changes import StateChange


class Environment(ABC):
    """A running simulation of a `SteppedWorld`, in which episodes are played one after another."""

    # Whether it may draw from `random` or `np.random`, which a worker then seeds for each episode.
    uses_shared_generators = True

    @abstractmethod
    def reset(self, start: np.ndarray, genes: np.ndarray) -> None:
        """Begin an episode from one row of the world's `starts`, for the brain with those genes."""

    def without_chance(self, start: np.ndarray, genes: np.ndarray) -> AbstractContextManager[None]:
        """Begin an episode as `reset` does, to be played inside the returned context.

        Raises ChanceError if that episode might go another way with another seed.
        """
        raise ChanceAtStartError

    def in_worker(self) -> AbstractContextManager[None]:
        """Return a context for episodes that are played in a worker process's main thread."""
        return nullcontext()

    @abstractmethod
    def sense(self) -> np.ndarray | Sequence[float]:
        """Return a number for each sensor."""

    @abstractmethod
    def step(self, actions: np.ndarray) -> bool:
        """Apply the actions for one step, and return True if the episode has ended."""

    @abstractmethod
    def score(self) -> Mapping[str, float]:
        """Return the episode's value for each of the world's `result_names`."""

    def score_agents(self) -> Sequence[Mapping[str, float]]:
        """Return each agent's results, in a world with several. `score` is then not called.

        In such a world, `sense` returns a row for each agent, and `step` is given one.
        """
        raise NotImplementedError

    def state(self) -> np.ndarray:
        """Return a number for each of the world's `state_names`."""
        return np.empty(0)

    def change(self, change: StateChange) -> None:
        """Set a state variable during an episode. Only worlds with `changeable_state` need this."""
        raise NotImplementedError

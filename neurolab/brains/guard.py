"""What the engine must do around the kernels of a brain that runs a user's code."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from neurolab.core.trajectory import Trajectory


class Guard(ABC):
    """Readies a network's kernels for each call, and reports a mistake that they meet.

    It uses only the last numbers of `sizes`, so a network that wraps another may put its own first.
    """

    @abstractmethod
    def ready(self, sizes: np.ndarray) -> np.ndarray:
        """Return a copy of `sizes` with which the kernels can run. Raise if the code may not."""

    @abstractmethod
    def check(self, sizes: np.ndarray) -> None:
        """Raise the error that the code met while the kernels ran with that copy, if it met one."""

    @abstractmethod
    def compare_with_python(self, genes: np.ndarray, trajectories: Sequence[Trajectory]) -> None:
        """Take the neurons through these episodes both ways. If they differ, stop compiling."""

    @property
    @abstractmethod
    def has_differed(self) -> bool:
        """Whether a comparison has failed in this process, which other processes cannot know."""

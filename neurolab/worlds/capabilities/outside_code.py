"""Optional interfaces of worlds that work with outside code: Gymnasium's, or a user's."""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from neurolab.core.listing import Adapter
from neurolab.core.trajectory import Trajectory
from neurolab.usercode.carried import Consented, UserCode
from neurolab.worlds.capabilities.base import Capability

Controller = Callable[[np.ndarray], np.ndarray]  # from one step's readings to its actions


class HasCounterpart(Capability):
    """An interface for worlds whose brains can also be tried in a similar Gymnasium environment.

    That environment is called the world's counterpart.
    """

    why_not = "has no counterpart in Gymnasium: only a lander can fly in LunarLander-v3"

    counterpart_id: ClassVar[str]
    counterpart_options: ClassVar[Mapping[str, Any]]  # for `gymnasium.make`

    @abstractmethod
    def check_counterpart(self, env: Any) -> None:
        """Raise NeurolabError if `env` is not the Gymnasium environment that matches this world."""

    @abstractmethod
    def counterpart_adapter(self, brain: Controller) -> Controller:
        """Wrap a brain so that it can play one episode of the matching Gymnasium environment."""


class HasSpaces(Capability):
    """An interface for worlds that wrap a Gymnasium environment, used when exporting a brain.

    Such a world converts observations to a brain's senses, and the brain's outputs to actions.
    """

    why_not = "is not a Gymnasium environment"

    @abstractmethod
    def code_adapter(self, env: Any = None) -> Adapter:
        """Return the observation and action conversions to include in a brain's exported code.

        If `env` is None, a new environment is made in order to read its spaces.
        """


class NeedsConsent(Capability, Consented):
    """An interface for worlds whose files can name code, which runs only if the user agrees."""

    why_not = "runs no code from outside neurolab"


class ImportsModule(NeedsConsent):
    """An interface for worlds that may need a Python module which is already on this computer."""

    why_not = "imports no module"

    @property
    @abstractmethod
    def module_to_agree_to(self) -> str:
        """The name and place of a module that awaits the user's agreement, or an empty string."""


class Programmed(NeedsConsent, UserCode):
    """An interface for worlds that are made of a user's own Python code.

    The code can be read and replaced, and it runs only once the user has agreed to that.
    """

    why_not = "is not written in a file of your own"

    @property
    def design_sha256(self) -> str:
        """The hash of its code and data. For a world of one file, it is that file's hash."""
        return self.source_files.sha256

    @abstractmethod
    def compare_with_python(self, trajectories: Sequence[Trajectory]) -> None:
        """Play these compiled episodes again as Python. If any differs, stop compiling it."""

    @abstractmethod
    def with_code_of(self, other: "Programmed") -> "Programmed":
        """Return `other`, a new version of the code, with the user's settings carried over.

        Only the settings that differ from this world's defaults are carried over.
        """

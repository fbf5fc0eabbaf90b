"""The world of `GATrainer`, in which a Python function gives the fitness."""

from collections.abc import Callable, Mapping
from typing import ClassVar

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.ports import Ports, numbered
from neurolab.core.settings import MAX_PORTS, Settings, setting
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.base import Purpose, SteppedWorld
from neurolab.worlds.capabilities import Task
from neurolab.worlds.environment import Environment
from neurolab.worlds.plain_scenes import notice


class FunctionWeights(Settings):
    """The function's answer is the whole fitness."""

    answer: float = 1.0


class FunctionEnvironment(Environment):
    """An episode of no steps, which a function of the genes scores."""

    def __init__(self, function: Callable[[np.ndarray], float]) -> None:
        self._function = function

    def reset(self, start: np.ndarray, genes: np.ndarray) -> None:
        self._genes = genes

    def sense(self) -> np.ndarray:
        raise NeurolabError("a fitness function has no episodes to play")

    def step(self, actions: np.ndarray) -> bool:
        return True

    def score(self) -> Mapping[str, float]:
        return {"answer": self._function(self._genes), "scored": 1.0}


class PythonFunction(SteppedWorld, Task):
    """A network's shape, in a run that a Python function scored. No file holds the function."""

    kind = "function"
    title = "Python function"
    version = 1
    is_offered = False
    fitness_weights = FunctionWeights
    success = "scored"
    episodes: ClassVar[int] = 1  # type: ignore[misc]
    steps: ClassVar[int] = 0  # type: ignore[misc]

    inputs: int = setting(1, "Of the network.", 1, MAX_PORTS)
    outputs: int = setting(1, "Of the network.", 1, MAX_PORTS)
    are_classes: bool = setting(False, "Whether the outputs are the chances of classes.")

    @property
    def ports(self) -> Ports:
        sensors, actuators = numbered("x", self.inputs), numbered("y", self.outputs)
        return Ports(sensors, actuators, 0.0, has_time=False, are_classes=self.are_classes)

    @property
    def result_names(self) -> tuple[str, ...]:
        return "answer", "scored"

    @property
    def why_not_runnable(self) -> str:
        return (
            "this network was scored by a Python function, which no file holds. To go on with its"
            " run, use GATrainer.load in Python, and hand the function in again."
        )

    @property
    def validates_on_training(self) -> bool:
        return True

    def environment(self) -> Environment:
        raise NeurolabError(self.why_not_runnable)

    def starts(self, key: int, count: int) -> np.ndarray:
        return np.zeros((1, 1))

    def fixed_starts(self, purpose: Purpose) -> np.ndarray:
        return self.starts(0, 1)

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return notice(self.why_not_runnable)

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        return Outcome("Scored in Python", True)

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        return "was scored by a Python function"

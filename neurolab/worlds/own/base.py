"""The class that a user's world inherits from."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from pydantic.fields import FieldInfo

from neurolab.core.seeding import normal_at, uniform_at_python
from neurolab.core.shapes import Shape


class Random:
    """A world's `self.random`. Its numbers follow from the episode's seed, compiled or not."""

    def __init__(self, seed: int) -> None:
        self._seed, self._draws = seed, 0
        self._chances = 0  # the draws that could have given another number

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        """A number between `low` and `high`, all equally likely."""
        self._chances += _may_differ(low, high)
        return low + (high - low) * self._next()

    def normal(self, mean: float = 0.0, deviation: float = 1.0) -> float:
        """A number from the bell curve, cut off at 3.7 deviations."""
        self._chances += _may_differ(deviation, 0)
        return mean + deviation * normal_at(self._next())

    def _next(self) -> float:
        self._draws += 1
        return uniform_at_python(self._seed, self._draws)


def _may_differ(one: Any, other: Any) -> bool:
    """Compare two numbers. Arrays, which an uncompiled world may pass, are taken to differ."""
    return (one == other) is not True


class World:
    """The base class of a world of your own.

    An episode is `start`; then `sense`, the brain and `step`, until `done` or `steps`; then
    `score`.

    Attributes:
        sensors, actuators: Their names.
        title: By default, the class's name.
        time_step: The seconds of one step. By default, 0.05.
        steps: The most steps of an episode. By default, 200.
        episodes: How many score each brain in each generation. By default, 16.
        success: The name of the measure that is true where an episode went well.
        compiled: Set it to False to run as ordinary Python, with any library.
        done: Set it to True to end the episode.
        random: The episode's `Random`.

    Args:
        seed: Chooses what `self.random` draws.
        settings: Other values for the settings that the class declares.

    Example:
        class Thermostat(neurolab.World):
            sensors = ("too_warm",)
            actuators = ("heater",)

            def start(self):
                self.degrees = self.random.uniform(15, 25)

            def sense(self):
                return self.degrees - 20

            def step(self, heater):
                self.degrees += (5 * heater - 2) * self.time_step

            def score(self):
                return -abs(self.degrees - 20)
    """

    title: ClassVar[str] = ""
    sensors: ClassVar[Sequence[str]] = ()
    actuators: ClassVar[Sequence[str]] = ()
    time_step: ClassVar[float] = 0.05
    steps: int = 200
    episodes: int = 16
    success: ClassVar[str] = ""
    compiled: ClassVar[bool] = True

    done = False
    random: Random
    _declared: ClassVar[dict[str, FieldInfo]] = {}

    def __init_subclass__(cls) -> None:
        own = {name: each for name, each in vars(cls).items() if isinstance(each, FieldInfo)}
        cls._declared = cls._declared | own
        for name, field in own.items():
            setattr(cls, name, field.default)

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        self.random = Random(seed)
        vars(self).update(settings)

    def start(self) -> None:
        """Set the state: numbers, truth values, and arrays of fixed size."""
        raise NotImplementedError

    def sense(self) -> Sequence[float] | float:
        """A number for each sensor, best kept near ±1."""
        raise NotImplementedError

    def step(self, *actions: float) -> None:
        """Move on by `time_step`, given each actuator from 0 to 1. Set `done` to end early."""
        raise NotImplementedError

    def score(self) -> Mapping[str, float] | float:
        """The fitness, or a dict of "fitness" and further measures."""
        raise NotImplementedError

    def draw(self) -> Sequence[Shape] | None:
        """A list of `neurolab.shapes`. Without it, the window plots the state."""
        return None

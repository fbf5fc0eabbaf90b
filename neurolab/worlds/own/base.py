"""The class that a user's world inherits from."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from neurolab.core.shapes import Shape
from neurolab.usercode.base import UserClass
from neurolab.usercode.randomness import Random


class World(UserClass):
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
        trials: Optional. A list of dicts, such as [{"size": 20}, {"size": 30}]. Each generation
            plays every trial `episodes` times, which is then once by default.
        test_trials: Optional. Trials that test the champion, and are never bred on.
        combine: How the trials' scores make the fitness: "mean" (the default), "min" or "product".
        trial: The dict of the trial that this episode plays, if the world lists `trials`.
        agents: Optional. A name for each of several agents, such as ("hunter", "prey", "prey").
            Agents of one name share a genome. The methods are then `sense(self, agent)`,
            `step(self, actions)` and `score(self, agent)`, where `agent` counts from 0 and
            `actions[agent]` has a number for each actuator. An optional `scripted(self, agent)`
            returns the actions of a scripted player, against which progress is measured.
        self_play: Optional. If it is True, one population plays every name in `agents`.
        compiled: Set it to False to run as ordinary Python even where it could be compiled.
        done: Set it to True to end the episode.
        random: The episode's random numbers: `random`, `uniform`, `normal`, `randint`, `choice`
            and `shuffle`. The modules `random` and `np.random` draw from the same seed.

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
    # No values are given here, since a world may use these names for its own state.
    trial: Any
    agents: Any

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        self.random = Random(seed)
        vars(self).update(settings)

    def start(self) -> None:
        """Set all of the state afresh."""
        raise NotImplementedError

    def sense(self) -> Sequence[float] | float:
        """Return a number for each sensor, best kept near ±1."""
        raise NotImplementedError

    def step(self, *actions: float) -> None:
        """Move on by `time_step`, given each actuator from 0 to 1. Set `done` to end early."""
        raise NotImplementedError

    def score(self) -> Mapping[str, float] | float:
        """Return the fitness, or a dict of "fitness" and further measures."""
        raise NotImplementedError

    def draw(self) -> Sequence[Shape] | None:
        """Return a list of `neurolab.shapes`. Without this method, the window plots the state."""
        return None

"""Walking, on one leg as in Beer, Chiel and Gallagher (1999), or on six."""

import math
from collections.abc import Mapping
from typing import ClassVar, Literal

import numpy as np

from neurolab.core.measures import Measure
from neurolab.core.ports import UNITLESS, Ports
from neurolab.core.seeding import uniform
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import Dots, Line, Outcome, Polygon, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.base import CompiledWorld, Mechanics, Purpose, episodes_setting, steps_setting
from neurolab.worlds.capabilities import Headline, Miniature, Phased, Task
from neurolab.worlds.walker import drawing, leg, six_legs
from neurolab.worlds.walker.leg import BEST_SPEED, LEG_LENGTH, MOST_ANGLE, Muscles
from neurolab.worlds.walker.six_legs import LEGS, of_each_leg

_SENSOR_HELP = "Whether a leg feels its angle. An unreliable sensor works in every other episode."
_SPEEDS = (Measure("speed", "speed"), Measure("long_run_speed", "long-run speed"))


class WalkerWeights(Settings):
    """The terms of a walker's fitness."""

    speed: float = setting(1.0, "Reward for the mean speed over the trial.", -100, 100)
    long_run_speed: float = setting(
        0.0, "Reward for the speed over whole strides, which one step does not earn.", -100, 100
    )


class HexapodWeights(WalkerWeights):
    """The terms of a six-legged walker's fitness."""

    upright: float = setting(0.0, "Reward for the share of the time that it stands.", -100, 100)


class Legged(CompiledWorld, Task, Phased, Miniature):
    """The base class of the one-legged and six-legged walkers."""

    success = "walking"
    first_success = "Keeps walking"
    phased_part = "leg"
    phase_names = ("swing", "stance")
    replay_speed = 200.0
    longest_replay = 10_000
    default_plot_sensors = (0, 0)

    steps: int = steps_setting(2200)
    time_step: float = setting(0.1, "Of Euler's method, for body and brain.", 0.001, 1, rare=True)
    sensor: Literal["off", "on", "unreliable"] = setting("off", _SENSOR_HELP)

    def phases(self, trajectory: Trajectory) -> np.ndarray:
        """Return the first leg's phase in each frame."""
        return (trajectory.actions[:, 0] > 0.5).astype(int)

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        if results["walking"]:
            return Outcome(f"Walks at {results['long_run_speed']:.3f}", True)
        distance = results["speed"] * self._duration
        return Outcome(f"No steady walk: went {distance:z.1f}", False)

    def miniature_scenery(self) -> Scene:
        return drawing.miniature_scenery()

    @property
    def _duration(self) -> float:
        return self.steps * self.time_step

    def _feels(self, count: int) -> np.ndarray:
        return np.resize({"off": [0], "on": [1], "unreliable": [1, 0]}[self.sensor], count)


class Walker(Legged):
    """Walk as far as possible on one leg. The body stops whenever the foot is up."""

    kind = "walker"
    title = "Walker"
    version = 1
    mechanics = Mechanics(
        leg.Constants, leg.OneLegged, leg.Results, leg.sense, leg.advance, leg.score
    )
    fitness_weights = WalkerWeights
    measures = _SPEEDS
    episodes: ClassVar[int] = 1  # type: ignore[misc]  # none are drawn

    @property
    def ports(self) -> Ports:
        return Ports(("angle",), Muscles.names, self.time_step, time_unit=UNITLESS)

    @property
    def validates_on_training(self) -> bool:
        return True

    def starts(self, key: int, count: int) -> np.ndarray:
        """Return identical starts, with the leg fully forward."""
        lead, depth = LEG_LENGTH / 2, LEG_LENGTH * math.sqrt(0.75)
        return self.new_states(
            count, feels=self._feels(count), angle=MOST_ANGLE, lead=lead, depth=depth
        )

    def fixed_starts(self, purpose: Purpose) -> np.ndarray | None:
        return self.starts(0, 2 if self.sensor == "unreliable" else 1)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        basis = self.tested_in(episodes, "trial")
        return Headline(f"Speed {scores['speed']:z.2f}", basis)

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        trials = "its one training trial"
        if episodes > 1:
            trials = "its two training trials, with and without the sensor"
        return (
            f"has a speed of {measures['speed']:.4f} in {trials}, and of"
            f" {measures['long_run_speed']:.4f} over whole strides (the optimum is {BEST_SPEED})"
        )

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return drawing.one_leg(trajectory, frame, ghosts, self.time_step)

    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        return drawing.one_leg_miniatures(everyone.at(frame), BEST_SPEED * self._duration)


class Hexapod(Legged):
    """Walk on six of Beer's legs without falling over. This body is our own model, and not his."""

    kind = "hexapod"
    title = "Six-legged walker"
    version = 1
    mechanics = Mechanics(
        leg.Constants,
        six_legs.SixLegged,
        six_legs.GaitResults,
        six_legs.sense,
        six_legs.advance,
        six_legs.score,
    )
    fitness_weights = HexapodWeights
    measures = (*_SPEEDS, Measure("upright", "share of the time upright"))
    default_plot_sensors = (0, 3)

    episodes: int = episodes_setting(4)
    sensor: Literal["off", "on", "unreliable"] = setting("on", _SENSOR_HELP)

    @property
    def ports(self) -> Ports:
        muscles = tuple(f"{name} {muscle}" for name in LEGS for muscle in Muscles.names)
        links = [(place, (place + 3) % 6, "across") for place in range(6)]
        for front in (0, 1, 3, 4):
            links += [(front, front + 1, "backward"), (front + 1, front, "forward")]
        angles = tuple(f"{name} angle" for name in LEGS)
        return Ports(
            angles, muscles, self.time_step, parts=LEGS, links=tuple(links), time_unit=UNITLESS
        )

    def starts(self, key: int, count: int) -> np.ndarray:
        """Draw starts with each leg at a random angle within its range."""
        angles = MOST_ANGLE * (2 * uniform(key, count, 6).T - 1)
        # A series, because the last bits of a library's sine differ between machines.
        square = angles * angles
        sines = angles * (1 - square / 6 * (1 - square / 20 * (1 - square / 42)))
        poses = {
            "angle": angles,
            "lead": LEG_LENGTH * sines,
            "depth": LEG_LENGTH * np.sqrt(1 - sines * sines),
        }
        rows = {
            name: values
            for quantity, each in poses.items()
            for name, values in zip(of_each_leg(quantity), each, strict=True)
        }
        return self.new_states(count, feels=self._feels(count), **rows)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        return Headline(f"Speed {scores['speed']:z.2f}", self.tested_in(episodes, "start", "from"))

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        return (
            f"has a speed of {measures['speed']:.3f}, and stands {measures['upright']:.1%} of the"
            f" time, from {episodes:,} unseen starts"
        )

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return drawing.six_legs(trajectory, frame, ghosts, self.time_step)

    def miniatures(self, everyone: Ghosts, frame: int) -> list[Line | Polygon | Dots]:
        return drawing.six_leg_miniatures(everyone.at(frame), drawing.BRISK_GAIT * self._duration)

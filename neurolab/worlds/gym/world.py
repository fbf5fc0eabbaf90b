"""A Gymnasium environment as a world."""

import math
import os
from collections.abc import Callable, Mapping
from contextlib import closing
from typing import Any, ClassVar, Self

import numpy as np
from pydantic import Field

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.film import Film
from neurolab.core.listing import Adapter
from neurolab.core.measures import Measure
from neurolab.core.ports import Ports
from neurolab.core.rounding import rounded
from neurolab.core.seeding import uniform
from neurolab.core.settings import MAX_EPISODES, MAX_PORTS, MAX_STEPS, Settings, setting
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.base import SteppedWorld, World, steps_setting
from neurolab.worlds.capabilities import Filmed, HasSpaces, Headline, Task
from neurolab.worlds.environment import Environment
from neurolab.worlds.gym.environment import GymEnvironment, OwnEnvironment
from neurolab.worlds.gym.registry import make_env, registration_of, spec_of
from neurolab.worlds.gym.spaces import Actions, Observations
from neurolab.worlds.plain_scenes import plot_over_time

_TIME_STEP = 0.02
_FIRST_SEED = 2**32  # far from the seeds that people choose for their own tests
_PICTURES_PER_SECOND = 25
_MOST_PICTURES = 400


class GymWeights(Settings):
    """The fitness is the sum of an episode's rewards."""

    reward: float = setting(1.0, "For the sum of an episode's rewards.", -1e6, 1e6)


class Gymnasium(SteppedWorld, Task, Filmed, HasSpaces):
    """An environment by its name, with the sizes of its spaces, so that it opens without one."""

    kind = "gymnasium"
    title = "Gymnasium environment"
    version = 1
    is_offered = False
    starts_are_seeds = True
    shows_ghosts = False
    fitness_weights = GymWeights
    measures = (Measure("reward", "reward"),)
    success = "solved"
    public_fields = ("environment_id",)
    result_names: ClassVar[tuple[str, ...]] = ("reward", "solved")
    state_names: ClassVar[tuple[str, ...]] = ("reward",)
    validates_target: ClassVar[bool] = True

    environment_id: str = ""  # empty where the environment was handed in as an object
    # These are read from the environment, so no form offers them.
    described_id: str = ""  # the ID of the environment that they were read from
    sensors: int = Field(default=1, ge=1, le=MAX_PORTS)
    actuators: int = Field(default=1, ge=1, le=MAX_PORTS)
    steps_per_second: float = Field(default=50.0, ge=1, le=1000)  # of a replay

    solved_at: float | None = setting(
        None, "The reward at which an episode counts as solved.", -1e9, 1e9, rare=True
    )
    scale_observations: bool = setting(
        True,
        "Centre observations that have bounds, and scale those to within ±1 to ±10.",
        rare=True,
    )
    reuse_environment: bool = setting(
        False,
        "Reset one copy, even of an environment that is not known to forget its last episode. It"
        " is quicker, but in some environments a run can then not be repeated.",
        rare=True,
    )
    episodes: int = setting(
        2, "Fresh starts that each individual meets in a generation.", 1, MAX_EPISODES
    )
    steps: int = steps_setting(MAX_STEPS)

    def at_double_length(self) -> World:
        raise NeurolabError("a Gymnasium environment sets its own time limit")

    def at_half_step(self) -> World:
        raise NeurolabError("a Gymnasium environment sets its own step")

    @classmethod
    def of_env(cls, env: Any, environment_id: str = "") -> Self:
        spec = env.spec
        solved_at = spec and spec.reward_threshold
        return cls.parse(
            {
                "environment_id": environment_id,
                "described_id": environment_id,
                "sensors": Observations(env.observation_space, scales=False).size,
                "actuators": Actions(env.action_space).size,
                "steps_per_second": min(max(float(env.metadata.get("render_fps") or 50), 1), 1000),
                "solved_at": None if solved_at is None else float(solved_at),
                "steps": min((spec and spec.max_episode_steps) or MAX_STEPS, MAX_STEPS),
            }
        )

    def check(self) -> None:
        if self.described_id and self.environment_id != self.described_id:
            raise NeurolabError(
                f"world.environment_id: this experiment was made for {self.described_id:.60}. For"
                f" another environment, open gymnasium:{self.environment_id:.60}"
            )

    @property
    def replay_speed(self) -> float:  # type: ignore[override]
        return self.steps_per_second

    def reads_like(self, other: World) -> bool:
        return (
            isinstance(other, Gymnasium)
            and other.scale_observations == self.scale_observations
            and super().reads_like(other)
        )

    @property
    def ports(self) -> Ports:
        sensors = tuple(f"s{i + 1}" for i in range(self.sensors))
        return Ports(sensors, tuple(f"a{i + 1}" for i in range(self.actuators)), _TIME_STEP)

    @property
    def why_not_runnable(self) -> str:
        if not self.environment_id:
            return (
                "this brain was evolved in an environment that was handed in as a Python object,"
                " which no file holds. In Python, hand it in again as `env`."
            )
        try:
            spec_of(self.environment_id)
        except NeurolabError as error:
            return str(error)
        return ""

    def environment(self) -> Environment:
        return OwnEnvironment(self)

    def code_adapter(self, env: Any = None) -> Adapter:
        if env is not None:
            return GymEnvironment.for_run(env, self).code_adapter()
        if reason := self.why_not_runnable:
            raise NeurolabError(f"the code needs the environment's spaces, but {reason}")
        with closing(make_env(self.environment_id)) as own:
            return GymEnvironment(own, self).code_adapter()

    def worker_setup(self) -> Callable[[], None] | None:
        return registration_of(self.environment_id)

    def film(self, start: np.ndarray, trajectory: Trajectory, cancel: Cancel) -> Film | None:
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", MPLBACKEND="agg")
        with closing(make_env(self.environment_id)) as plain:
            if "rgb_array" not in plain.metadata.get("render_modes", ()):
                return None
        film, last = Film(), len(trajectory) - 1
        stride = max(1, round(self.replay_speed / _PICTURES_PER_SECOND), -(-last // _MOST_PICTURES))
        with closing(make_env(self.environment_id, render_mode="rgb_array")) as env:
            environment = GymEnvironment(env, self)
            environment.reset(start, np.empty(0))
            for frame, actions in enumerate(trajectory.actions.astype(float)):
                cancel.check()
                if frame % stride == 0 or frame == last:
                    film.add(frame, env.render())
                if frame < last:
                    environment.step(actions)
            # An environment that ignores its seed has just played some other episode.
            reward = environment.score()["reward"]
        return film if math.isclose(reward, trajectory["reward"][-1], rel_tol=1e-6) else None

    def starts(self, key: int, count: int) -> np.ndarray:
        """Draw a seed for each episode."""
        return _FIRST_SEED + np.floor(uniform(key, count, 1) * 2**48)

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        senses = dict(zip(self.ports.sensors, trajectory.senses.T, strict=True))
        return plot_over_time(senses, self.timeline(trajectory).values, frame)

    def outcome(self, results: Mapping[str, float]) -> Outcome:
        is_good = self.solved_at is None or results["solved"] == 1
        return Outcome(f"Reward {results['reward']:.4g}", is_good)

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        score = f"Earns a reward of {rounded(scores['reward'])}"
        return Headline(score, self.tested_in(episodes, link="on average, in"))

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        where = f" of {self.environment_id}" if self.environment_id else ""
        return f"{self.describe_scores(measures)} over {episodes:,} unseen episodes{where}"

    def describe_scores(self, measures: Mapping[str, float]) -> str:
        return f"earns a reward of {measures['reward']:.4g}"

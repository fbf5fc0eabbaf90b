"""A Gymnasium environment as a world."""

import math
import os
from collections.abc import Callable, Mapping
from contextlib import closing
from difflib import get_close_matches
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.film import Film
from neurolab.core.listing import Adapter
from neurolab.core.measures import Measure, measure_keys
from neurolab.core.ports import Ports
from neurolab.core.rounding import rounded
from neurolab.core.seeding import uniform
from neurolab.core.settings import MAX_EPISODES, MAX_PORTS, MAX_STEPS, Settings, as_table, setting
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.worlds.base import SteppedWorld, World, steps_setting
from neurolab.worlds.capabilities import Filmed, HasSpaces, Headline, ImportsModule, Task
from neurolab.worlds.environment import Environment
from neurolab.worlds.gym import imports
from neurolab.worlds.gym.arguments import arguments_in
from neurolab.worlds.gym.environment import GymEnvironment, OwnEnvironment
from neurolab.worlds.gym.given import given_env
from neurolab.worlds.gym.registry import make_env, provider_of, registration_of, spec_of
from neurolab.worlds.gym.survey import (
    INFO_KEY,
    MOST_INFO_KEYS,
    STEPS_WITHOUT_LIMIT,
    USUAL_TIME_STEP,
    survey,
)
from neurolab.worlds.plain_scenes import plot_over_time

# The lowest seed and the number of seeds, by edition. They are far from the seeds that people
# choose for their own tests. Many environments pass theirs to a library that takes only 32 bits.
_SEEDS = {1: (2**32, 2**48), 2: (2**24, 2**31 - 2**24)}
_TARGET_MARGIN = 0.03  # past the threshold, since a run stops on its luckiest validation
_OWN_RESULTS = ("reward", "solved")
_PICTURES_PER_SECOND = 25
_MOST_PICTURES = 400


class GymWeights(Settings):
    """The fitness is the sum of an episode's rewards."""

    reward: float = setting(1.0, "For the sum of an episode's rewards.", -1e6, 1e6)


class Gymnasium(SteppedWorld, Task, Filmed, HasSpaces, ImportsModule):
    """An environment by its name, with the sizes of its spaces, so that it opens without one."""

    kind = "gymnasium"
    title = "Gymnasium environment"
    version = 1
    is_offered = False
    starts_are_seeds = True
    shows_ghosts = False
    fitness_weights = GymWeights
    success = "solved"
    public_fields = ("environment_id", "module")
    added_later = (
        *("edition", "module", "arguments", "described_arguments"),
        *("time_step", "time_limit", "info_keys", "seems_endless"),
    )
    state_names: ClassVar[tuple[str, ...]] = ("reward",)
    validates_target: ClassVar[bool] = True

    environment_id: str = ""  # empty where the environment was handed in as an object
    module: str = ""  # which registers the environment when it is imported
    # Files without an edition keep the first release's seeds, actions and time limit.
    edition: int = Field(default=1, ge=1, le=2)
    # These are read from the environment, so no form offers them.
    described_id: str = ""  # the ID of the environment that they were read from
    sensors: int = Field(default=1, ge=1, le=MAX_PORTS)
    actuators: int = Field(default=1, ge=1, le=MAX_PORTS)
    steps_per_second: float = Field(default=50.0, ge=1, le=1000)  # of a replay
    described_arguments: str = ""
    time_step: float = Field(default=USUAL_TIME_STEP, ge=1e-9, le=1e6)
    time_limit: int = Field(default=0, ge=0)  # the environment's own, or 0 if it has none
    info_keys: tuple[Annotated[str, Field(pattern=f"^{INFO_KEY}$")], ...] = Field(
        default=(), max_length=MOST_INFO_KEYS, strict=False
    )
    seems_endless: bool = False  # an episode of random actions did not end
    largest_reward: float | None = None  # of any one step in an episode of random actions

    arguments: str = setting(
        "", 'What the environment is made with, such as is_slippery = false, map_name = "8x8".'
    )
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

    def lengthened(self, factor: int) -> World:
        raise NeurolabError("a Gymnasium environment sets its own time limit")

    def at_half_step(self) -> World:
        raise NeurolabError("a Gymnasium environment sets its own step")

    @classmethod
    def of_env(
        cls, env: Any, environment_id: str = "", module: str = "", arguments: str = ""
    ) -> Self:
        """Describe an environment, and play one episode of it to learn what it reports."""
        module = module or provider_of(environment_id)
        found, solved_at = survey(env), env.spec and env.spec.reward_threshold
        return cls.parse(
            {
                "edition": 2,
                "environment_id": environment_id,
                "described_id": environment_id,
                "module": module,
                "arguments": arguments,
                "described_arguments": arguments,
                "solved_at": None if solved_at is None else float(solved_at),
                "steps": min(found["time_limit"] or STEPS_WITHOUT_LIMIT, MAX_STEPS),
                **found,
            }
        )

    @classmethod
    def parse(cls, values: Any, section: str = "world") -> Any:
        """Read the settings. New arguments are tried at once, since they may change the spaces."""
        table = as_table(values, section)
        table["arguments"] = arguments_in(table)
        for key in table.keys() - {*cls.model_fields, "version", "kind"}:
            if not get_close_matches(key, cls.model_fields):
                raise NeurolabError(
                    f"{section}.{key:.40}: no such setting. If it is an argument of the"
                    f" environment, set {section}.arguments.{key:.40}"
                )
        world = super().parse(table, section)
        if world.module:
            imports.check_module_name(world.module)
        if world.arguments == world.described_arguments:
            return world
        if not world.environment_id:
            raise NeurolabError(
                f"{section}.arguments: an environment object is already made. Pass them to its"
                " constructor."
            )
        with closing(world.make()) as env:
            found = survey(env)
        if world.edition == 1:
            found = {name: found[name] for name in ("sensors", "actuators")}
        return super().parse(table | found | {"described_arguments": world.arguments}, section)

    def make(self, **options: Any) -> Any:
        """Make a new copy of the environment that this world names."""
        return make_env(self.environment_id, self.module, self.arguments, **options)

    @property
    def target(self) -> float | None:
        """A return a little past the threshold, at which a run may stop.

        The margin shrinks where it would pass what looks like the best possible return. That is
        the largest reward at every step, or 1 for a task that is either done or not.
        """
        if (threshold := self.solved_at) is None:
            return None
        target = threshold + _TARGET_MARGIN * abs(threshold)
        largest = self.largest_reward or 0.0
        for best in (largest * self.steps, largest, 1.0):
            if threshold <= best <= target:
                target = (threshold + best) / 2
        return round(target, 6)

    @property
    def usual_target(self) -> float | None:
        return self.target if self.edition > 1 else None  # a released study keeps its runs

    @property
    def why_no_success(self) -> str:
        if self.solved_at is not None:
            return ""
        return "this environment has no reward threshold, and world.solved_at is not set"

    @property
    def lacks_own_limit(self) -> bool:
        """Whether `steps` is a limit that the environment itself does not declare."""
        return self.edition > 1 and not self.time_limit

    @property
    def limit_notice(self) -> str:
        """A sentence that reports the limit that neurolab has set, if it is likely to matter."""
        if not (self.lacks_own_limit and self.seems_endless):
            return ""
        return (
            f"This environment declares no time limit, so an episode is cut off after"
            f" {self.steps:,} steps. The setting world.steps changes that."
        )

    @property
    def result_names(self) -> tuple[str, ...]:
        """The return and its success, then the last value of each key of `info`, then the sums."""
        names = [*self.info_keys, *(f"total_{key}" for key in self.info_keys)]
        return *_OWN_RESULTS, *measure_keys(names, (*_OWN_RESULTS, "fitness"))

    @property
    def measures(self) -> tuple[Measure, ...]:  # type: ignore[override]
        names = (name for name in self.result_names if name != self.success)
        return tuple(Measure(name, name.replace("_", " ")) for name in names)

    @property
    def has_optional_measures(self) -> bool:  # type: ignore[override]
        return bool(self.info_keys)  # an episode may never report one of them

    @property
    def is_trusted(self) -> bool:
        return not self.module or imports.may_import(self.module)

    def trust(self, remember: bool = True) -> None:
        if self.module:
            imports.agree_to_import(self.module, remember)

    @property
    def module_to_agree_to(self) -> str:
        place = "" if self.is_trusted else imports.place_of(self.module)
        return place and f"{self.module} ({place})"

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
        return Ports(sensors, tuple(f"a{i + 1}" for i in range(self.actuators)), self.time_step)

    @property
    def why_not_runnable(self) -> str:
        if given_env() is not None:
            return ""
        if not self.environment_id:
            return (
                "this brain was evolved in an environment that was handed in as a Python object,"
                " which no file holds. In Python, hand it in again as `env`."
            )
        try:
            spec_of(self.environment_id, self.module)
        except NeurolabError as error:
            return str(error)
        return ""

    def environment(self) -> Environment:
        env = given_env()
        return OwnEnvironment(self) if env is None else GymEnvironment(env, self)

    def code_adapter(self, env: Any = None) -> Adapter:
        if (env := given_env() if env is None else env) is not None:
            return GymEnvironment.for_run(env, self).code_adapter()
        if reason := self.why_not_runnable:
            raise NeurolabError(f"the code needs the environment's spaces, but {reason}")
        with closing(self.make()) as own:
            return GymEnvironment(own, self).code_adapter()

    def worker_setup(self) -> Callable[[], None] | None:
        if given_env() is not None:
            return None
        return registration_of(self.environment_id, self.module)

    @property
    def films_in_this_process(self) -> bool:
        return getattr(given_env(), "render_mode", None) == "rgb_array"

    def film(self, start: np.ndarray, trajectory: Trajectory, cancel: Cancel) -> Film | None:
        if self.films_in_this_process:
            return self._film_in(given_env(), start, trajectory, cancel)
        os.environ.update(SDL_VIDEODRIVER="dummy", SDL_AUDIODRIVER="dummy", MPLBACKEND="agg")
        with closing(self.make()) as plain:
            if "rgb_array" not in plain.metadata.get("render_modes", ()):
                return None
        with closing(self.make(render_mode="rgb_array")) as env:
            return self._film_in(env, start, trajectory, cancel)

    def _film_in(
        self, env: Any, start: np.ndarray, trajectory: Trajectory, cancel: Cancel
    ) -> Film | None:
        film, last = Film(), len(trajectory) - 1
        stride = max(1, round(self.replay_speed / _PICTURES_PER_SECOND), -(-last // _MOST_PICTURES))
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
        lowest, seeds = _SEEDS[self.edition]
        return lowest + np.floor(uniform(key, count, 1) * seeds)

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
        where = f" of {self.environment_id}" if self.environment_id and given_env() is None else ""
        if self.lacks_own_limit:
            where += f", each of at most {self.steps:,} steps"
        return f"{self.describe_scores(measures)} over {episodes:,} unseen episodes{where}"

    def describe_scores(self, measures: Mapping[str, float]) -> str:
        return f"earns a reward of {measures['reward']:.4g}"

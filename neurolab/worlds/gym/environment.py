"""Plays episodes of a Gymnasium environment for the stepped evaluator."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from neurolab.core.chance import ChanceAtStartError, ChanceError, has_generator
from neurolab.core.errors import CancelledError, NeurolabError, import_extra
from neurolab.core.listing import Adapter
from neurolab.worlds.capabilities import HasSpaces
from neurolab.worlds.environment import Environment
from neurolab.worlds.gym.actions import Actions, code_adapter
from neurolab.worlds.gym.registry import is_self_contained, make_env
from neurolab.worlds.gym.spaces import Observations
from neurolab.worlds.gym.survey import as_number, layers_of, reward_number
from neurolab.worlds.gym.undecided import UndecidedGenerator


class DescribedEnvironment(Protocol):
    """The settings of a Gymnasium world that decide how its episodes are played."""

    edition: int
    sensors: int
    actuators: int
    solved_at: float | None
    scale_observations: bool
    reuse_environment: bool
    steps: int
    time_limit: int
    info_keys: tuple[str, ...]

    @property
    def result_names(self) -> tuple[str, ...]: ...

    def make(self) -> Any: ...


class GymEnvironment(Environment):
    """A Gymnasium environment, as the stepped evaluator drives it."""

    def __init__(self, env: Any, world: DescribedEnvironment) -> None:
        self._env, self._solved_at = env, world.solved_at
        self._observations = Observations(env.observation_space, world.scale_observations)
        self._actions = Actions(env.action_space, is_first_edition=world.edition == 1)
        self._info_keys, self._result_names = world.info_keys, world.result_names
        # From this step on, the environment's own time limit is ignored in favour of the world's.
        self._outlasts_from = world.time_limit if 0 < world.time_limit < world.steps else math.inf
        self._has_begun = False
        self._undecided: UndecidedGenerator | None = None
        sizes = self._observations.size, self._actions.size
        if sizes != (world.sensors, world.actuators):
            raise NeurolabError(
                f"this environment has {sizes[0]} sensors and {sizes[1]} actuators, and the brain"
                f" is for {world.sensors} and {world.actuators}"
            )

    @classmethod
    def for_run(cls, env: Any, world: Any) -> "GymEnvironment":
        if not HasSpaces.of(world):
            raise NeurolabError("env: this run was not made in a Gymnasium environment")
        return cls(make_env(env) if isinstance(env, str) else env, world)

    def code_adapter(self) -> Adapter:
        return code_adapter(self._observations, self._actions)

    def reset(self, start: np.ndarray, genes: np.ndarray) -> None:
        self._renew()
        self._begin(int(start[0]))

    @contextmanager
    def without_chance(self, start: np.ndarray, genes: np.ndarray) -> Iterator[None]:
        self._renew()
        if not hasattr(self._env, "unwrapped"):
            raise ChanceAtStartError
        if not self._has_begun:  # Gymnasium's checker breaks if the very first reset raises
            self._begin(int(start[0]))
        core, undecided = self._env.unwrapped, UndecidedGenerator()
        usual, core.np_random, self._undecided = core.np_random, undecided, undecided
        error: type[ChanceError] = ChanceAtStartError
        try:
            self._begin(seed=None)  # a seed would replace the generator
            if undecided.has_mattered or has_generator(_attributes_of(self._env)):
                raise error
            error = ChanceError
            yield
            if undecided.has_mattered or has_generator(_attributes_of(self._env)):
                raise error
        except CancelledError:
            raise
        except Exception:  # a real error is raised again when the episode has its seed
            raise error from None
        finally:
            core.np_random, self._undecided = usual, None

    def sense(self) -> np.ndarray | list[float]:
        return self._observations.quick_senses(self._observation)

    def step(self, actions: np.ndarray) -> bool:
        action = self._actions.action(actions)
        self._observation, reward, has_ended, is_cut_off, info = self._env.step(action)
        self._reward += reward if type(reward) is float else reward_number(reward)
        self._length += 1
        if self._info_keys:
            self._note(info)
        if self._undecided and self._undecided.has_mattered:
            raise ChanceError
        return bool(has_ended or (is_cut_off and self._length < self._outlasts_from))

    def score(self) -> Mapping[str, float]:
        is_solved = self._solved_at is not None and self._reward >= self._solved_at
        values = self._reward, float(is_solved), *self._latest, *self._totals
        return dict(zip(self._result_names, values, strict=True))

    def state(self) -> np.ndarray:
        return np.array([self._reward])

    def _renew(self) -> None:
        """Get the environment ready for another episode."""

    def _begin(self, seed: int | None) -> None:
        self._observation, _ = self._env.reset(seed=seed)
        self._reward, self._length, self._has_begun = 0.0, 0, True
        self._latest = [math.nan] * len(self._info_keys)
        self._totals = [0.0] * len(self._info_keys)

    def _note(self, info: Mapping[str, Any]) -> None:
        """Keep the latest value and the sum of each number in `info` that is a measure."""
        for place, key in enumerate(self._info_keys):
            number = as_number(info.get(key))
            if number is not None and math.isfinite(number):
                self._latest[place] = number
                self._totals[place] += number


def _attributes_of(env: Any) -> Iterator[object]:
    """Yield the attributes of an environment and of each wrapper around it."""
    for layer in layers_of(env):
        yield from vars(layer).values()


class OwnEnvironment(GymEnvironment):
    """The environment that a world names. Unless it can be reused, each episode gets a new copy.

    Some environments, such as BipedalWalker, keep traces of the previous episode.
    """

    def __init__(self, world: DescribedEnvironment) -> None:
        self._make, self._is_used = world.make, False
        super().__init__(world.make(), world)
        self.uses_shared_generators = not is_self_contained(self._env)
        self._is_reused = world.reuse_environment or is_self_contained(self._env)
        # The first edition never let an episode outlast the environment's own limit.
        limit = self._env.spec.max_episode_steps or math.inf
        if is_self_contained(self._env) and (world.edition > 1 or world.steps <= limit):
            self._env = self._env.unwrapped  # the evaluator keeps the time limit

    def reset(self, start: np.ndarray, genes: np.ndarray) -> None:
        if self.uses_shared_generators:
            super().reset(start, genes)
            return
        # A self-contained environment uses its seed only to build a generator, which costs as much
        # as two steps. A whole generation meets the same seeds, so their states are kept.
        self._env.unwrapped.np_random.bit_generator.state = _generator_state(int(start[0]))
        self._begin(seed=None)

    def _renew(self) -> None:
        if self._is_used and not self._is_reused:
            self._env.close()
            self._env = self._make()
        self._is_used = True


@lru_cache(1024)
def _generator_state(seed: int) -> dict[str, Any]:
    """Return the state in which Gymnasium's `reset` puts an environment's generator."""
    generator, _ = import_extra("gymnasium", "gymnasium").utils.seeding.np_random(seed)
    return generator.bit_generator.state

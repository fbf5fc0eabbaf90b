"""Plays episodes of a Gymnasium environment for the stepped evaluator."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Protocol, Self

import numpy as np

from neurolab.core.chance import ChanceAtStartError, ChanceError, has_generator
from neurolab.core.errors import CancelledError, NeurolabError
from neurolab.core.listing import Adapter
from neurolab.worlds.capabilities import HasSpaces
from neurolab.worlds.environment import Environment
from neurolab.worlds.gym.registry import is_self_contained, make_env
from neurolab.worlds.gym.spaces import Actions, Observations, code_adapter
from neurolab.worlds.gym.undecided import UndecidedGenerator


class DescribedEnvironment(Protocol):
    """The settings of a Gymnasium world that decide how its episodes are played."""

    environment_id: str
    sensors: int
    actuators: int
    solved_at: float | None
    scale_observations: bool
    reuse_environment: bool
    steps: int


class GymEnvironment(Environment):
    """A Gymnasium environment, as the stepped evaluator drives it."""

    def __init__(self, env: Any, world: DescribedEnvironment) -> None:
        self._env, self._solved_at = env, world.solved_at
        self._observations = Observations(env.observation_space, world.scale_observations)
        self._actions = Actions(env.action_space)
        self._has_begun = False
        self._undecided: UndecidedGenerator | None = None
        sizes = self._observations.size, self._actions.size
        if sizes != (world.sensors, world.actuators):
            raise NeurolabError(
                f"this environment has {sizes[0]} sensors and {sizes[1]} actuators, and the brain"
                f" is for {world.sensors} and {world.actuators}"
            )

    @classmethod
    def for_run(cls, env: Any, world: Any) -> Self:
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
        self._observation, reward, has_ended, is_cut_off, _ = self._env.step(action)
        self._reward += float(reward)
        if self._undecided and self._undecided.has_mattered:
            raise ChanceError
        return bool(has_ended or is_cut_off)

    def score(self) -> Mapping[str, float]:
        is_solved = self._solved_at is not None and self._reward >= self._solved_at
        return {"reward": self._reward, "solved": float(is_solved)}

    def state(self) -> np.ndarray:
        return np.array([self._reward])

    def _renew(self) -> None:
        """Get the environment ready for another episode."""

    def _begin(self, seed: int | None) -> None:
        self._observation, _ = self._env.reset(seed=seed)
        self._reward, self._has_begun = 0.0, True


def _attributes_of(env: Any) -> Iterator[object]:
    """Yield the attributes of an environment and of each wrapper around it."""
    yield from vars(env).values()
    if env is not env.unwrapped:
        yield from _attributes_of(env.env)


class OwnEnvironment(GymEnvironment):
    """The environment that a world names. Unless it can be reused, each episode gets a new copy.

    Some environments, such as BipedalWalker, keep traces of the previous episode.
    """

    def __init__(self, world: DescribedEnvironment) -> None:
        self._name, self._is_used = world.environment_id, False
        super().__init__(make_env(self._name), world)
        self.uses_shared_generators = not is_self_contained(self._env)
        self._is_reused = world.reuse_environment or is_self_contained(self._env)
        if is_self_contained(self._env) and world.steps <= (self._env.spec.max_episode_steps or 0):
            self._env = self._env.unwrapped  # the evaluator keeps the time limit

    def _renew(self) -> None:
        if self._is_used and not self._is_reused:
            self._env.close()
            self._env = make_env(self._name)
        self._is_used = True

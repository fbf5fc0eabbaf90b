"""Reads what a world needs to know about an environment, partly by playing one episode of it."""

import math
import random
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Real
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.seeding import key_for, uniform
from neurolab.core.settings import MAX_STEPS
from neurolab.worlds.gym.actions import Actions
from neurolab.worlds.gym.spaces import Observations

USUAL_TIME_STEP = 0.02  # for an environment that does not say
STEPS_WITHOUT_LIMIT = 1000
MOST_INFO_KEYS = 16
INFO_KEY = r"[A-Za-z][A-Za-z0-9_]{0,59}"
_MOST_SURVEYED_STEPS = 1000


def survey(env: Any) -> dict[str, Any]:
    """Return the entries of a world's table that follow from the environment and its arguments."""
    observations = Observations(env.observation_space, scales=False)
    actions, limit = Actions(env.action_space), time_limit_of(env)
    frame_rate = _positive(env.metadata.get("render_fps"))
    core = env.unwrapped
    steps = (getattr(core, "dt", None), getattr(core, "tau", None), frame_rate and 1 / frame_rate)
    return {
        "sensors": observations.size,
        "actuators": actions.size,
        "steps_per_second": min(max(frame_rate or 50.0, 1.0), 1000.0),
        "time_step": next(filter(None, map(_positive, steps)), USUAL_TIME_STEP),
        "time_limit": limit,
        **_play_at_random(
            env, observations, actions, min(limit or MAX_STEPS, _MOST_SURVEYED_STEPS)
        ),
    }


def time_limit_of(env: Any) -> int:
    """Return the step at which a `TimeLimit` wrapper cuts an episode off, or 0 if none does."""
    limits = [vars(layer).get("_max_episode_steps") for layer in layers_of(env)]
    limits.append(env.spec and env.spec.max_episode_steps)
    return min((int(limit) for limit in limits if _positive(limit, math.inf)), default=0)


def layers_of(env: Any) -> Iterator[Any]:
    """Yield each wrapper around an environment from the outside in, and then the environment."""
    yield env
    if env is not env.unwrapped:
        yield from layers_of(env.env)


def as_number(value: Any) -> float | None:
    """Return a number, or an array's one element, as a float. Return None for anything else."""
    if isinstance(value, float):
        return float(value)
    if isinstance(value, np.ndarray | np.generic):
        return float(value.item()) if value.size == 1 and value.dtype.kind in "biuf" else None
    return float(value) if isinstance(value, Real) else None


def reward_number(reward: Any) -> float:
    """Return a step's reward as a float, or raise an error if it is not a single number."""
    if (number := as_number(reward)) is not None:
        return number
    try:
        (number,) = map(float, np.ravel(reward))
    except (TypeError, ValueError):
        is_vector = isinstance(reward, np.ndarray | list | tuple) and len(reward) > 1
        found = f"a vector of {len(reward)} numbers" if is_vector else f"{reward!r:.40}"
        raise NeurolabError(
            f"the environment's reward is {found}, and it must be one number. Combine its parts in"
            " a wrapper, such as gymnasium.wrappers.TransformReward."
        ) from None
    return number


@contextmanager
def _fixed_shared_generators() -> Iterator[None]:
    """Seed `random` and `np.random` for a while, so that a survey finds the same each time."""
    python_state, numpy_state = random.getstate(), np.random.get_state()
    random.seed(0)
    np.random.seed(0)
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)


@_fixed_shared_generators()
def _play_at_random(
    env: Any, observations: Observations, actions: Actions, steps: int
) -> dict[str, Any]:
    """Play one episode, and return what it shows of `info`, the rewards and the length."""
    keys: dict[str, None] = {}
    rewards, is_over = [], False
    try:
        env.reset(seed=0)
        for outputs in uniform(key_for(0, "survey"), steps, actions.size):
            observation, reward, has_ended, is_cut_off, info = env.step(actions.action(outputs))
            rewards.append(reward_number(reward))
            observations.check(observation)
            if isinstance(info, Mapping):
                keys |= {key: None for key, value in info.items() if as_number(value) is not None}
            if is_over := has_ended or is_cut_off:
                break
    except NeurolabError:
        raise
    except Exception:  # a run meets the same mistake, and reports it with its line
        return {"info_keys": (), "largest_reward": None}
    names = [key for key in keys if isinstance(key, str) and re.fullmatch(INFO_KEY, key)]
    return {
        "info_keys": tuple(names[:MOST_INFO_KEYS]),
        "seems_endless": not is_over,
        "largest_reward": max(filter(math.isfinite, rewards), default=None),
    }


def _positive(value: Any, most: float = 1e6) -> float | None:
    number = as_number(value)
    return number if number is not None and 1e-9 <= number <= most else None

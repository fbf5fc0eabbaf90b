"""Lets a function of the API play its episodes in an environment object, passed as `env`."""

from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from neurolab.core.errors import NeurolabError, import_extra
from neurolab.files.preset import Preset
from neurolab.worlds.gym import GymEnvironment, Gymnasium
from neurolab.worlds.gym.given import given_env, playing_in
from neurolab.worlds.gym.registry import why_not_made

_Params = ParamSpec("_Params")
_Result = TypeVar("_Result")


def takes_env(function: Callable[_Params, _Result]) -> Callable[_Params, _Result]:
    """Make Gymnasium worlds use the function's keyword argument `env` for the length of a call."""

    @wraps(function)
    def call(*arguments: _Params.args, **options: _Params.kwargs) -> _Result:
        if (env := options.get("env")) is None:
            return function(*arguments, **options)
        with playing_in(as_env(env)):
            return function(*arguments, **options)

    return call


def fitting_given_env(preset: Preset) -> Preset:
    """Return the preset, or raise an error if its brain cannot play in the `env` that was given."""
    if (env := given_env()) is not None:
        if not isinstance(world := preset.experiment.world, Gymnasium):
            raise NeurolabError(
                f"env: {preset.title!r} was not made in a Gymnasium environment. To try its brain"
                " in one, use neurolab.gymnasium_return."
            )
        GymEnvironment(env, world)  # which compares the spaces with the brain
    return preset


def is_env(value: Any) -> bool:
    needed = ("reset", "step", "observation_space", "action_space")
    return not isinstance(value, type) and all(hasattr(value, name) for name in needed)


def as_env(env: Any, **options: Any) -> Any:
    """Make an environment from any ID that Gymnasium takes, such as module:Name-v0.

    An environment object is returned as it is.
    """
    if not isinstance(env, str):
        if not is_env(env):
            raise NeurolabError(
                f"env: expected an environment, such as gymnasium.make returns, not {env!r:.60}"
            )
        if hasattr(env, "single_action_space"):
            raise NeurolabError(
                "env: is a vector of environments. Pass one environment, such as gymnasium.make"
                " returns, or its ID, which lets worker processes play several at once."
            )
        return env
    gymnasium = import_extra("gymnasium", "gymnasium")
    try:
        return gymnasium.make(env, **options)
    except (gymnasium.error.Error, ModuleNotFoundError) as error:
        raise NeurolabError(f"{env}: {why_not_made(error)}") from None

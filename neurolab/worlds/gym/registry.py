"""Finds Gymnasium's environments by name.

A name may come from a file, so it is only looked up, and never imports a module.
"""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from neurolab.core.errors import NeurolabError, how_to_install, import_extra, suggestion

# Gymnasium's own environments in these modules forget an episode when they are reset, and take
# every random number from their own generator. Box2D's BipedalWalker does not forget.
_SELF_CONTAINED = tuple(
    f"gymnasium.envs.{name}"
    for name in ("classic_control.", "toy_text.", "mujoco.", "box2d.lunar_lander")
)


def registered() -> dict[str, Any]:
    """Return each registered environment's specification, by its ID."""
    try:
        return import_extra("gymnasium", "gymnasium").registry
    except NeurolabError:
        raise NeurolabError(
            "this needs neurolab's gymnasium extra. To install it, run this once in neurolab's"
            " folder: python3 scripts/run.py gymnasium:CartPole-v1, or "
            + how_to_install("gymnasium")
        ) from None


def spec_of(name: str) -> Any:
    """Look up an environment's specification, ignoring case.

    Gymnasium's own lookup is avoided because it would import the module in `module:Name-v0`.
    """
    specs = registered()
    if name in specs:
        return specs[name]
    known = {each.lower(): each for each in specs}
    if name.lower() not in known:
        hint = suggestion(name, specs, most=0)
        if ":" in name:
            hint = "An ID cannot import a module: import it yourself, in Python."
        raise NeurolabError(f"Gymnasium has no environment called {name!r:.60}. {hint}".strip())
    return specs[known[name.lower()]]


def make_env(name: str, **options: Any) -> Any:
    spec, gymnasium = spec_of(name), import_extra("gymnasium", "gymnasium")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of Box2D, and of old versions
            return gymnasium.make(spec.id, disable_env_checker=True, **options)
    except Exception as error:  # an environment's own code may raise anything
        raise NeurolabError(f"{spec.id} cannot be made: {why_not_made(error)}") from error


def is_self_contained(env: Any) -> bool:
    """Return whether each episode of a newly made environment is known to depend on its seed alone.

    One copy can then play them all. Making a copy costs more than a short episode does.
    """
    is_known = type(env.unwrapped).__module__.startswith(_SELF_CONTAINED)
    return is_known and not env.spec.additional_wrappers


def why_not_made(error: Exception) -> str:
    """Explain why an environment could not be made.

    Where Box2D is missing, Gymnasium's own advice is replaced, since it leads to build errors.
    """
    if isinstance(error.__cause__, ModuleNotFoundError) and error.__cause__.name == "Box2D":
        return (
            "it needs Box2D, which has no wheel for Python 3.14 or newer, nor for Linux or Windows"
            " on Arm. On any other computer, install neurolab and its gymnasium extra with"
            " Python 3.13."
        )
    return str(error)


def registration_of(name: str) -> Callable[[], None] | None:
    """Return a function that registers an environment in another process.

    Return None if the environment's code or arguments exist only in this process.
    """
    spec = spec_of(name)
    if not isinstance(spec.entry_point, str) or spec.entry_point.startswith("__main__"):
        return None
    try:
        spec.to_json()
    except (TypeError, ValueError):  # its arguments are objects
        return None
    return partial(_register, spec)


def _register(spec: Any) -> None:
    registered()[spec.id] = spec

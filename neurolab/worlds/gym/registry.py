"""Finds Gymnasium's environments by name.

A name may come from a file, so it is only looked up. `imports.py` imports a module that it needs.
"""

import logging
import sys
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

from neurolab.core.errors import NeurolabError, how_to_install, import_extra, suggestion
from neurolab.worlds.gym.arguments import matched_arguments, no_such_argument, parse_arguments
from neurolab.worlds.gym.imports import agree_to_import, import_provider

# Gymnasium's own environments in these modules forget an episode when they are reset, and take
# every random number from their own generator. Box2D's BipedalWalker does not forget.
_SELF_CONTAINED = tuple(
    f"gymnasium.envs.{name}"
    for name in ("classic_control.", "toy_text.", "mujoco.", "box2d.lunar_lander")
)
_providers: dict[str, str] = {}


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


def spec_of(name: str, module: str = "") -> Any:
    """Look up an environment's specification, ignoring case.

    Gymnasium's own lookup is avoided because it would import the module in `module:Name-v0`
    without the user's agreement.
    """
    specs = registered()
    if module:
        before = set(specs) if module not in sys.modules else None
        import_provider(module, name)
        if before is not None:
            _providers.update(dict.fromkeys(specs.keys() - before, module))
    if name in specs:
        return specs[name]
    known = {each.lower(): each for each in specs}
    if name.lower() not in known:
        hint = suggestion(name, specs, most=0)
        if ":" in name:
            hint = f"An ID cannot import a module. To do that, open gymnasium:{name:.60}"
        elif not hint and not module:
            hint = f"If another package provides it, open gymnasium:MODULE:{name:.60}"
        elif not hint:
            hint = f"Importing {module:.60} did not register it."
        raise NeurolabError(f"Gymnasium has no environment called {name!r:.60}. {hint}".strip())
    return specs[known[name.lower()]]


def provider_of(name: str) -> str:
    """Return the module that neurolab imported which registered an environment, or ""."""
    return _providers.get(name, "")


def make_env(name: str, module: str = "", arguments: str = "", **options: Any) -> Any:
    """Make an environment. `arguments` is the text that a world keeps, and `options` are ours."""
    spec, gymnasium = spec_of(name, module), import_extra("gymnasium", "gymnasium")
    given, creator = parse_arguments(arguments), spec.entry_point
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # of Box2D, and of old versions
            if isinstance(creator, str):
                creator = gymnasium.envs.registration.load_env_creator(creator)
            _log_mujoco_warnings()
            if given:
                given = matched_arguments(given, creator)
            return gymnasium.make(spec.id, disable_env_checker=True, **given, **options)
    except Exception as error:  # an environment's own code may raise anything
        cause = why_not_made(error)
        # A constructor that takes `**kwargs` has passed one on to a function that does not.
        for unknown in (key for key in given if f"unexpected keyword argument '{key}'" in cause):
            cause = no_such_argument(unknown, creator)
        made = f"made with {arguments:.200}" if arguments else "made"
        raise NeurolabError(f"{spec.id} cannot be {made}: {cause}") from error


def _log_mujoco_warnings() -> None:
    """Take MuJoCo's warnings, which it would otherwise write to a file in the user's folder."""
    mujoco: Any = sys.modules.get("mujoco")
    if hasattr(mujoco, "get_mju_user_warning") and mujoco.get_mju_user_warning() is None:
        mujoco.set_mju_user_warning(logging.getLogger("mujoco").warning)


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
    return f"{type(error).__name__}: {error}" if isinstance(error, LookupError) else str(error)


def registration_of(name: str, module: str = "") -> Callable[[], None] | None:
    """Return a function that registers an environment in another process.

    Return None if the environment's code or arguments exist only in this process.
    """
    spec = spec_of(name, module)
    if module:  # importing it again registers the environment, whatever its entry point is
        return partial(agree_to_import, module, remember=False)
    if not isinstance(spec.entry_point, str) or spec.entry_point.startswith("__main__"):
        return None
    try:
        spec.to_json()
    except (TypeError, ValueError):  # its arguments are objects
        return None
    return partial(_register, spec)


def _register(spec: Any) -> None:
    registered()[spec.id] = spec

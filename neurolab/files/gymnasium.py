"""A Gymnasium environment as a preset, with defaults that suit any of them."""

from contextlib import closing
from typing import Any

from neurolab.core.errors import located
from neurolab.engine.experiment import Experiment
from neurolab.files.gymnasium_defaults import default_tables
from neurolab.files.preset import Preset
from neurolab.worlds.gym import Gymnasium
from neurolab.worlds.gym.arguments import arguments_in
from neurolab.worlds.gym.imports import agreeing_to_imports, asking_about_imports, check_module_name
from neurolab.worlds.gym.registry import make_env, registered, spec_of

__all__ = [
    "agreeing_to_imports",
    "asking_about_imports",
    "environment_id_in",
    "environment_ids",
    "preset_of_env",
    "preset_of_id",
]

PREFIX = "gymnasium:"
_DESCRIPTION = "An environment of Gymnasium. The fitness is the sum of an episode's rewards."


def environment_id_in(source: object) -> str | None:
    """Return the ID or MODULE:ID that follows "gymnasium:", or None for any other source."""
    text = str(source)
    return text[len(PREFIX) :] if text.lower().startswith(PREFIX) else None


def environment_ids() -> dict[str, float | None]:
    """Return every registered ID, with the reward at which it counts as solved."""
    return {name: spec.reward_threshold for name, spec in registered().items()}


def preset_of_id(name: str, arguments: str = "") -> Preset:
    """Return a preset for ID or MODULE:ID. The module is imported only if the user has agreed."""
    module, _, name = name.partition(":") if ":" in name else ("", "", name)
    if module:
        check_module_name(module)
    arguments = arguments_in({"arguments": arguments})
    with closing(make_env(name, module, arguments)) as env, located(name := spec_of(name).id):
        return preset_of_env(env, name, module, arguments)


def preset_of_env(
    env: Any, environment_id: str = "", module: str = "", arguments: str = ""
) -> Preset:
    """Return a preset for an environment object. With no ID, it cannot recreate that object."""
    world = Gymnasium.of_env(env, environment_id, module, arguments)
    tables = default_tables(world, env)
    title = env.spec.id if env.spec else type(env.unwrapped).__name__
    return Preset(title, _DESCRIPTION, Experiment.parse(tables), notice=world.limit_notice)

"""A Gymnasium environment as a preset, with defaults that suit any of them."""

from contextlib import closing
from typing import Any

from neurolab.core.errors import located
from neurolab.engine.experiment import Experiment
from neurolab.files.preset import Preset
from neurolab.worlds.gym import Gymnasium
from neurolab.worlds.gym.registry import make_env, registered

PREFIX = "gymnasium:"
_SPARE_NEURONS = 2  # beside one for each actuator
_MARGIN = 0.03  # past the threshold, since a run stops on its luckiest validation
_DESCRIPTION = "An environment of Gymnasium. The fitness is the sum of an episode's rewards."


def environment_id_in(source: object) -> str | None:
    """Return the ID in a source of the form gymnasium:ID, or None for any other source."""
    text = str(source)
    return text[len(PREFIX) :] if text.lower().startswith(PREFIX) else None


def environment_ids() -> dict[str, float | None]:
    """Return every registered ID, with the reward at which it counts as solved."""
    return {name: spec.reward_threshold for name, spec in registered().items()}


def preset_of_id(name: str) -> Preset:
    with closing(make_env(name)) as env, located(env.spec.id):
        return preset_of_env(env, env.spec.id)


def preset_of_env(env: Any, environment_id: str = "") -> Preset:
    """Return a preset for an environment object. With no ID, it cannot recreate that object."""
    world = Gymnasium.of_env(env, environment_id)
    optimizer: dict[str, Any] = {"population_size": 40}
    if world.solved_at is not None:
        optimizer["target_fitness"] = round(world.solved_at + _MARGIN * abs(world.solved_at), 6)
    tables = {
        "world": world.table(),
        # Strong senses give decided actions from the first generation, so rare rewards are found.
        "brain": {"neurons": world.actuators + _SPARE_NEURONS, "sensor_scale": 8.0},
        "optimizer": optimizer,
        "run": {"generations": 50, "validation_episodes": 100},
    }
    title = env.spec.id if env.spec else type(env.unwrapped).__name__
    return Preset(title, _DESCRIPTION, Experiment.parse(tables))

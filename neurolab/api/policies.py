"""A champion as a plain function from observation to action."""

from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurolab.api.experiments import Source, as_preset
from neurolab.api.net import as_rows
from neurolab.core.errors import NeurolabError
from neurolab.core.registry import MissingPart
from neurolab.engine.stepper import BrainStepper
from neurolab.files.preset import Preset
from neurolab.files.tables.prediction import Predictor
from neurolab.worlds.capabilities import HasCounterpart
from neurolab.worlds.curve import TableWorld
from neurolab.worlds.gym import Gymnasium
from neurolab.worlds.gym.actions import Actions
from neurolab.worlds.gym.spaces import Observations


class Policy:
    """A brain as a function: `policy(observation)` gives an action. `neurolab.policy` makes one.

    Example:
        pilot = neurolab.policy("lander-champion")
        pilot.reset()  # before each episode
        action = pilot([0.0] * len(pilot.sensors))
    """

    def __init__(self, preset: Preset) -> None:
        experiment = preset.experiment
        if isinstance(experiment.brain, MissingPart):
            raise NeurolabError(experiment.brain.why_missing)
        self.sensors = experiment.world.ports.sensors
        self._switched_off = experiment.conditions.switched_off(experiment.world.ports)
        self._brain = BrainStepper(
            experiment.network, experiment.world.ports, preset.genome(), preset.held
        )
        self._lives = count()  # a brain that is born at random gets new weights for each

    def reset(self) -> None:
        """Clear the brain's memory, and undo what it has learned. Call it before each episode."""
        self._brain.reset(next(self._lives))

    def __call__(self, observation: ArrayLike) -> Any:
        """Return the actuators' values for one step's sensor readings, in the traces' units."""
        return self._act(as_rows(np.ravel(observation)[None], len(self.sensors), "observation")[0])

    def _act(self, readings: np.ndarray) -> np.ndarray:
        senses = readings.copy()
        senses[self._switched_off] = 0.0
        return self._brain(senses)


class _FitPolicy(Policy):
    def __init__(self, preset: Preset, world: TableWorld) -> None:
        super().__init__(preset)
        self._data, self._predictor = world.data, Predictor(preset)

    def __call__(self, observation: ArrayLike) -> Any:
        """Predict from a row of the table's own values, or from the network's inputs.

        A classifier returns each class's probability.
        """
        cells = np.ravel(np.array(observation, object))
        if len(cells) == len(self._predictor.inputs) and any(isinstance(c, str) for c in cells):
            found = self._predictor.for_texts([str(cell) for cell in cells])
            if found.values[0] is None:
                raise NeurolabError(f"observation: {found.notes[0]}")
            return found.outputs[0]
        inputs = as_rows(np.ravel(observation)[None], len(self.sensors), "observation")
        return self._data.unscale_targets(super().__call__(self._data.scale(inputs)))


class SpacePolicy(Policy):
    """A policy that converts an environment's observations and actions as evolution did."""

    def __init__(self, preset: Preset, env: Any) -> None:
        super().__init__(preset)
        world = preset.experiment.world
        scales = isinstance(world, Gymnasium) and world.scale_observations
        self._space = env.observation_space
        self._observations = Observations(self._space, scales)
        is_first_edition = isinstance(world, Gymnasium) and world.edition == 1
        self._actions = Actions(env.action_space, is_first_edition)
        sensors, actuators = self._observations.size, self._actions.size
        if (sensors, actuators) != (len(self.sensors), len(world.ports.actuators)):
            raise NeurolabError(
                f"this environment needs a brain with {sensors} sensors and {actuators} actuators"
            )

    def __call__(self, observation: Any) -> Any:
        try:
            senses = self._observations.senses(observation)
        except (TypeError, ValueError, IndexError, KeyError):
            raise NeurolabError(f"observation: is not one of {self._space}") from None
        return self._actions.action(super().__call__(senses))


class _CounterpartPolicy(Policy):
    """A policy for Gymnasium's version of a built-in world, such as LunarLander for the lander."""

    def __init__(self, preset: Preset, world: HasCounterpart) -> None:
        super().__init__(preset)
        self._world = world
        self.reset()

    def reset(self) -> None:
        super().reset()
        self._adapter = self._world.counterpart_adapter(self._act)

    def __call__(self, observation: ArrayLike) -> np.ndarray:
        return self._adapter(np.asarray(observation))


def policy(source: Source, env: Any = None) -> Policy:
    """Turn a brain into a function from an observation, (sensors,), to an action, (actuators,).

    Args:
        env: A Gymnasium environment. The policy then takes its observations and gives its actions.

    Example:
        pilot = neurolab.policy("lander-champion")
        main, left, right = pilot([0, 1, 0, 0, 0, 0, 0.5])
    """
    preset = as_preset(source)
    world = preset.experiment.world
    if env is None:
        return _FitPolicy(preset, world) if isinstance(world, TableWorld) else Policy(preset)
    if (own := HasCounterpart.of(world)) is None:
        return SpacePolicy(preset, env)
    own.check_counterpart(env)
    return _CounterpartPolicy(preset, own)

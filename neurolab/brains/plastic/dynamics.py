"""A plastic network as a dynamical system, with its weights held still."""

from collections.abc import Mapping

import numpy as np

from neurolab.core.systems import Map, Rule
from neurolab.core.trajectory import Trajectory


class FrozenRule(Rule):
    """The update of a plastic network that keeps the weights in `parts`, and learns nothing.

    A system's states run from 0 to 1, so each is (output + 1) / 2, which is what an actuator gets.
    """

    def __init__(
        self, actuators: int, parts: Mapping[str, np.ndarray], held: Mapping[int, float]
    ) -> None:
        self._weights, self._biases, self._held = parts["weights"], parts["biases"], held
        self._learners = learners = len(parts["rules"])
        self._hidden = learners - actuators
        self.motor_neurons = list(range(self._hidden, learners))

    def frozen_at(self, senses: np.ndarray) -> "GroupedMap":
        from_sensors, from_neurons = np.hsplit(self._weights, [-self._learners])
        ends = (self._hidden, self._learners, len(self._biases))
        return GroupedMap(from_neurons, self._biases + from_sensors @ senses, ends, self._held)

    def states(self, trajectory: Trajectory) -> np.ndarray:
        return (trajectory.activity.astype(float) + 1) / 2


class GroupedMap(Map):
    """Neurons that are updated in groups, each from the newest outputs of the groups before it."""

    def __init__(
        self,
        weights: np.ndarray,
        inputs: np.ndarray,
        group_ends: tuple[int, ...],
        held: Mapping[int, float],
    ) -> None:
        self._weights, self._inputs, self.size = weights, inputs, len(inputs)
        self._groups = [slice(*pair) for pair in zip((0, *group_ends), group_ends, strict=False)]
        self._held, self._held_outputs = list(held), list(held.values())

    def advance(self, states: np.ndarray) -> np.ndarray:
        outputs, senders = 2.0 * states - 1, self._weights.shape[1]
        outputs[..., self._held] = self._held_outputs
        for group in self._groups:
            x = (outputs[..., :senders] @ self._weights[group].T + self._inputs[group]).clip(-3, 3)
            outputs[..., group] = x * (27 + x * x) / (27 + 9 * x * x)
            outputs[..., self._held] = self._held_outputs
        return (outputs + 1) / 2

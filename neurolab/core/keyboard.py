"""How the keys that a person holds become a world's actions."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from neurolab.core.ports import Ports


@dataclass(frozen=True)
class Keyboard:
    """A world's keyboard controls. The keys are "up", "down", "left", "right" and "1" to "9".

    Attributes:
        hint: A sentence that tells the user what the keys do.
        raising: The actuator that each key raises.
        lowering: The actuator that each key lowers. Such an actuator rests at 0.5, and the others
            rest at 0.
    """

    hint: str
    raising: Mapping[str, str]
    lowering: Mapping[str, str] = field(default_factory=dict)

    def actions(self, keys: Collection[str], ports: Ports) -> np.ndarray:
        """Return a number from 0 to 1 for each actuator, while these keys are held."""
        actions = np.zeros(len(ports.actuators), np.float32)
        for index, name in enumerate(ports.actuators):
            is_raised = any(self.raising.get(key) == name for key in keys)
            is_lowered = any(self.lowering.get(key) == name for key in keys)
            is_two_way = name in self.lowering.values()
            actions[index] = (1 + is_raised - is_lowered) / 2 if is_two_way else is_raised
        return actions

"""From a brain in its world to a dynamical system."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import logit

from neurolab.analysis.discrete_map import DiscreteMap
from neurolab.analysis.flow import Flow
from neurolab.analysis.systems import System
from neurolab.brains import Ctrnn, MatrixBrain
from neurolab.core.track import Track
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Subject

NO_DYNAMICS = "A layered network has no dynamics: its activity depends on its inputs alone."


@dataclass(frozen=True, eq=False)
class Dynamics:
    experiment: Experiment
    genes: np.ndarray
    held: dict[int, float]

    @classmethod
    def of(cls, subject: Subject) -> "Dynamics | None":
        """None for a brain with no memory."""
        has_memory = cls.exists_for(subject.experiment)
        return (
            cls(subject.experiment, subject.genes.astype(float), subject.held)
            if has_memory
            else None
        )

    @staticmethod
    def exists_for(experiment: Experiment) -> bool:
        return isinstance(experiment.brain, Ctrnn | MatrixBrain)

    @property
    def is_flow(self) -> bool:
        return isinstance(self.experiment.brain, Ctrnn)

    @property
    def motor_neurons(self) -> list[int]:
        first = len(self.experiment.network.wiring.sensory)
        return list(range(first, first + len(self.experiment.world.ports.actuators)))

    def with_gene(self, gene: int, value: float) -> "Dynamics":
        genes = self.genes.copy()
        genes[gene] = value
        return replace(self, genes=genes)

    def frozen_at(self, senses: np.ndarray) -> System:
        return self.flow_at(senses) if self.is_flow else self._map_at(senses)

    def flow_at(self, senses: np.ndarray) -> Flow:
        parts = self._parts
        weights, biases, inputs = (
            parts["weights"].copy(),
            parts["biases"].copy(),
            parts["sensor_weights"] @ senses,
        )
        for neuron, output in self.held.items():  # it becomes a constant input to the others
            inputs += weights[:, neuron] * output
            biases[neuron] = logit(np.clip(output, 1e-9, 1 - 1e-9))
        held = list(self.held)
        weights[held], weights[:, held], inputs[held] = 0, 0, 0
        return Flow(weights, biases, inputs, parts["time_constants"])

    def states(self, track: Track) -> np.ndarray:
        """The state in each frame. A saturated output hides it, so it is rebuilt from the drive."""
        if not self.is_flow:
            return track.activity.astype(float)
        parts = self._parts
        first = 1 / (1 + np.exp(-parts["biases"].clip(-40, 40)))
        drives = (
            np.vstack([first, track.activity[:-1]]) @ parts["weights"].T
            + track.senses @ parts["sensor_weights"].T
        )
        kept = np.exp(-self.experiment.world.ports.time_step / parts["time_constants"])
        states, state = np.empty_like(drives), np.zeros(len(kept))
        for frame, drive in enumerate(drives):
            states[frame] = state = drive + (state - drive) * kept
        states[:, list(self.held)] = 0
        return states

    @cached_property
    def _parts(self) -> dict[str, np.ndarray]:
        return {
            name: self.genes[genes] for name, genes in self.experiment.network.space.indices.items()
        }

    def _map_at(self, senses: np.ndarray) -> DiscreteMap:
        sensory, weights = self.experiment.network.wiring.sensory, self._parts["weights"].copy()
        inputs = np.zeros(len(weights))
        for neuron, sensor in enumerate(sensory):
            is_negative_half = neuron > 0 and sensory[neuron - 1] == sensor
            inputs[neuron] = -senses[sensor] if is_negative_half else senses[sensor]
        inputs[list(self.held)] = list(self.held.values())
        weights[[*range(len(sensory)), *self.held]] = 0
        return DiscreteMap(weights, inputs)

"""A brain as a graph: the sensors and neurons that are in use, and the synapses between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from neurolab.analysis.brain_dynamics import Dynamics
from neurolab.brains.base import NO_GENE, Element, Wiring
from neurolab.engine.experiment import Experiment


def motor_neurons(experiment: Experiment, genome: np.ndarray) -> list[int]:
    """Return the index of the neuron that drives each actuator.

    A brain that can be analysed as a dynamical system says which they are. In any other brain, they
    are the neurons that have the actuators' names.
    """
    if Dynamics.exists_for(experiment):
        return Dynamics(experiment, genome.astype(float), {}).motor_neurons
    last_called = {name: i for i, name in enumerate(experiment.network.wiring.neurons)}
    return [last_called[name] for name in experiment.world.ports.actuators if name in last_called]


@dataclass(frozen=True, eq=False)
class Circuit:
    """A brain as a graph, whose nodes are the sensors and then the neurons.

    Sensors that are themselves neurons appear only once.

    A weight of zero is no synapse.
    """

    experiment: Experiment
    genome: np.ndarray

    @property
    def wiring(self) -> Wiring:
        return self.experiment.network.wiring

    @property
    def first_neuron(self) -> int:
        return int(self.wiring.inputs.shape[1])

    @cached_property
    def names(self) -> tuple[str, ...]:
        return (*self.experiment.world.ports.sensors[: self.first_neuron], *self.wiring.labels)

    @cached_property
    def genes(self) -> np.ndarray:
        """The gene of each synapse as [to][from], or NO_GENE. Synapses may share a gene."""
        genes = np.full((len(self.names), len(self.names)), NO_GENE)
        genes[self.first_neuron :] = np.hstack([self.wiring.inputs, self.wiring.synapses])
        return np.where(self.genome[genes] == 0, NO_GENE, genes)

    @cached_property
    def connected(self) -> np.ndarray:
        """A matrix [to][from] that is true where there is a synapse."""
        return self.genes != NO_GENE

    @cached_property
    def sensors(self) -> list[int]:
        return list(range(self.first_neuron + len(self.wiring.sensory)))

    @cached_property
    def motors(self) -> list[int]:
        neurons = motor_neurons(self.experiment, self.genome)
        return [self.first_neuron + int(neuron) for neuron in dict.fromkeys(neurons)]

    @cached_property
    def in_use(self) -> np.ndarray:
        """Whether each node has a synapse or drives an actuator.

        In a circuit with no actuators, every neuron counts as in use.
        """
        in_use = np.asarray(self.connected.any(0) | self.connected.any(1))
        in_use[self.motors or slice(self.first_neuron, None)] = True
        return in_use

    @property
    def synapse_count(self) -> int:
        return int(self.connected.sum())

    @property
    def neuron_count(self) -> int:
        return int(self.in_use[self.first_neuron :].sum())

    def element(self, node: int) -> Element:
        if node < self.first_neuron:
            return Element("sensor", node)
        return Element("neuron", node - self.first_neuron)

    def genes_of(self, node: int) -> np.ndarray:
        """Return the genes of the synapses that lead to or from a node."""
        return np.setdiff1d([self.genes[node], self.genes[:, node]], NO_GENE)

    def dead_ends(self) -> np.ndarray:
        """Return the genes of the synapses from which no path leads to an actuator or modulator."""
        modulators = [self.first_neuron + neuron for neuron in self.wiring.modulators]
        matters = np.isfinite(distances(self.connected.T, self.motors + modulators))
        return np.setdiff1d(self.genes[~matters], np.append(self.genes[matters], NO_GENE))


def distances(connected: np.ndarray, sources: list[int]) -> np.ndarray:
    """Count the synapses from the nearest source to each node, or give infinity for no path."""
    found = np.full(len(connected), np.inf)
    front, steps = np.array(sources, int), 0
    while len(front):
        found[front] = steps
        front = np.flatnonzero(connected[:, front].any(1) & np.isinf(found))
        steps += 1
    return found

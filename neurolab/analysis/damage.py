"""The parts of a brain that are cut, silenced or clamped, for pictures to mark."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from neurolab.brains.base import Element
from neurolab.engine.replay import Agent


@dataclass(frozen=True)
class Damage:
    """What surgery and the experiment's conditions have done to a brain."""

    weights: Mapping[int, float] = field(default_factory=dict)  # of cut genes, before the cut
    # The sensors that are cut and the neurons that are silenced, each with the first such frame.
    dead: Mapping[Element, int] = field(default_factory=dict)
    clamped: frozenset[Element] = frozenset()  # neurons that are held at an output other than 0
    # Those of the dead that work again after a timed lesion, each with the first such frame.
    recovered: Mapping[Element, int] = field(default_factory=dict)

    @classmethod
    def of(cls, agent: Agent) -> "Damage":
        experiment = agent.experiment
        ports, wiring = experiment.world.ports, experiment.network.wiring
        conditions, dead = experiment.conditions, dict[Element, int]()
        recovered = dict[Element, int]()
        if conditions.are_on:
            start = conditions.lesion_step(ports)
            dead |= {Element("neuron", at): start for at in conditions.silenced(wiring.neurons)}
            dead |= {Element("sensor", at): start for at in conditions.cut(ports)}
            if conditions.lesion_duration is not None:
                recovered = dict.fromkeys(dead, conditions.recovery_step(ports))
        for_good = [Element("sensor", at) for at in conditions.switched_off(ports)]
        for sensor in range(len(ports.sensors) if agent.cut else 0):
            genes = wiring.genes_of_sensor(sensor)
            if not agent.genes[genes].any() and agent.cut.keys() & genes.tolist():
                for_good.append(Element("sensor", sensor))
        held = {Element("neuron", at): output for at, output in agent.held.items()}
        for_good += [neuron for neuron, output in held.items() if not output]
        return cls(
            agent.cut,
            dead | dict.fromkeys(for_good, 0),
            frozenset(neuron for neuron, output in held.items() if output),
            {part: frame for part, frame in recovered.items() if part not in for_good},
        )

    def __contains__(self, part: object) -> bool:
        """Return whether a synapse or sensor is cut, or a neuron is silenced."""
        if isinstance(part, Element) and part.kind == "gene":
            return part.index in self.weights
        return part in self.dead

    def undone(self, genome: np.ndarray) -> np.ndarray:
        """Return the genome with its cut synapses put back, from which a picture is laid out."""
        if not self.weights:
            return genome
        whole = genome.copy()
        whole[list(self.weights)] = list(self.weights.values())
        return whole


UNDAMAGED = Damage()

"""How much a brain's score depends on each neuron, sensor and synapse."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from neurolab.brains.base import Element
from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.replay import Agent

KIND_NAMES = {"neuron": "neuron", "sensor": "sensor", "gene": "synapse"}  # by `Element.kind`
_AT_ONCE = 16


@dataclass(frozen=True)
class Lesion:
    """What a brain loses without one of its parts."""

    element: Element
    name: str
    loss: float  # of mean fitness on the test episodes; negative where the lesion helps


def rank_lesions(
    agent: Agent, cancel: Cancel, progress: Progress = no_progress, count: int | None = None
) -> list[Lesion]:
    """Remove each neuron, sensor and synapse in turn, and return the losses, greatest first.

    `count` is the number of test episodes. By default, it is the world's usual number.
    """
    evaluator = evaluator_for(agent.experiment, default_threads())
    wiring, episodes, held = evaluator.network.wiring, evaluator.test_episodes(count), agent.held
    sensors, genes = evaluator.world.ports.sensors, agent.genes

    def fitness(genomes: np.ndarray, held: dict[int, float]) -> list[float]:
        return evaluator.score(genomes, episodes, cancel, held).fitness.tolist()

    neurons = [Element("neuron", index) for index in range(len(wiring.neurons))]
    cuts = [Element("sensor", index) for index in range(len(sensors))]
    cuts += [Element("gene", gene) for gene in wiring.connections.tolist() if genes[gene] != 0]

    def lesioned_scores() -> Iterator[float]:
        for neuron in neurons:
            yield from fitness(genes[None], held | {neuron.index: 0.0})
        for first in range(0, len(cuts), _AT_ONCE):
            some = cuts[first : first + _AT_ONCE]
            genomes = np.tile(genes, (len(some), 1))
            for genome, cut in zip(genomes, some, strict=True):
                lost = wiring.genes_of_sensor(cut.index) if cut.kind == "sensor" else cut.index
                genome[lost] = 0
            yield from fitness(genomes, held)

    intact = fitness(genes[None], held)[0]
    lesions = []
    for element, score in zip(neurons + cuts, lesioned_scores(), strict=True):
        lesions.append(Lesion(element, wiring.names(sensors)[element], intact - score))
        progress(len(lesions), len(neurons) + len(cuts))
    return sorted(lesions, key=lambda lesion: -lesion.loss)

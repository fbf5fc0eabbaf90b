"""Removing a neuron, a sensor or a synapse from a brain."""

from dataclasses import replace

import numpy as np

from neurolab.brains.base import Element
from neurolab.engine.replay import Agent


def with_lesion(agent: Agent, element: Element) -> Agent:
    """Return a brain with a neuron silenced, or a synapse or all of a sensor's synapses cut."""
    if element.kind == "neuron":
        return replace(agent, held=agent.held | {element.index: 0.0})
    genes = agent.genes.copy()
    genes[genes_of(agent, element)] = 0
    return replace(agent, genes=genes, cut=cuts_after(agent, genes))


def genes_of(agent: Agent, element: Element) -> list[int]:
    """Return the gene of a synapse, or those of all the synapses of a sensor."""
    if element.kind == "gene":
        return [element.index]
    return list(agent.experiment.network.wiring.genes_of_sensor(element.index).tolist())


def cuts_after(agent: Agent, genes: np.ndarray) -> dict[int, float]:
    """Return the weight that each cut synapse had, once an agent's genome becomes `genes`."""
    synapses = agent.experiment.network.wiring.connections
    zeroed = synapses[(agent.genes[synapses] != 0) & (genes[synapses] == 0)]
    earlier = {gene: weight for gene, weight in agent.cut.items() if not genes[gene]}
    return earlier | {int(gene): float(agent.genes[gene]) for gene in zeroed}

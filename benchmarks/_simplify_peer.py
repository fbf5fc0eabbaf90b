"""The plain way to simplify a brain, which scores each cut alone in all the episodes.

It leaves out what only fits and hand-wired brains need.
"""

from collections.abc import Iterator
from itertools import chain, repeat

import numpy as np

from neurolab.analysis.circuit import Circuit
from neurolab.analysis.simplify import DEFAULT_TOLERANCE, choosing_episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.replay import Agent

_SAMPLE = 128  # episodes that put the cuts in order
_HOPELESS = 0.15  # a cut that overspends by this much in the sample is not tried


def rounds_of_single_cuts(agent: Agent) -> Iterator[Circuit]:
    """Yield the circuit that is left after each round."""
    evaluator = evaluator_for(agent.experiment, 1)
    circuit, episodes = Circuit(agent.experiment, agent.genes), choosing_episodes(evaluator)
    sample = episodes.part(slice(None, None, max(len(episodes) // _SAMPLE, 1)))

    def without(genome, genes):
        genome = genome.copy()
        genome[genes] = 0
        return genome

    def score(genome, where):
        scores = evaluator.score(genome[None], where)
        return np.array([scores.fitness[0], evaluator.successes(scores)[0]])

    intact = {where: score(agent.genes, where) for where in (episodes, sample)}
    blank = score(without(agent.genes, circuit.genes[circuit.connected]), episodes)
    scales = np.array([abs(intact[episodes][0] - blank[0]), 1.0])

    def loss(genome, where):
        return (intact[where] - score(genome, where)) / scales

    for share in chain((0.1, 0.4), repeat(1.0)):
        allowed, before = share * DEFAULT_TOLERANCE, circuit.synapse_count
        nodes = [node for node in np.flatnonzero(circuit.in_use) if node not in circuit.motors]
        cuts = [*map(circuit.genes_of, nodes), *circuit.genes[circuit.connected][:, None]]
        costs = np.array([loss(without(circuit.genome, cut), sample) for cut in cuts])
        for index in np.lexsort((costs.sum(1), np.arange(len(cuts)) >= len(nodes))):
            if costs[index].max() <= allowed + _HOPELESS and circuit.genome[cuts[index]].any():
                genome = without(circuit.genome, cuts[index])
                genome = without(genome, Circuit(agent.experiment, genome).dead_ends())
                if loss(genome, episodes).max() <= allowed:
                    circuit = Circuit(agent.experiment, genome)
        yield circuit
        if share == 1 and circuit.synapse_count == before:
            return

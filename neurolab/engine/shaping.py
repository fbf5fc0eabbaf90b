"""Making the synapses that a genome uses into the wiring of its experiment."""

import numpy as np

from neurolab.brains.base import NO_GENE
from neurolab.brains.wiring.edits import Changes, Rewiring
from neurolab.engine.experiment import Experiment


def rewiring_of(experiment: Experiment) -> Rewiring:
    return Rewiring(experiment.brain, experiment.network, experiment.world.ports)


def shape_of(experiment: Experiment, genome: np.ndarray) -> Changes:
    """Return the settings that remove every synapse whose weight in `genome` is 0.

    There are none for a brain that cannot be wired by hand.
    """
    if not experiment.can_be_wired:
        return {}
    rewiring = rewiring_of(experiment)
    return rewiring.keep_only(rewiring.exists & (genome[rewiring.names.genes] != 0))


def without_leftovers(experiment: Experiment, genome: np.ndarray) -> np.ndarray:
    """Return a genome that fits `in_own_shape`, with no learning rate left on a cut synapse."""
    wiring, cleared = experiment.network.wiring, genome.copy()
    for genes in wiring.synapse_properties.values():
        cleared[genes[(genes != NO_GENE) & (genome[wiring.weights] == 0)]] = 0
    return cleared


def in_own_shape(experiment: Experiment, genome: np.ndarray) -> Experiment:
    """Return an experiment in which the synapses that `genome` does not use can never grow."""
    return experiment.changed(shape_of(experiment, genome))

"""Building a brain's network with the wiring that its settings give by hand."""

import re
from dataclasses import replace

import numpy as np

from neurolab.brains.base import NO_GENE, Brain, Network, Wiring
from neurolab.brains.wiring.constraints import Limit, Mirror, Tie, parse_constraint
from neurolab.brains.wiring.names import Names, with_names
from neurolab.brains.wiring.solver import constrain
from neurolab.core.errors import NeurolabError, located
from neurolab.core.ports import Ports

MOST_CONSTRAINED = 2_000_000  # genes, counted once for each constraint that names them


def wired_by_hand(network: Network, brain: Brain, ports: Ports) -> Network:
    """Apply a brain's names, list of synapses, constraints and symmetry to its network.

    The genome keeps its layout, and the kernels are unchanged: an absent synapse has a weight of 0.
    """
    settings = brain.hand_wiring
    if network.of_genome or not brain.can_be_wired:
        raise NeurolabError(
            f"brain.{next(iter(settings))}: a {brain.kind} brain evolves its own shape, so it"
            " cannot be wired by hand. Choose a kind of brain with a fixed shape, such as ctrnn."
        )
    if settings.get("symmetric") is True:
        raise NeurolabError('brain.symmetric: list the pairs, as in ["left <-> right"]')
    with located("brain.neuron_names"):
        whole = wiring = with_names(network.wiring, settings.get("neuron_names", ()), ports)
    if settings.keys() == {"neuron_names"}:
        return replace(network, wiring=wiring)
    if "wiring" in settings:
        with located("brain.wiring"):
            wiring = _with_only(whole, _listed(settings["wiring"], Names(whole, ports)))
    names = Names(wiring, ports)
    with located("brain.symmetric"):
        ties = list(Mirror(settings["symmetric"], names).ties()) if "symmetric" in settings else []
    with located("brain.constraints" if "constraints" in settings else "brain.symmetric"):
        constraints = _parsed(settings.get("constraints", ()), names)
        absent = np.setdiff1d(_synapse_genes(whole), np.append(_synapse_genes(wiring), NO_GENE))
        space = constrain(network.space, absent, [*ties, *constraints], names.of_gene)
    return replace(network, space=space, wiring=wiring)


def _listed(entries: tuple[str, ...], names: Names) -> np.ndarray:
    """Return whether each synapse is among the entries, as [to neuron][from node]."""
    is_listed = np.zeros(names.genes.shape, bool)
    for entry in dict.fromkeys(entries):
        try:
            is_listed[names.synapses(entry)] = True
        except NeurolabError as error:
            has_rule = "->" in entry and re.search(r"[=<]|(?<!-)>", entry.partition("->")[2])
            cause = "a value, a bound or a tie goes in brain.constraints" if has_rule else error
            raise NeurolabError(f"{entry!r:.80}: {cause}") from None
    return is_listed


def _parsed(entries: tuple[str, ...], names: Names) -> list[Limit | Tie]:
    constraints, count = [], 0
    for entry in dict.fromkeys(entries):
        constraints.append(parse_constraint(entry, names))
        if (count := count + len(constraints[-1].genes)) > MOST_CONSTRAINED:
            raise NeurolabError(f"together they name more than {MOST_CONSTRAINED:,} genes")
    return constraints


def _with_only(wiring: Wiring, exists: np.ndarray) -> Wiring:
    inputs, synapses = np.hsplit(
        np.where(exists, wiring.weights, NO_GENE), [wiring.inputs.shape[1]]
    )
    further = {
        name: np.where(exists, genes, NO_GENE) for name, genes in wiring.synapse_properties.items()
    }
    return replace(wiring, inputs=inputs, synapses=synapses, synapse_properties=further, _names={})


def _synapse_genes(wiring: Wiring) -> np.ndarray:
    return np.ravel([wiring.weights, *wiring.synapse_properties.values()])

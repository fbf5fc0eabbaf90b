"""Changing a circuit's wiring one part at a time, by rewriting the brain's settings."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np

from neurolab.brains.base import NO_GENE, Brain, Network
from neurolab.brains.wiring.constraints import Limit, Mirror, Tie, parse_constraint
from neurolab.brains.wiring.names import Names, hidden_neurons, with_names
from neurolab.core.errors import NeurolabError
from neurolab.core.ports import Ports

Changes = dict[str, Any]  # settings by their full keys, as `Experiment.changed` takes them


class Rewiring:
    """Works out the settings that make one change to a network's wiring.

    Entries that a change does not concern keep the words in which the user wrote them.
    """

    def __init__(self, brain: Brain, network: Network, ports: Ports) -> None:
        self._settings, self._ports = brain.hand_wiring, ports
        self._whole = brain.connect(ports).wiring
        self._constraints: tuple[str, ...] = self._settings.get("constraints", ())
        self.pairs: tuple[str, ...] = self._settings.get("symmetric", ())
        self.names = Names(network.wiring, ports)
        # Both are [to neuron][from node].
        self.exists, self.is_possible = self.names.genes != NO_GENE, self._whole.weights != NO_GENE

    def keep_only(self, exists: np.ndarray) -> Changes:
        """Keep only these synapses and their mirror images, and drop constraints on the others."""
        exists = exists | Mirror(self.pairs, self.names).reflected(exists)
        further = self.names.wiring.synapse_properties.values()
        gone = np.ravel([genes[self.exists & ~exists] for genes in (self.names.genes, *further)])
        constraints = self._constraints_without(set(gone.tolist()), are_removed=True)
        return {"brain.wiring": self._listing(exists), "brain.constraints": constraints or None}

    def add(self, target: int, source: int) -> Changes:
        exists = self.exists.copy()
        exists[target, source] = True
        return self.keep_only(exists)

    def remove(self, genes: Collection[int]) -> Changes:
        gone = np.isin(self.names.genes, list(genes))
        return self.keep_only(self.exists & ~gone & ~Mirror(self.pairs, self.names).reflected(gone))

    def is_constrained(self, gene: int) -> bool:
        """Return whether an entry of `brain.constraints` names this gene."""
        parsed = (parse_constraint(entry, self.names) for entry in self._constraints)
        return any(gene in _genes_named_by(each) for each in parsed)

    def free(self, gene: int) -> Changes:
        return {"brain.constraints": self._constraints_without({gene}) or None}

    def limit(self, gene: int, relation: str, value: float) -> Changes:
        """Fix ("=") or bound (">" or "<") a gene, in place of its earlier limits. Its ties stay."""
        entry = f"{self.names.of_gene(gene)} {relation} {_number(value)}"
        return {"brain.constraints": [*self._constraints_without({gene}, keeps_ties=True), entry]}

    def tie(self, gene: int, other: int, sign: int) -> Changes:
        return {"brain.constraints": [*self._constraints, self._tie_entry(gene, other, sign)]}

    def pair(self, node: int, image: int) -> Changes:
        """Make two nodes each other's mirror images, and add any synapses that this calls for."""
        pairs = (*self.pairs, f"{self.names.of_node(node)} <-> {self.names.of_node(image)}")
        exists = self.exists | Mirror(pairs, self.names).reflected(self.exists)
        return {"brain.symmetric": pairs, "brain.wiring": self._listing(exists & self.is_possible)}

    def can_rename(self, neuron: int) -> bool:
        return neuron in hidden_neurons(self._whole, self._ports)

    def rename(self, neuron: int, name: str) -> Changes:
        neurons, hidden = self.names.wiring.neurons, hidden_neurons(self._whole, self._ports)
        if neuron not in hidden:
            raise NeurolabError(f"{neurons[neuron]} has its name from the world")
        count = max(hidden.index(neuron) + 1, len(self._settings.get("neuron_names", ())))
        names = tuple(name if each == neuron else neurons[each] for each in hidden[:count])
        with_names(self._whole, names, self._ports)  # refuses a bad name before it is written in
        # The old name counts only as a whole operand, and not as a word within another name.
        before, after = r"(^|[>=(→↔−-]|\bof |\bneuron )(\s*)", r"(?=\s*($|->|[<>=)→↔≤≥]))"
        old = re.compile(before + re.escape(neurons[neuron]) + after, re.IGNORECASE)
        changes: Changes = {
            f"brain.{key}": [old.sub(lambda m: m[1] + m[2] + name, entry) for entry in entries]
            for key, entries in self._settings.items()
        }
        return changes | {"brain.neuron_names": names}

    def _listing(self, exists: np.ndarray) -> list[str] | None:
        """Return `brain.wiring` for these synapses, with "*" for all of a neuron's inputs."""
        if np.array_equal(exists, self.is_possible):
            return None
        nodes = [self.names.of_node(node) for node in range(exists.shape[1])]
        entries = []
        for target, row in enumerate(exists):
            sources = [nodes[node] for node in np.flatnonzero(row)]
            if len(sources) > 2 and np.array_equal(row, self.is_possible[target]):
                sources = ["*"]
            entries += [f"{each} -> {nodes[self.names.first_neuron + target]}" for each in sources]
        return entries

    def _constraints_without(
        self, genes: set[int], are_removed: bool = False, keeps_ties: bool = False
    ) -> list[str]:
        """Return entries that no longer bind these genes, and bind all other genes as before."""
        entries: list[str] = []
        links: list[tuple[int, int, int]] = []
        for entry in self._constraints:
            parsed = parse_constraint(entry, self.names)
            if genes.isdisjoint(_genes_named_by(parsed)):
                entries.append(entry)
            elif isinstance(parsed, Tie):
                entries += [entry] if keeps_ties else []
                links += [] if keeps_ties else parsed.pairs()
            elif others := [gene for gene in parsed.genes.tolist() if gene not in genes]:
                # A "*" passes over synapses that do not exist, so it can stay.
                entries += [entry] if are_removed else self._limit_entries(parsed, others)
        return entries + [self._tie_entry(*link) for link in _bypassing(links, genes)]

    def _limit_entries(self, limit: Limit, genes: list[int]) -> list[str]:
        relation = "=" if limit.low == limit.high else ">" if limit.high == np.inf else "<"
        value = _number(limit.high if relation == "<" else limit.low)
        return [f"{self.names.of_gene(gene)} {relation} {value}" for gene in genes]

    def _tie_entry(self, gene: int, other: int, sign: int) -> str:
        left, right = self.names.of_gene(gene), self.names.of_gene(other)
        return f"{left} = {right}" if sign > 0 else f"{left} = -({right})"


def _genes_named_by(constraint: Limit | Tie) -> list[int]:
    others = constraint.others.tolist() if isinstance(constraint, Tie) else []
    return [*constraint.genes.tolist(), *others]


def _bypassing(links: list[tuple[int, int, int]], genes: set[int]) -> list[tuple[int, int, int]]:
    """Take genes out of some ties, and tie together directly the genes that they had joined."""
    for gene in sorted(genes.intersection(end for link in links for end in link[:2])):
        partners = [
            (b if a == gene else a, sign) for a, b, sign in links if (a == gene) ^ (b == gene)
        ]
        links = [link for link in links if gene not in link[:2]]
        links += [(other, partners[0][0], sign * partners[0][1]) for other, sign in partners[1:]]
    return [(gene, other, sign) for gene, other, sign in links if gene != other or sign < 0]


def _number(value: float) -> str:
    """Write a number in the fewest digits that give the same gene."""
    return str(np.float32(value)).removesuffix(".0")

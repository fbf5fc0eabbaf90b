"""How one brain's weights differ from another's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from neurolab.brains.base import NO_GENE, Block
from neurolab.engine.replay import Agent

MOST_LISTED = 3


class WeightChange(NamedTuple):
    """One weight or bias in two brains. It is NaN in a brain that lacks the connection."""

    name: str
    before: float
    after: float
    gene: int  # in the second brain's genome, or NO_GENE


@dataclass(frozen=True, eq=False)
class WeightChanges:
    """The second brain's parameters minus the first's.

    Connections are matched by the names of their ends, so the two brains may differ in shape. A
    connection that a brain lacks counts as a weight of zero.
    """

    genome: np.ndarray  # the differences, laid out as the second brain's genome
    largest: list[WeightChange]  # the weights and biases that changed most, largest first
    added: int  # connections that only the second brain has
    removed: int

    @classmethod
    def between(cls, first: Agent, second: Agent) -> "WeightChanges | None":
        """Return the changes, or None if the brains differ in kind, sensors or actuators."""
        ours, theirs = first.experiment, second.experiment
        if ours.brain.kind != theirs.brain.kind or not ours.world.reads_like(theirs.world):
            return None
        neurons = list(dict.fromkeys(theirs.network.wiring.neurons + ours.network.wiring.neurons))
        old, new = _matrices(first, neurons), _matrices(second, neurons)
        genome, added, removed = second.genes.copy(), 0, 0
        changes: dict[tuple[int, int], tuple[float, WeightChange]] = {}  # by the two genes
        for key, block in (old | new).items():
            absent = np.full(block.genes.shape, NO_GENE)
            old_genes, new_genes = (
                each[key].genes if key in each else absent for each in (old, new)
            )
            was, now = old_genes != NO_GENE, new_genes != NO_GENE
            before = np.where(was, first.genes[old_genes], np.nan)
            after = np.where(now, second.genes[new_genes], np.nan)
            difference = np.nan_to_num(after) - np.nan_to_num(before)
            genome[new_genes[now]] = difference[now]
            if block.title:
                added, removed = added + int((now & ~was).sum()), removed + int((was & ~now).sum())
            if block.unit:  # such as a time constant, which cannot be ranked among weights
                continue
            sizes = np.abs(difference)
            # A symmetric brain has one gene in several cells, so spare cells are taken.
            for cell in np.argsort(-sizes, axis=None, kind="stable")[: 8 * MOST_LISTED].tolist():
                at = divmod(cell, len(block.columns))
                name = block.name(neurons[at[0]], at[1])
                change = WeightChange(name, float(before[at]), float(after[at]), int(new_genes[at]))
                if sizes[at] > 0:
                    changes.setdefault((old_genes[at], new_genes[at]), (-sizes[at], change))
        largest = [change for _, change in sorted(changes.values())[:MOST_LISTED]]
        return cls(genome, largest, added, removed)


def _matrices(agent: Agent, neurons: Sequence[str]) -> dict[str, Block]:
    """Return a brain's blocks by name, widened with gaps to have a place for each of `neurons`."""
    wiring = agent.experiment.network.wiring
    places = [neurons.index(name) for name in wiring.neurons]
    blocks = {}
    for block in wiring.blocks(agent.experiment.world.ports.sensors):
        is_square = block.columns is wiring.labels
        names = tuple(neurons) if is_square else block.columns
        genes = np.full((len(neurons), len(names)), NO_GENE)
        genes[np.ix_(places, places if is_square else range(len(names)))] = block.genes
        blocks[block.title or names[0]] = Block(block.title, names, genes, block.unit)
    return blocks

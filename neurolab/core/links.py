"""A genome that lists a network's links, and has room for more. Its brain and NEAT both read it.

Nodes are numbered: the bias is 0, then come the sensors, the outputs, and the hidden neurons in the
order of their birth. Links are in the order of their innovation numbers. In both lists, a place
whose innovation number is 0 is empty, and so is every later one.
"""

from typing import NamedTuple

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace, Part
from neurolab.jit.kernels import inline
from neurolab.jit.rows import Floats

BIAS = 0
LAST_INNOVATION = 2**24  # genes are float32, which counts no further
MOST_WEIGHT = 1e6


class Room(NamedTuple):
    """The numbers of sensors, outputs, hidden neurons and links that a genome has room for."""

    sensors: int
    outputs: int
    hidden: int
    links: int


class Columns(NamedTuple):
    """The index at which each list (weights, link sources and so on) begins in a NEAT genome."""

    weights: int
    enabled: int
    sources: int
    targets: int
    innovations: int
    births: int  # of each hidden neuron: the innovation number of its first link
    turns: int  # the order in which hidden neurons are updated; the outputs come last


@inline
def columns_of(room: Room) -> Columns:
    links = room.links
    return Columns(0, links, 2 * links, 3 * links, 4 * links, 5 * links, 5 * links + room.hidden)


@inline
def count_filled(genes: Floats, first: int, places: int) -> int:
    count = 0
    while count < places and genes[first + count] > 0:
        count += 1
    return count


def filled(numbers: np.ndarray) -> int:
    """Count the slots in use in one of a NEAT genome's lists: its leading positive numbers.

    `count_filled` does the same in compiled code.
    """
    return int(np.append(numbers > 0, False).argmin())


class LinkSpace(GeneSpace):
    """The layout of a genome that lists its links.

    A random genome has one layer of hidden neurons, which may be empty, and every forward link.
    Only the weights have a mutation step, so a search that knows nothing of links changes nothing
    else.
    """

    def __init__(
        self, sensors: int, outputs: int, hidden: int, room: tuple[int, int], is_recurrent: bool
    ) -> None:
        """Lay out the genome. `room` is how many hidden neurons and links can be added later."""
        if not outputs:
            raise NeurolabError("brain.kind: a grown network needs a world with actuators")
        inputs = range(1 + sensors)
        last = range(inputs.stop, inputs.stop + outputs)
        layer = range(last.stop, last.stop + hidden)
        ends = [
            (source, target)
            for sources, targets in ((inputs, last), (inputs, layer), (layer, last))
            for target in targets
            for source in sources
        ]
        self.room = Room(sensors, outputs, hidden + room[0], len(ends) + room[1])
        self.is_recurrent = is_recurrent
        last_node = sensors + outputs + self.room.hidden

        def fixed(name: str, places: int, values: object, most: int) -> Part:
            first = np.asarray(values, float)
            centre = np.pad(first, (0, places - len(first)))
            return Part(name, (places,), low=0, high=most, centre=centre, spread=0, step=0)

        links, neurons = self.room.links, self.room.hidden
        sources, targets = zip(*ends, strict=True)
        births = 1 + len(inputs) * (outputs + np.arange(hidden))

        def clear_spare_weights(genomes: np.ndarray) -> None:
            genomes[:, len(ends) : links] = 0

        super().__init__(
            Part("weights", (links,), low=-MOST_WEIGHT, high=MOST_WEIGHT),
            fixed("enabled", links, np.ones(len(ends)), 1),
            fixed("sources", links, sources, last_node),
            fixed("targets", links, targets, last_node),
            fixed("innovations", links, 1 + np.arange(len(ends)), LAST_INNOVATION),
            fixed("births", neurons, births, LAST_INNOVATION),
            fixed("turns", neurons, np.arange(hidden), neurons),
            begin=clear_spare_weights,
        )

    def sizes_of(self, genome: np.ndarray) -> tuple[int, int]:
        """Return a genome's numbers of hidden neurons and of enabled links."""
        links, hidden = self.room.links, self.room.hidden
        used = filled(genome[4 * links : 5 * links])
        enabled = np.count_nonzero(genome[links : links + used])
        return filled(genome[5 * links : 5 * links + hidden]), int(enabled)

"""A network of any shape, whose genome lists its links. NEAT adds to that list."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from neurolab.brains.base import NO_GENE, Brain, Network, Wiring, hold, holding
from neurolab.brains.layered import activation_listing, softmax
from neurolab.core.errors import NeurolabError
from neurolab.core.links import BIAS, LinkSpace, Room, columns_of, count_filled, filled
from neurolab.core.listing import Assignment, Listing, zeros
from neurolab.core.ports import Ports
from neurolab.core.settings import MAX_NEURONS, setting
from neurolab.core.systems import Map, Rule
from neurolab.jit.kernels import inline, step_kernel
from neurolab.jit.lane_math import sigmoid
from neurolab.jit.lanes import WIDTH
from neurolab.jit.rows import Counts, Floats, Integers, Rows, counts_of, shifted
from neurolab.jit.sparse import SparseMatrix, row_times, rows_for_sparse, sparse_in

GAIN = 4.9  # of the sigmoid, as in Stanley and Miikkulainen (2002)
MAX_NEW_LINKS = 4096
_MAX_FIRST_LINKS = 20_000
_SIGMOID, _LINEAR, _SOFTMAX = range(3)  # what the outputs are

# `sizes` is the count of neurons that there is room for, a `Room`, and what the outputs are.
# Memory has a row for each neuron, outputs first, then for the bias and for each sensor. After
# those comes a plan that `wake` makes: how many neurons there are, and which one has each turn;
# then the links, as a matrix whose columns are those rows.


@inline
def _plan(sizes: Integers, memory: Rows) -> tuple[Counts, Counts, SparseMatrix]:
    neurons, plan = sizes[0], memory + (sizes[0] + 1 + sizes[1])
    links = sparse_in(plan + (1 + neurons // WIDTH), neurons + 1, sizes[4])
    return counts_of(plan), shifted(counts_of(plan), 1), links


@step_kernel
def wake(genes: Floats, sizes: Integers, time_step: float, memory: Rows) -> None:
    room = Room(sizes[1], sizes[2], sizes[3], sizes[4])
    at, first = columns_of(room), 1 + room.sensors
    hidden = count_filled(genes, at.births, room.hidden)
    used, count = count_filled(genes, at.innovations, room.links), room.outputs + hidden
    for neuron in range(sizes[0]):
        memory[neuron] = 0.0
    memory[sizes[0] + BIAS] = 1.0

    plan, order, links = _plan(sizes, memory)
    plan[0] = count
    for neuron in range(hidden):  # an insertion sort, by turn
        place, turn = neuron, genes[at.turns + neuron]
        while place and genes[at.turns + order[place - 1] - room.outputs] > turn:
            order[place] = order[place - 1]
            place -= 1
        order[place] = room.outputs + neuron
    for neuron in range(room.outputs):
        order[hidden + neuron] = neuron

    # A counting sort of the links by their targets: the first pass counts, and the second places.
    for neuron in range(count + 2):
        links.starts[neuron] = 0
    ends = shifted(links.starts, 1)
    for is_placing in (False, True):
        for link in range(used):
            source, target = genes[at.sources + link], genes[at.targets + link]
            exists = 0 <= source < first + count and first <= target < first + count
            if not exists or genes[at.enabled + link] == 0:
                continue
            node, neuron = int(source), int(target) - first
            if is_placing:
                links.columns[ends[neuron]] = node - first if node >= first else sizes[0] + node
                links.weights[ends[neuron]] = genes[at.weights + link]
                ends[neuron] += 1
            else:
                ends[neuron + 1] += 1
        if not is_placing:
            for neuron in range(count):
                ends[neuron + 1] += ends[neuron]


@step_kernel
def think(
    genes: Floats, sizes: Integers, held: Floats, senses: Rows, memory: Rows, actions: Rows
) -> None:
    """Update the neurons one at a time, in order, so a backward link is delayed by one step."""
    sensors, outputs, output_kind = sizes[1], sizes[2], sizes[5]
    for sensor in range(sensors):
        memory[sizes[0] + 1 + sensor] = senses[sensor]
    plan, order, links = _plan(sizes, memory)
    hold(held, memory)
    for turn in range(plan[0]):
        neuron = order[turn]
        total = row_times(links, neuron, memory)
        if neuron >= outputs or output_kind == _SIGMOID:
            total = sigmoid(total * GAIN)
        memory[neuron] = total
        hold(held, memory)
    if output_kind == _SOFTMAX:
        softmax(memory, outputs)
        hold(held, memory)
    for output in range(outputs):
        actions[output] = memory[output]


@dataclass(frozen=True, eq=False)
class Topology:
    """The neurons and links that one genome has. Neurons are counted from the first output."""

    room: Room
    order: list[int]  # in which the neurons are updated
    links: list[tuple[int, int, int]]  # each one's gene, source node and target neuron

    @classmethod
    def of(cls, space: LinkSpace, genome: np.ndarray) -> "Topology":
        parts, room = space.split(genome), space.room
        hidden, first = filled(parts["births"]), 1 + room.sensors
        order = room.outputs + parts["turns"][:hidden].argsort(kind="stable")
        nodes, links, seen = first + room.outputs + hidden, [], set()
        for link in np.flatnonzero(parts["enabled"][: filled(parts["innovations"])]).tolist():
            source, target = int(parts["sources"][link]), int(parts["targets"][link])
            if not (0 <= source < nodes and first <= target < nodes) or (source, target) in seen:
                raise NeurolabError(
                    f"genome: link {link + 1} goes from node {source} to node {target}. Links go"
                    f" from nodes 0 to {nodes - 1}, to nodes {first} to {nodes - 1}, once each."
                )
            seen.add((source, target))
            links.append((link, source, target - first))
        return cls(room, [*order.tolist(), *range(room.outputs)], links)

    def matrix(self, neurons: int) -> np.ndarray:
        """Return the gene of each link, or NO_GENE, indexed as [to neuron][from node]."""
        genes = np.full((neurons, 1 + self.room.sensors + neurons), NO_GENE)
        for gene, source, neuron in self.links:
            genes[neuron, source] = gene
        return genes

    def wiring(self, actuators: tuple[str, ...], hidden: int) -> Wiring:
        names = (*actuators, *(f"h{number + 1}" for number in range(hidden)))
        genes, first = self.matrix(len(names)), 1 + self.room.sensors
        return Wiring(names, genes[:, first:], genes[:, 1:first], {"bias": genes[:, BIAS]})


def _listing(
    topology: Topology,
    output_kind: int,
    parts: Mapping[str, np.ndarray],
    held: Mapping[int, float],
    memory: np.ndarray,
) -> Listing:
    sensors, outputs = topology.room.sensors, topology.room.outputs
    nodes = ["1", *(f"senses[{i}]" for i in range(sensors))]
    nodes += [f"neurons[{i}]" for i in range(len(topology.order))]
    steps = holding(held, "neurons")
    for neuron in (each for each in topology.order if each not in held):
        name = f"Output {neuron + 1}" if neuron < outputs else f"Neuron h{neuron + 1 - outputs}"
        steps.append(Assignment("drive[0] = 0", comment=f"{name}."))
        steps += [
            Assignment(f"drive[0] = fused(WEIGHTS[{gene}], {nodes[source]}, drive[0])")
            for gene, source, target in topology.links
            if target == neuron
        ]
        is_squashed = neuron >= outputs or output_kind == _SIGMOID
        value = f"sigmoid(fused({GAIN}, drive[0], 0))" if is_squashed else "drive[0]"
        steps.append(Assignment(f"neurons[{neuron}] = {value}"))
    listing = Listing(
        {"WEIGHTS": parts["weights"][: filled(parts["innovations"])]} if topology.links else {},
        {"neurons": zeros(len(topology.order)), "drive": zeros(1)},
        steps,
    )
    if output_kind == _SOFTMAX:
        listing += activation_listing("softmax", "neurons", outputs)
        listing += Listing(steps=holding(held, "neurons"))
    return listing + Listing(steps=[Assignment("actions[i] = neurons[i]", (outputs,))])


class GrownRule(Rule):
    """The update equations of a network that NEAT has grown, for analysis as a dynamical system."""

    def __init__(
        self, topology: Topology, parts: Mapping[str, np.ndarray], held: Mapping[int, float]
    ) -> None:
        genes = topology.matrix(len(topology.order))
        self._weights = GAIN * np.where(genes == NO_GENE, 0.0, parts["weights"][genes])
        self._order, self._held = topology.order, held
        self.motor_neurons = list(range(topology.room.outputs))

    def frozen_at(self, senses: np.ndarray) -> "SequentialMap":
        inputs, synapses = np.hsplit(self._weights, [1 + len(senses)])
        return SequentialMap(synapses, inputs @ np.r_[1.0, senses], self._order, self._held)


class SequentialMap(Map):
    """A discrete map that updates its sigmoid neurons one at a time, in a given order."""

    def __init__(
        self, weights: np.ndarray, inputs: np.ndarray, order: list[int], held: Mapping[int, float]
    ) -> None:
        self._weights, self._inputs, self.size = weights, inputs, len(inputs)
        self._order, self._held = [each for each in order if each not in held], held
        self.step_cost = 8_000.0 * self.size

    def advance(self, states: np.ndarray) -> np.ndarray:
        states = np.array(states, float)
        for neuron, output in self._held.items():
            states[..., neuron] = output
        for neuron in self._order:
            drive = states @ self._weights[neuron] + self._inputs[neuron]
            states[..., neuron] = 0.5 + 0.5 * np.tanh(drive / 2)
        return states


class Grown(Brain):
    """A network of sigmoid neurons whose genome lists its links. Only NEAT adds links."""

    kind = "grown"
    title = "Grown"
    can_be_wired = False

    recurrent: bool = setting(
        True, "Whether links may lead backwards, which gives it memory.", label="Allow loops"
    )
    max_new_neurons: int = setting(
        32,
        "The size limit: how many hidden neurons a network can gain.",
        1,
        MAX_NEURONS,
        label="Most new neurons",
    )
    max_new_links: int = setting(
        160,
        "The size limit: how many links a network can gain. Each new neuron takes two.",
        2,
        MAX_NEW_LINKS,
        label="Most new links",
    )
    first_neurons: int = setting(
        0,
        "A layer of hidden neurons that every network begins with.",
        0,
        64,
        rare=True,
        label="Hidden at first",
    )

    def connect(self, ports: Ports) -> Network:
        sensors, outputs = len(ports.sensors), len(ports.actuators)
        links = (1 + sensors) * (outputs + self.first_neurons) + self.first_neurons * outputs
        if links > _MAX_FIRST_LINKS:
            raise NeurolabError(
                f"brain.kind: a grown network would begin with {links:,} links here. The limit is"
                f" {_MAX_FIRST_LINKS:,}."
            )
        added, is_recurrent = (self.max_new_neurons, self.max_new_links), self.recurrent
        space = LinkSpace(
            sensors, outputs, self.first_neurons, added, is_recurrent and ports.has_time
        )
        room, neurons = space.room, outputs + space.room.hidden
        output_kind = _SOFTMAX if ports.are_classes else _SIGMOID if ports.has_time else _LINEAR
        sizes = np.array([neurons, *room, output_kind], np.int64)
        plan_rows = 1 + neurons // WIDTH + rows_for_sparse(neurons + 1, room.links)
        rows = neurons + 1 + sensors + plan_rows

        def network_for(topology: Topology, hidden: int) -> Network:
            return Network(
                space,
                topology.wiring(ports.actuators, hidden),
                wake,
                think,
                sizes,
                rows,
                rule=partial(GrownRule, topology) if ports.has_time else None,
                listing=partial(_listing, topology, output_kind),
                of_genome=lambda genome: shaped(genome[room.links :].astype(np.float32).tobytes()),
            )

        @lru_cache(16)
        def shaped(all_but_weights: bytes) -> Network:
            genome = np.r_[np.zeros(room.links), np.frombuffer(all_but_weights, np.float32)]
            topology = Topology.of(space, genome)
            return network_for(topology, len(topology.order) - outputs)

        return network_for(Topology.of(space, space.centre), room.hidden)

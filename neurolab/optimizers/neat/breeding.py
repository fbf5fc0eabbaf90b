"""NEAT's crossover and mutations, on genomes as `core.links` lays them out."""

from typing import NamedTuple

import numpy as np

from neurolab.core.links import BIAS, LAST_INNOVATION, Room, columns_of, count_filled
from neurolab.core.seeding import Stream, next_below, next_uniform, open_stream
from neurolab.jit.kernels import IndexMatrix, Indices, Matrix32, Vector32, inline, kernel
from neurolab.optimizers.base import NO_PARENT

# Indices of the counters: the next innovation number, and mutations refused for lack of room.
NEXT_INNOVATION, REFUSED = range(2)
MOST_RANDOM_NEURONS = 10
_REDRAWN = 0.1  # of the weights that mutate; the rest are nudged
_STAYS_OFF = 0.75  # the chance that a link which is disabled in either parent stays disabled
_ACROSS_SPECIES = 0.001
_LEAST_TO_KEEP_CHAMPION = 6
_LINK_TRIES = 20


class Rates(NamedTuple):
    """The probability of each genetic operator for one child, and the limits on weights."""

    mating: float
    weights: float
    new_link: float
    new_neuron: float
    backwards: float  # that a new link may lead backwards
    nudge: float
    weight_limit: float


class Innovations(NamedTuple):
    """A hash table of the links and neurons that mutations have added in this generation.

    It lets identical mutations in different genomes get the same innovation numbers.
    """

    table: IndexMatrix  # open addressing; each row is a mutation's key and its number, or zeros
    counters: Indices


def new_innovations(mutations: int, counters: np.ndarray) -> Innovations:
    return Innovations(np.zeros((2 * mutations + 1, 2), np.int64), counters)


@inline
def _number_for(innovations: Innovations, key: int, count: int) -> int:
    """Return the first of a mutation's `count` innovation numbers, allotting any new ones."""
    table = innovations.table
    place = key % len(table)
    while table[place, 1] and table[place, 0] != key:
        place = (place + 1) % len(table)
    if not table[place, 1]:
        table[place, 0], table[place, 1] = key, innovations.counters[NEXT_INNOVATION]
        innovations.counters[NEXT_INNOVATION] += count
    return int(table[place, 1])


@inline
def _has_room(room: Room, used: int, wanted: int, innovations: Innovations) -> bool:
    counters = innovations.counters
    fits = used + wanted <= room.links and counters[NEXT_INNOVATION] + wanted <= LAST_INNOVATION
    if not fits:
        counters[REFUSED] += 1
    return bool(fits)


@inline
def _insert_link(
    room: Room, genome: Vector32, number: int, source: int, target: int, weight: float
) -> None:
    at = columns_of(room)
    place = count_filled(genome, at.innovations, room.links)
    while place and genome[at.innovations + place - 1] > number:
        for column in range(0, at.births, room.links):
            genome[column + place] = genome[column + place - 1]
        place -= 1
    genome[at.weights + place], genome[at.enabled + place] = weight, 1
    genome[at.sources + place], genome[at.targets + place] = source, target
    genome[at.innovations + place] = number


@inline
def _turn(room: Room, genome: Vector32, node: int) -> int:
    """Return a node's place in the update order. Inputs come first, and all outputs last."""
    first_hidden = 1 + room.sensors + room.outputs
    if node >= first_hidden:
        return int(genome[columns_of(room).turns + node - first_hidden])
    return -1 if node <= room.sensors else room.hidden


@inline
def _identity(room: Room, genome: Vector32, node: int) -> int:
    """Return a number that identifies the same node in every genome."""
    first_hidden = 1 + room.sensors + room.outputs
    if node < first_hidden:
        return node
    return first_hidden + int(genome[columns_of(room).births + node - first_hidden])


@inline
def _add_link(
    stream: Stream, room: Room, rates: Rates, innovations: Innovations, genome: Vector32
) -> None:
    at, first = columns_of(room), 1 + room.sensors
    used = count_filled(genome, at.innovations, room.links)
    neurons = room.outputs + count_filled(genome, at.births, room.hidden)
    may_go_back = next_uniform(stream) < rates.backwards
    for _ in range(_LINK_TRIES):
        source, target = next_below(stream, first + neurons), first + next_below(stream, neurons)
        is_new = may_go_back or _turn(room, genome, source) < _turn(room, genome, target)
        for link in range(used if is_new else 0):
            if genome[at.sources + link] == source and genome[at.targets + link] == target:
                is_new = False
        if is_new:
            if _has_room(room, used, 1, innovations):
                key = _identity(room, genome, source) << 26 | _identity(room, genome, target)
                number, weight = _number_for(innovations, key, 1), 2 * next_uniform(stream) - 1
                _insert_link(room, genome, number, source, target, weight)
            return


@inline
def _add_neuron(stream: Stream, room: Room, innovations: Innovations, genome: Vector32) -> None:
    """Split a random link with a new neuron, and disable the old link."""
    at = columns_of(room)
    used = count_filled(genome, at.innovations, room.links)
    hidden = count_filled(genome, at.births, room.hidden)
    for _ in range(_LINK_TRIES if used else 0):
        link = next_below(stream, used)
        source, target = int(genome[at.sources + link]), int(genome[at.targets + link])
        if source == BIAS or not genome[at.enabled + link]:
            continue
        if not _has_room(room, used if hidden < room.hidden else room.links, 2, innovations):
            return
        number = _number_for(innovations, -int(genome[at.innovations + link]), 2)
        turn = min(_turn(room, genome, target), hidden)  # just before its target
        for other in range(hidden):
            if genome[at.turns + other] >= turn:
                genome[at.turns + other] = min(genome[at.turns + other] + 1, room.hidden)
        genome[at.births + hidden], genome[at.turns + hidden] = number, max(turn, 0)
        genome[at.enabled + link] = 0
        node, weight = 1 + room.sensors + room.outputs + hidden, genome[at.weights + link]
        _insert_link(room, genome, number, source, node, 1.0)
        _insert_link(room, genome, number + 1, node, target, weight)
        return


@inline
def _mutate_weights(stream: Stream, room: Room, rates: Rates, genome: Vector32) -> None:
    at = columns_of(room)
    for link in range(count_filled(genome, at.innovations, room.links)):
        weight = rates.nudge * (2 * next_uniform(stream) - 1)
        if next_uniform(stream) >= _REDRAWN:
            weight += genome[at.weights + link]
        genome[at.weights + link] = min(max(weight, -rates.weight_limit), rates.weight_limit)


@inline
def _cross(stream: Stream, room: Room, other: Vector32, child: Vector32) -> None:
    """Cross `other` into `child`, which begins as a copy of the fitter parent.

    Each link that both parents have takes its weight from either, at random.
    """
    at, theirs = columns_of(room), 0
    count = count_filled(other, at.innovations, room.links)
    for link in range(count_filled(child, at.innovations, room.links)):
        number = child[at.innovations + link]
        while theirs < count and other[at.innovations + theirs] < number:
            theirs += 1
        is_on = child[at.enabled + link] != 0
        if theirs < count and other[at.innovations + theirs] == number:
            if next_uniform(stream) < 0.5:
                child[at.weights + link] = other[at.weights + theirs]
            is_on = is_on and other[at.enabled + theirs] != 0
        child[at.enabled + link] = 1 if is_on or next_uniform(stream) >= _STAYS_OFF else 0


@kernel
def breed(
    key: int,
    room: Room,
    rates: Rates,
    innovations: Innovations,
    parents: Matrix32,
    ranks: Indices,
    species: IndexMatrix,
    genomes: Matrix32,
    pedigree: IndexMatrix,
) -> None:
    """Fill `genomes` with the next generation, and `pedigree` with the ranks of their parents.

    Each row of `species` has its counts of members, parents and children. Within a species,
    `parents` come best first.
    """
    stream, first, child = open_stream(key, 0), 0, 0
    for row in range(len(species)):
        members, count, children = species[row, 0], species[row, 1], species[row, 2]
        for birth in range(children):
            is_champion = birth == 0 and (row == 0 or members >= _LEAST_TO_KEEP_CHAMPION)
            mother = father = first if is_champion else first + next_below(stream, count)
            if not is_champion and next_uniform(stream) < rates.mating:
                father = first + next_below(stream, count)
                if next_uniform(stream) < _ACROSS_SPECIES:
                    father = next_below(stream, len(parents))
            if ranks[father] < ranks[mother]:
                mother, father = father, mother
            genome = genomes[child]
            for gene in range(len(genome)):
                genome[gene] = parents[mother, gene]
            pedigree[child, 0] = ranks[mother]
            pedigree[child, 1] = NO_PARENT if father == mother else ranks[father]
            child += 1
            if is_champion:
                continue
            if father != mother:
                _cross(stream, room, parents[father], genome)
            if next_uniform(stream) < rates.new_neuron:
                _add_neuron(stream, room, innovations, genome)
            elif next_uniform(stream) < rates.new_link:
                _add_link(stream, room, rates, innovations, genome)
            elif next_uniform(stream) < rates.weights:
                _mutate_weights(stream, room, rates, genome)
        first += count


@kernel
def grow_at_random(
    key: int, room: Room, rates: Rates, innovations: Innovations, genomes: Matrix32
) -> None:
    """Give each genome a random number of hidden neurons, and two more links for each neuron."""
    stream = open_stream(key, 0)
    for genome in genomes:
        for _ in range(1 + next_below(stream, MOST_RANDOM_NEURONS)):
            _add_neuron(stream, room, innovations, genome)
            for _ in range(2):
                _add_link(stream, room, rates, innovations, genome)

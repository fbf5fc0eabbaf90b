"""Dividing a population into species, by how far apart their genomes are."""

import numpy as np

from neurolab.core.links import Room, columns_of, count_filled
from neurolab.core.seeding import next_below, open_stream
from neurolab.jit.kernels import Indices, Matrix32, Vector32, allocating_kernel, inline

MOST_SPECIES = 200  # at this limit, a genome joins the nearest species however far it is


@inline
def _distance(room: Room, weight_cost: float, ours: Vector32, theirs: Vector32) -> float:
    """Return the count of unshared links plus `weight_cost` × the mean gap in shared weights."""
    at, other, shared, gaps = columns_of(room), 0, 0, 0.0
    count = count_filled(ours, at.innovations, room.links)
    others = count_filled(theirs, at.innovations, room.links)
    for link in range(count):
        number = ours[at.innovations + link]
        while other < others and theirs[at.innovations + other] < number:
            other += 1
        if other < others and theirs[at.innovations + other] == number:
            shared += 1
            gaps += abs(ours[at.weights + link] - theirs[at.weights + other])
    return count + others - 2 * shared + weight_cost * gaps / max(shared, 1)


@allocating_kernel
def speciate(
    room: Room, weight_cost: float, threshold: float, genomes: Matrix32, representatives: Matrix32
) -> Indices:
    """Assign each genome to the first species that is near enough, or else to a new species."""
    labels, founders = np.empty(len(genomes), np.int64), np.empty(MOST_SPECIES, np.int64)
    count = old = len(representatives)
    for individual in range(len(genomes)):
        least, nearest = np.inf, 0
        for label in range(count):
            other = representatives[label] if label < old else genomes[founders[label]]
            distance = _distance(room, weight_cost, genomes[individual], other)
            if distance < least:
                least, nearest = distance, label
            if distance < threshold:
                break
        if not least < threshold and count < MOST_SPECIES:
            founders[count], nearest = individual, count
            count += 1
        labels[individual] = nearest
    return labels


@allocating_kernel
def draw_members(key: int, sizes: Indices) -> Indices:
    """Return the index of a random member of each species."""
    stream, places = open_stream(key, 1), np.empty_like(sizes)
    for label in range(len(sizes)):
        places[label] = next_below(stream, sizes[label])
    return places


def allot(shares: np.ndarray, total: int) -> np.ndarray:
    """Split `total` into whole numbers in proportion to `shares`. The first is at least 1."""
    running = shares.cumsum()
    ends = np.ceil(total * (running / running[-1])).astype(np.int64).clip(1, total)
    ends[1:] -= ends[:-1].copy()
    return ends

"""Placing a circuit's nodes in columns, from sensors to actuators, with few crossings."""

from dataclasses import dataclass
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from itertools import combinations

import numpy as np

from neurolab.analysis.circuit import Circuit, distances

_SWEEPS = 4
_MOST_TO_UNTANGLE = 64  # synapses between columns; with more, no order is much better than another
_MOST_SWAPS = 300
_NODE_COST = 3  # in crossings, of a line that passes through a node


@dataclass(frozen=True, eq=False)
class CircuitLayout:
    """The positions of the nodes that are in use, with the sensors in the first column."""

    columns: list[list[int]]  # each from the top
    places: np.ndarray  # (nodes, 2): across and down, from 0 to 1

    @property
    def order(self) -> list[int]:
        return [node for column in self.columns for node in column]


@lru_cache(4)
def lay_out(circuit: Circuit) -> CircuitLayout:
    connected = circuit.connected & ~np.eye(len(circuit.names), dtype=bool)
    columns = _columns(circuit, connected)
    places = np.zeros((len(connected), 2))
    for number, column in enumerate(columns):
        places[column, 0] = number / (len(columns) - 1) if len(columns) > 1 else 0.5
        places[column, 1] = _spread(len(column))
    ends = np.argwhere(connected)
    ends = ends[places[ends[:, 0], 0] != places[ends[:, 1], 0]]
    _order_by_neighbours(columns, places, ends)
    if len(ends) <= _MOST_TO_UNTANGLE:
        _untangle(columns, places, ends)
    return CircuitLayout(
        [sorted(column, key=lambda node: places[node, 1]) for column in columns], places
    )


def crossings(places: np.ndarray, ends: np.ndarray) -> int:
    """Count the crossings among straight lines, each given by the two nodes at its ends."""
    start, stop = (places[ends[:, end]] @ (1, 1j) for end in (0, 1))
    across = (stop - start).conj()[:, None]
    sides = [(across * (end - start[:, None])).imag for end in (start, stop)]
    straddles = sides[0] * sides[1] < -1e-12
    return int((straddles & straddles.T).sum()) // 2


def _columns(circuit: Circuit, connected: np.ndarray) -> list[list[int]]:
    sensors = [node for node in circuit.sensors if node not in circuit.motors]
    hidden = np.setdiff1d(np.flatnonzero(circuit.in_use), sensors + circuit.motors)
    try:
        depths = _longest_paths(connected[np.ix_(hidden, hidden)])
    except CycleError:  # then those that are nearer to sensors than to actuators come first
        after, before = distances(connected, sensors), distances(connected.T, circuit.motors)
        depths = after[hidden].clip(max=3) - before[hidden].clip(max=3)
    middle = [hidden[depths == depth].tolist() for depth in np.unique(depths)]
    if not circuit.motors and len(hidden) > 2 and len(middle) == 1:  # a bare circuit has no ends
        middle = [hidden[::2].tolist(), hidden[1::2].tolist()]
    first = [node for node in sensors if circuit.in_use[node]]
    return [column for column in (first, *middle, list(circuit.motors)) if column]


def _longest_paths(connected: np.ndarray) -> np.ndarray:
    sources = {node: np.flatnonzero(row).tolist() for node, row in enumerate(connected)}
    depths = np.zeros(len(connected))
    for node in TopologicalSorter(sources).static_order():
        depths[node] = 1 + depths[sources[node]].max(initial=0)
    return depths


def _spread(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


def _order_by_neighbours(columns: list[list[int]], places: np.ndarray, ends: np.ndarray) -> None:
    """Sort each column by the mean height of its nodes' neighbours (Sugiyama's barycentres)."""
    linked = np.zeros((len(places), len(places)))
    linked[ends[:, 0], ends[:, 1]] = linked[ends[:, 1], ends[:, 0]] = 1
    for column in (columns + columns[::-1]) * _SWEEPS:
        heights = linked[column] @ places[:, 1] / linked[column].sum(1).clip(1)
        order = np.lexsort((places[column, 1], heights.round(9)))
        places[np.array(column, int)[order], 1] = _spread(len(column))


def _untangle(columns: list[list[int]], places: np.ndarray, ends: np.ndarray) -> None:
    """Swap nodes within columns, and shift hidden ones off lines, for as long as that helps."""
    hidden = [node for column in columns[1:-1] for node in column]

    def cost(places: np.ndarray) -> int:
        start, stop = places[ends[:, 0]], places[ends[:, 1]]
        along = (places[hidden, :1] - start[:, 0]) / (stop - start)[:, 0]
        gaps = abs(start[:, 1] + along * (stop - start)[:, 1] - places[hidden, 1:])
        passes = (along > 0.01) & (along < 0.99) & (gaps < 0.04)
        return crossings(places, ends) + _NODE_COST * int(passes.sum())

    least = cost(places)

    def improves(nodes: list[int], heights: object) -> bool:
        nonlocal least
        tried = places.copy()
        tried[nodes, 1] = heights
        if (found := cost(tried)) >= least:
            return False
        least, places[:] = found, tried
        return True

    pairs = [list(pair) for column in columns for pair in combinations(column, 2)][:_MOST_SWAPS]
    while sum(improves(pair, places[pair[::-1], 1]) for pair in pairs):
        pass
    for column in columns[1:-1]:
        for node, height in zip(column, places[column, 1], strict=True):
            for shift in (-0.1, 0.1, -0.2, 0.2):
                improves([node], height + shift / len(column))

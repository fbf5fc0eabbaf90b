"""A circuit as nodes and arrows, for the window and for print."""

from collections.abc import Callable, Container
from functools import cached_property

import numpy as np

from neurolab.analysis.circuit import Circuit
from neurolab.analysis.circuit_layout import lay_out
from neurolab.brains.base import Element
from neurolab.core.shapes import (
    Disc,
    Ink,
    Key,
    Label,
    Line,
    Polygon,
    Scene,
    Shape,
    box,
    heat,
    series,
)
from neurolab.files.tables.writer import Sheet

MOST_ARROWS = 140
_POSITIVE, _NEGATIVE = heat(0.65), heat(-0.65)
_ARROWHEAD = np.array([0, -0.5 + 0.2j, -0.5 - 0.2j])
_CIRCLE = np.exp(2j * np.pi * np.linspace(0, 1, 33))
_ALONG = np.linspace(0, 1, 25)
_LONGEST_NAME = 14


class NetworkDiagram:
    """A circuit laid out as nodes and arrows.

    Lengths are measured in lines of text, so that names fit at any size. Positions are complex
    numbers, x + iy.
    """

    def __init__(
        self,
        circuit: Circuit,
        width: float,
        height: float,
        held: Container[int] = (),
        selection: Element | None = None,
        text_width: Callable[[str], float] = lambda text: 0.5 * len(text),
    ) -> None:
        self.circuit, self._layout = circuit, lay_out(circuit)
        self.nodes = self._layout.order
        self._width, self._height, self._text_width = width, height, text_width
        self._held, self._selection = held, selection
        columns = self._layout.columns
        self.radius = float(np.clip(0.25 * height / max(map(len, columns)), 0.12, 0.65))
        left, right = (
            min(max(map(self._name_width, column)), width / 4) + self.radius + 0.7
            for column in (columns[0], columns[-1])
        )
        across, down = self._layout.places.T
        up = 0.7 + (1 - down) * (height - 1.4)
        self.centres = left + across * (width - left - right) + 1j * up

    @cached_property
    def arrows(self) -> list[tuple[int, np.ndarray]]:
        """The genome index and the arrow's path of each synapse that is drawn, weakest first.

        Only the strongest synapses are drawn. If a node is selected, only its own synapses are.
        """
        circuit = self.circuit
        ends = np.argwhere(circuit.connected)
        if selected := [node for node in self.nodes if circuit.element(node) == self._selection]:
            ends = ends[(ends == selected[0]).any(1)]
        strengths = abs(circuit.genome[circuit.genes[ends[:, 0], ends[:, 1]]])
        return [
            (int(circuit.genes[to, source]), self._path(source, to))
            for to, source in ends[strengths.argsort(kind="stable")[-MOST_ARROWS:]].tolist()
        ]

    def scene(self) -> Scene:
        genome, count = self.circuit.genome, self.circuit.synapse_count
        limit = abs(genome[self.circuit.genes[self.circuit.connected]]).max(initial=0)
        shapes: list[Shape] = []
        for gene, path in self.arrows:
            shapes += self._arrow(gene, path, float(genome[gene] / limit))
        for node in self.nodes:
            shapes += self._node(node)
        for column in self._layout.columns:
            shapes += self._names(column)
        key: Key = (("━", _POSITIVE, "excites"), ("━", _NEGATIVE, "inhibits"))
        if len(self.arrows) < count:
            key += ((" ", "faint", f"{len(self.arrows):,} of {count:,} synapses shown"),)
        return Scene((0, 0, self._width, self._height), shapes, key=key)

    def activity(self, levels: np.ndarray) -> list[Shape]:
        """Draw a disc in each node, with an area that shows the node's level from 0 to 1."""
        radii = 0.9 * self.radius * np.sqrt(levels)
        return [
            Disc(self.centres[node].real, self.centres[node].imag, radii[node], self._ink(node))
            for node in self.nodes
        ]

    def element_at(self, place: complex) -> Element | None:
        gaps = abs(self.centres[self.nodes] - place)
        if gaps.min() <= self.radius + 0.25:
            return self.circuit.element(self.nodes[gaps.argmin()])
        near = {gene: gap for gene, path in self.arrows if (gap := _gap(path, place)) < 0.35}
        return Element("gene", min(near, key=near.__getitem__)) if near else None

    def _path(self, source: int, to: int) -> np.ndarray:
        start, end, radius = self.centres[source], self.centres[to], self.radius
        if source == to:
            path = start + radius * (-1.3j + 0.85j * _CIRCLE)
        else:
            span = end - start
            if span.real == 0:  # bend around the column's other nodes and the reverse arrow
                room = 0.35 * self._width / len(self._layout.columns)
                bulge = room * np.sqrt(abs(span) / self._height)
                first, last = self._layout.columns[0], self._layout.columns[-1]
                if to in first or to in last:  # names are on the outer side
                    aside = (bulge if to in first else -bulge) * (1.0 if span.imag > 0 else 0.55)
                else:
                    aside = -bulge * np.sign(span.imag)
            else:
                aside = 0.5j * span / abs(span) if self.circuit.connected[source, to] else 0
            rim = min((radius + 0.1) / abs(span + 4 * aside), 0.45)
            along = rim + _ALONG * (1 - 2 * rim)
            return start + along * span + 4 * along * (1 - along) * aside
        return path[abs(path - start) > radius]

    def _arrow(self, gene: int, path: np.ndarray, share: float) -> list[Shape]:
        ink = _POSITIVE if share > 0 else _NEGATIVE
        is_crowded = len(self.arrows) > 50  # then the weak ones fade, so that the strong stand out
        opacity = 0.1 + 0.9 * abs(share) ** 1.5 if is_crowded else 0.55 + 0.45 * abs(share)
        width = 0.8 + (1.0 if is_crowded else 2.2) * abs(share)
        if self._selection == Element("gene", gene):
            ink, opacity, width = "text", 1.0, 3.0
        size = min(1.0, 1.8 * self.radius) * (0.8 + 0.4 * abs(share))
        head = path[-1] + size * _ARROWHEAD * np.exp(1j * np.angle(path[-1] - path[-3]))
        shaft = np.r_[path[:-1][abs(path[:-1] - path[-1]) > 0.5 * size], head[1:].mean()]
        return [Line(_points(shaft), ink, width, opacity), Polygon(_points(head), ink, opacity)]

    def _node(self, node: int) -> list[Shape]:
        centre, element = self.centres[node], self.circuit.element(node)
        is_held = element.kind == "neuron" and element.index in self._held
        ink, width = ("text", 3.0) if element == self._selection else (self._ink(node), 1.5)
        return [
            Disc(centre.real, centre.imag, self.radius, "paper"),
            Line(_points(centre + self.radius * _CIRCLE), ink, width, is_dashed=is_held),
        ]

    def _names(self, column: list[int]) -> list[Shape]:
        """Label the nodes of a column, if there is room.

        Labels go outside the first and last columns, and above the nodes of the other columns.
        """
        columns, shapes = self._layout.columns, list[Shape]()
        side = 0
        if column is columns[0]:
            side = -1
        elif column is columns[-1]:
            side = 1
        needed = 0.8 if side else 2 * self.radius + 1
        for node in column:
            is_selected = self.circuit.element(node) == self._selection
            if needed * len(column) > self._height - 1.4 and not is_selected:
                continue
            half = self._name_width(node) / 2
            offset = side * (self.radius + 0.3 + half) if side else 1j * (self.radius + 0.55)
            x, y = _points(self.centres[node] + np.array([offset]))[0]
            if not side:
                shapes.append(Polygon(box(x - half, y - 0.4, x + half, y + 0.4), "paper", 0.8))
            ink = "text" if node < self.circuit.first_neuron else self._ink(node)
            shapes.append(Label(x, y, self._name(node), ink))
        return shapes

    def _name(self, node: int) -> str:
        """Shorten a long name in the middle, because similar names may differ at either end."""
        name, half = self.circuit.names[node], _LONGEST_NAME // 2
        return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"

    def _name_width(self, node: int) -> float:
        return self._text_width(self._name(node))

    def _ink(self, node: int) -> Ink:
        first = self.circuit.first_neuron
        return "faint" if node < first else series(node - first)


def network_sheet(circuit: Circuit) -> Sheet:
    """Tabulate every synapse, in order from the sensors to the actuators."""
    order = lay_out(circuit).order
    names = {node: f"{circuit.element(node).kind} {circuit.names[node]}" for node in order}
    return ["from", "to", "weight"], (
        (names[source], names[to], circuit.genome[circuit.genes[to, source]])
        for source in order
        for to in order
        if circuit.connected[to, source]
    )


def _points(places: np.ndarray) -> np.ndarray:
    return np.c_[places.real, places.imag]


def _gap(path: np.ndarray, place: complex) -> float:
    """Return the shortest distance from a point to a path."""
    steps = np.diff(path)
    along = ((place - path[:-1]) / steps).real.clip(0, 1)
    return float(abs(path[:-1] + along * steps - place).min())

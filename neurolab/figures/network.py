"""A circuit as nodes and arrows, for the window and for print."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from neurolab.analysis.circuit import Circuit
from neurolab.analysis.circuit_layout import lay_out
from neurolab.analysis.damage import UNDAMAGED, Damage
from neurolab.brains.base import Element
from neurolab.core.outlines import as_points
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
_CROSS = np.array([[-1 - 1j, 1 + 1j], [-1 + 1j, 1 - 1j]])
_LONGEST_NAME = 18
_NAME_HEIGHT = 0.8


class NetworkDiagram:
    """A circuit laid out as nodes and arrows.

    Lengths are measured in lines of text, so that names fit at any size. Positions are complex
    numbers, x + iy. The circuit should include any synapses that `damage` has cut, so that a lesion
    is marked and moves nothing. For a brain that learns, `learned` is its genome with the weights
    of one moment. The arrows then show those, on a scale that is the same at every moment.
    """

    def __init__(
        self,
        circuit: Circuit,
        width: float,
        height: float,
        damage: Damage = UNDAMAGED,
        selection: Element | None = None,
        text_width: Callable[[str], float] = lambda text: 0.5 * len(text),
        learned: np.ndarray | None = None,
    ) -> None:
        self.weights = circuit.genome if learned is None else learned
        self.circuit, self._layout = circuit, lay_out(circuit)
        self.nodes = self._layout.order
        self._width, self._height, self._text_width = width, height, text_width
        self.damage, self._selection = damage, selection
        columns = self._layout.columns
        self.radius = float(np.clip(0.25 * height / max(map(len, columns)), 0.12, 0.9))
        left, right = (
            max(map(self._name_width, column)) + self.radius + 0.7
            for column in (columns[0], columns[-1])
        )
        across, down = self._layout.places.T
        up = 0.7 + (1 - down) * (height - 1.4)
        self.centres = left + across * (width - left - right) + 1j * up

    @cached_property
    def arrows(self) -> list[tuple[int, np.ndarray]]:
        """The genome index and the arrow's path of each synapse that is drawn, weakest first.

        Only the strongest synapses are drawn, with any that are cut or selected. If a node is
        selected, only its own synapses are.
        """
        ends = np.argwhere(self.circuit.connected)
        if self._selected_node is not None:
            ends = ends[(ends == self._selected_node).any(1)]
        return [(gene, self._path(source, to)) for gene, source, to in self._strongest(ends)]

    def describe_synapses(self) -> str:
        count, shown = self.circuit.synapse_count, len(self.arrows)
        if shown < count:
            return f"{shown:,} of {count:,} synapses shown"
        return f"{count:,} synapse{'s' * (count != 1)}"

    def scene(self) -> Scene:
        circuit, shapes, cut = self.circuit, list[Shape](), list[Shape]()
        limit = abs(circuit.genome[circuit.genes[circuit.connected]]).max(initial=0)
        if plasticity := circuit.experiment.network.plasticity:
            limit = plasticity.limit
        if self._selected_node is not None:  # the rest of the circuit stays, faintly
            shapes += [
                Line(as_points(self._path(source, to)), "faint", 1.0, 0.12)
                for _, source, to in self._strongest(np.argwhere(circuit.connected))
            ]
        for gene, path in self.arrows:
            if gene in self._cut:
                cut += self._cut_wire(gene, path)
            else:
                shapes += self._arrow(gene, path, float(self.weights[gene] / limit))
        shapes += cut
        for node in self.nodes:
            shapes += self._node(node)
        shapes += self._names()
        key: Key = (("━", _POSITIVE, "excites"), ("━", _NEGATIVE, "inhibits"))
        if self.damage.weights or self.damage.dead:
            key += (("×", "text", "cut or silenced"),)
        if len(self.arrows) < circuit.synapse_count:
            key += ((" ", "faint", self.describe_synapses()),)
        return Scene((0, 0, self._width, self._height), shapes, key=key)

    def highlight(self, part: Element | None) -> list[Shape]:
        """Draw over the arrow of a synapse, to show that the mouse is on it."""
        paths = [path for gene, path in self.arrows if part == Element("gene", gene)]
        return [Line(as_points(path), "text", 2.0, 0.6) for path in paths]

    def activity(self, levels: np.ndarray) -> list[Shape]:
        """Draw a disc in each node, with an area that shows the node's level from 0 to 1."""
        radii = 0.9 * self.radius * np.sqrt(levels)
        return [
            Disc(self.centres[node].real, self.centres[node].imag, radii[node], self._ink(node))
            for node in self.nodes
            if self.circuit.element(node) not in self.damage
        ]

    def element_at(self, place: complex) -> Element | None:
        gaps = abs(self.centres[self.nodes] - place)
        if gaps.min() <= self.radius + 0.25:
            return self.circuit.element(self.nodes[gaps.argmin()])
        near = {gene: gap for gene, path in self.arrows if (gap := _gap(path, place)) < 0.35}
        return Element("gene", min(near, key=near.__getitem__)) if near else None

    @cached_property
    def _selected_node(self) -> int | None:
        nodes = (node for node in self.nodes if self.circuit.element(node) == self._selection)
        return next(nodes, None)

    @cached_property
    def _cut(self) -> set[int]:
        """The genes of the synapses that are cut, or that leave a cut or silenced node."""
        dead = [node for node in self.nodes if self.circuit.element(node) in self.damage]
        return {*self.damage.weights, *self.circuit.genes[:, dead].ravel().tolist()}

    def _strongest(self, ends: np.ndarray) -> list[tuple[int, int, int]]:
        """Return the gene, source and target of each of these synapses to draw, weakest first."""
        genes = self.circuit.genes[ends[:, 0], ends[:, 1]]
        strengths = abs(self.weights[genes])
        is_marked = np.isin(genes, list(self.damage.weights))
        if self._selection and self._selection.kind == "gene":
            is_marked |= genes == self._selection.index
        kept = np.lexsort((strengths, is_marked))[-MOST_ARROWS:]
        return [(int(genes[at]), int(ends[at, 1]), int(ends[at, 0])) for at in kept]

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
        shaft = np.append(path[:-1][abs(path[:-1] - path[-1]) > 0.5 * size], head[1:].sum() / 2)
        return [Line(as_points(shaft), ink, width, opacity), Polygon(as_points(head), ink, opacity)]

    def _cut_wire(self, gene: int, path: np.ndarray) -> list[Shape]:
        """Draw a dashed wire, with a cross unless the node that it leaves has one."""
        ends = np.argwhere(self.circuit.genes == gene)
        if self.circuit.element(int(ends[0, 1])) in self.damage:
            return [Line(as_points(path), "faint", 1.2, is_dashed=True)]
        # The cross goes as near to the middle as it can without touching a node or its name.
        clearance = abs(path[:, None] - self.centres[self.nodes]).min(1).clip(max=self.radius + 2)
        middle = path[(clearance - abs(np.linspace(-0.1, 0.1, len(path)))).argmax()]
        return [
            Line(as_points(path), "paper", 5.0, 0.8),
            Line(as_points(path), "text", 2.0, is_dashed=True),
            Disc(middle.real, middle.imag, 0.65, "paper"),
            _cross(middle, 0.35),
        ]

    def _node(self, node: int) -> list[Shape]:
        centre, element = self.centres[node], self.circuit.element(node)
        is_held = element in self.damage or element in self.damage.clamped
        ink, width = ("text", 2.5) if element == self._selection else (self._ink(node), 1.5)
        shapes: list[Shape] = [
            Disc(centre.real, centre.imag, self.radius, "paper"),
            Line(as_points(centre + self.radius * _CIRCLE), ink, width, is_dashed=is_held),
        ]
        if element in self.damage:
            shapes.append(_cross(centre, max(0.5 * self.radius, 0.28)))
        return shapes

    def _names(self) -> list[Shape]:
        """Name each node whose name would cover no other name or node.

        Names go outside the first and last columns. In the other columns they go above the nodes,
        or to the left if those are close. The selected node and damaged ones are named first.
        """
        columns, shapes = self._layout.columns, list[Shape]()
        outer = dict.fromkeys(columns[-1], 1) | dict.fromkeys(columns[0], -1)
        most_with_room = (self._height - 1.4) / (2 * self.radius + 1.1)
        sides = {
            node: -1 for each in columns if len(each) > most_with_room for node in each
        } | outer
        centres = self.centres[self.nodes]
        taken: list[tuple[complex, float]] = []  # the centre and half the width of each name

        def priority(node: int) -> tuple[bool, bool]:
            return node != self._selected_node, self.circuit.element(node) not in self.damage

        for node in sorted(self.nodes, key=priority):
            half, side = self._name_width(node) / 2, sides.get(node, 0)
            offset = side * (self.radius + 0.3 + half) if side else 1j * (self.radius + 0.55)
            place = self.centres[node] + offset
            gaps = centres - place
            covers = (abs(gaps.real) < half + self.radius) & (abs(gaps.imag) < self.radius + 0.4)
            if (covers.any() and node != self._selected_node) or any(
                abs((at - place).real) < half + other + 0.2
                and abs((at - place).imag) < _NAME_HEIGHT
                for at, other in taken
            ):
                continue
            taken.append((place, half))
            x, y = place.real, place.imag
            if node not in outer:
                shapes.append(Polygon(box(x - half, y - 0.4, x + half, y + 0.4), "paper", 0.9))
            shapes.append(Label(x, y, self._name(node), self._ink(node)))
        return shapes

    def _name(self, node: int) -> str:
        """Shorten a long name in the middle, because similar names may differ at either end."""
        whole = name = self.circuit.names[node]
        half = min(len(whole), _LONGEST_NAME) // 2
        while half > 1 and (len(name) > _LONGEST_NAME or self._text_width(name) > self._width / 4):
            name, half = f"{whole[: half - 1]}…{whole[-half:]}", half - 1
        return name

    def _name_width(self, node: int) -> float:
        return self._text_width(self._name(node))

    def _ink(self, node: int) -> Ink:
        first = self.circuit.first_neuron
        return "faint" if node < first else series(node - first)


def network_sheet(circuit: Circuit, weights: np.ndarray) -> Sheet:
    """Tabulate every synapse, from the sensors to the actuators. `weights` is like the genome."""
    order = lay_out(circuit).order
    names = {node: f"{circuit.element(node).kind} {circuit.names[node]}" for node in order}
    return ["from", "to", "weight"], (
        (names[source], names[to], weights[circuit.genes[to, source]])
        for source in order
        for to in order
        if circuit.connected[to, source]
    )


def _cross(centre: complex, arm: float) -> Shape:
    return Line(np.array([as_points(stroke) for stroke in centre + arm * _CROSS]), "text", 2.2)


def _gap(path: np.ndarray, place: complex) -> float:
    """Return the shortest distance from a point to a path."""
    steps = np.diff(path)
    along = ((place - path[:-1]) / steps).real.clip(0, 1)
    return float(abs(path[:-1] + along * steps - place).min())

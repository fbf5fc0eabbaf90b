"""A genome as blocks of coloured cells, with a row for each neuron."""

from dataclasses import dataclass, replace

import numpy as np

from neurolab.analysis.circuit import Circuit
from neurolab.analysis.circuit_layout import lay_out
from neurolab.analysis.damage import UNDAMAGED, Damage
from neurolab.brains.base import NO_GENE, Block, Element
from neurolab.core.shapes import Dots, Line, Polygon, Raster, Scene, Shape, box, heat
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.figures.shown_weights import ShownWeights
from neurolab.files.tables.writer import Sheet

_SHADES = tuple(heat(value) for value in np.linspace(-1, 1, 255))
_LONGEST_NAME = 12  # beside a small heatmap


@dataclass(frozen=True, eq=False)
class WeightTable:
    """The blocks of the weights heatmap, with the order of its neurons and sensors."""

    neurons: list[int]  # of the rows
    labels: tuple[str, ...]
    blocks: list[Block]
    sources: dict[Block, list[Element]]  # of the columns, in each block of synapses

    @classmethod
    def of(
        cls, experiment: Experiment, genome: np.ndarray, in_circuit_order: bool = False
    ) -> "WeightTable":
        """Arrange a genome's weights in the genome's own order, or in the network diagram's.

        The diagram's order leaves out the sensors and neurons that the diagram does not show.
        """
        wiring, circuit = experiment.network.wiring, Circuit(experiment, genome)
        first = circuit.first_neuron
        nodes = lay_out(circuit).order if in_circuit_order else range(len(circuit.names))
        sensors = [node for node in nodes if node < first]
        neurons = [node - first for node in nodes if node >= first]
        labels, blocks, sources = tuple(wiring.labels[neuron] for neuron in neurons), [], {}
        for block in wiring.blocks(experiment.world.ports.sensors):
            rows = Block(block.title, block.columns, block.genes[neurons], block.unit)
            if not block.title:
                blocks.append(rows)
            elif block.columns is wiring.labels:
                blocks.append(_with_columns(rows, neurons))
                sources[blocks[-1]] = [Element("neuron", neuron) for neuron in neurons]
            elif sensors:
                blocks.append(_with_columns(rows, sensors))
                sources[blocks[-1]] = [Element("sensor", sensor) for sensor in sensors]
        return cls(neurons, labels, blocks, sources)

    def without_blanks(self) -> "WeightTable":
        """Leave out the row of a neuron that has no inputs, and the column of one with no outputs.

        These are such neurons as the last layer of a layered brain, or one that is a sensor.
        """
        has_genes = np.hstack([block.genes for block in self.blocks]) != NO_GENE
        rows = np.flatnonzero(has_genes.any(1)).tolist()
        blocks, sources = [], {}
        for block in self.blocks:
            kept = Block(block.title, block.columns, block.genes[rows], block.unit)
            if parts := self.sources.get(block):
                is_used = (block.genes != NO_GENE).any(0)
                columns = [
                    at for at, part in enumerate(parts) if is_used[at] or part.kind == "sensor"
                ]
                if not columns:
                    continue
                kept = _with_columns(kept, columns)
                sources[kept] = [parts[at] for at in columns]
            blocks.append(kept)
        if not (rows and sources):
            return self
        labels = tuple(self.labels[row] for row in rows)
        return WeightTable([self.neurons[row] for row in rows], labels, blocks, sources)

    def only_synapses(self) -> "WeightTable":
        """Leave out the neurons' own properties, such as their biases."""
        return replace(self, blocks=[block for block in self.blocks if block in self.sources])

    def cut_cells(self, block: Block, damage: Damage) -> np.ndarray:
        """Return whether each cell of a block is a synapse that is cut, or whose source is dead."""
        is_cut = np.isin(block.genes, list(damage.weights))
        if block in self.sources:
            is_cut |= np.array([source in damage for source in self.sources[block]])
        return np.asarray(is_cut & (block.genes != NO_GENE))


def _with_columns(block: Block, columns: list[int]) -> Block:
    names = tuple(block.columns[column] for column in columns)
    return Block(block.title, names, block.genes[:, columns], block.unit)


def block_chart(
    table: WeightTable, block: Block, genome: np.ndarray, limit: float, damage: Damage = UNDAMAGED
) -> Scene:
    """Draw one block of a genome's parameters as a heatmap, with a row for each neuron.

    The first neuron is at the top, and the colours run from `-limit` to `limit`. A block that has a
    unit, such as time constants, is drawn as bars. A synapse that is cut has a cross.
    """
    values, rows = block.values(genome)[::-1], tuple(reversed(table.labels))
    top = len(rows) - 0.5
    if block.unit:  # bars, so that these are not read against the colour bar
        lengths = np.abs(np.nan_to_num(values[:, 0]))
        outlines = [box(0, row - 0.35, length, row + 0.35) for row, length in enumerate(lengths)]
        bars: list[Shape] = [Polygon(outlines, "faint")]
        axes = (f"{block.columns[0]} ({block.unit})", "to neuron")
        return Scene((0, -0.5, float(lengths.max()) or 1.0, top), bars, axes=axes, ticks=((), rows))
    is_cut = table.cut_cells(block, damage)[::-1]
    return _heatmap(values / limit, is_cut, (block.title, "to neuron"), (block.columns, rows))


def weights_chart(
    experiment: Experiment,
    genome: np.ndarray,
    limit: float,
    damage: Damage = UNDAMAGED,
    learned: np.ndarray | None = None,
) -> Scene:
    """Draw all of a genome's weights and biases as one heatmap, for a small place on a page.

    `learned` is the genome with the weights that it has learned, which then give the colours.
    """
    table = WeightTable.of(experiment, damage.undone(genome)).without_blanks()
    blocks = [block for block in table.blocks if not block.unit]
    shown = genome if learned is None else learned
    values = np.hstack([block.values(shown) for block in blocks])[::-1]
    is_cut = np.hstack([table.cut_cells(block, damage) for block in blocks])[::-1]
    columns = tuple(name[:_LONGEST_NAME] for block in blocks for name in block.columns)
    rows = tuple(name[:_LONGEST_NAME] for name in reversed(table.labels))
    scene = _heatmap(values / limit, is_cut, ("from", "to"), (columns, rows))
    edges = np.cumsum([len(block.columns) for block in blocks])[:-1] - 0.5
    gaps = Line([[(edge, -0.5), (edge, len(rows) - 0.5)] for edge in edges], "paper", 2.5)
    return replace(scene, shapes=[*scene.shapes, gaps])


def _heatmap(
    shares: np.ndarray,
    is_cut: np.ndarray,
    axes: tuple[str, str],
    ticks: tuple[tuple[str, ...], tuple[str, ...]],
) -> Scene:
    """Colour cells by their shares of the scale, with the first row at the bottom."""
    shades = (shares.clip(-1, 1) + 1) / 2 * (len(_SHADES) - 1)
    cells = np.nan_to_num(shades, nan=-1).round().clip(-1, len(_SHADES) - 1).astype(int)
    view = (-0.5, -0.5, cells.shape[1] - 0.5, len(cells) - 0.5)
    shapes: list[Shape] = [Raster(cells, _SHADES, 1.0, view)]
    if len(cut := np.argwhere(is_cut)):
        shapes.append(Dots(cut[:, ::-1], "text", 7.0, symbol="cross"))
    return Scene(view, shapes, axes=axes, ticks=ticks)


def colour_bar(limit: float, label: str = "weight") -> Scene:
    view = (0, -limit, 1, limit)
    raster = Raster(np.arange(len(_SHADES))[:, None], _SHADES, 1.0, view)
    return Scene(view, [raster], axes=("", label), ticks=(("",), ()))


def level_colour_bar(limit: float, label: str) -> Scene:
    view = (-limit, 0, limit, 1)
    raster = Raster(np.arange(len(_SHADES))[None], _SHADES, 1.0, view)
    return Scene(view, [raster], axes=(label, ""))


def weights_sheet(agent: Agent, shown: ShownWeights, in_circuit_order: bool) -> Sheet:
    table = WeightTable.of(agent.experiment, Damage.of(agent).undone(agent.genes), in_circuit_order)
    if shown.are_rates:
        table = table.only_synapses()
    header = [f"{block.title} {name}".strip() for block in table.blocks for name in block.columns]
    values = np.hstack([block.values(shown.values) for block in table.blocks])
    return ["to", *header], (
        (f"neuron {name}", *row) for name, row in zip(table.labels, values, strict=True)
    )

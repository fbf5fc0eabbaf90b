"""A genome as blocks of coloured cells, with a row for each neuron."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from neurolab.analysis.circuit import Circuit
from neurolab.analysis.circuit_layout import lay_out
from neurolab.brains.base import Block
from neurolab.core.shapes import Polygon, Raster, Scene, Shape, box, heat
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.files.tables.writer import Sheet

_SHADES = tuple(heat(value) for value in np.linspace(-1, 1, 255))


@dataclass(frozen=True, eq=False)
class WeightTable:
    """The blocks of the weights heatmap, with the order of its neurons and sensors."""

    neurons: list[int]
    sensors: list[int]
    labels: tuple[str, ...]
    blocks: list[Block]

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
        labels, blocks = tuple(wiring.labels[neuron] for neuron in neurons), []
        for block in wiring.blocks(experiment.world.ports.sensors):
            genes, names = block.genes[neurons], block.columns
            if names is wiring.labels:
                genes, names = genes[:, neurons], labels
            elif block.title:
                genes, names = genes[:, sensors], tuple(names[sensor] for sensor in sensors)
            if names:
                blocks.append(Block(block.title, names, genes, block.unit))
        return cls(neurons, sensors, labels, blocks)


def block_chart(block: Block, genome: np.ndarray, neurons: Sequence[str], limit: float) -> Scene:
    """Draw one block of a genome's parameters as a heatmap, with a row for each neuron.

    The first neuron is at the top, and the colours run from `-limit` to `limit`. A block that has a
    unit, such as time constants, is drawn as bars.
    """
    values, rows = block.values(genome)[::-1], tuple(reversed(neurons))
    top = len(rows) - 0.5
    if block.unit:  # bars, so that these are not read against the colour bar
        lengths = np.abs(np.nan_to_num(values[:, 0]))
        outlines = [box(0, row - 0.35, length, row + 0.35) for row, length in enumerate(lengths)]
        bars: list[Shape] = [Polygon(outlines, "faint")]
        axes = (f"{block.columns[0]} ({block.unit})", "to neuron")
        return Scene((0, -0.5, float(lengths.max()) or 1.0, top), bars, axes=axes, ticks=((), rows))
    shades = (values / limit + 1) / 2 * (len(_SHADES) - 1)
    cells = np.nan_to_num(shades, nan=-1).round().clip(-1, len(_SHADES) - 1).astype(int)
    view = (-0.5, -0.5, len(block.columns) - 0.5, top)
    raster = Raster(cells, _SHADES, 1.0, view)
    return Scene(view, [raster], axes=(block.title, "to neuron"), ticks=(block.columns, rows))


def colour_bar(limit: float) -> Scene:
    view = (0, -limit, 1, limit)
    raster = Raster(np.arange(len(_SHADES))[:, None], _SHADES, 1.0, view)
    return Scene(view, [raster], axes=("", "weight"), ticks=(("",), ()))


def weights_sheet(agent: Agent, in_circuit_order: bool) -> Sheet:
    table = WeightTable.of(agent.experiment, agent.genes, in_circuit_order)
    header = [f"{block.title} {name}".strip() for block in table.blocks for name in block.columns]
    values = np.hstack([block.values(agent.genes) for block in table.blocks])
    return ["to", *header], (
        (f"neuron {name}", *row) for name, row in zip(table.labels, values, strict=True)
    )

"""The view that paints a genome as blocks of coloured cells, with a row for each neuron."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from math import ceil

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from neurolab.brains.base import NO_GENE, Block, Element, colour_limit
from neurolab.core.shapes import Scene
from neurolab.engine.experiment import Experiment
from neurolab.figures.weights import WeightTable, block_chart, colour_bar
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE, RIGHT, Canvas
from neurolab.gui.views.shape_painter import draw_shape

_GAP = 7
_DRAG_PIXELS = 100  # a drag of this length changes a weight by half of the colour bar


@dataclass(frozen=True)
class HeatmapCell:
    """A row and column in one of the heatmap's blocks."""

    block: Block
    row: int
    column: int

    @property
    def gene(self) -> int:
        return int(self.block.genes[self.row, self.column])


class Heatmap(Canvas):
    """A heatmap of a genome's weights. A click picks a cell, and a drag changes its value."""

    hovered = Signal(str)
    picked = Signal(object)
    dragged = Signal(int, float, bool)  # a gene, its value, and whether this continues a drag

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Weight heatmap")
        self.setMinimumSize(280, 170)
        self.setMouseTracking(True)
        self._neurons: tuple[str, ...] = ()
        self._blocks: list[Block] = []
        self._genome = np.empty(0)
        self._under_mouse: QPointF | None = None
        self._drag: tuple[int, float, float, float] | None = None
        self._has_dragged = False

    def present(
        self,
        experiment: Experiment,
        genome: np.ndarray,
        selection: Element | None = None,
        held: Container[int] = (),
        in_circuit_order: bool = False,
    ) -> None:
        self._table, self._genome = WeightTable.of(experiment, genome, in_circuit_order), genome
        self._neurons, self._blocks = self._table.labels, self._table.blocks
        self._selection, self._held = selection, held
        self.drop_backdrop()
        self._hover(self._under_mouse)

    def element_at(self, point: QPointF) -> Element | None:
        """Return the gene whose cell is at `point`, or the neuron or sensor whose label is."""
        if cell := self.cell_at(point):
            return None if cell.gene == NO_GENE else Element("gene", cell.gene)
        if not self._blocks:
            return None
        first = self._boxes()[self._blocks[0]]
        if point.x() < first.left() and (
            cell := self.cell_at(QPointF(first.left() + 1, point.y()))
        ):
            return Element("neuron", self._table.neurons[cell.row])
        if (
            point.y() < first.top()
            and (cell := self.cell_at(QPointF(point.x(), first.top() + 1)))
            and cell.block.title
        ):
            return self._sources(cell.block)[cell.column]
        return None

    def _sources(self, block: Block) -> list[Element]:
        """Return the neuron or sensor that each of a block's columns stands for."""
        if block.columns is self._neurons:
            return [Element("neuron", neuron) for neuron in self._table.neurons]
        return [Element("sensor", sensor) for sensor in self._table.sensors if block.title]

    def box_of(self, cell: HeatmapCell) -> QRectF:
        box, (rows, columns) = self._boxes()[cell.block], cell.block.genes.shape
        width, height = box.width() / columns, box.height() / rows
        return QRectF(
            box.left() + cell.column * width, box.top() + cell.row * height, width, height
        )

    def cell_at(self, point: QPointF | None) -> HeatmapCell | None:
        for block, box in self._boxes().items():
            if point is not None and box.contains(point):
                rows, columns = block.genes.shape
                row = min(int((point.y() - box.top()) / box.height() * rows), rows - 1)
                column = min(int((point.x() - box.left()) / box.width() * columns), columns - 1)
                return HeatmapCell(block, row, column)
        return None

    def describe(self, cell: HeatmapCell) -> str:
        name = cell.block.name(self._neurons[cell.row], cell.column)
        if cell.gene == NO_GENE:
            return f"{name}: not connected"
        return f"{name}: {self._genome[cell.gene]:.4g} {cell.block.unit}".strip()

    def draw(self, painter: QPainter) -> None:
        if not self._blocks:
            return
        self.draw_backdrop(painter, self._draw_still_parts)
        if cell := self.cell_at(self._under_mouse):
            painter.setPen(QPen(self.theme.colour("text"), 1.5))
            painter.drawRect(self.box_of(cell))

    def _draw_still_parts(self, painter: QPainter) -> None:
        boxes, limit = self._boxes(), colour_limit(self._blocks, self._genome)
        for block, box in boxes.items():
            self._draw_chart(painter, block_chart(block, self._genome, self._neurons, limit), box)
            self._draw_column_names(painter, block, box)
        first, last = boxes[self._blocks[0]], boxes[self._blocks[-1]]
        self._draw_row_names(painter, first)
        self._draw_colour_bar(
            painter, QRectF(last.right() + 2 * _GAP, last.top(), 10, last.height()), limit
        )
        for neuron in (each for each in self._table.neurons if each in self._held):
            for stripe in self._stripes(Element("neuron", neuron)):
                painter.fillRect(stripe, self.theme.colour("paper", 0.75))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for stripe in self._stripes(self._selection) if self._selection else ():
            for ink, width in (("paper", 6), ("text", 3)):  # to stand out from any cell's colour
                painter.setPen(QPen(self.theme.colour(ink), width * self.theme.scale))
                painter.drawRect(stripe)

    def _stripes(self, element: Element) -> Iterator[QRectF]:
        """Yield the rectangles of a gene's cell, or of a neuron's or sensor's row and column."""
        for block, box in self._boxes().items():
            if element.kind == "gene":
                yield from (
                    self.box_of(HeatmapCell(block, *at))
                    for at in np.argwhere(block.genes == element.index).tolist()
                )
                continue
            if element.kind == "neuron" and element.index in self._table.neurons:
                cell = self.box_of(HeatmapCell(block, self._table.neurons.index(element.index), 0))
                yield QRectF(box.left(), cell.top(), box.width(), cell.height())
            if element in (sources := self._sources(block)):
                cell = self.box_of(HeatmapCell(block, 0, sources.index(element)))
                yield QRectF(cell.left(), box.top(), cell.width(), box.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        element, cell = self.element_at(event.position()), self.cell_at(event.position())
        self.picked.emit(element)
        if element and cell:
            value = float(self._genome[cell.gene])
            span = abs(value) if cell.block.unit else colour_limit(self._blocks, self._genome)
            self._drag, self._has_dragged = (cell.gene, value, span, event.position().y()), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            self._hover(event.position())
            return
        gene, value, span, y = self._drag
        if self._has_dragged or abs(y - event.position().y()) > 5:
            self._under_mouse = None
            self.dragged.emit(
                gene, value + span * (y - event.position().y()) / _DRAG_PIXELS, self._has_dragged
            )
            self._has_dragged = True

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, point: QPointF | None) -> None:
        self._under_mouse = point
        cell = self.cell_at(point)
        self.hovered.emit(self.describe(cell) if cell else "")
        self.update()

    def _longest(self, names: tuple[str, ...]) -> int:
        return min(self.text_width(max(names, key=len)) + 4, 6 * self.line_height)

    def _boxes(self) -> dict[Block, QRectF]:
        if not self._blocks:
            return {}
        line = self.line_height
        left = line + self._longest(self._neurons) + 8
        top = line + max(self._longest(block.columns) for block in self._blocks) + 11
        room = self.width() - left - self.text_width("+0.000") - 14 - _GAP * (len(self._blocks) + 1)
        strips = sum(not block.title for block in self._blocks)
        columns = sum(len(block.columns) for block in self._blocks if block.title)
        strip_width = max(room / (columns + strips), line)
        cell_width = (room - strips * strip_width) / columns
        height = min(self.height() - top - line / 2, 2.2 * cell_width * len(self._neurons))
        widths = [
            cell_width * len(block.columns) if block.title else strip_width
            for block in self._blocks
        ]
        titled = [at for at, block in enumerate(self._blocks) if block.title]
        # widen the sensors' block at the neurons' expense, if every sensor's name then fits
        if len(titled) == 2:
            wanted = 0.8 * line * len(self._blocks[titled[0]].columns)
            extra = wanted - widths[titled[0]]
            if 0 < extra < widths[titled[1]] / 2:
                widths[titled[0]] += extra
                widths[titled[1]] -= extra
        boxes, x = {}, float(left)
        for block, width in zip(self._blocks, widths, strict=True):
            boxes[block] = QRectF(x, top, width, height)
            x += width + _GAP
        return boxes

    def _draw_chart(self, painter: QPainter, chart: Scene, box: QRectF) -> None:
        """Draw a chart's shapes, stretched to fill `box`."""
        left, bottom, right, top = chart.view
        scale = np.array([box.width() / (right - left), box.height() / (bottom - top)])
        offset = (box.left(), box.top()) - scale * (left, top)
        for shape in chart.shapes:
            draw_shape(painter, shape, self.theme, lambda points: points * scale + offset)
        painter.setPen(self.theme.colour("rule"))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)

    def _ink_of(self, name: str) -> str:
        return self.theme.palette.colour_of(self._table.neurons[self._neurons.index(name)])

    def _draw_column_names(self, painter: QPainter, block: Block, box: QRectF) -> None:
        line, width = self.line_height, box.width() / len(block.columns)
        room = max(box.width(), self.text_width(block.title) + 2)
        # a narrow first block's title extends into the empty corner
        title = QRectF(box.right() - room, 2, room, line)
        self.write(painter, title, block.title, "faint", CENTRE)
        for column in range(0, len(block.columns), ceil(0.75 * line / width)):
            name = block.columns[column]
            foot = QPointF(box.left() + (column + 0.5) * width, box.top() - 4)
            ink = self._ink_of(name) if block.columns is self._neurons else "text"
            self.write_upward(painter, foot, box.top() - line - 9, name, ink)

    def _draw_row_names(self, painter: QPainter, box: QRectF) -> None:
        line, height = self.line_height, box.height() / len(self._neurons)
        self.write_upward(
            painter, QPointF(line / 2 + 2, box.bottom()), box.height(), "to neuron", "faint", CENTRE
        )
        for row in range(0, len(self._neurons), ceil(0.75 * line / height)):
            place = QRectF(line, box.top() + row * height, box.left() - line - 4, height)
            self.write(painter, place, self._neurons[row], self._ink_of(self._neurons[row]), RIGHT)

    def _draw_colour_bar(self, painter: QPainter, bar: QRectF, limit: float) -> None:
        self._draw_chart(painter, colour_bar(limit), bar)
        for y, text in (
            (bar.top(), f"+{limit:.2g}"),
            (bar.center().y(), "0"),
            (bar.bottom(), f"−{limit:.2g}"),
        ):
            self.write(painter, QRectF(bar.right() + 3, y - 8, 80, 16), text, "faint")

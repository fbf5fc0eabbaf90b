"""The view that paints a genome as blocks of coloured cells, with a row for each neuron."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QImage, QMouseEvent, QPainter, QPen

from neurolab.analysis.damage import UNDAMAGED, Damage
from neurolab.brains.base import NO_GENE, Block, Element
from neurolab.brains.wiring.describing import constrained_genes, describe_constraints
from neurolab.core.genes import GeneSpace
from neurolab.core.rounding import rounded
from neurolab.core.shapes import series
from neurolab.engine.experiment import Experiment
from neurolab.figures.weight_scale import genome_limit
from neurolab.figures.weights import WeightTable
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE, LEFT, RIGHT, Canvas
from neurolab.gui.views.heatmap_layout import NAME_GAP, HeatmapCell, HeatmapLayout
from neurolab.gui.views.lettering import draw_cross

_DRAG_PIXELS = 100  # a drag of this length changes a weight by half of the colour scale
_MOST_ROUNDED = 1200  # a block with more cells is painted as one image, which is far quicker
_SMALLEST_ROUNDED = 5  # pixels


class Heatmap(Canvas):
    """A heatmap of a genome's weights. Pointing at a cell shows its name and value.

    A click picks a cell, and a drag changes its value. A `compact` heatmap is read-only, and has
    no captions.
    """

    picked = Signal(object)
    picked_absent = Signal(int, object)  # the neuron and the source of a cell with no synapse
    dragged = Signal(int, float, bool)  # a gene, its value, and whether this continues a drag

    def __init__(self, theme: Theme, compact: bool = False) -> None:
        super().__init__(theme, "Weight heatmap")
        self.setMinimumSize(*((120, 80) if compact else (200, 100)))
        self.setMouseTracking(True)
        self.table: WeightTable | None = None
        self.limit = 1.0  # the weight at the end of the colour scale
        self.damage = UNDAMAGED
        self._is_compact = compact
        self._genome = self._values = np.empty(0)  # what a drag changes, and what is shown
        self._caption = ""
        self._space: GeneSpace | None = None
        self._selection: Element | None = None
        self._laid_out: tuple[object, HeatmapLayout] | None = None
        self._under_mouse: QPointF | None = None
        self._drag: tuple[int, float, float, float] | None = None
        self._has_dragged = False
        self._drag_span = 1.0

    def present(
        self,
        experiment: Experiment,
        genome: np.ndarray,
        limit: float | None = None,
        selection: Element | None = None,
        damage: Damage = UNDAMAGED,
        in_circuit_order: bool = False,
        only_synapses: bool = False,
    ) -> None:
        """Show a genome, with colours from `-limit` to `limit`, or else on a scale of its own."""
        table = WeightTable.of(experiment, damage.undone(genome), in_circuit_order)
        table = table.without_blanks()
        self.table = table.only_synapses() if only_synapses else table
        self._genome = self._values = genome
        self._caption = ""
        self._space = experiment.network.space
        self.limit = limit or genome_limit(experiment, genome)
        # A drag changes a weight, whatever the colours stand for.
        self._drag_span = genome_limit(experiment, genome) if only_synapses else self.limit
        self._selection, self.damage = selection, damage
        self.drop_backdrop()

    def show_values(self, values: np.ndarray, caption: str) -> None:
        """Colour the cells by other values than the genome's, such as learned weights."""
        self._caption = caption
        if not np.array_equal(values, self._values):
            self._values = values
            self.drop_backdrop()
        elif self._under_mouse is not None:
            self.update()

    @property
    def places(self) -> HeatmapLayout:
        """The layout of the cells and names, for the widget's present size and font."""
        assert self.table
        key = (self.table, self.size(), self.font())
        if self._laid_out is None or self._laid_out[0] != key:
            self._laid_out = key, self._lay_out(self.width(), self.height())
        return self._laid_out[1]

    @property
    def reading(self) -> str:
        """The name and value of the cell under the mouse, or an empty string."""
        cell = self.cell_at(self._under_mouse)
        return self.describe(cell) if cell else ""

    def height_for(self, width: int) -> int:
        """Return the height that the heatmap would fill at this width, given plenty of room."""
        return round(self._lay_out(width, 4 * width).height) + 1 if self.table else 0

    def box_of(self, cell: HeatmapCell) -> QRectF:
        return self.places.box_of(cell)

    def cell_at(self, point: QPointF | None) -> HeatmapCell | None:
        return self.places.cell_at(point) if self.table and point is not None else None

    def element_at(self, point: QPointF) -> Element | None:
        """Return the gene whose cell is at `point`, or the neuron or sensor whose name is."""
        if cell := self.cell_at(point):
            return None if cell.gene == NO_GENE else Element("gene", cell.gene)
        if self.table is None:
            return None
        first = self.places.first
        if point.x() < first.left() and (
            cell := self.cell_at(QPointF(first.left() + 1, point.y()))
        ):
            return Element("neuron", self.table.neurons[cell.row])
        if (
            point.y() < first.top()
            and (cell := self.cell_at(QPointF(point.x(), first.top() + 1)))
            and cell.block.title
        ):
            return self.table.sources[cell.block][cell.column]
        return None

    def describe(self, cell: HeatmapCell) -> str:
        assert self.table
        assert self._space
        name = cell.block.name(self.table.labels[cell.row], cell.column)
        if cell.gene == NO_GENE:
            return f"{name}: not connected"
        if cell.gene in self.damage.weights:
            return f"{name}: cut, and was {rounded(self.damage.weights[cell.gene])}"
        reading = f"{name}: {rounded(self._values[cell.gene])} {cell.block.unit}".strip()
        if self._caption and cell.block.title:
            reading += f" ({self._caption})"
        return ", ".join(filter(None, (reading, describe_constraints(self._space, cell.gene))))

    def draw(self, painter: QPainter) -> None:
        if self.table is None:
            return
        self.draw_backdrop(painter, self._draw_still_parts)
        if cell := self.cell_at(self._under_mouse):
            self._outline(painter, self.box_of(cell), "text", 1.2)
            self._draw_reading(painter, self.box_of(cell))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._is_compact:
            event.ignore()
            return
        element, cell = self.element_at(event.position()), self.cell_at(event.position())
        self.picked.emit(element)
        if element and cell:
            value = float(self._genome[cell.gene])
            span = abs(value) if cell.block.unit else self._drag_span
            self._drag, self._has_dragged = (cell.gene, value, span, event.position().y()), False
        elif cell and self.table and (sources := self.table.sources.get(cell.block)):
            self.picked_absent.emit(self.table.neurons[cell.row], sources[cell.column])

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
        if self.cell_at(point) != self.cell_at(self._under_mouse):
            self.update()
        self._under_mouse = point
        can_pick = not self._is_compact and point is not None and self.element_at(point)
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if can_pick else Qt.CursorShape.ArrowCursor
        )

    def _lay_out(self, width: int, height: int) -> HeatmapLayout:
        assert self.table
        return HeatmapLayout(self.table, self.font(), width, height, not self._is_compact)

    def _draw_still_parts(self, painter: QPainter) -> None:
        for block, box in self.places.boxes.items():
            if block.unit:
                self._draw_bars(painter, block)
            else:
                self._draw_cells(painter, block, box)
            self._draw_column_names(painter, block, box)
        self._draw_row_names(painter)
        if not self._is_compact:
            self._draw_captions(painter)
        self._mark_constraints(painter)
        self._draw_damage(painter)
        for stripe in self._stripes(self._selection) if self._selection else ():
            self._outline(painter, stripe, "paper", 4)  # to stand out from any cell's colour
            self._outline(painter, stripe, "text", 2)

    def _draw_cells(self, painter: QPainter, block: Block, box: QRectF) -> None:
        shares = block.values(self._values) / self.limit
        colours, exists = self.theme.palette.heat(shares), block.genes != NO_GENE
        rows, columns = shares.shape
        lefts = self._snapped(np.linspace(box.left(), box.right(), columns + 1))
        tops = self._snapped(np.linspace(box.top(), box.bottom(), rows + 1))
        size = min(box.width() / columns, box.height() / rows)
        if size < _SMALLEST_ROUNDED or shares.size > _MOST_ROUNDED:
            pixels = np.dstack([colours, 255 * exists]).astype(np.uint8, order="C")
            painter.drawImage(
                box, QImage(pixels.data, columns, rows, QImage.Format.Format_RGBA8888)
            )
            if size >= _SMALLEST_ROUNDED:
                painter.setPen(QPen(self.theme.colour("paper"), 1))
                painter.drawLines(
                    [QLineF(x - 0.5, tops[0], x - 0.5, tops[-1]) for x in lefts]
                    + [QLineF(lefts[0], y - 0.5, lefts[-1], y - 0.5) for y in tops]
                )
        else:
            gap, radius = 1 if size < 16 else 2, min(0.14 * size, 5)
            painter.setPen(Qt.PenStyle.NoPen)
            absent = self.theme.colour("faint", 0.3)
            for row, column in np.ndindex(rows, columns):
                x, y = lefts[column], tops[row]
                cell = QRectF(x, y, lefts[column + 1] - x, tops[row + 1] - y)
                if exists[row, column]:
                    painter.setBrush(QColor(*colours[row, column].tolist()))
                    cell.adjust(gap - 1, gap - 1, -1, -1)
                    painter.drawRoundedRect(cell, radius, radius)
                else:
                    painter.setBrush(absent)
                    painter.drawEllipse(cell.center(), 1, 1)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.theme.colour("paper"))
        for at in np.argwhere(np.abs(shares) > 1.001)[:_MOST_ROUNDED].tolist():  # off the scale
            centre = self.box_of(HeatmapCell(block, *at)).center()
            painter.drawEllipse(centre, size / 8, size / 8)

    def _snapped(self, edges: np.ndarray) -> list[float]:
        """Move edges to the nearest of the screen's pixels, so that cells are crisp."""
        ratio = self.devicePixelRatioF()
        return list(((edges * ratio).round() / ratio).tolist())

    def _draw_bars(self, painter: QPainter, block: Block) -> None:
        """Draw values that have a unit as bars, so that they are not read as weights."""
        lengths = np.abs(np.nan_to_num(block.values(self._genome)[:, 0]))
        for row, share in enumerate(lengths / (lengths.max() or 1)):
            cell = self.box_of(HeatmapCell(block, row, 0))
            bar = cell.adjusted(1, 0.32 * cell.height(), -1, -0.32 * cell.height())
            painter.fillRect(bar, self.theme.colour("faint", 0.15))
            bar.setWidth(max(share * bar.width(), 1))
            painter.fillRect(bar, self.theme.colour("faint"))

    def _draw_column_names(self, painter: QPainter, block: Block, box: QRectF) -> None:
        assert self.table
        places, width = self.places, box.width() / len(block.columns)
        lettering, room = places.column_lettering[block], places.name_height
        sources, line = self.table.sources.get(block), lettering.height
        # A name that is wider than its column must not reach into the next block.
        for column in range(lettering.stride // 2, len(block.columns), lettering.stride):
            if column + lettering.stride / 2 > len(block.columns):
                break
            is_chosen = sources is not None and sources[column] == self._selection
            colour = self.theme.colour("text" if is_chosen else "faint")
            painter.save()
            painter.translate(box.left() + (column + 0.5) * width, box.top() - NAME_GAP + 1)
            if places.are_names_upright or len("".join(block.columns)) == 1:
                place, align = QRectF(-width / 2, -line, width, line), CENTRE
            else:
                painter.rotate(-90)
                place, align = QRectF(0, -width / 2, room, width), LEFT
            lettering.write(painter, place, block.columns[column], colour, align)
            painter.restore()

    def _draw_row_names(self, painter: QPainter) -> None:
        assert self.table
        places, table = self.places, self.table
        box, lettering = places.first, places.row_lettering
        left, height = box.left() - NAME_GAP - places.name_width, box.height() / len(table.neurons)
        for row in range(0, len(table.neurons), lettering.stride):
            place = QRectF(left, box.top() + row * height, places.name_width, height)
            colour = self.theme.colour(series(table.neurons[row]))
            lettering.write(painter, place, table.labels[row], colour, RIGHT)

    def _draw_captions(self, painter: QPainter) -> None:
        """Say what the rows and columns are, in the longest words that fit."""
        places, faint = self.places, self.theme.colour("faint")
        small, first = places.small, places.first
        corner = QRectF(0, first.top() - small.height - 3, first.left() - NAME_GAP, small.height)
        if small.width("to") <= corner.width():
            small.write(painter, corner, "to", faint, RIGHT)
        for block, box in places.boxes.items():
            title = block.title + "s" * (len(block.columns) > 1)
            wordings = (title, title.removeprefix("from ")) if block.title else ()
            if words := next((each for each in wordings if small.width(each) <= box.width()), ""):
                place = QRectF(box.left(), box.bottom() + 2, box.width(), small.height)
                small.write(painter, place, words, faint, CENTRE)

    def _mark_constraints(self, painter: QPainter) -> None:
        """Mark a corner of each cell whose gene is fixed, bounded or tied."""
        assert self._space
        genes = constrained_genes(self._space)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.theme.colour("text", 0.7))
        for block in self.places.boxes if len(genes) else ():
            for at in np.argwhere(np.isin(block.genes, genes))[:_MOST_ROUNDED].tolist():
                cell = self.box_of(HeatmapCell(block, *at)).adjusted(1, 1, -1, -1)
                corner, size = cell.topRight(), min(0.3 * min(cell.width(), cell.height()), 8)
                painter.drawPolygon([corner, corner - QPointF(size, 0), corner + QPointF(0, size)])

    def _draw_damage(self, painter: QPainter) -> None:
        damage = self.damage
        for part in (*damage.dead, *damage.clamped):
            for stripe in self._stripes(part):
                painter.fillRect(stripe, self.theme.colour("paper", 0.75))
                self._outline(painter, stripe, "text", 1, Qt.PenStyle.DashLine)
        assert self.table
        for block in self.table.blocks:
            for at in np.argwhere(self.table.cut_cells(block, damage)).tolist():
                cell = self.box_of(HeatmapCell(block, *at))
                size = max(0.42 * min(cell.width(), cell.height()), 4)
                draw_cross(painter, cell.center(), size, self.theme)

    def _outline(
        self,
        painter: QPainter,
        box: QRectF,
        ink: str,
        width: float,
        style: Qt.PenStyle = Qt.PenStyle.SolidLine,
    ) -> None:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(self.theme.colour(ink), width * self.theme.scale, style))
        painter.drawRoundedRect(box, 3, 3)

    def _draw_reading(self, painter: QPainter, cell: QRectF) -> None:
        """Write the reading on a small card, above the cell unless it would hide the names."""
        width = min(self.text_width(self.reading) + 16, self.width() - 2)
        card = QRectF(0, 0, width, self.line_height + 8)
        above = cell.top() - card.height() - 4
        fits_below = cell.bottom() + 5 + card.height() <= self.height()
        hides_names = above < self.places.first.top()
        card.moveTop(cell.bottom() + 4 if hides_names and fits_below else max(above, 1))
        card.moveLeft(min(max(cell.center().x() - width / 2, 1), self.width() - width - 1))
        painter.setPen(self.theme.colour("rule"))
        painter.setBrush(self.theme.colour("window"))
        painter.drawRoundedRect(card, 5, 5)
        self.write(painter, card.adjusted(4, 0, -4, 0), self.reading, "text", CENTRE)

    def _stripes(self, element: Element) -> Iterator[QRectF]:
        """Yield the rectangles of a gene's cell, or of a neuron's or sensor's row and column."""
        assert self.table
        neurons = self.table.neurons
        for block, box in self.places.boxes.items():
            if element.kind == "gene":
                for at in np.argwhere(block.genes == element.index).tolist():
                    yield self.box_of(HeatmapCell(block, *at))
            if element.kind == "neuron" and element.index in neurons:
                cell = self.box_of(HeatmapCell(block, neurons.index(element.index), 0))
                yield QRectF(box.left(), cell.top(), box.width(), cell.height())
            if element in (sources := self.table.sources.get(block, [])):
                cell = self.box_of(HeatmapCell(block, 0, sources.index(element)))
                yield QRectF(cell.left(), box.top(), cell.width(), box.height())

"""Where a heatmap's cells and names go, in a widget of a given size."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFont

from neurolab.brains.base import Block
from neurolab.figures.weights import WeightTable
from neurolab.gui.views.lettering import Lettering

NAME_GAP = 5  # between a name and its row or column
_EDGE = 3  # leaves room for the outline of a selected cell
_LARGEST_CELL = 4.5  # in lines of text


@dataclass(frozen=True)
class HeatmapCell:
    """A row and column in one of the heatmap's blocks."""

    block: Block
    row: int
    column: int

    @property
    def gene(self) -> int:
        return int(self.block.genes[self.row, self.column])


class HeatmapLayout:
    """The boxes of a table's blocks, with names to the left and above, and captions below."""

    def __init__(
        self, table: WeightTable, font: QFont, width: float, height: float, has_captions: bool
    ) -> None:
        self.small = small = Lettering.small(font)
        blocks, rows, line = table.blocks, len(table.neurons), small.height
        below = (line + 2 if has_captions else 0) + _EDGE
        longest = small.width(*(name for block in blocks for name in block.columns))
        spare = height - NAME_GAP - below - 1.1 * line * rows  # once every row can be named
        self.name_height = min(longest, max(0.28 * height, 2 * line, spare), 9 * line)
        pitch = (height - self.name_height - NAME_GAP - below) / rows
        self.name_width = min(Lettering.for_pitch(font, pitch).width(*table.labels), 0.27 * width)
        gaps = [0.55 * line if block.title else 0.3 * line for block in blocks[:-1]]
        room = max(width - self.name_width - NAME_GAP - _EDGE - sum(gaps), 1)
        columns = sum(len(block.columns) for block in blocks)
        largest = _LARGEST_CELL * line
        flat_pitch = (height - line - NAME_GAP - below) / rows
        self.are_names_upright = min(room / columns, largest, 1.5 * flat_pitch) >= longest + 6
        if self.are_names_upright:
            self.name_height, pitch = line, flat_pitch
        across = min(room / columns, largest, max(1.5 * pitch, 1.3 * line))
        down = _even(max(min(pitch, largest, max(1.2 * across, 1.35 * line)), 0.1))
        widths = _column_widths(blocks, _even(across), min(room, across * columns), font)

        whole = self.name_width + NAME_GAP + sum(gaps) + _EDGE
        whole += sum(each * len(block.columns) for each, block in zip(widths, blocks, strict=True))
        self.height = self.name_height + NAME_GAP + down * rows + below
        x = round(max(width - whole, 0) / 2 + self.name_width + NAME_GAP)
        top = round(max(height - self.height, 0) / 2 + self.name_height + NAME_GAP)
        self.boxes: dict[Block, QRectF] = {}
        for block, each, gap in zip(blocks, widths, [*gaps, 0], strict=True):
            self.boxes[block] = QRectF(x, top, each * len(block.columns), down * rows)
            x = round(self.boxes[block].right() + gap)
        self.first = self.boxes[blocks[0]]
        self.row_lettering = Lettering.for_pitch(font, min(down, pitch))
        self.column_lettering = {
            block: Lettering.for_pitch(font, each)
            for block, each in zip(blocks, widths, strict=True)
        }

    def box_of(self, cell: HeatmapCell) -> QRectF:
        box, (rows, columns) = self.boxes[cell.block], cell.block.genes.shape
        width, height = box.width() / columns, box.height() / rows
        return QRectF(
            box.left() + cell.column * width, box.top() + cell.row * height, width, height
        )

    def cell_at(self, point: QPointF) -> HeatmapCell | None:
        for block, box in self.boxes.items():
            if box.contains(point):
                rows, columns = block.genes.shape
                row = min(int((point.y() - box.top()) / box.height() * rows), rows - 1)
                column = min(int((point.x() - box.left()) / box.width() * columns), columns - 1)
                return HeatmapCell(block, row, column)
        return None


def _even(pitch: float) -> float:
    """Round a pitch down to whole pixels, unless that would waste much of the room."""
    return float(int(pitch)) if pitch >= 12 else pitch


def _column_widths(blocks: list[Block], usual: float, room: float, font: QFont) -> list[float]:
    """Return the width of a column in each block.

    When columns are too narrow to be named, the neurons' columns give way to the others. Their
    names are the least needed, because they repeat those of the rows.
    """
    named = float(Lettering.for_pitch(font, 0).font.pixelSize())
    if usual >= named:
        return [usual] * len(blocks)
    matrices = [block for block in blocks if block.title]
    counts = [len(block.columns) for block in matrices]
    room = max(room - named * (len(blocks) - len(matrices)), 1)
    widths = dict.fromkeys(matrices, room / sum(counts))
    if len(matrices) == 2 and (left := (room - named * counts[0]) / counts[1]) >= 0.45 * usual:
        widths = dict(zip(matrices, (named, left), strict=True))
    return [widths.get(block, named) for block in blocks]

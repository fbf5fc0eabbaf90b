"""The table that ranks a brain's parts by the fitness lost without them."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem

from neurolab.analysis.lesions import KIND_NAMES, Lesion
from neurolab.core.rounding import rounded
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.tables import DataColumn, DataTable, Index

_EMPTY = "A lesion removes one part. Test every one, to find the parts that matter most."
_LOSS = 3  # the column


class LesionTable(DataTable):
    """A row for each lesion, with a bar for the fitness that it costs."""

    def __init__(self, theme: Theme) -> None:
        super().__init__("Lesions", _EMPTY)
        self.setAlternatingRowColors(False)
        self.setMinimumHeight(50)
        self.setWordWrap(False)
        self._bars = _LossBars(self, theme)
        self.setItemDelegateForColumn(_LOSS, self._bars)

    def show_lesions(self, lesions: list[Lesion]) -> None:
        losses = np.array([lesion.loss for lesion in lesions])
        greatest = float(losses.max(initial=0, where=np.isfinite(losses)))
        # Every loss has the decimals that the greatest needs, so that tiny ones read as nothing.
        decimals = max(2 - int(np.floor(np.log10(greatest))), 0) if greatest else 2

        def loss(record: int) -> str:
            is_plain = decimals <= 6 and abs(losses[record]) < 1e9
            return f"{losses[record]:z,.{decimals}f}" if is_plain else rounded(losses[record], 2)

        columns = [
            DataColumn("Rank", np.arange(1, len(lesions) + 1)),
            DataColumn("Without", np.array([lesion.name for lesion in lesions])),
            DataColumn("Kind", np.array([KIND_NAMES[lesion.element.kind] for lesion in lesions])),
            DataColumn("Fitness lost", losses, loss),
        ]
        self._bars.shares = np.nan_to_num(losses / (greatest or 1)).clip(0, 1)
        self.present(columns if lesions else [])
        if lesions:
            header = self.horizontalHeader()
            header.setStretchLastSection(False)
            for column in (1, _LOSS):
                header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)


class _LossBars(QStyledItemDelegate):
    """Paints a bar to the right of each loss."""

    def __init__(self, table: DataTable, theme: Theme) -> None:
        super().__init__(table)
        self._table, self._theme = table, theme
        self.shares = np.empty(0)  # of the greatest loss, by record

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cell = QRectF(self._table.visualRect(index))
        words = self._table.fontMetrics().horizontalAdvance("-0.00000")
        bar = cell.adjusted(words, 0.32 * cell.height(), -4, -0.32 * cell.height())
        bar.setWidth(bar.width() * self.shares[self._table.record_at(index.row())])
        if bar.width() >= 1:
            painter.save()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self._theme.colour("bad"))
            painter.drawRoundedRect(bar, 2, 2)
            painter.restore()

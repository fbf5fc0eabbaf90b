"""A sortable table that stays quick with ten thousand rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_FEW_ROWS = 50


@dataclass(frozen=True, eq=False)
class DataColumn:
    """One column of a `DataTable`."""

    title: str
    values: np.ndarray  # the values that the column sorts by
    # formats a record, given its index; the default shows its value
    text: Callable[[int], str] | None = None

    def cell(self, record: int) -> str:
        if self.text:
            return self.text(record)
        value = self.values[record]
        return f"{value:.4g}" if isinstance(value, float | np.floating) else str(value)


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.columns: Sequence[DataColumn] = ()
        self.order = np.empty(0, int)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.order)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role != Role.DisplayRole:
            return None
        return self.columns[index.column()].cell(self.order[index.row()])

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        is_title = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self.columns[section].title if is_title and section < len(self.columns) else None


class DataTable(QTableView):
    """A read-only table that sorts by any column."""

    chosen = Signal(int)  # the index of the record that the user selected

    def __init__(self, name: str, while_empty: str = "", wraps: bool = False) -> None:
        """Create an empty table, which shows `while_empty` until it has columns.

        With `wraps`, the last column wraps its text onto more lines. Use that only for a few rows.
        """
        super().__init__()
        self._while_empty, self._wraps = while_empty, wraps
        self._model = _Model(self)
        self._selected: int | None = None
        self.setAccessibleName(name)
        self.setCornerButtonEnabled(False)
        self.setModel(self._model)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setHighlightSections(False)
        header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setResizeContentsPrecision(12)
        header.sortIndicatorChanged.connect(lambda: self.present(self._model.columns))
        if wraps:
            header.sectionResized.connect(self.resizeRowsToContents)
        self._is_quiet = False
        self.selectionModel().selectionChanged.connect(self._announce)

    def present(self, columns: Sequence[DataColumn]) -> None:
        model, header = self._model, self.horizontalHeader()
        is_new = [each.title for each in columns] != [each.title for each in model.columns]
        by, scrolled = header.sortIndicatorSection(), self.verticalScrollBar().value()
        order = np.empty(0, int)
        if columns:
            order = columns[by if by < len(columns) else 0].values.argsort(kind="stable")
        if header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder:
            order = order[::-1]
        model.beginResetModel()
        model.columns, model.order = columns, order
        model.endResetModel()
        if is_new:
            header.resizeSections(QHeaderView.ResizeMode.ResizeToContents)
        elif len(order) <= _FEW_ROWS:  # only widen columns, so that a live table does not jitter
            for index in range(len(columns) - 1):
                needed = max(self.sizeHintForColumn(index), header.sectionSizeHint(index))
                header.resizeSection(index, max(header.sectionSize(index), needed))
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        if self._wraps and columns:
            header.setSectionResizeMode(len(columns) - 1, QHeaderView.ResizeMode.Stretch)
            self.resizeRowsToContents()
        self.select(self._selected)
        self.verticalScrollBar().setValue(scrolled)

    def select(self, record: int | None) -> None:
        self._selected, self._is_quiet = record, True
        rows = np.flatnonzero(self._model.order == record)
        if len(rows):
            self.selectRow(int(rows[0]))
        else:
            self.clearSelection()
        self._is_quiet = False

    def record_at(self, row: int) -> int:
        """Return the index of the record that a row shows, in the present order of sorting."""
        return int(self._model.order[row])

    def text(self, row: int, column: int) -> str:
        return self._model.data(self._model.index(row, column))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._model.columns:
            box = self.viewport().rect().adjusted(8, 0, -8, 0)
            flags = int(Qt.AlignmentFlag.AlignCenter) | int(Qt.TextFlag.TextWordWrap)
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(box, flags, self._while_empty)

    def _announce(self) -> None:
        if not self._is_quiet and (rows := self.selectionModel().selectedRows()):
            self._selected = self.record_at(rows[0].row())
            self.chosen.emit(self._selected)

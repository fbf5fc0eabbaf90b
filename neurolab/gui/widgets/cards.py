"""A list of presets, each with a picture of its brain at work."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QPixmap
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from neurolab.core.shapes import Scene
from neurolab.files.user_library import LibraryEntry
from neurolab.gui.theme import Theme
from neurolab.gui.views.scene_view import thumbnail
from neurolab.gui.widgets.basic import tooltip
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.preview import preview_scene

Index = QModelIndex | QPersistentModelIndex


class CardList(QListWidget):
    """A list of presets as cards, which are loaded and drawn in the background."""

    opened = Signal(object)

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.theme = theme
        self.entries: list[LibraryEntry] = []
        self.pictures: list[QPixmap] = []  # the thumbnails drawn so far, in the order of `entries`
        self._query = ""
        self._reader: BackgroundJob[list[LibraryEntry]] = BackgroundJob("library")
        self._painter: BackgroundJob[Scene] = BackgroundJob("thumbnail")
        self.setAccessibleName(name)
        self.setItemDelegate(_Card(self))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.itemActivated.connect(lambda item: self.opened.emit(self.entries[self.row(item)]))

    @property
    def current(self) -> LibraryEntry | None:
        item = self.currentItem()
        return self.entries[self.row(item)] if item and not item.isHidden() else None

    def load(self, read: Callable[[], list[LibraryEntry]]) -> None:
        self._reader.start(lambda cancel: read())

    def keep_matching(self, query: str) -> None:
        self._query = query
        for row, entry in enumerate(self.entries):
            words = (
                f"{entry.title} {entry.description} {entry.provenance} {entry.path.stem}".casefold()
            )
            self.item(row).setHidden(not all(word in words for word in query.casefold().split()))

    def tick(self, may_simulate: bool) -> None:
        if (entries := self._reader.take()) is not None:
            self._fill(entries)
        if scene := self._painter.take():
            side = 4.4 * self.fontMetrics().height() * self.devicePixelRatioF()
            self.pictures.append(thumbnail(self.theme, scene, side, side))
            self.viewport().update()
        if may_simulate and not self._painter.busy and len(self.pictures) < len(self.entries):
            self._painter.start(partial(preview_scene, self.entries[len(self.pictures)].preset))

    def close_down(self) -> None:
        self._reader.close()
        self._painter.close()

    def _fill(self, entries: list[LibraryEntry]) -> None:
        chosen = self.current
        self._painter.cancel()
        self.clear()
        self.entries, self.pictures = entries, []
        for entry in entries:
            item = QListWidgetItem(entry.title, self)
            item.setToolTip(
                tooltip(
                    "\n".join(filter(None, (entry.title, entry.description[:600], entry.score)))
                )
            )
            if chosen and chosen.path == entry.path:
                self.setCurrentItem(item)
        self.keep_matching(self._query)


class _Card(QStyledItemDelegate):
    def __init__(self, cards: CardList) -> None:
        super().__init__(cards)
        self._cards = cards

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, int(5.6 * self._cards.fontMetrics().height()))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cards = self._cards
        entry, line = cards.entries[index.row()], cards.fontMetrics().height()
        box, side, colour = option.rect.adjusted(5, 5, -4, -3), int(4.4 * line), cards.theme.colour
        painter.save()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, colour("accent", 0.25))
        if index.row() < len(cards.pictures):
            painter.drawPixmap(
                QRect(box.left(), box.top(), side, side), cards.pictures[index.row()]
            )
        box.setLeft(box.left() + side + 7)
        bold, small = QFont(cards.font()), QFont(cards.font())
        bold.setBold(True)
        small.setPointSizeF(0.85 * small.pointSizeF())
        score_rows = 1 if entry.score else 0
        lines = [
            (entry.title, bold, "text", 1),
            (entry.description, small, "faint", 3 - score_rows),
            (entry.score, small, "good", score_rows),
            (entry.provenance, small, "faint", 1),
        ]
        for text, font, ink, rows in lines:
            painter.setFont(font)
            painter.setPen(colour(ink))
            metrics = painter.fontMetrics()
            fitted = metrics.elidedText(
                " ".join(text.split()),
                Qt.TextElideMode.ElideRight,
                int(box.width() * (rows - 0.2 * (rows - 1))),
            )
            painter.drawText(
                QRect(box.left(), box.top(), box.width(), rows * metrics.height()),
                int(Qt.TextFlag.TextWordWrap) if rows > 1 else 0,
                fitted,
            )
            box.setTop(box.top() + rows * metrics.height())
        painter.restore()

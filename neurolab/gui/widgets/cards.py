"""The Library's list of presets under headings, each with a picture of its brain at work."""

from functools import partial
from itertools import groupby

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QFont, QPainter, QPainterPath, QPixmap
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Scene
from neurolab.files import user_library
from neurolab.files.user_library import OWN_GROUP, LibraryEntry
from neurolab.gui.style import GAP, RADIUS, small_font
from neurolab.gui.theme import Theme
from neurolab.gui.views.scene_view import thumbnail
from neurolab.gui.widgets.basic import tooltip
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.preview import preview_scene

Index = QModelIndex | QPersistentModelIndex
_ENTRY = Qt.ItemDataRole.UserRole  # a heading has none
_PICTURE = 3.1  # its side, in lines of text
_NONE_OF_YOURS = "Brains that you save appear here."
_NO_MATCH = "No preset matches."


class CardList(QListWidget):
    """A list of presets as cards, which are loaded and drawn in the background."""

    opened = Signal(object)

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        self.theme = theme
        self.entries: list[LibraryEntry] = []
        self.pictures: dict[LibraryEntry, QPixmap] = {}  # of the cards that have been in view
        self._query = ""
        self._read_so_far: list[LibraryEntry] = []  # replaced whole by the reader's thread
        self._has_loaded = False
        self._reader: BackgroundJob[list[LibraryEntry]] = BackgroundJob("library")
        self._painter: BackgroundJob[tuple[LibraryEntry, Scene]] = BackgroundJob("thumbnail")
        self.setAccessibleName(name)
        self.setItemDelegate(_Card(self))
        self.setMouseTracking(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.itemActivated.connect(lambda item: self.opened.emit(item.data(_ENTRY)))

    @property
    def current(self) -> LibraryEntry | None:
        item = self.currentItem()
        return item.data(_ENTRY) if item else None

    def load(self) -> None:
        known, report = self.entries, partial(setattr, self, "_read_so_far")
        self._reader.start(lambda cancel: user_library.entries(known, report))

    def keep_matching(self, query: str) -> None:
        """List the presets that hold every word of the query, and select the first."""
        self._query = query
        self._fill(None)

    def restyle(self) -> None:
        self.pictures.clear()
        self.doItemsLayout()

    def tick(self, may_simulate: bool) -> None:
        if (entries := self._reader.take()) is not None:
            new = [each for each in entries if self._has_loaded and each not in self.entries]
            self.entries, self._has_loaded = entries, True
            self.pictures = {each: self.pictures[each] for each in entries if each in self.pictures}
            self._fill(new[0] if new else self.current)
        elif not self._has_loaded and len(self._read_so_far) > len(self.entries):
            self.entries = self._read_so_far
            self._fill(self.current)
        try:
            drawn = self._painter.take()
        except NeurolabError:  # the card keeps its blank picture, and opening it says what is wrong
            drawn = None
        if drawn:
            side = _PICTURE * self.fontMetrics().height() * self.devicePixelRatioF()
            self.pictures[drawn[0]] = thumbnail(self.theme, drawn[1], side, side)
            self.viewport().update()
        is_free = self._has_loaded and not self._painter.busy  # titles come before pictures
        if may_simulate and is_free and (entry := self._next_to_draw()):
            self.pictures[entry] = QPixmap()
            draw = partial(preview_scene, entry.preset)
            self._painter.start(lambda cancel: (entry, draw(cancel)))

    def close_down(self) -> None:
        self._reader.close()
        self._painter.close()

    def _next_to_draw(self) -> LibraryEntry | None:
        """Return the first card in view that has no picture yet."""
        for row in range(
            max(self.indexAt(self.viewport().rect().topLeft()).row(), 0), self.count()
        ):
            if self.visualItemRect(item := self.item(row)).top() > self.viewport().height():
                break
            if (entry := item.data(_ENTRY)) and entry not in self.pictures:
                return entry
        return None

    def _fill(self, chosen: LibraryEntry | None) -> None:
        words = self._query.casefold().split()
        matching = [each for each in self.entries if all(word in each.words for word in words)]
        self.clear()
        if not matching and self._has_loaded:
            self._add_words(_NO_MATCH, is_heading=False)
        elif matching and not (words or matching[0].is_own):
            self._add_words(OWN_GROUP, is_heading=True)
            self._add_words(_NONE_OF_YOURS, is_heading=False)
        for group, entries in groupby(matching, key=lambda each: each.group):
            self._add_words(group, is_heading=True)
            for entry in entries:
                item = QListWidgetItem(entry.title, self)
                item.setData(_ENTRY, entry)
                lines = entry.title, entry.description[:600], entry.score, entry.provenance
                item.setToolTip(tooltip("\n".join(filter(None, lines))))
                if (chosen and chosen.path == entry.path) or (words and entry is matching[0]):
                    self.setCurrentItem(item)

    def _add_words(self, text: str, is_heading: bool) -> None:
        item = QListWidgetItem(text, self)
        item.setFlags(Qt.ItemFlag.NoItemFlags)
        item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, "Heading" * is_heading)


class _Card(QStyledItemDelegate):
    def __init__(self, cards: CardList) -> None:
        super().__init__(cards)
        self._cards = cards

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        line = self._cards.fontMetrics().height()
        return QSize(100, int(_PICTURE * line) + GAP if index.data(_ENTRY) else line + GAP)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        painter.setRenderHints(
            QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
        )
        box = option.rect.adjusted(GAP // 2, GAP // 2, -GAP // 2, -GAP // 2)
        if entry := index.data(_ENTRY):
            self._paint_card(painter, option, box, entry)
        elif index.data(Qt.ItemDataRole.AccessibleDescriptionRole):
            self._write(painter, box.translated(0, GAP // 3), index.data(), "faint", is_bold=True)
        else:
            self._write(painter, box, index.data(), "faint")
        painter.restore()

    def _paint_card(
        self, painter: QPainter, option: QStyleOptionViewItem, box: QRect, entry: LibraryEntry
    ) -> None:
        colour, frame = self._cards.theme.colour, QRect(box.topLeft(), QSize(*[box.height()] * 2))
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillPath(_rounded(option.rect, RADIUS), colour("accent", 0.22))
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillPath(_rounded(option.rect, RADIUS), colour("raised"))
        painter.setClipPath(_rounded(frame, RADIUS - GAP // 4))
        painter.fillRect(frame, colour("field"))
        if picture := self._cards.pictures.get(entry):
            painter.drawPixmap(frame, picture)
        painter.setClipping(False)
        box.setLeft(frame.right() + GAP + 1)
        self._write(painter, box, entry.title, "text", is_bold=True, is_small=False)
        if entry.score:
            self._write(painter, box, entry.score, "good")
        about = (entry.is_own and entry.provenance) or entry.description
        self._write(
            painter, box, about, "faint" if entry.preset else "bad", 1 if entry.score else 2
        )

    def _write(
        self,
        painter: QPainter,
        box: QRect,
        text: str,
        ink: str,
        rows: int = 1,
        is_bold: bool = False,
        is_small: bool = True,
    ) -> None:
        """Draw as much of the text as fits in `rows` lines, and move the box's top below them."""
        font = small_font(self._cards.font()) if is_small else QFont(self._cards.font())
        font.setWeight(QFont.Weight.DemiBold if is_bold else QFont.Weight.Normal)
        painter.setFont(font)
        painter.setPen(self._cards.theme.colour(ink))
        metrics, words = painter.fontMetrics(), text[:400].split()
        for left in range(rows, 0, -1):
            count = len(words)
            while (
                left > 1
                and count > 1
                and metrics.horizontalAdvance(" ".join(words[:count])) > box.width()
            ):
                count = min(count - 1, 20)
            line = metrics.elidedText(
                " ".join(words[:count]), Qt.TextElideMode.ElideRight, box.width()
            )
            painter.drawText(box.left(), box.top() + metrics.ascent(), line)
            box.setTop(box.top() + metrics.height())
            words = words[count:]


def _rounded(box: QRect, radius: int) -> QPainterPath:
    path = QPainterPath()
    path.addRoundedRect(QRectF(box), radius, radius)
    return path

"""The contents of the Help window: a table of contents, a search box, and the open page."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QFont, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from neurolab.core.errors import NeurolabError
from neurolab.gui.theme import Theme
from neurolab.gui.views.page_view import PageView
from neurolab.gui.widgets.basic import button, column, row, tooltip
from neurolab.manual.book import HOME, Manual, words_of
from neurolab.manual.pages import CELL_SEPARATOR
from neurolab.manual.site import build_own_site, site_name

_PLACE = Qt.ItemDataRole.UserRole


class Visit(NamedTuple):
    """A page and scroll position that the Back button returns to."""

    page: str
    scroll: int


class ManualReader(QWidget):
    """Shows a page of the manual beside a list of the contents, or of search results."""

    def __init__(self, manual: Manual, theme: Theme) -> None:
        super().__init__()
        self._manual = manual
        self._visits: list[Visit] = []
        self.query = QLineEdit(placeholderText="Search the manual", clearButtonEnabled=True)
        self.query.setAccessibleName("Search the manual")
        self.query.textChanged.connect(self._fill_list)
        self.query.returnPressed.connect(self._open_next_hit)
        self.places = QListWidget()
        self.places.setAccessibleName("Pages")
        self.places.setWordWrap(True)
        self.places.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.places.currentItemChanged.connect(self._open_item)
        self.view = PageView(manual.folder, theme)
        self.view.anchorClicked.connect(self._follow)
        self.back = button("Back", "Return to where you were", self._go_back)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        self.back.setEnabled(False)
        self.in_browser = button("Open in Browser", "This page, as a site", self._open_in_browser)
        QShortcut(QKeySequence.StandardKey.Find, self, self._begin_search)
        bar = row(self.query, self.back, self.in_browser, grow=self.query)
        self.setLayout(column(bar, row(self.places, self.view, grow=self.view)))
        self._fit_list()
        self._fill_list()

    def open(self, page: str, anchor: str = "", marked: Sequence[str] = ()) -> None:
        """Open a page at an anchor, and highlight the words in `marked`."""
        if self.view.page:
            self._visits.append(Visit(self.view.page.name, self.view.verticalScrollBar().value()))
        self._show(page, anchor, marked)

    def open_entry(self, title: str) -> None:
        pages = dict(entry for group in self._manual.contents.values() for entry in group)
        self.query.clear()
        self.open(pages[title])

    def open_row(self, page: str, heading: str, first_cell: str) -> None:
        """Scroll to the table row that begins with `first_cell`, or else open the home page."""
        self.query.clear()
        for passage in self._manual.pages[page].passages:
            if passage.heading == heading and passage.text.startswith(first_cell + CELL_SEPARATOR):
                self.open(page, passage.anchor)
                self.view.select_paragraph()
                return
        self.open(HOME)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._fit_list()

    def _fit_list(self) -> None:
        self.places.setFixedWidth(14 * self.fontMetrics().height())

    def _show(self, page: str, anchor: str = "", marked: Sequence[str] = ()) -> None:
        self.view.show_page(self._manual.pages[page], anchor, marked)
        self.back.setEnabled(bool(self._visits))
        self._point_at_page()

    def _go_back(self) -> None:
        visit = self._visits.pop()
        self._show(visit.page)
        self.view.verticalScrollBar().setValue(visit.scroll)

    def _follow(self, link: QUrl) -> None:
        assert self.view.page
        page = link.path() or self.view.page.name
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif page in self._manual.pages:
            self.open(page, link.fragment())

    def _open_in_browser(self) -> None:
        assert self.view.page
        path = build_own_site().with_name(site_name(self.view.page.name))
        if not QDesktopServices.openUrl(QUrl.fromLocalFile(path.resolve())):
            raise NeurolabError(f"No browser could be started. Open this file in one: {path}")

    def _begin_search(self) -> None:
        self.query.setFocus()
        self.query.selectAll()

    def _open_next_hit(self) -> None:
        if self._words:
            self.places.setCurrentRow((self.places.currentRow() + 1) % self.places.count())

    def _open_item(self, item: QListWidgetItem | None) -> None:
        if item and item.data(_PLACE):
            page, _, anchor = item.data(_PLACE).partition("#")
            self.open(page, anchor, self._words)

    @property
    def _words(self) -> list[str]:
        return words_of(self.query.text())

    def _fill_list(self) -> None:
        # otherwise clearing the list would open each item in turn
        with QSignalBlocker(self.places):
            self.places.clear()
        self.places.setSpacing(3 if self._words else 0)
        if self._words:
            self._list_hits()
        else:
            self._list_contents()
            self._point_at_page()

    def _list_contents(self) -> None:
        self._add_place("Contents", HOME)
        for group, entries in self._manual.contents.items():
            self._add_label(group)
            for title, page in entries:
                self._add_place(f"   {title}", page)

    def _list_hits(self) -> None:
        hits = self._manual.search(self.query.text())
        for hit in hits:
            title = self._manual.pages[hit.page].title
            place = title if hit.heading == title else f"{title}\n› {hit.heading}"
            self._add_place(place, f"{hit.page}#{hit.anchor}").setToolTip(tooltip(hit.text[:300]))
        if not hits:
            self._add_label("Nothing found")

    def _add_place(self, text: str, link: str) -> QListWidgetItem:
        item = QListWidgetItem(text, self.places)
        item.setData(_PLACE, link)
        return item

    def _add_label(self, text: str) -> None:
        font = QFont()  # a font with no size set follows the application's size
        font.setBold(True)
        item = QListWidgetItem(text, self.places)
        item.setFont(font)
        item.setFlags(Qt.ItemFlag.NoItemFlags)

    def _point_at_page(self) -> None:
        if self._words or not self.view.page:
            return
        links = [self.places.item(index).data(_PLACE) for index in range(self.places.count())]
        page = self.view.page.name
        with QSignalBlocker(self.places):
            self.places.setCurrentRow(links.index(page) if page in links else -1)

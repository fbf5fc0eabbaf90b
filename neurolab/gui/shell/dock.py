"""The card that holds one panel, and its header of tabs and buttons."""

from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMenu, QSizePolicy, QSpacerItem, QToolButton, QWidget

from neurolab.gui.panels import PANELS
from neurolab.gui.panels.base import Context, Panel
from neurolab.gui.style import MARGIN, RADIUS, styled
from neurolab.gui.widgets.basic import Text, button, capitalised, column, row, tooltip


class Dock(QDockWidget):
    """A rounded card for one panel. The panel is built when it is first needed."""

    closed = Signal()

    def __init__(self, title: str, context: Context, parent: QWidget, has_header: bool) -> None:
        super().__init__(title, parent)
        self.setObjectName(title)
        self.title, self._context = title, context
        self.built: Panel | None = None
        self._is_pointed_at = False
        self.header = DockHeader(self, context) if has_header else None
        self.setTitleBarWidget(self.header or QWidget())
        # Panels paint to their edges, so this margin keeps the card's lower corners round.
        self._body = column()
        self._body.setContentsMargins(0, 0 if has_header else RADIUS // 2, 0, RADIUS // 2)
        self.setWidget(body := QWidget())
        body.setLayout(self._body)

    @property
    def panel(self) -> Panel:
        if self.built is None:
            self.built = PANELS[self.title](self._context)
            self._body.addWidget(self.built)
            self.built.show()
            self._body.activate()
        return self.built

    def point_at(self, is_pointed_at: bool) -> None:
        """Show or hide an outline in the accent colour, which draws attention to the panel."""
        if is_pointed_at != self._is_pointed_at:
            self._is_pointed_at = is_pointed_at
            margins, side = self._body.contentsMargins(), 2 * is_pointed_at
            self._body.setContentsMargins(side, margins.top(), side, margins.bottom())
            self.update()

    def closeEvent(self, event: QCloseEvent) -> None:
        super().closeEvent(event)
        self.closed.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self._context.theme.colour
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(colour("paper"))
            painter.setPen(QPen(colour("accent" if self._is_pointed_at else "paper"), 2))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), RADIUS, RADIUS)


class DockHeader(QWidget):
    """Shows a panel's title among the tabs of its stack, its note, and a button to maximise it.

    Dragging the header moves the panel, because Qt hands on the mouse events that it ignores.
    """

    chosen = Signal(str)  # the title of the tab that was clicked
    maximise_asked = Signal()

    def __init__(self, dock: Dock, context: Context) -> None:
        super().__init__()
        self._dock, self._theme = dock, context.theme
        self._shown: tuple[object, ...] = ()
        self._titles: list[str] = []
        self.tabs: dict[str, QToolButton] = {}
        self.note = Text(faint=True, elastic=True, size="small")
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.more = styled(button("More panels", "More panels", self._list_hidden_tabs), "tab")
        self.maximise = styled(button("Maximise", "", self.maximise_asked.emit), "tab")
        self._tab_row = row(margin=0, grow=self.note)
        self._tab_row.setSpacing(0)
        layout = row(self._tab_row, self.more, self.note, self.maximise, grow=self.note)
        layout.setContentsMargins(MARGIN - 7, 5, MARGIN // 2, 2)
        # The tabs lie outside the header's own layout, so that they never widen the panel. A
        # `sizeHint` in Python would do the same, but Qt asks for it thousands of times.
        self._contents, self._room = QWidget(self), QSpacerItem(0, 0)
        self._contents.setLayout(layout)
        self._own_layout = column()
        self._own_layout.addItem(self._room)
        self.setLayout(self._own_layout)
        self._fit_height()
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, act in (
            ("Maximise or Restore", self.maximise_asked.emit),
            ("Float or Dock", lambda: dock.setFloating(not dock.isFloating())),
            ("Close", dock.close),
        ):
            self.addAction(text, act)

    def present(self, titles: list[str], note: str, is_maximised: bool) -> None:
        """Show a tab for each of `titles`, as far as they fit, and `note` if there is room left."""
        shown = (titles, note, is_maximised, self.width(), self._theme.palette, self._theme.scale)
        if shown == self._shown:
            return
        self._shown = shown
        self._fit_height()
        if titles != self._titles:
            self._make_tabs(titles)
        side = round(14 * self._theme.scale)
        for control, icon in (
            (self.more, "chevron-down"),
            (self.maximise, "arrow-collapse" if is_maximised else "arrow-expand"),
        ):
            control.setIcon(self._theme.icon(icon, "faint"))
            control.setIconSize(QSize(side, side))
        self.maximise.setText("Restore" if is_maximised else "Maximise")
        self.maximise.setToolTip(tooltip(f"{self.maximise.text()} this panel (Ctrl+Shift+M)"))
        spare = self._fit_tabs()
        self.note.ensurePolished()
        fits = self.note.fontMetrics().horizontalAdvance(note) <= spare
        self.note.setText(note if fits else "")
        self.setToolTip(tooltip(note) if note and not fits else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._contents.resize(self.size())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.maximise_asked.emit()

    def _fit_height(self) -> None:
        height = self.fontMetrics().height() + round(17 * self._theme.scale**0.5)
        if height != self._room.sizeHint().height():
            self._room.changeSize(100, height, QSizePolicy.Policy.Minimum, QSizePolicy.Policy.Fixed)
            self._own_layout.invalidate()

    def _make_tabs(self, titles: list[str]) -> None:
        self._titles = titles
        while self.tabs:
            tab = self.tabs.popitem()[1]
            tab.hide()
            tab.deleteLater()
        for title in titles:
            tab = self.tabs[title] = styled(QToolButton(), "tab")
            tab.setText(title)
            tab.setToolTip(tooltip(capitalised(PANELS[title].about)))
            tab.clicked.connect(partial(self._choose, title))
            if title == self._dock.title:
                tab.setCheckable(True)
                tab.setChecked(True)
                tab.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                tab.setProperty("is_in_front", True)
                # The title is the handle by which the panel is dragged.
                tab.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            self._tab_row.addWidget(tab)

    def _fit_tabs(self) -> int:
        """Hide the last tabs until the rest fit, and return the width that is left over."""
        widths = {title: tab.sizeHint().width() for title, tab in self.tabs.items()}
        spare = self.width() - self.maximise.sizeHint().width() - sum(widths.values()) - 2 * MARGIN
        hidden = []
        if spare < 0:
            spare -= self.more.sizeHint().width() + MARGIN
        for title in reversed(self._titles):
            if spare < 0 and title != self._dock.title:
                hidden.append(title)
                spare += widths[title]
        for title, tab in self.tabs.items():
            tab.setVisible(title not in hidden)
        self.more.setVisible(bool(hidden))
        return spare

    def _list_hidden_tabs(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for title, tab in self.tabs.items():
            if tab.isHidden():
                menu.addAction(title, partial(self._choose, title))
        menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def _choose(self, title: str, is_checked: bool = False) -> None:
        self.chosen.emit(title)

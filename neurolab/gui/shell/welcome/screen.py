"""The welcome screen, which offers earlier work, lessons, things to make, and experiments."""

import time
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QMainWindow, QPushButton, QWidget

from neurolab.files import user_library
from neurolab.files.work.records import WorkRecord
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.lesson_bar import LessonBar
from neurolab.gui.shell.making import Maker
from neurolab.gui.shell.welcome.cards import CardGrid
from neurolab.gui.shell.welcome.tiles import ContinueTile, LessonTile, MakeTile
from neurolab.gui.style import GAP, MARGIN, styled
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import Text, column, row, scrolling, tooltip
from neurolab.lab.lab import Lab

_IDEA = (
    "Nobody designs these brains. The best of each generation have children, which vary a little."
)
_INVITATION = "Click one to evolve it from random brains. Each card plays a real champion."
_MOST_WORK = 3  # pieces of work on offer
_WIDEST = 110  # lines of text. In a wider window, the margins take the rest.


class Welcome(QWidget):
    """The welcome screen. It fills the window until something is opened or evolved."""

    toggled = Signal(bool)  # whether the screen is now on show

    def __init__(
        self,
        window: QMainWindow,
        lab: Lab,
        theme: Theme,
        documents: Documents,
        docks: Docks,
        lessons: LessonBar,
        maker: Maker,
    ) -> None:
        super().__init__(window)
        self._window, self._lab, self._documents, self._docks = window, lab, documents, docks
        self._shown_for: tuple[object, ...] = ()
        self._state_at_launch = self._state()
        self._last_frame = time.monotonic()
        styled(self, "backdrop").setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.work = ContinueTile(
            partial(lab.attempt, self._continue), partial(lab.attempt, documents.ask_and_continue)
        )
        self.learn = LessonTile(lessons.finished, partial(lab.attempt, lessons.open))
        self.make = MakeTile(theme, maker, lab.attempt)
        self.grid = styled(CardGrid(theme, self._open), "backdrop")
        self.cards = self.grid.experiments
        self.grid.selection.clicked.connect(self._show_selection)
        self.open_button = QPushButton("Open a file…")
        self.open_button.clicked.connect(lambda: lab.attempt(documents.ask_and_open))
        self.back_button = styled(QPushButton("‹ Back"), "quiet")
        self.back_button.setToolTip(tooltip("Go back to what is open (Esc)"))
        self.back_button.clicked.connect(self.hide)
        self.saved_button = QPushButton("Saved brains")
        self.saved_button.setToolTip(tooltip("Find what you have saved, in the Library"))
        self.saved_button.clicked.connect(self._show_library)
        self._idea = Text(_IDEA, faint=True, elastic=True)
        words = column(Text("Watch small neural networks evolve", size="headline"), self._idea)
        words.setSpacing(2)
        buttons = self.back_button, self.saved_button, self.open_button
        banner = row(words, *buttons, grow=self, margin=0)
        banner.setStretch(0, 1)
        tiles = row(self.work, self.learn, self.make, grow=self, margin=0)
        tiles.setSpacing(GAP)
        for index in range(tiles.count()):
            tiles.setStretch(index, 1)
        invitation = row(Text("Experiments", bold=True), Text(_INVITATION, faint=True), margin=0)
        invitation.setSpacing(MARGIN)
        self._card_area = scrolling(self.grid)
        self._card_area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._page = column(banner, tiles, invitation, self._card_area, grow=self._card_area)
        for index, room in ((3, GAP), (2, 2 * GAP), (1, 2 * GAP)):
            self._page.insertSpacing(index, room)
        self.setLayout(self._page)
        self.hide()

    def appear(self) -> None:
        self._shown_for = self._state()
        works = self._documents.recent_work(_MOST_WORK)
        self.work.present(works)
        self.learn.present(is_main_offer=not works)
        self.back_button.setVisible(self._shown_for != self._state_at_launch)
        self.saved_button.setVisible(bool(user_library.stamps()))
        self.show()
        self.raise_()
        self._place()
        (self.work if works else self.learn).button.setFocus()

    def refresh(self) -> None:
        if self._state() != self._shown_for:
            self.hide()
            return
        now = time.monotonic()
        seconds, self._last_frame = min(now - self._last_frame, 0.1), now
        self._idea.setText(self._lab.compiling.status or _IDEA)  # the status bar is hidden
        self._place()
        self._lab.problems.guard(self.grid.advance, seconds)

    def restyle(self) -> None:
        self.make.restyle()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent):
            self.toggled.emit(not self.isHidden())
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        focused = self.focusWidget()
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and isinstance(focused, QAbstractButton):
            focused.animateClick()
        else:
            event.ignore()

    def _place(self) -> None:
        """Fill the window below its menu bar, with margins that grow with the window."""
        menus, line = self._window.menuBar(), self.fontMetrics().height()
        top = menus.height() if menus.isVisible() and not menus.isNativeMenuBar() else 0
        self.setGeometry(self._window.rect().adjusted(0, top, 0, 0))
        side = max((self.width() - _WIDEST * line) // 2, self.width() // 40)
        above = max((self.height() - 28 * line) // 12, MARGIN)
        if (
            self._page.contentsMargins().left() != side
            or self._page.contentsMargins().top() != above
        ):
            self._page.setContentsMargins(side, above, side, max(above, MARGIN + GAP))
        self._page.activate()
        room = self._card_area.viewport()
        self.grid.arrange(room.width(), room.height())

    def _state(self) -> tuple[object, ...]:
        return self._lab.document.openings, self._lab.run.evolution

    def _continue(self, record: WorkRecord) -> None:
        self._documents.continue_work(record)
        if not (record.problem or self._lab.compiling.busy):
            self.hide()  # the work may have been open already

    def _open(self, path: Path) -> bool:
        """Open a bundled preset, and return False if the user chose to keep what was open."""
        lab, openings = self._lab, self._lab.document.openings
        self._documents.open(path)
        if lab.document.openings == openings:
            return False
        self.hide()
        self._docks.begin_experiment()
        return True

    def _show_library(self) -> None:
        self.hide()
        self._docks.bring_forward("Library")

    def _show_selection(self) -> None:
        if self._open(self.cards[0].starter.path):
            self._docks.bring_forward("Generation")
            self._lab.attempt(self._lab.run.evolve)

"""The welcome screen, which offers experiments, lessons and recent work."""

import os
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication, QPushButton, QWidget

from neurolab.files.bundled import bundled_presets
from neurolab.files.run import autosaves
from neurolab.files.world_file import templates
from neurolab.gui.shell.docks import Docks
from neurolab.gui.shell.documents import Documents
from neurolab.gui.shell.welcome.cards import CardGrid
from neurolab.gui.shell.welcome.hill import Hill
from neurolab.gui.shell.workspaces import first_workspace
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import Text, column, row, scrolling, tooltip
from neurolab.lab.lab import Lab
from neurolab.lab.lessons.lesson import bundled_lessons

_MOST_RECENT = 4
_LONGEST_NAME = 44  # characters
_IDEA = (
    "Nobody designs these brains. The best of each generation have children, which vary a little."
)


class Welcome(QWidget):
    """The welcome screen. It covers the panels until something is opened or evolved."""

    def __init__(
        self,
        window: QWidget,
        lab: Lab,
        theme: Theme,
        documents: Documents,
        docks: Docks,
        open_lesson: Callable[[Path], None],
    ) -> None:
        super().__init__(window)
        self._lab, self._documents, self._docks = lab, documents, docks
        self._shown_for: tuple[object, ...] = ()
        self._last_frame = time.monotonic()
        self.setAutoFillBackground(True)
        self.hill, self.grid = Hill(theme), CardGrid(theme, self._open)
        self.cards = self.grid.cards
        self.selection_button = QPushButton("See selection at work")
        self.selection_button.clicked.connect(
            lambda: self._open(self.cards[0].starter.path, evolves=True, panel="Generation")
        )
        self.draw_button = QPushButton("Draw a creature")
        self.draw_button.clicked.connect(lambda: lab.attempt(self.draw))
        self._heading = Text("Watch small neural networks evolve")
        words = column(
            self._heading,
            Text(_IDEA, wrap=True),
            row(self.selection_button, self.draw_button, margin=0),
            margin=3,
        )
        banner = row(words, self.hill, grow=self.hill, margin=0)
        banner.setStretch(0, 1)
        banner.setSpacing(24)

        self.lesson_buttons = [
            _link(f"{number}.  {title}", partial(lab.attempt, open_lesson, path))
            for number, (title, path) in enumerate(bundled_lessons().items(), 1)
        ]
        self.template_buttons = [
            _link(f"{title}…", partial(lab.attempt, documents.worlds.new, title))
            for title in templates()
        ]
        self.recent_buttons: list[QPushButton] = []
        self._recent = column()
        links = column(
            column(Text("Lessons", bold=True), *self.lesson_buttons),
            column(Text("Your work", bold=True), self._recent),
            column(Text("Write your own world, starting from", bold=True), *self.template_buttons),
        )
        for index in (2, 1):
            links.insertSpacing(index, 14)
        links.addStretch(1)
        self._links = QWidget()
        self._links.setLayout(links)
        self._link_area, self._card_area = scrolling(self._links), scrolling(self.grid)
        body = row(self._card_area, self._link_area, grow=self._card_area, margin=0)
        body.setSpacing(16)
        layout = column(banner, body, margin=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.hide()

    def appear(self) -> None:
        self._shown_for = self._work()
        self._list_recent()
        self.show()
        self.raise_()
        self.cards[0].evolve.setFocus()

    def draw(self) -> None:
        """Open the drawing board, on a blank page."""
        lab, openings = self._lab, self._lab.document.openings
        self._open(bundled_presets()["creature"], evolves=False, panel="Draw")
        if lab.document.openings != openings:
            lab.open(
                replace(lab.document.preset, title="My creature", description="Drawn by hand.")
            )
            lab.drawing.begin_blank()

    def refresh(self) -> None:
        if self._work() != self._shown_for:
            self.hide()
        now, scroll_bar = time.monotonic(), self._link_area.verticalScrollBar().sizeHint().width()
        seconds, self._last_frame = min(now - self._last_frame, 0.1), now
        self._link_area.setFixedWidth(self._links.sizeHint().width() + scroll_bar)
        self.grid.arrange(self._card_area.width() - scroll_bar, self._card_area.height())
        self.hill.advance()
        self._lab.problems.guard(self.grid.advance, seconds, self._lab.is_ready)

    def restyle(self) -> None:
        font = QFont(QApplication.font())
        font.setPointSizeF(1.6 * font.pointSizeF())
        self._heading.setFont(font)

    def close_down(self) -> None:
        self.grid.close_down()

    def _work(self) -> tuple[object, ...]:
        return self._lab.document.openings, self._lab.run.evolution

    def _list_recent(self) -> None:
        while self.recent_buttons:
            self.recent_buttons[-1].hide()
            self.recent_buttons.pop().deleteLater()
        documents, saved_runs = self._documents, autosaves.autosaves()
        paths = filter(os.path.isfile, dict.fromkeys([*documents.recent, *saved_runs]))
        for path in islice(paths, _MOST_RECENT):
            lines = autosaves.describe(path) if path in saved_runs else (path.stem,)
            text = "\n".join(_shortened(line) for line in lines)
            self.recent_buttons.append(_link(text, partial(documents.open, path)))
            self.recent_buttons[-1].setToolTip(tooltip("\n".join(lines)))
        self.recent_buttons.append(_link("Open a file…", documents.ask_and_open))
        for link in self.recent_buttons:
            self._recent.addWidget(link)

    def _open(self, path: Path, evolves: bool, panel: str = "") -> None:
        lab, openings = self._lab, self._lab.document.openings
        self._documents.open(path)
        if lab.document.openings == openings:  # the user kept what was open
            return
        self._docks.go_to(first_workspace(lab.document.experiment))
        if panel:
            self._docks.bring_forward(panel)
        if evolves:
            lab.attempt(lab.run.evolve)


def _shortened(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else f"{text[:_LONGEST_NAME]}…"


def _link(text: str, clicked: Callable[[], object]) -> QPushButton:
    link = QPushButton(text.replace("&", "&&"), flat=True)
    link.setStyleSheet("text-align: left; padding: 3px")
    link.setCursor(Qt.CursorShape.PointingHandCursor)
    link.clicked.connect(lambda: clicked())
    return link

"""The three tiles at the top of the welcome screen: Continue, the next lesson, and Make."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QLayout,
    QMenu,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from neurolab.files.lessons.known import known_lessons
from neurolab.files.work.records import WorkRecord
from neurolab.gui.shell.finished_lessons import FinishedLessons
from neurolab.gui.shell.making import Maker
from neurolab.gui.style import GAP, MARGIN, set_style_property, styled
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import OneLine, Text, column, literal, row, shortened, tooltip
from neurolab.gui.widgets.menu_button import refilled_menu
from neurolab.lab.lessons.lesson import bundled_lessons

_Button = TypeVar("_Button", QPushButton, QToolButton)
_TICK = "✓"
_EARLIER_LINKS = 2  # the rest of the earlier work is in a dialog
_LONGEST_LINK = 20  # characters
_LONGEST_TITLE = 60


class ContinueTile(QWidget):
    """Offers the latest work by its name, and the earlier work too."""

    def __init__(self, reopen: Callable[[WorkRecord], None], browse: Callable[[], None]) -> None:
        super().__init__()
        self._reopen = reopen
        self._works: Sequence[WorkRecord] = []
        self.name = OneLine(size="title", elastic=True)
        self.detail = OneLine(faint=True, elastic=True, size="small")
        self.button = styled(QPushButton("Continue"), "primary")
        self.button.clicked.connect(lambda: reopen(self._works[0]))
        self.earlier: list[QPushButton] = []
        self._earlier_row = row(margin=0)
        self._earlier_row.setSpacing(MARGIN)
        self.all_button = styled(QPushButton("All your work"), "link")
        self.all_button.clicked.connect(lambda _=False: browse())
        offer = _offer(self.name, self.detail, self.button)
        _lay_out(self, "Your work", self.all_button, offer, self._earlier_row)

    def present(self, works: Sequence[WorkRecord]) -> None:
        """Show these pieces of work, of which the first is the latest."""
        self._works = works
        self.setVisible(bool(works))
        while self.earlier:
            self.earlier[-1].hide()
            self.earlier.pop().deleteLater()
        if not works:
            return
        self.name.setText(works[0].name)
        self.detail.setText(_details_of(works[0]))
        self.detail.setToolTip(tooltip(self.detail.text()))
        self.button.setAccessibleName(f"Continue {works[0].name}")
        for index, work in enumerate(works[1 : 1 + _EARLIER_LINKS]):
            link = styled(QPushButton(literal(shortened(work.name, _LONGEST_LINK))), "link")
            link.setToolTip(tooltip(f"{work.name}\n{_details_of(work)}"))
            link.clicked.connect(lambda _=False, work=work: self._reopen(work))
            self._earlier_row.insertWidget(index, link)
            self.setTabOrder(self.earlier[-1] if self.earlier else self.button, link)
            self.earlier.append(link)


class LessonTile(QWidget):
    """Offers the first unfinished lesson, and has a numbered button for every lesson."""

    def __init__(self, finished: FinishedLessons, open_lesson: Callable[[Path], None]) -> None:
        super().__init__()
        self._finished, self._open_lesson = finished, open_lesson
        self._lessons = list(bundled_lessons().items())
        self._offered = self._lessons[0][1]
        self.name = OneLine(size="title", elastic=True)
        self.detail = OneLine(faint=True, elastic=True, size="small")
        self.all_button = _with_menu(styled(QPushButton("All lessons"), "link"), self._list_all)
        self.button = QPushButton("Start")
        self.button.clicked.connect(lambda: open_lesson(self._offered))
        self.numbers = [styled(QPushButton(), "chip") for _ in self._lessons]
        chips = row(*self.numbers, grow=self, margin=0)
        chips.setSpacing(3)
        for chip, (_, path) in zip(self.numbers, self._lessons, strict=True):
            chip.clicked.connect(lambda _=False, path=path: open_lesson(path))
            chip.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        _lay_out(self, "Learn", self.all_button, _offer(self.name, self.detail, self.button), chips)
        self.present(is_main_offer=True)

    def present(self, is_main_offer: bool) -> None:
        """Show which lessons are finished. The main offer of the screen has the accent colour."""
        count = len(self._lessons)
        for number, (chip, (title, path)) in enumerate(
            zip(self.numbers, self._lessons, strict=True), 1
        ):
            is_finished = path in self._finished
            words = f"Lesson {number}: {title}" + (" (finished)" if is_finished else "")
            chip.setText(_TICK if is_finished else str(number))
            chip.setAccessibleName(words)
            chip.setToolTip(tooltip(words))
            set_style_property(chip, "is_finished", is_finished)
        title, path = self._lessons[self._next]
        detail = f"Lesson {self._next + 1} of {count}, about five minutes"
        if path in self._finished:
            detail = f"You have finished all {count} lessons."
        # The user's latest lesson of their own comes first, until they have finished it.
        if (own := next(iter(known_lessons().items()), None)) and own[0] not in self._finished:
            (path, title), detail = own, f"From {own[0].name}"
        self._offered = path
        self.name.setText(title)
        self.detail.setText(detail)
        self.button.setAccessibleName(f"Start the lesson {title}")
        set_style_property(self.button, "look", "primary" if is_main_offer else "choice")

    @property
    def _next(self) -> int:
        """The index of the first unfinished lesson, or 0 if all are finished."""
        paths = [path for _, path in self._lessons]
        return next((index for index, path in enumerate(paths) if path not in self._finished), 0)

    def _list_all(self, menu: QMenu) -> None:
        def add(words: str, path: Path) -> None:
            tick = f"  {_TICK}" if path in self._finished else ""
            menu.addAction(words + tick, partial(self._open_lesson, path))

        for number, (title, path) in enumerate(self._lessons, 1):
            add(f"{number}.  {title}", path)
        menu.addSeparator()
        for path, title in known_lessons().items():
            add(literal(shortened(title, _LONGEST_TITLE)), path)


class MakeTile(QWidget):
    """Offers to begin a creature, a maze, a world or a fit."""

    def __init__(self, theme: Theme, maker: Maker, attempt: Callable[..., None]) -> None:
        super().__init__()
        self._theme, self._icons = theme, dict[QToolButton, str]()
        self.creature = self._add("Creature", "dog-side", "Draw a body, and it learns to run")
        self.maze = self._add("Maze", "routes", "Draw walls, and a robot finds the way")
        self.world = self._add("World", "code-braces", "Write a world of your own in Python")
        self.fit = self._add("Fit", "chart-bell-curve-cumulative", "Fit a table, or draw points")
        self.creature.clicked.connect(lambda: attempt(maker.creature))
        self.maze.clicked.connect(lambda: attempt(maker.maze))
        _with_menu(self.world, maker.list_worlds)
        _with_menu(self.fit, maker.list_fits)
        _lay_out(self, "Make your own", None, row(*self._icons, grow=self, margin=0))

    def restyle(self) -> None:
        side = round(28 * self._theme.scale)
        for each, icon in self._icons.items():
            each.setIcon(self._theme.icon(icon, "accent"))
            each.setIconSize(QSize(side, side))

    def _add(self, text: str, icon: str, tip: str) -> QToolButton:
        made = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        made.setText(text)
        made.setAccessibleName(f"Make a {text.lower()}")
        made.setToolTip(tooltip(tip))
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self._icons[made] = icon
        return styled(made, "tile")


def _with_menu(button: _Button, fill: Callable[[QMenu], None]) -> _Button:
    """Give a button a menu that is filled afresh each time it opens, and return the button."""
    button.setMenu(refilled_menu(button, fill))
    return button


def _details_of(work: WorkRecord) -> str:
    return " · ".join(filter(None, (work.when, work.summary)))


def _offer(name: Text, detail: Text, button: QPushButton) -> QLayout:
    layout = row(column(name, detail), button, grow=name, margin=0)
    layout.setStretch(0, 1)
    return layout


def _lay_out(tile: QWidget, caption: str, link: QPushButton | None, *rows: QLayout) -> None:
    styled(tile, "card").setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
    tile.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    heading = Text(caption, faint=True)
    top = row(heading, *filter(None, [link]), grow=heading, margin=0)
    tile.setLayout(layout := column(top, *rows))
    if link:
        layout.addStretch(1)
    layout.setSpacing(GAP)
    layout.setContentsMargins(MARGIN + 4, GAP, MARGIN + 4, MARGIN + 2)

"""The welcome screen's cards, each of which animates one experiment."""

from collections.abc import Callable
from functools import partial
from math import ceil
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from neurolab.core.cancel import Cancel
from neurolab.engine.replay import Replay
from neurolab.files.bundled import Starter, starters
from neurolab.files.library import load
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import Text, column, row, tooltip
from neurolab.lab.jobs import BackgroundJob
from neurolab.lab.preview import first_agent
from neurolab.lab.time_cursor import TimeCursor

_LEAST_PICTURE = 3  # the minimum height, in lines of text
Opener = Callable[[Path, bool], None]  # takes a preset's path, and whether to evolve it


class LoopingEpisode(SceneView):
    """A clickable view that plays one episode in a loop."""

    clicked = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.is_bare = True
        self.replay: Replay | None = None
        self._cursor = TimeCursor()
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def play(self, replay: Replay) -> None:
        self.replay, self.scene = replay, replay.scene(0)
        self._cursor.load(len(replay.trajectory), replay.agent.experiment.world.replay_speed)
        self._cursor.playing = replay.agent.is_animated
        self.update()

    def advance(self, seconds: float) -> None:
        if self.replay is None or not self._cursor.playing or self.visibleRegion().isEmpty():
            return
        if self._cursor.is_over:
            self.play(self.replay)
        self._cursor.advance(seconds)
        self.scene = self.replay.scene(self._cursor.frame)
        self.update()

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        if self.scene is None:
            self.write(painter, self.plot_box(), "Getting ready…", "faint", CENTRE)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()


class Card(QWidget):
    """A card for one experiment: an animation, a description, and buttons that open it."""

    def __init__(self, theme: Theme, starter: Starter, open_preset: Opener) -> None:
        super().__init__()
        self.starter, self.picture = starter, LoopingEpisode(theme)
        self.evolve, self.watch = QPushButton("Evolve"), QPushButton("Watch a champion")
        self.picture.setAccessibleName(f"Open {starter.title}")
        self.picture.clicked.connect(lambda: open_preset(starter.path, False))
        self.evolve.setAccessibleName(f"Evolve {starter.title}")
        self.evolve.clicked.connect(lambda: open_preset(starter.path, True))
        self.watch.setAccessibleName(f"Watch {starter.title}")
        self.watch.clicked.connect(lambda: open_preset(starter.champion or starter.path, False))
        self.description = Text(starter.description, faint=True, wrap=True)
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.title = Text(starter.title, bold=True)
        buttons = row(self.evolve, self.watch, margin=0)
        self.setLayout(
            column(self.picture, self.title, self.description, buttons, grow=self.picture, margin=3)
        )
        self.watch.setVisible(starter.champion is not None)

    def set_brief(self, is_brief: bool) -> None:
        """Switch the compact form on or off. It moves the description to a tooltip."""
        self.description.setVisible(not is_brief)
        self.setToolTip(tooltip(self.starter.description) if is_brief else "")
        self.watch.setText("Watch" if is_brief else "Watch a champion")

    @property
    def narrowest(self) -> int:
        buttons = self.evolve.sizeHint().width() + self.watch.sizeHint().width()
        return max(buttons, self.title.sizeHint().width()) + 18

    def height_of_words(self, width: int) -> int:
        """Return the height of everything below the picture, including the gaps."""
        height = self.title.sizeHint().height() + self.evolve.sizeHint().height() + 24
        return height + (
            0 if self.description.isHidden() else self.description.heightForWidth(width)
        )


class CardGrid(QWidget):
    """A grid with a card for each bundled world, in as many columns as fit."""

    def __init__(self, theme: Theme, open_preset: Opener) -> None:
        super().__init__()
        self.cards = [Card(theme, starter, open_preset) for starter in starters()]
        self._waiting = list(self.cards)  # cards whose episodes are not recorded yet
        self._recorder: BackgroundJob[tuple[Card, Replay]] = BackgroundJob("welcome")
        self._arranged_for = (0, 0, 0)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(10)

    def arrange(self, width: int, height: int) -> None:
        """Choose the number of columns that makes the pictures largest, and place the cards.

        The descriptions are hidden if they would leave too little room for the pictures.
        """
        line, count = self.fontMetrics().height(), len(self.cards)
        if self._arranged_for == (width, height, line):
            return
        self._arranged_for = (width, height, line)
        gap = self._grid.spacing()

        def picture_height(columns: int) -> float:
            words = max(card.height_of_words(width // columns - line) for card in self.cards)
            return min(height / ceil(count / columns) - words - gap, 0.75 * width / columns)

        for is_brief in (False, True):
            for card in self.cards:
                card.set_brief(is_brief)
                card.description.setMinimumHeight(0)
            narrowest = max(card.narrowest for card in self.cards) + gap
            columns = max(range(1, max(width // narrowest, 1) + 1), key=picture_height)
            if picture_height(columns) >= _LEAST_PICTURE * line:
                break
        rows = ceil(count / columns)
        text_width = width // columns - line
        text_height = max(card.description.heightForWidth(text_width) for card in self.cards)
        for index, card in enumerate(self.cards):
            self._grid.removeWidget(card)
            self._grid.addWidget(card, *divmod(index, columns))
            self._grid.setColumnStretch(index, int(index < columns))
            self._grid.setRowStretch(index, int(index < rows))
            card.picture.setMinimumSize(6 * line, _LEAST_PICTURE * line)
            card.description.setMinimumHeight(text_height)  # so that the pictures line up

    def advance(self, seconds: float, may_simulate: bool) -> None:
        if recorded := self._recorder.take():
            card, replay = recorded
            card.picture.play(replay)
        if may_simulate and self._waiting and not self._recorder.busy:
            self._recorder.start(partial(_record, self._waiting.pop(0)))
        for card in self.cards:
            card.picture.advance(seconds)

    def close_down(self) -> None:
        self._recorder.close()


def _record(card: Card, cancel: Cancel) -> tuple[Card, Replay]:
    preset = load(card.starter.champion or card.starter.path)
    return card, Replay.of(first_agent(preset), cancel)

"""The welcome screen's cards, each of which is one large button with a moving picture."""

from collections.abc import Callable
from functools import partial
from math import ceil
from pathlib import Path

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QPushButton, QWidget

from neurolab.files.bundled import Starter, starters
from neurolab.files.recordings import Recording, read_recording
from neurolab.gui.shell.welcome.hill import Hill
from neurolab.gui.style import GAP, MARGIN, RADIUS, styled
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import Canvas
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import Text, tooltip
from neurolab.lab.time_cursor import TimeCursor

_LEAST_PICTURE = 7.0  # lines of text. Descriptions are hidden to keep a picture this tall.
_TALLEST_PICTURE = 0.9  # as a share of its width
_Key = Qt.Key


class LoopingEpisode(SceneView):
    """A view that plays a recorded episode in a loop."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.is_bare = True
        self.recording: Recording | None = None
        self._cursor = TimeCursor()

    def play(self, recording: Recording) -> None:
        self.recording, self.scene = recording, recording.scene(0)
        self._cursor.load(len(recording.trajectory), recording.world.replay_speed)
        self._cursor.playing = recording.world.ports.has_time
        self.update()

    def advance(self, seconds: float) -> None:
        if self.recording is None or not self._cursor.playing or self.visibleRegion().isEmpty():
            return
        if self._cursor.is_over:
            self.play(self.recording)
        shown = self._cursor.frame
        self._cursor.advance(seconds)
        if self._cursor.frame != shown:
            self.scene = self.recording.scene(self._cursor.frame)
            self.update()


class _Frame(QWidget):
    """Lies over a card. It rounds the corners, and outlines the card that a click would open."""

    def __init__(self, card: QWidget, theme: Theme) -> None:
        super().__init__(card)
        self._card, self._theme = card, theme
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def paintEvent(self, event: QPaintEvent) -> None:
        box, corners = QRectF(self.rect()), QPainterPath()
        corners.addRect(box)
        corners.addRoundedRect(box, RADIUS, RADIUS)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillPath(corners, self._theme.colour("window"))
            if self._card.hasFocus() or self._card.underMouse():
                painter.setPen(QPen(self._theme.colour("accent"), 2))
                painter.drawRoundedRect(box.adjusted(1, 1, -1, -1), RADIUS - 1, RADIUS - 1)
            else:  # a night sky would otherwise merge with the backdrop
                painter.setPen(QPen(self._theme.colour("paper"), 1))
                painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)


class Card(QAbstractButton):
    """A button that shows a picture, a title and a sentence."""

    def __init__(self, picture: Canvas, title: str, description: str) -> None:
        super().__init__()
        self._theme, self._picture = picture.theme, picture
        self.title = Text(title, bold=True)
        sentence, stop, _ = description.partition(". ")
        self.description = Text(sentence + stop.strip(), faint=True, wrap=True, size="small")
        self.description.setAlignment(Qt.AlignmentFlag.AlignTop)
        picture.setMinimumSize(1, 1)
        for part in (picture, self.title, self.description):
            part.setParent(self)
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._frame = _Frame(self, self._theme)
        self.setAccessibleName(title)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def height_of_words(self, width: int, is_brief: bool) -> int:
        """Return the height of everything below the picture, in a card of this width."""
        sentence = 0 if is_brief else self.description.heightForWidth(width - 2 * MARGIN) + 2
        return self.title.sizeHint().height() + sentence + 2 * GAP

    def arrange(self, picture_height: int, is_brief: bool) -> None:
        """Place the picture and the words within the card's present size."""
        width, line = self.width() - 2 * MARGIN, self.title.sizeHint().height()
        self._picture.setGeometry(0, 0, self.width(), picture_height)
        self.title.setGeometry(MARGIN, picture_height + GAP, width, line)
        top = self.title.geometry().bottom() + 3
        self.description.setGeometry(MARGIN, top, width, self.height() - top)
        self.description.setVisible(not is_brief)
        self.setToolTip(tooltip(self.description.text()) if is_brief else "")
        self._frame.setGeometry(self.rect())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), self._theme.colour("paper"))

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Enter, QEvent.Type.Leave):
            self.update()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (_Key.Key_Left, _Key.Key_Right, _Key.Key_Up, _Key.Key_Down):
            event.ignore()  # the grid moves the focus
        else:
            super().keyPressEvent(event)


class ExperimentCard(Card):
    """A card that opens a bundled experiment. It plays the champion, which Watch opens."""

    def __init__(
        self, theme: Theme, starter: Starter, open_preset: Callable[[Path], object]
    ) -> None:
        picture = LoopingEpisode(theme)
        super().__init__(picture, starter.title, starter.description)
        self.starter, self.picture = starter, picture
        self.clicked.connect(lambda: open_preset(starter.path))
        self.watch = styled(QPushButton("Watch", self), "pill")
        self.watch.setAccessibleName(f"Watch the champion of {starter.title}")
        self.watch.setToolTip(tooltip("Open the champion that is playing here"))
        self.watch.clicked.connect(lambda: open_preset(starter.champion or starter.path))
        self.watch.setVisible(starter.champion is not None)

    def arrange(self, picture_height: int, is_brief: bool) -> None:
        super().arrange(picture_height, is_brief)
        size = self.watch.sizeHint()
        self.watch.setGeometry(self.width() - size.width() - GAP, GAP, size.width(), size.height())


class CardGrid(QWidget):
    """A card for each bundled world and one for selection, in the columns that suit the room."""

    def __init__(self, theme: Theme, open_preset: Callable[[Path], object]) -> None:
        super().__init__()
        self.experiments = [ExperimentCard(theme, each, open_preset) for each in starters()]
        self.hill = Hill(theme)
        idea = "See every brain of a generation at once: who survives, and who breeds."
        self.selection = Card(self.hill, "Selection at work", idea)
        self._cards = [*self.experiments, self.selection]
        for card in self._cards:
            card.setParent(self)
        self._unread = list(self.experiments)
        self._arranged_for, self._columns = (0, 0, 0), 1

    def arrange(self, width: int, height: int) -> None:
        """Choose the number of columns that makes the pictures largest, and place the cards.

        The descriptions are hidden if they would leave too little room for the pictures. If there
        is still too little, the grid grows taller than `height`.
        """
        line, count = self.fontMetrics().height(), len(self._cards)
        if self._arranged_for == (width, height, line):
            return
        self._arranged_for = (width, height, line)

        def sizes(columns: int, is_brief: bool) -> tuple[int, int, int]:
            """Return the height of a picture and of the words below it, and a card's width."""
            across = (width + GAP) // columns - GAP
            words = max(card.height_of_words(across, is_brief) for card in self._cards)
            room = (height + GAP) // ceil(count / columns) - GAP - words
            return min(room, int(_TALLEST_PICTURE * across)), words, across

        def area(columns: int, is_brief: bool) -> int:
            """Return how much of a picture a scene fills. Few are over twice as wide as tall."""
            picture, _, across = sizes(columns, is_brief)
            return picture * min(across, 2 * abs(picture))

        narrowest = max(card.title.sizeHint().width() for card in self._cards) + 2 * MARGIN
        choices = range(1, max((width + GAP) // (narrowest + GAP), 1) + 1)
        for is_brief in (False, True):
            self._columns = max(choices, key=partial(area, is_brief=is_brief))
            picture, words, across = sizes(self._columns, is_brief)
            if picture >= _LEAST_PICTURE * line:
                break
        picture = max(picture, 3 * line)
        for index, card in enumerate(self._cards):
            row, column = divmod(index, self._columns)
            left = round(column * (width + GAP) / self._columns)
            card.setGeometry(left, row * (picture + words + GAP), across, picture + words)
            card.arrange(picture, is_brief)
        self.setMinimumHeight(self._cards[-1].geometry().bottom() + 1)

    def advance(self, seconds: float) -> None:
        """Move the pictures on. Until all recordings are read, read one more at each frame."""
        for card in self.experiments:
            card.picture.advance(seconds)
        self.hill.advance()
        if self._unread and (champion := (card := self._unread.pop(0)).starter.champion):
            card.picture.play(read_recording(champion))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {
            _Key.Key_Left: -1,
            _Key.Key_Right: 1,
            _Key.Key_Up: -self._columns,
            _Key.Key_Down: self._columns,
        }
        focused = [index for index, card in enumerate(self._cards) if card.hasFocus()]
        if not focused or event.key() not in steps:
            event.ignore()
        elif 0 <= (wanted := focused[0] + steps[event.key()]) < len(self._cards):
            self._cards[wanted].setFocus(Qt.FocusReason.TabFocusReason)

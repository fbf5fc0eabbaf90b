"""The playback controls for an episode or a race."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from neurolab.engine.replay import Replay
from neurolab.gui.style import MARGIN, styled
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import Text, button, counter, row, slider
from neurolab.lab.time_cursor import SPEEDS, TimeCursor


class TimeBar(QWidget):
    """One row that plays a time cursor: a button, a slider, a clock, and a menu of speeds."""

    def __init__(self, theme: Theme, cursor: TimeCursor, *extras: QWidget) -> None:
        super().__init__()
        self._theme, self._cursor = theme, cursor
        self.play = styled(button("Play", "Play or pause", cursor.toggle), "quiet")
        self.slider = slider("Time", 100)
        self.slider.valueChanged.connect(cursor.seek)
        self.clock = Text(faint=True)
        self.clock.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.menu = QMenu(self)  # a panel may add entries after the speeds
        self._speeds = {
            speed: self.menu.addAction(f"{speed:g}× speed", partial(self._set_speed, speed))
            for speed in SPEEDS
        }
        for action in self._speeds.values():
            action.setCheckable(True)
        self.menu.addSeparator()
        self.more = styled(button("Playback speed", "Speed, and more", lambda: None), "quiet")
        self.more.setMenu(self.menu)
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        layout = row(self.play, self.slider, self.clock, *extras, self.more, grow=self.slider)
        layout.setContentsMargins(MARGIN, MARGIN // 3, MARGIN, MARGIN // 3)
        self.setLayout(layout)
        self._look: object = None

    def show_time(self, reading: str, longest_reading: str) -> None:
        """Follow the cursor. The clock keeps room for its longest reading, so nothing shifts."""
        cursor = self._cursor
        look = (cursor.playing, cursor.speed, self._theme.palette, self._theme.scale)
        if self._look != look:
            self._look = look
            self.play.setIconSize(QSize(18, 18) * self._theme.scale)
            self.play.setIcon(self._theme.icon("pause" if cursor.playing else "play"))
            self._set_speed(cursor.speed)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(cursor.last_frame)
            self.slider.setValue(cursor.frame)
        self.clock.setText(reading)
        widest = max(map(self.fontMetrics().horizontalAdvance, (reading, longest_reading)))
        # Unless its size is fixed, each new reading makes Qt lay the whole window out again.
        self.clock.setFixedSize(widest + MARGIN // 2, self.fontMetrics().height())

    def _set_speed(self, speed: float) -> None:
        self._cursor.speed = speed
        self.more.setText(f"{speed:g}×")
        for each, action in self._speeds.items():
            action.setChecked(each == speed)


class PlaybackBar(TimeBar):
    """Plays a replay, and chooses the start from which it is played."""

    def __init__(
        self,
        theme: Theme,
        cursor: TimeCursor,
        show_episode: Callable[[int], None],
        *extras: QWidget,
    ) -> None:
        episode = styled(counter("Episode"), "quiet")
        super().__init__(theme, cursor, episode, *extras)
        self.episode, self._extras = episode, extras
        episode.setPrefix("Episode ")
        episode.setAlignment(Qt.AlignmentFlag.AlignRight)
        episode.setToolTip("Which of the brain's episodes to play")
        episode.valueChanged.connect(lambda number: show_episode(number - 1))
        self._replay: Replay | None = None
        self._longest_reading = ""

    def refresh(self, replay: Replay | None) -> None:
        if replay is None:
            self.show_time("", "")
            return
        axis = replay.axis
        if replay is not self._replay:
            self._replay, last = replay, len(axis.values) - 1
            self._longest_reading = max(map(axis.reading, (0, max(last - 1, 0), last)), key=len)
            for control in (self.play, self.more, self.episode, *self._extras):
                control.setVisible(replay.agent.is_animated)
            with QSignalBlocker(self.episode):
                self.episode.setMaximum(len(replay.agent.episodes))
                self.episode.setValue(replay.agent.episode + 1)
        # Qt would keep room for the highest start, and leave a gap before the arrows.
        metrics = self.episode.fontMetrics()
        spare = len(str(self.episode.maximum())) - len(str(self.episode.value()))
        unused = metrics.horizontalAdvance("0") * max(spare, 0)
        self.episode.setFixedWidth(self.episode.sizeHint().width() - unused)
        self.show_time(axis.reading(self._cursor.frame), self._longest_reading)

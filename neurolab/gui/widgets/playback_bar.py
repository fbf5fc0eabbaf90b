"""The playback controls for an episode."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from neurolab.engine.replay import Replay
from neurolab.gui.theme import Theme
from neurolab.gui.widgets.basic import Text, button, counter, row, slider
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.time_cursor import SPEEDS, TimeCursor


class PlaybackBar(QWidget):
    """Play, seek, speed and episode controls for a time cursor."""

    def __init__(
        self,
        theme: Theme,
        cursor: TimeCursor,
        show_episode: Callable[[int], None],
        *extras: QWidget,
    ) -> None:
        super().__init__()
        self._theme, self._cursor, self._extras = theme, cursor, extras
        self.play = button("Play", "Play or pause the episode", cursor.toggle)
        self.play.setAutoRaise(True)
        self.slider = slider("Time", 100)
        self.slider.valueChanged.connect(cursor.seek)
        self.clock = Text()
        self.speed = ChoiceField({speed: f"{speed:g}×" for speed in SPEEDS}, "Playback speed")
        self.speed.show_value(cursor.speed)
        self.speed.edited.connect(lambda speed: setattr(cursor, "speed", speed))
        self.episode = counter("Episode")
        self.episode.setPrefix("Episode ")
        self.episode.valueChanged.connect(lambda number: show_episode(number - 1))
        self.setLayout(
            row(
                self.play,
                self.slider,
                self.clock,
                self.speed,
                self.episode,
                *extras,
                grow=self.slider,
            )
        )
        self._replay: Replay | None = None
        self._look: object = None

    def refresh(self, replay: Replay | None) -> None:
        cursor = self._cursor
        if self._look != (look := (cursor.playing, self._theme.palette)):
            self._look = look
            self.play.setIcon(self._theme.icon("pause" if cursor.playing else "play"))
        if replay is None:
            return
        with QSignalBlocker(self.episode), QSignalBlocker(self.slider):
            if replay is not self._replay:
                self._replay = replay
                for control in (self.play, self.speed, self.episode, *self._extras):
                    control.setVisible(replay.agent.is_animated)
                self.episode.setMaximum(len(replay.agent.episodes))
                self.episode.setValue(replay.agent.episode + 1)
                self.slider.setMaximum(cursor.last_frame)
            self.slider.setValue(cursor.frame)
        reading = replay.axis.reading(cursor.frame)
        self.clock.setText(reading)
        widths = map(self.fontMetrics().horizontalAdvance, ("time 000.0", reading))
        self.clock.setMinimumWidth(max(widths) + 2)  # so that the slider keeps its length

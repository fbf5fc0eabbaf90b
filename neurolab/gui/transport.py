"""Play, time, speed and episode."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from neurolab.engine.replay import Replay
from neurolab.gui.fields import ChoiceField
from neurolab.gui.theme import Theme
from neurolab.gui.widgets import Text, button, counter, row, slider
from neurolab.lab.player import SPEEDS, Player


class Transport(QWidget):
    def __init__(
        self, theme: Theme, player: Player, show_episode: Callable[[int], None], *extras: QWidget
    ) -> None:
        super().__init__()
        self._theme, self._player, self._extras = theme, player, extras
        self.play = button("Play", "Play or hold the episode", player.toggle)
        self.play.setAutoRaise(True)
        self.slider = slider("Time", 100)
        self.slider.valueChanged.connect(player.seek)
        self.clock = Text()
        self.clock.setMinimumWidth(self.fontMetrics().horizontalAdvance("step 0000"))
        self.speed = ChoiceField({speed: f"{speed:g}×" for speed in SPEEDS}, "Playback speed")
        self.speed.show_value(player.speed)
        self.speed.edited.connect(lambda speed: setattr(player, "speed", speed))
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
        player = self._player
        if self._look != (look := (player.playing, self._theme.palette)):
            self._look = look
            self.play.setIcon(self._theme.icon("pause" if player.playing else "play"))
        if replay is None:
            return
        with QSignalBlocker(self.episode), QSignalBlocker(self.slider):
            if replay is not self._replay:
                self._replay = replay
                for control in (self.play, self.speed, self.episode, *self._extras):
                    control.setVisible(replay.subject.is_animated)
                self.episode.setMaximum(len(replay.subject.episodes))
                self.episode.setValue(replay.subject.episode + 1)
                self.slider.setMaximum(player.last_frame)
            self.slider.setValue(player.frame)
        self.clock.setText(replay.axis.reading(player.frame))

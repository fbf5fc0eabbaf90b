"""The episode, animated."""

from PySide6.QtCore import QSignalBlocker

from neurolab.gui.fields import ChoiceField
from neurolab.gui.panels.base import Panel
from neurolab.gui.scene_editor import SceneEditor
from neurolab.gui.widgets import Text, button, column, counter, row, slider
from neurolab.lab.player import SPEEDS
from neurolab.lab.subject import Replay

_EDITING_HINT = ".  Click to add, drag to move, right-click to delete."


class WorldPanel(Panel):
    title = "World"

    def build(self) -> None:
        stage, player = self.lab.stage, self.lab.stage.player
        self.view = SceneEditor(self.theme)
        self.view.edited.connect(self._edit)
        self.play = button("Play", "Play or hold the episode (Space)", player.toggle)
        self.play.setAutoRaise(True)
        self.slider = slider("Time", 100)
        self.slider.valueChanged.connect(player.seek)
        self.clock = Text()
        self.clock.setMinimumWidth(self.fontMetrics().horizontalAdvance("step 00000"))
        self.speed = ChoiceField({speed: f"{speed:g}×" for speed in SPEEDS})
        self.speed.setAccessibleName("Playback speed")
        self.speed.show_value(player.speed)
        self.speed.edited.connect(lambda speed: setattr(player, "speed", speed))
        self.episode = counter("Episode")
        self.episode.setPrefix("Episode ")
        self.episode.valueChanged.connect(lambda number: stage.show_episode(number - 1))
        controls = row(
            self.play, self.slider, self.clock, self.speed, self.episode, grow=self.slider
        )
        self.setLayout(column(self.view, controls, grow=self.view))

    def refresh(self) -> None:
        player, replay = self.lab.stage.player, self.lab.stage.replay
        if self.is_stale("button", player.playing):
            self.play.setIcon(self.theme.icon("pause" if player.playing else "play"))
        if replay is None:
            return
        if self.is_stale("controls", replay):
            for control in (self.play, self.speed, self.episode):
                control.setVisible(replay.subject.is_animated)
            with QSignalBlocker(self.episode), QSignalBlocker(self.slider):
                self.episode.setMaximum(len(replay.subject.episodes))
                self.episode.setValue(replay.subject.episode + 1)
                self.slider.setMaximum(player.last_frame)
        if self.is_stale("picture", replay, player.frame):
            self._show_frame(replay, player.frame)

    def _show_frame(self, replay: Replay, frame: int) -> None:
        subject, track, world = replay.subject, replay.track, replay.subject.experiment.world
        scene, outcome = world.scene(track, frame, replay.ghosts), world.outcome(track.results)
        is_over = subject.is_animated and frame == len(track) - 1
        if subject.is_animated:
            detail = f"Episode {subject.episode + 1:,} of {len(subject.episodes):,}"
            detail += f": fitness {track.fitness:.4g}" if is_over else ""
        else:
            detail = outcome.text + (_EDITING_HINT if scene.handles is not None else "")
        self.view.present(scene, subject.label, detail, outcome if is_over else None)
        self.clock.setText(replay.axis.reading(frame))
        with QSignalBlocker(self.slider):
            self.slider.setValue(frame)

    def _edit(self, handle: int | None, place: tuple[float, float] | None) -> None:
        self.lab.attempt(self.lab.edit_point, handle, place)

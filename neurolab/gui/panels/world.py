"""The episode, animated, for the user to reach into."""

from neurolab.gui.panels.base import Panel
from neurolab.gui.scene_editor import SceneEditor
from neurolab.gui.transport import Transport
from neurolab.gui.widgets import button, column


class WorldPanel(Panel):
    title = "World"

    def build(self) -> None:
        stage = self.lab.stage
        self.view = SceneEditor(self.theme)
        self.view.grabbed.connect(lambda: stage.player.seek(stage.player.frame))
        self.view.edited.connect(lambda *edit: self.lab.attempt(self._edit, *edit))
        self.worst = button("Worst", "Play this brain's worst episode", stage.show_worst_episode)
        self.transport = Transport(self.theme, stage.player, stage.show_episode, self.worst)
        self.setLayout(column(self.view, self.transport, grow=self.view))

    def refresh(self) -> None:
        replay, frame = self.lab.stage.replay, self.lab.stage.player.frame
        self.transport.refresh(replay)
        if replay and self.is_stale("picture", replay, frame):
            self.view.show_replay(replay, frame, replay.subject.label)

    def _edit(self, handle: int | None, place: tuple[float, float] | None) -> None:
        subject = self.lab.stage.subject
        if subject and not subject.is_animated:
            self.lab.edit_point(handle, place)
        elif place:
            self.lab.stage.poke(handle, *place)

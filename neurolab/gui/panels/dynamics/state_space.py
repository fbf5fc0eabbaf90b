"""The State space panel, which plots the neurons' trajectory and the current attractors."""

import numpy as np
from PySide6.QtCore import QPointF

from neurolab.analysis.attractors import PhasePortrait
from neurolab.analysis.brain_dynamics import NO_DYNAMICS
from neurolab.core.trajectory import Trajectory
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Replay
from neurolab.figures.dynamics.state_space import Moment, StateSpace, StateSpaceView
from neurolab.figures.exports.dynamics import StateSpaceOptions
from neurolab.figures.state_scenes import first_colouring
from neurolab.gui.panels.base import Panel, ViewControls
from neurolab.gui.views.plot_view import PlotView
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.arranging import ChartFrame, ControlRow
from neurolab.gui.widgets.basic import Text, column, tooltip
from neurolab.gui.widgets.fields import ChoiceField, SwitchField
from neurolab.worlds.capabilities import Supervised, Task

_SPACES = {"components": "Principal components", "neurons": "Neurons", "actuators": "Actuators"}
_GRIP = 7  # pixels


class StateSpacePanel(Panel):
    """Shows the brain's state space in two or three dimensions."""

    title = "State space"
    about = "the path of the neurons' activity"
    export_kinds = ("state-space",)
    needs_episode = True

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return not Supervised.of(experiment.world)

    def build(self) -> None:
        self.space = ChoiceField(_SPACES, "Axes")
        self.neurons = [
            ChoiceField({}, f"{ordinal} axis") for ordinal in ("First", "Second", "Third")
        ]
        self.colouring = ChoiceField(
            {name: f"By {name}" for name in ("time", "thrust", "behaviour")}, "Colour"
        )
        self.in_3d, self.overlay = SwitchField("3D"), SwitchField("Many episodes")
        self.flow, self.basins = SwitchField("Flow"), SwitchField("Basins")
        self.flow.setToolTip(tooltip("Which way the state moves, and where each neuron is still"))
        self.basins.setToolTip(tooltip("Colour each place by the resting point that it leads to"))
        self.space.setToolTip(
            tooltip("Principal components are the mixes of neurons that vary most")
        )
        self.flow.show_value(True)
        self.view, self.legend = PlotView(self.theme, "State space"), Legend(self.theme)
        self.view.clicked.connect(self._click)
        self.view.dragged.connect(self._turn)
        self.view.most_stretch = 1.6
        self.legend.setProperty("type_size", "small")
        self.footnote = Text(faint=True, wrap=True, elastic=True, size="small")
        self.yaw, self.pitch = 0.6, 0.4
        self.picture: StateSpace | None = None
        layers = (self.in_3d, self.overlay, self.flow, self.basins)
        controls = ControlRow(self.space, *self.neurons, self.colouring, *layers)
        self._frame = ChartFrame([controls], self.view, [self.legend, self.footnote])
        self.setLayout(column(self._frame))

    def refresh(self) -> None:
        replay, analysis = self.lab.playback.replay, self.lab.analysis
        if replay is None:
            return
        view, others = self._chosen_view(replay), self._other_episodes()
        if self.is_stale("picture", replay, view, id(others)) or self.picture is None:
            self.picture, self._others = StateSpace(replay, view, others or ()), others
            self._enable_choices(self.picture)
        picture, pair = self.picture, self.picture.pair
        basins = analysis.basins(pair) if pair and view.has_basins else None
        if self.is_stale("still", picture, id(basins)):
            self._basins = basins  # keep a reference, so that no other object can reuse the id
            self.view.present(picture.still_scene(basins))
        field = analysis.field(pair) if pair and view.has_flow else None
        portrait, releases = analysis.portrait(), analysis.releases()
        frame = self.lab.playback.cursor.frame
        if self.is_stale("moving", picture, portrait, field, id(releases), frame):
            self.view.show_moving(picture.moving_shapes(Moment(frame, portrait, field, releases)))
            footnote = self._footnote(picture, portrait)
            self.footnote.setText(f"{analysis.weights_note} {footnote}".strip())
        self._show_key(picture, portrait)

    def view_controls(self) -> ViewControls:
        axes = {f"axis {number}": field for number, field in enumerate(self.neurons, 1)}
        layers = {"3d": self.in_3d, "many": self.overlay, "flow": self.flow, "basins": self.basins}
        return {"space": self.space, "colouring": self.colouring, **axes, **layers}

    def export_choices(self) -> dict[str, object]:
        if (replay := self.lab.playback.replay) is None:
            return {}
        view, others = self._chosen_view(replay), self._other_episodes() or ()
        return {"state-space": StateSpaceOptions(view, others, self.lab.analysis.releases())}

    def _other_episodes(self) -> list[Trajectory] | None:
        return self.lab.analysis.other_episodes() if self.overlay.isChecked() else None

    def _chosen_view(self, replay: Replay) -> StateSpaceView:
        labels = replay.agent.experiment.network.wiring.labels
        if self.is_stale("choices", labels, survives_restyle=True):
            self._offer(labels)
            self.colouring.show_value(first_colouring(replay.agent.experiment.world))
        return StateSpaceView(
            self.space.currentData(),
            tuple(field.currentData() for field in self.neurons),
            self.in_3d.isChecked(),
            self.yaw,
            self.pitch,
            self.colouring.currentData(),
            self.flow.isChecked(),
            self.basins.isChecked(),
        )

    def _offer(self, labels: tuple[str, ...]) -> None:
        for axis, field in enumerate(self.neurons):
            field.offer(dict(enumerate(labels)))
            field.show_value(min(axis, len(labels) - 1))
        self.space.show_value("neurons" if len(labels) <= 3 else "components")
        self.in_3d.show_value(
            len(labels) == 3 and Task.of(self.lab.document.experiment.world) is None
        )

    def _enable_choices(self, picture: StateSpace) -> None:
        has_choice = self.neurons[0].count() > 1
        self.space.setVisible(has_choice)
        self.in_3d.setVisible(has_choice)
        for axis, field in enumerate(self.neurons):
            is_used = picture.view.space == "neurons" and (axis < 2 or picture.has_depth)
            field.setVisible(has_choice and is_used)
        for switch in (self.flow, self.basins):
            switch.setVisible(picture.pair is not None)

    def _show_key(self, picture: StateSpace, portrait: PhasePortrait | None) -> None:
        assert self.view.scene
        key = self.view.scene.key + picture.moving_key(portrait)
        if self.is_stale("key", key):
            self.legend.show_entries(key)
        if self.is_stale("room for the key", picture.view):
            self._frame.free_room()

    def _footnote(self, picture: StateSpace, portrait: PhasePortrait | None) -> str:
        if self.lab.analysis.dynamics is None:
            return NO_DYNAMICS
        if picture.has_depth:
            return "Drag to turn it. Click the path to go to that moment."
        is_slice = portrait and picture.pair and portrait.system.size > 2
        if is_slice and (picture.view.has_flow or picture.view.has_basins):
            return "For flow and basins, other neurons stay as they are now."
        return "Click the path to go there, or elsewhere to start from there."

    def _click(self, point: QPointF) -> None:
        picture, cursor = self.picture, self.lab.playback.cursor
        if picture is None:
            return
        distances = np.hypot(*(self.view.to_pixels(picture.path) - (point.x(), point.y())).T)
        if distances.min() <= _GRIP:
            cursor.seek(int(distances.argmin()))
        elif not picture.has_depth and picture.replay is self.lab.playback.replay:
            cursor.seek(cursor.frame)
            now = picture.replay.system_outputs[cursor.frame]
            self.lab.analysis.release(picture.projection.moved_to(now, self.view.to_world(point)))

    def _turn(self, moved: QPointF) -> None:
        if self.in_3d.isChecked():
            self.yaw += moved.x() / 100
            self.pitch = min(max(self.pitch + moved.y() / 100, -1.5), 1.5)

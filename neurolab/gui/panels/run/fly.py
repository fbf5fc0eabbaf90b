"""The Fly panel, in which the user controls a world by keyboard."""

import math
from dataclasses import replace

import numpy as np

from neurolab.core.rounding import rounded
from neurolab.core.shapes import Scene
from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.run.keyboard_panel import KeyboardPanel
from neurolab.gui.style import GAP
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import Text, button, padded, row
from neurolab.lab.manual_control import ManualControl
from neurolab.worlds.capabilities import Flyable

_LAG_KEPT = 0.92  # the share of the camera's lag that remains after each frame


class FlyPanel(KeyboardPanel):
    """Lets the user fly by keyboard, beside a brain that has the same start."""

    title = "Fly"
    about = "you against the brain"

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Flyable.of(experiment.world) is not None and not experiment.has_rivals

    def build(self) -> None:
        self.take_keys_for(ManualControl(self.lab))
        self._camera_lag = np.zeros(4)  # the shown view minus the view that the world asks for
        # A player must never be shown an earlier moment, however long the present one takes.
        self.views = [SceneView(self.theme, seconds_for_a_scene=math.inf) for _ in range(2)]
        self.advice, self.tally = Text(wrap=True, elastic=True), Text(bold=True)
        self.again = button("Same start", "Try this start again", lambda: self.prepare(0))
        self.another = button(
            "Next start", "Another start (Space, after a flight)", lambda: self.prepare(1)
        )
        sides = row(*self.views, grow=self.views[0], margin=0)
        sides.setStretch(1, 1)
        sides.setSpacing(GAP)
        self.tally.setContentsMargins(GAP, 0, GAP, 0)
        controls = (self.tally, self.speed, self.again, self.another)
        layout = padded(sides, row(self.advice, *controls, grow=self.advice, margin=0))
        layout.setStretch(0, 1)
        self.setLayout(layout)

    def why_empty(self) -> str:
        if not Flyable.of(self.lab.document.experiment.world):
            return "This world has no keyboard controls. The lander has."
        if self.lab.document.experiment.has_rivals:
            return "This world is a game. To take part in it, open the Play panel."
        return super().why_empty()

    def refresh(self) -> None:
        control, lab = self.control, self.lab
        has_champion = bool(lab.run.champion)
        if lab.is_ready and self.is_stale(
            "experiment", lab.document.preset, has_champion, survives_restyle=True
        ):
            control.leave()
            lab.attempt(control.prepare, self._episode)
        self.advance()
        self.again.setEnabled(control.yours is not None)
        self.another.setEnabled(control.yours is not None)
        self.advice.setText(self._advice())
        self.tally.setText("You {}, the brain {}".format(*control.wins))
        self.tally.setVisible(control.rival is not None)
        self.views[1].setVisible(control.rival is not None)
        if self.is_stale("views", control.yours, control.rival, control.cursor.frame):
            before = self.views[0].scene
            for view, replay in zip(self.views, (control.yours, control.rival), strict=True):
                view.show_replay(replay, control.cursor.frame, replay.agent.label if replay else "")
                view.hint = ""
            self._glide_from(before)

    def _glide_from(self, before: Scene | None) -> None:
        """Move the camera gradually when a key press would make it jump.

        A world may fit its view to the whole episode, and each key press changes how the episode
        continues.
        """
        view, control = self.views[0], self.control
        is_new = self.is_stale("flight", control.yours, survives_restyle=True)
        if not (before and view.scene) or view.scene.axes:
            return
        if is_new:
            self._camera_lag = np.subtract(before.view, view.scene.view) * control.cursor.playing
        self._camera_lag *= _LAG_KEPT
        view.scene = replace(view.scene, view=tuple(view.scene.view + self._camera_lag))

    def _advice(self) -> str:
        control = self.control
        if control.yours and control.is_over:
            yours = rounded(control.yours.trajectory.fitness)
            if not control.rival:
                return f"Fitness: {yours}. Space gives another start. Evolve to get a rival."
            theirs = rounded(control.rival.trajectory.fitness)
            return f"Fitness: you {yours}, the brain {theirs}. Space gives another start."
        return self.keys_advice()

"""The Fly panel, in which the user controls a world by keyboard."""

import time
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent

from neurolab.core.rounding import rounded
from neurolab.core.shapes import Scene
from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.base import Panel
from neurolab.gui.style import GAP
from neurolab.gui.views.scene_view import SceneView
from neurolab.gui.widgets.basic import Text, button, padded, row
from neurolab.gui.widgets.fields import ChoiceField
from neurolab.lab.manual_control import ManualControl
from neurolab.worlds.capabilities import Flyable

Key = Qt.Key
_KEYS = {
    **dict.fromkeys((Key.Key_Up, Key.Key_W), "up"),
    **dict.fromkeys((Key.Key_Down, Key.Key_S), "down"),
    **dict.fromkeys((Key.Key_Left, Key.Key_A), "left"),
    **dict.fromkeys((Key.Key_Right, Key.Key_D), "right"),
    **{Key(Key.Key_0 + digit): str(digit) for digit in range(1, 10)},
}
_GO = (Key.Key_Space, Key.Key_Return, Key.Key_Enter)
_LAG_KEPT = 0.92  # the share of the camera's lag that remains after each frame


class FlyPanel(Panel):
    """Lets the user fly by keyboard, beside a brain that has the same start."""

    title = "Fly"
    about = "you against the brain"

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Flyable.of(experiment.world) is not None

    def build(self) -> None:
        self.control, self._episode, self._last_tick = ManualControl(self.lab), 0, 0.0
        self._camera_lag = np.zeros(4)  # the shown view minus the view that the world asks for
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.views = [SceneView(self.theme) for _ in range(2)]
        self.advice, self.tally = Text(wrap=True, elastic=True), Text(bold=True)
        self.again = button("Same start", "Try this start again", lambda: self._prepare(0))
        self.another = button(
            "Next start", "Another start (Space, after a flight)", lambda: self._prepare(1)
        )
        self.speed = ChoiceField(
            {speed: f"{speed:g}× speed" for speed in (0.25, 0.5, 1.0)}, "Speed"
        )
        self.speed.show_value(self.control.cursor.speed)
        self.speed.edited.connect(self._set_speed)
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
        if self.lab.consent.withheld:
            return "To fly this world, first agree to run its code in the Code panel."
        return ""

    def next_step(self) -> str:
        return "" if self.lab.consent.withheld else "Choose an Experiment"

    def refresh(self) -> None:
        control, lab, now = self.control, self.lab, time.monotonic()
        has_champion = bool(lab.run.champion)
        if lab.is_ready and self.is_stale(
            "experiment", lab.document.preset, has_champion, survives_restyle=True
        ):
            control.leave()
            lab.attempt(control.prepare, self._episode)
        lab.attempt(control.tick, min(now - self._last_tick, 0.1))
        self._last_tick = now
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

    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and _is_mine(event)
        ):
            event.accept()  # keep these keys from triggering the window's shortcuts
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        control = self.control
        if not _is_mine(event) or self.why_empty():
            super().keyPressEvent(event)
        elif event.isAutoRepeat():
            return
        elif event.key() in _GO and control.is_over:
            self._prepare(1)
        elif event.key() in _GO:
            control.cursor.playing = not control.cursor.playing
        else:
            control.keys.add(_KEYS[Key(event.key())])
            if not control.is_over:
                control.cursor.playing = True

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and event.key() in _KEYS:
            self.control.keys.discard(_KEYS[Key(event.key())])

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.control.keys.clear()
        self.control.cursor.playing = False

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

    def _set_speed(self, speed: float) -> None:
        self.control.cursor.speed = speed
        self.setFocus()

    def _prepare(self, onward: int) -> None:
        self._episode += onward
        self.lab.attempt(self.control.prepare, self._episode)
        self.setFocus()

    def _advice(self) -> str:
        control = self.control
        if not control.yours:
            return ""
        if control.is_over:
            yours = rounded(control.yours.trajectory.fitness)
            if not control.rival:
                return f"Fitness: {yours}. Space gives another start. Evolve to get a rival."
            theirs = rounded(control.rival.trajectory.fitness)
            return f"Fitness: you {yours}, the brain {theirs}. Space gives another start."
        hint = Flyable.require(control.yours.agent.experiment.world).keyboard_controls.hint
        if control.cursor.playing:
            return hint
        if self.hasFocus():
            return f"{hint} Press any of them to begin."
        return f"{hint} Click here first."


def _is_mine(event: QKeyEvent) -> bool:
    is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    return is_plain and (event.key() in _KEYS or event.key() in _GO)

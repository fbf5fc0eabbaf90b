"""The base of the panels in which the user controls a world by keyboard."""

import time

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent

from neurolab.gui.panels.base import Panel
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
_LONGEST_FRAME = 0.1  # seconds; the game waits for a window that stalls


class KeyboardPanel(Panel):
    """Passes the keys that are held to a `ManualControl`. Space pauses, or starts again."""

    def take_keys_for(self, control: ManualControl) -> None:
        """Set the panel up, and make its `speed` control. Call this from `build`."""
        self.control, self._episode, self._last_tick = control, 0, 0.0
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        speeds = {speed: f"{speed:g}× speed" for speed in (0.25, 0.5, 1.0)}
        self.speed = ChoiceField(speeds, "Speed")
        self.speed.show_value(control.cursor.speed)
        self.speed.edited.connect(self._set_speed)

    def why_empty(self) -> str:
        if self.lab.consent.withheld:
            return "To control this world, first agree to run its code in the Code panel."
        return ""

    def next_step(self) -> str:
        return "" if self.lab.consent.withheld else "Choose an Experiment"

    def advance(self) -> None:
        """Move the episode on by the time since the last call."""
        now = time.monotonic()
        self.lab.attempt(self.control.tick, min(now - self._last_tick, _LONGEST_FRAME))
        self._last_tick = now

    def prepare(self, onward: int) -> None:
        """Set up the same start again, or with 1 the next."""
        self._episode += onward
        self.lab.attempt(self.control.prepare, self._episode)
        self.setFocus()

    def keys_advice(self) -> str:
        """Return a sentence that says what the keys do, and how to begin."""
        if not (yours := self.control.yours):
            return ""
        hint = Flyable.require(yours.agent.experiment.world).keyboard_controls.hint
        if self.control.cursor.playing:
            return hint
        if self.hasFocus():
            return f"{hint} Press any of them to begin."
        return f"{hint} Click here first."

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
            self.prepare(1)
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

    def _set_speed(self, speed: float) -> None:
        self.control.cursor.speed = speed
        self.setFocus()


def _is_mine(event: QKeyEvent) -> bool:
    is_plain = not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
    return is_plain and (event.key() in _KEYS or event.key() in _GO)

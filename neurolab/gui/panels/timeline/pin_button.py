"""A pin as the timeline shows it: a lettered disc that can be clicked, named and removed."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu, QWidget

from neurolab.gui.dialogs.choices import ask_text
from neurolab.gui.style import small_font
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE
from neurolab.gui.widgets.basic import tooltip
from neurolab.gui.widgets.pin_disc import draw_pin_disc
from neurolab.lab.lab import Lab
from neurolab.lab.pins import Pin

_HINT = "Click to show it, double-click to name it, or right-click to remove it."
_NAME_PADDING = 8  # pixels


def ask_to_rename(window: QWidget, lab: Lab, pin: Pin) -> None:
    if name := ask_text(window, f"Name of pin {pin.letter}", pin.name):
        lab.pins.rename(pin, name)


class PinButton(QAbstractButton):
    """Shows one pin's letter, and its name if there is room. `compare` opens the comparison."""

    def __init__(self, lab: Lab, theme: Theme, pin: Pin, compare: Callable[[], object]) -> None:
        super().__init__()
        self._lab, self._theme, self._compare = lab, theme, compare
        self._name_side: Literal["before", "after"] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(f"Pin {pin.letter}")
        self.clicked.connect(self._show_brain)
        self.present(pin)

    @property
    def diameter(self) -> int:
        return _small_metrics().height() + round(6 * self._theme.scale)

    @property
    def name_width(self) -> int:
        return _small_metrics().horizontalAdvance(self.pin.name) + _NAME_PADDING

    @property
    def shown_name(self) -> str:
        return self.pin.name if self._name_side else ""

    def present(self, pin: Pin) -> None:
        self.pin = pin
        self.setAccessibleDescription(pin.name)
        place = f", generation {pin.generation:,}" if pin.given_name and pin.generation else ""
        self.setToolTip(tooltip(f"{pin.name}{place}\n{_HINT}"))
        self.show_name(None, 0)

    def show_name(self, side: Literal["before", "after"] | None, width: int) -> None:
        """Show the name in this many pixels on one side of the disc, or show only the disc."""
        self._name_side = side if width else None
        self.setFixedSize(self.diameter + (width if side else 0), self.diameter)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour, side = self._theme.colour, self.height()
        is_before = self._name_side == "before"
        disc = QRectF(self.width() - side if is_before else 0, 0, side, side)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(small_font(QApplication.font()))
            if self._name_side:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(colour("paper", 0.75))
                painter.drawRoundedRect(self.rect(), side / 2, side / 2)
                painter.setPen(colour("text"))
                words = QRectF(2 if is_before else side - 2, 0, self.width() - side, side)
                painter.drawText(words, CENTRE, self.pin.name)
            painter.setPen(QPen(colour("text" if self.hasFocus() else "paper"), 1.5))
            disc.adjust(1, 1, -1, -1)
            draw_pin_disc(painter, self._theme, disc, self.pin.letter, self.pin.ink)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._rename()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._remove()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._rename()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Show", self._show_brain)
        menu.addAction("Compare", self._compare)
        menu.addAction("Rename…", self._rename)
        menu.addAction("Remove", self._remove)
        menu.popup(event.globalPos())

    def _show_brain(self) -> None:
        if not self._lab.why_nothing_runs:
            self._lab.attempt(self._lab.timeline.show_pin, self.pin)

    def _rename(self) -> None:
        ask_to_rename(self.window(), self._lab, self.pin)

    def _remove(self) -> None:
        self._lab.pins.remove(self.pin)


def _small_metrics() -> QFontMetrics:
    return QFontMetrics(small_font(QApplication.font()))

"""Projector mode: full screen, large type, thick lines and few controls."""

from PySide6.QtCore import QByteArray, QObject, Signal
from PySide6.QtWidgets import QMainWindow

from neurolab.gui.shell.docks import Docks
from neurolab.gui.theme import Theme
from neurolab.lab.lessons.player import LessonPlayer


class Projector(QObject):
    """Turns projector mode on and off, and restores the window afterwards."""

    toggled = Signal(bool)

    def __init__(
        self, window: QMainWindow, theme: Theme, docks: Docks, lesson_player: LessonPlayer
    ) -> None:
        super().__init__(window)
        self._window, self._theme, self._docks = window, theme, docks
        self._lesson_player = lesson_player
        self._before: tuple[QByteArray, QByteArray] | None = None
        self._layout_before: str | None = None  # None if a lesson had arranged the panels

    @property
    def is_on(self) -> bool:
        return self._before is not None

    def toggle(self) -> None:
        if self.is_on:
            self.leave()
        else:
            self._enter()

    def leave(self) -> None:
        if self._before is None:
            return
        geometry, arrangement = self._before
        self._before = None
        self._window.menuBar().show()
        self.toggled.emit(False)
        self._theme.set_scale(1.0)
        self._window.showNormal()
        self._window.restoreGeometry(geometry)
        self._docks.is_projected = False
        if self._layout_before == self._docks.layout and not self._lesson_player.panels:
            self._window.restoreState(arrangement)
        else:
            self._arrange_panels()

    def _enter(self) -> None:
        window = self._window
        self._before = (window.saveGeometry(), window.saveState())
        self._layout_before = None if self._lesson_player.lesson else self._docks.layout
        window.menuBar().hide()
        self.toggled.emit(True)
        # Scale with the screen's height, so that the same amount fits on any projector.
        self._theme.set_scale(max(window.screen().size().height() / 560, 1.3))
        window.showFullScreen()
        self._docks.is_projected = True
        self._arrange_panels()

    def _arrange_panels(self) -> None:
        if self._lesson_player.panels:
            self._docks.show_only(self._lesson_player.panels)
        else:
            self._docks.reset()

"""Projector mode: full screen, large type, thick lines and few controls."""

from PySide6.QtCore import QByteArray, QObject, Signal
from PySide6.QtWidgets import QMainWindow

from neurolab.gui.shell.docks import Docks
from neurolab.gui.theme import Theme


class Projector(QObject):
    """Turns projector mode on and off, and restores the window afterwards."""

    toggled = Signal(bool)

    def __init__(self, window: QMainWindow, theme: Theme, docks: Docks) -> None:
        super().__init__(window)
        self._window, self._theme, self._docks = window, theme, docks
        self._geometry_before: QByteArray | None = None

    @property
    def is_on(self) -> bool:
        return self._geometry_before is not None

    def toggle(self) -> None:
        if self.is_on:
            self.leave()
        else:
            self._enter()

    def leave(self) -> None:
        if self._geometry_before is None:
            return
        geometry, self._geometry_before = self._geometry_before, None
        self._window.menuBar().show()
        self.toggled.emit(False)
        self._theme.set_scale(1.0)
        self._window.showNormal()
        self._window.restoreGeometry(geometry)
        self._docks.set_projected(False)

    def _enter(self) -> None:
        window = self._window
        self._geometry_before = window.saveGeometry()
        window.menuBar().hide()
        self.toggled.emit(True)
        # Scale with the screen's height, so that the same amount fits on any projector.
        self._theme.set_scale(max(window.screen().size().height() / 560, 1.3))
        window.showFullScreen()
        self._docks.set_projected(True)

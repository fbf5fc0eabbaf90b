"""The QApplication, which receives macOS's requests to open files."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    """A QApplication that emits `file_opened` when macOS asks it to open a file.

    Finder sends a double-clicked file as an event, where other desktops pass an argument.
    """

    file_opened = Signal(object)  # a Path

    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments)
        # macOS also sends each word of Python's command line as a file to open, including the
        # launcher's own path. Those events are ignored.
        self._echoes = {os.path.abspath(word) for word in sys.orig_argv[1:]}

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent) or not event.file():
            return super().event(event)
        path = os.path.abspath(event.file())
        if path in self._echoes:
            self._echoes.remove(path)
        else:
            self.file_opened.emit(Path(path))
        return True

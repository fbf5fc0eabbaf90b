"""A real window, away from the user's own files. It needs a screen, or `xvfb-run`."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import pairwise

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from neurolab.gui.app import create_application
from neurolab.gui.window import MainWindow
from neurolab.jit.kernels import all_kernels


@contextmanager
def open_window(width: int = 1366, height: int = 740) -> Iterator[MainWindow]:
    with tempfile.TemporaryDirectory() as home:
        os.environ["NEUROLAB_HOME"] = home
        for kernel in all_kernels():
            _ = kernel.compiled
        application = QApplication.instance() or create_application()
        window = MainWindow()
        window.resize(width, height)
        window.show()
        spin(0.5)
        try:
            yield window
        finally:
            window.close()
            application.processEvents()


def spin(seconds: float) -> None:
    """Run the event loop as the application does, with the GIL released while it is idle."""
    loop = QEventLoop()
    QTimer.singleShot(int(seconds * 1000), loop.quit)
    loop.exec()


def spin_until(condition: Callable[[], object], patience: float = 120) -> float:
    """The seconds that it took."""
    began = time.perf_counter()
    while not condition():
        assert time.perf_counter() < began + patience, "timed out"
        spin(0.004)
    return time.perf_counter() - began


def frame_gaps(window: MainWindow, seconds: float) -> list[float]:
    """The time from each frame to the next. Painting delays the next frame, so it counts."""
    times: list[float] = []
    connection = window.frames.timeout.connect(lambda: times.append(time.perf_counter()))
    spin(seconds)
    window.frames.disconnect(connection)
    return [later - earlier for earlier, later in pairwise(times)]

"""Starting and ending the application."""

import ctypes
import gc
import platform
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from neurolab.core.identity import DESKTOP_FILE_NAME, WINDOWS_APPLICATION_ID
from neurolab.gui.application import Application
from neurolab.gui.window import MainWindow

_M_ARENA_MAX = -8  # the number of this parameter in glibc's malloc.h


def create_application() -> Application:
    # Without these two names, docks and task bars show the window as Python's. Qt reads the
    # second as it starts.
    if sys.platform == "win32":
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(WINDOWS_APPLICATION_ID)
    Application.setDesktopFileName(DESKTOP_FILE_NAME)
    application = Application(["neurolab"])
    application.setApplicationName("neurolab")
    # The evolving thread needs the GIL between kernels, and by default would wait 5 ms for it.
    # Windows rounds the wait down to whole milliseconds, so a shorter one would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)
    _collect_on_this_thread(application)
    if platform.libc_ver()[0] == "glibc":
        _hand_back_free_memory(application)
    return application


def run(path: Path | None) -> int:
    # A window that is half built cannot be closed, so an early Ctrl+C waits until it is whole.
    early_interrupts: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: early_interrupts.append(number))
    application = create_application()
    window = MainWindow()
    sys.excepthook = lambda kind, error, trace: window.lab.problems.add_once(error)
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window.close))
    application.file_opened.connect(window.documents.open)
    window.show()
    if early_interrupts:
        QTimer.singleShot(0, window.close)
    elif path:
        window.documents.open(path)
    else:
        window.welcome.appear()
    return application.exec()


def _collect_on_this_thread(application: QApplication) -> None:
    """Run garbage collection from a timer on the GUI thread, and on no other thread.

    A collection that starts in a worker thread destroys Qt objects there, which crashes.
    """
    gc.disable()
    gc.freeze()  # modules are never freed, and scanning them would stall the window

    def collect() -> None:
        young, middle, old = gc.get_count()
        if young <= 700:  # these are Python's own thresholds
            return
        if middle < 10:
            gc.collect(0)
        elif old < 10:
            gc.collect(1)
        else:
            gc.collect(2)

    timer = QTimer(application, interval=500)
    timer.timeout.connect(collect)
    timer.start()


def _hand_back_free_memory(application: QApplication) -> None:
    """Make glibc's threads share their memory, and return what is free every ten seconds.

    By default glibc gives each thread an arena of its own, and keeps what was freed at the end
    of each. The window's many background threads then hold hundreds of unused megabytes.
    """
    glibc = ctypes.CDLL(None)
    glibc.mallopt(_M_ARENA_MAX, 2)
    timer = QTimer(application, interval=10_000)
    timer.timeout.connect(lambda: glibc.malloc_trim(0))
    timer.start()

"""Waiting for slow work on the disk while the window goes on drawing."""

from collections.abc import Callable
from contextlib import closing

from PySide6.QtCore import QEventLoop, Qt
from PySide6.QtWidgets import QApplication

from neurolab.lab.jobs import BackgroundJob

_SECONDS_BETWEEN_FRAMES = 0.03


def wait_for(work: Callable[[], None]) -> None:
    """Do `work` in the background, and return when it is done. Clicks and keys wait until then."""
    QApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
    try:
        with closing(BackgroundJob[None]("waiting")) as job:
            job.start(lambda cancel: work())
            job.take(_SECONDS_BETWEEN_FRAMES)
            while job.busy:
                QApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
                job.take(_SECONDS_BETWEEN_FRAMES)
    finally:
        QApplication.restoreOverrideCursor()

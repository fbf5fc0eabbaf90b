"""A control for starting, watching and stopping a background job."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QProgressBar, QPushButton, QWidget

from neurolab.gui.widgets.basic import row, tooltip
from neurolab.lab.jobs import ProgressJob
from neurolab.lab.lab import Lab


class JobBar(QWidget):
    """A button that starts or stops a background job, beside a progress bar.

    The panel that owns the bar must call `refresh` at every frame.
    """

    def __init__(
        self, lab: Lab, job: ProgressJob[Any], verb: str, tip: str, start: Callable[[], None]
    ) -> None:
        super().__init__()
        self._job, self._verb = job, verb
        self.button, self.progress = QPushButton(verb), QProgressBar()
        self.button.setToolTip(tooltip(tip))
        self.button.clicked.connect(lambda: lab.attempt(job.cancel if job.busy else start))
        self.progress.setAccessibleName(f"Progress of {verb}")
        self.progress.hide()
        self.setLayout(row(self.button, self.progress, margin=0))

    def refresh(self) -> None:
        self.button.setText("Stop" if self._job.busy else self._verb)
        self.progress.setVisible(self._job.busy)
        done, total = self._job.progress
        self.progress.setMaximum(total)
        self.progress.setValue(done)

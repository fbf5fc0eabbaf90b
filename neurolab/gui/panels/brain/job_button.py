"""A control for starting, watching and stopping a background job."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QPushButton

from neurolab.gui.style import styled
from neurolab.gui.widgets.basic import tooltip
from neurolab.lab.jobs import ProgressJob
from neurolab.lab.lab import Lab


class JobButton(QPushButton):
    """A button that starts a background job, shows its progress, and can stop it.

    The panel that owns the button must call `refresh` at every frame.
    """

    def __init__(
        self, lab: Lab, job: ProgressJob[Any], verb: str, tip: str, start: Callable[[], None]
    ) -> None:
        super().__init__(verb)
        self._job, self._verb = job, verb
        styled(self, "accented").setToolTip(tooltip(tip))
        self.clicked.connect(lambda: lab.attempt(job.cancel if job.busy else start))

    def refresh(self) -> None:
        self.setText(stop_text(self._job.progress if self._job.busy else None) or self._verb)


def stop_text(progress: tuple[int, int] | None) -> str:
    """Return the text of a button that stops a job, or "" if the job is not running."""
    return f"Stop ({progress[0] / max(progress[1], 1):.0%})" if progress else ""

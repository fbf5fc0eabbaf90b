"""The background thread that runs evolution."""

from PySide6.QtCore import QObject, QThread

from neurolab.lab.runner import Runner


class EvolutionThread(QThread):
    """A thread that runs the `Runner`'s loop."""

    def __init__(self, parent: QObject, runner: Runner) -> None:
        super().__init__(parent)
        self._runner = runner

    def run(self) -> None:
        self._runner.serve()

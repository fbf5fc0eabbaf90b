"""The thread that evolves, and the process that compiles."""

import sys

from PySide6.QtCore import QObject, QProcess, QThread, Signal

from neurolab.core import kernels
from neurolab.lab.runner import Runner


class EvolutionThread(QThread):
    def __init__(self, parent: QObject, runner: Runner) -> None:
        super().__init__(parent)
        self._runner = runner

    def run(self) -> None:
        self._runner.serve()


class Compiler(QProcess):
    """Fills the kernel cache. In a thread, compiling would hold the GIL and stall the window."""

    progressed = Signal(int, int)
    done = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.readyReadStandardOutput.connect(self._read_progress)
        # If the process fails, kernels compile in this one when first used, and say what is wrong.
        self.finished.connect(self.done)
        self.errorOccurred.connect(self.done)

    def begin(self) -> None:
        if kernels.all_compiled():
            self.done.emit()
        else:
            # -P: a user's working folder must not supply modules.
            self.start(sys.executable, ["-P", "-m", "neurolab.lab.precompile"])

    def abandon(self) -> None:
        self.blockSignals(True)
        self.kill()
        self.waitForFinished()

    def _read_progress(self) -> None:
        while self.canReadLine():
            self.progressed.emit(*map(int, bytes(self.readLine().data()).split()))

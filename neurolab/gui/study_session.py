"""The study that the window has open, for its two panels to share."""

from collections.abc import Callable
from pathlib import Path

from neurolab.core.cancel import Cancel
from neurolab.core.folders import data_folder
from neurolab.lab.background import Derived, Task
from neurolab.studies.design import Study
from neurolab.studies.folder import StudyFolder, fingerprint
from neurolab.studies.results import Results
from neurolab.studies.workers import local_workers


class StudySession:
    def __init__(self) -> None:
        self.folder: StudyFolder | None = None
        self.task: Task[None] = Task("study")
        self._results: Derived[Results] = Derived("statistics")

    def show(self, study: Study, path: Path | None = None) -> None:
        """By default its runs are kept by their settings, so asking the same again goes on."""
        folder = StudyFolder(path or data_folder() / "studies" / fingerprint(study), study)
        self.task.cancel()
        folder.read()
        self.folder = folder

    def start(self) -> None:
        folder = self.folder
        assert folder

        def work(cancel: Cancel, progress: Callable[[int, int], None]) -> None:
            with local_workers(None, cancel) as workers:
                folder.complete(workers, cancel, progress)

        self.task.begin(work)

    def results(self) -> Results | None:
        """With their statistics worked out already. They may be a few runs behind."""
        if (folder := self.folder) is None:
            return None
        trials = folder.trials

        def work(cancel: Cancel) -> Results:
            results = Results(folder.study, trials)
            results.summary()
            return results

        return self._results.follow((folder,), trials, work)

    def close(self) -> None:
        self.task.close()
        self._results.close()

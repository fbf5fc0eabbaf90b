"""The open study, which the Study and Study results panels share."""

from collections.abc import Callable
from pathlib import Path

from neurolab.core.cancel import Cancel
from neurolab.core.folders import data_folder
from neurolab.lab.jobs import BackgroundValue, ProgressJob
from neurolab.studies.design import Study
from neurolab.studies.folder import StudyFolder, fingerprint
from neurolab.studies.results import Results
from neurolab.studies.workers import local_workers


class StudySession:
    """Holds the open study's folder, the job that runs it, and its results."""

    def __init__(self) -> None:
        self.folder: StudyFolder | None = None
        self.task: ProgressJob[None] = ProgressJob("study")
        self._results: BackgroundValue[Results] = BackgroundValue("statistics")
        self._is_started = False

    @property
    def is_running(self) -> bool:
        """Whether the study is running. Checking the runs of an opened folder does not count."""
        return self._is_started and self.task.busy

    def show(self, study: Study, path: Path | None = None) -> None:
        """Open a study in the folder `path`, and check any runs that are already there.

        The default folder is named by a hash of the settings, so starting the same study again
        resumes it.
        """
        folder = StudyFolder(path or data_folder() / "studies" / fingerprint(study), study)
        self.task.cancel()
        earlier, self.folder, self._is_started = self.folder, folder, False
        if earlier and earlier.path == folder.path and earlier.study.has_runs_of(study):
            folder.take_as_confirmed(earlier.confirmed_cells)

        def confirm(cancel: Cancel) -> None:
            with local_workers(None, cancel) as workers:
                folder.confirm(workers, cancel)

        if folder.needs_confirming:
            self.task.start(confirm)

    def start(self) -> None:
        folder = self.folder
        assert folder

        def work(cancel: Cancel, progress: Callable[[int, int], None]) -> None:
            with local_workers(None, cancel) as workers:
                folder.complete(workers, cancel, progress)

        self._is_started = True
        self.task.begin(work)

    def results(self) -> Results | None:
        """Return the latest results, whose statistics are computed in the background.

        The results may be a few runs out of date.
        """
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

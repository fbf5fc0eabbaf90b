"""Running a study."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from neurolab.api.experiments import Options
from neurolab.core.cancel import Cancel
from neurolab.figures.style import Style
from neurolab.files.spreadsheets import write_csv
from neurolab.studies.design import load_study
from neurolab.studies.folder import StudyFolder
from neurolab.studies.results import Results
from neurolab.studies.scenes import write_figure
from neurolab.studies.workers import dask_workers, local_workers


def study(
    source: str | Path,
    out: str | Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """Run a study file, or a bundled study, in the folder `out`. A stopped one goes on."""
    count, cancel = Options.parse({"workers": workers}).workers, Cancel()
    folder = StudyFolder(Path(out), load_study(source))
    with dask_workers(scheduler) if scheduler else local_workers(count, cancel) as pool:
        folder.complete(pool, cancel, progress)
    results = Results(folder.study, folder.trials)
    write_csv(folder.path / "results.csv", results.tidy_sheet())
    write_csv(folder.path / "comparisons.csv", results.comparisons_sheet())
    write_figure(folder.path / "figure.png", results, Style(), "evaluations")
    return results.summary()

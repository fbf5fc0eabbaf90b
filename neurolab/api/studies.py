"""Running a study, which evolves many seeds under several settings and compares them."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from neurolab.api.brains import with_brain
from neurolab.api.experiments import Options, as_preset
from neurolab.api.study_result import StudyResult
from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.settings import as_table
from neurolab.figures.printing.style import Style
from neurolab.files.disk import check_format, watching
from neurolab.files.gymnasium import agreeing_to_imports, environment_id_in
from neurolab.files.tables.writer import write_csv
from neurolab.files.world_file import SUFFIX, with_world_file
from neurolab.studies.design import FORMAT, Study, study_of_table
from neurolab.studies.folder import StudyFolder
from neurolab.studies.older_studies import open_study
from neurolab.studies.outputs import COMPARISONS, FIGURE, NAMES, RESULTS
from neurolab.studies.results import Results, StudyFailedError
from neurolab.studies.scenes import write_figure
from neurolab.studies.workers import dask_workers, local_workers


def study(
    source: str | Path | Mapping[str, Any],
    out: str | Path,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    force: bool = False,
    world: str | Path | None = None,
    brain: str | Path | type | None = None,
    trust: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
    warn: Callable[[str], None] = warnings.warn,
) -> StudyResult:
    """Run or resume a study, which evolves many seeds under several settings and compares them.

    Return a dict of what `neurolab study --json` prints, with `to_frame()` for a table of the runs.
    `ensemble(out)` then gives the runs' champions.

    If every run of some combination fails, the tables are written and then a `NeurolabError`
    gives the cause. The error's `summary` is what would have been returned.

    Args:
        source: A study's file, a bundled study's name, or a dict with the keys of such a file. In
            a dict, a `preset` may be any `Source`.
        out: The folder for its runs, tables and figure.
        workers: How many runs at once on this machine. By default, one for each core.
        scheduler: The address of a Dask scheduler to use instead.
        force: Replace files there that the study did not write, and runs of other settings.
        world: A .py file to run as its preset's own world.
        brain: A brain of your own for the study's preset, as for `with_brain`.
        trust: Agree to run the Python code that its presets carry.
        warn: Called with each warning before the work starts: that no verdict is possible, as with
            too few seeds; that the results will not repeat; or that a fault in an older version
            affected the stored runs.

    Example:
        summary = neurolab.study("mutation.toml", "mutation-results")
    """
    count, cancel = Options.parse({"workers": workers}).workers, Cancel()
    with agreeing_to_imports(trust):
        if isinstance(source, Mapping):
            design, source = _study_of_dict(source), "the study"
        else:
            design = open_study(source, Path(out), force)
    if world:
        design = replace(design, base=with_world_file(design.base, Path(world)))
    if brain:
        design = replace(design, base=with_brain(design.base, brain))
    check_runnable(design, source, trust)
    folder = StudyFolder(Path(out), design, force)
    folder.check_outputs()
    for caution in filter(None, (design.why_no_verdict, design.why_not_repeatable, design.caveat)):
        warn(caution)
    with watching(*(folder.path / name for name in NAMES)):
        with dask_workers(scheduler) if scheduler else local_workers(count, cancel) as pool:
            folder.complete(pool, cancel, progress)
        results = Results(folder.study, folder.trials)
        write_csv(folder.path / RESULTS, results.tidy_sheet())
        folder.outputs.list_as_own(RESULTS)
        write_csv(folder.path / COMPARISONS, results.comparisons_sheet())
        folder.outputs.list_as_own(COMPARISONS)
        write_figure(folder.path / FIGURE, results, Style(), "evaluations")
        folder.outputs.list_as_own(FIGURE)
    if results.why_failed:
        raise StudyFailedError(f"{source}: {results.why_failed}", results.summary())
    return StudyResult(results)


def check_runnable(design: Study, source: str | Path, trust: bool) -> None:
    """Raise unless every run of a study can be done here. With `trust`, agree to its code first."""
    for cell in design.cells:
        for code in cell.experiment.needing_consent if trust else ():
            code.trust()
        if reason := cell.experiment.why_not_evolvable:
            raise NeurolabError(f"{source}: {reason}")


def _study_of_dict(given: Mapping[str, Any]) -> Study:
    table = as_table(_as_in_a_file(given), "study")
    check_format(table.pop("format", FORMAT), FORMAT)
    return study_of_table(table, None)


def _as_in_a_file(value: Any, key: Any = "") -> Any:
    """Convert Python's objects to the plain lists and numbers that a study's file would hold."""
    if key == "preset" and not isinstance(value, Mapping | list):
        if not isinstance(value, str | Path):
            return as_preset(value)
        if Path(value).suffix.lower() == SUFFIX or environment_id_in(value) is not None:
            as_preset(value)  # naming code in one's own program agrees to run it, as in `evolve`
        return str(value)
    if isinstance(value, Mapping):
        return {name: _as_in_a_file(each, name) for name, each in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple | range):
        return [_as_in_a_file(each) for each in value]
    return value

"""A study's tidy table, which has a row for each run and never repeats a column's name."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from neurolab.core.elite_map import COVERAGE, EliteMap
from neurolab.core.measures import FITNESS, measure_keys
from neurolab.files.tables.writer import Sheet
from neurolab.studies.cells import COSTS
from neurolab.studies.design import Study
from neurolab.studies.records import RunResults
from neurolab.studies.trial import RunResult

Columns = dict[str, Callable[[RunResult], Any]]  # each column's name, and how to read it from a run


def run_table(study: Study, trials: RunResults, is_success: Callable[[RunResult], bool]) -> Sheet:
    """Return a row for each run, even one that is still to do."""
    before: Columns = {
        "status": _status,
        "success": lambda trial: is_success(trial) if trial else "",
        FITNESS.name: partial(_figure, FITNESS.name),
    }
    after = _closing_columns(study)
    ours = {"seed", *before, *after}
    names = [
        name
        for name, measure in study.measures.items()
        if not any(measure is own for own in (FITNESS, *COSTS, COVERAGE))
    ]
    # Where names clash, a varied setting is the first to be renamed, since it has a full key.
    experiment = study.cells[0].experiment
    axes = [
        experiment.full_key(key) if key in study.vary and key in {*ours, *names} else key
        for key in study.axes
    ]
    measures: Columns = {
        key: partial(_figure, name)
        for key, name in zip(measure_keys(names, {*ours, *axes}), names, strict=True)
    }
    columns = before | measures | after
    rows = [
        (*cell.values, seed, *(read(trials.get((index, seed), {})) for read in columns.values()))
        for index, cell in enumerate(study.cells)
        for seed in range(1, study.terms.seeds + 1)
    ]
    return [*axes, "seed", *columns], rows


def _closing_columns(study: Study) -> Columns:
    columns: Columns = {cost.name: partial(_figure, cost.name) for cost in COSTS}
    if study.measures.get(COVERAGE.name) is COVERAGE:
        columns[COVERAGE.name] = partial(_figure, COVERAGE.name)
    elif all(EliteMap in cell.experiment.optimizer.view_types for cell in study.cells):
        # Among the figures, this name belongs to a measure of the world's.
        columns[COVERAGE.name] = lambda trial: trial.get("map_coverage", np.nan)
    if any(cell.experiment.stages for cell in study.cells):
        columns["last_stage"] = last_stage
    return columns | {key: partial(_text, key) for key in ("genome_sha256", "error", "stopped_by")}


def last_stage(trial: RunResult) -> str:
    """Return the name of the stage in which a run ended, or "" if it had no stages."""
    return trial["stages"][-1][0] if trial.get("stages") else ""


def _figure(name: str, trial: RunResult) -> float:
    return trial.get("figures", {}).get(name, np.nan)


def _text(key: str, trial: RunResult) -> str:
    return trial.get(key, "")


def _status(trial: RunResult) -> str:
    if not trial:
        return "not run"
    return "failed" if "error" in trial else "done"

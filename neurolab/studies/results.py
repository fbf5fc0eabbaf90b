"""What a study has found so far."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from neurolab.files.spreadsheets import Sheet
from neurolab.studies.design import LOWER_IS_BETTER, Study, measures_of
from neurolab.studies.folder import Trials
from neurolab.studies.statistics import Comparison, compare_all, median_band, wilson
from neurolab.studies.trial import Trial

Along = Literal["generations", "evaluations"]


@dataclass(frozen=True, eq=False)
class Results:
    study: Study
    trials: Trials

    @cached_property
    def by_cell(self) -> list[dict[int, Trial]]:
        """Each cell's runs, by seed."""
        cells: list[dict[int, Trial]] = [{} for _ in self.study.cells]
        for cell, seed in sorted(self.trials):
            cells[cell][seed] = self.trials[cell, seed]
        return cells

    @property
    def sign(self) -> int:
        return -1 if self.study.terms.measure in LOWER_IS_BETTER else 1

    def scores(self, cell: int) -> np.ndarray:
        """In the order of the seeds. A failed run has the worst that there can be."""
        measure, worst = self.study.terms.measure, -self.sign * np.inf
        return np.array(
            [
                trial["figures"][measure] if "figures" in trial else worst
                for trial in self.by_cell[cell].values()
            ],
            float,
        )

    def median(self, cell: int) -> float:
        return float(np.median(self.scores(cell))) if self.by_cell[cell] else np.nan

    def is_success(self, trial: Trial) -> bool:
        if "figures" not in trial:
            return False
        reached = trial["reached_target"]
        return (
            trial["test_success"] >= self.study.terms.success_share if reached is None else reached
        )

    def curve(self, cell: int, along: Along) -> tuple[np.ndarray, np.ndarray] | None:
        """Places, and the band of the best validation so far. An ended run keeps its last."""
        trials = self.by_cell[cell].values()
        if not (done := [trial["curve"] for trial in trials if "curve" in trial]):
            return None
        places = np.linspace(
            max(curve[along][0] for curve in done), max(curve[along][-1] for curve in done), 100
        )
        curves = np.full((len(trials), len(places)), -np.inf)
        for row, curve in enumerate(done):
            curves[row] = np.array(curve["validation"])[
                np.searchsorted(curve[along], places + 1e-6) - 1
            ]
        return places, median_band(curves)

    @cached_property
    def comparisons(self) -> list[Comparison]:
        return compare_all([self.sign * self.scores(cell) for cell in range(len(self.study.cells))])

    @cached_property
    def cell_summaries(self) -> list[dict[str, Any]]:
        summaries = []
        for index, (cell, trials) in enumerate(zip(self.study.cells, self.by_cell, strict=True)):
            successes = sum(map(self.is_success, trials.values()))
            summaries.append(
                {
                    "label": cell.label,
                    "settings": dict(zip(self.study.vary, cell.values, strict=True)),
                    "runs": len(trials),
                    "failed": sum("error" in trial for trial in trials.values()),
                    "median": self.median(index),
                    "successes": successes,
                    "success_interval": list(wilson(successes, len(trials)))
                    if trials
                    else [0.0, 1.0],
                }
            )
        return summaries

    def summary(self) -> dict[str, Any]:
        """What `neurolab study --json` prints."""
        labels = [cell.label for cell in self.study.cells]
        comparisons = [
            {
                "first": labels[each.first],
                "second": labels[each.second],
                "effect": each.effect,
                "low": each.low,
                "high": each.high,
                "p": each.p,
                "better": labels[each.second if each.effect > 0 else each.first]
                if each.is_claimed
                else None,
            }
            for each in self.comparisons
        ]
        return {
            "title": self.study.title,
            "measure": self.study.terms.measure,
            "cells": self.cell_summaries,
            "comparisons": comparisons,
        }

    def tidy_sheet(self) -> Sheet:
        """A row for each run."""
        measures = measures_of(self.study.base.experiment)
        header = [
            *self.study.vary,
            "seed",
            "status",
            "success",
            *measures,
            "genome_sha256",
            "error",
        ]
        rows = (
            (
                *cell.values,
                seed,
                "failed" if "error" in trial else "done",
                self.is_success(trial),
                *(trial.get("figures", {}).get(measure, np.nan) for measure in measures),
                trial.get("genome_sha256", ""),
                trial.get("error", ""),
            )
            for cell, trials in zip(self.study.cells, self.by_cell, strict=True)
            for seed, trial in trials.items()
        )
        return header, rows

    def comparisons_sheet(self) -> Sheet:
        header = ["first", "second", "effect", "low", "high", "p", "better"]
        return header, (
            [row[key] if row[key] is not None else "" for key in header]
            for row in self.summary()["comparisons"]
        )

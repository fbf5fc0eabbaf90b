"""What a study has found so far."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.front import HYPERVOLUME
from neurolab.core.measures import NOT_APPLICABLE
from neurolab.engine.stages import FINAL_STAGE
from neurolab.files.preset import Preset
from neurolab.files.tables.writer import Sheet
from neurolab.studies.cells import COSTS
from neurolab.studies.design import Study
from neurolab.studies.fronts import common_reference, with_hypervolume
from neurolab.studies.records import RunResults
from neurolab.studies.run_table import last_stage, run_table
from neurolab.studies.statistics import Comparison, compare_all, median_band, rate_interval
from neurolab.studies.trial import RunResult

Along = Literal["generations", "evaluations"]


class StudyFailedError(NeurolabError):
    """Every run of some combination failed. `summary` has what the other runs found."""

    def __init__(self, message: str, summary: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.summary = summary or {}


@dataclass(frozen=True, eq=False)
class Results:
    """The statistics and tables of the runs that are done."""

    study: Study
    trials: RunResults

    def __post_init__(self) -> None:
        """Measure every run's hypervolume, if it has a front, from the common reference point."""
        if self.reference_point:
            objectives = self.study.cells[0].experiment.search_measures
            reference = np.array(list(self.reference_point.values()))
            trials = {
                run: with_hypervolume(objectives, trial, reference)
                for run, trial in self.trials.items()
            }
            object.__setattr__(self, "trials", trials)

    @cached_property
    def reference_point(self) -> dict[str, float]:
        """The point from which all hypervolumes are measured. It is empty if there are none."""
        if self.study.measures.get(HYPERVOLUME.name) is not HYPERVOLUME:
            return {}
        objectives = self.study.cells[0].experiment.search_measures
        reference = common_reference(objectives, list(self.trials.values()))
        return {each.name: float(value) for each, value in zip(objectives, reference, strict=True)}

    @cached_property
    def by_cell(self) -> list[dict[int, RunResult]]:
        """The finished runs, by seed, for each of the study's combinations of settings (cells)."""
        cells: list[dict[int, RunResult]] = [{} for _ in self.study.cells]
        for cell, seed in sorted(self.trials):
            cells[cell][seed] = self.trials[cell, seed]
        return cells

    @property
    def sign(self) -> int:
        return self.study.measure.direction

    @property
    def is_finished(self) -> bool:
        return len(self.trials) == len(self.study.runs)

    @property
    def title(self) -> str:
        if self.is_finished:
            return self.study.title
        return f"Unfinished, {len(self.trials)} of {len(self.study.runs)} runs: {self.study.title}"

    @property
    def is_by_cost(self) -> bool:
        return self.study.measure in COSTS

    @property
    def measure_label(self) -> str:
        measure = self.study.terms.measure
        if self.is_by_cost:
            return f"{measure} to succeed"
        for cell in self.study.cells:
            if not (task := cell.experiment.task).tests_are_unseen:
                return f"{measure} on {task.episodes_name('test')}"
        return f"{measure} on repeated training episodes" if self._repeated_tests else measure

    @property
    def why_not_unseen(self) -> str:
        """A warning that the test scores may come from training episodes, or an empty string.

        Either some runs' tests repeated training episodes, or version 0.2.0 made the runs and did
        not check.
        """
        if repeated := self._repeated_tests:
            which = "every run" if repeated == len(self.trials) else f"{repeated:,} of the runs"
            return f"In {which}, the test repeats training episodes, so it is not on unseen ones."
        if any(
            "figures" in trial
            and "test_repeats" not in trial
            and self.study.cells[cell].experiment.world.starts_are_seeds
            for (cell, _), trial in self.trials.items()
        ):
            return "Version 0.2.0 made these runs, and did not check that their tests were unseen."
        return ""

    @property
    def caveat(self) -> str:
        """What a reader should know about these figures, or an empty string."""
        return f"{self.study.caveat} {self.unfinished_stages}".strip()

    @property
    def unfinished_stages(self) -> str:
        """A warning that some runs ended before their final stage, or an empty string."""
        if not (count := sum(map(ended_before_final_stage, self.trials.values()))):
            return ""
        return (
            f"{count:,} of the {len(self.trials):,} runs ended before the final stage, so their"
            " champions were tested under settings that they were not bred for."
        )

    @property
    def _repeated_tests(self) -> int:
        return sum(trial.get("test_repeats", False) for trial in self.trials.values())

    @property
    def worst_label(self) -> str:
        """A chart's label for the runs that have no finite score, such as "failed"."""
        if self._lacks_measure:
            has_failed = any("error" in trial for trial in self.trials.values())
            return f"failed, or {NOT_APPLICABLE}" if has_failed else NOT_APPLICABLE
        return "no success" if self.is_by_cost else "failed"

    @property
    def _lacks_measure(self) -> bool:
        """Whether some run's test had no episode in which the study's measure applied."""
        if self.is_by_cost:
            return False  # a run with no cost is one that never succeeded
        name = self.study.terms.measure
        return any(np.isnan(each.get("figures", {}).get(name, 0)) for each in self.trials.values())

    def median_text(self, median: float, digits: int) -> str:
        if np.isnan(median):
            return "not run"
        if np.isinf(median) and self._lacks_measure:
            return self.worst_label
        if np.isinf(median):
            return "too few succeed" if self.is_by_cost else "too many failed"
        return f"{median:.{digits}g}"

    def preset_to_repeat(self, cell: int, seed: int) -> Preset:
        """Return a run's settings, with any time limit replaced by the length that it reached."""
        preset, trial = self.study.preset_for(cell, seed), self.by_cell[cell][seed]
        changes: dict[str, Any] = {"run.max_seconds": None}
        if trial.get("stopped_by") == "time":
            tuned = trial["fine_tune_steps"]
            changes["run.generations"] = trial["figures"]["generations"] - tuned
            if preset.experiment.can_fine_tune:
                changes |= {"fine_tune.steps": tuned} if tuned else {"fine_tune.automatic": False}
        return preset.with_experiment(preset.experiment.changed(changes))

    def scores(self, cell: int) -> np.ndarray:
        """Return the score of each run of one combination of settings, in order of seed."""
        return np.array([self.score(trial) for trial in self.by_cell[cell].values()], float)

    def score(self, trial: RunResult) -> float:
        """Return a run's score, which is the worst possible if the run failed.

        The score is also the worst if it is the cost of a success that never came, or a measure
        that never applied. To leave such runs out would favour the settings under which only the
        luckiest runs have a score.
        """
        score = trial.get("figures", {}).get(self.study.terms.measure, np.nan)
        if np.isnan(score) or (self.is_by_cost and not self.is_success(trial)):
            return -self.sign * np.inf
        return float(score)

    def median(self, cell: int) -> float:
        return float(np.median(self.scores(cell))) if self.by_cell[cell] else np.nan

    def is_success(self, trial: RunResult) -> bool:
        if "figures" not in trial:
            return False
        if trial["reached_target"] is not None:
            return bool(trial["reached_target"])
        return bool(trial["test_success"] >= self.study.terms.success_share)

    def curve(self, cell: int, along: Along) -> tuple[np.ndarray, np.ndarray] | None:
        """Return the learning curve of one combination of settings, or None if no run has one.

        The result is positions along the axis, and the runs' median with its 95% band at each.

        The curve is of the best validation score so far. A run that has ended keeps its last score.
        """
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
        """The statistical comparison of each pair of the study's combinations of settings.

        A combination is left out if none of its runs gave a score.
        """
        groups = [
            self.sign * self.scores(cell) if self._has_scores(cell) else np.empty(0)
            for cell in range(len(self.study.cells))
        ]
        return compare_all(groups, self.study.pairs)

    def _has_scores(self, cell: int) -> bool:
        return any("error" not in trial for trial in self.by_cell[cell].values())

    def first_error(self, cell: int) -> str:
        """Return the error of the first failed run of one combination of settings, or else ""."""
        return next((each["error"] for each in self.by_cell[cell].values() if "error" in each), "")

    @property
    def why_failed(self) -> str:
        """A message naming the combinations of settings whose runs all failed, or else ""."""
        cells = self.study.cells
        failed = [
            index
            for index, trials in enumerate(self.by_cell)
            if len(trials) == self.study.terms.seeds and not self._has_scores(index)
        ]
        if not failed:
            return ""
        labels = " and of ".join(repr(cells[index].label) for index in failed)
        which = "the study" if len(failed) == len(cells) else labels
        return f"Every run of {which} failed. The first gave: {self.first_error(failed[0])}"

    @property
    def why_no_verdict(self) -> str:
        """The reason that the study cannot find a significant difference, or an empty string.

        It may have too few seeds, or its combinations' target fitnesses may not be comparable. The
        string is empty if a difference was found anyway, as tied scores allow with few seeds.
        """
        is_claimed = any(each.is_claimed for each in self.comparisons)
        return "" if is_claimed else self.study.why_no_verdict

    @cached_property
    def cell_summaries(self) -> list[dict[str, Any]]:
        return [self._summary_of(cell) for cell in range(len(self.study.cells))]

    def _summary_of(self, index: int) -> dict[str, Any]:
        cell, trials = self.study.cells[index], self.by_cell[index].values()
        successes = sum(map(self.is_success, trials))
        endings = Counter(trial["stopped_by"] for trial in trials if "stopped_by" in trial)
        return {
            "label": cell.label,
            "settings": dict(zip(self.study.axes, cell.values, strict=True)),
            "runs": len(trials),
            "failed": sum("error" in trial for trial in trials),
            "first_error": self.first_error(index) or None,
            "stopped_by": dict(endings),
            "median": self.median(index),
            "successes": successes,
            "success_interval": list(rate_interval(successes, len(trials))),
        }

    def _with_labels(self, pair: Comparison) -> dict[str, Any]:
        """Return a comparison's figures, with the labels of its two sides and of the better."""
        first, second = self.study.cells[pair.first].label, self.study.cells[pair.second].label
        better = (second if pair.effect > 0 else first) if pair.is_claimed else None
        return asdict(pair) | {"first": first, "second": second, "better": better}

    def summary(self) -> dict[str, Any]:
        """Return what `neurolab study --json` prints."""
        return {
            "title": self.title,
            "measure": self.study.terms.measure,
            **({"reference_point": self.reference_point} if self.reference_point else {}),
            "cells": self.cell_summaries,
            "comparisons": [self._with_labels(pair) for pair in self.comparisons],
            "why_no_verdict": self.why_no_verdict or None,
            "why_failed": self.why_failed or None,
            "why_not_repeatable": self.study.why_not_repeatable or None,
            "why_not_unseen": self.why_not_unseen or None,
            "caveat": self.caveat or None,
        }

    def tidy_sheet(self) -> Sheet:
        return run_table(self.study, self.trials, self.is_success)

    def comparisons_sheet(self) -> Sheet:
        header = ["first", "second", "effect", "low", "high", "p", "better"]
        return header, (
            [row[key] if row[key] is not None else "" for key in header]
            for row in self.summary()["comparisons"]
        )


def ended_before_final_stage(trial: RunResult) -> bool:
    return last_stage(trial) not in ("", FINAL_STAGE)

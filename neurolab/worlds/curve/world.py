"""Fitting numbers: the fitness is minus the mean squared error."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.core.measures import Measure, penalty
from neurolab.core.rounding import rounded
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.jit.kernels import step_kernel
from neurolab.jit.lanes import Lanes, splat, where
from neurolab.jit.rows import Rows
from neurolab.worlds.base import Mechanics
from neurolab.worlds.capabilities import Headline, Scorecard
from neurolab.worlds.curve import drawing
from neurolab.worlds.curve.base import (
    Counts,
    Example,
    TableWorld,
    count_rows,
    sense,
    targets_of,
)
from neurolab.worlds.curve.split import TEST, TRAINING

_CLOSE = 0.03  # a scaled squared error that counts as a hit
_WIDEST_TO_TRUST = 4.0  # the top of the interval over its bottom
_MSE = Measure("mse", "mean squared error", is_lower_better=True)
_TRAIN_MSE = Measure("train_mse", "mean squared error in training", is_lower_better=True)
_R2 = Measure("r2", "R²")


class Results(Rows):
    """Minus the squared error on one row, and whether it was small."""

    error: Lanes
    close: Lanes


@step_kernel
def advance(counts: Counts, example: Example, guesses: Rows) -> None:
    targets, count = targets_of(counts, example)
    total = splat(0.0)
    for i in range(count):
        total += (guesses[i] - targets[i]) * (guesses[i] - targets[i])
    example.loss = total / counts.targets
    example.hit = where(example.loss < _CLOSE, 1.0, 0.0)


@step_kernel
def score(counts: Counts, example: Example, results: Results) -> None:
    results.error, results.close = -example.loss, example.hit


class CurveWeights(Settings):
    """The weight of the one fitness term."""

    error: float = setting(1.0, "Penalty for the mean squared error, in scaled units.", 0.001, 100)


class CurveFit(TableWorld):
    """Predict the last column of a table from the others."""

    kind = "curve"
    title = "Curve fit"
    version = 1
    mechanics = Mechanics(Counts, Example, Results, sense, advance, score)
    fitness_weights = CurveWeights
    measures = (penalty("error", "scaled squared error"),)
    success = "close"

    def check(self) -> None:
        super().check()
        if self.data.classes:
            raise NeurolabError('world.kind: the target has classes, so it must be "classifier"')

    @property
    def reported_measures(self) -> list[Measure]:
        if self._lacks_test:
            return [_TRAIN_MSE]
        return [_MSE, _TRAIN_MSE, _R2] if self.tests_are_unseen else [_MSE, _TRAIN_MSE]

    def measured(self, means: Mapping[str, float]) -> dict[str, float]:
        name = "train_mse" if self._lacks_test else "mse"
        return super().measured(means) | {name: -means["error"] * self._squared_unit}

    def fit_measures(
        self, training: Mapping[str, np.ndarray], test: Mapping[str, np.ndarray]
    ) -> dict[str, float]:
        train_mse = -self._training_mean(training["error"]) * self._squared_unit
        measures = {"train_mse": train_mse, **self._row_counts}
        if not self.tests_are_unseen:
            unknown = ["mse_low", "mse_high", "rmse", "r2", "line_rmse", "line_r2"]
            if self._lacks_test:
                unknown.insert(0, "mse")
            return dict.fromkeys(unknown, math.nan) | measures
        errors = -test["error"].astype(float) * self._squared_unit
        low, high = _interval(errors)
        return measures | {
            "mse_low": low,
            "mse_high": high,
            "rmse": math.sqrt(errors.mean()),
            "r2": self._r2(errors.mean()),
            "line_rmse": math.sqrt(self._line_mse),
            "line_r2": self._r2(self._line_mse),
        }

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        if self._lacks_test:
            score = f"Mean squared error {rounded(scores['train_mse'], 2)}"
            return Headline(score, f"on {self._training_rows_alone}")
        if not self.tests_are_unseen:
            rows = count_rows(episodes, self._test_rows_name)
            return Headline(f"Mean squared error {rounded(scores['mse'], 2)}", f"on its {rows}")
        is_sure = scores["mse_high"] <= _WIDEST_TO_TRUST * scores["mse_low"]
        basis = f"on {self._unseen_rows(episodes, is_sure)}{self._warning}"
        return Headline(f"Typical error {rounded(scores['rmse'], 2)}", f"(RMSE) {basis}")

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        if self._lacks_test:
            error = measures["train_mse"]
            return f"has a mean squared error of {error:.4g} on {self._training_rows_alone}"
        if not self.tests_are_unseen:
            rows = count_rows(episodes, self._test_rows_name)
            return f"has a mean squared error of {measures['mse']:.4g} on its {rows}"
        low, high = measures["mse_low"], measures["mse_high"]
        rows = self._unseen_rows(episodes, is_sure=high <= _WIDEST_TO_TRUST * low)
        ours, line = (_describe_fit(measures, prefix) for prefix in ("", "line_"))
        baseline = "" if math.isnan(measures["line_rmse"]) else f" (a straight line: {line})"
        return f"has {ours} on {rows}{baseline}{self._warning}"

    def scorecard(self, measures: Mapping[str, float]) -> Scorecard:
        if not self.tests_are_unseen:
            mse = measures["train_mse" if self._lacks_test else "mse"]
            return Scorecard("", (("RMSE", _three_digits(math.sqrt(mse)), ""),), self._caveat)
        r2s = [measures["r2"], measures["line_r2"]]
        ours, line = ("undefined" if math.isnan(r2) else f"{r2:z.3f}" for r2 in r2s)
        rmse = ("RMSE", _three_digits(measures["rmse"]), _three_digits(measures["line_rmse"]))
        caveat = self._caveat
        if not caveat and measures["mse_high"] > _WIDEST_TO_TRUST * measures["mse_low"]:
            caveat = "A few rows make most of the error, so these scores are unsure."
        return Scorecard("a straight line", (("R²", ours, line), rmse), caveat)

    def _outcome_on_rows(self, results: Mapping[str, float]) -> Outcome:
        error = -results["error"]
        return Outcome(f"Mean squared error {error * self._squared_unit:.4g}", error < _CLOSE)

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return self._plot.scene(trajectory, frame, ghosts)

    def edited(
        self, handle: int | None, place: tuple[float, float] | None, brush: int = 0
    ) -> dict[str, Any]:
        row = None if handle is None else self._plot.shown[handle]
        return {"data": self.data.with_row(row, place and self._plot.values_at(place))}

    def _r2(self, mse: float) -> float:
        """Return the share of the unseen targets' variance that a fit with this error explains."""
        unseen = self.data.rows[self._split.uses == TEST, self.data.inputs :]
        is_constant = not np.ptp(unseen, axis=0).any()
        return math.nan if is_constant else float(1 - mse / unseen.var(axis=0).mean())

    @cached_property
    def _line_mse(self) -> float:
        """The mean squared error on the unseen rows of a least-squares line through the others."""
        data, is_unseen = self.data, self._split.uses == TEST
        if not self._split.counts[TRAINING]:
            return math.nan
        inputs, targets = np.hsplit(data.scale(data.rows), [data.inputs])
        inputs = np.c_[inputs, np.ones(len(inputs))]
        slopes = np.linalg.lstsq(inputs[~is_unseen], targets[~is_unseen], rcond=1e-10)[0]
        misses = (inputs[is_unseen] @ slopes - targets[is_unseen]) * data.scales[data.inputs :]
        return float(np.mean(misses**2))

    @property
    def _squared_unit(self) -> float:
        """The factor that converts a scaled squared error to the data's own units."""
        return float(np.mean(self.data.scales[self.data.inputs :] ** 2))

    @cached_property
    def _plot(self) -> drawing.DataPlot:
        return drawing.DataPlot(self.data, self._split.uses)


def _interval(squared_errors: np.ndarray) -> tuple[float, float]:
    """Return a 95% chi-square confidence interval for the mean squared error.

    Heavy tails reduce the degrees of freedom, and so widen the interval.
    """
    from scipy.special import chdtri  # here, since it would slow every start

    count, mean = len(squared_errors), float(squared_errors.mean())
    if count < 2 or not math.isfinite(mean):
        return math.nan, math.nan
    if mean == 0:
        return 0.0, 0.0
    # Squares of normal errors have a variance of twice their squared mean.
    freedom = 2 * count / max(float((squared_errors / mean).var(ddof=1)), 2)
    low, high = mean * freedom / chdtri(freedom, [0.025, 0.975])
    return float(low), float(high)


def _describe_fit(measures: Mapping[str, float], prefix: str) -> str:
    r2, rmse = measures[f"{prefix}r2"], _three_digits(measures[f"{prefix}rmse"])
    return f"RMSE {rmse}" if math.isnan(r2) else f"R² {r2:.3f} and RMSE {rmse}"


def _three_digits(value: float) -> str:
    """Format a number to three significant digits, with no exponent."""
    return f"{float(f'{value:.3g}'):,.12g}"

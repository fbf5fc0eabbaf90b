"""Sorting rows into classes: the fitness is minus the cross-entropy."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field, InstanceOf

from neurolab.core.errors import NeurolabError
from neurolab.core.measures import Measure, penalty
from neurolab.core.rounding import percent
from neurolab.core.settings import Settings, setting
from neurolab.core.shapes import Outcome, Scene
from neurolab.core.trajectory import Ghosts, Trajectory
from neurolab.jit.kernels import step_kernel
from neurolab.jit.lane_math import log
from neurolab.jit.lanes import Lanes, maximum, splat, where
from neurolab.jit.rows import Rows
from neurolab.worlds.base import Mechanics
from neurolab.worlds.capabilities import Headline, Scorecard
from neurolab.worlds.curve.base import (
    Counts,
    Example,
    TableWorld,
    sense,
    targets_of,
)
from neurolab.worlds.curve.class_drawing import ClassPlot
from neurolab.worlds.curve.dataset import Dataset
from neurolab.worlds.curve.split import TEST
from neurolab.worlds.curve.variables import Variable

_LEAST_CHANCE = 1e-30  # keeps the logarithm finite
_ACCURACY = Measure("accuracy", "share of rows classed rightly")
_TRAIN_ACCURACY = Measure("train_accuracy", "share of training rows classed rightly")


class Results(Rows):
    """Minus the cross-entropy on one row, and whether its class was chosen."""

    error: Lanes
    right: Lanes


@step_kernel
def advance(counts: Counts, example: Example, guesses: Rows) -> None:
    """Score one row. Outputs count as shares of their sum, so that any brain can classify."""
    is_its_class, classes = targets_of(counts, example)
    total, its_own, strongest, hit = splat(0.0), splat(0.0), splat(-math.inf), splat(0.0)
    for i in range(classes):
        chance = maximum(guesses[i], _LEAST_CHANCE)
        total += chance
        its_own += is_its_class[i] * chance
        hit = where(guesses[i] > strongest, is_its_class[i], hit)
        strongest = maximum(guesses[i], strongest)
    example.loss, example.hit = log(total) - log(its_own), hit


@step_kernel
def score(counts: Counts, example: Example, results: Results) -> None:
    results.error, results.right = -example.loss, example.hit


def two_spirals() -> Dataset:
    """Return the two-spirals dataset: two arms of one and a half turns, each of 100 points."""
    points = []
    for step in range(100):
        angle = 3 * math.pi * math.sqrt((step + 1) / 100)
        x, y = (round(0.5 * angle * wave(angle), 6) for wave in (math.cos, math.sin))
        points += [(x, y, 0), (-x, -y, 1)]
    arm = Variable("arm", "category", ("A", "B"))
    return Dataset.of_variables([Variable("x"), Variable("y"), arm], np.array(points))


class ClassifierWeights(Settings):
    """The weight of the one fitness term."""

    error: float = setting(1.0, "Penalty for the mean cross-entropy.", 0.001, 100)


class Classifier(TableWorld):
    """Tell each row's class from its other columns."""

    kind = "classifier"
    title = "Classifier"
    version = 1
    mechanics = Mechanics(Counts, Example, Results, sense, advance, score)
    fitness_weights = ClassifierWeights
    measures = (penalty("error", "cross-entropy"),)
    success = "right"

    data: InstanceOf[Dataset] = Field(default_factory=two_spirals, exclude=True)

    def check(self) -> None:
        super().check()
        if not self.data.classes:
            raise NeurolabError('world.kind: the target is a number, so it must be "curve"')

    def survey(self) -> np.ndarray | None:
        grid = self._plot.grid
        return None if grid is None else self.states_of(self.data.scale(grid))

    @property
    def pace_shares(self) -> tuple[float, float]:
        """The fractions of the chosen viewing time that evolution and fine-tuning each take.

        Evolution takes 0.2 if the plot is a map of the classes' regions, so that they can be
        watched.
        """
        return (0.2, 0.1) if self._plot.is_map else super().pace_shares

    @property
    def reported_measures(self) -> list[Measure]:
        return [_ACCURACY, _TRAIN_ACCURACY] if self.tests_are_unseen else [_TRAIN_ACCURACY]

    def measured(self, means: Mapping[str, float]) -> dict[str, float]:
        name = "accuracy" if self.tests_are_unseen else "train_accuracy"
        return super().measured(means) | {name: means["right"]}

    def fit_measures(
        self, training: Mapping[str, np.ndarray], test: Mapping[str, np.ndarray]
    ) -> dict[str, float]:
        measures = {"train_accuracy": self._training_mean(training["right"])} | self._row_counts
        if not self.tests_are_unseen:
            return {"accuracy": math.nan, "commonest_accuracy": math.nan} | measures
        marks, is_unseen = self.data.rows[:, self.data.inputs :], self._split.uses == TEST
        # The classes' shares can differ widely between subjects or times, and a network that always
        # gives one answer must not seem to beat a guess. Fits from 0.2.0 keep the figure they had.
        counted = is_unseen if self.data.holdout or is_unseen.all() else ~is_unseen
        commonest = marks[counted].sum(axis=0).argmax()
        return measures | {"commonest_accuracy": float(marks[is_unseen, commonest].mean())}

    def headline(self, scores: Mapping[str, float], episodes: int) -> Headline:
        if not self.tests_are_unseen:
            score = f"Gets {percent(scores['train_accuracy'])} right"
            return Headline(score, f"of {self._training_rows_alone}")
        score = f"Gets {percent(scores['accuracy'])} right"
        return Headline(score, f"of {self._unseen_rows(episodes)}{self._warning}")

    def summary(self, measures: Mapping[str, float], episodes: int) -> str:
        if not self.tests_are_unseen:
            return f"is right on {measures['train_accuracy']:.1%} of {self._training_rows_alone}"
        return (
            f"is right on {measures['accuracy']:.1%} of {self._unseen_rows(episodes)}"
            f" (always the commonest class: {measures['commonest_accuracy']:.1%}){self._warning}"
        )

    def scorecard(self, measures: Mapping[str, float]) -> Scorecard:
        if not self.tests_are_unseen:
            accuracy = ("Accuracy", f"{measures['train_accuracy']:.1%}", "")
            return Scorecard("", (accuracy,), self._caveat)
        ours, commonest = (f"{measures[name]:.1%}" for name in ("accuracy", "commonest_accuracy"))
        return Scorecard("the commonest class", (("Accuracy", ours, commonest),), self._caveat)

    def _outcome_on_rows(self, results: Mapping[str, float]) -> Outcome:
        return Outcome(f"{results['right']:.1%} right", results["right"] >= 0.9)

    def scene(self, trajectory: Trajectory, frame: int, ghosts: Ghosts) -> Scene:
        return self._plot.scene(trajectory, frame)

    @property
    def brushes(self) -> tuple[str, ...]:
        return self.data.classes if self._plot.is_map else ()

    def edited(
        self, handle: int | None, place: tuple[float, float] | None, brush: int = 0
    ) -> dict[str, Any]:
        row = None if handle is None else self._plot.shown[handle]
        marks = np.eye(self.data.targets)[brush] if row is None else self.data.rows[row, 2:]
        values = None if place is None else [*self._plot.values_at(place), *marks]
        return {"data": self.data.with_row(row, values)}

    @cached_property
    def _plot(self) -> ClassPlot:
        return ClassPlot(self.data, self._split.uses)

"""How a measure of each generation's best brain changed over a run.

A run stores fitness and the share of successes, but no other measure. The others are found by
scoring the stored best genomes again, on the validation episodes.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.measures import FITNESS, Measure
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.base import Scores
from neurolab.engine.experiment import Experiment
from neurolab.engine.hall import JUDGES
from neurolab.engine.history import History
from neurolab.engine.rivalry import judging_lineups
from neurolab.worlds.base import CompiledWorld
from neurolab.worlds.capabilities import Task

# The space keeps the name apart from those of the world's own measures.
SUCCESS = Measure(" success", "share of successes")
MOST_SCORED = 500  # a longer run is sampled evenly


@dataclass(frozen=True, eq=False)
class MeasureCurve:
    """A measure of the best brain of some of a run's generations."""

    measure: Measure
    generations: np.ndarray
    values: np.ndarray  # NaN where the measure does not apply
    episodes: str  # what the brains were scored on, such as "validation episodes"

    @classmethod
    def of_successes(cls, history: History) -> "MeasureCurve":
        shares = history.statistics["success"]
        episodes = history.eras[-1].experiment.task.episodes_name("training")
        return cls(SUCCESS, np.arange(1, len(shares) + 1), shares, episodes)


def plottable_measures(experiment: Experiment) -> tuple[Measure, ...]:
    """Return what can be plotted over a run of this experiment, beginning with fitness."""
    world = experiment.world
    if (task := Task.of(world)) is None:
        return (FITNESS,)
    others = {each.name: each for each in (*task.measures, *task.behaviour_measures)}
    can_score = not experiment.why_not_runnable
    if experiment.has_rivals:  # success in training is against rivals that keep changing
        return FITNESS, *(others.values() if can_score else ())
    is_declared = others.pop(task.success, None) is not None or bool(task.first_success)
    # A user's world that defines no success has its result for failed episodes in that place.
    is_stand_in = isinstance(world, CompiledWorld) and task.success == world.failure
    has_success = is_declared or (can_score and not is_stand_in)
    return FITNESS, *[SUCCESS] * has_success, *(others.values() if can_score else ())


class BestBrainScores:
    """Scores the stored best genomes of a run, and keeps the results.

    One thread at a time may call `score_more`, while any thread reads curves.
    """

    def __init__(self, history: History) -> None:
        self.history = history
        self.scores: dict[int, Scores | None] = {}  # by generation; replaced whole as it grows
        self._judges: object = None  # the past champions that those scores are against, if any
        self._evaluator_of = lru_cache(8)(lambda era: evaluator_for(era.experiment))

    def missing(self) -> list[int]:
        """Return the generations that are still to be scored, so ordered that detail comes last."""
        last = len(self.history)
        stride = 2 ** (max(last - 1, 0) // MOST_SCORED).bit_length()
        stored = map(self.history.stored_best_up_to, (1, *range(stride, last, stride), last))
        known = self.scores if self._judges is self._latest_judges else {}
        missing = {number for number in stored if number and number not in known}
        return sorted(missing, key=lambda number: (1 < number < last, -(number & -number), number))

    def score_more(
        self,
        cancel: Cancel,
        seconds: float = math.inf,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> bool:
        """Score missing generations for about `seconds`, and return whether that was all."""
        if self._judges is not (judges := self._latest_judges):
            self._judges, self.scores = judges, {}
        missing, deadline = self.missing(), time.monotonic() + seconds
        for done, number in enumerate(missing, 1):
            cancel.check()
            self.scores = self.scores | {number: self._score(number, cancel)}
            progress(done, len(missing))
            if time.monotonic() > deadline:
                return done == len(missing)
        return True

    def curve(self, measure: Measure) -> MeasureCurve:
        """Return the measure's values in the generations that have been scored so far."""
        if measure == SUCCESS:
            return MeasureCurve.of_successes(self.history)
        scored, task = self.scores, self.history.eras[-1].experiment.task
        generations = sorted(scored)
        values = [_value_of(measure, scored[number]) for number in generations]
        episodes = task.episodes_name("training" if task.validates_on_training else "validation")
        return MeasureCurve(measure, np.array(generations, int), np.array(values, float), episodes)

    @property
    def _latest_judges(self) -> object:
        return self.history.checkpoint.state.get(JUDGES)

    def _score(self, number: int, cancel: Cancel) -> Scores | None:
        """Score a generation's best under that generation's own settings, if they can be run."""
        era, genes = self.history.era_of(number), self.history.stored_best(number)
        if genes is None or era.experiment.why_not_runnable:
            return None
        evaluator = self._evaluator_of(era)
        if era.experiment.has_rivals:
            evaluator = evaluator.against(
                judging_lineups(era.experiment, self.history.checkpoint.state)
            )
        elif era.experiment.task.validates_on_training:
            return evaluator.score(genes[None], evaluator.training_episodes(number), cancel)
        return evaluator.score(genes[None], evaluator.validation_episodes(), cancel)


def _value_of(measure: Measure, scores: Scores | None) -> float:
    """Return the measure's value, or NaN if the world lacked it when that brain was bred."""
    if scores is None or measure.name not in scores.result_names:
        return math.nan
    return float(scores.measured([measure])[0, 0])

"""The rules that stop a run before its last generation."""

from typing import Literal

from neurolab.engine.history import Era, History

StopReason = Literal["target", "stagnation", "time", "steps", "generations", "fine_tune_steps"]


class StopRules:
    """The rules for stopping early under one era's settings, checked after every generation."""

    def __init__(self, era: Era) -> None:
        self.era, experiment = era, era.experiment
        task, self._run, self._first = experiment.task, experiment.run, era.first
        self._max_seconds = self._run.max_seconds
        self._target = experiment.optimizer.target_fitness
        self._ends_on_success = task.ends_on_success and experiment.optimizer.stops_on_success
        # A mean that stands for its generation may score far less than the best individual.
        self._validates_target = task.validates_target or era.offers_mean
        self.has_target = self._ends_on_success or self._target is not None
        self._seeks_target = self.has_target and not era.fine_tuning
        self._patience = self._run.stagnation
        if era.stage is not None:  # success at an easier task must not end the run
            self._seeks_target, self._patience = False, None
        if era.fine_tuning:
            self._patience = experiment.fine_tune.patience if task.validates_target else None

    def reasons_met(self, history: History) -> list[StopReason]:
        reasons: list[StopReason] = []
        if self._seeks_target and self._reached_target(history):
            reasons.append("target")
        if self._patience and self._has_waited(history, self._patience):
            reasons.append("stagnation")
        if self._max_seconds is not None and len(history) and history.seconds >= self._max_seconds:
            reasons.append("time")
        if self._run.max_steps is not None and len(history) and self._lacks_steps(history):
            reasons.append("steps")
        return reasons

    def _reached_target(self, history: History) -> bool:
        if len(history) < self._first:
            return False
        latest, target = history.latest_statistics, self._target
        if self._ends_on_success and latest.success == 1:
            return True
        if target is None or not latest.best >= target:  # NaN reaches nothing
            return False
        return not self._validates_target or latest.validation >= target

    def _lacks_steps(self, history: History) -> bool:
        """Return whether one more generation might take the run past its limit of steps.

        Episodes often lengthen as brains improve, so it may be twice as long as any so far.
        """
        steps = history.statistics["steps"]
        return bool(steps.sum() + 2 * steps.max() > self._run.max_steps)

    def _has_waited(self, history: History, patience: int) -> bool:
        """Return whether `patience` generations under the present settings gave no new champion."""
        if history.champion is None or len(history) < self._first:
            return False
        waited = len(history) - max(history.champion.generation, self._first - 1)
        return waited >= patience and self._run.validates(len(history))

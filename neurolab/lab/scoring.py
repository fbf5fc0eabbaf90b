"""Scoring the brain on show on its world's test episodes, in the background."""

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.engine.assessment import Assessment, assess
from neurolab.engine.evaluators import pilot_evaluator
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.lab.jobs import BackgroundJob, BackgroundValue
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.worlds.capabilities import Task


class TestScorer(LabPart):
    """The one source of test scores, for the status bar, Surgery and saved presets."""

    __test__ = False  # pytest would take it for a class of tests

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._shown: BackgroundValue[Assessment] = BackgroundValue("test")
        self._unedited: BackgroundValue[Assessment] = BackgroundValue("test-unedited")
        self.pilot_fitness: float | None = None  # on the validation episodes
        self._pilot: BackgroundJob[float] = BackgroundJob("pilot")

    def shown(self, patience: float = 0.0) -> Assessment | None:
        """Return the test result of the brain on show, or None until it is ready."""
        return _score(self._shown, self._playback.agent, patience)

    @property
    def is_testing_shown(self) -> bool:
        """Whether the test that `shown` last asked for is still running."""
        return self._shown.busy

    def unedited(self) -> Assessment | None:
        """Return the test result of the shown brain before its edits, or None if there is none."""
        agent = self._playback.agent
        return _score(self._unedited, agent.unedited if agent else None, 0.0)

    def score_pilot(self, experiment: Experiment) -> None:
        """Start scoring the world's scripted controller, if it has one, for `pilot_fitness`."""
        self._pilot.cancel()
        self.pilot_fitness = None
        if pilot := pilot_evaluator(experiment):
            no_genes, episodes = np.empty((1, 0)), pilot.validation_episodes()
            self._pilot.start(
                lambda cancel: float(pilot.score(no_genes, episodes, cancel).fitness[0])
            )

    def tick(self, seconds: float) -> None:
        if (fitness := self._pilot.take()) is not None:
            self.pilot_fitness = fitness

    def close(self) -> None:
        for worker in (self._shown, self._unedited, self._pilot):
            worker.close()


def can_be_tested(agent: Agent) -> bool:
    task = Task.of(agent.experiment.world)
    return not (task is None or task.lacks_episodes or agent.evaluator.why_not_runnable)


def _score(
    worker: BackgroundValue[Assessment], agent: Agent | None, patience: float
) -> Assessment | None:
    if agent is None or not can_be_tested(agent):
        return None

    def work(cancel: Cancel) -> Assessment:
        return assess(agent.evaluator, agent.genes, cancel=cancel, held=agent.held)

    return worker.get((agent.evaluator, agent.identity), work, patience)

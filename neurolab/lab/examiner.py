"""Testing a brain on unseen episodes, in the background."""

import time
from dataclasses import dataclass

import numpy as np

from neurolab.engine.assessment import Assessment, assess
from neurolab.engine.experiment import Experiment
from neurolab.engine.simulator import Simulator
from neurolab.lab.background import Background


@dataclass(frozen=True, eq=False)
class Verdict:
    simulator: Simulator
    genes: np.ndarray
    assessment: Assessment


class Examiner:
    def __init__(self) -> None:
        self.verdict: Verdict | None = None  # may be of a brain that was watched earlier
        self._tests: Background[Verdict] = Background("test")
        self._watched: tuple[Simulator, np.ndarray] | None = None
        self._began = 0.0
        self.pilot_fitness: float | None = None  # on the validation episodes
        self._pilot: Background[float] = Background("pilot")

    def tick(self) -> None:
        self.verdict = self._tests.take() or self.verdict
        if (fitness := self._pilot.take()) is not None:
            self.pilot_fitness = fitness

    def try_pilot(self, experiment: Experiment) -> None:
        self._pilot.cancel()
        self.pilot_fitness = None
        if pilot := Simulator.of_pilot(experiment):
            no_genes, episodes = np.empty((1, 0)), pilot.validation_episodes()
            self._pilot.start(
                lambda cancel: float(pilot.score(no_genes, episodes, cancel).fitness[0])
            )

    def watch(
        self,
        simulator: Simulator,
        genes: np.ndarray,
        rest: float = 0.0,
        held: dict[int, float] | None = None,
    ) -> None:
        """Test this brain. With a `rest` in seconds, an earlier test is left to finish first."""
        if self._watched and self._watched[0] is simulator and self._watched[1] is genes:
            return
        if simulator.world.lacks_episodes:
            return
        if rest and (self._tests.busy or time.monotonic() < self._began + rest):
            return
        self._watched, self._began = (simulator, genes), time.monotonic()
        self._tests.start(
            lambda cancel: Verdict(
                simulator, genes, assess(simulator, genes, cancel=cancel, held=held)
            )
        )

    def assessment_of(
        self, simulator: Simulator, genes: np.ndarray, patience: float
    ) -> Assessment | None:
        self.watch(simulator, genes)
        self.verdict = self._tests.take(patience) or self.verdict
        return None if self._tests.busy or not self.verdict else self.verdict.assessment

    def forget(self) -> None:
        self._tests.cancel()
        self.verdict = self._watched = None

    def close(self) -> None:
        self._tests.close()
        self._pilot.close()

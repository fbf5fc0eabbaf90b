"""The one evolution loop, for the window, the commands and the Python API."""

import math
import time
import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import psutil

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import diversity
from neurolab.core.kernels import compile_all
from neurolab.core.seeding import key_for
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.simulator import Scores, Simulator
from neurolab.engine.threads import default_threads
from neurolab.optimizers.base import Brood, Ranking

_POPULATIONS_ALIVE = 4  # the one bred, its parents, the last one, and the one on screen


@dataclass(frozen=True, eq=False)
class Generation:
    number: int
    brood: Brood
    scores: Scores
    ranking: Ranking

    @property
    def best(self) -> np.ndarray:
        return self.brood.genomes[self.ranking.order[0]].copy()

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.ranking.fitness.tobytes(), zlib.crc32(self.best.tobytes()))


class Evolution:
    def __init__(self, experiment: Experiment, threads: int | None = None) -> None:
        check_memory(experiment)
        compile_all()  # now, so that it is not timed as evolving
        self.experiment = experiment
        self.simulator = Simulator(experiment, threads or default_threads())
        self.history = History(
            experiment, experiment.optimizer.begin(self.simulator.network.space, None)
        )
        self.latest: Generation | None = None
        self.seconds, self.steps = 0.0, 0
        self._validation_episodes = self.simulator.validation_episodes()

    def step(self, cancel: Cancel | None = None) -> None:
        """One generation. If it is cancelled, nothing has changed."""
        began, cancel = time.perf_counter(), cancel or Cancel()
        experiment, simulator, history = self.experiment, self.simulator, self.history
        number = len(history) + 1
        key = key_for(experiment.run.seed, "breeding", number)
        brood = experiment.optimizer.ask(simulator.network.space, history.memory, key, cancel)
        episodes = simulator.training_episodes(number)
        scores = simulator.score(brood.genomes, episodes, cancel)
        ranking = Ranking.of(scores.fitness, scores[experiment.world.success])
        generation = Generation(number, brood, scores, ranking)
        best, validation, steps = generation.best, math.nan, scores.steps
        if experiment.run.validates(number):
            validated = simulator.score(best[None], self._validation_episodes, cancel)
            validation, steps = validated.fitness[0], steps + validated.steps

        last = len(ranking.order) - 1
        quartiles = ranking.fitness[ranking.order[[0, last // 4, last // 2, last - last // 4]]]
        statistics = (
            *quartiles, validation, ranking.success.max(), diversity(brood.genomes),
            len(brood.genomes) * len(episodes), steps, generation.checksum,
        )  # fmt: skip
        history.append(statistics, best, experiment.optimizer.tell(history.memory, brood, ranking))
        self.latest = generation
        self.steps += steps
        self.seconds += time.perf_counter() - began

    def run(
        self,
        until: int,
        cancel: Cancel | None = None,
        after_each: Callable[[], None] = lambda: None,
    ) -> None:
        """Evolve up to generation `until`, or to the target fitness if that is not yet reached."""
        had_reached_target = self.reached_target
        while len(self.history) < until and (had_reached_target or not self.reached_target):
            self.step(cancel)
            after_each()

    @property
    def steps_per_second(self) -> float:
        return self.steps / self.seconds if self.seconds else 0.0

    @property
    def reached_target(self) -> bool:
        target, statistics = self.experiment.optimizer.target_fitness, self.history.statistics
        return target is not None and len(statistics) > 0 and statistics[-1]["best"] >= target


def check_memory(experiment: Experiment) -> None:
    individuals, genes = experiment.optimizer.brood_size, experiment.network.space.size
    needed, free = _POPULATIONS_ALIVE * individuals * genes * 4, psutil.virtual_memory().available
    if needed > free:
        raise NeurolabError(
            f"{individuals:,} individuals of {genes:,} genes need {needed / 1e9:.1f} GB of memory,"
            f" and {free / 1e9:.1f} GB is free. Use fewer individuals or fewer neurons."
        )

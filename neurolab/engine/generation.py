"""One generation, as a pure function of the optimizer's memory before it."""

import zlib
from dataclasses import dataclass

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.seeding import key_for
from neurolab.engine.episodes import Episodes
from neurolab.engine.fine_tuning import FineTuning
from neurolab.engine.history import Era
from neurolab.engine.simulator import Scores, Simulator
from neurolab.optimizers.base import RECORD, Brood, Memory, Ranking


@dataclass(eq=False, slots=True)
class Generation:
    number: int
    simulator: Simulator
    episodes: Episodes
    brood: Brood
    scores: Scores
    ranking: Ranking
    best: np.ndarray
    memory: Memory  # after it

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.ranking.fitness.tobytes(), zlib.crc32(self.best.data))


class Breeder:
    """Makes the generations of one era."""

    def __init__(self, era: Era, threads: int) -> None:
        self.era, self.simulator = era, Simulator(era.experiment, threads)
        self._search = FineTuning(era.experiment) if era.fine_tuning else era.experiment.optimizer

    def breed(self, number: int, memory: Memory, cancel: Cancel) -> Generation:
        era, simulator, search = self.era, self.simulator, self._search
        space = simulator.network.space
        if number == era.first and era.restarts:
            memory = search.begin(space, era.ancestor)
        elif number == era.first and era.rescores:
            memory = {name: array for name, array in memory.items() if name != RECORD}
        brood = search.ask(
            space, memory, key_for(era.experiment.run.seed, "breeding", number), cancel
        )
        episodes = simulator.training_episodes(number)
        scores = simulator.score(space.complete(brood.genomes), episodes, cancel)
        ranking = Ranking.of(scores.fitness, scores[simulator.world.success])
        best = brood.genomes[ranking.order[0]].copy()
        return Generation(
            number,
            simulator,
            episodes,
            brood,
            scores,
            ranking,
            best,
            search.tell(memory, brood, ranking),
        )

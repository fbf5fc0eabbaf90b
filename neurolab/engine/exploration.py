"""The behaviour of every individual of a run, in two measures. It is recomputed, not stored."""

from dataclasses import dataclass, field, replace

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.measures import Measure
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.generation import Breeder, Generation
from neurolab.engine.history import Era, History
from neurolab.engine.past_generations import PastGenerations
from neurolab.optimizers.base import SearchState

MAX_POINTS = 5_000_000  # individuals collected from one search


@dataclass(frozen=True, eq=False)
class GenerationBehaviours:
    """The behaviours of one generation's individuals, and how well its best did."""

    points: np.ndarray  # (individuals, 2), best first
    best_fitness: float
    has_success: bool  # whether its best succeeds in every episode


@dataclass(eq=False)
class Trail:
    """The behaviours that one search has produced, generation by generation."""

    title: str
    generations: list[GenerationBehaviours] = field(default_factory=list)

    def note(self, generation: Generation, measures: tuple[Measure, ...]) -> None:
        ranking = generation.ranking
        points, best = generation.scores.measured(measures)[ranking.order], ranking.order[0]
        self.generations.append(
            GenerationBehaviours(
                points.astype(np.float32), ranking.fitness[best], ranking.success[best] == 1
            )
        )

    def up_to(self, count: int) -> "Trail":
        return Trail(self.title, self.generations[:count])

    @property
    def evaluations(self) -> int:
        return sum(len(each.points) for each in self.generations)


def first_comparable(history: History, number: int) -> int:
    """Return the last generation, up to `number`, at which the search or the scoring changed."""
    eras = [era for era in history.eras if era.first <= number]
    return max(era.first for era in eras if era.restarts or era.rescores)


class Exploration:
    """Collects the behaviours of a run's individuals, from generation `first` on.

    If the search does not select by fitness, a rival that does is run from scratch for comparison.
    """

    def __init__(self, history: History, first: int) -> None:
        era = history.era_of(first)
        self.first, self.experiment = first, era.experiment
        candidates = (*era.experiment.search_measures, *era.experiment.task.offered_measures)
        by_name = {each.name: each for each in reversed(candidates)}
        names = list(dict.fromkeys(each.name for each in candidates))[:2]
        self.measures = tuple(by_name[name] for name in names)
        self.trails = [Trail("Fine-tuning" if era.fine_tuning else era.experiment.optimizer.title)]
        self._by_fitness = None if era.fine_tuning else era.experiment.optimizer.by_fitness()
        self._past, self._evaluations = PastGenerations(history), 0
        self._rival: Breeder | None = None
        self._rival_state: SearchState = {}

    @property
    def last(self) -> int:
        """The latest generation whose behaviours have been collected."""
        return self.first + len(self.trails[0].generations) - 1

    def extend(self, cancel: Cancel) -> None:
        """Collect one more generation, or raise NeurolabError if that is not possible."""
        cancel.check()
        if len(self.measures) < 2:
            raise NeurolabError("this world reports no measures but its fitness")
        if self._evaluations >= MAX_POINTS:
            raise NeurolabError(f"at most {MAX_POINTS:,} individuals are shown")
        generation = self._past.generation(self.last + 1, cancel)
        self._extend_rival(cancel)
        self.trails[0].note(generation, self.measures)
        self._evaluations += len(generation.ranking.order)

    def _extend_rival(self, cancel: Cancel) -> None:
        if self._by_fitness is None:
            return
        if self._rival is None:
            era = Era(1, replace(self.experiment, optimizer=self._by_fitness))
            self._rival = Breeder(era, default_threads())
            self.trails.append(Trail("Selected by fitness"))
        done = self.trails[1].generations
        if not (done and done[-1].has_success and self.experiment.task.ends_on_success):
            generation, self._rival_state = self._rival.breed(
                len(done) + 1, self._rival_state, cancel
            )
            self.trails[1].note(generation, self.measures)

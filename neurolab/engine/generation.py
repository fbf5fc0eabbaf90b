"""One generation, as a pure function of the optimizer's state before it."""

import math
import zlib
from collections.abc import KeysView
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import GeneSpace, diversity
from neurolab.core.seeding import key_for
from neurolab.engine.confirming import confirmed
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.scores import LENGTH, Scores
from neurolab.engine.experiment import REGISTRIES
from neurolab.engine.history import Era, Statistics
from neurolab.engine.lineups import Lineup
from neurolab.engine.normalising import first_normalisation, next_normalisation, normalised
from neurolab.optimizers.base import RECORD, Population, Ranking, SearchState, misdeclared_array
from neurolab.worlds.environment import Environment

_KEYS_AT_ONCE = 32


@dataclass(eq=False, slots=True)
class Generation:
    """A population with its scores."""

    number: int
    evaluator: Evaluator
    episodes: Episodes
    population: Population
    scores: Scores
    ranking: Ranking
    best: np.ndarray
    mean: np.ndarray | None = None  # of the search's distribution afterwards, if it offers that
    normalising_steps: int = 0  # simulated in addition, to measure the sensors
    # The rest are for a world with rivals.
    rivals: SearchState = field(default_factory=dict)  # the arrays that say who it met
    judges: tuple[Lineup, ...] = ()  # the fixed opponents that validate its candidate
    others: dict[str, "Generation"] = field(default_factory=dict)  # other populations, by name
    rival_steps: int = 0  # simulated for those, and to judge the hall

    @property
    def candidate(self) -> np.ndarray:
        """The genome that stands for this generation: it is validated, and may become champion."""
        return self.best if self.mean is None else self.mean

    @property
    def team(self) -> np.ndarray:
        """The candidate or, with several populations, a row for the candidate of each."""
        if not self.others:
            return self.candidate
        return np.stack([each.candidate for each in (self, *self.others.values())])

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.best.tobytes() + self.ranking.fitness.tobytes())

    def arrays_to_store(self) -> dict[str, np.ndarray]:
        """Return the arrays that another machine might not be able to recompute."""
        arrays = {"genomes": self.population.genomes, "parents": self.population.parents}
        arrays |= self.rivals
        if self.mean is not None:
            arrays["mean"] = self.mean
        is_exact = self.evaluator.experiment.scores_exactly
        return arrays if is_exact else arrays | {"scores": self.scores.values}


class Breeder:
    """Breeds and scores a run's generations, for one `Era`: a span with unchanging settings."""

    def __init__(
        self, era: Era, threads: int, environment: Environment | None = None, population: int = 0
    ) -> None:
        """Prepare to breed. Where a world has several populations, `population` says which."""
        self.era, self._purpose = era, f"breeding {population}" if population else "breeding"
        self.evaluator = evaluator_for(era.experiment, threads, environment=environment)
        self.libraries = () if era.fine_tuning else era.experiment.optimizer.library_versions()
        experiment = era.experiment
        self._seed = experiment.run.seed
        self._validates_on_training = (
            experiment.task.validates_on_training and not experiment.has_rivals
        )
        is_built_in = REGISTRIES["optimizer"].is_built_in(experiment.optimizer.kind)
        self._is_plugin = not (is_built_in or era.fine_tuning)
        self._checked_names: KeysView[str] | None = None

    def breed(
        self,
        number: int,
        state: SearchState,
        cancel: Cancel,
        known: np.ndarray | None = None,
        episodes: Episodes | None = None,
    ) -> tuple[Generation, SearchState]:
        """Breed and score generation `number`, and return it with the search's next state.

        If the generation's stored scores are passed as `known`, no episodes are played.
        `episodes` replaces the generation's usual training episodes.
        """
        era, search, network = self.era, self.era.search, self.evaluator.network
        space = network.space
        if number == era.first and era.restarts:
            state = search.begin(space, era.ancestor) | first_normalisation(network, era.ancestor)
        elif number == era.first and era.rescores:
            state = {name: array for name, array in state.items() if name != RECORD}
        key = _breeding_keys(self._seed, self._purpose, number // _KEYS_AT_ONCE)[
            number % _KEYS_AT_ONCE
        ]
        picks = era.picks if number == era.first else None
        before = state
        if picks:
            state = era.experiment.optimizer.with_parents(state, picks.genomes)
        population = search.ask(space, state, key, cancel)
        if self._is_plugin:
            population.genomes = _usable_genomes(population.genomes, space)
        if picks:
            population.renumber_parents(picks.ranks)
        population.genomes = normalised(network, before, space.complete(population.genomes))
        generation = self.score(number, population, cancel, known, episodes)
        ranking = generation.ranking
        if self._step_cost:
            ranking = replace(ranking, fitness=self._less_step_cost(generation.scores))
        state = search.tell(state, population, ranking)
        if network.normaliser:
            normalisation, generation.normalising_steps = next_normalisation(
                self.evaluator,
                population.genomes[ranking.order],
                generation.episodes,
                number,
                cancel,
            )
            state = state | normalisation
        if state.keys() != self._checked_names:  # fail now, not when the run file is opened
            if name := misdeclared_array(state, era.arrays_of_one_population):
                raise NeurolabError(
                    f"{type(search).__name__}.tell: {name!r} must be a NumPy array, with the dtype"
                    " and shape that `state_arrays` declares for it"
                )
            self._checked_names = state.keys()
        if era.offers_mean:
            mean = era.experiment.optimizer.mean(space, state)
            mean = space.complete(_usable_genomes(mean[None], space))[0]
            generation.mean = normalised(network, state, mean)
        return generation, state

    def rebuild(self, number: int, stored: SearchState, cancel: Cancel) -> Generation:
        """Return a generation from the arrays that its `arrays_to_store` gave."""
        population = Population(stored["genomes"], stored["parents"])
        episodes = self._stored_episodes(number, stored)
        generation = self.score(number, population, cancel, stored.get("scores"), episodes)
        generation.mean = stored.get("mean")
        return generation

    def score(
        self,
        number: int,
        population: Population,
        cancel: Cancel,
        known: np.ndarray | None = None,
        episodes: Episodes | None = None,
    ) -> Generation:
        evaluator = self.evaluator
        if episodes is None:
            episodes = evaluator.training_episodes(number)
        if known is None:
            scores = evaluator.score(population.genomes, episodes, cancel)
        else:
            scores = Scores(evaluator.result_names, known, steps=0)
        is_reversed = evaluator.experiment.optimizer.ties_go_to_later
        ranking = Ranking.of(scores.fitness, evaluator.successes(scores), is_reversed)
        if self._step_cost:
            ranked = self._less_step_cost(scores)
            ranking.order = Ranking.of(ranked, ranking.success, is_reversed).order
        if measures := evaluator.experiment.search_measures:
            ranking.measures, ranking.behaviour = measures, scores.measured(measures)
        best = population.genomes[ranking.order.item(0)].copy()
        return Generation(number, evaluator, episodes, population, scores, ranking, best)

    def statistics_of(self, generation: Generation, cancel: Cancel) -> Statistics:
        """Summarise a generation, validating its candidate for champion if validation is due."""
        ranking, genomes = generation.ranking, generation.population.genomes
        fitness, at_rank, last = ranking.fitness.item, ranking.order.item, len(genomes) - 1
        best = fitness(at_rank(0))
        validation, steps = best, 0
        if generation.mean is not None or not self._validates_on_training:
            validation, steps = self._validate(generation, cancel)
        success = ranking.success.item(at_rank(0))
        if self._step_cost:  # the quartiles are of the true fitness
            at_rank = Ranking.of(ranking.fitness, ranking.success).order.item
        upper, median = fitness(at_rank(last // 4)), fitness(at_rank(last // 2))
        lower = fitness(at_rank(last - last // 4))
        episodes = len(genomes) * len(generation.episodes.starts)
        steps += generation.scores.steps + generation.normalising_steps + generation.rival_steps
        spread, checksum = diversity(genomes), generation.checksum
        return Statistics(
            best, upper, median, lower, validation, success, spread, episodes, steps, checksum
        )

    def _validate(self, generation: Generation, cancel: Cancel) -> tuple[float, int]:
        """Return the candidate's validation score (NaN if not due) and the steps simulated."""
        evaluator, number = self.evaluator, generation.number
        if number != self.era.first and not self.era.experiment.run.validates(number):
            return math.nan, 0
        genes, episodes = generation.candidate, generation.episodes
        if generation.judges:
            evaluator = evaluator.against(generation.judges)
        if not self._validates_on_training:
            episodes = evaluator.validation_episodes()
        scores = evaluator.score(genes[None], episodes, cancel)
        validation, steps = confirmed(evaluator, genes, float(scores.fitness[0]), number, cancel)
        return validation, scores.steps + steps

    @property
    def _step_cost(self) -> float:
        """The cost of a step. It is 0 for a search that keeps scores, which its views may show."""
        experiment = self.era.experiment
        return 0.0 if experiment.optimizer.needs_same_episodes else experiment.run.step_cost

    def _stored_episodes(self, number: int, stored: SearchState) -> Episodes:
        return self.evaluator.training_episodes(number)

    def _less_step_cost(self, scores: Scores) -> np.ndarray:
        """Return the fitness that the search goes by. What is reported is always the true one."""
        return scores.fitness - self._step_cost * scores.values[:, LENGTH]


def _usable_genomes(genomes: np.ndarray, space: GeneSpace) -> np.ndarray:
    """Return a plug-in's genomes as kernels and files need them: float32, and within bounds."""
    if np.shape(genomes)[1:] != (space.size,):
        raise NeurolabError(
            f"the search's `ask` must give genomes of shape (individuals, {space.size}), not"
            f" {np.shape(genomes)}"
        )
    return np.ascontiguousarray(np.clip(genomes, *space.bounds(slice(None))), np.float32)


@lru_cache(16)
def _breeding_keys(seed: int, purpose: str, batch: int) -> list[int]:
    """Return the random keys for a batch of generations, which is quicker than singly."""
    first = batch * _KEYS_AT_ONCE
    return [key_for(seed, purpose, number) for number in range(first, first + _KEYS_AT_ONCE)]

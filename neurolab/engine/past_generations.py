"""Access to a run's past generations, which are recomputed and verified if they were not stored."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.elite_map import EliteMap
from neurolab.core.errors import NeurolabError
from neurolab.core.front import Front, brain_title
from neurolab.engine import hall
from neurolab.engine.coevolution import breeder_for
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.generation import Breeder, Generation
from neurolab.engine.history import Champion, Checkpoint, History
from neurolab.engine.normalising import first_normalisation
from neurolab.engine.replay import Agent
from neurolab.engine.rivalry import prefix_of
from neurolab.optimizers.base import SearchState
from neurolab.optimizers.views import ViewType


class NotReproducibleError(NeurolabError):
    """A recomputed generation is not the one that the run recorded."""


class PastGenerations:
    """Retrieves any generation of a history, recomputing it from a checkpoint if necessary."""

    def __init__(self, history: History) -> None:
        self.history = history
        self._breeder_of = lru_cache(8)(lambda era: breeder_for(era, default_threads()))
        self._last: tuple[Generation, SearchState] | None = None

    def generation(self, number: int, cancel: Cancel | None = None) -> Generation:
        self.check(number)
        stored, cancel = self.history.stored_population(number), cancel or Cancel()
        if stored is None:
            generation = self._recompute(number, cancel)[0]
        else:
            generation = self._checked(self._breeder(number).rebuild(number, stored, cancel))
        if generation.evaluator.experiment.has_rivals:  # all are shown against the latest judges
            lineups = self.history.lineups_of(number)
            return replace(generation, evaluator=generation.evaluator.against(lineups))
        return generation

    def view_after(
        self, wanted: type[ViewType], number: int, cancel: Cancel | None = None
    ) -> ViewType | None:
        """Return a summary of the search's state after a generation, such as MAP-Elites' grid.

        `wanted` is the summary's class. Return None if the search offers none of that class.
        """
        self.check(number)
        era, checkpoint = self.history.era_of(number), self.history.checkpoint
        if era.fine_tuning or wanted not in era.experiment.optimizer.view_types:
            return None
        is_latest = number == checkpoint.generation
        state = checkpoint.state if is_latest else self._recompute(number, cancel or Cancel())[1]
        return era.experiment.optimizer.view(wanted, state, era.experiment.search_measures)

    def last_view(self, wanted: type[ViewType], cancel: Cancel | None = None) -> ViewType | None:
        """Return a summary of the search's state, of class `wanted`, when evolution ended.

        MAP-Elites' grid is one such summary. Later steps of fine-tuning are ignored.
        """
        return self.view_after(wanted, self.history.last_evolved(len(self.history)), cancel)

    def best(self, number: int, cancel: Cancel | None = None) -> np.ndarray:
        """Return a generation's candidate for champion: its best, or the search's mean."""
        stored = self.history.stored_best(number)
        return self.generation(number, cancel).candidate if stored is None else stored

    def team(self, number: int, cancel: Cancel | None = None) -> np.ndarray:
        """Return what `best` does or, with several populations, a row for each of them."""
        self.check(number)
        if (stored := self.history.stored_team(number)) is not None:
            return stored
        roster = self.history.era_of(number).experiment.roster
        if roster and roster.populations > 1:  # only one population is ever stored whole
            return self._recompute(number, cancel or Cancel())[0].team
        return self.best(number, cancel)

    def agent(self, number: int, genes: np.ndarray) -> Agent:
        """Return the genome that `best` gives as an agent, in its generation's episodes."""
        evaluator = self._breeder(number).evaluator.against(self.history.lineups_of(number))
        return Agent(
            f"{self.history.era_of(number).candidate_name} of generation {number:,}",
            evaluator,
            genes,
            evaluator.training_episodes(number),
            generation=number,
        )

    def elite(self, number: int, elites: EliteMap, cell: int) -> Agent:
        """Return the brain in one cell of MAP-Elites' grid, in generation `number`'s episodes."""
        evaluator = self._breeder(number).evaluator
        row, column = divmod(cell, elites.grid.columns)
        genes = elites.genomes_of(np.array([cell]))[0]
        label = f"Cell {column + 1}, {row + 1} of the map"
        return Agent(label, evaluator, genes, evaluator.training_episodes(number))

    def front_brain(self, number: int, front: Front, index: int) -> Agent:
        """Return one brain of a Pareto front, in the episodes that gave it its point."""
        evaluator = self.evaluator(number)
        episodes = evaluator.training_episodes(number)
        return Agent(brain_title(index), evaluator, front.genomes[index].copy(), episodes)

    def evaluator(self, number: int) -> Evaluator:
        """Return an evaluator with the settings that generation `number` was scored under."""
        return self._breeder(number).evaluator

    def fork(self, number: int, cancel: Cancel | None = None) -> History:
        """Return a copy of the history as it was after generation `number`.

        If this machine cannot recompute the search's state, the search restarts from the champion.
        """
        self.check(number)
        whole, cancel = self.history.since(0), cancel or Cancel()
        eras = [era for era in whole.eras if era.first <= number]
        statistics, first = whole.statistics[:number], self.history.contest_began_by(number)
        champion = self._champion_of(statistics, first, cancel)
        if number == whole.checkpoint.generation:
            state = whole.checkpoint.state
        else:
            state = whole.states.get(number) or self._state_after(number, champion, cancel)
        if hall.STANDINGS in state:  # only scores against the same judges can be compared
            first = max(first, *(era.first for era in eras if era.restarts))
            champion = self._champion_of(hall.restated(statistics, state, first), first, cancel)
        fork = History([])
        fork.apply(
            replace(
                whole,
                eras=eras,
                checkpoint=Checkpoint(number, state, champion),
                statistics=statistics,
                stages=[stage for stage in whole.stages if stage[0] <= number],
                seconds=0.0,
            )
        )
        return fork

    def check(self, number: int) -> None:
        if not 1 <= number <= len(self.history):
            raise NeurolabError(
                f"generation: the run has generations 1 to {len(self.history):,}, not {number:,}"
            )

    def _champion_of(self, statistics: np.ndarray, first: int, cancel: Cancel) -> Champion:
        scores = statistics["validation"][first - 1 :]
        winner = first + int((-scores).argsort(kind="stable")[0])
        return Champion(self.team(winner, cancel), winner, float(scores[winner - first]))

    def _breeder(self, number: int) -> Breeder:
        return self._breeder_of(self.history.era_of(number))

    def _state_after(self, number: int, champion: Champion, cancel: Cancel) -> SearchState:
        try:
            return self._recompute(number, cancel)[1]
        except NotReproducibleError:
            if self.history.era_of(number).is_exact:
                raise
        experiment = self.history.era_of(number).experiment
        network, state = experiment.network, SearchState()
        for population, genes in enumerate(np.atleast_2d(champion.team)):
            own = experiment.optimizer.begin(network.space, genes)
            own = own | first_normalisation(network, genes)
            state |= {prefix_of(population) + name: array for name, array in own.items()}
        return state

    def _recompute(self, number: int, cancel: Cancel) -> tuple[Generation, SearchState]:
        last = self._last
        if last and last[0].number == number:
            return last
        start, state = self.history.state_up_to(number, inclusive=False)
        if last and start < last[0].number < number:
            start, state = last[0].number, last[1]
        for current in range(start + 1, number + 1):
            known = (self.history.stored_population(current) or {}).get("scores")
            breeder = self._breeder(current)
            experiment = breeder.era.experiment
            # Stored scores are those of one population, and do not measure the sensors.
            plays = known is None or experiment.has_rivals or bool(experiment.network.normaliser)
            reason = experiment.why_not_evolvable if plays else experiment.missing_plugins
            if reason:
                raise NotReproducibleError(f"generation {number:,} was not stored, and {reason}")
            generation, state = breeder.breed(current, state, cancel, known)
            self._checked(generation)
        self._last = generation, state
        return generation, state

    def _checked(self, generation: Generation) -> Generation:
        if generation.checksum == self.history.statistics[generation.number - 1]["checksum"]:
            return generation
        message = (
            f"generation {generation.number:,} comes out differently here than where the run was"
            " made, so its population cannot be shown"
        )
        experiment = generation.evaluator.experiment
        if not self.history.era_of(generation.number).is_exact:
            part = next((each for each in experiment.parts if not each.is_exact), experiment.world)
            message += f". It was not stored, and {part.title} differs between processors."
        elif reason := experiment.world.why_replays_may_differ:
            message += f". {reason}"
        raise NotReproducibleError(message)

"""One generation of a world with rivals, as a pure function of the state before it."""

from dataclasses import replace

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.seeding import key_for, uniform
from neurolab.engine import hall
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators.matches import MatchEvaluator
from neurolab.engine.generation import Breeder, Generation
from neurolab.engine.history import Era
from neurolab.engine.lineups import Lineup
from neurolab.engine.rivalry import (
    LEADERS,
    RIVAL_GENERATIONS,
    RIVALS,
    judging_lineups,
    names_by_population,
    players_of,
    prefix_of,
    roster_of,
    showing_lineups,
)
from neurolab.optimizers.base import SearchState
from neurolab.worlds.environment import Environment

_LEADING_SHARE = 0.2  # of a generation, from which the next one's rivals are drawn
_MOST_LEADERS = 32


def breeder_for(era: Era, threads: int, environment: Environment | None = None) -> Breeder:
    kind = RivalBreeder if era.experiment.has_rivals else Breeder
    return kind(era, threads, environment)


class RivalBreeder(Breeder):
    """Breeds each population against rivals from the last generation and from the hall.

    All individuals of a population meet the same rivals in the same episodes. The generation that
    it returns is that of the population which the run follows, and it holds the others.
    """

    def __init__(self, era: Era, threads: int, environment: Environment | None = None) -> None:
        super().__init__(era, threads, environment)
        experiment = era.experiment
        self._roster, self._names = roster_of(experiment), names_by_population(experiment)
        assert isinstance(self.evaluator, MatchEvaluator)
        self._matches = self.evaluator
        self._own_arrays = era.arrays_of_one_population
        self._ancestors = [era.ancestor, *map(self._ancestor_of, self._names[1:])]
        self._breeders = [Breeder(era, threads, environment)] + [
            Breeder(replace(era, ancestor=ancestor, picks=None), threads, environment, population)
            for population, ancestor in enumerate(self._ancestors[1:], 1)
        ]
        for each in self._breeders:  # one evaluator keeps one set of environments and workers
            each.evaluator = self.evaluator

    def breed(
        self,
        number: int,
        state: SearchState,
        cancel: Cancel,
        known: np.ndarray | None = None,
        episodes: Episodes | None = None,
    ) -> tuple[Generation, SearchState]:
        if number == self.era.first and self.era.restarts:
            state = {}
        experiment, rivals = self.era.experiment, self._drawn_rivals(number, state)
        bred: list[Generation] = []
        after: SearchState = {}
        for population, breeder in enumerate(self._breeders):
            prefix = prefix_of(population)
            own = {
                name: state[prefix + name] for name in self._own_arrays if prefix + name in state
            }
            episodes = self._training_episodes(number, rivals, population)
            one, own = breeder.breed(number, own, cancel, None if population else known, episodes)
            bred.append(one)
            after |= {prefix + name: array for name, array in own.items()}
        generation, team = bred[0], np.stack([each.candidate for each in bred])
        after[LEADERS] = _leaders_of(bred)
        kept, steps = self._hall_after(number, state, team, cancel)
        after |= kept
        generation.rivals = rivals
        generation.judges = judging_lineups(experiment, after)
        generation.rival_steps = steps + sum(
            each.scores.steps + each.normalising_steps for each in bred[1:]
        )
        names = (self._roster.names[name or 0] for name in self._names[1:])
        generation.others = dict(zip(names, bred[1:], strict=True))
        shown = showing_lineups(experiment, generation.judges, generation.team, number)
        generation.evaluator = self.evaluator.against(shown)
        return generation, after

    def _stored_episodes(self, number: int, stored: SearchState) -> Episodes:
        return self._training_episodes(number, stored, 0)

    def _ancestor_of(self, name: int | None) -> np.ndarray | None:
        """Return the genome from which another population sets out, when the run begins from one.

        It is that name's player in the first line-up, where a saved champion has its own team.
        """
        experiment = self.era.experiment
        if self.era.ancestor is None or name is None or not experiment.lineups:
            return None
        player = experiment.lineups[0].players[name]
        return player.genes if player and player.brain == experiment.brain else None

    def _drawn_rivals(self, number: int, state: SearchState) -> SearchState:
        """Draw the teams that this generation meets. The first generation meets random brains."""
        experiment = self.era.experiment
        settings, key = experiment.rivals, key_for(experiment.run.seed, "rivals", number)
        count = settings.opponents
        generations = np.full(count, number - 1, np.int64)
        if LEADERS not in state:
            shape = count, len(self._names), -1
            teams = experiment.network.space.sample(key, count * len(self._names)).reshape(shape)
            for population, ancestor in enumerate(self._ancestors):
                if ancestor is not None:
                    teams[:, population] = ancestor
            return {RIVALS: teams, RIVAL_GENERATIONS: generations}
        chance, *draws = uniform(key, count + 1).tolist()
        # Rounding by chance gives the right share in the long run, even with only one rival.
        from_hall = int(settings.hall_share * count + chance)
        leaders, past = state[LEADERS], state[hall.TEAMS]
        teams = leaders[[int(draw * len(leaders)) for draw in draws]]
        rows = [int(draw * len(past)) for draw in draws[:from_hall]]
        teams[:from_hall], generations[:from_hall] = past[rows], state[hall.GENERATIONS][rows]
        return {RIVALS: teams, RIVAL_GENERATIONS: generations}

    def _training_episodes(self, number: int, rivals: SearchState, population: int) -> Episodes:
        """Return one population's matches. With self-play, it takes each name in turn."""
        experiment, roster, name = self.era.experiment, self._roster, self._names[population]
        teams = zip(rivals[RIVALS], rivals[RIVAL_GENERATIONS].tolist(), strict=True)
        lineups = [
            Lineup.of(
                roster,
                (number + at) % len(roster.names) if name is None else name,
                players_of(experiment, *team),
            )
            for at, team in enumerate(teams)
        ]
        return self._matches.training_episodes(number, lineups)

    def _hall_after(
        self, number: int, state: SearchState, team: np.ndarray, cancel: Cancel
    ) -> tuple[SearchState, int]:
        """Return the hall's arrays for the next state, and the steps simulated to judge it."""
        era, experiment = self.era, self.era.experiment
        is_new = hall.TEAMS not in state or (number == era.first and era.rescores)
        renews = experiment.world.pilot is None and (is_new or number.bit_count() == 1)
        kept = hall.admitted(state, team, number, experiment.rivals.hall_size, renews)
        if not renews:
            judging = (hall.JUDGES, hall.JUDGE_GENERATIONS, hall.STANDINGS)
            return kept | {name: state[name] for name in judging if name in state}, 0
        kept |= hall.chosen_judges(kept)
        episodes = self._matches.validation_episodes(judging_lineups(experiment, kept))
        scores = self._matches.score(kept[hall.TEAMS][:, 0], episodes, cancel)
        standings = np.column_stack([kept[hall.GENERATIONS], scores.fitness])
        return kept | {hall.STANDINGS: standings}, scores.steps


def _leaders_of(bred: list[Generation]) -> np.ndarray:
    """Return the best of each population, as teams in order of rank."""
    size = min(len(each.ranking.order) for each in bred)
    count = min(max(round(_LEADING_SHARE * size), 1), _MOST_LEADERS)
    return np.stack([each.population.genomes[each.ranking.order[:count]] for each in bred], axis=1)

"""Tournaments, in which every player meets every other on the same starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.core.errors import NeurolabError
from neurolab.core.settings import MAX_EPISODES
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.evaluators.base import Evaluator
from neurolab.engine.evaluators.threads import default_threads
from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.lineups import Lineup, Player, lineups_against
from neurolab.engine.past_generations import PastGenerations
from neurolab.engine.replay import Agent
from neurolab.engine.rivalry import players_of, roster_of
from neurolab.engine.viewpoints import played_by

MOST_PLAYERS = 256


@dataclass(frozen=True, eq=False)
class Tournament:
    """The mean fitness of each row's player against each column's.

    Attributes:
        scores: (rows, columns).
        labels: The name of each row's player.
        generations: The generation of each row and column, in a tournament of a run's champions.
        name: The agents that the rows play, or "" where they play every name in turn.
    """

    experiment: Experiment
    players: tuple[Player, ...]
    columns: tuple[tuple[Lineup, ...], ...]
    episodes: int  # of each cell
    scores: np.ndarray
    generations: tuple[int, ...] = ()
    name: str = ""

    def __repr__(self) -> str:
        return f"<Tournament: {len(self.players):,} players, {self.episodes:,} matches a pair>"

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(player.label for player in self.players)

    @property
    def progress(self) -> np.ndarray:
        """Each row's mean score. All rows met the same opponents, so these can be compared."""
        return self.scores.mean(axis=1)

    def match(self, row: int, column: int) -> Agent:
        """Return the row's player in the very episodes that gave one cell its score."""
        player, lineups = self.players[row], self.columns[column]
        assert player.genes is not None
        evaluator = evaluator_for(played_by(player, self.experiment).against(lineups))
        label = f"{player.label[:1].upper()}{player.label[1:]}"
        episodes = _from_every_side(evaluator, lineups, self.episodes)
        held = dict(player.held)
        return Agent(label, evaluator, player.genes, episodes, held=held, is_unseen=True)


def tournament(
    history: History,
    name: str | None = None,
    most: int = 24,
    episodes: int = 16,
    cancel: Cancel | None = None,
) -> Tournament:
    """Play up to `most` of a run's stored champions, evenly spaced, against each other.

    Args:
        name: The agents whose champions are the rows. By default, those that the run follows.
    """
    experiment = _with_rivals(history.eras[-1].chosen)
    roster, stored = roster_of(experiment), history.stored_generations
    if not stored:
        raise NeurolabError("the run has no champions yet. Evolve it first.")
    _check_size(most, episodes)
    rows = np.unique(np.linspace(len(stored) - 1, 0, most).round().astype(int))
    generations, past = tuple(stored[row] for row in rows), PastGenerations(history)
    teams = [players_of(experiment, past.team(each, cancel), each) for each in generations]
    number = experiment.followed_name if name is None else roster.number_of(name)
    names = range(len(roster.names)) if number is None else [number]
    columns = [tuple(Lineup.of(roster, each, team) for each in names) for team in teams]
    played = _played(experiment, [team[number or 0] for team in teams], columns, episodes, cancel)
    side = "" if number is None else roster.names[number]
    return replace(played, generations=generations, name=side)


def round_robin(
    experiment: Experiment,
    players: Sequence[Player],
    episodes: int = 16,
    cancel: Cancel | None = None,
) -> Tournament:
    """Play brains of any kinds against each other, in an experiment's world and by its fitness.

    Each takes every name in turn, while its opponent plays all the others.
    """
    roster = roster_of(_with_rivals(experiment))
    _check_size(len(players), episodes)
    columns = [lineups_against(roster, [player]) for player in players]
    return _played(experiment, players, columns, episodes, cancel)


def player_of(history: History, generation: int, name: str | None = None) -> Player:
    """Return a generation's champion of one name, by default the name that the run follows."""
    experiment = _with_rivals(history.eras[-1].chosen)
    number = experiment.followed_name if name is None else roster_of(experiment).number_of(name)
    team = PastGenerations(history).team(generation)
    return players_of(experiment, team, generation)[number or 0]


def _played(
    experiment: Experiment,
    players: Sequence[Player],
    columns: Sequence[tuple[Lineup, ...]],
    episodes: int,
    cancel: Cancel | None,
) -> Tournament:
    shared = evaluator_for(experiment)
    cells = [_from_every_side(shared, lineups, episodes) for lineups in columns]
    scores = scores_against(experiment, players, cells, cancel)
    return Tournament(experiment, tuple(players), tuple(columns), len(cells[0]), scores)


def _from_every_side(evaluator: Evaluator, lineups: Sequence[Lineup], count: int) -> Episodes:
    """Return about `count` matches. Each start is played in each line-up, so luck cancels out."""
    starts = evaluator.against(lineups[:1]).test_episodes(max(count // len(lineups), 1))
    return starts.part(np.arange(len(starts)).repeat(len(lineups))).against(lineups)


def scores_against(
    experiment: Experiment,
    players: Sequence[Player],
    cells: Sequence[Episodes],
    cancel: Cancel | None = None,
    progress: Progress = no_progress,
) -> np.ndarray:
    """Return each player's mean fitness in each set of episodes: (players, sets).

    Players that differ only in their genes are scored together, so that they fill a vector's lanes.
    """
    groups: dict[object, list[int]] = {}
    for row, player in enumerate(players):
        # A held neuron's number depends on the genome, where networks grow.
        kind = row if player.held else (player.brain, player.conditions)
        groups.setdefault(kind, []).append(row)
    scores, done = np.empty((len(players), len(cells))), 0
    for rows in groups.values():
        first = players[rows[0]]
        genomes = np.array([players[row].genes for row in rows])
        evaluator = evaluator_for(played_by(first, experiment), default_threads())
        if len(rows) == 1:
            evaluator = evaluator.for_genome(genomes[0])
        for column, episodes in enumerate(cells):
            scores[rows, column] = evaluator.score(genomes, episodes, cancel, first.held).fitness
            progress(done := done + len(rows), scores.size)
    return scores


def _with_rivals(experiment: Experiment) -> Experiment:
    if not experiment.has_rivals:
        raise NeurolabError("a tournament needs a world with rivals, such as volleyball")
    return experiment


def _check_size(players: int, episodes: int) -> None:
    if not 1 <= players <= MOST_PLAYERS:
        raise NeurolabError(f"a tournament takes from 1 to {MOST_PLAYERS} players, not {players:,}")
    if not 1 <= episodes <= MAX_EPISODES:
        raise NeurolabError(f"episodes: must be from 1 to {MAX_EPISODES:,}, not {episodes:,}")

"""A class's league, in which every entry to a game plays every other from each side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from neurolab.core.cancel import Cancel, Progress, no_progress
from neurolab.engine.episodes import Episodes
from neurolab.engine.evaluators import evaluator_for
from neurolab.engine.experiment import Experiment
from neurolab.engine.lineups import Lineup, Player
from neurolab.engine.replay import Agent
from neurolab.engine.rivalry import roster_of
from neurolab.engine.tournament import scores_against
from neurolab.engine.viewpoints import played_by
from neurolab.marking.entries import ClassEntry

POINTS_FOR_A_WIN, POINTS_FOR_A_DRAW = 3, 1
_MOST_STARTS = 16
# About how many matches each side plays in the whole league. A larger class gets fewer starts.
_COMPILED_MATCHES, _STEPPED_MATCHES = 20_000, 1_000

Team = tuple[Player, ...]  # an entry's player for each of the world's names


class Standing(NamedTuple):
    """One row of the league table. It counts opponents, and not single matches."""

    won: int
    drawn: int
    lost: int
    points: int
    mean_margin: float  # over all its opponents

    @property
    def order(self) -> tuple[float, float]:
        """A key that sorts the best first."""
        return -self.points, -self.mean_margin


@dataclass(frozen=True, eq=False)
class League:
    """The results of every pair of entries.

    A pair plays the same starts once with each entry as each name. The entry with the higher mean
    fitness in those matches wins the pair.

    Attributes:
        scores: (entries, entries), the mean fitness of each row's entry against each column's.
    """

    experiment: Experiment
    entries: tuple[ClassEntry, ...]
    teams: tuple[Team, ...]
    starts: Episodes
    scores: np.ndarray

    @classmethod
    def play(
        cls,
        experiment: Experiment,
        scored: Sequence[tuple[ClassEntry, Experiment]],
        seed: int,
        cancel: Cancel,
        progress: Progress = no_progress,
    ) -> "League":
        """Play entries, each with the experiment that the rules give it, in the rules' world."""
        entries, teams = tuple(e for e, _ in scored), tuple(_team_of(*each) for each in scored)
        roster, count = roster_of(experiment), len(teams)
        budget = _COMPILED_MATCHES if experiment.world.is_compiled else _STEPPED_MATCHES
        wanted = min(max(budget // count**2, 1), _MOST_STARTS)
        # A world that lists trials gives whole rounds of them, so that each counts equally.
        one_lineup = [Lineup.of(roster, 0, teams[0])]
        starts = evaluator_for(experiment).against(one_lineup).test_episodes(wanted, seed)
        names, totals = len(roster.names), np.zeros((count, count))
        for name in range(names):
            columns = [starts.against([Lineup.of(roster, name, team)]) for team in teams]

            def report(done: int, total: int, name: int = name) -> None:
                progress(count * (name * total + done) // (names * total), count)

            players = [team[name] for team in teams]
            totals += scores_against(experiment, players, columns, cancel, report)
        return cls(experiment, entries, teams, starts, totals / names)

    @property
    def matches_per_pair(self) -> int:
        return len(self.starts) * len(self.teams[0])

    @cached_property
    def margins(self) -> np.ndarray:
        """By how much each row's entry beat each column's.

        This is half the gap in fitness. In a zero-sum game, that is the lead in a match.
        """
        scores = np.where(np.eye(len(self.entries), dtype=bool), 0.0, self.scores)
        return (scores - scores.T) / 2

    def without_unscored(self) -> tuple["League", dict[ClassEntry, ClassEntry]]:
        """Leave entries out until the fitness in every pair is a finite number.

        A broken brain can spoil its opponents' scores too, so the entries with the most failures
        go first. Return the remaining league, and an opponent that each removed entry failed with.
        """
        fails = ~np.isfinite(self.scores)
        np.fill_diagonal(fails, False)
        unscored: dict[ClassEntry, ClassEntry] = {}
        while (counts := fails.sum(axis=1)).any():
            worst = np.flatnonzero(counts == counts.max())
            unscored |= {self.entries[row]: self.entries[fails[row].argmax()] for row in worst}
            fails[worst], fails[:, worst] = False, False
        kept = [row for row, entry in enumerate(self.entries) if entry not in unscored]
        entries, teams = tuple(self.entries[r] for r in kept), tuple(self.teams[r] for r in kept)
        scores = self.scores[np.ix_(kept, kept)]
        return replace(self, entries=entries, teams=teams, scores=scores), unscored

    def standing(self, entry: ClassEntry) -> Standing:
        row = self.entries.index(entry)
        margins = np.delete(self.margins[row], row)
        won, lost = int((margins > 0).sum()), int((margins < 0).sum())
        drawn = len(margins) - won - lost
        points = POINTS_FOR_A_WIN * won + POINTS_FOR_A_DRAW * drawn
        # The sum is sorted, so that entries with the same results tie exactly.
        return Standing(won, drawn, lost, points, float(np.sort(margins).mean()))

    def margin(self, entry: ClassEntry, opponent: ClassEntry) -> float:
        return float(self.margins[self.entries.index(entry), self.entries.index(opponent)])

    def match(self, entry: ClassEntry, opponent: ClassEntry, name: int = 0) -> Agent:
        """Return an entry in the very matches that it played against an opponent as one name."""
        ours, theirs = (self.teams[self.entries.index(each)] for each in (entry, opponent))
        player, lineups = ours[name], [Lineup.of(roster_of(self.experiment), name, theirs)]
        assert player.genes is not None
        evaluator = evaluator_for(played_by(player, self.experiment).against(lineups))
        episodes, held = self.starts.against(lineups), dict(player.held)
        return Agent(player.label, evaluator, player.genes, episodes, held=held, is_unseen=True)

    def typical_match(self, entry: ClassEntry, opponent: ClassEntry, cancel: Cancel) -> Agent:
        """Return the match, with `entry` as the first name, that is nearest to their mean."""
        agent = self.match(entry, opponent)
        scores = agent.evaluator.score_each(agent.genes[None], agent.episodes, cancel, agent.held)
        fitness = np.nan_to_num(scores.fitness[0])
        return replace(agent, episode=int(np.abs(fitness - fitness.mean()).argmin()))


def _team_of(entry: ClassEntry, scored: Experiment) -> Team:
    """Return an entry's player for each name.

    Where each name has a population, the file holds the other names' champions too. Only their
    genes are taken, so they play under the same rules as the entry's own brain. That brain plays
    any name for which the file has no champion.
    """
    own, roster = entry.work.preset.experiment, roster_of(scored)
    player = Player.of(entry.name, scored, entry.genes, entry.work.preset.held)
    saved = own.lineups[0].players if own.lineups and not roster.self_play else ()
    if len(saved) != len(roster.names):
        return (player,) * len(roster.names)
    return tuple(
        Player.of(entry.name, scored, each.genes)
        if each and each.genes is not None and each.brain in (None, own.brain)
        else player
        for each in saved
    )

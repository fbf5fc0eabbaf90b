"""The tournament between the open run's champions, which is played in the background."""

from neurolab.analysis.arms_race import tournament_of_run
from neurolab.engine.tournament import Tournament
from neurolab.engine.viewpoints import population_name
from neurolab.lab.jobs import BackgroundValue
from neurolab.lab.part import LabPart
from neurolab.lab.playback import Playback
from neurolab.lab.run_control import RunControl
from neurolab.lab.shown_individual import ShownIndividual

_GROWTH = 1.5  # while a run goes on, it must grow by this factor before it is played again


class ChampionsTournament(LabPart):
    """Plays the run's champions against each other, but only when a panel asks for the result."""

    def __init__(self, run: RunControl, selection: ShownIndividual, playback: Playback) -> None:
        self._run, self._selection, self._playback = run, selection, playback
        self._played: BackgroundValue[Tournament] = BackgroundValue("tournament")
        self._length = 0  # of the run, when a tournament was last asked for
        self._chosen: tuple[int, int, object] | None = None  # two generations, and what was shown

    @property
    def busy(self) -> bool:
        return self._played.busy

    def latest(self) -> Tournament | None:
        """Return the newest tournament, or None until there is one, and start one if it is due.

        Its rows are the champions of the population whose agent is on show.
        """
        run, agent = self._run, self._playback.agent
        if not (run.history and run.evolution and agent):
            return None
        history, length = run.history, run.generations_done
        is_due = length >= _GROWTH * self._length and not run.runner.full_speed
        if is_due or not run.running or length < self._length:
            self._length = length
        name = population_name(agent, history.eras[-1].chosen)
        return self._played.follow(
            (history, run.evolution.era, (name,)),
            self._length,
            lambda cancel: tournament_of_run(history.snapshot(), name, cancel),
        )

    def watch(self, played: Tournament, row: int, column: int) -> None:
        """Show the matches that gave one cell its score."""
        agent = played.match(row, column)
        self._selection.show_found_brain(agent, played.generations[row])
        self._chosen = (
            played.generations[row],
            played.generations[column],
            (played.name, agent.identity),
        )

    def chosen_cell(self, played: Tournament) -> tuple[int, int] | None:
        """Return the row and the column that were last watched, while that brain is on show."""
        agent, generations = self._playback.agent, played.generations
        if self._chosen is None or agent is None or self._selection.selected:
            return None
        row, column, shown = self._chosen
        home = self._selection.viewpoint.home_of(agent)
        is_same = (played.name, (home.unedited or home).identity) == shown
        is_shown = is_same and not self._selection.is_live
        if not (is_shown and row in generations and column in generations):
            return None
        return generations.index(row), generations.index(column)

    def open(self) -> None:
        self._length, self._chosen = 0, None

    def close(self) -> None:
        self._played.close()

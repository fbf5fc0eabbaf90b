"""What a run with rivals keeps in its search's state, and the line-ups that follow from it.

The population that the run follows keeps its arrays under their usual names, so that everything
that reads a search's state still works. The other populations' arrays have a prefix.
"""

from collections.abc import Sequence

import numpy as np

from neurolab.engine.experiment import Experiment
from neurolab.engine.hall import JUDGE_GENERATIONS, JUDGES, hall_arrays
from neurolab.engine.lineups import Lineup, Player, lineups_against
from neurolab.optimizers.base import SearchState, StateArray
from neurolab.worlds.capabilities import MultiAgent, Roster

LEADERS = "leaders"  # the best of the last generation, as teams
# A generation's rivals, as teams, and the generation of each. Histories store these with a
# population that they could not recompute.
RIVALS, RIVAL_GENERATIONS = "rivals", "rival generations"


def prefix_of(population: int) -> str:
    return f"population {population + 1}: " if population else ""


def with_rivals_arrays(experiment: Experiment, own: dict[str, StateArray]) -> dict[str, StateArray]:
    """Declare a whole state's arrays, given those of one population."""
    count, genes = roster_of(experiment).populations, experiment.network.space.size
    arrays = {prefix_of(at) + name: each for at in range(count) for name, each in own.items()}
    leaders = StateArray(np.float32, (None, count, genes))
    return arrays | hall_arrays(count, genes) | {LEADERS: leaders}


def stored_rivals_arrays(experiment: Experiment) -> dict[str, StateArray]:
    """Declare what is stored beside a population."""
    shape = roster_of(experiment).populations, experiment.network.space.size
    return {
        RIVALS: StateArray(np.float32, (None, *shape)),
        RIVAL_GENERATIONS: StateArray(np.int64, (None,)),
    }


def roster_of(experiment: Experiment) -> Roster:
    return MultiAgent.require(experiment.world).agent_roster


def names_by_population(experiment: Experiment) -> list[int | None]:
    """Return the number of the name that each population plays. With self-play it is None."""
    followed = experiment.followed_name
    if followed is None:
        return [None]
    return [followed, *(at for at in range(len(roster_of(experiment).names)) if at != followed)]


def players_of(experiment: Experiment, team: np.ndarray, generation: int) -> list[Player]:
    """Return the player of each name, from a team of one generation."""
    roster, team = roster_of(experiment), np.atleast_2d(team)
    born = f"generation {generation:,}"
    if generation == 0:  # the first generation's rivals, which are random or the run's ancestors
        born = "a starting brain" if roster.self_play else "the starting team"
    if roster.self_play:
        return [Player.of(born, experiment, team[0])] * len(roster.names)
    rows = names_by_population(experiment)
    return [
        Player.of(f"the {name} of {born}", experiment, team[rows.index(number)])
        for number, name in enumerate(roster.names)
    ]


def lineups_with(
    experiment: Experiment, teams: np.ndarray, generations: Sequence[int], name: int | None
) -> tuple[Lineup, ...]:
    """Return line-ups in which a genome meets each team, as `name` or else as every name."""
    roster = roster_of(experiment)
    names = range(len(roster.names)) if name is None else [name]
    sides = (players_of(experiment, *each) for each in zip(teams, generations, strict=False))
    return tuple(Lineup.of(roster, each, players) for players in sides for each in names)


def judging_lineups(experiment: Experiment, state: SearchState) -> tuple[Lineup, ...]:
    """Return the fixed opponents: the scripted player, or else the judges in a search's state."""
    name = experiment.followed_name
    if experiment.world.pilot:
        return lineups_against(roster_of(experiment), [Player.scripted()], name)
    if JUDGES not in state:
        return ()
    return lineups_with(experiment, state[JUDGES], state[JUDGE_GENERATIONS].tolist(), name)


def showing_lineups(
    experiment: Experiment, judging: tuple[Lineup, ...], team: np.ndarray, generation: int
) -> tuple[Lineup, ...]:
    """Return the line-ups in which a generation's candidate is tested, shown and saved.

    With separate populations, its own team comes first, so that the other names' champions are
    shown and saved with it. Then come the fixed opponents.
    """
    if team.ndim == 1:
        return judging
    return *lineups_with(experiment, team[None], [generation], experiment.followed_name), *judging

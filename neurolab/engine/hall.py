"""The hall of past champions, which rides in the search's state and so resumes and forks with it.

A team is one generation's candidate from each population, as (populations, genes). The population
that the run follows comes first.

Where a world has no scripted player, a few of the hall's teams are the judges that validate every
candidate. The judges are renewed at generations 1, 2, 4, 8 and so on. The whole hall then plays the
new judges, and those standings replace all earlier validation scores. So the scores that a run
shows, and that choose its champion, are always against one set of opponents.
"""

import numpy as np

from neurolab.optimizers.base import SearchState, StateArray

TEAMS, GENERATIONS = "hall", "hall generations"
JUDGES, JUDGE_GENERATIONS = "judges", "judge generations"
STANDINGS = "standings"  # rows of (generation, score against the judges)
MOST_JUDGES = 8


def hall_arrays(populations: int, genes: int) -> dict[str, StateArray]:
    teams = StateArray(np.float32, (None, populations, genes))
    numbers = StateArray(np.int64, (None,))
    standings = StateArray(np.float64, (None, 2))
    return {
        TEAMS: teams,
        GENERATIONS: numbers,
        JUDGES: teams,
        JUDGE_GENERATIONS: numbers,
        STANDINGS: standings,
    }


def admitted(
    state: SearchState, team: np.ndarray, number: int, size: int, must_enter: bool
) -> SearchState:
    """Return the hall after generation `number`, whose champions are evenly spaced over the run."""
    if TEAMS not in state:
        return {TEAMS: team[None], GENERATIONS: np.array([number], np.int64)}
    spacing = 1 << (number // (size + 1)).bit_length()
    teams, numbers = state[TEAMS], state[GENERATIONS]
    if number % spacing and not must_enter:
        return {TEAMS: teams, GENERATIONS: numbers}
    stays = numbers % spacing == 0
    return {
        TEAMS: np.concatenate([teams[stays], team[None]]),
        GENERATIONS: np.append(numbers[stays], number),
    }


def chosen_judges(hall: SearchState) -> SearchState:
    """Return teams from all parts of the hall, beginning with the latest."""
    count = len(hall[TEAMS])
    rows = np.unique(np.linspace(0, count - 1, MOST_JUDGES).round().astype(int))[::-1]
    return {JUDGES: hall[TEAMS][rows], JUDGE_GENERATIONS: hall[GENERATIONS][rows]}


def restated(statistics: np.ndarray, state: SearchState, first: int) -> np.ndarray:
    """Return statistics whose validation scores, from generation `first`, can be compared.

    A generation that came before the present judges has its score in the standings, or else NaN.
    """
    if STANDINGS not in state:
        return statistics
    numbers, scores = state[STANDINGS].T
    is_known = (numbers >= first) & (numbers <= len(statistics))
    statistics = statistics.copy()
    statistics["validation"][first - 1 : int(numbers[-1])] = np.nan
    statistics["validation"][numbers[is_known].astype(int) - 1] = scores[is_known]
    return statistics


def new_leader(state: SearchState, number: int, first: int) -> tuple[np.ndarray, int, float] | None:
    """If generation `number` renewed the judges, return the best team since generation `first`.

    The team comes with its generation and its score.
    """
    if STANDINGS not in state or state[STANDINGS][-1, 0] != number:
        return None
    numbers, scores = state[STANDINGS].T
    skipped = int(np.searchsorted(numbers, first))
    row = skipped + int((-scores[skipped:]).argsort(kind="stable")[0])
    team = state[TEAMS][row]
    return team if len(team) > 1 else team[0], int(numbers[row]), float(scores[row])

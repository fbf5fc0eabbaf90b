"""A few generations that tell the story of a run."""

import numpy as np

from neurolab.engine.history import History
from neurolab.engine.milestones import milestones

_SPREAD = 7  # generations, spaced geometrically over the run
_MOST_CHANGES = 3


def highlights(history: History) -> dict[int, str]:
    """Return at most twelve generations in order, each with a few words if it is a milestone.

    They are the first success, the latest changes of settings, the champion's, and a spread of
    others. Only generations whose best genome is stored are chosen, so none has to be bred again.
    """
    if history.champion is None:
        return {}
    found, marks = dict[int, str](), milestones(history)
    spread = np.geomspace(1, len(history), _SPREAD).round().astype(int).tolist()
    changes = [mark.generation for mark in marks if mark.kind in ("change", "stage")]
    for number in (*spread, *changes[-_MOST_CHANGES:]):
        if stored := history.stored_best_up_to(number):
            found[stored] = ""
    for mark in marks:
        if mark.kind == "success" and history.stored_best(mark.generation) is not None:
            found[mark.generation] = mark.text
    found[history.champion.generation] = "Champion"
    return dict(sorted(found.items()))

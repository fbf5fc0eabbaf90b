"""Other runs' curves as the plain states that a piece of work stores."""

from neurolab.core.errors import NeurolabError
from neurolab.engine.history import STATISTICS, Checkpoint, Era, History, Update
from neurolab.lab.part import PartState


def state_of_curve(label: str, history: History) -> PartState:
    experiment = history.eras[-1].experiment
    return {"label": label, "settings": experiment, "statistics": history.statistics}


def curve_from(state: PartState) -> tuple[str, History]:
    """Return a curve's label, and a history that has its statistics but no genomes."""
    statistics, history = state["statistics"], History([])
    if statistics.dtype != STATISTICS:
        raise NeurolabError("a curve has no statistics")
    checkpoint = Checkpoint(len(statistics), {}, None)
    history.apply(Update(0, [Era(1, state["settings"])], checkpoint, statistics, []))
    return str(state["label"]), history

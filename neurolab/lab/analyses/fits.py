"""Judging the brain on show as a fit to a table, and predicting with it, in the background."""

from dataclasses import dataclass
from functools import partial

from neurolab.core.cancel import Cancel
from neurolab.core.shapes import Scene
from neurolab.engine.assessment import assess
from neurolab.engine.replay import Agent
from neurolab.figures import fits
from neurolab.files.preset import Preset
from neurolab.files.tables.prediction import Predictor
from neurolab.lab.jobs import BackgroundValue
from neurolab.worlds.capabilities import Scorecard, Supervised


@dataclass(frozen=True, eq=False)
class FitReport:
    """How well one brain predicts a table of data: its scores, and a chart of its errors.

    During a fast run, this brain may lag behind the one that is displayed.
    """

    agent: Agent
    rows: str  # those that were scored, such as "40 unseen rows"
    scorecard: Scorecard
    chart: Scene


class FitReporter:
    """Scores a brain's predictions for a table of data, in the background.

    The last report is kept until the next is ready, unless the data has changed.
    """

    def __init__(self) -> None:
        self._report: BackgroundValue[FitReport] = BackgroundValue("fit")

    def report(self, agent: Agent) -> FitReport | None:
        moment = (agent.identity, agent.label)
        return self._report.follow((agent.experiment.world,), moment, partial(_report, agent))

    def close(self) -> None:
        self._report.close()


def predictor_for(agent: Agent) -> Predictor:
    return Predictor(Preset(agent.label, "", agent.experiment, genes=agent.genes, held=agent.held))


def _report(agent: Agent, cancel: Cancel) -> FitReport:
    world = Supervised.require(agent.experiment.world)
    result = assess(agent.evaluator, agent.genes, cancel=cancel, held=agent.held)
    draw = fits.confusion if world.ports.are_classes else fits.residuals
    rows = f"{result.episodes:,} {world.episodes_name('test')}"
    return FitReport(agent, rows, world.scorecard(result.measures), draw(agent, cancel))

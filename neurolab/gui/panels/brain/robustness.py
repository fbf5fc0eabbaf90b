"""The Robustness panel, which tests whether the shown brain survives four small changes."""

import numpy as np

from neurolab.analysis.robustness import RULE, Check
from neurolab.core.rounding import rounded
from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.brain.job_button import JobButton
from neurolab.gui.widgets.basic import Text, padded, row
from neurolab.gui.widgets.tables import DataColumn, DataTable
from neurolab.worlds.capabilities import Supervised, Task

_HINT = "Try it at half the step, in a longer trial, with sensor noise and with jittered weights."


class RobustnessPanel(Panel):
    """Shows whether the brain still performs after each of four small changes.

    The changes are a halved time step, a longer episode, sensor noise and jittered weights.
    """

    title = "Robustness"
    about = "does it survive small changes?"
    needs_episode = True

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Task.of(experiment.world) is not None and not Supervised.of(experiment.world)

    def build(self) -> None:
        prober = self.lab.prober
        self.job = JobButton(self.lab, prober.checking, "Check", RULE, prober.check)
        self.summary = Text(wrap=True, elastic=True)
        self.table = DataTable("Checks", RULE, wraps=True)
        self.table.horizontalHeader().setSortIndicatorShown(False)  # which leaves room for Why
        top = row(self.summary, self.job, grow=self.summary, margin=0)
        self.setLayout(padded(top, self.table, grow=self.table))

    def why_empty(self) -> str:
        replay = self.lab.playback.replay
        if replay and not Task.of(replay.agent.experiment.world):
            return "This world has no task, so there is no score to check."
        return super().why_empty()

    def refresh(self) -> None:
        prober = self.lab.prober
        found, agent = prober.robustness, prober.checked
        self.job.refresh()
        summary = f"{prober.label_for(agent)}. {found.summary}" if found and agent else _HINT
        if self.is_stale("checks", found, summary):
            self.summary.setText(summary)
            self.table.present(_columns(found.checks) if found else [])


def _columns(checks: list[Check]) -> list[DataColumn]:
    fitness = np.array([each.fitness for each in checks], float)
    return [
        DataColumn("Check", np.arange(len(checks)), lambda place: checks[place].name),
        DataColumn("Verdict", np.array([each.verdict for each in checks])),
        DataColumn(
            "Fitness", fitness, lambda at: "" if np.isnan(fitness[at]) else rounded(fitness[at])
        ),
        DataColumn("Why", np.array([each.note for each in checks])),
    ]

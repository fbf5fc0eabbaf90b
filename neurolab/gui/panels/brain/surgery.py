"""The Surgery panel, which shows how edits and lesions change a brain's score."""

from PySide6.QtCore import QSize

from neurolab.analysis.lesions import Lesion
from neurolab.core.rounding import rounded
from neurolab.engine.assessment import Assessment
from neurolab.engine.experiment import Experiment
from neurolab.engine.replay import Agent
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.brain.job_button import stop_text
from neurolab.gui.panels.brain.lesion_table import LesionTable
from neurolab.gui.panels.brain.simplify_button import SimplifyButton
from neurolab.gui.panels.brain.timed_lesion import TimedLesionRow
from neurolab.gui.style import styled
from neurolab.gui.widgets.arranging import ControlRow
from neurolab.gui.widgets.basic import OneLine, button, padded, row
from neurolab.worlds.capabilities import Task

_TEST = "Test every lesion"


class SurgeryPanel(Panel):
    """Shows the score before and after edits, and ranks lesions by the fitness lost."""

    title = "Surgery"
    about = "which parts matter"
    export_kinds = ("lesions",)

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Task.of(experiment.world) is not None

    def build(self) -> None:
        lab, editor = self.lab, self.lab.editor
        self.score = OneLine(size="title", elastic=True)
        self.edits = OneLine(faint=True, elastic=True, size="small")
        self.detail = OneLine(faint=True, elastic=True, size="small")
        self.restore = button(
            "Restore", "Take back every edit to this brain", lambda: lab.attempt(editor.restore_all)
        )
        styled(self.restore, "accented")
        self.undo = button("Undo", "Undo the last edit", lambda: lab.attempt(self.documents.undo))
        self.redo = button(
            "Redo", "Redo the edit that was last undone", lambda: lab.attempt(self.documents.redo)
        )
        self.test = button(
            _TEST,
            "Rank neurons, sensors and synapses by the score lost without them",
            lambda: lab.attempt(editor.test_lesions),
        )
        self.simplify = SimplifyButton(lab)
        self.timed = TimedLesionRow(lab)
        self.timing = button(
            "Timed lesion", "Make a lesion partway through an episode", self.refresh
        )
        self.timing.setCheckable(True)
        self.table = LesionTable(self.theme)
        self.table.chosen.connect(lambda record: lab.attempt(self._try, record))
        scores = row(self.score, self.restore, grow=self.score, margin=0)
        history = (styled(self.undo, "quiet"), styled(self.redo, "quiet"))
        tools = ControlRow(self.test, self.simplify, self.timing, *history)
        parts = scores, self.edits, self.detail, tools, self.timed, self.table
        self.setLayout(padded(*parts, grow=self.table, spacing=3))

    def why_empty(self) -> str:
        agent = self.lab.playback.agent
        reason = agent.evaluator.why_not_runnable if agent else ""
        return reason and f"There is no score here: {reason}"

    def refresh(self) -> None:
        editor, agent = self.lab.editor, self.lab.playback.agent
        if agent is None:
            return
        if self.is_stale("icons"):
            for control, icon in ((self.undo, "undo"), (self.redo, "redo")):
                control.setIcon(self.theme.icon(icon))
                control.setIconSize(QSize(16, 16) * self.theme.scale)
            # Otherwise the table would move under the pointer when Restore appears.
            self.score.setMinimumHeight(self.restore.sizeHint().height())
        self._show_score(agent)
        self.undo.setEnabled(bool(self.lab.undo_history.done))
        self.redo.setEnabled(bool(self.lab.undo_history.undone))
        self.test.setText(stop_text(editor.lesion_progress) or _TEST)
        self.simplify.refresh()
        self.timing.setVisible(agent.is_animated)
        self.timed.refresh(is_wanted=self.timing.isChecked())
        lesions = self._ranking_for(agent)
        if self.is_stale("lesions", id(lesions) if lesions else None):
            self.table.show_lesions(lesions)
            self.redraw("row")
        if self.is_stale("row", tried := editor.tried_lesion):
            records = [at for at, lesion in enumerate(lesions) if lesion.element == tried]
            self.table.select(records[0] if records else None)
        self.note = "Click a row to try it" if lesions else ""

    def has_requested_result(self) -> bool:
        return bool(self.export_choices())

    def export_choices(self) -> dict[str, object]:
        agent = self.lab.playback.agent
        lesions = self._ranking_for(agent) if agent else []
        return {"lesions": (self.lab.editor.lesioned, lesions)} if lesions else {}

    def _ranking_for(self, agent: Agent) -> list[Lesion]:
        """Return the ranking if it is of this brain, edited or not, and otherwise nothing."""
        tested = self.lab.editor.lesioned
        is_about = tested and (agent.unedited or agent).genes is (tested.unedited or tested).genes
        return self.lab.editor.lesions if is_about else []

    def _show_score(self, agent: Agent) -> None:
        before, after = self.lab.scorer.unedited(), self.lab.scorer.shown()
        is_edited = agent.unedited is not None and agent.identity != agent.unedited.identity
        self.restore.setVisible(is_edited)
        basis = after.headline.basis if after and after.headline else ""
        self.edits.setText("; ".join(reversed(agent.edits[-6:])) if is_edited else basis)
        if self.lab.highlight.hides_score:  # it would answer a lesson's question
            score, detail = "", ""
        elif after is None:
            score, detail = "Testing…" if _has_test(agent) else "No score", ""
        else:
            score, detail = _headline(after), f"Fitness {rounded(after.fitness)}."
            if not is_edited:
                detail += " To cut a part, click it in Weights or Network."
            elif before:
                words = _headline(before)
                detail += f" Unedited: {words[:1].lower()}{words[1:]}"
                detail += f", fitness {rounded(before.fitness)}."
        self.score.setText(score)
        self.detail.setText(detail)

    def _try(self, record: int) -> None:
        self.lab.editor.try_lesion(self.lab.editor.lesions[record].element)


def _has_test(agent: Agent) -> bool:
    task = Task.of(agent.experiment.world)
    return task is not None and not task.lacks_episodes


def _headline(test: Assessment) -> str:
    return test.headline.score if test.headline else test.summary

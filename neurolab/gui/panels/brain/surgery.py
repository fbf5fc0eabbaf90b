"""The Surgery panel, which shows how edits and lesions change a brain's score."""

import numpy as np
from PySide6.QtWidgets import QProgressBar

from neurolab.engine.assessment import Assessment
from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.brain.simplify_button import SimplifyButton
from neurolab.gui.panels.brain.timed_lesion import TimedLesionRow
from neurolab.gui.widgets.basic import Text, button, column, row
from neurolab.gui.widgets.tables import DataColumn, DataTable
from neurolab.worlds.capabilities import Task

_KINDS = {"gene": "synapse", "neuron": "neuron", "sensor": "sensor"}
_HINT = "Click a weight, a neuron or a sensor in Weights or Network to edit a copy of this brain."


class SurgeryPanel(Panel):
    """Shows the score before and after edits, and ranks lesions by the fitness lost."""

    title = "Surgery"
    about = "which parts matter"

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return Task.of(experiment.world) is not None

    def build(self) -> None:
        lab, editor = self.lab, self.lab.editor
        self.score = Text(wrap=True, elastic=True)
        self.edits = Text(faint=True, wrap=True, elastic=True)
        self.undo = button("Undo", "Undo the last edit", lambda: lab.attempt(self.documents.undo))
        self.redo = button(
            "Redo", "Redo the edit that was last undone", lambda: lab.attempt(self.documents.redo)
        )
        self.test = button(
            "Test every lesion",
            "Rank neurons, sensors and synapses by the score lost without them",
            lambda: lab.attempt(editor.test_lesions),
        )
        self.simplify = SimplifyButton(lab)
        self.timed = TimedLesionRow(lab)
        self.progress = QProgressBar()
        self.progress.setAccessibleName("Lesions tested")
        self.table = DataTable(
            "Lesions", "A lesion removes one part. Test every one, to rank them."
        )
        self.table.chosen.connect(self._choose)
        buttons = row(self.undo, self.redo, self.test, self.simplify, margin=0)
        self.setLayout(
            column(
                self.score,
                self.edits,
                self.timed,
                buttons,
                self.progress,
                self.table,
                grow=self.table,
                margin=5,
            )
        )

    def refresh(self) -> None:
        editor, agent = self.lab.editor, self.lab.playback.agent
        before, after = self.lab.scorer.unedited(), self.lab.scorer.shown()
        if agent and (reason := agent.evaluator.why_not_runnable):
            self.score.setText(f"There is no score here: {reason}")
        elif agent and agent.unedited:
            self.score.setText(f"Edited, it {_words(after)}.\nUnedited, it {_words(before)}.")
        else:
            self.score.setText(f"This brain {_words(after)}.")
        self.edits.setText("; ".join(agent.edits[-6:]) if agent and agent.edits else _HINT)
        self.undo.setEnabled(bool(self.lab.undo_history.done))
        self.redo.setEnabled(bool(self.lab.undo_history.undone))
        self.test.setText("Stop" if editor.lesion_progress else "Test every lesion")
        self.simplify.refresh()
        self.timed.refresh()
        progress = editor.simplify_progress or editor.lesion_progress
        self.progress.setVisible(progress is not None)
        if progress:
            self.progress.setMaximum(progress[1])
            self.progress.setValue(progress[0])
        # Keep the ranking while the tested brain is being edited, but hide it for any other brain.
        tested = editor.lesioned
        is_about = (
            agent
            and tested
            and (agent.unedited or agent).genes is (tested.unedited or tested).genes
        )
        lesions = editor.lesions if is_about else []
        if self.is_stale("lesions", id(lesions) if lesions else None):
            columns = [
                DataColumn("Rank", np.arange(1, len(lesions) + 1)),
                DataColumn("Without", np.array([lesion.name for lesion in lesions])),
                DataColumn("Kind", np.array([_KINDS[lesion.element.kind] for lesion in lesions])),
                DataColumn("Fitness lost", np.array([lesion.loss for lesion in lesions])),
            ]
            self.table.present(columns if lesions else [])

    def _choose(self, record: int) -> None:
        self.lab.playback.select(self.lab.editor.lesions[record].element)


def _words(test: Assessment | None) -> str:
    return f"{test.summary}, with fitness {test.fitness:.4g}" if test else "has no score yet"

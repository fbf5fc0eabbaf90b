"""The genome on show, as a heatmap that can be edited."""

from neurolab.brains.base import SIGN_MARKS
from neurolab.gui.element_editor import ElementEditor
from neurolab.gui.heatmap import Heatmap
from neurolab.gui.panels.base import Panel
from neurolab.gui.widgets import column

_HINT = "Click a cell or a name to edit it; drag a cell up or down."
_SIGNS = f"{SIGN_MARKS[1]} excites, {SIGN_MARKS[-1]} inhibits. Click a cell or a name to edit it."


class WeightsPanel(Panel):
    title = "Weights"

    def build(self) -> None:
        self.heatmap, self.editor = Heatmap(self.theme), ElementEditor(self.lab)
        self.heatmap.hovered.connect(self.editor.read_out)
        self.heatmap.picked.connect(self.lab.stage.select)
        self.heatmap.dragged.connect(lambda *drag: self.lab.attempt(self._drag, *drag))
        self.setLayout(column(self.heatmap, self.editor, grow=self.heatmap))

    def refresh(self) -> None:
        stage = self.lab.stage
        if stage.replay and self.is_stale("heatmap", stage.replay, stage.selection):
            subject = stage.replay.subject
            self.heatmap.present(subject.experiment, subject.genes, stage.selection, subject.held)
            self.editor.present(_SIGNS if subject.experiment.network.wiring.signs else _HINT)

    def _drag(self, gene: int, value: float, continues: bool) -> None:
        stage = self.lab.stage
        if stage.subject and stage.selection:
            low, high = stage.subject.experiment.network.space.bounds(gene)
            self.lab.surgeon.set_gene(gene, float(min(max(value, low), high)), continues)

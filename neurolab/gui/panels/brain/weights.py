"""The Weights panel, which shows the genome as an editable heatmap."""

from neurolab.analysis.damage import Damage
from neurolab.brains.base import SIGN_MARKS
from neurolab.figures.weight_scale import WeightScale
from neurolab.gui.panels.base import Panel
from neurolab.gui.views.heatmap import Heatmap
from neurolab.gui.widgets.basic import column, row, tooltip
from neurolab.gui.widgets.element_editor import ElementEditor
from neurolab.gui.widgets.fields import SwitchField

_HINT = "Click or drag a cell to edit it."
_SIGNS = f"{SIGN_MARKS[1]} excites, {SIGN_MARKS[-1]} inhibits. Click to edit."


class WeightsPanel(Panel):
    """Shows the heatmap of weights, above an editor for the selected weight."""

    title = "Weights"
    about = "the strength of each connection"
    export_kinds = ("weights",)

    def build(self) -> None:
        self.heatmap, self.editor = Heatmap(self.theme), ElementEditor(self.lab)
        self.heatmap.picked.connect(self.lab.playback.select)
        self.heatmap.dragged.connect(lambda *drag: self.lab.attempt(self._drag, *drag))
        self.ordered = SwitchField("As in Network")
        self.ordered.setToolTip(tooltip("From sensors to actuators, without what is not connected"))
        below = row(self.editor, self.ordered, grow=self.editor, margin=0)
        below.setContentsMargins(0, 0, 4, 0)
        self.setLayout(column(self.heatmap, below, grow=self.heatmap))

    def export_choices(self) -> dict[str, object]:
        return {"weights": self.ordered.isChecked()}

    def refresh(self) -> None:
        replay, part = self.lab.playback.replay, self.lab.playback.selected_part
        is_ordered = self.ordered.isChecked()
        if replay is None:
            return
        agent = replay.agent
        scale = WeightScale.of(agent, self.lab.run.history)
        self.note = scale.describe()
        if self.is_stale("heatmap", replay, part, is_ordered, scale):
            self.heatmap.present(
                agent.experiment, agent.genes, scale.limit, part, Damage.of(agent), is_ordered
            )
            self.ordered.setVisible(part is None)  # the editor needs the room
            self.editor.present(_SIGNS if agent.experiment.network.wiring.signs else _HINT)

    def _drag(self, gene: int, value: float, continues: bool) -> None:
        playback = self.lab.playback
        if playback.agent and playback.selected_part:
            low, high = playback.agent.experiment.network.space.bounds(gene)
            self.lab.editor.set_gene(gene, float(min(max(value, low), high)), continues)

"""The Weights panel, which shows the genome as an editable heatmap."""

from PySide6.QtCore import QSize

from neurolab.analysis.damage import Damage
from neurolab.figures.weight_scale import WeightScale
from neurolab.gui.panels.base import Panel, ViewControls
from neurolab.gui.panels.brain.element_editor import ElementEditor
from neurolab.gui.style import styled
from neurolab.gui.views.heatmap import Heatmap
from neurolab.gui.views.weight_key import WeightKey
from neurolab.gui.widgets.basic import button, padded, tooltip

_ORDER = "As in Network: in order from sensors to actuators, without what is not connected"
_EXPLANATION = (
    "Each cell is a synapse, from the sensor or neuron above it to the neuron at its left. The"
    " colours run over {scale}. A dot marks a weight beyond that, a cross a synapse that is cut,"
    " and a corner one that is fixed, bounded or tied.\nClick a cell or a name to select it. Drag a"
    " cell up or down to change it. Click an empty cell to add its synapse."
)


class WeightsPanel(Panel):
    """Shows the heatmap of weights, above its key or an editor for the selected part."""

    title = "Weights"
    about = "the strength of each connection"
    export_kinds = ("weights",)

    def build(self) -> None:
        self.heatmap, self.key = (
            Heatmap(self.theme),
            WeightKey(self.theme, "Click a synapse, then Cut"),
        )
        self.heatmap.dragged.connect(lambda *drag: self.lab.attempt(self._drag, *drag))
        self.ordered = styled(button("As in Network", _ORDER, lambda: None), "quiet")
        self.ordered.setCheckable(True)
        self.editor = ElementEditor(self.lab, self.documents.leave_run, self.key, self.ordered)
        self.heatmap.picked.connect(self.editor.wire.pick)
        self.heatmap.picked_absent.connect(self.editor.wire.offer_synapse)
        self.setLayout(padded(self.heatmap, self.editor, grow=self.heatmap, spacing=0))

    def export_choices(self) -> dict[str, object]:
        return {"weights": self.ordered.isChecked()}

    def view_controls(self) -> ViewControls:
        return {"ordered": self.ordered}

    def refresh(self) -> None:
        replay, part = self.lab.playback.replay, self.lab.playback.selected_part
        if replay is None:
            return
        agent, is_ordered = replay.agent, self.ordered.isChecked()
        scale = WeightScale.of(agent, self.lab.run.history)
        if self.is_stale("icon"):
            self.ordered.setIcon(self.theme.icon("sort-variant", "faint"))
            self.ordered.setIconSize(QSize(16, 16) * self.theme.scale)
        if self.is_stale("scale", scale):
            self.note = scale.describe()
            self.key.setToolTip(tooltip(_EXPLANATION.format(scale=self.note)))
        if self.is_stale("heatmap", replay, part, is_ordered, scale):
            self.heatmap.present(
                agent.experiment, agent.genes, scale.limit, part, Damage.of(agent), is_ordered
            )
            self.key.present(bool(agent.experiment.network.wiring.signs), scale.limit)
            self.editor.refresh()

    def _drag(self, gene: int, value: float, continues: bool) -> None:
        playback = self.lab.playback
        if playback.agent and playback.selected_part:
            low, high = playback.agent.experiment.network.space.bounds(gene)
            if low < high:
                self.lab.editor.set_gene(gene, float(min(max(value, low), high)), continues)

"""The Weights panel, which shows the genome as an editable heatmap."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from neurolab.analysis.damage import Damage
from neurolab.engine.experiment import Experiment
from neurolab.figures.exports.brain import WeightChoices
from neurolab.figures.shown_weights import ShownWeights, WeightView, learns
from neurolab.gui.panels.base import Panel, ViewControls
from neurolab.gui.panels.brain.element_editor import ElementEditor
from neurolab.gui.style import styled
from neurolab.gui.views.heatmap import Heatmap
from neurolab.gui.views.weight_key import WeightKey
from neurolab.gui.widgets.basic import button, padded, row, tooltip

_ORDER = "As in Network: in order from sensors to actuators, without what is not connected"
_EXPLANATION = (
    "Each cell is a synapse, from the sensor or neuron above it to the neuron at its left. The"
    " colours run over {scale}. A dot marks a weight beyond that, a cross a synapse that is cut,"
    " and a corner one that is fixed, bounded or tied.\nClick a cell or a name to select it. Drag a"
    " cell up or down to change it. Click an empty cell to add its synapse."
)
_VIEWS: dict[WeightView, tuple[str, str]] = {
    "birth": ("At birth", "The weights that this life began with, which an edit changes"),
    "now": ("Now", "The weights that it has learned by the time cursor"),
    "rates": ("Learning rates", "How fast each synapse learns, and which way"),
}


class WeightsPanel(Panel):
    """Shows the heatmap of weights, above its key or an editor for the selected part.

    For a brain that learns, it shows the weights at birth or now, or the learning rates.
    """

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
        self.views = {
            view: styled(button(text, tip, lambda: None), "segment")
            for view, (text, tip) in _VIEWS.items()
        }
        for choice in self.views.values():
            choice.setCheckable(True)
            choice.setAutoExclusive(True)
            choice.setProperty("type_size", "small")
        self.views["now"].setChecked(True)
        self._view_bar = QWidget()
        self._view_bar.setLayout(choices := row(*self.views.values(), margin=0))
        choices.setSpacing(0)
        self._view_bar.hide()
        parts = (self._view_bar, self.heatmap, self.editor)
        self.setLayout(padded(*parts, grow=self.heatmap, spacing=0))

    @property
    def _view(self) -> WeightView:
        replay = self.lab.playback.replay
        if not (replay and learns(replay.agent.experiment)):
            return "now"
        return next(view for view, choice in self.views.items() if choice.isChecked())

    def export_choices(self) -> dict[str, object]:
        return {"weights": WeightChoices(self.ordered.isChecked(), self._view)}

    def view_controls(self) -> ViewControls:
        return {"ordered": self.ordered, **{str(view): each for view, each in self.views.items()}}

    def refresh(self) -> None:
        replay, part = self.lab.playback.replay, self.lab.playback.selected_part
        if replay is None:
            return
        agent, is_ordered = replay.agent, self.ordered.isChecked()
        frame, history = self.lab.playback.cursor.frame, self.lab.run.history
        shown = ShownWeights.of(replay, frame, self._view, history)
        scale, are_rates = shown.scale, shown.are_rates
        if self.is_stale("icon"):
            self.ordered.setIcon(self.theme.icon("sort-variant", "faint"))
            self.ordered.setIconSize(QSize(16, 16) * self.theme.scale)
        if self.is_stale("scale", scale):
            self.note = scale.describe()
            self.key.setToolTip(tooltip(_EXPLANATION.format(scale=self.note)))
        if self.is_stale("heatmap", replay, part, is_ordered, scale, are_rates):
            experiment, damage = agent.experiment, Damage.of(agent)
            self.heatmap.present(
                experiment, agent.genes, scale.limit, part, damage, is_ordered, are_rates
            )
            self.key.present(bool(experiment.network.wiring.signs), scale.limit, are_rates)
            self._view_bar.setVisible(learns(experiment))
            self.editor.refresh()
        if shown.caption:
            self.heatmap.show_values(shown.values, shown.caption)

    def _drag(self, gene: int, value: float, continues: bool) -> None:
        playback = self.lab.playback
        if playback.agent and playback.selected_part:
            low, high = playback.agent.experiment.network.space.bounds(gene)
            if low < high:
                if gene in playback.agent.experiment.network.wiring.connections:
                    self._show_birth(playback.agent.experiment)
                self.lab.editor.set_gene(gene, float(min(max(value, low), high)), continues)

    def _show_birth(self, experiment: Experiment) -> None:
        """Turn to the weights at birth, since a drag changes those and not what was learned."""
        if learns(experiment):
            self.views["birth"].setChecked(True)

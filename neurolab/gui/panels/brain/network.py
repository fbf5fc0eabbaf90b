"""The Network panel, which draws the shown brain as a diagram with live activity."""

from neurolab.brains.base import Element
from neurolab.brains.wiring.describing import describe_constraints
from neurolab.core.rounding import rounded
from neurolab.engine.experiment import Experiment
from neurolab.figures.shown_weights import learns
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.brain.element_editor import ElementEditor
from neurolab.gui.panels.brain.simplify_button import SimplifyButton
from neurolab.gui.views.diagram import Diagram
from neurolab.gui.views.weight_key import WeightKey
from neurolab.gui.widgets.basic import padded
from neurolab.optimizers.views import SpeciesHistory

_WAIT_PER_ARROW = 0.002  # seconds, which is several times as long as an arrow takes to draw


class NetworkPanel(Panel):
    """Shows the network diagram, above its key or an editor for the selected part."""

    title = "Network"
    about = "what is wired to what"
    export_kinds = ("network",)

    @classmethod
    def leads(cls, experiment: Experiment) -> bool:
        return SpeciesHistory in experiment.optimizer.view_types

    def build(self) -> None:
        self.diagram, self.key = (
            Diagram(self.theme),
            WeightKey(self.theme, "Click a wire to cut it"),
        )
        self.diagram.hovered.connect(lambda part: self.key.read_out(self._describe(part)))
        self.simplify = SimplifyButton(self.lab)
        self.editor = ElementEditor(self.lab, self.documents.leave_run, self.key, self.simplify)
        self.diagram.picked.connect(self.editor.wire.pick)
        self.setLayout(padded(self.diagram, self.editor, grow=self.diagram, spacing=0))

    def refresh(self) -> None:
        playback = self.lab.playback
        if playback.replay and self.is_stale("diagram", playback.replay, playback.selected_part):
            self.diagram.show_brain(playback.replay, playback.selected_part, playback.cursor.frame)
            assert self.diagram.network
            self.note = self.diagram.network.describe_synapses()
            self.key.present(bool(self.diagram.network.circuit.wiring.signs))
            self.editor.refresh()
        replay, frame = playback.replay, playback.cursor.frame
        # Drawing every arrow again is slow, so learned weights are shown a few times a second.
        arrows = len(self.diagram.network.arrows) if self.diagram.network else 0
        wait = max(0.1, _WAIT_PER_ARROW * arrows)
        is_due = not playback.cursor.playing or self.is_due("weights", wait, always=True)
        if (
            replay
            and learns(replay.agent.experiment)
            and is_due
            and self.is_stale("weights", frame)
        ):
            self.diagram.show_weights(replay.genes_at(frame))
        if self.is_stale("activity", playback.cursor.frame):
            self.diagram.show_frame(playback.cursor.frame)
        self.simplify.refresh()

    def _describe(self, part: Element | None) -> str:
        if part is None or (network := self.diagram.network) is None:
            return ""
        circuit = network.circuit
        name = circuit.wiring.names(circuit.experiment.world.ports.sensors)[part]
        if part.kind != "gene":
            return f"{part.kind.title()} {name}"
        value = "cut" if part in network.damage else rounded(network.weights[part.index])
        rules = describe_constraints(circuit.experiment.network.space, part.index)
        return f"{name}: {value}, {rules}" if rules else f"{name}: {value}"

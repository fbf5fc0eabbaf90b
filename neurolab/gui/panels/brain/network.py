"""The Network panel, which draws the shown brain as a diagram with live activity."""

from neurolab.engine.experiment import Experiment
from neurolab.gui.panels.base import Panel
from neurolab.gui.panels.brain.simplify_button import SimplifyButton
from neurolab.gui.views.diagram import Diagram
from neurolab.gui.views.plots import Legend
from neurolab.gui.widgets.basic import column, row
from neurolab.gui.widgets.element_editor import ElementEditor
from neurolab.optimizers.views import SpeciesHistory


class NetworkPanel(Panel):
    """Shows the network diagram, above an editor for the selected weight, neuron or sensor."""

    title = "Network"
    about = "what is wired to what"
    export_kinds = ("network",)

    @classmethod
    def leads(cls, experiment: Experiment) -> bool:
        return SpeciesHistory in experiment.optimizer.view_types

    def build(self) -> None:
        self.diagram, self.editor = Diagram(self.theme), ElementEditor(self.lab)
        self.diagram.picked.connect(self.lab.playback.select)
        self.legend, self.simplify = Legend(self.theme), SimplifyButton(self.lab)
        key = row(self.legend, self.simplify, grow=self.legend, margin=2)
        self.setLayout(column(self.diagram, key, self.editor, grow=self.diagram))

    def refresh(self) -> None:
        playback = self.lab.playback
        if playback.replay and self.is_stale("diagram", playback.replay, playback.selected_part):
            self.diagram.show_brain(playback.replay, playback.selected_part)
            assert self.diagram.scene
            self.legend.show_entries(self.diagram.scene.key)
            self.editor.present("Click a node or an arrow to edit it.")
        if self.is_stale("activity", playback.cursor.frame):
            self.diagram.show_frame(playback.cursor.frame)
        self.simplify.refresh()

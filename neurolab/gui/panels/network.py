"""The brain on show, as a diagram with live activity."""

from neurolab.gui.diagram import Diagram
from neurolab.gui.element_editor import ElementEditor
from neurolab.gui.panels.base import Panel
from neurolab.gui.widgets import column


class NetworkPanel(Panel):
    title = "Network"

    def build(self) -> None:
        self.diagram, self.editor = Diagram(self.theme), ElementEditor(self.lab)
        self.diagram.picked.connect(self.lab.stage.select)
        self.setLayout(column(self.diagram, self.editor, grow=self.diagram))

    def refresh(self) -> None:
        stage = self.lab.stage
        if stage.replay and self.is_stale("diagram", stage.replay, stage.selection):
            self.diagram.present(stage.replay, stage.selection)
            self.editor.present("Click a node or an arrow to edit it.")
        if self.is_stale("activity", stage.player.frame):
            self.diagram.show_frame(stage.player.frame)

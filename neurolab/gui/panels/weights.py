"""The genome on show, as a heatmap."""

from neurolab.gui.heatmap import Heatmap
from neurolab.gui.panels.base import Panel
from neurolab.gui.widgets import Text, column, row

_HINT = "Point at a cell to read its value."


class WeightsPanel(Panel):
    title = "Weights"

    def build(self) -> None:
        self.heatmap = Heatmap(self.theme)
        self.reading = Text(_HINT, elastic=True)
        self.heatmap.hovered.connect(lambda text: self.reading.setText(text or _HINT))
        self.setLayout(
            column(self.heatmap, row(self.reading, grow=self.reading), grow=self.heatmap)
        )

    def refresh(self) -> None:
        replay = self.lab.stage.replay
        if replay and self.is_stale("heatmap", replay):
            experiment = replay.subject.experiment
            wiring = experiment.network.wiring
            self.heatmap.present(
                wiring.neurons, wiring.blocks(experiment.world.ports.sensors), replay.subject.genes
            )

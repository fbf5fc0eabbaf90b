"""The genome on show, as a heatmap."""

from neurolab.brains.base import SIGN_MARKS
from neurolab.gui.heatmap import Heatmap
from neurolab.gui.panels.base import Panel
from neurolab.gui.widgets import Text, column, row

_HINT = "Point at a cell for its value."
_SIGNS = f"{SIGN_MARKS[1]} excites, {SIGN_MARKS[-1]} inhibits. "


class WeightsPanel(Panel):
    title = "Weights"

    def build(self) -> None:
        self.heatmap = Heatmap(self.theme)
        self._hint = _HINT
        self.reading = Text(_HINT, elastic=True)
        self.heatmap.hovered.connect(lambda text: self.reading.setText(text or self._hint))
        self.setLayout(
            column(self.heatmap, row(self.reading, grow=self.reading), grow=self.heatmap)
        )

    def refresh(self) -> None:
        replay = self.lab.stage.replay
        if replay and self.is_stale("heatmap", replay):
            experiment = replay.subject.experiment
            wiring = experiment.network.wiring
            self._hint = f"{_SIGNS if wiring.signs else ''}{_HINT}"
            self.heatmap.present(
                wiring.labels, wiring.blocks(experiment.world.ports.sensors), replay.subject.genes
            )

"""The view that draws a brain's network diagram and its activity."""

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtGui import QResizeEvent

from neurolab.analysis.circuit import Circuit
from neurolab.brains.base import Element
from neurolab.engine.replay import Replay
from neurolab.figures.network import NetworkDiagram
from neurolab.gui.theme import Theme
from neurolab.gui.views.plot_view import PlotView


class Diagram(PlotView):
    """A network diagram that fills the widget. A click picks a neuron, sensor or weight."""

    picked = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Network diagram")
        self.setMinimumSize(240, 150)
        self.network: NetworkDiagram | None = None
        self._circuit: Circuit | None = None
        self._frame = 0
        self.clicked.connect(self._pick)

    def show_brain(self, replay: Replay, selection: Element | None) -> None:
        agent, trajectory = replay.agent, replay.trajectory
        if self._circuit is None or self._circuit.genome is not agent.genes:
            self._circuit = Circuit(agent.experiment, agent.genes)
        self._held, self._selection = agent.held, selection
        senses = trajectory.senses[:, : self._circuit.first_neuron]
        levels = np.abs(np.nan_to_num(np.hstack([senses, trajectory.activity])))
        self._levels = levels / np.maximum(levels.max(0), 1)
        self._arrange()

    def show_frame(self, frame: int) -> None:
        self._frame = frame
        if self.network:
            self.show_moving(self.network.activity(self._levels[min(frame, len(self._levels) - 1)]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        if self._circuit is None:
            return
        line = self.line_height
        self.network = NetworkDiagram(
            self._circuit,
            self.width() / line,
            self.height() / line,
            self._held,
            self._selection,
            lambda text: self.text_width(text) / line,
        )
        self.present(scene := self.network.scene())
        self.fit(scene)
        self.show_frame(self._frame)

    def _pick(self, point: QPointF) -> None:
        if self.network:
            self.picked.emit(self.network.element_at(complex(*self.to_world(point))))

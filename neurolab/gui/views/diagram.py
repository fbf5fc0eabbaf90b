"""The view that draws a brain's network diagram and its activity."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent

from neurolab.analysis.circuit import Circuit
from neurolab.analysis.circuit_layout import lay_out
from neurolab.analysis.damage import Damage
from neurolab.brains.base import Element
from neurolab.core.shapes import Shape
from neurolab.engine.replay import Replay
from neurolab.figures.network import NetworkDiagram
from neurolab.gui.theme import Theme
from neurolab.gui.views.lettering import Lettering
from neurolab.gui.views.plot_view import PlotView


class Diagram(PlotView):
    """A network diagram that fills the widget. A click picks a neuron, sensor or weight."""

    picked = Signal(object)
    hovered = Signal(object)  # the part that a click would pick, or None

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Network diagram")
        self.setMinimumSize(200, 100)
        self.setMouseTracking(True)
        self.network: NetworkDiagram | None = None
        self._circuit: Circuit | None = None
        self._lettering = Lettering.small(self.font())
        self._under_mouse: Element | None = None
        self._frame = 0
        self._learned: np.ndarray | None = None
        self.clicked.connect(lambda point: self.picked.emit(self._element_at(point)))

    def show_brain(self, replay: Replay, selection: Element | None, frame: int = 0) -> None:
        agent, trajectory = replay.agent, replay.trajectory
        self._learned = replay.genes_at(frame)
        self._damage, self._selection = Damage.of(agent), selection
        genome = self._damage.undone(agent.genes)
        if self._circuit is None or self._circuit.genome is not genome:
            self._circuit = Circuit(agent.experiment, genome)
        senses = trajectory.senses[:, : self._circuit.first_neuron]
        levels = np.abs(np.nan_to_num(np.hstack([senses, trajectory.activity])))
        self._levels = levels / np.maximum(levels.max(0), 1)
        self._arrange()

    def show_weights(self, learned: np.ndarray) -> None:
        """Draw the arrows again, if the brain has learned other weights than those on show."""
        if self._learned is not None and not np.array_equal(learned, self._learned):
            self._learned = learned
            self._arrange()

    def show_frame(self, frame: int) -> None:
        self._frame = frame
        if self.network:
            activity = self.network.activity(self._levels[min(frame, len(self._levels) - 1)])
            self.show_moving(self.network.highlight(self._under_mouse) + activity)

    def draw_shapes(self, painter: QPainter, shapes: Sequence[Shape]) -> None:
        painter.setFont(self._lettering.font)
        super().draw_shapes(painter, shapes)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            super().mouseMoveEvent(event)
        else:
            self._hover(self._element_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _hover(self, element: Element | None) -> None:
        if element != self._under_mouse:
            self._under_mouse = element
            self.setCursor(
                Qt.CursorShape.PointingHandCursor if element else Qt.CursorShape.ArrowCursor
            )
            self.hovered.emit(element)
            self.show_frame(self._frame)

    def _arrange(self) -> None:
        if self._circuit is None:
            return
        columns = lay_out(self._circuit).columns
        pitch = (self.height() - self.line_height) / max(len(columns[0]), len(columns[-1]))
        lettering = self._lettering = Lettering.for_pitch(self.font(), pitch)
        line = 1.2 * lettering.font.pixelSize()
        self.network = NetworkDiagram(
            self._circuit,
            self.width() / line,
            self.height() / line,
            self._damage,
            self._selection,
            lambda text: lettering.width(text) / line,
            self._learned,
        )
        self.present(scene := self.network.scene())
        self.fit(scene)
        self.show_frame(self._frame)

    def _element_at(self, point: QPointF) -> Element | None:
        return self.network.element_at(complex(*self.to_world(point))) if self.network else None

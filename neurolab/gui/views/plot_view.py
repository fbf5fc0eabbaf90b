"""The view for a static scene with a few moving shapes on top."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter

from neurolab.core.shapes import Scene, Shape
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE
from neurolab.gui.views.scene_view import SceneView


class PlotView(SceneView):
    """Paints a scene once and caches it, then paints moving shapes over it at every frame."""

    clicked = Signal(QPointF)
    dragged = Signal(QPointF)  # the movement, in pixels

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__(theme)
        self.setAccessibleName(name)
        self.setMinimumSize(150, 120)
        self.moving: Sequence[Shape] = ()
        self.most_stretch = math.inf  # how many times longer one axis may be than the other
        self._last, self._travelled = QPointF(), 0.0

    def present(self, scene: Scene | None, caption: str = "") -> None:
        """Show a scene with its caption, or only the caption if `scene` is None."""
        self.scene, self.caption = scene, caption
        self.drop_backdrop()

    def show_moving(self, shapes: Sequence[Shape]) -> None:
        self.moving = shapes
        self.update()

    def plot_box(self) -> QRectF:
        box, line = QRectF(self.rect()), self.line_height
        if not (self.scene and self.scene.axes):
            return box
        top = line + 4 if self.caption else 8
        room = self.beside_ticks(box.adjusted(3 * line, top, -12, -2.4 * line))
        longest = self.most_stretch * max(min(room.width(), room.height()), 1)
        plot = QRectF(0, 0, min(room.width(), longest), min(room.height(), longest))
        plot.moveCenter(room.center())
        return plot

    def draw(self, painter: QPainter) -> None:
        if self.scene is None:
            painter.setPen(self.theme.colour("faint"))
            painter.drawText(
                QRectF(self.rect()).adjusted(12, 0, -12, 0),
                CENTRE | int(Qt.TextFlag.TextWordWrap),
                self.caption,
            )
            return
        self.fit(self.scene)
        self.draw_backdrop(painter, self._draw_still_parts)
        self.draw_shapes(painter, self.moving)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last, self._travelled = event.position(), 0.0

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._last = event.position() - self._last, event.position()
        self._travelled += moved.manhattanLength()
        self.dragged.emit(moved)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._travelled < 4 and self.scene and self.plot_box().contains(event.position()):
            self.clicked.emit(event.position())

    def _draw_still_parts(self, painter: QPainter) -> None:
        assert self.scene
        if self.scene.axes:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.theme.colour("field"))
            painter.drawRoundedRect(self.plot_box(), 4, 4)
            self.draw_axes(painter, self.scene, *self.scene.axes)
        self.draw_shapes(painter, self.scene.shapes)
        left = max(min(self.plot_box().left(), self.width() - self.text_width(self.caption)), 0)
        self.write(painter, QRectF(left, 2, self.width() - left, self.line_height), self.caption)

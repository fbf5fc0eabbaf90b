"""The view in which the user edits a world with the mouse."""

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPen

from neurolab.gui.theme import Theme
from neurolab.gui.views.scene_view import SceneView

_GRIP = 14  # pixels
Left, Right = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton


class SceneEditor(SceneView):
    """Shows a world, and lets the user drag, add and remove its editable points (handles)."""

    grabbed = Signal()
    # Carries the handle (None to add one), and its new world position (None to remove it).
    edited = Signal(object, object)
    drawn = Signal(object, object)  # the two ends of a line, in the world
    picked = Signal(object)  # the index of one of `lines`, or None for empty space

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme)
        self.setMouseTracking(True)
        # whether a drag from empty space, or Shift-drag from a handle, draws a line
        self.draws_lines = False
        self.lines: np.ndarray | None = None  # (n, 2 ends, 2): parts that a click can pick
        self.picked_line: int | None = None
        self._line_start: tuple[float, float] | None = None
        self._held: int | None = None
        self._dragged_to: QPointF | None = None

    def handle_at(self, point: QPointF) -> int | None:
        if self.scene is None or self.scene.handles is None or not len(self.scene.handles):
            return None
        distances = np.hypot(*(self.to_pixels(self.scene.handles) - (point.x(), point.y())).T)
        return int(distances.argmin()) if distances.min() <= _GRIP else None

    def line_at(self, point: QPointF) -> int | None:
        if self.lines is None:
            return None
        ends = self.to_pixels(self.lines) - (point.x(), point.y())
        first, way = ends[:, 0], ends[:, 1] - ends[:, 0]
        share = (-(first * way).sum(1) / (way * way).sum(1).clip(1e-9)).clip(0, 1)
        distances = np.hypot(*(first + share[:, None] * way).T)
        return int(distances.argmin()) if distances.min() <= _GRIP else None

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        if self.lines is not None and self.picked_line is not None:
            first, second = self.to_pixels(self.lines[self.picked_line])
            halo = QPen(self.theme.colour("text", 0.35), 1.4 * _GRIP * self.theme.scale)
            halo.setCapStyle(Qt.PenCapStyle.RoundCap)
            painter.setPen(halo)
            painter.drawLine(QPointF(*first), QPointF(*second))
        if self._dragged_to is not None:
            painter.setPen(QPen(self.theme.colour("flame"), 2))
            painter.setBrush(self.theme.colour("flame", 0.3))
            painter.drawEllipse(self._dragged_to, 9, 9)
            if self._line_start:
                painter.drawLine(QPointF(*self.to_pixels(self._line_start)), self._dragged_to)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # A right click on a handle removes it, and so must not also open the panel's menu.
        is_on_handle, policies = self.handle_at(event.position()) is not None, Qt.ContextMenuPolicy
        self.setContextMenuPolicy(
            policies.PreventContextMenu if is_on_handle else policies.DefaultContextMenu
        )
        if self.lines is not None and event.button() == Left:
            self.picked.emit(line := self.line_at(event.position()))
            if line is not None:
                return
        if self.scene is None or self.scene.handles is None:
            return
        handle = self.handle_at(event.position())
        is_shifted = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if self.draws_lines and event.button() == Left and (handle is None or is_shifted):
            self._line_start = self._snapped(event.position())
            self.grabbed.emit()
        elif handle is None:
            if event.button() == Left and self.plot_box().contains(event.position()):
                self.edited.emit(None, self.to_world(event.position()))
        elif event.button() == Right:
            self.edited.emit(handle, None)
        else:
            self._held = handle
            self.grabbed.emit()

    def enterEvent(self, event: QEvent) -> None:
        self.update()  # the hint shows only under the mouse

    def leaveEvent(self, event: QEvent) -> None:
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Ignore a double click. Qt would treat it as another press, which adds a point."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held is not None or self._line_start:
            self._dragged_to = event.position()
            self.update()
        is_over = self._held is not None or self.handle_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.OpenHandCursor if is_over else Qt.CursorShape.ArrowCursor)
        if self.line_at(event.position()) is not None:
            self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held is not None and self._dragged_to is not None:
            self.edited.emit(self._held, self.to_world(event.position()))
        elif self._line_start and self._dragged_to is not None:
            end = self._snapped(event.position())
            if np.hypot(*(self.to_pixels(end) - self.to_pixels(self._line_start))) > _GRIP / 2:
                self.drawn.emit(self._line_start, end)
        self._held = self._dragged_to = self._line_start = None
        self.update()

    def _snapped(self, point: QPointF) -> tuple[float, float]:
        """Return the world position of the handle near `point`, or else of `point` itself."""
        handle = self.handle_at(point)
        if handle is None or self.scene is None or self.scene.handles is None:
            return self.to_world(point)
        x, y = self.scene.handles[handle].tolist()
        return x, y

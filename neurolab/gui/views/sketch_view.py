"""The canvas of the Draw panel."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from neurolab.core.errors import NeurolabError
from neurolab.core.shapes import Line
from neurolab.gui.theme import Theme
from neurolab.gui.views.scene_view import SceneView
from neurolab.lab.bodies.board import DrawingBoard
from neurolab.worlds.sketch import Note, Sketch, Stroke

_GRIP = 14  # pixels
_LEAST_DRAG = 6  # pixels; a shorter drag counts as a click
_MOST_NOTES = 3  # notes that are written out; the rest are only marked with a ring
_WRAPPED = int(Qt.TextFlag.TextWordWrap)


class SketchView(SceneView):
    """The canvas on which the user draws a body with the mouse.

    It previews each stroke as it is drawn, and marks the drawing's problems.
    """

    def __init__(self, theme: Theme, board: DrawingBoard) -> None:
        super().__init__(theme)
        self.setAccessibleName("Drawing")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)  # a right click deletes
        self._board = board
        self.tool = ""
        self.notes: list[Note] = []
        self.refusal = ""  # why the last stroke did nothing
        self._pressed: QPointF | None = None
        self._mouse: QPointF | None = None

    def catch_up(self) -> None:
        board, self.notes = self._board, []
        if board.drop:
            self.scene = board.drop.scene
        elif board.sketch:
            self._show(board.sketch)
        self.update()

    def draw(self, painter: QPainter) -> None:
        super().draw(painter)
        painter.setFont(self.font())
        top, width = 10.0, min(self.width() - 20.0, 24.0 * self.line_height)
        colour = self.theme.colour("bad")
        for number, (text, place) in enumerate(self.notes):
            spot = QPointF(*self.to_pixels(place)) if place else None
            painter.setPen(QPen(colour, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            if spot is not None:
                painter.drawEllipse(spot, 20, 20)
            if number >= _MOST_NOTES:
                continue
            words = painter.boundingRect(QRectF(18, top + 4, width - 16, 0), _WRAPPED, text)
            box = words.adjusted(-8, -4, 8, 4)
            if spot is not None:
                painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine))
                painter.drawLine(QPointF(box.right(), box.center().y()), spot)
            painter.setPen(QPen(colour, 1))
            painter.setBrush(self.theme.colour("paper", 0.9))
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(self.theme.colour("text"))
            painter.drawText(words, _WRAPPED, text)
            top = box.bottom() + 6

    def mousePressEvent(self, event: QMouseEvent) -> None:
        board, is_right = self._board, event.button() == Qt.MouseButton.RightButton
        self._mouse, self.refusal = event.position(), ""
        if board.drop and (muscles := board.drop.scene.handles) is not None:
            nearest = np.hypot(*(muscles - self.to_world(self._mouse)).T).argmin()
            board.drop.twitch(int(nearest), 0.0 if is_right else 1.0)
        elif is_right and board.sketch:
            self._pressed = None
            board.selected = board.sketch.part_at(
                self.tool, self.to_world(self._mouse), self._reach
            )
            self.delete_selected()
        else:
            self._pressed = self._mouse

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        self.catch_up()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._mouse = event.position()
        stroke, self._pressed = self._stroke(), None
        if self._board.drop:
            self._board.drop.relax()
        elif stroke and self._board.sketch:
            try:
                self._board.stroke(self.tool, stroke)
            except NeurolabError as error:
                self.refusal = str(error)
        self.catch_up()

    def leaveEvent(self, event: QEvent) -> None:
        if self._pressed is None:
            self._mouse = None
            self.catch_up()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.delete_selected()
        else:
            super().keyPressEvent(event)

    def delete_selected(self) -> None:
        board = self._board
        if board.sketch and board.selected:
            try:
                board.edit(f"Delete {board.selected.name}", board.sketch.without(board.selected))
            except NeurolabError as error:
                self.refusal = str(error)

    @property
    def _reach(self) -> float:
        return _GRIP / float(self._scale[0])

    def _stroke(self) -> Stroke | None:
        if self._pressed is None or self._mouse is None or self.scene is None:
            return None
        is_drag = (self._mouse - self._pressed).manhattanLength() >= _LEAST_DRAG
        end = self._mouse if is_drag else self._pressed
        return Stroke(self.to_world(self._pressed), self.to_world(end), self._reach)

    def _show(self, sketch: Sketch) -> None:
        stroke, under = self._stroke(), None
        if self._mouse is not None and self.scene:
            under = sketch.part_at(self.tool, self.to_world(self._mouse), self._reach)
        self.setCursor(Qt.CursorShape.PointingHandCursor if under else Qt.CursorShape.CrossCursor)
        scene = sketch.scene(self.tool, tuple(filter(None, {self._board.selected, under})))
        if stroke and stroke.start != stroke.end:
            try:
                shapes = (
                    self._board.preview(sketch.stroked(self.tool, stroke)).scene(self.tool).shapes
                )
            except NeurolabError:
                shapes = [*scene.shapes, Line(stroke[:2], "flame", 3.0, is_dashed=True)]
            # keep the old view, so that the canvas does not move during the stroke
            scene = replace(scene, shapes=shapes)
        elif any(tool.shows_notes for tool in sketch.tools if tool.name == self.tool):
            self.notes = sketch.notes
        self.scene = scene

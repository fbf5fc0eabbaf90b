"""The view that shows a whole generation as a grid of small tiles."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QFont, QImage, QKeyEvent, QMouseEvent, QPainter, QPen, QPixmap

from neurolab.core.shapes import Dots, Label, Scene, Shape
from neurolab.core.time_limit import time_limit
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import LEFT, RIGHT, Canvas
from neurolab.gui.views.shape_painter import draw_shape, fill_sky
from neurolab.lab.generations.board import Board, Tile
from neurolab.worlds.capabilities import Miniature

_GAP = 3
_WIDEST = 1.5  # the largest ratio of a tile's width to its height
_SLIDE_SECONDS = 0.9
_DRAWING_SECONDS = 0.010  # the time in each frame for redrawing tiles; any others wait for the next
_STALE = -1
_FEW_DOTS = 30
_FULL_SIZE = 260  # pixels of height at which a world's lines and dots have their usual size


class TileGrid(Canvas):
    """Paints a generation as a grid, with a small tile for each individual.

    The tiles come from a `Board`, and slide to their new places when it changes.
    """

    chosen = Signal(int)  # the rank of the chosen individual

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Individuals")
        self.setMinimumSize(200, 140)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.board: Board | None = None
        self._frame, self._began = 0, 0.0
        self._marks: tuple[int | None, frozenset[int]] = (None, frozenset())
        self._laid_out_for: tuple[object, ...] = ()
        self._size, self._corners = np.ones(2), np.empty((0, 2))
        self._pictures: dict[int, tuple[int, QPixmap]] = {}  # each place's frame number and picture
        self._scenery: QPixmap | None = None
        self._captions: QPixmap | None = None
        self._next = 0  # the place whose turn it is to be drawn
        self._is_settled = True

    def present(
        self, board: Board | None, frame: int, selected: int | None, picked: frozenset[int]
    ) -> None:
        is_new = board is not self.board
        if is_new:
            slides = board and any(tile.comes_from != at for at, tile in enumerate(board.tiles))
            self._began = time.monotonic() if slides else -math.inf
        if (
            is_new
            or not self._is_settled
            or (frame, selected, picked) != (self._frame, *self._marks)
        ):
            self.board, self._frame, self._marks = board, frame, (selected, picked)
            self.update()

    def box_of(self, place: int) -> QRectF:
        self._lay_out()
        return QRectF(*self._corners[place], *self._size)

    def draw(self, painter: QPainter) -> None:
        if (board := self.board) is None:
            return
        self._lay_out()
        progress = min((time.monotonic() - self._began) / _SLIDE_SECONDS, 1.0)
        starts = self._corners[[tile.comes_from for tile in board.tiles]]
        corners = starts + (self._corners - starts) * progress**2 * (3 - 2 * progress)
        self._is_settled = self._draw_pictures(board) and progress == 1
        for place, corner in reversed(list(enumerate(corners.tolist()))):
            if picture := self._pictures[place][1] if place in self._pictures else self._scenery:
                painter.drawPixmap(QPointF(*corner), picture)
        self._draw_miniatures(painter, board, corners)
        self._draw_outcomes(painter, board, corners)
        if progress == 1:
            self._captions = self._captions or self._draw_captions(board)
            painter.drawPixmap(0, 0, self._captions)
            self._draw_marks(painter, board)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, tile in enumerate(self.board.tiles if self.board else ()):
            if self.box_of(place).contains(event.position()):
                self.chosen.emit(tile.rank)
                return

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Select the next or previous tile when Down or Up is pressed."""
        step = {int(Qt.Key.Key_Down): 1, int(Qt.Key.Key_Up): -1}.get(event.key())
        if not (step and self.board):
            super().keyPressEvent(event)
            return
        ranks, selected = [tile.rank for tile in self.board.tiles], self._marks[0]
        place = ranks.index(selected) + step if selected in ranks else 0
        self.chosen.emit(ranks[place % len(ranks)])

    def _lay_out(self) -> None:
        board = self.board
        wanted = (board, self.size(), self.theme.palette, self.theme.scale, self.ratio)
        if board is None or wanted == self._laid_out_for:
            return
        before, self._laid_out_for, count = self._laid_out_for, wanted, len(board.tiles)
        was = before[0] if before[1:] == wanted[1:] else None
        room = np.array([self.width(), self.height()]) - _GAP

        def pitch(columns: int) -> np.ndarray:
            width, height = room // (columns, math.ceil(count / columns))
            return np.array([min(width, int(_WIDEST * height)), min(height, width)])

        columns = max(range(1, count + 1), key=lambda each: pitch(each).prod())
        places = np.c_[np.arange(count) % columns, np.arange(count) // columns] * pitch(columns)
        self._corners = places + _GAP + (room - places.max(0) - pitch(columns)) // 2
        self._size = np.maximum(pitch(columns) - _GAP, 1)
        world = Miniature.of(board.recording.world)
        self._scenery = self._picture_of(world.miniature_scenery() if world else None)
        # During a run, a tile that is slow to draw keeps its last picture, so that it does not
        # blink.
        is_alike = isinstance(was, Board) and len(was.tiles) == count and world is None
        if is_alike and not board.text:
            self._pictures = {at: (_STALE, each) for at, (_, each) in self._pictures.items()}
        else:
            self._pictures, self._next = {}, 0
        self._captions = None

    def _blank(self, width: float, height: float) -> QPixmap:
        pixmap = QPixmap(round(width * self.ratio), round(height * self.ratio))
        pixmap.setDevicePixelRatio(self.ratio)
        return pixmap

    def _mapping(self, scene: Scene, top: float = 0) -> Callable[[ArrayLike], np.ndarray]:
        """Return a function that maps world coordinates to a tile's pixels, below `top`."""
        low, high = np.reshape(scene.linear_view, (2, 2))
        room = self._size - (0, top)
        scales = room / (high - low)
        scale = (scales if scene.axes else scales.min()) * np.array([1, -1])
        offset = room / 2 + (0, top) - (low + high) / 2 * scale
        return lambda points: scene.linear(points) * scale + offset

    def _picture_of(self, scene: Scene | None, top: float = 0) -> QPixmap:
        pixmap, (width, height) = self._blank(*self._size), self._size.tolist()
        pixmap.fill(self.theme.colour("sky"))
        with QPainter(pixmap) as painter:
            if scene and scene.has_horizon:
                fill_sky(painter, QRectF(0, 0, width, height), self.theme, has_horizon=True)
            painter.setPen(self.theme.colour("rule", 0.7))
            painter.drawRect(QRectF(0, 0, width - 1, height - 1))
            if scene:
                to_tile = self._mapping(scene, top)
                shrink = min(max(height / _FULL_SIZE, 0.4), 1.0) / self.theme.scale
                painter.setClipRect(QRectF(0, top, width, height))
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(shrink, shrink)
                for shape in _simplified(scene.shapes):
                    draw_shape(painter, shape, self.theme, lambda at: to_tile(at) / shrink)
        return pixmap

    def _genes_of(self, tile: Tile) -> QPixmap:
        """Draw a tile's genes as coloured cells, leaving a strip at the top for the label."""
        assert tile.genes is not None
        (width, height), count = self._size, len(tile.genes)
        top = self._label_height
        columns = math.ceil(math.sqrt(count * width / max(height - top, 1)))
        cells = np.r_[tile.genes.astype(int), np.full(-count % columns, -1)].reshape(-1, columns)
        colours = self.theme.palette.paint(cells, tile.inks)
        image = QImage(colours.data, columns, len(cells), QImage.Format.Format_RGBA8888)
        pixmap = self._picture_of(None)
        with QPainter(pixmap) as painter:
            painter.drawImage(QRectF(0, top, width, height - top), image)
        return pixmap

    def _draw_pictures(self, board: Board) -> bool:
        """Redraw outdated tiles until this frame's time is up. Return whether all were done."""
        seconds = math.inf if self.is_painting_copy else _DRAWING_SECONDS
        recording, deadline = board.recording, time.perf_counter() + seconds
        is_drawn_at_once = Miniature.of(recording.world) is not None
        for _ in board.tiles:
            place, tile = self._next, board.tiles[self._next]
            self._next = (place + 1) % len(board.tiles)
            drawn = self._pictures[place][0] if place in self._pictures else _STALE
            if tile.genes is not None:
                if drawn == _STALE:
                    self._pictures[place] = 0, self._genes_of(tile)
            elif not is_drawn_at_once:
                frame = min(self._frame, int(recording.last_frames[tile.member]))
                if drawn != frame:
                    with time_limit(seconds) as limit:
                        scene = recording.scene(tile.member, frame)
                    drawn = _STALE if limit.was_reached else frame
                    self._pictures[place] = drawn, self._picture_of(scene, self._label_height)
                    if limit.was_reached or time.perf_counter() > deadline:
                        return False
        return True

    def _draw_miniatures(self, painter: QPainter, board: Board, corners: np.ndarray) -> None:
        world = Miniature.of(board.recording.world)
        places = [place for place, tile in enumerate(board.tiles) if tile.genes is None]
        if world is None or not places:
            return
        members = [board.tiles[place].member for place in places]
        to_tile, corners = self._mapping(world.miniature_scenery()), corners[places]

        def to_pixels(points: ArrayLike) -> np.ndarray:
            inside = np.nan_to_num(to_tile(np.asarray(points)[members])).clip(1, self._size - 1)
            return inside + (corners if inside.ndim == 2 else corners[:, None])

        for shape in world.miniatures(board.recording.everyone, self._frame):
            draw_shape(painter, shape, self.theme, to_pixels)

    def _draw_outcomes(self, painter: QPainter, board: Board, corners: np.ndarray) -> None:
        """Draw a bar under each tile whose episode has ended, and tint it if it succeeded."""
        recording, (width, height) = board.recording, self._size.tolist()
        if not recording.outcomes:
            return
        has_ended, bar = (recording.last_frames <= self._frame).tolist(), 2 * self.theme.scale
        for tile, (x, y) in zip(board.tiles, corners.tolist(), strict=True):
            if tile.genes is None and has_ended[tile.member]:
                outcome = recording.outcomes[tile.member]
                if outcome.good:
                    painter.fillRect(QRectF(x, y, width, height), self.theme.colour("good", 0.25))
                painter.fillRect(
                    QRectF(x, y + height - bar, width, bar), self.theme.colour(outcome.ink)
                )

    @property
    def _label_height(self) -> int:
        return min(self._label_font().pixelSize() + 3, int(self._size[1]) // 2)

    def _label_font(self) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(
            int(max(min(self._size[1] / 4, self._size[0] / 5.2, 0.9 * self.line_height), 8))
        )
        return font

    def _draw_captions(self, board: Board) -> QPixmap:
        pixmap = self._blank(self.width(), self.height())
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            painter.setFont(self._label_font())
            metrics = painter.fontMetrics()
            for place, tile in enumerate(board.tiles):
                box = self.box_of(place)
                words = QRectF(box.left() + 3, box.top() + 1, box.width() - 6, metrics.height())
                fits = metrics.horizontalAdvance(f"{tile.label} {tile.score}") <= words.width()
                if fits or not tile.score:
                    self.write(painter, words, tile.label, "faint" if tile.score else "text", LEFT)
                self.write(painter, words, tile.score, "text", RIGHT)
                if tile.is_out:
                    painter.fillRect(box, self.theme.colour("paper", 0.78))
                if tile.ink:
                    self._outline(painter, box, tile.ink)
        return pixmap

    def _draw_marks(self, painter: QPainter, board: Board) -> None:
        selected, picked = self._marks
        for place, tile in enumerate(board.tiles):
            if tile.rank in picked:
                painter.fillRect(self.box_of(place), self.theme.colour("flame", 0.3))
                self._outline(painter, self.box_of(place), "flame")
            elif tile.rank == selected and not tile.ink:
                self._outline(painter, self.box_of(place), "accent")

    def _outline(self, painter: QPainter, box: QRectF, ink: str) -> None:
        painter.setPen(QPen(self.theme.colour(ink), 2 * self.theme.scale))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(box)


def _simplified(shapes: list[Shape]) -> Iterator[Shape]:
    """Yield the shapes that suit a small tile: drop labels, and thin out dense dots."""
    for shape in shapes:
        if isinstance(shape, Dots) and (count := np.size(shape.points) // 2) > _FEW_DOTS:
            points = np.asarray(shape.points)[:: 1 + count // (4 * _FEW_DOTS)]
            yield replace(shape, points=points, size=min(shape.size, 2.5), symbol="disc")
        elif not isinstance(shape, Label):
            yield shape

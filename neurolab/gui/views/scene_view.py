"""The view that paints a world's scene."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QPainter, QPixmap

from neurolab.core.shapes import Gauge, Label, Outcome, Scene, Shape
from neurolab.engine.replay import Replay
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE, RIGHT, Canvas, axis_ticks
from neurolab.gui.views.shape_painter import draw_events, draw_shape
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Editable, Pokable, Task

_MARGIN = 10


class SceneView(Canvas):
    """Paints a scene that changes at every frame, with its gauges and captions."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "World")
        self.setMinimumSize(240, 150)
        self.scene: Scene | None = None
        self.caption = self.detail = self.hint = ""
        self.is_bare = False  # whether to leave out the axes, gauges and text
        self.shows_key = False  # off for plots that have a separate legend
        self.outcome: Outcome | None = None
        self._scale, self._offset = np.ones(2), np.zeros(2)

    def show_replay(
        self, replay: Replay | None, frame: int, caption: str, is_small: bool = False
    ) -> None:
        self.scene, self.caption, self.detail, self.hint, self.outcome = None, caption, "", "", None
        self.update()
        if replay is None:
            return
        agent, trajectory, world = replay.agent, replay.trajectory, replay.agent.experiment.world
        frame = min(frame, len(trajectory) - 1)
        self.scene = replace(replay.scene(frame), gauges=()) if is_small else replay.scene(frame)
        self.shows_key = not is_small
        if self.scene.handles is not None and not is_small:
            self.hint = _hint_for(world)
        if (task := Task.of(world)) is None or agent.evaluator.why_not_runnable:
            return
        outcome = task.outcome(trajectory.results)
        if not agent.is_animated:
            rows = task.episodes_name("test" if agent.is_unseen else "training")
            self.detail = outcome.text if task.lacks_episodes else f"{outcome.text} on {rows}"
            return
        kind = "Episode"
        if agent.is_unseen and task.tests_are_unseen:
            # A new seed need not give a new episode. The status bar's test finds out if it does.
            kind = "Test episode" if world.starts_are_seeds else "Unseen episode"
        words = [] if is_small else [f"{kind} {agent.episode + 1:,} of {len(agent.episodes):,}"]
        if agent.pokes:
            words.append("poked")
        if frame == len(trajectory) - 1:
            self.outcome = outcome
            words.append(f"fitness {trajectory.fitness:.4g}")
        self.detail = ", ".join(words)

    def to_pixels(self, points: ArrayLike) -> np.ndarray:
        linear = self.scene.linear(points) if self.scene else np.asarray(points)
        return linear * self._scale + self._offset

    def to_world(self, point: QPointF) -> tuple[float, float]:
        x, y = (np.array([point.x(), point.y()]) - self._offset) / self._scale
        return float(x), float(10**y if self.scene and self.scene.is_log else y)

    @property
    def hint_top(self) -> float:
        """The y position, in pixels, of the top of the line that says what the mouse can do."""
        return self.height() - 1.3 * self.line_height

    def plot_box(self) -> QRectF:
        box, line = QRectF(self.rect()), self.line_height
        if not (self.scene and self.scene.axes) or self.is_bare:
            return box
        return self.beside_ticks(
            box.adjusted(5 * line, 2.6 * line + _MARGIN, -_MARGIN, -2.4 * line)
        )

    def beside_ticks(self, box: QRectF) -> QRectF:
        """Return `box` with its left edge moved in to fit the vertical axis's labels."""
        assert self.scene
        _, bottom, _, top = self.scene.linear_view
        names, is_log = self.scene.ticks[1], self.scene.is_log
        ticks = axis_ticks(self.font(), names, (bottom, top), box.height(), False, is_log)
        widest = max((self.text_width(label) for _, label in ticks), default=0)
        return box.adjusted(max(1.3 * self.line_height + widest + 4 - box.left(), 0), 0, 0, 0)

    def draw(self, painter: QPainter) -> None:
        scene = self.scene
        if not (scene and scene.axes):
            painter.fillRect(self.rect(), self.theme.colour("sky"))
        if scene is None:
            return
        self.fit(scene)
        if scene.axes and not self.is_bare:
            self.draw_axes(painter, scene, *scene.axes)
        if self.is_bare:
            self.draw_shapes(painter, [s for s in scene.shapes if not isinstance(s, Label)])
            return
        self.draw_shapes(painter, scene.shapes)
        self._draw_key(painter, scene)
        readings = ["Speed  00.0 m/s", *(f"{each.label} {each.reading}" for each in scene.gauges)]
        gauge_width = max(map(self.text_width, readings)) + 12 if scene.gauges else 0
        for row, gauge in enumerate(scene.gauges):
            top = _MARGIN + row * (self.line_height + 11)
            box = QRectF(self.width() - _MARGIN - gauge_width, top, gauge_width, self.line_height)
            self._draw_gauge(painter, gauge, box)
        self._draw_words(painter, self.width() - 3 * _MARGIN - gauge_width)

    def fit(self, scene: Scene) -> None:
        (left, bottom, right, top), box = scene.linear_view, self.plot_box()
        if self.hint and scene.leaves_room_for_hint:
            box.setBottom(self.hint_top)
        scales = np.array([box.width() / (right - left), box.height() / (top - bottom)])
        self._scale = (scales if scene.axes else scales.min()) * np.array([1, -1])
        centre = np.array([left + right, bottom + top]) / 2
        self._offset = np.array([box.center().x(), box.center().y()]) - centre * self._scale

    def draw_axes(self, painter: QPainter, scene: Scene, across: str, up: str) -> None:
        (left, bottom, right, top), box, line = scene.linear_view, self.plot_box(), self.line_height
        grid = self.theme.colour("rule", 0.6)
        ticks = axis_ticks(
            self.font(), scene.ticks[0], (left, right), box.width(), is_whole=scene.is_whole_across
        )
        for tick, name in ticks:
            x = round(self.to_pixels((tick, 0))[0])
            painter.fillRect(QRectF(x, box.top(), 1, box.height()), grid)
            self.write(painter, QRectF(x - 200, box.bottom() + 2, 400, line), name, "faint", CENTRE)
        ends, names = (bottom, top), scene.ticks[1]
        for tick, name in axis_ticks(self.font(), names, ends, box.height(), False, scene.is_log):
            y = round(tick * self._scale[1] + self._offset[1])
            painter.fillRect(QRectF(box.left(), y, box.width(), 1), grid)
            self.write(
                painter,
                QRectF(line, y - line / 2, box.left() - line - 4, line),
                name,
                "faint",
                RIGHT,
            )
        self.write(
            painter,
            QRectF(box.left(), box.bottom() + 1.2 * line, box.width(), line),
            across,
            "text",
            CENTRE,
        )
        self.write_upward(
            painter, QPointF(0.7 * line, box.bottom()), box.height(), up, "text", CENTRE
        )
        draw_events(painter, scene.events, self.theme, self.to_pixels, box)

    def draw_shapes(self, painter: QPainter, shapes: Sequence[Shape]) -> None:
        painter.setClipRect(self.plot_box())
        for shape in shapes:
            draw_shape(painter, shape, self.theme, self.to_pixels)
        painter.setClipping(False)

    def _draw_key(self, painter: QPainter, scene: Scene) -> None:
        right = self.width() - _MARGIN
        for mark, ink, name in reversed(scene.key if self.shows_key else ()):
            text = f"{mark} {name}"
            self.write(painter, QRectF(0, _MARGIN, right, self.line_height), text, ink, RIGHT)
            right -= round(self.text_width(text)) + _MARGIN

    def _draw_gauge(self, painter: QPainter, gauge: Gauge, box: QRectF) -> None:
        self.write(painter, box, gauge.label, "faint")
        self.write(painter, box, gauge.reading, align=RIGHT)
        bar = QRectF(box.left(), box.bottom() + 1, box.width(), 4)
        painter.fillRect(bar, self.theme.colour("faint", 0.25))
        bar.setWidth(box.width() * min(max(gauge.fill, 0.0), 1.0))
        painter.fillRect(bar, self.theme.colour(gauge.ink))

    def _draw_words(self, painter: QPainter, width: float) -> None:
        line = self.line_height
        if self.underMouse():
            left, top = 0, self.hint_top
            if self.scene and self.scene.axes:
                left, top = self.text_width(self.detail) + 2 * _MARGIN, _MARGIN + 1.4 * line
            self.write(
                painter,
                QRectF(left, top, self.width() - left - _MARGIN, line),
                self.hint,
                "text",
                RIGHT,
            )
        self.write(
            painter, QRectF(_MARGIN, _MARGIN + 1.4 * line, width, line), self.detail, "faint"
        )
        large = QFont(self.font())
        large.setPointSizeF(large.pointSizeF() * 1.2)
        large.setBold(True)
        painter.setFont(large)
        self.write(painter, QRectF(_MARGIN, _MARGIN, width, 1.3 * line), self.caption)
        if not (self.outcome and self.outcome.text):
            return
        if self.height() < 11 * line:  # a badge would hide the picture
            ink = self.outcome.ink
            painter.setFont(self.font())
            self.write(
                painter,
                QRectF(0, _MARGIN, self.width() - _MARGIN, line),
                self.outcome.text,
                ink,
                RIGHT,
            )
        else:
            badge = QRectF(
                0, 0, painter.fontMetrics().horizontalAdvance(self.outcome.text) + 28, 2 * line
            )
            badge.moveCenter(QPointF(self.width() / 2, max(self.height() * 0.36, 4.5 * line)))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(self.theme.colour(self.outcome.ink))
            painter.drawRoundedRect(badge, line, line)
            self.write(painter, badge, self.outcome.text, "paper", CENTRE)


def _hint_for(world: World) -> str:
    if editable := Editable.of(world):
        return editable.editing_hint
    pokable = Pokable.of(world)
    return pokable.poking_hint if pokable else ""


def thumbnail(theme: Theme, scene: Scene, width: float, height: float) -> QPixmap:
    """Render a scene as a small picture.

    The scene is drawn large and then shrunk, so that lines and dots keep their proportions.
    """
    view = SceneView(theme)
    left, bottom, right, top = scene.view
    margin = 0 if scene.axes else max((right - left) - (top - bottom) * width / height, 0) / 2
    view.scene = replace(scene, view=(left + margin, bottom, right - margin, top))
    view.is_bare = True
    view.resize(int(200 * width / height) + 40, 200 + int(40 * height / width))
    return view.grab().scaledToWidth(int(width), Qt.TransformationMode.SmoothTransformation)

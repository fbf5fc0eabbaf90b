"""The view that paints a world's scene."""

import math
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QFont, QPainter, QPixmap

from neurolab.analysis.trial_scores import describe_trial
from neurolab.core.rounding import rounded
from neurolab.core.shapes import Label, Outcome, Scene, Shape
from neurolab.core.time_limit import time_limit
from neurolab.engine.replay import Replay
from neurolab.gui.theme import Theme
from neurolab.gui.views.canvas import CENTRE, RIGHT, Canvas, axis_ticks
from neurolab.gui.views.scene_captions import Captions, captions_for, label_font
from neurolab.gui.views.shape_painter import draw_events, draw_shape, fill_sky
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Editable, HasTrials, Headline, Pokable, Task

_SKY_SHARE = 0.85  # of any spare height, in a scene that has a horizon; the rest is ground
_NARROW = 32  # lines of text; in a narrower picture the heading reaches the middle
_OPEN_SKY = 0.08  # the share of a picture's height, at its top, in which little happens
_WORTH_MOVING = 1.1  # how much larger a picture must become, to go beside the heading
_USUAL_READING = "000.0 m/s"  # gauges are at least this wide, so that they do not twitch
_LEAST_AXIS_NAME = 0.7  # the smallest type for a long axis name, as a share of the usual size


class SceneView(Canvas):
    """Paints a scene that changes at every frame, with its gauges and captions.

    The sky is painted once and cached. So are the scene's first shapes, for as long as the view
    stays still and the world gives the very same objects.
    """

    def __init__(self, theme: Theme, seconds_for_a_scene: float = 0.08) -> None:
        super().__init__(theme, "World")
        self.setMinimumSize(240, 150)
        self.scene: Scene | None = None
        self.caption = self.detail = self.hint = ""
        self.headline: Headline | None = None  # shown large, under the caption
        self.waiting_note = ""  # shown while there is no scene
        self.is_bare = False  # whether to leave out the axes, gauges and text
        self.shows_key = False  # off for plots that have a separate legend
        self.outcome: Outcome | None = None
        self._has_footer = False  # whether to keep a line free, for what is said of an episode
        self._scale, self._offset = np.ones(2), np.zeros(2)
        self._painted: tuple[object, Sequence[Shape]] = (None, ())  # last frame's look and shapes
        self._cached: tuple[object, Sequence[Shape]] = (None, ())  # those of the backdrop
        # A scene that takes longer than this is finished later, so that the window can go on.
        self.seconds_for_a_scene = seconds_for_a_scene
        self._pending_frame: tuple[Replay, int, bool] | None = None  # the arguments of its scene
        self._catching_up = QTimer(self, singleShot=True)
        self._catching_up.timeout.connect(self._catch_up)

    def show_replay(
        self, replay: Replay | None, frame: int, caption: str, is_small: bool = False
    ) -> None:
        self.scene, self.caption, self.detail, self.hint, self.outcome = None, caption, "", "", None
        self._pending_frame = None
        self.update()
        if replay is None:
            return
        agent, trajectory, world = replay.agent, replay.trajectory, replay.agent.experiment.world
        frame = min(frame, len(trajectory) - 1)
        self.scene = self._fetch_scene(replay, frame, is_small, self.seconds_for_a_scene)
        self.shows_key, self._has_footer = not is_small, agent.is_animated
        if self.scene.handles is not None and not is_small:
            self.hint = _hint_for(world)
        if (task := Task.of(world)) is None or agent.evaluator.why_not_runnable:
            return
        outcome = task.outcome(trajectory.results)
        if not agent.is_animated:
            rows = task.episodes_name("test" if agent.is_unseen else "training")
            if task.lacks_episodes:
                self.detail = outcome.text
            elif not (agent.is_unseen and self.headline):  # or it would repeat the headline
                self.detail = f"{outcome.text} on {rows}"
            return
        kind = "Episode"
        if agent.is_unseen and task.tests_are_unseen:
            # A new seed need not give a new episode. The status bar's test finds out if it does.
            kind = "Test episode" if world.starts_are_seeds else "Unseen episode"
        words = [] if is_small else [f"{kind} {agent.episode + 1:,} of {len(agent.episodes):,}"]
        if HasTrials.of(world) and not is_small:
            words = [describe_trial(agent)]
        if agent.pokes:
            words.append("poked")
        if frame == len(trajectory) - 1:
            self.outcome = outcome
            words.append(f"fitness {rounded(trajectory.fitness, 4)}")
        self.detail = ", ".join(words)

    def _fetch_scene(self, replay: Replay, frame: int, is_small: bool, seconds: float) -> Scene:
        """Return a frame's scene or, if that takes too long, the nearest one until it is ready."""
        with time_limit(seconds) as limit:
            scene = replay.scene(frame)
        self._pending_frame = (replay, frame, is_small) if limit.was_reached else None
        if self._pending_frame:
            self._catching_up.start()
        return replace(scene, gauges=()) if is_small else scene

    def _catch_up(self, must_finish: bool = False) -> None:
        if self._pending_frame:
            seconds = math.inf if must_finish else self.seconds_for_a_scene
            self.scene = self._fetch_scene(*self._pending_frame, seconds)
            self.update()

    def to_pixels(self, points: ArrayLike) -> np.ndarray:
        linear = self.scene.linear(points) if self.scene else np.asarray(points)
        return linear * self._scale + self._offset

    def to_world(self, point: QPointF) -> tuple[float, float]:
        x, y = (np.array([point.x(), point.y()]) - self._offset) / self._scale
        if self.scene and self.scene.is_log:
            y = 10 ** min(y, sys.float_info.max_10_exp)  # a drag can go far beyond a small plot
        return float(x), float(y)

    @property
    def hint_top(self) -> float:
        """The y position, in pixels, of the top of the line that says what the mouse can do."""
        return self._captions().footer_top

    def plot_box(self) -> QRectF:
        box, line = QRectF(self.rect()), self.line_height
        if not (self.scene and self.scene.axes) or self.is_bare:
            return box
        captions = self._captions()
        top = max(captions.heading.bottom(), captions.heading.top() + line) + 0.6 * line
        if not (self.caption or self.headline or self.detail or self._has_footer):
            top = 0.6 * line
        bottom = 2.2 * line + captions.margin / 2
        return self.beside_ticks(box.adjusted(4.3 * line, top, -captions.margin, -bottom))

    def beside_ticks(self, box: QRectF) -> QRectF:
        """Return `box` with its left edge moved in to fit the vertical axis's labels."""
        assert self.scene
        _, bottom, _, top = self.scene.linear_view
        names, is_log = self.scene.ticks[1], self.scene.is_log
        ticks = axis_ticks(self.font(), names, (bottom, top), box.height(), False, is_log)
        widest = max((self.text_width(label) for _, label in ticks), default=0)
        return box.adjusted(max(1.5 * self.line_height + widest + 4 - box.left(), 0), 0, 0, 0)

    def draw(self, painter: QPainter) -> None:
        if self.is_painting_copy:
            self._catch_up(must_finish=True)
        scene = self.scene
        if scene is None:
            fill_sky(painter, QRectF(self.rect()), self.theme)
            self.write(painter, QRectF(self.rect()), self.waiting_note, "faint", CENTRE)
            return
        self.fit(scene, room := self._room_for(scene))
        painter.setFont(self.font() if scene.axes else label_font(self.font(), room))
        shapes = scene.shapes
        if self.is_bare:
            shapes = [shape for shape in shapes if not isinstance(shape, Label)]
        self.draw_shapes(painter, shapes[self._draw_background(painter, scene, shapes) :])
        if not self.is_bare:
            self._draw_captions(painter, scene)
        painter.setFont(self.font())

    def fit(self, scene: Scene, room: QRectF | None = None) -> None:
        """Choose the scale at which the scene's view fills `room`, or else the plot's box."""
        (left, bottom, right, top), box = scene.linear_view, room or self.plot_box()
        scales = np.array([box.width() / (right - left), box.height() / (top - bottom)])
        self._scale = (scales if scene.axes else scales.min()) * np.array([1, -1])
        centre = np.array([left + right, bottom + top]) / 2
        self._offset = np.array([box.center().x(), box.center().y()]) - centre * self._scale
        if scene.has_horizon:
            self._offset[1] += (_SKY_SHARE - 0.5) * (box.height() + (top - bottom) * self._scale[1])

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
        ticks = axis_ticks(self.font(), names, ends, box.height(), False, scene.is_log)
        for tick, name in ticks:
            y = round(tick * self._scale[1] + self._offset[1])
            painter.fillRect(QRectF(box.left(), y, box.width(), 1), grid)
            self.write(
                painter,
                QRectF(line, y - line / 2, box.left() - line - 4, line),
                name,
                "faint",
                RIGHT,
            )
        # A name that is longer than its axis runs on beside the other axis's labels.
        font, length = painter.font(), self._fit_name(painter, across, box.width(), box.right())
        place = QRectF(box.right() - length, box.bottom() + 1.2 * line, length, line)
        self.write(painter, place, across, "text", CENTRE)
        widest = max((self.text_width(name) for _, name in ticks), default=0)
        length = self._fit_name(painter, up, box.height(), self.height() - box.top())
        foot = QPointF(max(box.left() - widest - 1.1 * line, 0.6 * line), box.top() + length)
        self.write_upward(painter, foot, length, up, "text", CENTRE)
        painter.setFont(font)
        draw_events(painter, scene.events, self.theme, self.to_pixels, box)

    def draw_shapes(self, painter: QPainter, shapes: Sequence[Shape]) -> None:
        painter.setClipRect(box := self.plot_box())
        for shape in shapes:
            if not (isinstance(shape, Label) and self._is_off_the_side(painter, shape, box)):
                draw_shape(painter, shape, self.theme, self.to_pixels)
        painter.setClipping(False)

    def _is_off_the_side(self, painter: QPainter, label: Label, box: QRectF) -> bool:
        """Return whether a label has left the picture, or a short one is leaving it."""
        x = label.x * self._scale[0] + self._offset[0]
        inside = min(x - box.left(), box.right() - x)
        if not 0 <= inside <= self.line_height:
            return bool(inside < 0)
        return bool(inside < painter.fontMetrics().horizontalAdvance(label.text) / 2)

    def _fit_name(self, painter: QPainter, name: str, axis: float, room: float) -> float:
        """Give the painter type in which an axis's name fits `room`, and return its length."""
        font, width = QFont(self.font()), self.text_width(name)
        if width > room:
            share = max(0.96 * room / width, _LEAST_AXIS_NAME)
            font.setPixelSize(int(self.fontInfo().pixelSize() * share))
        painter.setFont(font)
        return min(max(axis, width), room)

    def _draw_captions(self, painter: QPainter, scene: Scene) -> None:
        captions, theme, hint = self._captions(), self.theme, self.hint if self.underMouse() else ""
        if not (scene.axes or scene.has_horizon):  # a floor's pattern would show through the words
            painter.fillRect(captions.heading, theme.colour("sky"))
        captions.draw_heading(painter, theme)
        captions.draw_gauges(painter, theme, scene.gauges)
        badge = None
        if (outcome := self.outcome) and outcome.text:
            if badge := captions.badge_for(outcome, scene.has_horizon or bool(scene.axes)):
                captions.draw_badge(painter, theme, outcome, badge)
            elif not scene.axes:
                captions.draw_outcome_in_footer(painter, theme, outcome)
                return
        key = scene.key if self.shows_key else ()
        captions.draw_small_print(painter, theme, self.detail, hint, key, bool(scene.axes), badge)

    def _captions(self) -> Captions:
        gauges = self.scene.gauges if self.scene else ()
        widths = tuple(
            each.label + max(_USUAL_READING, "0" * len(each.reading), key=len) for each in gauges
        )
        size = self.width(), self.height()
        return captions_for(self.font(), size, self.caption, self.headline, widths)

    def _room_for(self, scene: Scene) -> QRectF:
        """Return the box that the scene's view must fit, so that no caption hides the action.

        Captions may lie over a sky. Any other picture goes below them, or between them if that
        leaves it clearly larger.
        """
        box = self.plot_box()
        if scene.axes or self.is_bare:
            return box
        captions, (left, bottom, right, top) = self._captions(), scene.view
        if scene.has_horizon:  # the footer lies on the ground, which a small picture must deepen
            if self.headline and box.width() < _NARROW * self.line_height:
                box.setTop(max(captions.heading.bottom() - _OPEN_SKY * box.height(), 0))
            return box.adjusted(0, 0, 0, -max(1.6 * self.line_height - 0.08 * box.height(), 0))
        if self._has_footer:
            box.setBottom(captions.footer_top)
        if not captions.heading.height():
            return box
        # A fixed width, where the words fit it, keeps the picture still as they change.
        side = max(captions.heading.right() + self.line_height, 18 * self.line_height)
        below = box.adjusted(0, captions.heading.bottom() + 0.2 * self.line_height, 0, 0)
        between = box.adjusted(side, 0, captions.gauges.left() - box.right(), 0)

        def scale_in(room: QRectF) -> float:
            return min(room.width() / (right - left), room.height() / (top - bottom))

        return between if scale_in(between) > _WORTH_MOVING * scale_in(below) else below

    def _draw_background(self, painter: QPainter, scene: Scene, shapes: Sequence[Shape]) -> int:
        """Paint the sky or the axes, and the shapes that stay still. Return how many those are."""
        style = (self.theme.palette, painter.font(), self.devicePixelRatioF(), self.is_bare)
        place = (self._scale.tobytes(), self._offset.tobytes(), self.plot_box())
        axes = (scene.axes, scene.ticks, scene.events, scene.is_log, scene.is_whole_across)
        look = ((style, self.size()), scene.has_horizon, axes, place)
        (last_look, last_shapes), self._painted = self._painted, (look, shapes)
        cached_look, still = self._cached
        if look != cached_look or not still or len(_common_start(still, shapes)) < len(still):
            is_next_frame = look == last_look and shapes is not last_shapes
            still = _common_start(last_shapes, shapes) if is_next_frame else []
            # A bare sky does not depend on where the camera is.
            wanted = look if still or scene.axes else look[:3]
            if wanted != cached_look or still or self._cached[1]:
                self._cached, self._backdrop = (wanted, still), None

        font = painter.font()

        def draw_still_parts(painter: QPainter) -> None:
            painter.setFont(font)
            if not scene.axes:
                fill_sky(painter, QRectF(self.rect()), self.theme, scene.has_horizon)
            elif not self.is_bare:
                self.draw_axes(painter, scene, *scene.axes)
            self.draw_shapes(painter, still)

        self.draw_backdrop(painter, draw_still_parts)
        return len(still)


def _common_start(first: Sequence[Shape], second: Sequence[Shape]) -> list[Shape]:
    """Return the shapes with which both lists begin, as the very same objects."""
    pairs = zip(first, second, strict=False)
    return [shape for shape, _ in takewhile(lambda pair: pair[0] is pair[1], pairs)]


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

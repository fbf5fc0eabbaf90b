"""Drawing the frames of an animation, without drawing again what has not changed.

matplotlib takes tens of milliseconds to draw a figure's axes, ticks and labels. So a `Stage` keeps
two pictures: the figure with no shapes on it, and that with the shapes and captions that stand
still. Each frame starts from a copy of the second, and a `Painter` adds the shapes that move.
"""

import operator
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from neurolab.core.palette import Palette
from neurolab.core.shapes import Outcome, Scene, Shape
from neurolab.core.text import printable
from neurolab.figures.printing.canvas import clean_texts
from neurolab.figures.printing.painter import OverlayWriter, Painter
from neurolab.figures.printing.printer import draw_scene, show_view


@dataclass(frozen=True)
class Shot:
    """What one frame shows: a scene on each of some axes, and the words of some texts."""

    scenes: Mapping[Axes, Scene]
    captions: Mapping[Text, str] = field(default_factory=dict)  # these lie beside the scenes
    overlays: Mapping[Text, str | Outcome] = field(default_factory=dict)  # and these on top

    def is_like(self, other: "Shot") -> bool:
        """Return whether two shots of one figure have the very same scenes, and equal words."""
        has_same_words = (self.captions, self.overlays) == (other.captions, other.overlays)
        return has_same_words and all(each is other.scenes[at] for at, each in self.scenes.items())


def lay_out(figure: Figure, shot: Shot, colours: Palette) -> dict[Axes, float]:
    """Make room for a shot's axes and captions. Return each axes' height divided by its width."""
    for axes, scene in shot.scenes.items():
        draw_scene(axes, replace(scene, shapes=[]), colours)
        axes.set_aspect("auto")  # so that a world takes all the room that it is given
    for text, words in shot.captions.items():
        text.set_text(words)
    clean_texts(figure)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    return {axes: axes.bbox.height / axes.bbox.width for axes in shot.scenes}


def draw_shot(figure: Figure, shot: Shot, colours: Palette) -> None:
    """Draw one shot as a still figure, which may be saved as vectors."""
    for axes, aspect in lay_out(figure, shot, colours).items():
        draw_scene(axes, shot.scenes[axes], colours, aspect)
    _write_overlays(shot, colours)


def _write_overlays(shot: Shot, colours: Palette) -> None:
    for text, overlay in shot.overlays.items():
        if isinstance(overlay, Outcome):
            text.set_color(colours.ink(overlay.ink))
        text.set_text(printable(overlay.text if isinstance(overlay, Outcome) else overlay))


class Stage:
    """Turns shots into pictures of one figure, which is laid out once, to suit `typical`."""

    def __init__(self, figure: Figure, typical: Shot, colours: Palette) -> None:
        self._figure, self._canvas = figure, FigureCanvasAgg(figure)
        aspects = lay_out(figure, typical, colours)
        figure.set_layout_engine("none")
        self._panes = {axes: _Pane(axes, aspect, colours) for axes, aspect in aspects.items()}
        self._colours, self._writer = colours, OverlayWriter()
        for text in (*typical.captions, *typical.overlays):
            text.set_animated(True)  # which leaves it out when the whole figure is drawn
        self._shown: Shot | None = None
        self._blank: Any = None  # the two kept pictures
        self._kept: Any = None
        self._kept_parts: object = None

    def picture_of(self, shot: Shot) -> np.ndarray:
        """Draw a shot, and return its RGBA pixels, which are valid until the next call."""
        if not (self._shown and shot.is_like(self._shown)):
            self._draw(shot)
        self._shown = shot
        return np.asarray(self._canvas.buffer_rgba())

    def _draw(self, shot: Shot) -> None:
        canvas, scenes = self._canvas, [(self._panes[at], each) for at, each in shot.scenes.items()]
        if any(pane.needs_new_axes(scene) for pane, scene in scenes):
            for pane, scene in scenes:
                pane.set_up_axes(scene)
            clean_texts(self._figure)
            canvas.draw()
            self._blank, self._kept = canvas.copy_from_bbox(self._figure.bbox), None
        still: list[tuple[_Pane, Shape]] = []
        moving: list[tuple[_Pane, Shape]] = []
        for pane, scene in scenes:
            resting = pane.show(scene)
            still += [(pane, shape) for shape in scene.shapes[:resting]]
            moving += [(pane, shape) for shape in scene.shapes[resting:]]
        self._draw_still(still, shot)
        for pane, shape in moving:
            pane.painter.paint(shape)
        _write_overlays(shot, self._colours)
        for text in shot.overlays:
            self._writer.write(text, canvas.get_renderer())

    def _draw_still(self, still: list[tuple["_Pane", Shape]], shot: Shot) -> None:
        """Start a frame with its still shapes and captions. Reuse the kept picture if it fits."""
        canvas = self._canvas
        parts = [(id(shape), pane.view) for pane, shape in still], dict(shot.captions)
        if self._kept is not None and parts == self._kept_parts:
            canvas.restore_region(self._kept)
            return
        canvas.restore_region(self._blank)
        for pane, shape in still:
            pane.painter.paint(shape)
        for text, words in shot.captions.items():
            text.set_text(printable(words))
            self._figure.draw_artist(text)
        self._kept, self._kept_parts = canvas.copy_from_bbox(self._figure.bbox), parts


class _Pane:
    """One axes of a stage, which knows what it showed in the last frame."""

    def __init__(self, axes: Axes, aspect: float, colours: Palette) -> None:
        self._axes, self._aspect, self._colours = axes, aspect, colours
        self._look: object = None
        self._shapes: list[Shape] = []
        self.view: object = None
        self.painter = Painter(axes, colours)

    def needs_new_axes(self, scene: Scene) -> bool:
        return _look_of(scene) != self._look

    def set_up_axes(self, scene: Scene) -> None:
        """Give the axes the scene's sky, or its ticks and labels, and no shapes."""
        draw_scene(self._axes, replace(scene, shapes=[]), self._colours, self._aspect)
        self._look, self._shapes = _look_of(scene), []
        self.painter = Painter(self._axes, self._colours)

    def show(self, scene: Scene) -> int:
        """Set the axes to a scene's view. Return how many of its first shapes stand still."""
        has_panned, self.view = scene.view != self.view, scene.view
        if has_panned:
            show_view(self._axes, scene, self._aspect)
        before, self._shapes = self._shapes, list(scene.shapes)
        self.painter.begin_frame()
        are_same = [*map(operator.is_, before, self._shapes), False]
        return 0 if has_panned else are_same.index(False)


def _look_of(scene: Scene) -> object:
    """Return whatever decides how a scene's axes look before any shape is drawn on them."""
    if scene.axes:
        return scene.axes, scene.view, scene.ticks, scene.is_log, scene.events
    return (scene.has_horizon,)

"""Drawing the frames of an animation, without drawing again what has not changed.

matplotlib takes tens of milliseconds to draw a figure's axes, ticks and labels. So a `Stage` keeps
two pictures: the figure with no shapes on it, and that with the shapes and captions that stand
still. Each frame starts from a copy of the second.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from neurolab.core.palette import Palette
from neurolab.core.shapes import Dots, Label, Line, Outcome, Polygon, Scene, Shape
from neurolab.core.text import printable
from neurolab.figures.printing.canvas import clean_texts
from neurolab.figures.printing.printer import draw_scene, draw_shape, move_shape, show_view

_LEAST_LETTERS = 20  # that fit across any picture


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
        self._colours = colours
        for text in (*typical.captions, *typical.overlays):
            text.set_animated(True)  # which leaves it out when the whole figure is drawn
        self._shown: Shot | None = None
        self._blank: Any = None  # the two kept pictures
        self._kept: Any = None
        self._kept_parts: list[tuple[Artist, object]] = []

    def picture_of(self, shot: Shot) -> Image.Image:
        """Draw a shot, and return it as an RGBA picture that is valid until the next call."""
        if not (self._shown and shot.is_like(self._shown)):
            self._draw(shot)
        self._shown, pixels = shot, self._canvas.buffer_rgba()
        height, width, _ = np.shape(pixels)
        return Image.frombuffer("RGBA", (width, height), pixels, "raw", "RGBA", 0, 1)

    def _draw(self, shot: Shot) -> None:
        canvas, scenes = self._canvas, [(self._panes[at], each) for at, each in shot.scenes.items()]
        if any(pane.needs_new_axes(scene) for pane, scene in scenes):
            for pane, scene in scenes:
                pane.set_up_axes(scene)
            clean_texts(self._figure)
            canvas.draw()
            self._blank, self._kept = canvas.copy_from_bbox(self._figure.bbox), None
        still: list[tuple[Artist, object]] = []
        moving: list[Artist] = []
        for pane, scene in scenes:
            resting = pane.show(scene)
            still += [(artist, scene.view) for artist in pane.artists[:resting]]
            moving += pane.artists[resting:]
        for text, words in shot.captions.items():
            text.set_text(printable(words))
            still.append((text, words))
        _write_overlays(shot, self._colours)
        moving += shot.overlays
        if self._kept is not None and still == self._kept_parts:
            canvas.restore_region(self._kept)
        else:
            canvas.restore_region(self._blank)
            for artist, _ in still:
                self._figure.draw_artist(artist)
            self._kept, self._kept_parts = canvas.copy_from_bbox(self._figure.bbox), still
        for artist in moving:
            self._figure.draw_artist(artist)


class _Pane:
    """One axes of a stage. It keeps a shape's artist for as long as the scenes keep the shape."""

    def __init__(self, axes: Axes, aspect: float, colours: Palette) -> None:
        self._axes, self._aspect, self._colours = axes, aspect, colours
        self._look: object = None
        self._view: object = None
        self._shapes: list[Shape] = []
        self.artists: list[Artist] = []  # one for each shape

    def needs_new_axes(self, scene: Scene) -> bool:
        return _look_of(scene) != self._look

    def set_up_axes(self, scene: Scene) -> None:
        """Give the axes the scene's sky, or its ticks and labels, and no shapes."""
        draw_scene(self._axes, replace(scene, shapes=[]), self._colours, self._aspect)
        self._look, self._shapes, self.artists = _look_of(scene), [], []

    def show(self, scene: Scene) -> int:
        """Make the scene's artists. Return how many of the first ones have not moved."""
        has_panned, self._view = scene.view != self._view, scene.view
        if has_panned:
            show_view(self._axes, scene, self._aspect)
        shapes = [shape for shape in scene.shapes if not self._is_far_off(shape)]
        same = dict(zip(map(id, self._shapes), range(len(self._shapes)), strict=True))
        places = [same.pop(id(shape), None) for shape in shapes]
        spare: dict[object, list[Artist]] = defaultdict(list)
        for place in set(range(len(self._shapes))).difference(places):
            spare[_paint_of(self._shapes[place])].append(self.artists[place])
        self.artists = [
            self._artist_for(shape, spare[_paint_of(shape)]) if at is None else self.artists[at]
            for shape, at in zip(shapes, places, strict=True)
        ]
        for artist in chain.from_iterable(spare.values()):
            artist.remove()
        self._shapes = shapes
        if self._axes.images:  # a new image sets limits of its own
            show_view(self._axes, scene, self._aspect)
        return 0 if has_panned else next(at for at, was in enumerate([*places, None]) if at != was)

    def _is_far_off(self, shape: Shape) -> bool:
        """Return whether a shape is a label well outside the picture. Text is slow to draw."""
        if not isinstance(shape, Label):
            return False
        left, right = self._axes.get_xlim()
        letters_away = (abs(2 * shape.x - left - right) / (right - left) - 1) * _LEAST_LETTERS / 2
        return letters_away > len(shape.text) / 2

    def _artist_for(self, shape: Shape, spare: list[Artist]) -> Artist:
        """Move a spare artist that is painted alike, which is quicker than making a new one."""
        if spare and isinstance(shape, Polygon | Line | Dots):
            move_shape(artist := spare.pop(), shape)
            return artist
        artist = draw_shape(self._axes, shape, self._colours)
        if isinstance(artist, Text):
            artist.set_text(printable(artist.get_text()))
        return artist


def _paint_of(shape: Shape) -> object:
    """Return everything about an outline or some dots but their points, or else None."""
    if isinstance(shape, Polygon | Line | Dots):
        return type(shape), *(value for name, value in vars(shape).items() if name != "points")
    return None


def _look_of(scene: Scene) -> object:
    """Return whatever decides how a scene's axes look before any shape is drawn on them."""
    if scene.axes:
        return scene.axes, scene.view, scene.ticks, scene.is_log, scene.events
    return (scene.has_horizon,)

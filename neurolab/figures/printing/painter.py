"""Painting an animation's shapes straight onto its picture.

Making and drawing one of matplotlib's artists takes far longer than filling its pixels. So plain
outlines go straight to matplotlib's renderer, and a label is drawn once and then copied.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import GraphicsContextBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.markers import MarkerStyle
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, IdentityTransform

from neurolab.core.palette import Palette
from neurolab.core.shapes import Disc, Dots, Label, Line, Polygon, Shape
from neurolab.core.text import printable
from neurolab.figures.printing.printer import draw_shape, line_width, marker_of, outlines_of

LABEL_PLACES = 4  # across one pixel, so that a moving label glides
_MOST_STAMPS = 512
_LARGEST_MARKER = 100  # the renderer keeps a marker's whole picture, however little of it shows
_LEAST_LETTERS = 20  # that fit across any picture


@dataclass(frozen=True)
class Stamp:
    """The pixels of a text on a clear ground, bottom row first, and the place of their corner."""

    pixels: np.ndarray
    left: int
    bottom: int

    @classmethod
    def of(cls, text: Text, renderer: RendererAgg) -> "Stamp":
        size = text.get_fontproperties().get_size_in_points()
        margin = renderer.points_to_pixels(size)  # a letter may stick out of the text's box
        box = text.get_window_extent(renderer).padded(margin / 2 + 1)
        left, bottom, right, top = map(math.floor, box.extents)
        sheet, usual = RendererAgg(right - left, top - bottom, renderer.dpi), text.get_transform()
        text.set_transform(usual + Affine2D().translate(-left, -bottom))
        text.draw(sheet)
        text.set_transform(usual)
        return cls(np.asarray(sheet.buffer_rgba())[::-1].copy(), left, bottom)

    def print_on(
        self, renderer: RendererAgg, pen: GraphicsContextBase, across: int = 0, up: int = 0
    ) -> None:
        renderer.draw_image(pen, self.left + across, self.bottom + up, self.pixels)


class OverlayWriter:
    """Draws texts that stay in place. A line that is drawn twice is cached as a stamp.

    Each line is placed as if the others were blank. Unless the text has a fixed line spacing, that
    can move it by a fraction of a pixel.
    """

    def __init__(self) -> None:
        self._stamps: dict[object, Stamp | None] = {}

    def write(self, text: Text, renderer: RendererAgg) -> None:
        if len(self._stamps) > _MOST_STAMPS:
            self._stamps.clear()
        words = text.get_text()
        lines = [words] if text.get_bbox_patch() else words.split("\n")
        for row, line in enumerate(lines):
            if not line:
                continue
            text.set_text("\n" * row + line + "\n" * (len(lines) - 1 - row))
            key = text, text.get_text(), text.get_color()
            if key not in self._stamps:
                self._stamps[key] = None
                text.draw(renderer)
            else:
                stamp = self._stamps[key] = self._stamps[key] or Stamp.of(text, renderer)
                stamp.print_on(renderer, renderer.new_gc())
        text.set_text(words)


class Painter:
    """Paints shapes on one axes, as `draw_shape` would have them drawn."""

    def __init__(self, axes: Axes, colours: Palette) -> None:
        self._axes, self._colours = axes, colours
        self._stamp_of = lru_cache(_MOST_STAMPS)(self._new_stamp)
        # The artists of this frame and of the last, by the `id` of their shapes.
        self._artists: dict[int, tuple[Shape, Artist]] = {}
        self._earlier: dict[int, tuple[Shape, Artist]] = {}

    def begin_frame(self) -> None:
        """Take note of the axes' view, and remove the artists that the last frame did not use."""
        for _, artist in self._earlier.values():
            artist.remove()
        self._earlier, self._artists = self._artists, {}
        axes: Any = self._axes
        self._renderer: RendererAgg = axes.figure.canvas.get_renderer()
        self._box, self._to_pixels = axes.bbox.frozen(), axes.transData.frozen()

    def paint(self, shape: Shape) -> None:
        match shape:
            case Label():
                self._paint_label(shape)
            case Polygon():
                for points in outlines_of(shape):
                    if len(points):
                        self._fill(Path(np.concatenate([points, points[:1]]), closed=True), shape)
            case Disc():
                self._fill(Path.circle((shape.x, shape.y), shape.radius), shape)
            case Dots() if shape.symbol != "ring" and 0 < shape.size < _LARGEST_MARKER:
                self._paint_dots(shape)
            case Line():
                pen = self._pen(width := line_width(shape))
                pen.set_foreground(self._colour_of(shape))
                if shape.is_dashed and width > 0:
                    pen.set_dashes(0, [width * each for each in rcParams["lines.dashed_pattern"]])
                for points in outlines_of(shape):
                    self._trace(pen, Path(points), None)
            case _:
                self._artist_for(shape).draw(self._renderer)

    def _pen(self, width: float = 0) -> GraphicsContextBase:
        pen = self._renderer.new_gc()
        pen.set_clip_rectangle(self._box)
        pen.set_linewidth(width)
        return pen

    def _colour_of(self, shape: Polygon | Disc | Line | Dots) -> tuple[float, float, float, float]:
        return to_rgba(self._colours.ink(shape.ink), shape.opacity)

    def _fill(self, path: Path, shape: Polygon | Disc) -> None:
        self._trace(self._pen(), path, self._colour_of(shape))

    def _trace(self, pen: GraphicsContextBase, path: Path, filling: Any) -> None:
        path = self._to_pixels.transform_path_non_affine(path)  # an axis may be logarithmic
        path.should_simplify = False
        self._renderer.draw_path(pen, path, self._to_pixels.get_affine(), filling)

    def _paint_dots(self, dots: Dots) -> None:
        """Paint dots on whole pixels, as matplotlib does with every symbol but an empty ring."""
        name, size, edge = marker_of(dots)
        pen, colour = self._pen(edge), self._colour_of(dots)
        pen.set_foreground(colour)
        centres = self._to_pixels.transform_non_affine(np.reshape(dots.points, (-1, 2)))
        self._renderer.draw_markers(
            pen,
            _outline_of_marker(name),
            Affine2D().scale(self._renderer.points_to_pixels(size)),
            Path(centres),
            self._to_pixels.get_affine(),
            colour,
        )

    def _paint_label(self, label: Label) -> None:
        x, y = self._to_pixels.transform((label.x, label.y))
        box = self._box
        reach = box.width * (len(label.text) + 1) / _LEAST_LETTERS
        if not (box.x0 - reach < x < box.x1 + reach and box.y0 - reach < y < box.y1 + reach):
            return
        across, part_across = divmod(round(x * LABEL_PLACES), LABEL_PLACES)
        up, part_up = divmod(round(y * LABEL_PLACES), LABEL_PLACES)
        within_pixel = part_across / LABEL_PLACES, part_up / LABEL_PLACES
        stamp = self._stamp_of(printable(label.text), label.ink, label.opacity, *within_pixel)
        stamp.print_on(self._renderer, self._pen(), across, up)

    def _new_stamp(self, words: str, ink: Any, opacity: float, x: float, y: float) -> Stamp:
        label = Label(x=x, y=y, text=words, ink=ink, opacity=opacity)
        text = draw_shape(self._axes, label, self._colours)
        assert isinstance(text, Text)
        text.set(transform=IdentityTransform(), clip_on=False)
        stamp = Stamp.of(text, self._renderer)
        text.remove()
        return stamp

    def _artist_for(self, shape: Shape) -> Artist:
        """Return a shape's artist, which is kept for as long as each frame paints the shape."""
        key, axes = id(shape), self._axes
        if key in self._earlier:
            self._artists[key] = self._earlier.pop(key)
        elif key not in self._artists:
            limits = axes.get_xlim(), axes.get_ylim()
            self._artists[key] = shape, draw_shape(axes, shape, self._colours)
            if axes.images:  # a new image sets limits of its own
                axes.set(xlim=limits[0], ylim=limits[1])
        return self._artists[key][1]


@cache
def _outline_of_marker(name: str) -> Path:
    marker = MarkerStyle(name)
    return marker.get_path().transformed(marker.get_transform())

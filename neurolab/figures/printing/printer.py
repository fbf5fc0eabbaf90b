"""Drawing any scene for print, on matplotlib's axes."""

import math
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import FigureBase
from matplotlib.font_manager import font_scalings
from matplotlib.lines import Line2D
from matplotlib.patches import Circle
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, Locator, NullLocator
from matplotlib.transforms import IdentityTransform

from neurolab.core.palette import Palette
from neurolab.core.shapes import (
    Bitmap,
    Disc,
    Dots,
    Event,
    Label,
    Line,
    Polygon,
    Raster,
    Scene,
    Shape,
    box,
    mixed,
)
from neurolab.core.text import printable
from neurolab.figures.axes import name_ticks, number_ticks, place_labels

_POINTS_PER_PIXEL = 0.7
_LETTER_WIDTH = 0.62  # of the font's size, on average
_MARKERS = {"disc": "o", "ring": "o", "cross": "x", "diamond": "D"}
_KEY_MARKERS = {"•": ".", "●": "o", "×": "x", "▆": "s", "░": "s", "○": "o", "◆": "D"}
_KEY_ROWS = 6
_SKY_BANDS = 24
_FULL_LABELS_WIDTH = 18  # in font sizes; a narrower picture has smaller labels


def draw_stack(figure: FigureBase, scenes: Sequence[Scene], colours: Palette) -> None:
    """Draw scenes with their keys, one above the other, on a shared horizontal axis.

    A scene with no key gets half the height.
    """
    heights = [1 if scene.key else 0.5 for scene in scenes]
    rows = figure.subplots(len(scenes), sharex=True, squeeze=False, height_ratios=heights)[:, 0]
    for axes, scene in zip(rows, scenes, strict=True):
        draw_scene(axes, scene, colours)
        draw_key(axes, scene, colours, is_above=len(scenes) == 1)
        if len(scenes) > 1 and not scene.key:  # the chart is too short for a vertical label
            axes.yaxis.label.set(rotation=0, ha="right", va="center", fontsize="small")
        axes.label_outer()


def draw_scene(axes: Axes, scene: Scene, colours: Palette, aspect: float = 0.55) -> None:
    """Draw a scene on matplotlib's axes, in place of any shapes that were drawn there before.

    `aspect` is the height divided by the width, and applies only to a scene without axes of its
    own.
    """
    for artist in (*axes.collections, *axes.patches, *axes.texts, *axes.images, *axes.artists):
        artist.remove()
    for order, shape in enumerate(scene.shapes):
        draw_shape(axes, shape, colours).set_zorder(1 + order / 1000)
    if scene.axes and scene.is_log:
        axes.set_yscale("log")
    show_view(axes, scene, aspect)
    if scene.axes:
        axes.set(xlabel=scene.axes[0], ylabel=scene.axes[1])
        _set_ticks(axes.xaxis, scene.ticks[0], is_whole=scene.is_whole_across)
        _set_ticks(axes.yaxis, scene.ticks[1], is_log=scene.is_log)
        _draw_events(axes, scene.events, colours)
        return
    axes.set(xticks=[], yticks=[], aspect="equal", facecolor=colours.sky)
    axes.spines[:].set_visible(False)
    if scene.has_horizon:
        _draw_graded_sky(axes, colours)


def show_view(axes: Axes, scene: Scene, aspect: float) -> None:
    """Set the axes' limits to a chart's view, or to a world's view widened to suit `aspect`."""
    left, bottom, right, top = scene.view
    if not scene.axes:
        half = max(right - left, (top - bottom) / aspect) / 2
        x, y = (left + right) / 2, (bottom + top) / 2
        left, bottom, right, top = x - half, y - half * aspect, x + half, y + half * aspect
    axes.set_xlim(left, right)
    axes.set_ylim(bottom, top)


def _draw_graded_sky(axes: Axes, colours: Palette) -> None:
    """Fill the axes with bands of colour. Unlike an image, they keep an SVG or a PDF as vectors."""
    shares = np.arange(_SKY_BANDS) / _SKY_BANDS
    bands = PolyCollection(
        [box(0, 0, 1, 1 - share) for share in shares],
        facecolors=[colours.ink(mixed("zenith", "horizon", share)) for share in shares],
        linewidths=0,
        transform=axes.transAxes,
        zorder=0,
    )
    axes.add_collection(bands, autolim=False)


def draw_key(
    axes: Axes, scene: Scene, colours: Palette, is_above: bool = False, rows: int = _KEY_ROWS
) -> None:
    """Draw a scene's key to the right of the axes, or above them."""
    if not scene.key:
        return
    marks = [
        Line2D(
            [],
            [],
            color=colours.ink(ink),
            alpha=0.3 if mark == "░" else 1,
            marker=_KEY_MARKERS.get(mark, ""),
            fillstyle="none" if mark == "○" else "full",
            linestyle=_line_style(mark),
        )
        for mark, ink, _ in scene.key
    ]
    names = [f" {name[:40]}" for _, _, name in scene.key]  # matplotlib hides a name like "_x"
    place: dict[str, Any]
    if is_above:
        columns = 5 if max(map(len, names)) < 16 or len(names) < 4 else 2
        place = {"loc": "lower left", "bbox_to_anchor": (0, 1), "ncols": columns}
    else:
        columns = math.ceil(len(names) / rows)
        place = {"loc": "center left", "bbox_to_anchor": (1, 0.5), "ncols": columns}
    spacing: dict[str, Any] = {
        "labelspacing": 0.1,
        "columnspacing": 1,
        "handletextpad": 0.3,
        "borderpad": 0,
    }
    size = "x-small" if len(names) > 5 and rows == _KEY_ROWS else "small"
    axes.legend(marks, names, fontsize=size, handlelength=1.5, **spacing, **place)


class _Ticks(Locator):
    """Chooses ticks as the window does, once the layout has given the axis its length."""

    axis: Axis

    def __init__(self, names: tuple[str, ...], is_log: bool, is_whole: bool) -> None:
        self._names, self._is_log, self._is_whole = names, is_log, is_whole
        self.labels: dict[float, str] = {}

    def __call__(self) -> list[float]:
        ends = self.axis.get_view_interval()
        low, high = np.log10(ends) if self._is_log else ends
        length = _length_of(self.axis)
        if self._names:
            ticks = name_ticks(self._names, length / (high - low), 0.85)
        else:
            ticks = number_ticks(low, high, length, self._room_for, self._is_log, self._is_whole)
        self.labels = {10**place if self._is_log else place: label for place, label in ticks}
        return list(self.labels)

    def _room_for(self, label: str) -> float:
        is_across = self.axis is self.axis.axes.xaxis
        return _LETTER_WIDTH * len(label) + 1 if is_across else 1.5


def _length_of(axis: Axis) -> float:
    """Return an axis's length on the page, in multiples of the font's size."""
    box = axis.axes.bbox
    pixels = box.width if axis is axis.axes.xaxis else box.height
    return float(pixels * 72 / axis.axes.figure.dpi / rcParams["font.size"])


def _set_ticks(
    axis: Axis, names: tuple[str, ...], is_log: bool = False, is_whole: bool = False
) -> None:
    ticks = _Ticks(names, is_log, is_whole)
    axis.set_major_locator(ticks)
    axis.set_major_formatter(FuncFormatter(lambda place, _: printable(ticks.labels.get(place, ""))))
    axis.set_minor_locator(NullLocator())
    if not names:
        return
    axis.set_tick_params(labelsize="x-small" if len(names) > 8 else "small")
    needed = _LETTER_WIDTH * len(names) * (max(map(len, names)) + 1)
    if axis is axis.axes.xaxis and needed > _length_of(axis):
        axis.set_tick_params(labelrotation=90)


def _draw_events(axes: Axes, events: Sequence[Event], colours: Palette) -> None:
    for event in events:
        axes.vlines(
            event.x,
            0,
            1,
            colours.ink(event.ink),
            "dotted",
            linewidth=0.8,
            transform=axes.get_xaxis_transform(),
        )
    if events:
        axes.add_artist(_EventLabels(events, colours))


class _EventLabels(Artist):
    """The labels of events. They are placed at drawing time, when the axes' size is known."""

    zorder = 3

    def __init__(self, events: Sequence[Event], colours: Palette) -> None:
        super().__init__()
        self._events, self._colours = events, colours
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        assert isinstance(self.axes, Axes)
        box, backing = self.axes.bbox, {"color": self._colours.paper, "alpha": 0.8, "pad": 0}
        gap = 0.3 * rcParams["font.size"] * self.axes.figure.dpi / 72
        texts = [
            Text(
                text=printable(event.text),
                color=self._colours.ink(event.ink),
                size="small",
                bbox=backing,
            )
            for event in self._events
        ]
        for text in texts:
            text.set(figure=self.axes.figure, transform=IdentityTransform())
        widths = [text.get_window_extent(renderer).width + 2 * gap for text in texts]
        lines = [self.axes.transData.transform((event.x, 1))[0] - box.x0 for event in self._events]
        step = 4 * gap
        placed = place_labels(lines, widths, box.width, int(box.height / step))
        for index, (left, row) in placed.items():
            texts[index].set_position((box.x0 + left + gap, box.y0 + 2 * gap + row * step))
            texts[index].draw(renderer)


def draw_shape(axes: Axes, shape: Shape, colours: Palette) -> Artist:
    """Add a shape to the axes, and return its artist."""
    common: dict[str, Any] = {"alpha": shape.opacity}
    if isinstance(shape, Bitmap):
        left, bottom, right, top = shape.extent
        return axes.imshow(shape.pixels, extent=(left, right, bottom, top), aspect="auto", **common)
    if isinstance(shape, Raster):
        left, bottom, right, top = shape.extent
        pixels = colours.paint(shape.cells, shape.inks)
        return axes.imshow(
            pixels,
            origin="lower",
            extent=(left, right, bottom, top),
            aspect="auto",
            interpolation="nearest",
            **common,
        )
    colour = colours.ink(shape.ink)
    match shape:
        case Disc():
            disc = Circle((shape.x, shape.y), shape.radius, facecolor=colour, **common)
            return axes.add_artist(disc)
        case Dots():
            across, up = np.reshape(shape.points, (-1, 2)).T
            marker, size, edge = marker_of(shape)
            paint: dict[str, Any] = (
                {"facecolors": "none", "edgecolors": colour}
                if shape.symbol == "ring"
                else {"c": colour}
            )
            return axes.scatter(
                across, up, size**2, marker=marker, linewidths=edge, **paint, **common
            )
        case Line():
            width, dashes = line_width(shape), "--" if shape.is_dashed else "-"
            lines = LineCollection(
                outlines_of(shape), colors=colour, linewidths=width, linestyles=dashes, **common
            )
            return axes.add_collection(lines, autolim=False)
        case Polygon():
            polygons = PolyCollection(outlines_of(shape), facecolors=colour, linewidths=0, **common)
            return axes.add_collection(polygons, autolim=False)
        case Label():
            room = min(max(_length_of(axes.xaxis) / _FULL_LABELS_WIDTH, 0.45), 1)
            return axes.text(
                shape.x,
                shape.y,
                shape.text,
                color=colour,
                ha="center",
                va="center",
                fontsize=room * font_scalings["small"] * rcParams["font.size"],
                clip_on=True,
                **common,
            )


def marker_of(dots: Dots) -> tuple[str, float, float]:
    """Return matplotlib's name for a symbol, and its size and the width of its edge in points."""
    is_solid = dots.symbol in ("disc", "diamond")
    return _MARKERS[dots.symbol], dots.size * _POINTS_PER_PIXEL, 0 if is_solid else 1.2


def line_width(line: Line) -> float:
    """Return a line's width in points."""
    return line.width * _POINTS_PER_PIXEL


def outlines_of(shape: Line | Polygon) -> list[np.ndarray]:
    """Return a shape's outlines as a list, whether it has one outline or many."""
    points = np.asarray(shape.points)
    if not points.size:
        return []
    return list(points) if points.ndim == 3 else [points]


def _line_style(mark: str) -> Literal["", "-", "--"]:
    """Return matplotlib's line style for a mark in the key."""
    if mark in _KEY_MARKERS or mark == " ":
        return ""
    return "--" if mark == "╍" else "-"

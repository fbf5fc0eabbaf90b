"""Scenes as compact data, which resources/web/scene.js draws.

Points are rounded to a grid that is finer than a screen's pixels. An outline is stored as the
steps from each point to the next, less the same steps in the frame before. That leaves small
numbers, which compress well. A shape that several frames share is stored once, and so is a trail.
"""

import base64
import gzip
import io
import json
import math
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.palette import DARK, LIGHT
from neurolab.core.shapes import Bitmap, Disc, Dots, Ink, Label, Line, Polygon, Raster, Scene, Shape
from neurolab.figures.web.numbers import differences_as_text, numbers_as_text

FRAME_RATE = 30  # the least number of frames a second, unless an episode is too long for that
MOST_FRAMES = 900
_LEAST_FRAMES = 12
_POINTS_PER_FRAME = 1000  # a busier picture gets fewer frames
_BITMAP_POINTS = 5000  # as many points as take about the same room as one bitmap
_GRID = 2048  # the least number of grid lines across the view
_FURTHEST = 10**7  # grid lines; a browser cannot draw further out
_BITMAP_QUALITY = 75
_POINT_BYTES = 16
_TWO_POINTS = struct.Struct("4d")


def packed(data: Any) -> str:
    """Return an element that holds the data as gzipped JSON in base 64, which has no markup."""
    text = json.dumps(data, separators=(",", ":"), allow_nan=False)
    content = base64.b64encode(gzip.compress(text.encode(), 6, mtime=0))
    return f"<template>{content.decode()}</template>"


@lru_cache(1024)
def colours(ink: Ink) -> tuple[str, str]:
    """Return an ink's colour in the light theme and in the dark one."""
    return LIGHT.ink(ink), DARK.ink(ink)


def steps_to_record(
    scene_at: Callable[[int], Scene], length: int, rate: float, most: int = MOST_FRAMES
) -> list[int]:
    """Choose the steps of an episode that become frames, always with the first and the last.

    `rate` is the number of steps that are played in a second.
    """
    points = _moving_points(scene_at, length)
    most = max(min(most, most * _POINTS_PER_FRAME // points), _LEAST_FRAMES)
    stride = max(int(rate / FRAME_RATE), math.ceil((length - 1) / (most - 1)), 1)
    return [*range(0, length - 1, stride), length - 1]


def _moving_points(scene_at: Callable[[int], Scene], length: int) -> int:
    """Estimate how many new points a frame adds, from two frames in the middle of the episode."""
    reel, middle = _Reel(), (length - 1) // 2
    before, after = scene_at(middle), scene_at(min(middle + 1, length - 1))
    reel.add(before)
    still = reel.point_count
    reel.add(after)
    bitmaps = sum(isinstance(shape, Bitmap) for shape in after.shapes)
    return max(reel.point_count - still + bitmaps * _BITMAP_POINTS, 1)


def reel_of(scenes: Iterable[Scene], cancel: Cancel) -> dict[str, Any]:
    """Return the frames of an animation, which all take their axes and key from the last one.

    Give the scenes as a generator. Thousands that are held at once slow the garbage collector.
    """
    reel, views, gauges = _Reel(), [], []
    for last in scenes:
        cancel.check()
        reel.add(last)
        views.append(last.view)
        gauges.append([(g.label, g.reading, _share(g.fill), colours(g.ink)) for g in last.gauges])
    origin, step = _grid_for(views, last)

    def on_grid(points: Any) -> np.ndarray:
        places = (last.linear(np.reshape(points, (-1, 2))) - origin) / step
        places[np.isnan(places)] = 0
        return places.clip(-_FURTHEST, _FURTHEST).round().astype(np.int64)

    return {
        "origin": origin.tolist(),
        "step": step.tolist(),
        **reel.data(on_grid),
        "views": on_grid(views).reshape(-1, 4).tolist(),
        "gauges": gauges,
        "axes": last.axes,
        "ticks": last.ticks,
        "key": [(mark, colours(ink), name) for mark, ink, name in last.key],
        "events": [(float(each.x), colours(each.ink)) for each in last.events],
        "isLog": last.is_log,
        "isWholeAcross": last.is_whole_across,
        "hasHorizon": last.has_horizon,
    }


def _grid_for(views: Sequence[Any], last: Scene) -> tuple[np.ndarray, np.ndarray]:
    """Return the grid's origin and spacing, which suit the closest of the views."""
    corners = last.linear(np.reshape(views, (-1, 2, 2)).astype(float))
    lows, highs = np.nan_to_num(corners, posinf=0, neginf=0).swapaxes(0, 1)
    spans = np.abs(highs - lows).min(axis=0).clip(1e-300)
    return lows[0], (spans if last.axes else np.full(2, spans.max())) / _GRID


def _share(fill: float) -> float:
    return round(min(float(fill), 1.0), 2) if fill > 0 else 0.0


class _Reel:
    """Collects the distinct styles, runs of points and shapes of some scenes.

    A run holds the points of one shape, as the bytes of their floats, or else a whole trail. Its
    model is the run that had its place among the shapes of an earlier frame.
    """

    def __init__(self) -> None:
        self._styles: dict[tuple[Any, ...], int] = {}
        # Each shape is a style, a run, its first point in that run, its corners and its copies.
        self._shapes: dict[tuple[int, int, int, int, int], int] = {}
        self._shown: list[int] = []  # the shapes of one frame after another
        self._frame_sizes: list[int] = []
        self._runs: list[bytes] = []
        self._models: list[int] = []  # of each run, or its own number if it has none
        self._run_numbers: dict[bytes, int] = {}
        self._trails: dict[tuple[int, bytes], int] = {}  # by their style and first point
        self._latest: dict[int, int] = {}  # the run that was last stored from each place
        self._previous: dict[int, tuple[Shape, int]] = {}  # holding a shape keeps its id unique

    @property
    def point_count(self) -> int:
        return sum(map(len, self._runs)) // _POINT_BYTES

    def add(self, scene: Scene) -> None:
        """Store a scene's shapes as the next frame."""
        previous, self._previous = self._previous, {}
        for place, shape in enumerate(scene.shapes):
            known = previous.get(key := id(shape)) or (shape, self._number_of(shape, place))
            self._previous[key] = known
            self._shown.append(known[1])
        self._frame_sizes.append(len(scene.shapes))

    def data(self, on_grid: Callable[[Any], np.ndarray]) -> dict[str, Any]:
        """Return what has been stored, with its points rounded by `on_grid`."""
        lengths = np.array([len(run) // _POINT_BYTES for run in self._runs], int)
        starts = lengths.cumsum() - lengths
        gaps = starts - starts[self._models]  # from each run back to its model, in points
        steps = np.diff(on_grid(np.frombuffer(b"".join(self._runs))), axis=0, prepend=0)
        back = gaps.repeat(lengths)
        steps -= steps.take(np.arange(len(steps)) - back, axis=0) * (back > 0)[:, None]
        shapes = np.fromiter(chain.from_iterable(self._shapes), int).reshape(-1, 5)
        styles, runs, firsts, corners, copies = shapes.T
        columns = styles, starts[runs] + firsts, corners, copies
        return {
            "points": numbers_as_text(steps),
            "runs": [numbers_as_text(lengths), numbers_as_text(gaps)],
            "styles": [_style_data(*style) for style in self._styles],
            "shapes": [differences_as_text(column) for column in columns],
            "frames": differences_as_text(self._shown),
            "frameSizes": self._frame_sizes,
        }

    def _number_of(self, shape: Shape, place: int) -> int:
        look: tuple[Any, ...]
        if isinstance(shape, Disc):  # the commonest shape, which is too small to be worth an array
            look, corners = ("circle", shape.ink, shape.opacity), 2
            points = _TWO_POINTS.pack(shape.x, shape.y, shape.x + shape.radius, shape.y)
        else:
            look, outline = _taken_apart(shape)
            array = np.asarray(outline, float)
            points, corners = array.tobytes(), array.shape[-2] if array.size else 0
        style, first = self._styles.setdefault(look, len(self._styles)), 0
        if (run := self._run_numbers.get(points)) is None:
            if isinstance(shape, Line | Dots):
                run, first = self._store_trail(points, style, place)
            else:
                run = self._store(points, place)
        entry = style, run, first, corners, len(points) // (_POINT_BYTES * corners or 1)
        return self._shapes.setdefault(entry, len(self._shapes))

    def _store(self, points: bytes, place: int) -> int:
        """Store some points as a new run, and return its number."""
        run = self._run_numbers[points] = len(self._runs)
        self._runs.append(points)
        model, self._latest[place] = self._latest.get(place, run), run
        self._models.append(model if len(self._runs[model]) == len(points) else run)
        return run

    def _store_trail(self, points: bytes, style: int, place: int) -> tuple[int, int]:
        """Store points that may go on from a known trail. Return their run, and where they begin.

        A trail may keep its first point as it grows, or else lose its oldest points.
        """
        head = points[:_POINT_BYTES]
        if (run := self._trails.get((style, head), self._latest.get(place))) is not None:
            trail = self._runs[run]
            at = 0 if trail.startswith(head) else trail.rfind(head)
            shared = trail[at : at + len(points)]
            if at % _POINT_BYTES == 0 and points.startswith(shared):  # -1 is not a multiple
                self._runs[run] = trail + points[len(shared) :]
                self._latest[place] = run
                return run, at // _POINT_BYTES
        run = self._trails[style, head] = self._store(points, place)
        return run, 0


def _taken_apart(
    shape: Polygon | Line | Dots | Label | Raster | Bitmap,
) -> tuple[tuple[Any, ...], Any]:
    """Return a shape's style, as the arguments of `_style_data`, and its points."""
    match shape:
        case Polygon():
            return ("polygon", shape.ink, shape.opacity), shape.points
        case Line():
            kind = "dashes" if shape.is_dashed else "line"
            return (kind, shape.ink, shape.opacity, shape.width), shape.points
        case Dots():
            return (shape.symbol, shape.ink, shape.opacity, shape.size), shape.points
        case Label():
            return ("label", shape.ink, shape.opacity, 0, shape.text), [(shape.x, shape.y)]
        case Raster():
            cells = shape.cells[::-1]
            files = tuple(_picture(each.paint(cells, shape.inks), "png") for each in (LIGHT, DARK))
            return ("raster", "text", shape.opacity, 0, files), np.reshape(shape.extent, (2, 2))
    files = (_picture(shape.pixels, "webp"),)
    return ("bitmap", "text", shape.opacity, 0, files), np.reshape(shape.extent, (2, 2))


def _style_data(
    kind: str, ink: Ink, opacity: float, size: float = 0, content: object = None
) -> dict[str, Any]:
    data = {"kind": kind, "ink": colours(ink), "opacity": _share(opacity), "size": float(size)}
    return data if content is None else data | {"content": content}


def _picture(pixels: np.ndarray, kind: str) -> str:
    from PIL import Image  # slow to import, and most worlds draw no pictures

    file, image = io.BytesIO(), Image.fromarray(np.ascontiguousarray(pixels, np.uint8))
    image.save(file, kind, quality=_BITMAP_QUALITY, method=0)
    return f"data:image/{kind};base64,{base64.b64encode(file.getvalue()).decode()}"

"""Scenes as compact data, which resources/web/scene.js draws.

Points are rounded to a grid that is finer than a screen's pixels, and stored as differences, which
compress well. A shape that several frames share is stored once, and so is a trail that grows.
"""

import base64
import gzip
import io
import json
import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.palette import DARK, LIGHT
from neurolab.core.shapes import Bitmap, Disc, Dots, Ink, Label, Line, Polygon, Raster, Scene, Shape

FRAME_RATE = 30  # the least number of frames a second, unless an episode is too long for that
MOST_FRAMES = 900
_LEAST_FRAMES = 12
_POINTS_PER_FRAME = 1000  # a busier picture gets fewer frames
_BITMAP_POINTS = 5000  # as many points as take about the same room as one bitmap
_GRID = 2048  # the least number of grid lines across the view
_FURTHEST = 10**7  # grid lines; a browser cannot draw further out
_BITMAP_QUALITY = 75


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
    reel.add(after)
    still = reel.point_count
    reel.add(before)
    bitmaps = sum(isinstance(shape, Bitmap) for shape in after.shapes)
    return max(reel.point_count - still + bitmaps * _BITMAP_POINTS, 1)


def reel_of(scenes: Sequence[Scene], cancel: Cancel) -> dict[str, Any]:
    """Return the frames of an animation, which all take their axes and key from the last one."""
    reel, frames, last = _Reel(), [], scenes[-1]
    for scene in reversed(scenes):  # so that a trail is met at its longest first
        cancel.check()
        frames.append(reel.add(scene))
    origin, step = _grid_for(scenes)

    def on_grid(points: Any) -> np.ndarray:
        places = (last.linear(np.reshape(points, (-1, 2))) - origin) / step
        return np.nan_to_num(places).clip(-_FURTHEST, _FURTHEST).round().astype(np.int64)

    points = on_grid(np.frombuffer(b"".join(reel.runs)))
    return {
        "origin": origin.tolist(),
        "step": step.tolist(),
        "points": np.diff(points, axis=0, prepend=0).ravel().tolist(),
        "styles": [_style_data(*style) for style in reel.styles],
        "shapes": list(reel.shapes),
        "frames": [np.diff(np.array(each, int), prepend=0).tolist() for each in reversed(frames)],
        "views": on_grid([scene.view for scene in scenes]).reshape(-1, 4).tolist(),
        "gauges": [
            [
                (each.label, each.reading, _share(each.fill), colours(each.ink))
                for each in scene.gauges
            ]
            for scene in scenes
        ],
        "axes": last.axes,
        "ticks": last.ticks,
        "key": [(mark, colours(ink), name) for mark, ink, name in last.key],
        "events": [(float(each.x), colours(each.ink)) for each in last.events],
        "isLog": last.is_log,
        "isWholeAcross": last.is_whole_across,
        "hasHorizon": last.has_horizon,
    }


def _grid_for(scenes: Sequence[Scene]) -> tuple[np.ndarray, np.ndarray]:
    """Return the grid's origin and spacing, which suit the closest of the scenes' views."""
    views = np.nan_to_num([scene.linear_view for scene in scenes], posinf=0, neginf=0)
    spans = np.abs(views[:, 2:] - views[:, :2]).min(axis=0).clip(1e-300)
    return views[0, :2], (spans if scenes[-1].axes else np.full(2, spans.max())) / _GRID


def _share(fill: float) -> float:
    return round(min(float(fill), 1.0), 2) if fill > 0 else 0.0


class _Reel:
    """Collects the distinct styles, runs of points and shapes of some scenes."""

    def __init__(self) -> None:
        self.styles: dict[tuple[Any, ...], int] = {}
        self.shapes: dict[tuple[int, int, int, int], int] = {}  # style, start, corners, copies
        self.runs: list[bytes] = []
        self.point_count = 0
        self._starts: dict[bytes, int] = {}
        self._trails: dict[tuple[int, bytes], bytes] = {}  # the latest run from each first point
        self._known: dict[int, tuple[Shape, int]] = {}  # holding a shape keeps its id unique

    def add(self, scene: Scene) -> list[int]:
        """Store a scene's shapes, and return their numbers."""
        for shape in scene.shapes:
            if id(shape) not in self._known:
                self._known[id(shape)] = shape, self._number_of(shape)
        return [self._known[id(shape)][1] for shape in scene.shapes]

    def _number_of(self, shape: Shape) -> int:
        look, outline = _taken_apart(shape)
        style, points = self.styles.setdefault(look, len(self.styles)), np.asarray(outline, float)
        run, corners = points.tobytes(), points.shape[-2] if points.size else 0
        if run not in self._starts:
            trail = self._trails.get((style, run[:16]))
            if trail and trail.startswith(run):
                run = trail
            else:
                self._starts[run], self._trails[style, run[:16]] = self.point_count, run
                self.runs.append(run)
                self.point_count += points.size // 2
        entry = style, self._starts[run], corners, points.size // (2 * corners or 1)
        return self.shapes.setdefault(entry, len(self.shapes))


def _taken_apart(shape: Shape) -> tuple[tuple[Any, ...], Any]:
    """Return a shape's style, as the arguments of `_style_data`, and its points."""
    match shape:
        case Polygon():
            return ("polygon", shape.ink, shape.opacity), shape.points
        case Line():
            kind = "dashes" if shape.is_dashed else "line"
            return (kind, shape.ink, shape.opacity, shape.width), shape.points
        case Dots():
            return (shape.symbol, shape.ink, shape.opacity, shape.size), shape.points
        case Disc():
            centre_and_edge = (shape.x, shape.y), (shape.x + shape.radius, shape.y)
            return ("circle", shape.ink, shape.opacity), centre_and_edge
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

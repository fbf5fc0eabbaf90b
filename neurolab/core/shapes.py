"""A picture as plain data, so that a world needs no GUI code. Units are the world's; y is up."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

# A colour by its role, to which each theme, and print, gives a value: text, faint, sky, ground,
# body, accent, flame, core, good or bad; or what `series` and `ramp` return.
Ink = str


def series(index: int) -> Ink:
    """The colour of a neuron, or of one of several things."""
    return f"series {index}"


def ramp(share: float) -> Ink:
    """A colour on a scale from 0 to 1."""
    return f"ramp {share:.2f}"


@dataclass(frozen=True)
class Polygon:
    points: ArrayLike  # (n, 2), or (copies, n, 2)
    ink: Ink
    opacity: float = 1.0


@dataclass(frozen=True)
class Line:
    points: ArrayLike  # (n, 2), or (copies, n, 2)
    ink: Ink
    width: float = 1.0  # pixels
    opacity: float = 1.0
    is_dashed: bool = False


@dataclass(frozen=True)
class Disc:
    x: float
    y: float
    radius: float
    ink: Ink
    opacity: float = 1.0


@dataclass(frozen=True)
class Dots:
    points: ArrayLike  # (n, 2)
    ink: Ink
    size: float = 2.0  # pixels
    opacity: float = 1.0
    symbol: Literal["disc", "ring", "cross", "diamond"] = "disc"


@dataclass(frozen=True)
class Label:
    x: float  # of its centre
    y: float
    text: str
    ink: Ink
    opacity: float = 1.0


@dataclass(frozen=True)
class Raster:
    cells: np.ndarray  # [up][across], of indices into `inks`; negative for none
    inks: tuple[Ink, ...]
    opacity: float
    extent: tuple[float, float, float, float]  # left, bottom, right, top


Shape = Polygon | Line | Disc | Dots | Label | Raster


@dataclass(frozen=True)
class Gauge:
    label: str
    reading: str
    fill: float  # 0 to 1
    ink: Ink = "accent"


@dataclass(frozen=True)
class Outcome:
    text: str
    good: bool


@dataclass(frozen=True)
class Scene:
    view: tuple[float, float, float, float]  # left, bottom, right, top; at least this is shown
    shapes: list[Shape]
    gauges: tuple[Gauge, ...] = ()
    axes: tuple[str, str] | None = None  # with these names, it is a plot and fills the space
    ticks: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # names for 0, 1, 2... on an axis
    key: tuple[tuple[str, Ink, str], ...] = ()  # a mark, its ink, and what it stands for
    handles: np.ndarray | None = None  # (n, 2): points that the user may take hold of


def placed(outline: ArrayLike, x: Any, y: Any, angle: Any = 0.0) -> np.ndarray:
    """An outline turned anticlockwise, then moved to (x, y). Arrays of poses give a copy each."""
    points = np.ascontiguousarray(outline, float).view(complex)[:, 0]
    moved = np.multiply.outer(points, np.exp(1j * angle)) + (x + 1j * y)
    return np.ascontiguousarray(moved.T, complex)[..., None].view(float)


def box(left: float, bottom: float, right: float, top: float) -> list[tuple[float, float]]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]

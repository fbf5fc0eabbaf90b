"""A picture as plain data, so that a world needs no GUI code. Units are the world's; y is up.

An `ink` is a colour such as "#2080ff", or a role that follows the theme: "text", "faint", "sky",
"ground", "body", "accent", "flame", "good" or "bad". `points` is a list of (x, y). A line's `width`
and a dot's `size` are in pixels.

Example:
    ball = neurolab.shapes.Disc(x=0, y=2, radius=0.5, ink="body")
"""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

# A colour by its role, to which each theme, and print, gives a value: text, faint, sky, ground,
# body, accent, flame, core, good or bad; or what `series`, `ramp`, `heat` and `mixed` return.
Ink = str
Key = tuple[tuple[str, Ink, str], ...]  # each is a mark, its ink, and what it stands for


def series(index: int) -> Ink:
    """Return the colour for item number `index` of several, such as neurons or curves."""
    return f"series {index}"


def ramp(share: float) -> Ink:
    """Return the colour for a value on a sequential scale, from violet at 0 to yellow at 1."""
    return f"ramp {share:.2f}"


def heat(value: float) -> Ink:
    """Return the colour for a value on a diverging scale: blue at -1, neutral at 0, orange at 1."""
    return f"heat {value:.3f}"


def mixed(first: Ink, second: Ink, share: float) -> Ink:
    """Return a solid ink that is `share` of the way from the `first` ink to the `second`.

    Unlike translucent shapes, shapes in a mixed ink do not darken where they overlap.
    """
    return f"mixed {share:.2f},{first},{second}"


@dataclass(frozen=True)
class Polygon:
    """A filled outline."""

    points: ArrayLike  # (n, 2), or (copies, n, 2)
    ink: Ink
    opacity: float = 1.0
    name: str = ""  # for a chart's key


@dataclass(frozen=True)
class Line:
    """A line through points."""

    points: ArrayLike  # (n, 2), or (copies, n, 2)
    ink: Ink
    width: float = 1.0  # pixels
    opacity: float = 1.0
    is_dashed: bool = False
    name: str = ""


@dataclass(frozen=True)
class Disc:
    """A filled circle, whose radius is in the world's units."""

    x: float
    y: float
    radius: float
    ink: Ink
    opacity: float = 1.0


@dataclass(frozen=True)
class Dots:
    """A symbol at each point, of one size at any zoom."""

    points: ArrayLike  # (n, 2)
    ink: Ink
    size: float = 2.0  # pixels
    opacity: float = 1.0
    symbol: Literal["disc", "ring", "cross", "diamond"] = "disc"
    name: str = ""


@dataclass(frozen=True)
class Label:
    """Text that is centred on a point."""

    x: float  # of its centre
    y: float
    text: str
    ink: Ink
    opacity: float = 1.0


@dataclass(frozen=True)
class Raster:
    """A grid of coloured cells."""

    cells: np.ndarray  # [up][across], of indices into `inks`; negative for none
    inks: tuple[Ink, ...]
    opacity: float
    extent: tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True)
class Bitmap:
    """A picture with colours of its own, which no theme changes."""

    pixels: np.ndarray  # uint8 [down][across][red, green, blue]
    extent: tuple[float, float, float, float]  # left, bottom, right, top
    opacity: float = 1.0


Shape = Polygon | Line | Disc | Dots | Label | Raster | Bitmap


@dataclass(frozen=True)
class Event:
    """A dotted line up a chart, with words that are placed clear of other events' words."""

    x: float
    text: str
    ink: Ink = "faint"


@dataclass(frozen=True)
class Gauge:
    """A reading in a corner of the picture, over a bar that `fill` fills, from 0 to 1."""

    label: str
    reading: str
    fill: float
    ink: Ink = "accent"


@dataclass(frozen=True)
class Outcome:
    """How an episode ended, in words."""

    text: str
    good: bool | None  # None where the world does not say
    gives_fitness: bool = False  # whether the text includes the episode's fitness

    @property
    def ink(self) -> Ink:
        return "accent" if self.good is None else "good" if self.good else "bad"


@dataclass(frozen=True)
class Scene:
    """A picture or a chart, which the window and print both draw."""

    view: tuple[float, float, float, float]  # left, bottom, right, top; at least this is shown
    shapes: list[Shape]
    gauges: tuple[Gauge, ...] = ()
    axes: tuple[str, str] | None = None  # with these names, it is a plot and fills the space
    ticks: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())  # names for 0, 1, 2... on an axis
    key: Key = ()
    handles: np.ndarray | None = None  # (n, 2): points that the user may take hold of
    events: tuple[Event, ...] = ()
    is_log: bool = False  # whether the upward axis is logarithmic
    is_whole_across: bool = False  # whether the horizontal axis counts things, such as generations
    has_horizon: bool = False  # for a view from the side, whose sky is graded from top to bottom

    def linear(self, points: ArrayLike) -> np.ndarray:
        """Return the points with the vertical coordinate as its logarithm, if that axis is log."""
        if not self.is_log:
            return np.asarray(points)
        result = np.array(points, float)
        result[..., 1] = np.log10(result[..., 1].clip(1e-300))
        return result

    @property
    def linear_view(self) -> list[float]:
        return [float(edge) for edge in self.linear(np.reshape(self.view, (2, 2))).flat]


def placed(outline: ArrayLike, x: Any, y: Any, angle: Any = 0.0) -> np.ndarray:
    """Turn an outline anticlockwise, then move it to (x, y). Arrays of poses give a copy each."""
    points = np.ascontiguousarray(outline, float).view(complex)[:, 0]
    moved = np.multiply.outer(points, np.exp(1j * angle)) + (x + 1j * y)
    return np.ascontiguousarray(moved.T, complex)[..., None].view(float)


def box(left: float, bottom: float, right: float, top: float) -> list[tuple[float, float]]:
    """Return the corners of a rectangle, for a `Polygon`."""
    return [(left, bottom), (right, bottom), (right, top), (left, top)]

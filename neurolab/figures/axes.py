"""A chart's range, key, ticks and labels, worked out once for the window and for print."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np

from neurolab.core.shapes import Dots, Key, Line, Polygon, Scene, Shape

Ticks = tuple[tuple[float, str], ...]  # each is a place and its label
_MOST_STEPS = 10
_DOT_MARKS = {"disc": "•", "ring": "○", "cross": "×", "diamond": "◆"}


def chart(
    shapes: Sequence[Shape],
    axes: tuple[str, str],
    across: tuple[float, float] | None = None,
    is_log: bool = False,
    is_whole_across: bool = False,
) -> Scene:
    """Return a scene whose axes fit around the shapes, with a key to the named shapes."""
    drawn = [shape for shape in shapes if isinstance(shape, Line | Dots | Polygon)]
    points = np.vstack([np.empty((0, 2)), *(np.reshape(each.points, (-1, 2)) for each in drawn)])
    left, right = across if across and across[0] < across[1] else padded_range(points[:, 0])
    if is_log:
        bottom, top = (10**end for end in padded_range(np.log10(points[:, 1])))
    else:
        bottom, top = padded_range(points[:, 1])
    view = (left, bottom, right, top)
    return Scene(
        view,
        list(shapes),
        axes=axes,
        key=_key_to(drawn),
        is_log=is_log,
        is_whole_across=is_whole_across,
    )


def finite_points(points: np.ndarray) -> np.ndarray:
    """Return the rows of an (n, 2) array in which both coordinates are finite."""
    return points[np.isfinite(points).all(axis=1)]


def padded_range(values: np.ndarray) -> tuple[float, float]:
    """Return the range of the finite values, with a small margin at each end."""
    finite = values[np.isfinite(values)]
    if not len(finite):
        return 0.0, 1.0
    low, high = float(finite.min()), float(finite.max())
    margin = 0.06 * (high - low) or max(1.0, 0.01 * abs(high))
    return low - margin, high + margin


def _key_to(shapes: Sequence[Line | Dots | Polygon]) -> Key:
    def mark(shape: Line | Dots | Polygon) -> str:
        if isinstance(shape, Line):
            return "╍" if shape.is_dashed else "━"
        return _DOT_MARKS[shape.symbol] if isinstance(shape, Dots) else "░"

    return tuple((mark(shape), shape.ink, shape.name) for shape in shapes if shape.name)


def number_ticks(
    low: float,
    high: float,
    length: float,
    room_for: Callable[[str], float],
    is_log: bool = False,
    is_whole: bool = False,
) -> Ticks:
    """Choose as many round ticks as fit along an axis, if a label needs `room_for(label)`.

    `length` is in the same unit as the room. On a log axis, the ends and places are exponents.
    An axis that `is_whole` has no ticks between whole numbers.
    """
    if not (low < high and math.isfinite(high - low)):
        return ()
    scale = length / (high - low)
    ticks: Ticks = ()
    most = int(min(max(length / room_for("0"), 1), _MOST_STEPS))
    choices = _log_choices(low, high, most) if is_log else _linear_choices(low, high, most)
    for ticks in choices:
        if is_whole:
            ticks = tuple(
                tick for tick in ticks if math.isclose(tick[0], round(tick[0]), rel_tol=1e-12)
            )
        if all(
            first != second and (end - start) * scale >= (room_for(first) + room_for(second)) / 2
            for (start, first), (end, second) in pairwise(ticks)
        ):
            return ticks
    return ticks[-1:]


def name_ticks(names: Sequence[str], spacing: float, room: float) -> Ticks:
    """Put the names at 0, 1, 2 and so on, skipping some if `spacing` is less than `room`."""
    return tuple(enumerate(names))[:: max(math.ceil(room / max(spacing, 1e-6)), 1)]


def _linear_choices(low: float, high: float, most: int) -> Iterator[Ticks]:
    """Yield candidate ticks for a linear axis, from the densest to the sparsest."""
    for steps in range(most, 0, -1):
        values = _round_numbers(low, high, steps)
        yield tuple((value, _label(value)) for value in values)


def _log_choices(low: float, high: float, most: int) -> Iterator[Ticks]:
    low, high = max(low, -300), min(high, 300)  # a float's range
    if high - low < 1:
        for ticks in _linear_choices(10 ** min(low, 300), 10 ** max(high, -300), most):
            yield tuple((math.log10(value), label) for value, label in ticks)
        return
    decades = range(math.floor(low), math.ceil(high) + 1)
    for multiples in ((1, 2, 5), (1, 3)):
        places = [decade + math.log10(each) for decade in decades for each in multiples]
        places = [place for place in places if low <= place <= high]
        if len(places) <= most + 1:
            yield tuple((place, _label(10**place, 6)) for place in places)
    for steps in range(most, 0, -1):
        exponents = _round_numbers(low, high, steps)
        yield tuple((each, _label(10**each, 6)) for each in exponents if each == round(each))


def _label(value: float, digits: int = 10) -> str:
    return f"{value:.{digits}g}".replace("-", "−")


@lru_cache(256)
def _round_numbers(low: float, high: float, steps: int) -> tuple[float, ...]:
    from matplotlib.ticker import MaxNLocator  # slow to import, and most commands draw nothing

    values = np.asarray(MaxNLocator(steps, steps=[1, 2, 5, 10]).tick_values(low, high))
    slack = 1e-9 * (high - low)
    values[np.abs(values) < slack] = 0.0  # never "-0" or "1e-17"
    return tuple(value for value in values.tolist() if low - slack <= value <= high + slack)


def place_labels(
    lines: Sequence[float], widths: Sequence[float], length: float, rows: int
) -> dict[int, tuple[float, int]]:
    """Place labels beside vertical lines, in rows, so that none overlap.

    Return each label's left end and row, by its index. A label with no room is left out.
    """
    placed: dict[int, tuple[float, int]] = {}
    for index, (line, width) in enumerate(zip(lines, widths, strict=True)):
        if not 0 <= line <= length:
            continue
        left = line if line + width <= length else max(line - width, 0)
        taken = {
            row
            for other, (start, row) in placed.items()
            if start < left + width and left < start + widths[other]
        }
        if free := [row for row in range(rows) if row not in taken]:
            placed[index] = (left, free[0])
    return placed

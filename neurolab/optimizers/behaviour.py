"""Helpers for searches that use measures of behaviour: finding one, its range, and progress."""

from collections.abc import Sequence

import numpy as np

from neurolab.core.errors import NeurolabError, suggestion
from neurolab.core.measures import Measure
from neurolab.optimizers.base import SearchState

_MOST_PROGRESS = 1000  # rows


def measure_called(name: str, offered: Sequence[Measure], key: str) -> Measure:
    """Return the offered measure with this name. `key` is the setting that errors blame."""
    known = {measure.name: measure for measure in offered}
    if name == "?":
        raise NeurolabError(f"optimizer.{key}: this world's measures are {', '.join(known)}.")
    if name not in known:
        raise NeurolabError(
            f"optimizer.{key}: this world has no measure called {name!r:.40}."
            f" {suggestion(name, known)}"
        )
    return known[name]


def ranges_of(measures: Sequence[Measure], behaviour: np.ndarray) -> np.ndarray:
    """Return each measure's (low, high). A missing bound is set beyond the observed values."""
    ranges = []
    for measure, values in zip(measures, behaviour.T, strict=True):
        given = [end for end in (measure.low, measure.high) if end is not None]
        seen = np.r_[values[np.isfinite(values)], given]
        least, most = (seen.min(), seen.max()) if len(seen) else (0.0, 0.0)
        room = (most - least) / 2 or max(abs(most), 1.0)
        low = least - room if measure.low is None else measure.low
        ranges.append((low, most + room if measure.high is None else measure.high))
    return np.array(ranges, float)


def with_progress(state: SearchState, *figures: float) -> np.ndarray:
    """Return the state's `progress` table, with a row added for the present generation.

    A row has the table's age in generations, and then the figures. A long table is thinned first.
    """
    past = state.get("progress", np.empty((0, 1 + len(figures))))
    age = past[-1, 0] + 1 if len(past) else 1
    if len(past) >= _MOST_PROGRESS:
        past = past[past[:, 0].searchsorted(np.linspace(1, age - 1, _MOST_PROGRESS // 2).round())]
    return np.vstack([past, (age, *figures)])

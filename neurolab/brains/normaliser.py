"""Running normalisation of a brain's senses.

The mean and deviation of each sensor are genes that no search varies. The engine measures them
between generations, and writes them into every genome. So a genome holds all that it needs to act,
wherever it is replayed, saved or exported.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from neurolab.core.genes import GeneSpace, Part
from neurolab.core.listing import Assignment, Listing, zeros
from neurolab.jit.kernels import inline
from neurolab.jit.lane_math import clamp
from neurolab.jit.lanes import splat
from neurolab.jit.rows import Floats, Rows

_MEANS, _DEVIATIONS, _COUNT = "sensor_means", "sensor_deviations", "steps_seen"
_LEAST_DEVIATION = 2.0**-20  # a sensor that has varied less is not scaled
_MOST_DEVIATIONS = 5.0  # so that a sensor that seldom changes cannot drown the others when it does
_LARGEST = 1e30


def normaliser_parts(sensors: int) -> tuple[Part, ...]:
    """Return the parts of a genome that hold its normalisation. All are zero at first."""
    return (
        Part(_MEANS, (sensors,), low=-_LARGEST, high=_LARGEST, spread=0, step=0),
        Part(_DEVIATIONS, (sensors,), low=0, high=_LARGEST, spread=0, step=0),
        Part(_COUNT, (1,), low=0, high=_LARGEST, spread=0, step=0),
    )


@inline
def normalise(genes: Floats, senses: Rows, sensors: int, normalised: Rows) -> None:
    """Centre, scale and clip the senses. `genes` begins at the first of `normaliser_parts`."""
    for i in range(sensors):
        deviation = genes[sensors + i]
        centred = senses[i] - splat(genes[i])
        if deviation > _LEAST_DEVIATION:
            centred = centred / splat(deviation)
        normalised[i] = clamp(centred, splat(-_MOST_DEVIATIONS), splat(_MOST_DEVIATIONS))


def normalising_listing(parts: Mapping[str, np.ndarray], out: str) -> Listing:
    """Return exportable code that does what `normalise` does, into the vector called `out`."""
    means, deviations = parts[_MEANS], parts[_DEVIATIONS]
    divisors = np.where(deviations > _LEAST_DEVIATION, deviations, np.float32(1))
    each, limit = (len(means),), _MOST_DEVIATIONS
    comment = "Centre and scale each sensor by what it read during evolution."
    steps = [
        Assignment(f"{out}[i] = senses[i] - SENSOR_MEANS[i]", each, comment),
        Assignment(f"{out}[i] /= SENSOR_DEVIATIONS[i]", each),
        Assignment(f"{out}[i] = fmin(fmax({out}[i], {-limit:g}), {limit:g})", each),
    ]
    constants = {"SENSOR_MEANS": means, "SENSOR_DEVIATIONS": divisors}
    return Listing(constants, {out: zeros(len(means))}, steps)


@dataclass(frozen=True, eq=False)
class Normaliser:
    """Where a genome keeps its normalisation, and how that follows new readings of the sensors."""

    genes: np.ndarray  # the indices of the means, then of the deviations, then of the count

    @classmethod
    def in_space(cls, space: GeneSpace) -> "Normaliser":
        return cls(np.concatenate([space.indices[name] for name in (_MEANS, _DEVIATIONS, _COUNT)]))

    def updated(self, values: np.ndarray, senses: np.ndarray) -> np.ndarray:
        """Return the values of `genes` once further readings, (steps, sensors), are counted.

        A reading that is NaN or infinite counts as its sensor's mean. The rest of that step still
        counts, because a rangefinder that sees nothing may read infinity at every step.
        """
        is_usable = np.abs(senses) <= _LARGEST
        if not is_usable.any():
            return values
        old_means, old_deviations = np.split(values[:-1].astype(np.float64), 2)
        senses, usable = np.where(is_usable, senses, 0).astype(np.float64), is_usable.sum(axis=0)
        usual = np.where(usable, _sum_of_rows(senses) / usable.clip(1), old_means)
        senses = np.where(is_usable, senses, usual)
        old_count = float(values[-1])
        count = old_count + len(senses)
        means = (old_count * old_means + _sum_of_rows(senses)) / count
        squares = old_count * (np.square(old_deviations) + np.square(old_means - means))
        deviations = np.sqrt((squares + _sum_of_rows(np.square(senses - means))) / count)
        return np.concatenate([means, deviations, [count]]).astype(np.float32)


def _sum_of_rows(rows: np.ndarray) -> np.ndarray:
    """Add the rows in order, which `sum` does not promise."""
    return rows.cumsum(axis=0)[-1]

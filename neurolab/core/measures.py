"""Numbers by which brains and runs are compared."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

NOT_APPLICABLE = "does not apply"
_PREFIX = "world_"  # for a measure whose own name is taken


@dataclass(frozen=True)
class Measure:
    """A quantity by which brains or runs are compared, such as fitness or a success rate.

    It holds no value, only the name, label, unit and whether lower is better.
    """

    name: str  # in JSON, studies and lessons
    label: str
    unit: str = ""
    is_lower_better: bool = False
    is_negated: bool = False  # the world's result is minus this, so that it adds to fitness
    is_reported: bool = True  # whether `evaluate` reports it beside the fitness
    low: float | None = None  # with `high`, the range that is worth exploring
    high: float | None = None
    only_if: str = ""  # a result that must be 1 in every episode, for the measure to apply
    repeats_fitness: bool = field(default=False, compare=False)  # it is the fitness's only term

    @property
    def direction(self) -> int:
        """The sign, 1 or -1, that makes higher values of the measure better."""
        return -1 if self.is_lower_better else 1

    @property
    def axis_label(self) -> str:
        return f"{self.label} ({self.unit})" if self.unit else self.label

    def from_result(self, result: float) -> float:
        return 0.0 - result if self.is_negated else result


def penalty(name: str, label: str, unit: str = "") -> Measure:
    """Declare a measure that should be small, which its world reports as a negative result."""
    return Measure(name, label, unit, is_lower_better=True, is_negated=True, is_reported=False)


def measure_text(value: float) -> str:
    """Return a measure's value in a few digits, or in words where it is NaN."""
    return NOT_APPLICABLE if math.isnan(value) else f"{value:.4g}"


def measure_keys(names: Iterable[str], taken: Collection[str]) -> list[str]:
    """Return a key or column name for each of a world's measures, avoiding the names `taken`.

    A measure keeps its name unless that is `taken`. Then `steps` becomes `world_steps`, with the
    prefix repeated if that name is in use too.
    """
    names = list(names)
    keys: list[str] = []
    for name in names:
        key = name
        while key in taken or key in keys or (key != name and key in names):
            key = _PREFIX + key
        keys.append(key)
    return keys


def with_measures(
    ours: Mapping[str, Any], measures: Mapping[str, Any], reserved: Collection[str] = ()
) -> dict[str, Any]:
    """Join neurolab's own figures and a world's measures, so that neither replaces the other.

    Args:
        reserved: Further keys of ours, which the caller may add afterwards.
    """
    keys = measure_keys(measures, {*ours, *reserved})
    return {**ours, **dict(zip(keys, measures.values(), strict=True))}


FITNESS = Measure("fitness", "fitness")

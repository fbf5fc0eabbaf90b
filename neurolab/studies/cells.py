"""A study's experimental conditions: what each is called, and what it can be compared by."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from neurolab.core.elite_map import COVERAGE, EliteMap
from neurolab.core.front import HYPERVOLUME, Front
from neurolab.core.measures import FITNESS, Measure
from neurolab.engine.experiment import Experiment
from neurolab.worlds.base import World
from neurolab.worlds.capabilities import Task

COSTS = (
    Measure("episodes", "episodes to succeed", is_lower_better=True),
    Measure("generations", "generations to succeed", is_lower_better=True),
)


@dataclass(frozen=True, eq=False)
class Cell:
    """One experimental condition of a study: a variant, and a value for each varied setting.

    The study runs each cell once for every seed.
    """

    values: tuple[Any, ...]  # along each of the study's axes
    base: Experiment  # the experiment of the study's preset, or of this cell's variant
    changes: dict[str, Any]  # the settings that turn `base` into `experiment`
    experiment: Experiment
    # Settings of `[set]` or of the variant that a change of kind reset, by their full keys.
    # They are in `changes` again, unless the study `drops_settings`.
    lost: dict[str, Any] = field(default_factory=dict)

    @property
    def label(self) -> str:
        return ", ".join(map(word_for, self.values))


def axis_label(key: str, experiment: Experiment) -> str:
    wanted, _, name = key.rpartition(".")
    if name == "kind":
        return "Kind of search" if wanted == "optimizer" else f"Kind of {wanted}"
    for section, settings in experiment.sections().items():
        for each in settings.describe():
            if each.name == name and wanted in ("", section):
                label = f"{each.label} weight" if section == "fitness" else each.label
                return f"{label} ({each.unit})" if each.unit else label
    return key


def world_identity(world: World) -> str:
    """Return a hash that is equal for worlds that differ only in settings and file paths."""
    ignored = {each.name for each in world.describe() if each.type is not str or each.choices}
    table = {
        key: value for key, value in world.table().items() if key not in {*ignored, "file", "link"}
    }
    text = json.dumps(table, default=lambda array: np.asarray(array).tolist())
    return hashlib.sha256(text.encode()).hexdigest()


def measures_of(experiment: Experiment) -> dict[str, Measure]:
    """Return what a study can compare by: fitness, costs, and the world's and search's measures."""
    task = Task.of(experiment.world)
    reported, every = (task.reported_measures, task.measures) if task else ([], ())
    others = [measure for measure in every if not measure.is_reported]
    measures = {measure.name: measure for measure in (FITNESS, *reported, *others, *COSTS)}
    if EliteMap in experiment.optimizer.view_types:
        measures.setdefault(COVERAGE.name, COVERAGE)
    if Front in experiment.optimizer.view_types:
        measures.setdefault(HYPERVOLUME.name, HYPERVOLUME)
    return measures


def word_for(value: Any) -> str:
    if value == "":
        return '""'
    return f"{value:.10g}" if isinstance(value, float) else str(value)

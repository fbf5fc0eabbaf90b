"""Notable generations of a run: records, the first success, stages and changes of settings."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np

from neurolab.engine.experiment import Experiment
from neurolab.engine.history import History
from neurolab.engine.stage_progress import stage_spans
from neurolab.worlds.capabilities import Programmed

_MOST_RECORDS = 60
# Settings that change no generation.
_ONLY_THE_LENGTH = ("generations", "target_fitness", "stagnation", "max_seconds", "max_steps")


@dataclass(frozen=True)
class Milestone:
    """A generation that is worth marking on the fitness plot."""

    generation: int
    kind: Literal["success", "record", "change", "stage"]
    text: str
    score: float | None = None  # of a record


def milestones(history: History) -> list[Milestone]:
    statistics, eras = history.statistics, history.eras
    stages = {span.first: span.name for span in stage_spans(history)}
    found = [Milestone(first, "stage", name) for first, name in stages.items()]
    found += [  # the search's own phases
        Milestone(generation, "change", stage or "Evolution")
        for generation, stage in history.stages
        if generation > 1 and generation not in stages
    ]
    for before, era in pairwise(eras):
        if changes := describe_changes(before.chosen, era.chosen):
            found.append(Milestone(era.first, "change", changes))
        if era.picks:
            found.append(Milestone(era.first, "change", "bred by hand"))
    if (name := eras[0].experiment.task.first_success) and statistics["success"].any():
        found.append(Milestone(int((statistics["success"] > 0).argmax()) + 1, "success", name))
    records = _records(statistics["validation"], [era.first - 1 for era in eras if era.rescores])
    if len(records) > _MOST_RECORDS:
        records = records[np.linspace(0, len(records) - 1, _MOST_RECORDS).round().astype(int)]
    for at, score in zip(records.tolist(), statistics["validation"][records].tolist(), strict=True):
        found.append(Milestone(at + 1, "record", f"Record: {score:.4g}", score))
    return sorted(found, key=lambda milestone: milestone.generation)


def describe_changes(old: Experiment, new: Experiment) -> str:
    words = ["new stages"] if old.stages != new.stages else []
    for section, settings in new.sections().items():
        before = old.sections().get(section, settings)
        if isinstance(before, Programmed) and isinstance(settings, Programmed):
            if edited := settings.source_files.changes_from(before.source_files):
                words.append(f"edited {' and '.join(edited)}")
                continue
        elif type(before) is not type(settings):
            words.append(getattr(settings, "title", section))
            continue
        described = {each.name for each in settings.describe()}
        for name in type(settings).model_fields:
            value = getattr(settings, name)
            if name not in _ONLY_THE_LENGTH and getattr(before, name) != value:
                label = name.replace("_", " ")
                shown = "none" if value == "" else value
                words.append(f"{label} {shown}" if name in described else f"new {label}")
    return ", ".join(words)


def _records(validation: np.ndarray, starts: list[int]) -> np.ndarray:
    """Return the indices of the scores that beat all earlier scores under the same scoring."""
    found = [np.empty(0, int)]
    for start, scores in zip(starts, np.split(validation, starts[1:]), strict=True):
        best_before = np.fmax.accumulate(np.r_[-np.inf, scores])[:-1]
        found.append(start + np.flatnonzero(scores > best_before))
    return np.concatenate(found)

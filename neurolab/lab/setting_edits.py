"""Describing a change of settings for the undo history: which values changed, and its name."""

from collections.abc import Collection
from typing import Any

from neurolab.engine.experiment import REGISTRIES, SECTIONS, Experiment
from neurolab.engine.stages import STAGES, stage_tables
from neurolab.usercode.carried import UserCode

_KIND_LABELS = {"brain": "Brain", "optimizer": "Search"}


def changes_between(old: Experiment, new: Experiment) -> dict[str, Any]:
    """Return the argument for `Experiment.changed` that turns `old` into `new`.

    The result includes side effects, such as the brain that a new kind of search brings along.
    """
    changes: dict[str, Any] = {}
    for section in SECTIONS:
        was, now = getattr(old, section), getattr(new, section)
        is_new_kind = section in REGISTRIES and was.kind != now.kind
        if section == "brain" and isinstance(now, UserCode) and type(was) is not type(now):
            changes |= {section: new.brain.table()}  # its code is not among its settings
            continue
        if is_new_kind:
            changes[f"{section}.kind"] = now.kind
        for name in type(now).model_fields:
            if is_new_kind or getattr(was, name, None) != getattr(now, name):
                changes[f"{section}.{name}"] = getattr(now, name)
    if old.stages != new.stages:
        changes[STAGES] = stage_tables(new.stages)
    return changes


def label_of(experiment: Experiment, key: str) -> str:
    """Return the label that a setting has in its form, or "Settings" if it has none."""
    section, _, name = experiment.full_key(key).partition(".")
    if section == STAGES:
        return "Stages"
    labels = {each.name: each.label for each in getattr(experiment, section).describe()}
    return (labels | {"kind": _KIND_LABELS.get(section, "Settings")}).get(name, "Settings")


def name_of_change(experiment: Experiment, keys: Collection[str]) -> str:
    """Return a name such as "Change Gravity", from the label that the setting has in its form."""
    label = label_of(experiment, *keys) if len(keys) == 1 else "Settings"
    return " ".join(word[:1].upper() + word[1:] for word in f"change {label}".split())

"""Making a study's `[set]`, and a variant's own settings, hold for every run.

A change of kind starts a section of an experiment from that kind's defaults. The settings that the
study asked for must then be applied again, or refused if the new kind has no use for them.
"""

from collections.abc import Mapping
from typing import Any

from neurolab.core.errors import NeurolabError
from neurolab.engine.experiment import Experiment
from neurolab.engine.stages import STAGES


def with_full_keys(changes: Mapping[str, Any], experiment: Experiment) -> dict[str, Any]:
    return {experiment.full_key(key): value for key, value in changes.items()}


def edited_settings(opened: Experiment, edited: Experiment) -> dict[str, Any]:
    """Return the settings of the brain and the search that a user has changed, by full key."""
    changes = {}
    for section in ("brain", "optimizer"):
        before, after = getattr(opened, section), getattr(edited, section)
        old = before.model_dump() if before.kind == after.kind else type(after)().model_dump()
        for name, value in after.model_dump(exclude_none=True).items():
            if value != old[name]:
                changes[f"{section}.{name}"] = value
    return changes


def has_setting(experiment: Experiment, key: str) -> bool:
    section, _, name = key.partition(".")
    return key == STAGES or name in type(getattr(experiment, section)).model_fields


def lost_settings(asked: Mapping[str, Any], experiment: Experiment) -> dict[str, Any]:
    """Return those of the requested settings, `asked`, that the experiment does not have.

    Changing the kind of brain or optimizer can reset them. Keys are in full, as `brain.kind` is.
    """
    return {key: value for key, value in asked.items() if not _holds(experiment, key, value)}


def with_settings_restored(
    experiment: Experiment, lost: Mapping[str, Any], label: str
) -> Experiment:
    """Return the experiment with `lost`, the settings that a change of kind reset, set again.

    Raise NeurolabError, naming the setting, if one does not apply to the new kind of brain or
    optimizer.

    Args:
        label: What the study calls the runs of this experiment.
    """
    # Settings that depend on each other may be valid only together, so try them all first.
    try:
        restored = experiment.changed(lost)
    except NeurolabError as error:
        key = next((key for key in lost if key in str(error)), next(iter(lost)))
        raise _refusal(key, label, str(error).removeprefix(f"{key}: ")) from None
    for key in lost_settings(lost, restored):
        raise _refusal(key, label, "these runs have no use for it")
    return restored


def _holds(experiment: Experiment, key: str, value: Any) -> bool:
    section, _, name = key.partition(".")
    present = getattr(getattr(experiment, section), name, None)
    if isinstance(present, int | float | str) and present == value:
        return True
    # A section may not apply, such as fine-tuning for a network that grows.
    if section not in (*experiment.sections(), STAGES):
        return False
    # The value may have been tidied as it was read, so see whether giving it changes anything.
    try:
        return experiment.changed({key: value}) == experiment
    except NeurolabError:
        return False


def _refusal(key: str, label: str, cause: str) -> NeurolabError:
    return NeurolabError(
        f"{key}: is set for the runs of {label!r:.60}, but cannot hold for them"
        f" ({cause.rstrip('.')}). Remove it, or make each kind a [[variant]] and set it only in"
        " those that can have it."
    )

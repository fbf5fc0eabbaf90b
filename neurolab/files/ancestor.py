"""Preparing a preset's brain to be the ancestor of a new run."""

from dataclasses import replace

from neurolab.core.errors import NeurolabError
from neurolab.files.preset import Preset


def as_ancestor(preset: Preset) -> Preset:
    """Return the preset with its silenced neurons turned into a lesion in its settings.

    A run inherits only genes, but its conditions apply to every individual. Raises NeurolabError
    if conditions cannot hold the neurons as the preset does.
    """
    if not preset.held:
        return preset
    experiment, held = preset.experiment, preset.held
    conditions = experiment.conditions
    names = ", ".join(experiment.network.wiring.neurons[index] for index in held)
    if any(held.values()):
        obstacle = "a run cannot clamp a neuron at a value other than 0"
    elif not experiment.world.ports.has_time:
        obstacle = "a fit to a table cannot keep a neuron silent"
    elif conditions.has_lesion and (
        conditions.lesion_time or conditions.lesion_duration is not None
    ):
        obstacle = "a run can have only one lesion time, which its timed lesion takes"
    else:
        silenced = f"{conditions.lesion_neurons}, {names}"
        changes = {"conditions.lesion_neurons": silenced, "conditions.lesion_time": 0.0}
        changes["conditions.lesion_duration"] = None
        return replace(preset, experiment=experiment.changed(changes), held={})
    raise NeurolabError(
        f"{preset.title} holds {names}, and {obstacle}. To start from its genes, first press"
        " Free for each held neuron in the Surgery panel, or delete the [held] section of its"
        " preset."
    )

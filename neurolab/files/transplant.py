"""Putting one preset's brain in another preset's world."""

from contextlib import suppress
from dataclasses import replace

from neurolab.core.errors import NeurolabError, located
from neurolab.files.bundled import bundled_presets
from neurolab.files.library import load
from neurolab.files.preset import Origin, Preset
from neurolab.worlds.capabilities import Task


def transplanted(brain: Preset, body: Preset) -> Preset:
    """Return the preset `body` with the genome of the preset `brain`.

    A circuit from the bench is integrated as the body's own brain would be. Any other brain keeps
    its settings.
    """
    genes, theirs, ours = brain.genome(), brain.experiment, body.experiment
    with located(f"{brain.title} cannot be put in {body.title}"):
        if theirs.world.ports.is_continuous:
            settings, parts = ours.brain.import_circuit(
                theirs.brain, theirs.network.space.split(genes), ours.world.ports
            )
            experiment = replace(ours, brain=settings)
            genes = experiment.network.space.join(parts)
        elif theirs.world.reads_like(ours.world):
            experiment = replace(ours, brain=theirs.brain)
        else:
            raise NeurolabError("their worlds have other sensors or actuators")
    origin = Origin(note=f"The brain of {brain.title}.")
    return Preset(
        f"{brain.title} in {body.title}", body.description, experiment, genes, origin, brain.held
    )


def bodies_for(brain: Preset) -> dict[str, Preset]:
    """Return the brain transplanted into each bundled preset that it fits, by preset's title."""
    found = {}
    for name, path in bundled_presets().items():
        if name.endswith("-champion"):
            continue
        body = load(path)
        if Task.of(body.experiment.world) and body.experiment.rules != brain.experiment.rules:
            with suppress(NeurolabError):
                found[body.title] = transplanted(brain, body)
    return found

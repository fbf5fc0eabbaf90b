"""Users' own brains: putting one in an experiment."""

from dataclasses import replace
from pathlib import Path

from neurolab.api.experiments import Source, as_preset
from neurolab.core.errors import NeurolabError
from neurolab.files.brain_file import locate_brain, sources_of, with_brain_code
from neurolab.files.preset import Preset
from neurolab.usercode.base import UserClass
from neurolab.usercode.carried import UserCode
from neurolab.usercode.notebook import sources_of_class
from neurolab.usercode.sources import Sources


def with_brain(source: Source, brain: str | Path | type) -> Preset:
    """Return a preset with a brain of your own in place of its brain. The brain's code is run.

    Settings of the old brain that were changed, such as its wiring, carry over. So does its number
    of neurons, unless your class states one. The genome stays only if the old brain was your own
    too, and had the same genes.

    Args:
        brain: A subclass of `Brain`, its .py file, or a template: "tiring" or "spiking".

    Example:
        result = neurolab.evolve(neurolab.with_brain("lander", "tiring"), generations=2)
    """
    preset = as_preset(source)
    old, new = preset.experiment, with_brain_code(preset.experiment, sources_of_brain(brain))
    changed = preset.with_experiment(new)
    if changed.genes is None and isinstance(old.brain, UserCode):
        before, after = old.network.space, new.network.space
        has_same_genes = list(before.indices) == list(after.indices)
        if has_same_genes and before.rules.tobytes() == after.rules.tobytes():
            return replace(changed, genes=preset.genes, held=preset.held)
    return changed


def sources_of_brain(brain: str | Path | type) -> Sources:
    if isinstance(brain, str | Path):
        return sources_of(locate_brain(brain))
    if not (isinstance(brain, type) and issubclass(brain, UserClass)):
        raise NeurolabError(
            f"brain: must be a subclass of neurolab.Brain or a .py file, not {brain!r:.60}"
        )
    return sources_of_class(brain)

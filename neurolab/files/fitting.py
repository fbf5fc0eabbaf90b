"""A preset turned to a user's own table."""

from dataclasses import replace

from neurolab.core.errors import NeurolabError
from neurolab.files.preset import Preset
from neurolab.worlds.curve import CurveFit, Dataset


def curve_world(preset: Preset) -> CurveFit:
    world = preset.experiment.world
    if not isinstance(world, CurveFit):
        raise NeurolabError(
            f"{preset.title!r} does not fit data: its world is the {world.kind}. Try curve-fit."
        )
    return world


def with_dataset(preset: Preset, data: Dataset, name: str, keep_genome: bool = False) -> Preset:
    """To keep the genome, the new rows take the scaling that it was evolved with."""
    old = curve_world(preset).data
    if keep_genome and preset.genes is not None:
        if len(data.columns) != len(old.columns):
            raise NeurolabError(
                f"{name}: has {data.inputs} inputs, and this network has {old.inputs}"
            )
        data = replace(old, columns=data.columns, rows=data.rows)
    inputs, targets = data.columns[: data.inputs], data.columns[data.inputs :]
    description = f"Predicts {', '.join(targets)} from {', '.join(inputs)}."
    fitted = preset.with_experiment(preset.experiment.changed({"world.data": data}))
    return replace(fitted, title=name, description=description)

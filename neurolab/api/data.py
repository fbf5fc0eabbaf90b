"""Fitting a table, and predicting from one."""

import logging
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from neurolab.api.experiments import Source, as_preset
from neurolab.api.net import as_rows
from neurolab.brains.backprop import forward
from neurolab.core.errors import NeurolabError
from neurolab.engine.episodes import Episodes
from neurolab.engine.simulator import Simulator
from neurolab.files.fitting import curve_world, with_dataset
from neurolab.files.preset import Preset
from neurolab.files.table import read_table
from neurolab.worlds.curve import Dataset

_log = logging.getLogger("neurolab")


def with_data(
    source: Source,
    table: str | Path,
    *,
    inputs: Sequence[str] | None = None,
    target: str | None = None,
    keep_genome: bool = False,
) -> Preset:
    """The preset with a table's rows. By default its last column is the target."""
    preset, read = as_preset(source), read_table(Path(table))
    data = read.dataset(
        [read.column(name) for name in inputs] if inputs else None,
        read.column(target) if target else None,
    )
    return with_dataset(preset, data, read.path.stem, keep_genome)


def predict(source: Source, inputs: str | Path | ArrayLike) -> np.ndarray:
    """A prediction, in the data's own units, for each row of a table or an array."""
    preset = as_preset(source)
    data, genes = curve_world(preset).data, preset.genome().astype(float)
    rows = (
        _inputs_from(Path(inputs), data)
        if isinstance(inputs, str | Path)
        else as_rows(inputs, data.inputs, "inputs")
    )
    if not np.isfinite(rows).all():
        raise NeurolabError("inputs: must be finite numbers")
    if preset.held:  # only the engine can hold a neuron
        questions = Episodes(curve_world(preset).states_of(data.scale(rows)))
        simulator = Simulator(preset.experiment)
        answers = simulator.record_answers(
            genes[None], questions, held=preset.held, with_brain=False
        )[0].actions
    else:
        answers = forward(genes, preset.experiment.network.sizes, data.scale(rows))
    outputs = data.unscale_targets(answers)
    return outputs[:, 0] if data.targets == 1 else outputs


def _inputs_from(path: Path, data: Dataset) -> np.ndarray:
    """The columns that the preset names, or else the first ones."""
    names = data.columns[: data.inputs]
    table = read_table(path, names[0] if len(names) == 1 else None)
    if any(table.find(name) is not None for name in names):
        return table.numbers([table.column(name) for name in names])
    columns = [
        i
        for i in table.usable
        if all(table.find(name) != i for name in data.columns[data.inputs :])
    ]
    if len(columns) < len(names):
        raise NeurolabError(
            f"{path}: has {len(columns)} columns of inputs, and needs {len(names)}:"
            f" {', '.join(names)}"
        )
    used = ", ".join(table.names[i] for i in columns[: len(names)])
    _log.warning("%s has no column %s, so its first is used: %s", path, ", ".join(names), used)
    return table.numbers(columns[: len(names)])

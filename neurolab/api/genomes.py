"""Reading and setting a genome's parts, or its single genes, by name."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from neurolab.api.experiments import Source, as_preset
from neurolab.core.errors import NeurolabError, located, suggestion
from neurolab.core.genes import as_array
from neurolab.files.preset import Preset


def genome_parts(source: Source) -> dict[str, np.ndarray]:
    """Return a copy of each part of a brain's genome, by the name that a preset file gives it.

    Example:
        for name, values in neurolab.genome_parts("lander-champion").items():
            print(name, values.shape)
    """
    preset = as_preset(source)
    return preset.experiment.network.space.split(preset.genome().copy())


def gene(source: Source, name: str) -> float:
    """Return one gene, by the name that the window shows, such as "vy -> main" or "bias of n4".

    Example:
        print(neurolab.gene("lander-champion", "vy -> main"))
    """
    preset = as_preset(source)
    return float(preset.genome()[_index_of_gene(preset, name)])


def with_genes(source: Source, changes: Mapping[str, ArrayLike]) -> Preset:
    """Return a copy of a brain with some of its genes changed.

    Args:
        changes: New values, by the name of a part (see `genome_parts`) or of one gene (see `gene`).
            A single number fills a whole part. A preset that has no genome begins with each gene
            at the centre of its range, which is 0 for a weight.

    Example:
        cut = neurolab.with_genes("lander-champion", {"vy -> main": 0})
        print(neurolab.evaluate(cut, episodes=100)["landed"])
    """
    preset = as_preset(source)
    if not isinstance(changes, Mapping):
        raise NeurolabError(f"changes: must be a dict from names to values, not {changes!r:.40}")
    network = preset.experiment.network
    space = network.space
    before = space.complete(space.centre[None])[0] if preset.genes is None else preset.genes
    wanted = before.astype(float)
    for name, value in changes.items():
        indices = space.indices[name] if name in space.indices else _index_of_gene(preset, name)
        with located(name):
            wanted[indices] = _numbers(value, np.shape(indices))
    asked = space.join(space.split(wanted))
    # Tied genes follow the edit. Whatever else `complete` would undo, such as a lesion, stays.
    settled_before, settled = space.complete(np.stack((before, asked)))
    genes = np.where((settled != settled_before) | (asked != before), settled, before)
    if len(undone := np.flatnonzero((genes != asked) & (asked != before))):
        names = network.wiring.names(preset.experiment.world.ports.sensors)
        first = (n for each, n in names.items() if (each.kind, each.index) == ("gene", undone[0]))
        raise NeurolabError(
            f"{next(first, 'a gene')}: cannot be set by itself, because this brain fixes it or"
            " computes it from other genes. Set the gene that it follows, or change the settings."
        )
    title, description = preset.heading_without_brain()
    return replace(preset, title=title, description=description, genes=genes, origin=None)


def _index_of_gene(preset: Preset, name: str) -> int:
    network = preset.experiment.network
    try:
        element = network.wiring.find(str(name), preset.experiment.world.ports.sensors)
    except NeurolabError as error:
        if name in network.space.indices:
            raise NeurolabError(f"{name} is a whole part. Read it with genome_parts.") from None
        hint = suggestion(str(name), network.space.indices)
        raise NeurolabError(f"{error} For a whole part: {hint}") from None
    if element.kind != "gene":
        raise NeurolabError(f'{name} is a {element.kind}. A gene has a name such as "bias of n1".')
    return element.index


def _numbers(value: ArrayLike, shape: tuple[int, ...]) -> np.ndarray:
    """Return the user's value as numbers that fill `shape`, or raise an error that says why not."""
    if isinstance(value, list):
        value = [row.tolist() if isinstance(row, np.ndarray | np.generic) else row for row in value]
    elif hasattr(value, "__array__") or isinstance(value, tuple | range):
        value = np.asarray(value, object).tolist()
    return np.asarray(as_array(value, shape if isinstance(value, list) else ()), float)

"""A CTRNN's genome: how each gene is drawn and mutated, and which genes follow from others."""

from dataclasses import replace

import numpy as np

from neurolab.brains.ctrnn.dynamics import SHORTEST_TIME_CONSTANT
from neurolab.brains.ctrnn.settings import CtrnnSettings
from neurolab.brains.ctrnn.structure import ABSENT, FIXED, Structure, is_free, originals
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import LOG_NORMAL, NORMAL, UNIFORM, GeneSpace, Part, Ties
from neurolab.core.ports import Ports

_GAINS = (1.0, 5.0)  # the typical range of initial gains
_SENSORY_BIASES = (-4.0, -2.0)  # initial biases that keep a sensory neuron's output near 0
_STEP = 0.1  # where genes have a range, a mutation of size 1 is this share of it


def gene_space(brain: CtrnnSettings, structure: Structure, ports: Ports) -> GeneSpace:
    """Lay out the weights, sensor weights, biases, time constants and any gains, in that order."""
    count = len(structure.names)
    parts = [
        _weights(brain, count),
        _sensor_weights(brain, structure),
        _biases(brain, structure),
        _time_constants(brain, count, ports),
    ]
    labels = [structure.synapses, structure.inputs, structure.neurons, structure.neurons]
    if brain.gains != "none":
        has_gain = structure.is_sensory | (brain.gains == "all")
        parts.append(_gains(count))
        labels.append(np.where(has_gain, structure.neurons, FIXED))
    parts = [_labelled(part, each) for part, each in zip(parts, labels, strict=True)]
    centre = _Centring(parts[2], labels).apply
    return GeneSpace(
        *parts,
        ties=_ties(labels),
        derive=centre if brain.biases == "centred" else None,
        begin=centre if brain.biases == "centred at first" else None,
    )


def _weights(brain: CtrnnSettings, count: int) -> Part:
    centre, scale = brain.self_weight * np.eye(count), brain.weight_scale
    part = Part("weights", (count, count), centre=centre, spread=scale, step=scale)
    return _limited(part, brain.weight_limit)


def _sensor_weights(brain: CtrnnSettings, structure: Structure) -> Part:
    scale = brain.sensor_scale
    part = Part("sensor_weights", structure.inputs.shape, spread=scale, step=scale)
    return _limited(part, brain.weight_limit)


def _biases(brain: CtrnnSettings, structure: Structure) -> Part:
    centre = -brain.self_weight / 2 + 0.0  # adding 0 turns -0 into 0
    step = 0.0 if brain.biases == "centred" else 1.0
    part = Part("biases", (len(structure.names),), centre=centre, step=step)
    part = _limited(part, brain.weight_limit)
    if not structure.sensory:
        return part
    low, high = _SENSORY_BIASES
    return replace(
        part,
        law=np.where(structure.is_sensory, NORMAL, part.law),
        centre=np.where(structure.is_sensory, (low + high) / 2, part.centre),
        spread=np.where(structure.is_sensory, (high - low) / 4, part.spread),
    )


def _time_constants(brain: CtrnnSettings, count: int, ports: Ports) -> Part:
    shortest, longest = brain.shortest_time_constant, brain.longest_time_constant
    is_ranged = not brain.time_constant and (shortest or longest)
    if is_ranged and not (shortest and longest and shortest <= longest):
        raise NeurolabError(
            "brain.shortest_time_constant: must be given with longest_time_constant, and be"
            " no longer"
        )
    if brain.update == "euler" and (brain.time_constant or shortest or 0) < ports.time_step / 2:
        raise NeurolabError(
            "brain.update: Euler's step blows up unless every time constant is at least half"
            f" the world's step, {ports.time_step:g}. Set shortest_time_constant."
        )
    spread = 0.0 if brain.time_constant else 0.6
    part = Part(
        "time_constants", (count,), LOG_NORMAL, SHORTEST_TIME_CONSTANT,
        centre=brain.time_constant or 0.065, spread=spread, step=spread,
    )  # fmt: skip
    return _ranged(part, shortest, longest) if is_ranged and shortest and longest else part


def _gains(count: int) -> Part:
    low, high = _GAINS
    return Part(
        "gains", (count,), LOG_NORMAL, -1e6, centre=(low * high) ** 0.5, spread=0.4, step=0.2
    )


def _limited(part: Part, limit: float | None) -> Part:
    return _ranged(part, -limit, limit) if limit else part


def _ranged(part: Part, low: float, high: float) -> Part:
    step = np.where(part.step, _STEP * (high - low), 0.0)
    return replace(part, law=UNIFORM, low=low, high=high, centre=(low + high) / 2, step=step)


def _labelled(part: Part, labels: np.ndarray) -> Part:
    """Return an array of genes in which only the first of those that share a value mutates.

    Genes share a value when they have the same number in `labels`.

    An absent synapse is set to 0, and a fixed synapse to 1.
    """
    is_set, is_absent = labels < 0, labels == ABSENT
    return replace(
        part,
        law=np.where(is_set, NORMAL, part.law),
        low=np.where(is_absent, 0.0, part.low),
        high=np.where(is_absent, 0.0, np.where(is_set, np.maximum(part.high, 1), part.high)),
        centre=np.where(is_set, labels == FIXED, part.centre),
        spread=np.where(is_set, 0.0, part.spread),
        step=np.where(is_free(labels), part.step, 0.0),
    )


def _ties(labels: list[np.ndarray]) -> Ties:
    """Make each gene a copy of the first gene of its part that has the same label."""
    firsts = np.cumsum([0, *(each.size for each in labels)])
    sources = np.concatenate(
        [first + originals(each).ravel() for first, each in zip(firsts, labels, strict=False)]
    )
    is_set = np.concatenate([each.ravel() < 0 for each in labels])
    copies = np.flatnonzero((sources != np.arange(len(sources))) & ~is_set)
    return Ties(copies, sources[copies], np.ones(len(copies), np.float32))


class _Centring:
    """Computes centre-crossing biases from the weights."""

    def __init__(self, biases: Part, labels: list[np.ndarray]) -> None:
        first, self._count = labels[0].size + labels[1].size, len(labels[0])
        self._biases, self._limits = slice(first, first + self._count), (biases.low, biases.high)
        self._is_driven = (labels[0] != ABSENT).any(axis=1)

    def apply(self, genomes: np.ndarray) -> None:
        """Set each bias to θᵢ = -½ Σⱼ Wᵢⱼ. `cumsum` adds in the same order on every machine."""
        weights = genomes[:, : self._count**2].reshape(-1, self._count, self._count)
        centred = (-0.5 * weights.cumsum(2)[..., -1]).clip(*self._limits)
        np.copyto(genomes[:, self._biases], centred, "same_kind", self._is_driven)

"""A CTRNN's genome: how each gene is drawn and mutated, and which genes follow from others."""

from dataclasses import replace

import numpy as np

from neurolab.brains.ctrnn.dynamics import SHORTEST_TIME_CONSTANT
from neurolab.brains.ctrnn.settings import CtrnnSettings
from neurolab.brains.ctrnn.structure import ABSENT, FIXED, Structure, is_free, originals
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import LOG_NORMAL, NORMAL, UNIFORM, GeneSpace, Part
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
    ties = _Ties(parts, labels, brain.biases)
    return GeneSpace(*parts, derive=ties.derive, begin=ties.begin)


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


class _Ties:
    """Computes the genes that depend on other genes: shared copies and centre-crossing biases."""

    def __init__(self, parts: list[Part], labels: list[np.ndarray], biases: str) -> None:
        firsts = np.cumsum([0, *(each.size for each in labels)])
        sources = np.concatenate(
            [first + originals(each).ravel() for first, each in zip(firsts, labels, strict=False)]
        )
        is_set = np.concatenate([each.ravel() < 0 for each in labels])
        self._copies = np.flatnonzero((sources != np.arange(len(sources))) & ~is_set)
        self._sources, self._rule = sources[self._copies], biases
        self._count, self._biases = len(labels[0]), slice(firsts[2], firsts[3])
        self._limits = parts[2].low, parts[2].high
        self._is_driven = (labels[0] != ABSENT).any(axis=1)

    def begin(self, genomes: np.ndarray) -> None:
        if self._rule == "centred at first":
            self._copy(genomes)
            self._centre(genomes)

    def derive(self, genomes: np.ndarray) -> None:
        self._copy(genomes)
        if self._rule == "centred":
            self._centre(genomes)
            self._copy(genomes)

    def _copy(self, genomes: np.ndarray) -> None:
        if len(self._copies):
            genomes[:, self._copies] = genomes[:, self._sources]

    def _centre(self, genomes: np.ndarray) -> None:
        """Set each bias to θᵢ = -½ Σⱼ Wᵢⱼ. `cumsum` adds in the same order on every machine."""
        weights = genomes[:, : self._count**2].reshape(-1, self._count, self._count)
        centred = (-0.5 * weights.cumsum(2)[..., -1]).clip(*self._limits)
        np.copyto(genomes[:, self._biases], centred, "same_kind", self._is_driven)

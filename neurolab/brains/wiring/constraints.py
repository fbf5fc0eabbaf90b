"""Reading the entries of `brain.constraints` and `brain.symmetric`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from neurolab.brains.base import NO_GENE
from neurolab.brains.wiring.names import Names, split_at
from neurolab.core.errors import NeurolabError, located

_RELATION = re.compile(r"(?<!-)>=?|<=?|==?|≥|≤")  # the > of an arrow is not one
_DOUBLE_ARROW = re.compile("<->|↔")
_LARGEST = 1e30


@dataclass(frozen=True, eq=False)
class Limit:
    """A range in which some genes must stay. It fixes them if its two ends are equal."""

    text: str
    genes: np.ndarray
    low: float = -np.inf
    high: float = np.inf


@dataclass(frozen=True, eq=False)
class Tie:
    """A rule that each of `genes` equals the matching one of `others`, times its sign."""

    text: str
    genes: np.ndarray
    others: np.ndarray
    signs: np.ndarray

    def pairs(self) -> Iterator[tuple[int, int, int]]:
        return zip(self.genes.tolist(), self.others.tolist(), self.signs.tolist(), strict=True)


def parse_constraint(text: str, names: Names) -> Limit | Tie:
    """Read an entry such as "a -> b = 2", "a -> b < 0" or "bias of a = -(bias of b)"."""
    examples = '"a -> b = 1.5", "a -> b > 0" or "bias of a = bias of b"'
    with located(f"{text!r:.80}"):
        return split_at(_RELATION, text, partial(_constraint, text, names), examples)


def _constraint(text: str, names: Names, left: str, relation: str, right: str) -> Limit | Tie:
    genes = names.find_genes(left)
    is_lower, is_upper = relation[0] in ">≥", relation[0] in "<≤"
    with suppress(ValueError):
        value = float(right.replace("−", "-"))
        if not abs(value) <= _LARGEST:
            raise NeurolabError(f"the number must be finite, and within ±{_LARGEST:g}")
        value = float(np.float32(value))  # as a genome holds it
        return Limit(text, genes, -np.inf if is_upper else value, np.inf if is_lower else value)
    if is_lower or is_upper:
        raise NeurolabError(f"a bound must be a number, not {right!r:.40}")
    others, sign = _signed_genes(right, names)
    if len(others) > 1:
        raise NeurolabError(f"a tie needs one gene on its right, and {right} is {len(others)}")
    return Tie(text, genes, np.full(len(genes), others[0]), np.full(len(genes), sign))


def _signed_genes(text: str, names: Names) -> tuple[np.ndarray, int]:
    """Read a gene that may have a minus sign. A name that itself begins with one comes first."""
    if bracketed := re.fullmatch(r"([-−]?)\s*\((.*)\)", text):
        with suppress(NeurolabError):
            return names.find_genes(bracketed[2].strip()), -1 if bracketed[1] else 1
    try:
        return names.find_genes(text), 1
    except NeurolabError:
        if bracketed:
            names.find_genes(bracketed[2].strip())  # its error names the real cause
        if not text.startswith(("-", "−")):
            raise
    return names.find_genes(text[1:].strip()), -1


class Mirror:
    """The mirror image of each sensor and neuron. One that is in no pair is its own image."""

    def __init__(self, pairs: tuple[str, ...], names: Names) -> None:
        self._names = names
        self.images = np.arange(names.genes.shape[1])  # of each node
        self._signs = np.ones(len(self.images), int)
        self._paired: set[int] = set()
        for pair in dict.fromkeys(pairs):
            with located(f"{pair!r:.80}"):
                split_at(_DOUBLE_ARROW, pair, self._add_pair, '"left <-> right" or "x <-> -x"')
        self._neurons = self.images[names.first_neuron :] - names.first_neuron

    def reflected(self, synapses: np.ndarray) -> np.ndarray:
        """Return an array [to neuron][from node] with each entry moved to its mirror image."""
        return np.asarray(synapses[self._neurons][:, self.images])

    def ties(self) -> Iterator[Tie]:
        """Yield the ties between mirrored genes. Raise NeurolabError if a synapse has no image."""
        names, wiring = self._names, self._names.wiring
        exists = names.genes != NO_GENE
        if len(lone := np.argwhere(exists & ~self.reflected(exists))):
            target, source = lone[0].tolist()
            image = names.of_synapse(int(self._neurons[target]), int(self.images[source]))
            raise NeurolabError(
                f"the brain has {names.of_synapse(target, source)}, but not its mirror image,"
                f" {image}. List both in brain.wiring, or neither."
            )
        mirrored = [(names.genes, self.reflected(names.genes), self._signs)]
        one = np.ones(1, int)
        mirrored += [(g, self.reflected(g), one) for g in wiring.synapse_properties.values()]
        mirrored += [(genes, genes[self._neurons], one) for genes in wiring.properties.values()]
        for genes, images, signs in mirrored:
            both = (genes != NO_GENE) & (images != NO_GENE)
            signs = np.broadcast_to(signs, genes.shape)
            yield Tie("brain.symmetric", genes[both], images[both], signs[both])

    def _add_pair(self, left: str, _: str, right: str) -> None:
        ours, sign = self._names.meanings(left), 1
        try:
            theirs = self._names.meanings(right)
        except NeurolabError:
            if not right.startswith(("-", "−")):
                raise
            theirs, sign = self._names.meanings(right[1:].strip()), -1
        if "sensor" in ours and "sensor" not in theirs and right.startswith(("-", "−")):
            theirs, sign = self._names.meanings(right[1:].strip()), -1  # not the neuron "−x"
        kinds = [kind for kind in ours if kind in theirs and len(ours[kind]) == len(theirs[kind])]
        if not kinds or "*" in (left[-1:], right[-1:]):
            raise NeurolabError("a pair must be two neurons, or two sensors of the same kind")
        for kind in kinds:
            self._swap(ours[kind], theirs[kind], sign)

    def _swap(self, ours: list[int], theirs: list[int], sign: int) -> None:
        if sign < 0 and len(ours) == 2:  # a sensor with a neuron for each of its signs
            theirs, sign = theirs[::-1], 1
        if sign < 0 and ours[0] >= self._names.first_neuron:
            raise NeurolabError("only a sensor can change its sign in the mirror")
        if again := self._paired.intersection(ours + theirs):
            raise NeurolabError(f"{self._names.of_node(min(again))} is in two pairs")
        self._paired.update(ours + theirs)
        self.images[ours], self.images[theirs] = theirs, ours
        self._signs[ours + theirs] = sign

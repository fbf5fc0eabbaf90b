"""What a genome is made of: named parts, and how each gene is drawn, bounded and mutated."""

import hashlib
import math
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from neurolab.core.cancel import Cancel
from neurolab.core.errors import NeurolabError, check_keys, located
from neurolab.core.seeding import Stream, next_normal, next_uniform, open_stream
from neurolab.jit.kernels import Indices, Matrix32, Matrix64, allocating_kernel, inline, kernel
from neurolab.jit.scalar_math import exp

# How a gene is drawn: around `centre`, between its bounds, or around `centre` on a log scale.
NORMAL, UNIFORM, LOG_NORMAL = range(3)
_RULE_NAMES = ("law", "low", "high", "centre", "spread", "zero_share", "step")
LAW, LOW, HIGH, CENTRE, SPREAD, ZERO_SHARE, STEP = range(len(_RULE_NAMES))
Filler = Callable[[np.ndarray], None]  # changes (genomes, genes) in place


@dataclass(frozen=True)
class Part:
    """A named array of genes in a genome, such as the biases, in their natural units.

    The other fields say how the genes are drawn, bounded and mutated. Each broadcasts to `shape`.
    """

    name: str
    shape: tuple[int, ...]
    law: ArrayLike = NORMAL
    low: ArrayLike = -1e6
    high: ArrayLike = 1e6
    centre: ArrayLike = 0.0
    spread: ArrayLike = 1.0
    zero_share: ArrayLike = 0.0
    step: ArrayLike = 1.0  # a mutation of size 1; genes with no step are never varied


@dataclass(frozen=True, eq=False)
class Ties:
    """Genes that are copies: each of `copies` is the matching one of `sources`, times its sign."""

    copies: np.ndarray
    sources: np.ndarray
    signs: np.ndarray

    def apply(self, genomes: np.ndarray) -> None:
        if len(self.copies):
            genomes[:, self.copies] = genomes[:, self.sources] * self.signs

    def group_of(self, gene: int) -> dict[int, float]:
        """Return the genes that share a value with `gene`, itself included, and their signs."""
        at = np.flatnonzero(self.copies == gene)
        source, sign = (
            (int(self.sources[at[0]]), float(self.signs[at[0]])) if len(at) else (gene, 1)
        )
        follow = self.sources == source
        signs = (sign * self.signs[follow]).tolist()
        return {source: sign} | dict(zip(self.copies[follow].tolist(), signs, strict=True))


NO_TIES = Ties(np.empty(0, int), np.empty(0, int), np.empty(0, np.float32))


class GeneSpace:
    """The layout of a flat float32 genome: its named parts, and the rules of each gene."""

    unconstrained: "GeneSpace | None" = None  # if it is wired by hand, the space that it narrows

    def __init__(
        self,
        *parts: Part,
        ties: Ties = NO_TIES,
        derive: Filler | None = None,
        begin: Filler | None = None,
    ) -> None:
        """Lay out the parts one after another.

        `derive` fills in the genes that are computed from others. `begin` adjusts random genomes.
        """
        self.parts, self.ties, self._derive, self._begin = parts, ties, derive, begin
        self.rules = np.concatenate([_rules_of(part) for part in parts])
        self.size = len(self.rules)
        self.variable = np.flatnonzero(self.rules[:, STEP])
        self.indices = self.split(np.arange(self.size))

    def constrained(self, rules: np.ndarray, ties: Ties) -> "GeneSpace":
        """Return a space of the same layout, whose narrower rules and ties `complete` enforces."""
        space = copy(self)
        space.rules = rules.astype(np.float32).astype(np.float64)
        space.variable = np.flatnonzero(space.rules[:, STEP])
        space.ties, space.unconstrained = ties, self
        return space

    def tied_to(self, gene: int) -> dict[int, float]:
        """Return the genes that an edit of `gene` must also set, itself included, with their signs.

        Only a brain that is wired by hand has others.
        """
        return self.ties.group_of(gene) if self.unconstrained else {gene: 1.0}

    def can_be_cut(self, indices: Any) -> Any:
        """Return whether genes may be 0. A lesion may cut even a synapse that is fixed by hand."""
        low, high = (self.unconstrained or self).bounds(indices)
        return (low <= 0) & (high >= 0)

    def split(self, genes: np.ndarray) -> dict[str, np.ndarray]:
        ends = np.cumsum([math.prod(part.shape) for part in self.parts])
        pieces = zip(self.parts, np.split(genes, ends[:-1]), strict=True)
        return {part.name: piece.reshape(part.shape) for part, piece in pieces}

    def join(self, named: Mapping[str, Any]) -> np.ndarray:
        """Build a genome from its named parts, checking every shape and value."""
        check_keys(named, self.indices, "part")
        genes = np.empty(self.size, np.float32)
        for name, indices in self.indices.items():
            if name not in named:
                raise NeurolabError(f"{name}: is missing")
            with located(name):
                genes[indices] = self._checked(as_array(named[name], indices.shape), indices)
        return genes

    def bounds(self, indices: Any) -> tuple[Any, Any]:
        return self.rules[indices, LOW], self.rules[indices, HIGH]

    def sample(self, key: int, count: int, cancel: Cancel | None = None) -> np.ndarray:
        genomes = np.empty((count, self.size), np.float32)
        for rows in (cancel or Cancel()).chunks(genomes):
            _sample(key, rows.start, self.rules, genomes[rows])
        if self._begin:
            self._enforce(genomes)
            self._begin(genomes)
        return self.complete(genomes)

    def complete(self, genomes: np.ndarray) -> np.ndarray:
        """Compute, in place, any genes that are derived from others, such as tied weights."""
        self._enforce(genomes)
        if self._derive:
            self._derive(genomes)
            self._enforce(genomes)
        return genomes

    @property
    def centre(self) -> np.ndarray:
        return self.rules[:, CENTRE].astype(np.float32)

    def displaced(self, origin: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Return a copy of `origin` moved by each row of offsets.

        A row has an offset for each variable gene, in units of that gene's mutation step.
        """
        genomes = np.tile(origin.reshape(self.size), (len(offsets), 1))
        _displace(self.rules, self.variable, offsets.reshape(-1, len(self.variable)), genomes)
        return genomes

    def _enforce(self, genomes: np.ndarray) -> None:
        if self.unconstrained:  # so that no search, however it varies genes, can break the wiring
            low, high = self.rules[:, [LOW, HIGH]].T.astype(genomes.dtype, order="C")
            np.fmin(np.fmax(genomes, low, out=genomes), high, out=genomes)
        self.ties.apply(genomes)

    def _checked(self, values: np.ndarray, indices: np.ndarray) -> np.ndarray:
        low, high = self.bounds(indices)
        with np.errstate(over="ignore"):
            rounded = values.astype(np.float32)
        is_within = (rounded >= low) & (rounded <= high)
        if self.unconstrained:
            is_within |= (rounded == 0) & self.can_be_cut(indices)
        if not is_within.all():
            place = tuple(np.argwhere(~is_within)[0])
            allowed = f"a finite number from {low[place]:g} to {high[place]:g}"
            if self.unconstrained and low[place] == high[place]:
                allowed = f"{low[place]:g}, because of brain.wiring or brain.constraints"
            raise NeurolabError(
                f"{_describe(place, values.shape)} is {values[place]:g}, but must be {allowed}"
            )
        return rounded


def genome_sha256(genes: np.ndarray) -> str:
    return hashlib.sha256(genes.astype("<f4").tobytes()).hexdigest()


def _rules_of(part: Part) -> np.ndarray:
    rules = np.empty((*part.shape, len(_RULE_NAMES)), np.float32)  # bounds that a gene can hold
    for column, name in enumerate(_RULE_NAMES):
        rules[..., column] = getattr(part, name)
    return rules.reshape(-1, len(_RULE_NAMES)).astype(np.float64)


def _describe(place: Sequence[int], shape: Sequence[int]) -> str:
    words = ("row", "column") if len(shape) == 2 else ("entry",)
    return ", ".join(f"{word} {index + 1}" for word, index in zip(words, place, strict=False))


def as_array(value: Any, shape: tuple[int, ...], place: tuple[int, ...] = ()) -> Any:
    """Convert nested lists to an array, or raise an error that says where they misfit `shape`."""
    where = f"{_describe(place, shape)} " if place else ""
    if isinstance(value, np.ndarray) and value.shape == shape:
        return value.astype(np.float64)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if len(place) == len(shape):
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise NeurolabError(f"{where}is {value!r:.40}, not a number")
        return value if abs(value) < 1e300 or isinstance(value, float) else math.inf
    size, items = shape[len(place)], "rows" if len(shape) - len(place) == 2 else "numbers"
    if not isinstance(value, list) or len(value) != size:
        found = len(value) if isinstance(value, list) else "no list of"
        raise NeurolabError(
            f"{where}has {found} {items}, but needs {size} (shape {'×'.join(map(str, shape))})"
        )
    if len(place) == len(shape) - 1 and set(map(type, value)) <= {float}:
        return value if place else np.array(value)  # the usual case, and ten times as quick
    rows = [as_array(item, shape, (*place, index)) for index, item in enumerate(value)]
    return np.array(rows, np.float64).reshape(shape[len(place) :])


@inline
def draw_gene(stream: Stream, rules: Matrix64, gene: int) -> float:
    low, high = rules[gene, LOW], rules[gene, HIGH]
    if next_uniform(stream) < rules[gene, ZERO_SHARE]:
        return 0.0
    if rules[gene, LAW] == UNIFORM:
        return low + (high - low) * next_uniform(stream)
    return moved_gene(rules, gene, rules[gene, CENTRE], rules[gene, SPREAD] * next_normal(stream))


@inline
def moved_gene(rules: Matrix64, gene: int, value: float, distance: float) -> float:
    moved = value * exp(distance) if rules[gene, LAW] == LOG_NORMAL else value + distance
    return min(max(moved, rules[gene, LOW]), rules[gene, HIGH])


@kernel
def _sample(key: int, first: int, rules: Matrix64, genomes: Matrix32) -> None:
    stream = open_stream(key, first)
    for individual in range(len(genomes)):
        for gene in range(len(rules)):
            genomes[individual, gene] = draw_gene(stream, rules, gene)


@kernel
def _displace(rules: Matrix64, variable: Indices, offsets: Matrix64, genomes: Matrix32) -> None:
    for individual in range(len(genomes)):
        for index, gene in enumerate(variable):
            distance = rules[gene, STEP] * offsets[individual, index]
            genomes[individual, gene] = moved_gene(rules, gene, genomes[individual, gene], distance)


@allocating_kernel
def diversity(genomes: Matrix32) -> float:
    """Return the square root of the genes' mean variance. Large populations are sampled."""
    sampled = range(0, len(genomes), 1 + genomes.size // 2_000_000)
    count, size = len(sampled), genomes.shape[1]
    sums, squares = np.zeros(size), np.zeros(size)
    first, step = genomes[0], sampled.step
    for individual in range(0, len(genomes), 2 * step):  # two at a time saves a store
        one = genomes[individual]
        other = genomes[individual + step] if individual + step < len(genomes) else first
        for gene in range(size):
            a, b = np.float64(one[gene] - first[gene]), np.float64(other[gene] - first[gene])
            sums[gene] = sums[gene] + a + b
            squares[gene] = squares[gene] + a * a + b * b
    variance = 0.0
    for gene in range(size):
        variance += squares[gene] / count - (sums[gene] / count) ** 2
    return math.sqrt(max(variance, 0.0) / size)

"""Turning limits and ties into the rules by which genes are drawn and mutated.

Genes that are tied, directly or through others, form a group. Only its leader is varied, within
the range that suits every member, and the others are copied from it.
"""

from collections.abc import Callable, Sequence

import numpy as np

from neurolab.brains.wiring.constraints import Limit, Tie
from neurolab.core.errors import NeurolabError
from neurolab.core.genes import (
    CENTRE,
    HIGH,
    LAW,
    LOG_NORMAL,
    LOW,
    NORMAL,
    SPREAD,
    STEP,
    UNIFORM,
    ZERO_SHARE,
    GeneSpace,
    Ties,
)

_STEP = 0.1  # where a gene has a range, a mutation of size 1 is this share of it


def constrain(
    space: GeneSpace,
    absent: np.ndarray,
    constraints: Sequence[Limit | Tie],
    name_of: Callable[[int], str],
) -> GeneSpace:
    """Return a space in which the `absent` genes are 0 and the constraints hold.

    Raises NeurolabError if they contradict each other or the brain's own ranges.
    """
    rules, own = space.rules.copy(), space.ties
    rules[own.copies, STEP] = rules[own.sources, STEP]  # any of them may come to lead its group
    rules[absent, LOW] = rules[absent, HIGH] = 0.0
    ties = [each for each in constraints if isinstance(each, Tie)]
    groups = _Groups(rules, [*_own_ties(own, absent), *ties])
    limits = [each for each in constraints if isinstance(each, Limit)] + groups.zeros

    asked = np.tile([-np.inf, np.inf], (space.size, 1))
    is_set = rules[:, LOW] == rules[:, HIGH]
    for limit in limits:
        is_set[limit.genes] |= limit.low == limit.high
        asked[limit.genes, 0] = np.maximum(asked[limit.genes, 0], limit.low)
        asked[limit.genes, 1] = np.minimum(asked[limit.genes, 1], limit.high)
    each_range = np.c_[
        np.maximum(asked[:, 0], rules[:, LOW]), np.minimum(asked[:, 1], rules[:, HIGH])
    ]
    low, high = groups.common_range(each_range)
    has_set_member = np.isin(groups.leaders, groups.leaders[is_set])
    if len(stuck := np.flatnonzero((low > high) | ((low == high) & ~has_set_member))):
        raise NeurolabError(_explain(int(stuck[0]), groups, each_range, limits, name_of))

    has_range = np.isfinite(groups.common_range(asked)).all(0)
    _narrow(rules, low, high, has_range)
    copies = np.flatnonzero(groups.leaders != np.arange(space.size))
    leaders, signs = groups.leaders[copies], groups.signs[copies]
    rules[copies, CENTRE], rules[copies, STEP] = signs * rules[leaders, CENTRE] + 0.0, 0.0
    return space.constrained(rules, Ties(copies, leaders, signs.astype(np.float32)))


def _own_ties(own: Ties, absent: np.ndarray) -> list[Tie]:
    """Return the ties that the brain's structure makes, among the genes that still exist."""
    genes, sources = np.r_[own.sources, own.copies], np.r_[own.sources, own.sources]
    exists = ~np.isin(genes, absent)
    genes, sources = genes[exists], sources[exists]
    _, firsts, group = np.unique(sources, return_index=True, return_inverse=True)
    return [Tie("the brain's structure", genes, genes[firsts][group], np.ones(len(genes), int))]


class _Groups:
    """Each gene's leader and its sign relative to that leader, found by union-find."""

    def __init__(self, rules: np.ndarray, ties: list[Tie]) -> None:
        self.ties = ties
        self.zeros: list[Limit] = []  # a gene that must equal its own negative is 0
        self._parents: dict[int, tuple[int, int]] = {}
        is_varied = (rules[:, STEP] != 0).tolist()
        for tie in ties:
            zeros = []
            for gene, other, sign in tie.pairs():
                (ours, our_sign), (theirs, their_sign) = self._find(gene), self._find(other)
                sign *= our_sign * their_sign
                if ours != theirs:  # a gene that the brain itself sets must lead
                    leader, copy = sorted((ours, theirs), key=lambda g: (is_varied[g], g))
                    self._parents[copy] = leader, sign
                elif sign < 0:
                    zeros.append(gene)
            if zeros:
                self.zeros.append(Limit(tie.text, np.array(zeros), 0.0, 0.0))
        self.leaders, self.signs = np.arange(len(rules)), np.ones(len(rules), int)
        for gene in list(self._parents):
            self.leaders[gene], self.signs[gene] = self._find(gene)

    def facing_leader(self, ranges: np.ndarray) -> np.ndarray:
        """Convert each gene's (low, high) to the range that it implies for its leader, or back."""
        return np.where(self.signs[:, None] > 0, ranges, -ranges[:, ::-1] + 0.0)

    def common_range(self, ranges: np.ndarray) -> np.ndarray:
        """Return the lows and the highs that keep every gene of each group within its range."""
        facing = self.facing_leader(ranges)
        low, high = facing.T.copy()
        np.maximum.at(low, self.leaders, facing[:, 0])
        np.minimum.at(high, self.leaders, facing[:, 1])
        return self.facing_leader(np.c_[low, high][self.leaders]).T

    def _find(self, gene: int) -> tuple[int, int]:
        path = []
        while gene in self._parents:
            path.append(gene)
            gene = self._parents[gene][0]
        sign = 1
        for each in reversed(path):
            sign *= self._parents[each][1]
            self._parents[each] = gene, sign
        return gene, sign


def _narrow(rules: np.ndarray, low: np.ndarray, high: np.ndarray, has_range: np.ndarray) -> None:
    """Give genes new bounds in place, and move their random draws inside those bounds."""
    is_narrowed = (low > rules[:, LOW]) | (high < rules[:, HIGH])
    is_varied, law = is_narrowed & (rules[:, STEP] != 0), rules[:, LAW].copy()
    width = high - low
    uniform = is_varied & (law == UNIFORM)
    rules[uniform, STEP] *= width[uniform] / (rules[uniform, HIGH] - rules[uniform, LOW])
    ranged = is_varied & has_range & (law != UNIFORM)
    rules[ranged, LAW], rules[ranged, STEP] = UNIFORM, _STEP * width[ranged]
    rules[uniform | ranged, CENTRE] = ((low + high) / 2)[uniform | ranged]
    # With its centre on a bound, half of a gene's draws would be clipped to that bound.
    for gene in np.flatnonzero(is_varied & ~uniform & ~ranged).tolist():
        centre, spread = rules[gene, CENTRE], rules[gene, SPREAD]
        if not low[gene] < centre < high[gene]:
            bound, inward = (low[gene], 1) if centre <= low[gene] else (high[gene], -1)
            factor = 1 + spread if inward > 0 else 1 / (1 + spread)
            is_scaled = law[gene] == LOG_NORMAL
            rules[gene, CENTRE] = bound * factor if is_scaled else bound + inward * spread
    rules[:, LOW], rules[:, HIGH] = low, high
    rules[:, CENTRE] = rules[:, CENTRE].clip(low, high)
    rules[(low > 0) | (high < 0), ZERO_SHARE] = 0.0
    is_fixed = low == high
    rules[is_fixed, LAW], rules[is_fixed, SPREAD], rules[is_fixed, STEP] = NORMAL, 0.0, 0.0


def _explain(
    gene: int,
    groups: _Groups,
    ranges: np.ndarray,
    limits: list[Limit],
    name_of: Callable[[int], str],
) -> str:
    """Name the two rules that leave a gene no room, and the ties through which they meet."""
    members = np.flatnonzero(groups.leaders == groups.leaders[gene])
    facing = groups.facing_leader(ranges)[members]
    ends = int(members[facing[:, 0].argmax()]), int(members[facing[:, 1].argmin()])
    causes = []
    for side, member in enumerate(ends):
        side = side if groups.signs[member] > 0 else 1 - side
        bound = ranges[member, side]
        texts = (x.text for x in limits if (x.low, x.high)[side] == bound and member in x.genes)
        own = f"this brain's own limit of {bound:g} for {name_of(member)}"
        causes.append(f"{text!r:.80}" if (text := next(texts, "")) else own)
    first, second = sorted(causes, key=lambda cause: cause.startswith("this"))
    message = f"{first} contradicts {second}"
    if ends[0] != ends[1]:
        ties = dict.fromkeys(x.text for x in groups.ties if np.isin(x.genes, members).any())
        message += f", because they are tied by {' and '.join(f'{x!r:.80}' for x in [*ties][:3])}"
    return f"{message}. Change or remove one of them."

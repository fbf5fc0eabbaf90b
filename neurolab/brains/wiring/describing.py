"""Saying which genes are fixed, bounded or tied by hand, for the pictures of a brain."""

import numpy as np

from neurolab.core.genes import GeneSpace


def constrained_genes(space: GeneSpace) -> np.ndarray:
    """Return the genes that wiring by hand has fixed, bounded or tied."""
    if space.unconstrained is None:
        return np.empty(0, int)
    every = slice(None)
    is_narrowed = np.not_equal(space.bounds(every), space.unconstrained.bounds(every)).any(0)
    return np.unique(np.r_[np.flatnonzero(is_narrowed), space.ties.copies, space.ties.sources])


def describe_constraints(space: GeneSpace, gene: int) -> str:
    """Return words such as "at most 0, tied to 1 other", or "" for a gene that is free."""
    if space.unconstrained is None:
        return ""
    (low, high), (own_low, own_high) = space.bounds(gene), space.unconstrained.bounds(gene)
    if low == high:
        return "fixed"
    others = len(space.tied_to(gene)) - 1
    words = (
        f"at least {low:.4g}" * bool(low > own_low),
        f"at most {high:.4g}" * bool(high < own_high),
        f"tied to {others} other{'s' * (others > 1)}" * bool(others),
    )
    return ", ".join(filter(None, words))

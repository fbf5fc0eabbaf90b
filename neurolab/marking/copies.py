"""Finds brains that are the same, or nearly the same, as others."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.core.genes import GeneSpace
from neurolab.files.bundled import bundled_presets, table_of
from neurolab.files.preset import Preset, bundled_preset

MOST_NAMED = 10  # matches for each brain, so that a class of equal brains has short lists
_MOST_COMPARED = 512  # genes; those that most brains use stand for a larger genome
_FEWEST_COMPARED = 8  # genes; fewer could agree by chance
_TOLERANCE = 0.1  # two genes agree if they differ by under this share of the typical gene's size
_LEAST_AGREEMENT = 0.7  # the share of genes that agree in a near copy; by chance, under 0.1 do
_LEAST_SIGN_AGREEMENT = 0.4  # a correlation of signs that every near copy reaches


@dataclass(frozen=True, eq=False)
class Specimen:
    """A brain to compare. Two brains with the same `owner` are never reported as a match."""

    genes: np.ndarray
    space: GeneSpace
    owner: object


class Match(NamedTuple):
    """Another specimen, by its index, that has the same genes or nearly the same."""

    other: int
    is_exact: bool


@cache
def bundled_champions(world_kind: str) -> dict[str, Preset]:
    """Return the bundled presets that have a genome for this kind of world, by name."""
    tables = {name: table_of(path) for name, path in bundled_presets().items()}
    return {
        name: bundled_preset(name)
        for name, table in tables.items()
        if "genome" in table and table["world"]["kind"] == world_kind
    }


def find_matches(
    specimens: Sequence[Specimen], given: np.ndarray | None, cancel: Cancel
) -> list[list[Match]]:
    """Return up to `MOST_NAMED` matches for each specimen, exact ones first, in order of index.

    Args:
        given: A genome that everyone started from. The search for near copies then compares the
            changes that were made to it, since honest runs all stay close to it.
    """
    twins: dict[bytes, list[int]] = defaultdict(list)
    for index, each in enumerate(specimens):
        twins[(each.genes + np.float32(0)).tobytes()].append(index)  # adding 0 turns -0 into 0
    by_size: dict[int, list[list[int]]] = defaultdict(list)
    for group in twins.values():
        by_size[len(specimens[group[0]].genes)].append(group)
    matches: list[list[Match]] = [[] for _ in specimens]
    for groups in by_size.values():
        near = _near_pairs([specimens[group[0]] for group in groups], given, cancel)
        for group, neighbours in zip(groups, near, strict=True):
            similar = [groups[each] for each in sorted(neighbours)]
            for index in group:
                others = (
                    match
                    for match in _matches_among(group, similar)
                    if specimens[match.other].owner != specimens[index].owner
                )
                matches[index] = list(islice(others, MOST_NAMED))
    return matches


def _matches_among(equal: list[int], similar: list[list[int]]) -> Iterator[Match]:
    yield from (Match(index, True) for index in equal)
    yield from (Match(index, False) for group in similar for index in group)


def _near_pairs(
    specimens: Sequence[Specimen], given: np.ndarray | None, cancel: Cancel
) -> list[list[int]]:
    """Return, for each of some different genomes of one size, the indices of its near copies.

    One product of signs screens a genome against all earlier ones, at a few nanoseconds a pair.
    Only the few that pass are compared gene by gene.
    """
    users = np.zeros(len(specimens[0].genes), np.int64)
    for each in specimens:
        users += _evolved_part(each, given) != 0
    columns = np.argsort(-users, kind="stable")[:_MOST_COMPARED]
    values = np.array([_evolved_part(each, given)[columns] for each in specimens])
    signs = np.sign(values)
    signs /= np.sqrt(np.maximum(np.abs(signs).sum(axis=1, keepdims=True), 1))
    near: list[list[int]] = [[] for _ in specimens]
    for index, genes in enumerate(values):
        cancel.check()
        if np.count_nonzero(genes) < _FEWEST_COMPARED:
            continue
        correlations = signs[:index] @ signs[index]
        passed = np.flatnonzero(correlations >= _LEAST_SIGN_AGREEMENT)
        if not len(passed):
            continue
        # The earliest are the bundled champions, which must not be crowded out by closer copies.
        closest = passed[np.argsort(-correlations[passed])[:MOST_NAMED]]
        candidates = np.union1d(passed[:MOST_NAMED], closest)
        others = values[candidates]
        is_used = (others != 0) | (genes != 0)
        agrees = np.abs(others - genes) <= _TOLERANCE * np.median(np.abs(genes[genes != 0]))
        shares = (agrees & is_used).sum(axis=1) / is_used.sum(axis=1)
        for other in candidates[shares >= _LEAST_AGREEMENT].tolist():
            near[index].append(other)
            near[other].append(index)
    return near


def _evolved_part(specimen: Specimen, given: np.ndarray | None) -> np.ndarray:
    """Return how far each gene has moved from the given genome, or else from its usual value.

    The result is 0 where unrelated brains often agree: for genes that never vary, or that are zero
    or at a bound.
    """
    genes, space = specimen.genes, specimen.space
    low, high = space.bounds(slice(None))
    is_telling = np.zeros(len(genes), bool)
    is_telling[space.variable] = True
    is_telling &= (genes != 0) & (genes > low) & (genes < high)
    start = given if given is not None and len(given) == len(genes) else space.centre
    return np.where(is_telling, genes - start, np.float32(0))

"""Flags entries whose brains match others', and tells copies from runs of the default seed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from neurolab.core.cancel import Cancel
from neurolab.engine.run_settings import RunSettings
from neurolab.files.preset import Preset
from neurolab.marking.copies import MOST_NAMED, Match, Specimen, bundled_champions, find_matches
from neurolab.marking.entries import ClassEntry
from neurolab.marking.results import Flag, Mark
from neurolab.marking.rules import Rules

_WORDS = {
    "Copy": "The brain is the same as {}.",
    "Near copy": "The brain is nearly the same as {}.",
    "Bundled champion": (
        "The brain is the same as {}. The default seed and settings evolve that brain too."
    ),
    "Default seed": (
        "The student kept the default seed, so the brain is like {}. One seed always gives the"
        " same run, so that alone is no sign of copying."
    ),
}
_SAME_SEED = " (which has the same seed, and one seed always gives the same run)"
_TELLING_ANSWER = 40  # characters; two students could well write the same shorter answer


class _Source(NamedTuple):
    """Where a compared brain came from."""

    key: str  # an entry's file, or a bundled champion's name
    words: str  # how a flag refers to it
    seed: int
    typed_name: str = ""
    is_bundled: bool = False
    needs_other_settings: bool = False  # a bundled champion that the rules as given do not evolve
    answers: frozenset[str] = frozenset()  # those that are too long to agree by chance


def with_likeness_flags(marks: Sequence[Mark], rules: Rules, cancel: Cancel) -> list[Mark]:
    """Return the marks with `same_as` filled in, and a flag for each kind of match."""
    given = rules.assignment.preset.genes
    champions = bundled_champions(rules.experiment.world.kind)
    entries = [mark.entry for mark in marks]
    specimens = [_specimen(preset, name) for name, preset in champions.items()]
    specimens += [_specimen(each.work.preset, _owner(each)) for each in entries]
    sources = [
        _Source(
            name,
            f"the bundled {name}",
            preset.experiment.run.seed,
            is_bundled=True,
            needs_other_settings=not preset.experiment.breeds_like(rules.experiment),
        )
        for name, preset in champions.items()
    ]
    sources += [
        _Source(
            each.file, _words_for(each), each.seed, each.work.student, answers=_long_answers(each)
        )
        for each in entries
    ]
    default_seeds = {RunSettings().seed}
    if not (rules.is_plain_preset and rules.assignment.preset.origin):  # or it is a champion's
        default_seeds.add(rules.experiment.run.seed)
    matches = find_matches(specimens, given, cancel)[len(champions) :]
    flagged = []
    for mark, found in zip(marks, matches, strict=True):
        if _is_the_given_brain(mark.entry, given):
            flagged.append(mark)
            continue
        flags = _flags(mark.entry, found, sources, mark.entry.seed in default_seeds)
        same_as = tuple(sources[each.other].key for each in found)
        flagged.append(replace(mark, same_as=same_as, findings=(*flags, *mark.findings)))
    return flagged


def _is_the_given_brain(entry: ClassEntry, given: np.ndarray | None) -> bool:
    """Return whether an entry has the assignment's own brain, at most with some genes changed."""
    if given is None or given.shape != entry.genes.shape:
        return False
    is_kept = given == entry.genes
    is_evolved = entry.kind != "preset" and bool(entry.work.spans)
    return bool(is_kept.all() or (not is_evolved and is_kept.mean() >= 0.5))


def _flags(
    entry: ClassEntry, matches: list[Match], sources: list[_Source], has_default_seed: bool
) -> list[Flag]:
    """Describe an entry's matches, and excuse those that the default seed is enough to explain."""
    answers, was_steered = _long_answers(entry), bool(matches) and _was_steered(entry)
    named: dict[str, list[str]] = defaultdict(list)
    for other, is_exact in matches:
        label = "Copy" if is_exact else "Near copy"
        source = sources[other]
        shares_name = bool(source.typed_name) and source.typed_name == entry.work.student
        evidence = ""
        if not answers.isdisjoint(source.answers):
            evidence = " (which has an answer in the very same words)"
        elif is_exact and was_steered:
            evidence = " (although this run was changed by hand as it went)"
        is_unexplained = shares_name or evidence or (is_exact and source.needs_other_settings)
        if has_default_seed and source.seed == entry.seed and not is_unexplained:
            label = "Bundled champion" if is_exact and source.is_bundled else "Default seed"
        shares_seed = label in ("Copy", "Near copy") and source.seed == entry.seed
        words = source.words + evidence + _SAME_SEED * (shares_seed and not is_unexplained)
        if words not in named[label]:  # another student may have handed in several files
            named[label].append(words)
    more = ", and perhaps others" if len(matches) == MOST_NAMED else ""
    return [
        Flag(label, _WORDS[label].format(", ".join(names) + more)) for label, names in named.items()
    ]


def _long_answers(entry: ClassEntry) -> frozenset[str]:
    answers = (" ".join(each.split()) for each in entry.work.answers)
    return frozenset(each for each in answers if len(each) >= _TELLING_ANSWER)


def _was_steered(entry: ClassEntry) -> bool:
    """Return whether a run was changed as it went, which two students seldom do at one moment."""
    return any(
        later.parents or not later.experiment.breeds_like(earlier.experiment)
        for earlier, later in pairwise(entry.work.spans)
    )


def _specimen(preset: Preset, owner: object) -> Specimen:
    return Specimen(preset.genome(), preset.experiment.network.space, owner)


def _owner(entry: ClassEntry) -> object:
    """Return a value that is equal for one student's entries. A typed name may be a copy's too."""
    return entry.student.key if entry.student else entry


def _words_for(entry: ClassEntry) -> str:
    is_typed = bool(entry.work.student) and not entry.student
    return f"that of {entry.name} ({entry.file})" if is_typed else f"that of {entry.name}"

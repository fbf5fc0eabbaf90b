"""Which spellings in a column of words are one category, and which are several."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from neurolab.files.tables.numbers import narrowed

_SHORT_WORDS = frozenset({"no", "ok", "on", "ja", "si", "up"})
_INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"})  # of yes and no, male and female, true and false
_SHARE_OF_SLIPS = 0.02


class Categories(NamedTuple):
    """A column's categories, sorted, each in its commonest spelling."""

    words: tuple[str, ...]
    # Two of them that differ only in letter case, where the column does not show that it matters.
    doubtful: tuple[str, ...] = ()


def folded(text: str) -> str:
    """Return the text in lower case and without stray spaces, for comparing spellings."""
    return _tidy(text).casefold()


def category_key(cell: str) -> str:
    """Return what all spellings of a category share. A workbook's 2 is a CSV file's 2.0."""
    whole, point, decimals = cell.replace(",", ".").partition(".")
    if point and whole.lstrip("-").isdecimal() and decimals in ("", "0", "00"):
        return whole
    return folded(narrowed(cell))


def categories_of(counts: Mapping[str, int]) -> Categories:
    """Find the categories among a column's cells, given how often each cell occurs.

    Letter case does not change a word, so yes and YES are one category. It can change a code,
    such as the genotypes AA, Aa and aa. Codes stay apart unless the column shows careless typing.
    """
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for spelling, count in _spellings(counts):
        groups[_word_key(spelling)][spelling] = count
    varied = {key: each for key, each in groups.items() if len(each) > 1 and key != key.upper()}
    codes = {key: each for key, each in varied.items() if not _is_word(key, each)}
    is_careless = (
        len(codes) < len(varied)
        or set(groups) in _INITIALS
        or all(map(_has_only_slips, codes.values()))
    )
    apart = {} if is_careless else codes
    if len(groups) == 1:
        apart = varied  # case is all that tells the rows apart
    words = [
        word
        for key in sorted(groups)
        for word in (list(groups[key]) if key in apart else [groups[key].most_common(1)[0][0]])
    ]
    doubtful = tuple(next(iter(apart.values())))[:2] if apart and len(groups) > 1 else ()
    return Categories(tuple(words), doubtful)


def places_among(known: Sequence[str], cells: Sequence[str]) -> dict[str, int | None]:
    """Map each cell's text to its index among the `known` categories, or to None if absent."""
    exact = {word: at for at, word in enumerate(known)}
    same_case = {_without_stop(word): at for at, word in enumerate(known)}
    keys = [_word_key(word) for word in known]
    sharing = Counter(keys)
    loose = {key: at for at, key in enumerate(keys) if sharing[key] == 1}

    def place_of(cell: str) -> int | None:
        return exact.get(cell, same_case.get(_without_stop(cell), loose.get(_word_key(cell))))

    return {cell: place_of(_tidy(cell)) for cell in cells}


def _spellings(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """Count each spelling. Those that differ only in spaces or a final full stop count as one."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for cell in sorted(counts):
        forms[_without_stop(_tidy(cell))][_tidy(cell)] += counts[cell]
    return [(each.most_common(1)[0][0], each.total()) for each in forms.values()]


def _word_key(text: str) -> str:
    return category_key(_without_stop(text))


def _without_stop(text: str) -> str:
    return text.removesuffix(".") if text[-2:-1].isalpha() else text


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _is_word(key: str, spellings: Counter[str]) -> bool:
    """Say whether spellings that differ in letter case are one word, as "Red" and "RED" are.

    At most one spelling may mix cases unusually, like McCoy or iPod. Text of one or two letters
    counts only if it is a known short word.
    """
    odd = [
        each
        for each in spellings
        if each not in (each.lower(), each.upper(), each.title(), each.capitalize())
    ]
    return (len(key) > 2 or key in _SHORT_WORDS) and len(odd) < 2


def _has_only_slips(spellings: Counter[str]) -> bool:
    others = spellings.total() - max(spellings.values())
    return others <= max(1, _SHARE_OF_SLIPS * spellings.total())

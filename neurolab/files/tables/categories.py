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
    """Return what all spellings of a category share.

    A workbook's 2 is a CSV file's 2.0, and a full stop after a word changes nothing.
    """
    whole, point, decimals = cell.replace(",", ".").partition(".")
    if point and whole.lstrip("-").isdecimal() and decimals in ("", "0", "00"):
        return whole
    key = folded(narrowed(cell))
    return key.removesuffix(".") if key[-2:-1].isalpha() else key


def categories_of(counts: Mapping[str, int]) -> Categories:
    """Find the categories among a column's cells, given how often each cell occurs.

    Letter case does not change a word, so yes and YES are one category. It can change a code,
    such as the genotypes AA, Aa and aa. Codes stay apart unless the column shows careless typing.
    """
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for cell in sorted(counts):
        groups[category_key(cell)][_tidy(cell)] += counts[cell]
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
    keys = [category_key(word) for word in known]
    sharing = Counter(keys)
    loose = {key: at for at, key in enumerate(keys) if sharing[key] == 1}
    return {cell: exact.get(_tidy(cell), loose.get(category_key(cell))) for cell in cells}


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

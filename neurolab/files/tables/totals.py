"""Rows among the data that are not data: totals, averages and repeats of the header."""

import re
from collections import Counter

from neurolab.files.tables.grid import Row
from neurolab.files.tables.numbers import plain_numbers

_SUMMARY = re.compile(
    r"(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totaal|totale|average|avg|mean|median)"
    r"(?:[ :(].*)?",
    re.IGNORECASE,
)


def rows_that_are_not_data(rows: list[Row], header: list[str]) -> dict[int, str]:
    """Find the rows that are totals, averages or repeats of the header.

    Return a description of each, such as "repeats the header", keyed by its index in `rows`.
    """
    found = {at: "repeats the header" for at, (_, cells) in enumerate(rows) if cells == header}
    labels = [next(filter(None, cells)) for _, cells in rows]
    counts = Counter(labels)
    for at, label in enumerate(labels):
        # A label that comes again, or among the data, is a category, such as an average rating.
        is_at_an_end = counts[label] == 1 and (at >= len(rows) - 4 or at == 0)
        if (is_at_an_end or label[:3].lower() == "sub") and _SUMMARY.fullmatch(label):
            found[at] = "sums up other rows"
    if len(rows) - 1 not in found and _ends_with_sums(rows):
        found[len(rows) - 1] = "holds the sums of the rows above"
    return found


def _ends_with_sums(rows: list[Row]) -> bool:
    *above, (_, last) = rows
    columns = [at for at, cell in enumerate(last) if plain_numbers([cell])]
    if len(above) < 4 or len(columns) < 2:
        return False
    for at in columns:
        parts = plain_numbers([cells[at] for _, cells in above if at < len(cells) and cells[at]])
        total = float(last[at])
        if not parts or total in (0, *parts) or not abs(sum(parts) - total) <= 1e-9 * abs(total):
            return False
    return True

"""Rows among the data that are not data: totals, averages and repeats of the header."""

import re

import numpy as np

from neurolab.files.tables.cells import Cells
from neurolab.files.tables.grid import Rows
from neurolab.files.tables.numbers import plain_numbers

_SUMMARY = re.compile(
    r"(?:(?:grand |sub-? ?)?totals?|sum|summe|gesamt|totaal|totale|average|avg|mean|median)"
    r"(?:[ :(].*)?",
    re.IGNORECASE,
)


def rows_that_are_not_data(rows: Rows, header: list[str]) -> dict[int, str]:
    """Find the rows that are totals, averages or repeats of the header.

    Return a description of each, such as "repeats the header", keyed by its index in `rows`.
    """
    found, labels = {}, rows.labels()
    for at in labels.places_of(next(filter(None, header), "")):
        if rows[at][1] == header:
            found[at] = "repeats the header"
    for at in sorted({0, *range(len(rows))[-4:]}):
        # A label that comes again, or among the data, is a category, such as an average rating.
        if _SUMMARY.fullmatch(labels[at]) and labels.places_of(labels[at]) == [at]:
            found[at] = "sums up other rows"
    places = np.flatnonzero(labels.begin_with(b"sS"))
    for at, label in zip(places.tolist(), labels[places], strict=True):
        if label[:3].lower() == "sub" and _SUMMARY.fullmatch(label):
            found[at] = "sums up other rows"
    if len(rows) - 1 not in found and _ends_with_sums(rows):
        found[len(rows) - 1] = "holds the sums of the rows above"
    return found


def _ends_with_sums(rows: Rows) -> bool:
    above, (_, last) = rows[:-1], rows[-1]
    totals = plain_numbers(Cells.of(last))
    columns = np.flatnonzero(~np.isnan(totals)).tolist()
    if len(above) < 4 or len(columns) < 2:
        return False
    for at in columns:
        cells, total = above.column(at), totals[at]
        parts = plain_numbers(cells)[cells.lengths > 0]
        if total == 0 or total in parts:
            return False
        with np.errstate(all="ignore"):  # a sum that overflows, or is NaN, is not the total
            if not abs(parts.sum() - total) <= 1e-9 * abs(total):
                return False
    return True

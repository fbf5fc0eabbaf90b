"""Finding what ties a table's rows together: subjects that repeat, or an order in time."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np

from neurolab.core.errors import NeurolabError
from neurolab.files.tables.categories import category_key, places_among
from neurolab.files.tables.column import Column
from neurolab.files.tables.reader import Table
from neurolab.worlds.curve import names
from neurolab.worlds.curve.holdout import FEWEST_GROUPS, RowKeys, SplitKind
from neurolab.worlds.curve.split import FINGERPRINT_BITS

_FEWEST_IDENTIFIERS = 5  # with fewer, a column such as region_id is a category
_FEWEST_UNNAMED = 8  # subjects, where the name of their column does not give them away
_CODE = re.compile(r"(\D+)\d+")
_WHOLE = re.compile(r"\d+(?:[.,]0*)?")
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?")
_CALENDAR_YEARS = (1600, 2100)
_SHARE_IN_ORDER = 0.8  # a table of several series goes back in time at the start of each


def find_split(
    table: Table, targets: Sequence[int], kind: SplitKind | None, column: int | None
) -> tuple[SplitKind, int | None]:
    """Return how to split a table's rows, and by which column.

    `kind` and `column` are the user's choices, where they made any. Subjects come before time,
    because a later row of a known subject is not unseen.
    """
    others = [at for at in range(len(table.names)) if at not in targets]
    if kind == "random":
        if column is not None:
            raise NeurolabError("a random split goes by no column, so it cannot take --group")
        return kind, None
    if column is not None:
        if column in targets:
            raise NeurolabError(f"the rows cannot be split by {table.names[column]!r}, the target")
        return kind or "group", column
    if kind != "time" and (found := _subject_column(table, others, targets)) is not None:
        return "group", found
    if kind == "group":
        raise NeurolabError("has no column that is plainly of subjects. Name one (--group COLUMN).")
    if (found := next((at for at in others if _orders_the_rows(table, at)), None)) is not None:
        return "time", found
    if kind == "time":
        return kind, next((at for at in others if _may_tell_time(table.columns[at])), None)
    return "random", None


def numbers_subjects_or_years(table: Table, at: int) -> bool:
    """Say whether a numeric column holds subject IDs, years or days, which make a poor target."""
    column = table.columns[at]
    if column.holds != "numbers":
        return False
    is_of_subjects = _has_repeated_labels(column) and _is_named_for_subjects(column)
    return is_of_subjects or (names.names_year_or_day(column.name) and _orders_the_rows(table, at))


def row_keys(table: Table, kind: SplitKind, column: int | None, rows: np.ndarray) -> RowKeys:
    """Return the key by which each row is split into training, validation or test data.

    The key is the row's subject (such as a patient) for a split by group, and its time for a split
    by time. A random split needs no keys. `rows` holds indices into the table.
    """
    if kind == "random":
        return RowKeys()
    if column is None:
        return RowKeys(kind, "", rows.astype(float))
    values = _subjects(table.columns[column]) if kind == "group" else _moments(table, column)
    return RowKeys(kind, table.names[column], values[rows])


def check_splittable(keys: RowKeys) -> None:
    """Raise if a column has too few distinct values for a training, validation and test split."""
    count = len(np.unique(keys.values[~np.isnan(keys.values)]))
    if keys.column and count < FEWEST_GROUPS:
        raise NeurolabError(
            f"{keys.column!r} has {count} different values, and a split by it needs"
            f" {FEWEST_GROUPS}. Choose another (--group), or split at random (--split random)."
        )


def _labels(column: Column) -> np.ndarray:
    """Give each different value of a column a number from 0, and give -1 to a row with no value."""
    places = places_among(column.categories.words, list(column.counts))
    return np.array([-1 if places[cell] is None else places[cell] for cell in column.cells])


def _subjects(column: Column) -> np.ndarray:
    """Return an integer hash of each row's label in a column of subjects, such as patient IDs.

    All rows with no label share one hash, as if they were one more subject.
    """
    words = column.categories.words
    keys = [category_key(word) for word in words]
    spellings = keys if len(set(keys)) == len(keys) else words  # case may tell subjects apart
    digests = [hashlib.sha256(each.encode(errors="replace")).digest() for each in (*spellings, "")]
    prints = [int.from_bytes(digest[:8]) >> (64 - FINGERPRINT_BITS) for digest in digests]
    return np.array(prints, np.int64)[_labels(column)]


def _moments(table: Table, at: int) -> np.ndarray:
    column = table.columns[at]
    if column.holds in ("words", "nothing"):
        raise NeurolabError(f"{column.name!r} holds no dates or numbers, so it cannot order rows")
    try:
        return table.read_column(at, column.variable).values
    except NeurolabError:
        if column.holds != "dates":
            raise
        # Whether the day or the month comes first matters here only if it reorders the rows.
        day_first, month_first = (column.as_dates(order).values for order in ("day", "month"))
        if (day_first.argsort(kind="stable") != month_first.argsort(kind="stable")).any():
            raise
        return day_first


def _subject_column(table: Table, others: Sequence[int], targets: Sequence[int]) -> int | None:
    """Find the column of subjects that repeat: by its name, or else by how it behaves."""
    candidates = [at for at in others if _has_repeated_labels(table.columns[at])]
    # Where there are several, such as pupils and their school subjects, the most varied is meant.
    candidates.sort(key=lambda at: -len(table.columns[at].labels))
    for is_meant in (_is_named_for_subjects, _is_named_as_labels):
        for at in candidates:
            if is_meant(table.columns[at]):
                return at
    return next((at for at in candidates if _behaves_like_subjects(table, at, targets)), None)


def _is_named_for_subjects(column: Column) -> bool:
    if names.may_name_a_count(column.name) and "0" in column.counts:
        return False
    return names.names_subjects(column.name) and len(column.categories.words) >= FEWEST_GROUPS


def _is_named_as_labels(column: Column) -> bool:
    """Say whether a column is named like an ID, such as store_id, and its values repeat."""
    count = len(column.categories.words)
    repeats = _FEWEST_IDENTIFIERS <= count <= 0.9 * len(column.cells)
    return repeats and names.names_identifier(column.name)


def _has_repeated_labels(column: Column) -> bool:
    """Say whether a column holds words or whole numbers, of which some come more than once."""
    if column.holds not in ("words", "numbers"):
        return False
    if column.holds == "numbers" and not all(map(_WHOLE.fullmatch, column.filled)):
        return False
    return any(column.counts[cell] > 1 for cell in column.labels)


def _behaves_like_subjects(table: Table, at: int, targets: Sequence[int]) -> bool:
    """Say whether a column's values look like the IDs of subjects who each have several rows.

    They do if they are codes such as P01, or if rows that share a value agree in other columns.

    A person's age and diagnosis are the same in all of their rows. That is not so for the rows
    that share a colour or a dose.
    """
    column = table.columns[at]
    count = len(column.labels)
    if not _FEWEST_UNNAMED <= count <= len(column.cells) / 2 or names.names_time(column.name):
        return False
    if column.holds == "words":
        codes = list(map(_CODE.fullmatch, column.labels))
        if all(codes) and len({code[1].lower() for code in codes if code}) == 1:
            return True
    labels = _labels(column)
    _, first_rows, copies = np.unique(labels, return_index=True, return_inverse=True)
    is_in_blocks = np.count_nonzero(np.diff(labels)) < len(first_rows) + len(table.not_data)
    if column.holds == "numbers" and not (is_in_blocks or at == 0):
        return False  # then it is far more likely to be a quantity
    firsts = first_rows[copies]
    settled = [
        other
        for other, each in enumerate(table.columns)
        if other != at
        and all(map(str.__eq__, each.cells, each.cells[firsts]))
        and len(each.labels) > 1
    ]
    if len(settled) == len(table.columns) - 1:
        return False  # its rows are exact copies, which a random split keeps together too
    settles_target = set(targets) <= set(settled)
    return len(settled) > 1 or (settles_target and (column.holds == "words" or _is_serial(column)))


def _is_serial(column: Column) -> bool:
    """Say whether whole numbers count on from 0, 1, 101 or the like, with few gaps."""
    numbers = sorted({int(re.split("[.,]", cell)[0][:18]) for cell in column.filled})
    return numbers[0] % 100 in (0, 1) and numbers[-1] - numbers[0] < 1.5 * len(numbers)


def _orders_the_rows(table: Table, at: int) -> bool:
    """Say whether a column of dates or years gives the rows an order in time.

    Dates do, however the rows are arranged, unless they are dates of birth. A year more often
    describes a thing, such as a car, so it must be sorted or be different in every row.
    """
    column = table.columns[at]
    is_named = names.names_year_or_day(column.name)
    if len(column.filled) < FEWEST_GROUPS or column.holds not in ("dates", "numbers"):
        return False
    if column.holds == "numbers" and not (is_named or _may_be_years(column)):
        return False
    if column.holds == "dates" and not names.names_birth(column.name):
        return True
    moments = _moments(table, at)
    moments = moments[~np.isnan(moments)]
    steps = np.diff(moments)
    forwards, backwards = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    if max(forwards, backwards) >= _SHARE_IN_ORDER * (forwards + backwards):
        return True
    if not is_named or names.names_birth(column.name) or len(set(moments)) < len(moments):
        return False
    # Amounts such as sales_to_date differ in every row too, so a longer name is not enough.
    return len(names.words_in(column.name)) == 1 or _begin_with_years(column)


def _begin_with_years(column: Column) -> bool:
    """Say whether every number is a year of the calendar, or a date such as 20240131."""
    return _may_be_years(column) or all(map(_COMPACT_DATE.fullmatch, column.filled))


def _may_be_years(column: Column) -> bool:
    """Say whether numbers are years of the calendar. Fractions of years need a name like time."""
    low, high = _CALENDAR_YEARS
    pattern = r"\d{4}(?:[.,]\d*)?" if names.names_time(column.name) else r"\d{4}(?:[.,]0*)?"
    return all(
        re.fullmatch(pattern, cell) and low <= int(cell[:4]) <= high for cell in column.filled
    )


def _may_tell_time(column: Column) -> bool:
    is_named = column.holds == "numbers" and names.names_time(column.name)
    return is_named or column.holds in ("dates", "times")

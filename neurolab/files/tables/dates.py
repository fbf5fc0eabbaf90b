"""Reading cells as dates. A date's value is in years, so 2021.5 is about 2 July 2021."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Literal, NamedTuple

from neurolab.files.tables.numbers import hours_in
from neurolab.worlds.curve.variables import DAYS_IN_A_YEAR

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3], name[:4])
}
_DAY, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>[a-z]{3,9})\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_YEAR, _ANY_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>\d{4}|\d\d)"
_TIME = r"(?:(?:,? |t)(?P<time>\d\d?:[\d:.]+(?: ?[ap]m)?)(?: ?utc)?)?"
_ANY_ORDER = re.compile(
    rf"(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)(?P=mark) ?(?P<third>\d{{4}}|\d\d){_TIME}",
    re.IGNORECASE,
)
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.]{_DAY}",
        rf"{_YEAR}[-/m](?P<month>\d\d)",
        rf"(?P<month>\d\d?)/{_YEAR}",
        rf"{_YEAR}[- ]?q(?P<quarter>[1-4])",
        rf"q(?P<quarter>[1-4])[- ]{_YEAR}",
        rf"{_WEEKDAY}{_DAY}\.?[- /]?{_NAME},?[- /]?{_ANY_YEAR}",
        rf"{_WEEKDAY}{_NAME}[- ]{_DAY},?[- ]{_ANY_YEAR}",
        rf"{_NAME}[- ]{_YEAR}",
        rf"{_YEAR}[- ]{_NAME}",
    )
]
_ISO = re.compile(r"\d{4}-\d\d-\d\d")
_YEARS_AHEAD = 10  # how far into the future a two-digit year may lie
_YEARS_BACK = 58  # a column that reaches further back than this is taken to hold no future dates

Order = Literal["day", "month", "year"]  # which comes first in a date such as 03/04/05
_PARTS: dict[Order, tuple[str, str, str]] = {
    "day": ("day", "month", "year"),
    "month": ("month", "day", "year"),
    "year": ("year", "month", "day"),
}


class DateStyle(NamedTuple):
    """How one column writes its dates."""

    order: Order = "day"
    latest_year: int = 2099  # a two-digit year is this year, or one of the 99 before it


class AmbiguousDateError(Exception):
    """A column's dates can be read in more than one way. Its arguments are a cell, and why."""


def years_in(cell: str, style: DateStyle) -> float | None:
    if (moment := _moment_in(cell, style)) is None:
        return None
    return 1970 + (moment - _EPOCH) / timedelta(days=1) / DAYS_IN_A_YEAR


def is_date(cell: str) -> bool:
    orders: Collection[Order] = _PARTS if _ANY_ORDER.fullmatch(cell) else ["day"]
    return any(_moment_in(cell, DateStyle(order)) for order in orders)


def date_text(years: float) -> str:
    """Write the day as 2021-03-01."""
    seconds = round((years - 1970) * DAYS_IN_A_YEAR * 86_400)
    try:
        return (_EPOCH + timedelta(seconds=seconds)).date().isoformat()
    except OverflowError:
        return f"the year {years:g}"


def style_of(cells: Collection[str], stated: Order | None) -> DateStyle:
    """Work out how a column writes its dates, from its different cells in the order of its rows.

    `stated` is the order that the user gave. Only dates that are impossible in it overrule it.
    """
    order = _order_of([cell for cell in cells if _ANY_ORDER.fullmatch(cell)], stated)
    return DateStyle(order, _latest_year(cells, order))


def _order_of(cells: list[str], stated: Order | None) -> Order:
    readings = {order: [_moment_in(cell, DateStyle(order)) for cell in cells] for order in _PARTS}
    readable = {order: sum(map(bool, moments)) for order, moments in readings.items()}
    possible = [order for order in _PARTS if readable[order] == max(readable.values())]
    if stated in possible or not cells:
        return stated or "day"
    if "year" in possible and len(possible) > 1:
        if _is_year_first(cells, {order: readings[order] for order in possible}):
            return "year"
        possible.remove("year")
    if len(possible) == 1 or all("." in cell[:3] for cell in cells):
        return possible[0]  # where dates are written with dots, the day comes first
    for cell, day_first, month_first in zip(cells, readings["day"], readings["month"], strict=True):
        if day_first != month_first:
            raise AmbiguousDateError(
                cell,
                "could have the day or the month first. Say which (--day-first, --month-first),"
                " or write dates as 2025-04-23.",
            )
    return possible[0]


def _is_year_first(cells: list[str], readings: dict[Order, list[datetime | None]]) -> bool:
    """Tell 21-01-08 from 08-01-21: days vary more than years, and rows often run in time order."""
    parts = [found for cell in cells if (found := _ANY_ORDER.fullmatch(cell))]
    if len({each["third"] for each in parts}) < len({each["first"] for each in parts}):
        return False
    in_order = set()
    for order, moments in readings.items():
        known = [moment for moment in moments if moment]
        if known in (sorted(known), sorted(known, reverse=True)):
            in_order.add(order)
    if in_order == {"year"} or (in_order and "year" not in in_order):
        return "year" in in_order
    raise AmbiguousDateError(
        cells[0],
        "could have the year first or last. Say what comes first (--year-first, --day-first,"
        " --month-first), or write dates as 2025-04-23.",
    )


def _latest_year(cells: Collection[str], order: Order) -> int:
    """Choose the century of a column's two-digit years, so that its dates stay together."""
    this_year = date.today().year
    years_ahead = {
        (int(parts["year"]) - this_year) % 100: cell
        for cell in cells
        if not _ISO.match(cell) and (parts := _parts_of(cell, order)) and len(parts["year"]) == 2
    }
    if not any(_YEARS_AHEAD < ahead < 100 - _YEARS_BACK for ahead in years_ahead):
        return this_year + _YEARS_AHEAD
    just_ahead = [years_ahead[ahead] for ahead in (1, 2, 3) if ahead in years_ahead]
    if just_ahead and years_ahead.keys() & {0, 99, 98}:
        raise AmbiguousDateError(
            just_ahead[0], "could be in this century or the last. Write years with four digits."
        )
    return this_year


def _parts_of(cell: str, order: Order) -> dict[str, str] | None:
    if found := _ANY_ORDER.fullmatch(cell):
        if order == "year" and (len(found["first"]), len(found["third"])) != (2, 2):
            return None
        numbers = found.group("first", "second", "third")
        return dict(zip(_PARTS[order], numbers, strict=True)) | {"time": found["time"]}
    found = next(filter(None, (form.fullmatch(cell) for form in _FORMS)), None)
    return found.groupdict() if found else None


def _moment_in(cell: str, style: DateStyle) -> datetime | None:
    if _ISO.match(cell):
        with suppress(ValueError):
            moment = datetime.fromisoformat(cell)
            return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
    if (parts := _parts_of(cell, style.order)) is None:
        return None
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year = style.latest_year - (style.latest_year - year) % 100
    hours = hours_in(parts["time"]) if parts["time"] else 0
    if hours is None:
        return None
    try:
        if "quarter" in parts:
            month = 3 * int(parts["quarter"]) - 2
        else:
            month = _MONTHS.get(parts["month"].lower()) or int(parts["month"])
        return datetime(year, month, int(parts.get("day", 1)), tzinfo=UTC) + timedelta(hours=hours)
    except (ValueError, OverflowError):
        return None

"""Dates as files spell them, and as a text says them."""

import re
from collections.abc import Iterable
from datetime import date

from nlgtui.readers.names import MONTHS, spoken_date

_TIME = r"(?:[T ](?P<time>\d\d?:\d\d(?::\d\d)?)(?:\.0+)?(?P<half> ?[AP]M)?)?(?P<zone>Z|[+-]\d\d:\d\d)?"
_YEAR, _MONTH_NAME, _DAY = r"(?P<year>\d{4})", r"(?P<month>[A-Za-z]{3,9})\.?", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_NUMERIC = re.compile(rf"(?P<day>\d\d?)(?P<mark>[./-])(?P<month>\d\d?)(?P=mark){_YEAR}{_TIME}")
_LAYOUTS = (
    re.compile(rf"{_YEAR}([-/.])(?P<month>\d\d?)\2(?P<day>\d\d?){_TIME}"),
    re.compile(rf"{_DAY}\.?[ -]{_MONTH_NAME},?[ -]{_YEAR}{_TIME}"),
    re.compile(rf"{_MONTH_NAME} {_DAY},? {_YEAR}{_TIME}"),
    _NUMERIC,
)


def day_orders(value: str) -> set[str]:
    """The orders in which an all-number date can be read. With full stops, the day comes first."""
    if not (match := _NUMERIC.fullmatch(value)) or int(match["day"]) == int(match["month"]):
        return set()
    first, second = int(match["day"]), int(match["month"])
    if match["mark"] == "." and second <= 12:
        return {"dmy"}
    return {order for order, month in (("dmy", second), ("mdy", first)) if month <= 12}


def evident_order(values: Iterable[str]) -> str | None:
    orders = {next(iter(possible)) for value in values if len(possible := day_orders(value)) == 1}
    return orders.pop() if len(orders) == 1 else None


def spoken_day(value: str, order: str | None = None) -> str | None:
    """None if it is no date, or could be either of two.

    >>> spoken_day("14.06.1887"), spoken_day("1991-02-20T00:00:00Z"), spoken_day("01/02/2024")
    ('June 14, 1887', 'February 20, 1991', None)
    """
    if not (match := next(filter(None, (layout.fullmatch(value) for layout in _LAYOUTS)), None)):
        return None
    day, month = match["day"], match["month"]
    if orders := day_orders(value):
        if len(orders) > 1 and not order:
            return None
        if (order if len(orders) > 1 else orders.pop()) == "mdy":
            day, month = month, day
    named = (number for number, name in enumerate(MONTHS, 1) if name.lower().startswith(month.lower()))
    try:
        said = spoken_date(date(int(match["year"]), int(month) if month.isdecimal() else next(named, 0), int(day)))
    except ValueError:
        return None
    time = match["time"] or ""
    if not time.strip("0:"):
        return said
    zone = {None: "", "Z": " UTC"}.get(match["zone"], f" UTC{match['zone']}")
    return f"{said} at {time.removesuffix(':00') if time.count(':') == 2 else time}{match['half'] or ''}{zone}"

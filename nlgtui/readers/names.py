"""From the way a file spells an entity to the name that a text says."""

import re
from datetime import date

from nlgtui.core.words import relation_words

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_QUOTED = re.compile(r'"([^"]+)"(?:@[a-z]{2,3}(?:-\w+)?|\^\^\S+)?')
_MEASURE = re.compile(r'"?(-?\d+(?:\.\d+)?)"?\s*\(([a-z][A-Za-z ]+)\)')
_UNIT_NAMES = {
    "kilometre per seconds": "kilometres per second",
    "gram per cubic centimetres": "grams per cubic centimetre",
    "degree celsius": "degrees Celsius",
}
_ADDRESS = re.compile(r"://|^www\.|\S@\S+\.\S|^[/~\\]|^\S+\.[a-z]{2,4}$")
_DISAMBIGUATION = re.compile(r"(?<!Sign)_language$|_\([^()]*\)$")


def spoken_date(day: date) -> str:
    return f"{MONTHS[day.month - 1]} {day.day}, {day.year}"


def spoken_value(value: str) -> str:
    """ISO dates and exported floats as people write them; anything else unchanged.

    A short number keeps its `.0`, because it may be a version.

    >>> [spoken_value(v) for v in ("1791-03-09", "875.0", "418476000000.0", "2.0", "00731")]
    ['March 9, 1791', '875', '418,476,000,000', '2.0', '00731']
    """
    if re.fullmatch(r"[12]\d{3}-\d\d-\d\d", value):
        try:
            return spoken_date(date.fromisoformat(value))
        except ValueError:
            return value
    if re.fullmatch(r"-?[1-9]\d{2,30}\.0", value):
        whole = int(value[:-2])
        return f"{whole:,}" if abs(whole) >= 10_000 else str(whole)
    return value


def full_name(spelling: str) -> str:
    """The name behind a DBpedia-style spelling, with nothing left out.

    >>> [full_name(s) for s in ('Port_Ellery,_Westmark', '"52.0"(minutes)', '"my_file"', 'a_b@c.org')]
    ['Port Ellery, Westmark', '52.0 minutes', 'my_file', 'a_b@c.org']
    """
    if measure := _MEASURE.fullmatch(spelling):
        unit = relation_words(measure[2])
        return f"{spoken_value(measure[1])} {_UNIT_NAMES.get(unit, unit)}"
    if quoted := _QUOTED.fullmatch(spelling):
        spelling = quoted[1]
    elif " " not in spelling and not _ADDRESS.search(spelling) and spelling.strip("_") == spelling:
        spelling = spelling.replace("_", " ")
    return spoken_value(" ".join(spelling.split())) or spelling


def short_name(spelling: str) -> str:
    """The name without the suffix that only tells encyclopedia pages apart.

    >>> [short_name(s) for s in ("Mercury_(planet)", "Spanish_language", "Price (net)")]
    ['Mercury', 'Spanish', 'Price (net)']
    """
    suffix = _DISAMBIGUATION.search(spelling)
    if suffix and suffix.start() and (suffix[0] != "_language" or spelling.count("_") == 1):
        return full_name(spelling[: suffix.start()])
    return full_name(spelling)


def ordinal(number: int) -> str:
    """
    >>> ordinal(2), ordinal(11), ordinal(23)
    ('second', '11th', '23rd')
    """
    if number <= len(_ORDINALS):
        return _ORDINALS[number - 1]
    return f"{number}{'th' if number % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"

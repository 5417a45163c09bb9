"""A source as typed records, and what of them a text can quote."""

import math
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from nlgtui.core.source import Source

FEATURES = 10
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_HOURS = re.compile(r"(\d\d?)-(\d\d?)")
_POINTS = {"N": "north", "E": "east", "S": "south", "W": "west"}


class Value(NamedTuple):
    entity: str
    spoken: str
    number: float | None


class Record(NamedTuple):
    entity: str
    kind: str
    tag: str
    """Its kind, and its place among the records of that kind."""
    facts: tuple[int, ...]
    fields: dict[str, str]
    slots: dict[str, Value]
    """The values that a text can quote, by the token that stands for each."""


def compass(point: str) -> str | None:
    """
    >>> compass("NNW"), compass("SE"), compass("Def")
    ('north northwest', 'southeast', None)
    """
    if not re.fullmatch(r"[NESW]?[NS][EW]|[NESW]", point):
        return None
    return f"{_POINTS[point[0]]} " * (len(point) == 3) + "".join(_POINTS[letter] for letter in point[-2:])


def clock(hour: int) -> str:
    """
    >>> [clock(hour) for hour in (9, 12, 13, 24, 26)]
    ['9am', 'noon', '1pm', 'midnight', '2am']
    """
    hour %= 24
    return {0: "midnight", 12: "noon"}.get(hour, f"{hour % 12}{'am' if hour < 12 else 'pm'}")


def records_of(source: Source) -> list[Record]:
    places: dict[str, list[int]] = defaultdict(list)
    for place, fact in enumerate(source.facts):
        places[fact.subject].append(place)
    found, counts = [], Counter[str]()
    for subject, own in places.items():
        entities = {source.facts[place].relation: source.facts[place].object for place in own}
        fields = {field: source.entities[entity] for field, entity in entities.items()}
        kind = source.entities[subject].removesuffix(fields.get("time", "")).strip()
        slots = {}
        for field, value in fields.items():
            if NUMBER.fullmatch(value):
                slots[f"<{kind} {field}>"] = Value(entities[field], value, float(value))
            elif point := compass(value):
                slots[f"<{kind} {field}>"] = Value(entities[field], point, None)
            elif field == "time" and (hours := _HOURS.fullmatch(value)):
                slots |= {f"<hour {h}>": Value(entities[field], clock(int(h)), None) for h in hours.groups()}
        found.append(Record(subject, kind, f"<{kind} #{counts[kind]}>", tuple(own), fields, slots))
        counts[kind] += 1
    return found


def slots_of(chosen: list[Record]) -> dict[str, Value]:
    """Of two records of a kind, the first is quoted."""
    return {slot: value for record in reversed(chosen) for slot, value in record.slots.items()}


def _band(number: float) -> int:
    """Narrow near zero, wide far from it."""
    return round(math.copysign(2 * math.sqrt(abs(number)), number))


def features_of(record: Record) -> list[str]:
    numbers = [value.number for value in record.slots.values() if value.number is not None]
    values = (
        f"{record.kind} {field}={_band(float(value)) if NUMBER.fullmatch(value) else value}"
        for field, value in record.fields.items()
    )
    spread = [f"{record.kind} spread={_band(max(numbers) - min(numbers))}"] if numbers else []
    return [record.tag, f"kind={record.kind}", f"time={record.fields.get('time')}", *values, *spread]

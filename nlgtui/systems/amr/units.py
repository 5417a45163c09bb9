"""A graph as a tree of units, with its names, dates and quantities set apart as values."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from nlgtui.core.source import Source
from nlgtui.readers.amr import Node, concept_of, concept_words, constant_id, name_of, nodes_of, parse, unquoted

CARDINALS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen twenty""".split()
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()
_MONTHS = "January February March April May June July August September October November December".split()
_LARGEST_SPELT = 10


class Unit(NamedTuple):
    place: int
    """In the file's depth-first order."""
    role: str
    entity: str | None
    words: str
    """Its concept; for a value, what kind it is."""
    value: str = ""
    """What the text must hold, where the model sees only a slot."""
    is_negated: bool = False
    is_repeat: bool = False
    children: tuple["Unit", ...] = ()


def walk(unit: Unit) -> Iterator[Unit]:
    yield unit
    yield from (inner for child in unit.children for inner in walk(child))


def _spoken(concept: str, role: str, constant: str) -> str:
    """
    >>> _spoken("date-entity", "month", "3"), _spoken("ordinal-entity", "value", "-1"), _spoken("cat", "quant", "12000")
    ('March', 'last', '12,000')
    """
    if not re.fullmatch(r"-?(?:0|[1-9]\d{0,17})", constant):
        return unquoted(constant)
    number = int(constant)
    if concept == "date-entity":
        return _MONTHS[number - 1] if role == "month" and 0 < number <= 12 else constant + "s" * (role == "decade")
    if concept == "ordinal-entity" and role == "value":
        ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
        return "last" if number == -1 else _ORDINALS[number] if 0 <= number < len(_ORDINALS) else f"{number}{ending}"
    if role in ("quant", "frequency") or role.startswith("op"):
        return CARDINALS[number] if 0 <= number <= _LARGEST_SPELT else f"{number:,}" if number > 9999 else constant
    return constant


def date_unit(place: int, role: str, entity: str, fields: Mapping[str, int]) -> Unit:
    """One value for a year, a month and a day, named for the finest of them.

    >>> date_unit(0, "time", "d", {"year": 2019, "month": 3, "day": 4})[3:5]
    ('day', 'March 4, 2019')
    """
    month = _MONTHS[fields["month"] - 1] if "month" in fields else ""
    day = f"{month} {fields['day']}{',' * ('year' in fields)}" if "day" in fields else month
    finest = next(field for field in ("day", "month", "year") if field in fields)
    return Unit(place, role, entity, finest, f"{day} {fields.get('year', '')}".strip())


def _date_fields(node: Node) -> dict[str, int]:
    """Empty unless they make one date."""
    given = [(role[1:], value) for role, value in node[1] if role in (":year", ":month", ":day")]
    fields = {field: int(value) for field, value in given if isinstance(value, str) and re.fullmatch(r"\d{1,4}", value)}
    is_date = 0 < fields.get("month", "day" not in fields) <= 12 and len(fields) == len(given) and not name_of(node)
    return fields if concept_of(node) == "date-entity" and is_date else {}


def units_of(source: Source) -> Unit:
    top = parse(source.content)
    nodes, places = {node[0]: node for node in nodes_of(top)}, iter(range(10**9))

    def head(role: str, node: Node) -> Unit:
        if fields := _date_fields(node):
            return date_unit(next(places), role, node[0], fields)
        value = source.entities[node[0]] if name_of(node) and node[0] in source.entities else ""
        return Unit(
            next(places), role, node[0] if node[0] in source.entities else None, concept_words(concept_of(node)), value
        )

    def unit(role: str, node: Node) -> Unit:
        own, children = head(role, node), []
        name = next((n for n, (r, t) in enumerate(node[1]) if r == ":name" and isinstance(t, tuple) and own.value), 0)
        for number, (inner, target) in enumerate(node[1]):
            if number in (0, name) or inner[1:] in _date_fields(node) or (inner, target) == (":polarity", "-"):
                continue
            if isinstance(target, tuple):
                children.append(unit(inner[1:], target))
            elif target in nodes:
                children.append(head(inner[1:], nodes[target])._replace(is_repeat=True))
            elif inner in (":mode", ":polite", ":polarity"):
                children.append(Unit(next(places), inner[1:], None, "please" if target == "+" else target))
            else:
                entity = constant_id(node[0], number)
                value = _spoken(concept_of(node), inner[1:], target)
                children.append(Unit(next(places), inner[1:], entity if entity in source.entities else None, "", value))
        return own._replace(is_negated=(":polarity", "-") in node[1], children=tuple(children))

    return unit("", top)

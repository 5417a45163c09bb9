"""Collects facts into a source, for formats in which two things with one name can be told apart."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

from nlgtui.core.source import Fact, Source


class Thing(NamedTuple):
    """An end of a fact. Equal things are one entity."""

    id: str
    name: str
    truth: bool | None = None
    """Set for a yes/no value."""
    scope: Hashable = None
    """Keeps apart things that are spelt alike, such as a value and a node."""


def build_source(
    source_id: str, facts: Iterable[tuple[Thing, str, Thing]], references: Iterable[str] = (), line: int | None = None
) -> Source:
    ids: dict[Thing, str] = {}
    entities: dict[str, str] = {}

    def entity(thing: Thing) -> str:
        if thing not in ids:
            unique, number = thing.id, 1
            while unique in entities:
                number += 1
                unique = f"{thing.id} ({number})"
            ids[thing], entities[unique] = unique, " ".join(thing.name.split()) or "“”"
        return ids[thing]

    said = tuple(dict.fromkeys(Fact(entity(subject), relation, entity(value)) for subject, relation, value in facts))
    flags = {unique: thing.truth for thing, unique in ids.items() if thing.truth is not None}
    return Source(source_id, entities, said, flags, references=tuple(references), line=line)

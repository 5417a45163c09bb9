"""How to refer to an entity again: by a pronoun or a short name where that is safe, else by its name."""

import re
from collections.abc import Iterable

from nlgtui.core.source import Source
from nlgtui.core.words import relation_words
from nlgtui.wording.english import words

_OF_PEOPLE = frozenset(
    """birth born death died spouse occupation nationality citizenship alma gender sex profession
    children father mother married salary age job employer""".split()
)
_OF_PEOPLE_OR_GROUPS = frozenset(
    """associated instrument background active club draft college party office award awards residence
    religion mission battle battles rank doctoral notable significant youth knows""".split()
)
_OF_THINGS = frozenset(
    """price material director manufacturer developer publisher inception founded founder founding population
    headquarters branch supplier capital license ingredient architect owner operator opening release runtime""".split()
)
_OF_PLACES = frozenset("city country county state population area location place elevation part region".split())
_PRONOUNS = {
    **dict.fromkeys(("male", "man", "m"), ("he", "him", "his")),
    **dict.fromkeys(("female", "woman", "f"), ("she", "her", "her")),
}
IT = ("it", "it", "its")

Pronouns = tuple[str, str, str]
"""Subject, object and possessive."""


class Referents:
    """Gender comes from the data or not at all: a name says nothing about it."""

    def __init__(self, source: Source) -> None:
        self._names = source.entities
        self._subjects = {fact.subject for fact in source.facts}
        self._people: set[str] = set()
        self._things: set[str] = set()
        self._perhaps_people: set[str] = set()
        self._places: set[str] = set()
        self._pronouns: dict[str, Pronouns] = {}
        for subject, relation, value in source.facts:
            relation = relation_words(relation).lower()
            said = source.entities[value].lower()
            if _OF_PEOPLE.intersection(words(relation)) or said in ("person", "human"):
                self._people.add(subject)
            if _OF_PEOPLE_OR_GROUPS.intersection(words(relation)):
                self._perhaps_people.add(subject)
            if _OF_THINGS.intersection(words(relation)[-1:]):
                self._things.add(subject)
            if _OF_PLACES.intersection(words(relation)):
                self._places |= {subject, value}
            if relation in ("gender", "sex", "sex or gender") and said in _PRONOUNS:
                self._pronouns[subject] = _PRONOUNS[said]

    def is_person(self, entity: str) -> bool:
        return entity in self._people

    def takes_pronoun(self, entity: str) -> bool:
        return entity in self._pronouns or not self.is_person(entity)

    def is_only_subject(self, entity: str, among: Iterable[str]) -> bool:
        """If so, "the birthplace" can only be this entity's."""
        return self._subjects.intersection(among) == {entity}

    def pronouns(self, entity: str, seems_personal: bool) -> Pronouns | None:
        if entity in self._pronouns and seems_personal:
            return self._pronouns[entity]
        if self.is_person(entity) or (entity in self._perhaps_people and entity not in self._things):
            return None
        return None if seems_personal and entity not in self._things else IT

    def short_name(self, entity: str, seems_personal: bool) -> str | None:
        """A person's surname, or a town without its state, if no other name here holds it."""
        name = self._names[entity]
        is_person = self.is_person(entity) or (seems_personal and entity in self._perhaps_people - self._things)
        town = re.fullmatch(r"([^\W\d]+(?: [^\W\d]+)?), [^\W\d]+(?: [^\W\d]+)?", name)
        person = re.fullmatch(r"[^\W\d]{4,}(?: [^\W\d]\.| [^\W\d]{4,})? ([^\W\d]{3,})", name)
        found = person if is_person else town if entity in self._places else None
        if not (found and name.istitle()):
            return None
        short = f" {' '.join(words(found[1]))} "
        return found[1] if sum(short in f" {' '.join(words(other))} " for other in self._names.values()) == 1 else None

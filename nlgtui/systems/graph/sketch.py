"""All that the planner knows of a graph: its shape, its relations' words, and what kind of value each fact has."""

import re
from dataclasses import dataclass
from functools import cached_property

from nlgtui.core.source import Source
from nlgtui.core.words import relation_words
from nlgtui.systems.graph.topic import nearest_first
from nlgtui.systems.graph.walks import Shape, shape_of

_KINDS = re.compile(r"(?P<date>(?:[A-Z][a-z]+ (?:\d+, )?)?(?:1[4-9]|20)\d\d$)|(?P<number>\W?\d[\d.,]*(?: ?[a-z]|$))|")


@dataclass(frozen=True)
class Sketch:
    shape: Shape
    relations: tuple[str, ...]
    kinds: tuple[str, ...]

    @cached_property
    def topic(self) -> int:
        return next(iter(nearest_first(self.shape)))

    @cached_property
    def _subjects(self) -> set[int]:
        return {subject for subject, _ in self.shape}

    def standing(self, fact: int) -> str:
        """Whether the fact is the topic's own, and whether more is said of its value."""
        subject, value = self.shape[fact]
        if len(self.shape) == 1:
            return "only"
        return ("own" if subject == self.topic else "far") + ("+" if value in self._subjects else "")

    def bond(self, one: int, other: int) -> str:
        """How two facts stand to each other."""
        (a, b), (c, d) = self.shape[one], self.shape[other]
        touch = "beside" if a == c else "above" if b == c else "below" if a == d else "meets" if b == d else "off"
        is_akin = any(word in self.relations[other].split() for word in self.relations[one].split() if len(word) > 2)
        return f"{touch} {self.standing(one)} {self.standing(other)}{' akin' * is_akin}"


def sketch_of(source: Source) -> Sketch:
    def kind(value: str) -> str:
        found = _KINDS.match(source.entities[value])
        return (found and found.lastgroup) or "name"

    relations = tuple(relation_words(fact.relation) for fact in source.facts)
    return Sketch(shape_of(source), relations, tuple(kind(fact.object) for fact in source.facts))

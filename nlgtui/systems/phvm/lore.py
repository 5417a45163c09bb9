"""What a PHVM model knows besides its weights, and a source as the items that it is to say."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from nlgtui.core.folders import read_table, write_table
from nlgtui.core.source import Source
from nlgtui.core.words import UNNAMED, is_unspaced, relation_words
from nlgtui.systems.phvm.ingredients import Phrase, is_ingredient, keys_of, names_of

SUBJECT = -1
"""Stands in a plan where a fact's place would, for the row's name."""
_FILE = "lore.json.gz"


class Item(NamedTuple):
    attribute: str
    """Empty for the row's name."""
    names: Sequence[str]
    """The one to say, then others that a text may use."""
    entity: str
    facts: tuple[int, ...]
    """Its own fact, then those whose value is said along with it."""
    truth: bool | None = None
    """Set for a yes/no value, whose name is its attribute."""


def attribute_of(relation: str) -> str:
    words = relation_words(relation).lower()
    return "ingredient" if is_ingredient(words) else words


@dataclass
class Lore:
    attributes: list[str] = field(default_factory=list)
    usage: dict[str, float] = field(default_factory=dict)
    """Of the stretches of ingredient lines."""
    values: list[str] = field(default_factory=list)
    """A text may hold these only if its source does."""
    says_name: bool = True
    most: int = 1
    """How often a text may say a value."""
    is_varied: bool = False
    """Whether the texts differ so much that even the best plan's words are sampled."""

    @classmethod
    def load(cls, folder: Path) -> "Lore":
        return read_table(folder / _FILE, cls)

    def save(self, folder: Path) -> None:
        write_table(folder / _FILE, **asdict(self))

    @cached_property
    def phrases(self) -> dict[Phrase, str]:
        return {keys_of(value): value for value in self.values}

    def foreign(self, source: Source) -> set[Phrase]:
        """The known values that the source does not hold."""
        given = [*source.entities.values(), *(attribute_of(fact.relation) for fact in source.facts)]
        return self.phrases.keys() - stretches_of(map(keys_of, given))

    def most_for(self, item: Item) -> int:
        return self.most if item.attribute else 3 * self.says_name

    def items(self, source: Source) -> list[Item]:
        """In a fixed order of attributes. Values that one name says are one item."""
        subject = source.facts[0].subject
        name = source.entities[subject]
        found = [Item("", [name], subject, (SUBJECT,))] * (name != UNNAMED)
        for place, (_, relation, value) in enumerate(source.facts):
            attribute, name = attribute_of(relation), source.entities[value]
            if value in source.flags:
                names = [attribute.removeprefix("is ").removeprefix("has ").strip("?")]
            else:
                names = names_of(name, self.usage) if is_ingredient(attribute) else [name]
            found.append(Item(attribute, names, value, (place,), source.flags.get(value)))
        kept: list[Item] = []
        for item in sorted((_told_apart(item, found) for item in found), key=lambda item: -len(item.names[0])):
            if (host := next((place for place, other in enumerate(kept) if _says(other, item)), None)) is None:
                kept.append(item)
            else:
                kept[host] = kept[host]._replace(facts=kept[host].facts + item.facts)
        order = {attribute: place for place, attribute in enumerate(["", *self.attributes])}
        return sorted(kept, key=lambda item: (order.get(item.attribute, len(order)), item.facts))


def stretches_of(phrases: Iterable[Phrase], longest: int = 8) -> set[Phrase]:
    return {keys[n : n + size] for keys in phrases for n in range(len(keys)) for size in range(1, longest + 1)}


def _told_apart(item: Item, items: Sequence[Item]) -> Item:
    """Beside brown sugar, white sugar is not just "sugar"."""
    whole = max(item.names, key=len)
    rivals = (o for o in items if o.attribute == item.attribute and o.names[0].endswith(item.names[0]))
    if len(item.names) > 1 and any(whole not in rival.names for rival in rivals):
        return item._replace(names=[whole, *item.names])
    return item


def _says(item: Item, other: Item) -> bool:
    """A Chinese value needs no word for its attribute, so 连衣裙 says 裙 too. "High" may be a price or a rating."""
    if not item.attribute or not other.attribute or item.truth is not None or other.truth is not None:
        return False
    if is_unspaced(other.names[0]):
        return other.names[0] in item.names[0]
    return (item.attribute, item.names[0]) == (other.attribute, other.names[0])

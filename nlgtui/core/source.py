"""What a text is made from: one graph, table row or other input."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from nlgtui.core.realization import Realization


class Fact(NamedTuple):
    """Subject and object are entity ids; the relation is spelt as in the file."""

    subject: str
    relation: str
    object: str


class Pick(NamedTuple):
    """A plan that someone chose to keep, with the text it had then."""

    structure: object
    rank: int | None = None
    realization: Realization | None = None
    note: str = ""


GoldPlan = tuple[tuple[str, tuple[int, ...]], ...]
"""For each sentence, the entity it starts from and its facts' places, in order."""


@dataclass(frozen=True)
class Source:
    """One input. It says what is meant; a plan says in which order."""

    id: str
    entities: Mapping[str, str]
    """Entity id -> its name as a text says it."""
    facts: tuple[Fact, ...] = ()
    flags: Mapping[str, bool] = field(default_factory=dict)
    """The entities that are yes/no values. They set a fact's polarity and are never named."""
    wordings: Mapping[str, str] = field(default_factory=dict)
    """Relation -> the user's own wording of it."""
    references: tuple[str, ...] = ()
    """Texts that people wrote for this input. Training and evaluation read them; generation never."""
    gold_plans: tuple[GoldPlan, ...] = ()
    """The plans that those texts follow, where the corpus gives them."""
    annotation: str = ""
    """How the first reference maps onto `content`, where the corpus gives that. Only training reads it."""
    picks: tuple[Pick, ...] = ()
    """The plans that an exported file holds for this source."""
    system: str = "graph"
    """The system that takes this source unless the user names another."""
    content: str = ""
    """The input in its own notation, for systems whose input is not a list of facts."""
    file: str = ""
    line: int | None = None

    def key(self, structure: object = None) -> str:
        """A hash of what the source says and, if given, of a plan. Names, place and model play no part."""
        return digest([self.facts, sorted(self.flags.items()), self.content, structure])


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]

"""Keeps a search to the tree: each sentence says its own facts once, with its own connective."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from nlgtui.neural.search import Only
from nlgtui.neural.t5 import END
from nlgtui.neural.words import Words
from nlgtui.readers.content_plans import CONNECTIVES, OTHERS, THIS, ContentPlan, leaves, relations
from nlgtui.systems.rst.codec import OTHER_TYPE, TYPE, slots_of

_BEFORE_TYPE = ("a", "another", "are", "some")


class Duties(NamedTuple):
    """Of one sentence; in FACT, of the whole text."""

    due: set[str]
    most: Counter[str]
    waits: dict[str, str]
    """A token, and another that must come before it."""
    opening: str | None
    says_type: bool


def duties_of(plan: ContentPlan) -> Duties:
    trees = plan.trees
    slots, facts = slots_of(plan), [plan.facts[place] for tree in trees for place in leaves(tree)]
    own = {(fact.relation, fact.object) for fact in facts if fact.subject == THIS}
    theirs = [fact for fact in facts if fact.subject in OTHERS]
    inner = [name for tree in trees for name, _ in relations(tree) if name in CONNECTIVES]
    if not plan.is_rst and theirs:
        inner = list({"similarity" if fact[1:] in own else "contrast" for fact in theirs})
    said = [fact for fact in facts if fact not in theirs or fact[1:] not in own or "similarity" not in inner]
    most = Counter([*(slots[fact.object] for fact in said), *(CONNECTIVES[name] for name in inner)])
    most[OTHER_TYPE] = max(len(inner), bool(theirs))
    due = set(+most)
    objects = {fact.object for fact in facts if plan.is_rst}
    most.update(slots[subject] for subject in {fact.subject for fact in facts} - objects - {THIS, *OTHERS})
    most[TYPE] = len(facts) + 1
    waits = {
        slots[value]: slots[fact.object]
        for fact in theirs
        for relation, value in own
        if relation == fact.relation and slots[fact.object].endswith(" other>")
    }
    opening = CONNECTIVES.get(trees[0][0]) if plan.is_rst and not isinstance(trees[0], int) else None
    return Duties(due, most, waits, opening, any(fact.relation == "type" for fact in facts))


def context_of(words: Sequence[str]) -> str:
    """The last two words of a sentence so far, with all slots alike but the types."""
    last = [".", ".", *words][-2:]
    last[0] = "." if last[1] == "." else last[0]
    return " ".join("<>" if word.startswith("<") and word not in (TYPE, OTHER_TYPE) else word for word in last)


class Phrasing:
    """The words that have followed each context. A machine wrote the corpus, so no others are ever right."""

    def __init__(self, words: Words, sequels: Mapping[str, Sequence[str]]) -> None:
        self.words, self._sequels = words, sequels
        self.everything = set(words.encode({word for found in sequels.values() for word in found}))
        self.after = cache(self._after)

    def _after(self, last: tuple[int, ...]) -> list[int]:
        return self.words.encode(self._sequels.get(context_of(self.words.decode(last)), ()))


class TreeGuard:
    """For one sentence of an RST plan, or a whole FACT plan."""

    def __init__(self, plan: ContentPlan, phrasing: Phrasing) -> None:
        words, (due, most, waits, opening, self._says_type) = phrasing.words, duties_of(plan)
        self._phrasing, self._is_sentence, self._stop = phrasing, plan.is_rst, words.ids["."]
        counted = (token for token in (*slots_of(plan).values(), *CONNECTIVES.values()) if token in words.ids)
        self._limits = {words.ids[token]: most[token] for token in counted}
        self._waits = dict(zip(words.encode(waits), words.encode(waits.values()), strict=True))
        self._type, self._before_type = words.ids.get(TYPE, END), set(words.encode(_BEFORE_TYPE))
        self._due, self._opening = set(words.encode(due)), words.encode([opening] if opening else [])

    def __call__(self, written: Sequence[int]) -> Only:
        if self._opening and not written:
            return Only(self._opening)
        owes_type = self._says_type and not any(
            b == self._type and a in self._before_type for a, b in pairwise(written)
        )
        is_done = self._due.issubset(written) and not owes_type
        if is_done and self._stop in written[-1:]:
            return Only([END])
        early = {self._stop} if self._is_sentence and not is_done else set()
        early |= {self._type} if not owes_type and self._before_type.intersection(written[-1:]) else set()
        return Only(
            token
            for token in self._phrasing.after(tuple(written[-2:]))
            if token not in early
            and (token not in self._limits or written.count(token) < self._limits[token])
            and (token not in self._waits or self._waits[token] in written)
        )

"""Sentences that need no model: the user's own, and the plain form that a fact gets when all else fails."""

import re

from nlgtui.wording.english import PREPOSITIONS
from nlgtui.wording.frames import Link, Slot, Template

_PLACEHOLDER = re.compile(r"\s*\{(subject|object)\}")


def has_own_sentence(link: Link) -> bool:
    return link.verbatim and bool(_PLACEHOLDER.search(link.relation))


def _pattern(link: Link) -> list[str]:
    """Prose alternating with `subject` and `object`."""
    relation = link.relation
    if has_own_sentence(link):
        yes, _, no = relation.partition("|")
        sentence = (yes if link.holds else no or f"It is not the case that {yes}").strip()
        return _PLACEHOLDER.split(f" {sentence}" if sentence.endswith((".", "!", "?")) else f" {sentence}.")
    first, _, rest = relation.partition(" ")
    if link.object is None:
        if first in ("is", "has") and rest:
            denial = {"is": "is not", "has": "does not have"}[first]
            return ["", "subject", f" {first if link.holds else denial} {rest}."]
        return [" For", "subject", f", the answer to “{relation}” is {'yes' if link.holds else 'no'}."]
    if relation.rpartition(" ")[2] in PREPOSITIONS | {"a", "is"} or (link.verbatim and first.endswith("s")):
        verb = relation if first.endswith("s") else f"is {relation}"
        return ["", "subject", f" {verb}", "object", "."]
    return [f" The {rest if first == 'has' and rest else relation} of", "subject", " is", "object", "."]


def literal(link: Link) -> Template:
    """
    >>> literal(Link(0, "flows into", 1))[1], literal(Link(0, "mouth", 1))[::2]
    (' flows into', (' The mouth of', ' is', '.'))
    """
    slots = {"subject": link.subject, "object": link.object}
    parts: list[str | Slot] = []
    for place, part in enumerate(_pattern(link)):
        if place % 2 == 0:
            parts.append(part)
        elif (slot := slots[part]) is not None:
            parts.append(Slot(slot))
    return tuple(part for part in parts if part)

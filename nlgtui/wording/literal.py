"""Sentences that need no model: the user's own, and the plain form that a fact gets when all else fails."""

import re

from nlgtui.wording.english import PARTICIPLES, PREPOSITIONS
from nlgtui.wording.frames import Link, Slot, Template

_PLACEHOLDER = re.compile(r"\s*\{(subject|object)\}")


def has_own_sentence(link: Link) -> bool:
    return link.verbatim and bool(_PLACEHOLDER.search(link.relation))


def _is_participle(word: str) -> bool:
    return word in PARTICIPLES or word == "found" or bool(re.search(r"\w[^e]ed$", word))


def _predicate(link: Link) -> str | None:
    """The words between subject and object, unless the relation is a noun."""
    first, *rest = link.relation.split() or [""]
    last = rest[-1] if rest else first
    if first in ("is", "was") and rest:
        return link.relation
    if last == "by" and rest and not any(map(_is_participle, (first, *rest))) and not first.endswith(("s", "n")):
        return f"has {link.relation}"
    if last == "of" and rest and not re.fullmatch(r"\w+s|part|capable", first) and not _is_participle(first):
        return f"is the {link.relation}"
    if last in PREPOSITIONS | {"a", "is"} or (link.verbatim and first.endswith("s")):
        return link.relation if first.endswith("s") else f"is {link.relation}"
    if not rest and _is_participle(first):
        return first
    if first == "has" and rest:
        return link.relation if PREPOSITIONS.intersection(rest) else f"has the {' '.join(rest)}"
    if _is_participle(first) and rest and rest[0] in PREPOSITIONS:
        return f"is {first} {rest[0]} the {' '.join(rest[1:]).removeprefix('the ')}"
    return None


def _pattern(link: Link) -> list[str]:
    """Prose alternating with `subject` and `object`."""
    relation = link.relation
    if has_own_sentence(link):
        yes, _, no = relation.partition("|")
        sentence = (yes if link.holds else no or f"It is not the case that {yes}").strip()
        return _PLACEHOLDER.split(f" {sentence}" if sentence.endswith((".", "!", "?")) else f" {sentence}.")
    (first, _, rest), last = relation.partition(" "), relation.rpartition(" ")[2]
    if link.object is None:
        if first in ("is", "has") and rest:
            denial = {"is": "is not", "has": "does not have"}[first]
            return ["", "subject", f" {first if link.holds else denial} {rest}."]
        return [" For", "subject", f", the answer to “{relation}” is {'yes' if link.holds else 'no'}."]
    if predicate := _predicate(link):
        return ["", "subject", f" {predicate}", "object", "."]
    return [f" The {relation} {'by' if rest and _is_participle(last) else 'of'}", "subject", " is", "object", "."]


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

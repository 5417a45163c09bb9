"""Signs that a sentence is not sound English. It comes as prose with `<0>`, `<1>`... for the slots."""

import re
from collections.abc import Container, Iterator

from nlgtui.wording.english import FUNCTION_WORDS, PARTICIPLES, PREPOSITIONS, content_stems, words
from nlgtui.wording.frames import Frame

_STUTTER = re.compile(r"\b([^\W\d]+) \1\b|\b(\w+ \w+) \2\b")
_SEAM = re.compile(r"<\d>/?\w|\)'s|^ This <")
_VERB = re.compile(
    rf"\b(?:is|was|are|were|has|have|had|can|does|includes?|comes?|plays?|began|took|\w+ed|{'|'.join(PARTICIPLES)})\b"
)
_LOOSE_CLAUSE = re.compile(r"(?:,| and) ((?:is|was|has) [^<,]+?)(?=,| and |\.$)")


def _is_verb_made_noun(relation: str, prose: str) -> bool:
    """As in "is the orbit of" for "orbits", and "has runs at night" for "runs at night"."""
    verb, *rest = relation.split() or [""]
    if not re.fullmatch(r"[a-z]+[^s]s", verb) or not set(rest[:1]) <= PREPOSITIONS - {"of"}:
        return False
    if rest and re.search(rf"\b(?:is|was|has) {verb} ", prose):
        return True
    return bool(re.search(rf"\b(?:is|was) (?:the|an?) {verb[:-1]} (?:of|{rest[0] if rest else 'of'}) ", prose))


def garbles(frame: Frame, prose: str, known: Container[str]) -> Iterator[str]:
    relations = [link.relation for link in frame.links]
    rare = [relation for relation in relations if relation not in known]
    is_repeated = any(prose.count(f" {r} ") > sum(r in relation for relation in relations) for r in rare)
    if is_repeated or _STUTTER.search(prose):
        yield "words are repeated"
    if _SEAM.search(prose) or prose.count("(") != prose.count(")") or any(_is_verb_made_noun(r, prose) for r in rare):
        yield "the grammar is broken"
    licensed = content_stems(" ".join(relations))
    if any(not content_stems(clause) & licensed for clause in _LOOSE_CLAUSE.findall(prose)):
        yield "a clause says no fact"

    said = words(re.sub(r"<\d>", "", prose))
    is_bare_list = len(frame.links) > 1 and FUNCTION_WORDS.issuperset(said)
    is_bare_relation = (len(rare) == len(relations) or all(link.object is None for link in frame.links)) and not any(
        w[-1] == "s" for w in said
    )
    if (is_bare_list or is_bare_relation or re.match(r" <\d>'s ", prose)) and not _VERB.search(prose):
        yield "the sentence has no verb"

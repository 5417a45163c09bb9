"""What the words around a fact's two ends say about it, as named clues for the reader to weigh.

Names are never a clue: only the wording may tell whether a fact is said. In a pattern, W stands for the fact's
whole relation, R for one of its words, and O for a word of another relation of the sentence.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from nlgtui.wording.english import FUNCTION_WORDS, PREPOSITIONS, content_stems, stem, words
from nlgtui.wording.frames import Link, Slot, Template

_TOKEN = re.compile(r"'s\b|[^\W_]+|[,;:()]")
_ENDING = re.compile(r"(?:ed|ing|[eo]rs?|ion|[^s]s)$")
_ALIKE = {"an": "a", "was": "is", "are": "is", "were": "is", "had": "has", "have": "has", "who": "which"}
_JOINS = ((",",), ("and",), (",", "and"), ("as", "well", "as"), ("and", "a"), (",", "a"))
_CLAUSE_OPENERS = frozenset({",", ";", "and", "which", "where", "whose", "but", "that"})

Words = tuple[str, ...]


class Layout(NamedTuple):
    slots: tuple[int, ...]
    gaps: tuple[Words, ...]
    """The words before each slot, and after the last."""


def layout_of(template: Template) -> Layout:
    slots, gaps = [], [""]
    for part in template:
        if isinstance(part, Slot):
            slots.append(part.number)
            gaps.append("")
        else:
            gaps[-1] += part.lower()
    plain = (_TOKEN.findall(re.sub(r"(?:^| )the$| also\b", "", gap)) for gap in gaps)
    return Layout(tuple(slots), tuple(tuple(_ALIKE.get(word, word) for word in gap) for gap in plain))


def _ending(word: str) -> str:
    found = _ENDING.search(word)
    return "" if not found else "s" if found[0][1:] == "s" else found[0].replace("or", "er")


@lru_cache(maxsize=4096)
def _shape(relation: str) -> str:
    """
    >>> _shape("is owned by"), _shape("former owner")
    ('is -ed by', '-er -er')
    """
    said = words(relation)
    return " ".join(word if word in FUNCTION_WORDS else f"-{_ending(word)}" for word in said[:1] + said[1:][-2:])


def _pattern(gap: Words, relation: str, others: set[str]) -> Words:
    spelt, own = words(relation), content_stems(relation)
    core = " ".join(_ALIKE.get(word, word) for word in spelt).removeprefix("is ").removeprefix("has ")
    gap = tuple(f" {' '.join(gap)} ".replace(f" {core} ", " W ").split())

    def sign(word: str) -> str:
        if word in FUNCTION_WORDS or word == "W":
            return word
        if stem(word) in own:
            return "R" if word in spelt else f"R-{_ending(word)}"
        return "O" if stem(word) in others else word

    return tuple(sign for sign, _ in groupby(map(sign, gap)))


def _first_clause(gap: Words) -> Words:
    stop = next((n for n, word in enumerate(gap) if word in _CLAUSE_OPENERS), len(gap))
    return gap[: min(stop, 6)]


def lead_in(link: Link, layout: Layout) -> set[tuple[str, str]]:
    """The stems of the clause that leads up to the fact's later end, each with its preposition if it has one.

    A bare "is" or "has" counts too, if it is all that says the fact.
    """
    at = max(map(layout.slots.index, (link.subject, link.object or 0)))
    gap = layout.gaps[at]
    clause = gap[max((n + 1 for n, word in enumerate(gap) if word in _CLAUSE_OPENERS), default=0) :]
    if clause in (("is",), ("has",)) and not content_stems(
        " ".join(layout.gaps[0] + _first_clause(layout.gaps[at + 1]))
    ):
        return {(clause[0], "")}
    return {
        (stem(word), following if following in PREPOSITIONS else "")
        for word, following in pairwise((*clause, ""))
        if word.isalpha() and word not in FUNCTION_WORDS
    }


def clues(link: Link, links: Sequence[Link], layout: Layout, is_known: bool) -> Iterator[str]:
    """For a fact with two ends. A known relation has clues of its own; any other is judged by its words."""
    slots, gaps = layout
    holder, value = sorted((link.subject, link.object or 0), key=slots.index)
    way = ">" if holder == link.subject else "<"
    at = head = slots.index(value)
    named = max(place for place in range(at) if slots[place] == holder)

    def kinship(slot: int) -> str:
        ties = [other for other in links if {other.subject, other.object} == {holder, slot}]
        is_twin = any((tie.relation, tie.subject == holder) == (link.relation, way == ">") for tie in ties)
        return "holder" if slot == holder else "twin" if is_twin else "sibling" if ties else "stranger"

    # A later value in a list is said by the words before the first.
    while gaps[head] in _JOINS and kinship(slots[head - 1]) == "twin":
        head -= 1
    others = content_stems(" ".join(other.relation for other in links if other.relation != link.relation))
    before, after, lead, trail = (
        _pattern(gap, link.relation, others) for gap in (gaps[head], gaps[at + 1], gaps[named], gaps[named + 1])
    )
    neighbour = kinship(slots[head - 1])
    near = [*gaps[head], *_first_clause(gaps[at + 1]), *gaps[named] * (neighbour == "holder")]
    stems, own = content_stems(" ".join(near)), content_stems(link.relation)
    anywhere = content_stems(" ".join(word for gap in gaps for word in gap))
    cover = "all" if own <= stems else "some" if own & stems else "far" if own & anywhere else "none"
    shape = _shape(link.relation)
    place = f"{neighbour} {'first' if holder == slots[0] else 'inner'}"
    is_named_next = slots[at + 1 : at + 2] == (holder,)

    def tail(gap: Words, size: int) -> str:
        return " ".join(("^", *gap)[-size:])

    def start(gap: Words, size: int) -> str:
        return " ".join((*gap, "$")[:size])

    yield f"c {cover} {is_known}"
    yield f"c {cover} {is_known} {min(len(own), 3)} {min(len(own - stems), 2)}"
    for size in (1, 2, 3, 4):
        yield f"b{way}{tail(before, size)}"
        yield f"a{way}{start(after, size)}"
        yield f"p {place} {start(before, size)}"
        if size > 1:
            yield f"s{way}{shape}|{tail(before, size)}"
    yield f"s{way}{shape}|{tail(before, 1)}|{start(after, 3)}"
    yield f"n{way}{is_named_next} {tail(before, 1)}|{start(after, 2)}"
    yield f"k {cover} {is_known} {tail(before, 2)}"
    if neighbour == "holder":
        yield f"l{way}{tail(lead, 2)}|{tail(before, 2)}"
        yield f"l{way}{shape}|{tail(lead, 3)}|{tail(before, 1)}"
    else:
        yield f"t {place} {start(trail, 2)}|{start(before, 1)}"
        yield f"u {place} {start(gaps[head - 1], 1)}|{start(before, 2)}"
        yield f"v {place} {tail(before, 1)}|{start(after, 1)} {is_named_next}"
    for word in sorted(stems - own):
        yield f"x {word} {cover == 'all'}"
        yield from (f"w {wanted} {word}" for wanted in sorted(own - stems))
    if is_known:
        yield f"r {link.relation}"
        yield from (f"r {link.relation} {word}" for word in sorted(stems))
        yield from (f"r{way}{link.relation} {tail(before, size)}" for size in (1, 2))
        yield f"r{way}{link.relation} {tail(before, 1)}|{start(after, 2)}"
        yield f"r{way}{link.relation} {tail(lead, 2) if neighbour == 'holder' else ''}|{tail(before, 1)}"

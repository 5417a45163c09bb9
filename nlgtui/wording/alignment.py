"""A source and a person's text for it -> (frame, template) pairs to train on.

No gold plan is needed: a fact belongs to the first sentence that names both its ends. A sentence
that holds anything the facts do not explain is left out, since the model would learn to invent it.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlgtui.core.source import Fact, GoldPlan, Source
from nlgtui.core.words import relation_words
from nlgtui.wording.english import FUNCTION_WORDS, GENDERED, NEGATIONS, UNITS, content_stems, stem, words
from nlgtui.wording.frames import MAX_SLOTS, Form, Frame, Link, Slot, Template
from nlgtui.wording.spotting import UNIT_PHRASE, Spot, spot_names

_SENTENCE_END = re.compile(r"[.!?]+\"?(?:\s+|$|(?=[A-Z][a-z]))")
_PRONOUN = re.compile(r"\b(?:he|she|his|her|him|it|its)\b", re.IGNORECASE)
_DESCRIPTION = re.compile(r"Th(?:e|is) ([a-z]+)(?='s| (?:is|was|has|had|can|serves|comes|contains|plays?)\b)")
_GUESSED_UNIT = re.compile(rf"^{UNIT_PHRASE}(?=[,.]| (?:and|above|which|with)\b)")
_KINDS = frozenset({"airport", "dish", "book", "building", "city", "team", "club", "game", "company", "university"})
_OPENERS = FUNCTION_WORDS | {"born", "known", "made", "built", "written", "found", "led", "near", "another", "part"}
_MAX_WORDS_PER_FACT = 9

Span = tuple[int, int]


class _Sentence(NamedTuple):
    facts: list[Fact]
    spots: list[Spot]
    span: Span
    topic: str | None


def _tidied(text: str) -> str:
    return " ".join(text.replace("’", "'").split())


def _sentences(source: Source, text: str) -> Iterator[_Sentence]:
    named = spot_names(text, {e: name for e, name in source.entities.items() if e not in source.flags})
    unsaid = list(source.facts)
    topic: str | None = None
    for start, end in _sentence_spans(text, named):
        spots = [spot for spot in named if start <= spot.start < end]
        spots = sorted(spots + _back_references(source, text, (start, end), spots, topic))
        places = {fact: place for fact in unsaid if (place := _place(source, fact, text, (start, end), spots))}
        unsaid = [fact for fact in unsaid if fact not in places]
        yield _Sentence(sorted(places, key=places.__getitem__), spots, (start, end), topic)
        topic = spots[0].entity if spots else None


def derived_plan(source: Source, text: str) -> GoldPlan:
    """The plan that a text follows, as far as it names the facts' ends.

    >>> derived_plan(Source("1", {"a": "Apollo 8", "n": "NASA"}, (Fact("a", "operator", "n"),)), "NASA ran Apollo 8.")
    (('n', (0,)),)
    """
    return tuple(
        (spots[0].entity, tuple(map(source.facts.index, facts)))
        for facts, spots, _, _ in _sentences(source, _tidied(text))
        if facts
    )


def align(source: Source, text: str) -> Iterator[tuple[Frame, Template]]:
    """
    >>> source = Source("1", {"a": "Apollo 8", "n": "NASA"}, (Fact("a", "operator", "n"),))
    >>> [(frame, template)] = align(source, "NASA ran Apollo 8.")
    >>> frame.names, template[1]
    (('NASA', 'Apollo 8'), ' ran')
    """
    text = _tidied(text)
    sentences = list(_sentences(source, text))
    unsaid = set(source.facts).difference(*(sentence.facts for sentence in sentences))
    spotted = {spot.entity for sentence in sentences for spot in sentence.spots}
    strays = [relation_words(fact.relation) for fact in unsaid]
    strays += [name for entity, name in source.entities.items() if entity not in spotted | source.flags.keys()]
    if any(fact.object in source.flags for fact in unsaid):
        return  # It may be said in other words, anywhere.
    for facts, spots, span, topic in sentences:
        if frame_and_slots := _frame(source, facts, spots, topic):
            frame, slots = frame_and_slots
            template = _without_guessed_units(frame, _template(text, span, spots, slots))
            if _is_explained(frame, template, content_stems(" ".join(strays))):
                yield frame, template


def _sentence_spans(text: str, spots: Sequence[Spot]) -> Iterator[Span]:
    start = 0
    for stop in _SENTENCE_END.finditer(text):
        if not any(spot.start <= stop.start() < spot.end for spot in spots):
            yield start, stop.end()
            start = stop.end()
    if start < len(text):
        yield start, len(text)


def _back_references(source: Source, text: str, span: Span, spots: Sequence[Spot], topic: str | None) -> list[Spot]:
    """Pronouns, and an opening such as "The airport", taken to mean the entity that leads the discourse."""
    found = []
    present = {spot.entity for spot in spots}
    if topic and topic not in present and (description := _DESCRIPTION.match(text, *span)):
        noun = description[1]
        is_relation = any(stem(noun) in content_stems(relation_words(fact.relation)) for fact in source.facts)
        if not is_relation and (noun in _KINDS or noun in words(source.entities[topic])):
            found.append(Spot(description.start(), description.end(), topic, Form.THING))
    for match in _PRONOUN.finditer(text, *span):
        if any(spot.start <= match.start() < spot.end for spot in spots):
            continue
        form = Form.PERSON if match[0].lower() in GENDERED else Form.THING
        earlier = sorted(spot for spot in [*spots, *found] if spot.start < match.start())
        if topic and topic not in present:
            found.append(Spot(match.start(), match.end(), topic, form))
        elif earlier and any(fact.subject == earlier[0].entity for fact in source.facts):
            found.append(Spot(match.start(), match.end(), earlier[0].entity, form))
    return found


def _place(source: Source, fact: Fact, text: str, span: Span, spots: Sequence[Spot]) -> Span | None:
    """Where in the sentence the fact's later and earlier ends first stand, if both do."""
    first = {spot.entity: spot.start for spot in reversed(spots)}
    if fact.object in source.flags:
        cues = content_stems(relation_words(fact.relation))
        found = {stem(m[0].lower()): m.start() for m in re.compile(r"[^\W_]+").finditer(text, *span)}
        if cues and cues <= found.keys():
            first[fact.object] = max(found[cue] for cue in cues)
    if fact.subject not in first or fact.object not in first:
        return None
    ends = first[fact.subject], first[fact.object]
    return max(ends), min(ends)


def _frame(
    source: Source, facts: Sequence[Fact], spots: Sequence[Spot], topic: str | None
) -> tuple[Frame, dict[str, int]] | None:
    """None unless the facts form one tree over exactly the entities named."""
    slots = {entity: number for number, entity in enumerate(dict.fromkeys(spot.entity for spot in spots))}
    edges = [{fact.subject, fact.object} for fact in facts if fact.object not in source.flags]
    if not facts or len(slots) > MAX_SLOTS or len(edges) != len(slots) - 1:
        return None
    reached = {spots[0].entity}
    for _ in edges:
        reached = reached.union(*(edge for edge in edges if edge & reached))
    if len(reached) != len(slots):
        return None
    links = tuple(
        Link(slots[subject], relation_words(relation), slots.get(value), source.flags.get(value, True))
        for subject, relation, value in facts
    )
    names = tuple(source.entities[entity] for entity in slots)
    return Frame(names, links, None if topic is None else slots.get(topic)), slots


def _template(text: str, span: Span, spots: Sequence[Spot], slots: dict[str, int]) -> Template:
    parts: list[str | Slot] = []
    position, owed = span[0], " "
    for spot in spots:
        parts += [(owed + text[position : spot.start]).replace('"', "").rstrip(), Slot(slots[spot.entity], spot.form)]
        position = spot.end
        owed = "'s" if text[spot.start : spot.end].lower() in ("his", "her", "its") else ""
    parts.append((owed + text[position : span[1]]).replace('"', "").rstrip(" .!") + ".")
    return tuple(re.sub(r" (?=[,.;']|$)", "", part) if isinstance(part, str) else part for part in parts if part)


def _without_guessed_units(frame: Frame, template: Template) -> Template:
    """Writers add "metres" to a bare number. The model must not, for it cannot know."""
    if any(UNITS.intersection(words(link.relation)) for link in frame.links):
        return template
    return tuple(filter(None, (_GUESSED_UNIT.sub("", part) if isinstance(part, str) else part for part in template)))


def _is_explained(frame: Frame, template: Template, stray_stems: set[str]) -> bool:
    prose = "".join(part if isinstance(part, str) else " _" for part in template)
    licensed = {stem(word) for link in frame.links for word in words(link.relation)}
    said = words(prose)
    unlicensed = [word for word in re.findall(r"[^\W_]+", prose) if stem(word.lower()) not in licensed]
    opener = prose.split()[0].rstrip(",")
    if unlicensed and unlicensed[0] == opener and (opener.lower() in _OPENERS or opener.endswith(("ed", "ing"))):
        del unlicensed[0]
    negated = not all(link.holds for link in frame.links)
    return not (
        len(said) > _MAX_WORDS_PER_FACT * len(frame.links) + 2
        or not said
        or re.search(r"[^\w\s,.;:'()/-]|[.]..|_ _ _|_\w|'_|' _|\w/ _", prose.replace("s' _", "s _"))
        or prose.count("(") != prose.count(")")
        or opener[0].islower()
        or any(not word.islower() or word in UNITS or word in GENDERED for word in unlicensed)
        or any(stem(word) in stray_stems and word not in FUNCTION_WORDS for word in unlicensed)
        or negated != any(word in NEGATIONS for word in unlicensed)
    )

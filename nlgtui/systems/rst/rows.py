"""Compared rows of a table: their tree, worked out from the values, and its text, in the realizer's words."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from nlgtui.core.realization import Mention, Realization
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint
from nlgtui.core.words import KIND_RELATIONS, relation_words
from nlgtui.readers.comparisons import connective_id
from nlgtui.readers.content_plans import CONNECTIVES, Tree, leaves
from nlgtui.wording.check import Finding
from nlgtui.wording.english import indefinite_article
from nlgtui.wording.filling import Narration
from nlgtui.wording.frames import Form, Frame, Link, Slot, Template
from nlgtui.wording.literal import has_own_sentence, literal
from nlgtui.wording.references import Referents

if TYPE_CHECKING:
    from nlgtui.wording.realizer import Realizer

_PER_SENTENCE, _WIDTH = 2, 6
_VERB = re.compile(r" (?:is|was|has|can|cannot|will|does|did|(?:\w+s|\w+ed)(?! (?:is|are|was|were|of)\b)|consists)\b")


def _joined(places: Sequence[int]) -> Tree:
    return places[0] if len(places) == 1 else ("joint", tuple(places))


def trees_of(source: Source) -> tuple[Tree, ...]:
    """What only this row has, what both have, then how they differ."""
    subject = source.facts[0].subject
    theirs = {fact[1:]: place for place, fact in enumerate(source.facts) if fact.subject != subject}
    own = {fact[1:]: place for place, fact in enumerate(source.facts) if fact.subject == subject}
    rivals = {pair[0]: place for pair, place in theirs.items() if pair not in own}
    alone = [pair for pair in own if pair not in theirs and pair[0] not in rivals]
    same = [pair for pair in own if pair in theirs]
    runs = [same[start : start + _PER_SENTENCE] for start in range(0, len(same), _PER_SENTENCE)]
    return (
        *(_joined([own[pair] for pair in run]) for _, run in groupby(alone, lambda pair: pair[0])),
        *(("similarity", (_joined([theirs[p] for p in run]), _joined([own[p] for p in run]))) for run in runs),
        *(("contrast", (rivals[pair[0]], place)) for pair, place in own.items() if pair[0] in rivals),
    )


class _Phrase(NamedTuple):
    """How a fact is said. Slot 0 is the row, and slot 1 the value."""

    template: Template
    findings: tuple[Finding, ...]
    predicate: Template | None
    """What follows the subject, if the sentence opens with it. "Like" needs that, and "the weight of A" does not."""


def _frame(source: Source, place: int) -> Frame:
    """Of the row itself, whichever row has the fact."""
    _, relation, value = source.facts[place]
    own, name = source.wordings.get(relation), source.entities[source.facts[0].subject]
    if value in source.flags:
        return Frame((name,), (Link(0, own or relation_words(relation), None, source.flags[value], bool(own)),))
    return Frame((name, source.entities[value]), (Link(0, own or relation_words(relation), 1, verbatim=bool(own)),))


def _after_subject(template: Template) -> Template | None:
    subject, *rest = template[template[0] == " The" :]
    if not (
        isinstance(subject, Slot) and subject.number == 0 and rest and isinstance(rest[0], str) and _VERB.match(rest[0])
    ):
        return None
    return (*rest[:-1], rest[-1].removesuffix(".")) if isinstance(rest[-1], str) else None


def _plain_predicate(frame: Frame) -> Template | None:
    link = frame.links[0]
    if (said := _after_subject(literal(link))) or has_own_sentence(link):
        return said
    if link.object is None:
        return (f" has {'yes' if link.holds else 'no'} for “{link.relation}”",)
    if link.relation in KIND_RELATIONS:
        return " is a", Slot(1)
    if re.search(r"\d", frame.names[1]):
        return f" has {indefinite_article(link.relation)} {link.relation} of", Slot(1)
    return " has", Slot(1), f" as its {link.relation}"


def _phrases(realizer: "Realizer", frames: Sequence[Frame], checkpoint: Checkpoint) -> dict[Frame, _Phrase]:
    """A sentence that does not open with its subject is searched for again, once for each relation."""
    found = {
        frame: _Phrase(wording.templates[0], wording.findings, _after_subject(wording.templates[0]))
        for frame, wording in zip(frames, realizer.say(frames, checkpoint), strict=True)
    }
    turned = {f.links[0]: f for f, phrase in reversed(found.items()) if not (phrase.predicate or f.links[0].verbatim)}
    others = {
        link: next(
            filter(None, (_after_subject(c.template) for c in candidates if not c.findings and c.clarity > 0)), None
        )
        for link, candidates in zip(
            turned, realizer.candidates(list(turned.values()), _WIDTH, 0, checkpoint), strict=True
        )
    }
    return {
        frame: phrase
        if phrase.predicate
        else phrase._replace(predicate=others.get(frame.links[0]) or _plain_predicate(frame))
        for frame, phrase in found.items()
    }


class _Sentence:
    """Slot 0 is the row, slot 1 the other row, and the rest are values."""

    def __init__(self, source: Source, phrases: Sequence[_Phrase], article: str) -> None:
        self._source, self._phrases, self._article = source, phrases, article
        self.entities = [source.facts[0].subject, source.facts[-1].subject]
        self.parts: list[str | Slot] = []
        self.flags: list[tuple[str, str]] = []
        self.findings: list[Finding] = []

    def write(self, *parts: str | Slot) -> None:
        for part in filter(None, parts):
            if isinstance(part, str) and self.parts and isinstance(self.parts[-1], str):
                self.parts[-1] += part
            else:
                self.parts.append(" The" if part == " the" and not self.parts else part)

    def name(self, row: int, form: Form = Form.NAME) -> None:
        self.write(self._article * (form is Form.NAME), Slot(row, form))

    def say(self, places: Sequence[int], template: Template) -> None:
        """Facts of one row and relation, with their values listed."""
        facts, first = [self._source.facts[place] for place in places], len(self.entities)
        for _, relation, value in facts:
            if value in self._source.flags:
                self.flags.append((self._source.wordings.get(relation) or relation_words(relation), value))
            else:
                self.entities.append(value)
        for part in template:
            if isinstance(part, str) or not part.number:
                self.write(part if isinstance(part, str) else Slot(self.entities.index(facts[0].subject), part.form))
                continue
            for number in range(first, len(self.entities)):
                self.write(
                    "" if number == first else " and" if number == len(self.entities) - 1 else ",",
                    Slot(number, part.form),
                )
        self.findings += self._phrases[places[0]].findings

    def compare(self, relation: str, own: Sequence[int], theirs: Sequence[int], may_say_it: bool) -> None:
        """A contrast says both values, in the same words. Of a yes/no value, one says the other."""
        facts, predicates = self._source.facts, [self._phrases[place].predicate for place in own]
        has_clause = relation == "contrast" and facts[own[0]].object not in self._source.flags
        self.write(f" {CONNECTIVES[relation].title()}")
        if may_say_it and not has_clause:
            self.write(" it")
        else:
            self.name(1)
        if not all(predicates):  # The user's own sentences stand as they are.
            self.write(":")
            for place in (*theirs[: relation == "contrast"], *own):
                self.say([place], self._phrases[place].template)
            return
        if has_clause:
            is_alike = facts[theirs[0]].object not in self._source.flags
            self.write(", which")
            self.say(theirs, (predicates[0] if is_alike else self._phrases[theirs[0]].predicate) or ())
        self.write(",")
        self.name(0)
        for number, (_, run) in enumerate(groupby(own, lambda place: facts[place].relation)):
            places = list(run)
            self.write(" and" * bool(number))
            self.say(places, self._phrases[places[0]].predicate or ())
        self.write(".")


def _narrated(source: Source, trees: Sequence[Tree], phrases: Sequence[_Phrase], nouns: Container[str]) -> Realization:
    narration, subject = Narration(source, nouns), source.facts[0].subject
    article = " the" * any(phrase.template[:2] == (" The", Slot(0)) for phrase in phrases)
    is_thing = Referents(source).pronouns(subject, False) is not None
    relations = [None if isinstance(tree, int) or tree[0] not in CONNECTIVES else tree[0] for tree in trees]
    for number, (tree, relation) in enumerate(zip(trees, relations, strict=True)):
        sentence, places = _Sentence(source, phrases, article), leaves(tree)
        own = [place for place in places if source.facts[place].subject == subject]
        if relation:
            sentence.compare(
                relation, own, [n for n in places if n not in own], is_thing and any(relations[number - 1 : number])
            )
        elif predicate := _after_subject(phrases[places[0]].template):
            goes_on = (
                number
                and own
                and not relations[number - 1]
                and source.facts[leaves(trees[number - 1])[0]].subject == subject
            )
            sentence.name(int(not own), Form.THING if goes_on and is_thing else Form.NAME)
            sentence.say(places, (*predicate, "."))
        else:
            link, template = _frame(source, places[0]).links[0], phrases[places[0]].template
            if len(places) > 1 and link.relation.endswith("s") and not link.verbatim:
                template = f" The {link.relation} of{article}", Slot(0), " are", Slot(1), "."
            sentence.say(places, template)
        narration.add([tuple(sentence.parts)], sentence.entities, sentence.flags, dict.fromkeys(sentence.findings))
    text = narration.finish()
    connectives = (
        Mention(connective_id(relation), start, start + len(CONNECTIVES[relation]))
        for relation, (start, _) in zip(relations, text.spans, strict=True)
        if relation
    )
    return replace(text, mentions=tuple(sorted((*text.mentions, *connectives), key=lambda mention: mention.start)))


def say_rows(
    realizer: "Realizer", jobs: Sequence[tuple[Source, Sequence[Tree]]], checkpoint: Checkpoint
) -> Iterator[Realization]:
    frames = [[_frame(source, place) for place in range(len(source.facts))] for source, _ in jobs]
    phrases = _phrases(realizer, list(dict.fromkeys(frame for own in frames for frame in own)), checkpoint)
    for (source, trees), own in zip(jobs, frames, strict=True):
        yield _narrated(source, trees, [phrases[frame] for frame in own], realizer.lexicon.common_nouns)

"""The text of two compared rows: its tree's connectives around the facts' phrases."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from nlgtui.core.realization import Mention, Realization
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint
from nlgtui.core.words import relation_words
from nlgtui.readers.comparisons import connective_id
from nlgtui.readers.content_plans import CONNECTIVES, Tree, leaves
from nlgtui.systems.rst.row_phrases import Phrase, after_subject, frame_of, phrases_of
from nlgtui.wording.check import Finding
from nlgtui.wording.filling import Narration
from nlgtui.wording.frames import Form, Slot, Template
from nlgtui.wording.references import Referents

if TYPE_CHECKING:
    from nlgtui.wording.realizer import Realizer


class _Sentence:
    """Slot 0 is the row, slot 1 the other row, and the rest are values."""

    def __init__(self, source: Source, phrases: Sequence[Phrase], article: str) -> None:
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


def _narrated(source: Source, trees: Sequence[Tree], phrases: Sequence[Phrase], nouns: Container[str]) -> Realization:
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
        elif predicate := after_subject(phrases[places[0]].template):
            goes_on = (
                number
                and own
                and not relations[number - 1]
                and source.facts[leaves(trees[number - 1])[0]].subject == subject
            )
            sentence.name(int(not own), Form.THING if goes_on and is_thing else Form.NAME)
            sentence.say(places, (*predicate, "."))
        else:
            link, template = frame_of(source, places[0]).links[0], phrases[places[0]].template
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
    frames = [[frame_of(source, place) for place in range(len(source.facts))] for source, _ in jobs]
    phrases = phrases_of(realizer, list(dict.fromkeys(frame for own in frames for frame in own)), checkpoint)
    for (source, trees), own in zip(jobs, frames, strict=True):
        yield _narrated(source, trees, [phrases[frame] for frame in own], realizer.lexicon.common_nouns)

"""Each fact of two compared rows in the realizer's words, as a predicate that can follow either row's name."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint
from nlgtui.core.words import KIND_RELATIONS, relation_words
from nlgtui.wording.check import Finding
from nlgtui.wording.english import indefinite_article
from nlgtui.wording.frames import Frame, Link, Slot, Template
from nlgtui.wording.literal import has_own_sentence, literal

if TYPE_CHECKING:
    from nlgtui.wording.realizer import Realizer

_WIDTH = 6
_VERB = re.compile(r" (?:is|was|has|can|cannot|will|does|did|(?:\w+s|\w+ed)(?! (?:is|are|was|were|of)\b)|consists)\b")


class Phrase(NamedTuple):
    """How a fact is said. Slot 0 is the row, and slot 1 the value."""

    template: Template
    findings: tuple[Finding, ...]
    predicate: Template | None
    """What follows the subject, if the sentence opens with it. "Like" needs that, and "the weight of A" does not."""


def frame_of(source: Source, place: int) -> Frame:
    """Of the row itself, whichever row has the fact."""
    _, relation, value = source.facts[place]
    own, name = source.wordings.get(relation), source.entities[source.facts[0].subject]
    if value in source.flags:
        return Frame((name,), (Link(0, own or relation_words(relation), None, source.flags[value], bool(own)),))
    return Frame((name, source.entities[value]), (Link(0, own or relation_words(relation), 1, verbatim=bool(own)),))


def after_subject(template: Template) -> Template | None:
    subject, *rest = template[template[0] == " The" :]
    if not (
        isinstance(subject, Slot) and subject.number == 0 and rest and isinstance(rest[0], str) and _VERB.match(rest[0])
    ):
        return None
    return (*rest[:-1], rest[-1].removesuffix(".")) if isinstance(rest[-1], str) else None


def _plain_predicate(frame: Frame) -> Template | None:
    link = frame.links[0]
    if (said := after_subject(literal(link))) or has_own_sentence(link):
        return said
    if link.object is None:
        return (f" has {'yes' if link.holds else 'no'} for “{link.relation}”",)
    if link.relation in KIND_RELATIONS:
        return " is a", Slot(1)
    if re.search(r"\d", frame.names[1]):
        return f" has {indefinite_article(link.relation)} {link.relation} of", Slot(1)
    return " has", Slot(1), f" as its {link.relation}"


def phrases_of(realizer: "Realizer", frames: Sequence[Frame], checkpoint: Checkpoint) -> dict[Frame, Phrase]:
    """A sentence that does not open with its subject is searched for again, once for each relation."""
    found = {
        frame: Phrase(wording.templates[0], wording.findings, after_subject(wording.templates[0]))
        for frame, wording in zip(frames, realizer.say(frames, checkpoint), strict=True)
    }
    turned = {f.links[0]: f for f, phrase in reversed(found.items()) if not (phrase.predicate or f.links[0].verbatim)}
    others = {
        link: next(
            filter(None, (after_subject(c.template) for c in candidates if not c.findings and c.clarity > 0)), None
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

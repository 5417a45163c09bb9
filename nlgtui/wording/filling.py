"""Templates -> a text. Names go in as they are, and each place where one goes is a mention."""

import re
from collections.abc import Container, Iterable, Sequence

from nlgtui.core.realization import Fault, Mention, Realization
from nlgtui.core.source import Source
from nlgtui.wording.check import Finding
from nlgtui.wording.english import FUNCTION_WORDS, PREPOSITIONS, content_stems, indefinite_article, stem
from nlgtui.wording.frames import Form, Slot, Template
from nlgtui.wording.references import Referents

_ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?)$")
_BEFORE_WORD = re.compile(r"(?<= )an?(?= (?!of\b|is\b|and\b)(\w+))")
_OTHER_SUBJECT = re.compile(r"^'s|\b(?:which|who|whose|where)\b")
_CLAUSE_START = re.compile(r"(?:^|[,;]|\b(?:and|but|where|while|when|which|that|as))$")


def _agreeing(article: re.Match[str]) -> str:
    return indefinite_article(article[1])


class Narration:
    """A text that grows by one planned sentence at a time."""

    def __init__(self, source: Source, common_nouns: Container[str]) -> None:
        self._source, self._common_nouns = source, common_nouns
        self._referents = Referents(source)
        self._text = ""
        self._mentions: list[Mention] = []
        self._faults: list[Fault] = []
        self._spans: list[tuple[int, int]] = []
        self._named: set[str] = set()
        self._bare: set[str] = set()
        self._topic: str | None = None
        self._loops: Container[int] = ()
        self._is_clause_about_first = False

    def add(
        self,
        templates: Iterable[Template],
        entities: Sequence[str],
        flags: Iterable[tuple[str, str]] = (),
        findings: Iterable[Finding] = (),
        loops: Container[int] = (),
    ) -> None:
        """`entities` holds each slot's entity, and `flags` each yes/no fact's relation words and value.

        `loops` are the slots that are the object of a fact about themselves.
        """
        self._loops = loops
        start = len(self._text) + bool(self._text)
        for template in templates:
            self._add_sentence(template, entities)
        for relation, value in flags:
            self._mention_flag(relation, value, start)
        self._spans.append((start, len(self._text)))
        self._faults += [Fault(*finding, start, len(self._text)) for finding in findings]

    def finish(self) -> Realization:
        mentions = sorted(self._mentions, key=lambda mention: mention.start)
        return Realization(self._text, tuple(mentions), tuple(self._faults), tuple(self._spans))

    def _mention_flag(self, relation: str, value: str, start: int) -> None:
        """A yes/no value is said where its relation is."""
        cues, taken = content_stems(relation), [mention for mention in self._mentions if mention.start >= start]
        found = [
            match.span()
            for match in re.compile(r"[^\W_]+").finditer(self._text, start)
            if stem(match[0].lower()) in cues and not any(m.start <= match.start() < m.end for m in taken)
        ][: len(cues)]
        if found:
            adjacent = found[-1][1] - found[0][0] <= len(relation) + 4
            clear = not any(found[0][0] < mention.start < found[-1][1] for mention in taken)
            self._mentions.append(Mention(value, found[0][0], found[-1 if adjacent and clear else 0][1]))

    def _add_sentence(self, template: Template, entities: Sequence[str]) -> None:
        offset = len(self._text) + bool(self._text)
        parts, sentence = [*template, ""], ""
        said: list[str] = []
        written = [part for part in template if isinstance(part, str)]
        # Then "A sang and [A] wrote" may drop its second subject. "A's song is B and [A] wrote" may not.
        self._is_clause_about_first = template[0] not in written and not any(map(_OTHER_SUBJECT.search, written))
        for place, part in enumerate(parts):
            if isinstance(part, str):
                sentence = (sentence + _BEFORE_WORD.sub(_agreeing, part)).lstrip()
                continue
            entity = entities[part.number]
            following = parts[place + 1] if isinstance(parts[place + 1], str) else ""
            assert isinstance(following, str)
            # Only prose may be trimmed, never the name before it.
            fixed = max(0, self._mentions[-1].end - offset) if said else 0
            prose, phrase, rest = self._refer(entity, part, sentence[fixed:], following, said)
            sentence = sentence[:fixed] + prose
            if following:
                parts[place + 1] = rest
            if phrase:
                sentence += "" if not sentence or (prose and prose[-1] in "(“-/") else " "
                self._mentions.append(Mention(entity, offset + len(sentence), offset + len(sentence) + len(phrase)))
                sentence += phrase
            said.append(entity)
            self._named.add(entity)
        self._topic = said[0] if said else None
        self._text += " " * bool(self._text) + sentence

    def _refer(self, entity: str, slot: Slot, prose: str, following: str, said: list[str]) -> tuple[str, str, str]:
        """The prose before the slot, the words for it, and the prose after it, with the seams mended."""
        opens = not said and not prose
        possessive = following.startswith("'s")
        leads = entity == said[0] if said else entity == self._topic
        if slot.form in (Form.THING, Form.PERSON) and leads and not _ARTICLE.search(prose):
            is_subject = opens or bool(prose and _CLAUSE_START.search(prose))
            if pronouns := self._referents.pronouns(entity, slot.form is Form.PERSON):
                word = pronouns[2 if possessive else 0 if is_subject else 1]
                return prose, word.capitalize() if opens else word, following[2 * possessive :]
            if said and not possessive and prose.endswith(" and") and self._is_clause_about_first:
                return prose, "", following
            is_own = self._referents.is_only_subject(entity, said)
            if possessive and is_own and prose.endswith((" and", ",", " has")):
                return f"{prose} the", "", following[2:]

        is_object = bool(re.search(r"\w$", prose)) and not _CLAUSE_START.search(prose) and not possessive
        if slot.number in self._loops and leads and said and is_object and self._referents.pronouns(entity, False):
            return _ARTICLE.sub("", prose).rstrip(), "itself", following

        name = self._source.entities[entity]
        if entity in self._bare and re.search(r"[a-z] \d+$", name):
            prose = re.sub(r"(?:^| )[Tt]he$", "", prose)  # Not "Apollo 8" and then "the Apollo 8".
        if not _ARTICLE.search(prose):
            self._bare.add(entity)
        if entity in self._named and not _ARTICLE.search(prose):
            name = self._referents.short_name(entity, slot.form is Form.PERSON) or name
        first_word = name.split()[0].lower() if name.strip() else ""
        if first_word in self._common_nouns and name[1:].islower():
            if opens:
                name = name[0].upper() + name[1:]
            elif slot.form is Form.COMMON_NOUN and not any(map(str.isdigit, name)):
                name = name[0].lower() + name[1:]
        return _mend_before(prose, name), name, _mend_after(name, following)


def _mend_before(prose: str, name: str) -> str:
    first_word = name.partition(" ")[0].lower()
    if article := _ARTICLE.search(prose):
        if first_word in ("the", "a", "an") and " " in name:
            return prose[: article.start()].rstrip()
        if article[0].lower() != "the":
            return prose[: article.start() + 1] + indefinite_article(name)[1:]
    stub, _, last_word = prose.rpartition(" ")
    return stub if last_word == first_word and last_word in PREPOSITIONS and name[0].islower() else prose


def _mend_after(name: str, following: str) -> str:
    """No "D.C..", and no "manual transmission transmission"."""
    if name.endswith((".", "!", "?")) and following.startswith("."):
        return following[1:]
    echo = re.match(r" ([^\W\d]+)(?=[,.]| (?:and|which|that|in|with|of)\b)", following)
    if echo and echo[1] not in FUNCTION_WORDS and echo[1].lower() == name.rpartition(" ")[2].lower():
        return following[echo.end() :]
    return following

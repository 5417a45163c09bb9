"""Frames and templates <-> the realizer's tokens.

in:  `<1> Apollo 8 | operator <0> NASA ;`, and a yes/no fact `<0> Mug | dishwasher safe = no ;`
out: `<0> operates <1>.`, with a mark before a slot that is a pronoun or a common noun
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

from nlgtui.neural.t5 import END
from nlgtui.neural.vocabulary import Vocabulary
from nlgtui.wording.frames import MAX_SLOTS, Form, Frame, Slot, Template

FORM_MARKS = {Form.COMMON_NOUN: "some", Form.THING: "it", Form.PERSON: "she"}
MARKS = (*(f"<{number}>" for number in range(MAX_SLOTS)), *FORM_MARKS.values(), "same")

_MAX_HINT_TOKENS = 7
_MAX_RELATION_TOKENS = 24


def hint(name: str) -> str:
    """What the model sees of a name. Digits say nothing about wording, so sentences that differ only in them are one.

    >>> hint("March 9, 1791"), hint("1,249.50 kg"), hint("1 year")
    ('March 25, 1990', '25 kg', '1 year')
    """

    def stand_in(number: re.Match[str]) -> str:
        return "1" if number[0] == "1" else "1990" if re.fullmatch(r"(?:1[4-9]|20)\d\d", number[0]) else "25"

    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name[:200]))
    return re.sub(r"\d+(?:[.,]\d+)*", stand_in, unaccented)


def plain_texts(frame: Frame, template: Template) -> Iterator[str]:
    """Everything that is tokenised for this pair."""
    yield from (f" {hint(name)}" for name in frame.names)
    yield from (f" {link.relation} | = yes no;" for link in frame.links)
    yield from (part for part in template if isinstance(part, str))


class Codec:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.slots = [vocabulary.mark(mark) for mark in MARKS[:MAX_SLOTS]]
        self.forms = {form: vocabulary.mark(mark) for form, mark in FORM_MARKS.items()}
        self._form_of = {token: form for form, token in self.forms.items()}
        self._topic = vocabulary.mark("same")
        self._tokens = lru_cache(maxsize=20_000)(vocabulary.encode)

    def _name(self, name: str) -> list[int]:
        tokens = self._tokens(f" {hint(name)}")
        if len(tokens) > _MAX_HINT_TOKENS and len(words := hint(name).split()) > 1:
            # The first word tells whether an article is due, and the last often what kind of thing this is.
            return self._tokens(f" {words[0]}")[: _MAX_HINT_TOKENS // 2] + self._tokens(f" {words[-1]}")[:4]
        return tokens[:_MAX_HINT_TOKENS]

    def encode_frame(self, frame: Frame, with_names: bool = True) -> tuple[int, ...]:
        tokens: list[int] = []
        introduced = set() if with_names else set(range(MAX_SLOTS))

        def add_slot(number: int) -> None:
            tokens.append(self.slots[number])
            if number not in introduced:
                introduced.add(number)
                tokens.extend([self._topic] * (number == frame.topic) + self._name(frame.names[number]))

        for link in frame.links:
            add_slot(link.subject)
            tokens += self._tokens(f" | {link.relation}")[:_MAX_RELATION_TOKENS]
            if link.object is None:
                tokens += self._tokens(" = yes" if link.holds else " = no")
            else:
                add_slot(link.object)
            tokens += self._tokens(";")
        return (*tokens[:-1], END)

    def encode_template(self, template: Template) -> tuple[int, ...]:
        tokens: list[int] = []
        for part in template:
            if isinstance(part, str):
                tokens += self._tokens(part)
            else:
                tokens += [self.forms[part.form]] if part.form else []
                tokens.append(self.slots[part.number])
        return (*tokens, END)

    def encode_backwards(self, frame: Frame, template: Template) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """The sentence as input and its links as output. With no names, only the wording can tell the relations."""
        bare = tuple(part if isinstance(part, str) else Slot(part.number) for part in template)
        return (self._topic, *self.encode_template(bare)), self.encode_frame(frame, with_names=False)

    def decode_template(self, tokens: Sequence[int]) -> Template:
        parts: list[str | Slot] = []
        form, prose = Form.NAME, ""
        for token in tokens:
            if token in self.slots:
                parts += [prose.rstrip(), Slot(self.slots.index(token), form)]
                form, prose = Form.NAME, ""
            else:
                form = self._form_of.get(token, Form.NAME)
                prose += self.vocabulary.spellings[token]
        # A possessive has one spelling, so that the check and the pronouns know it.
        return tuple(
            re.sub(r"^'(?= |$)", "'s", part) if isinstance(part, str) else part
            for part in (*parts, prose.rstrip())
            if part
        )

"""A text that is written word by word, with its mentions and sentences kept track of."""

import re

from nlgtui.core.realization import Fault, Mention, Realization
from nlgtui.core.words import is_unspaced
from nlgtui.wording.english import indefinite_article

_ARTICLE = re.compile(r"\b([Aa])n? $")
_THE = re.compile(r"\b[Tt]he $")


class Draft:
    """
    >>> draft = Draft()
    >>> draft.write(" it is a"); draft.name("inn", "x"); draft.write("."); draft.end_sentence()
    >>> draft.text, draft.finish().mentions
    ('It is an inn.', (Mention(entity='x', start=9, end=12),))
    """

    def __init__(self, capitals: bool = True) -> None:
        self.text, self._capitals = "", capitals
        self.faults: list[Fault] = []
        self._mentions: list[Mention] = []
        self._spans: list[tuple[int, int]] = []
        self._start = 0

    def write(self, words: str, entity: str | None = None, is_verbatim: bool = False) -> None:
        """A leading space parts the words from those before."""
        bare = words.lstrip()
        self.text += " " * bool(self.text and bare and bare != words and not self.text.endswith(" "))
        is_first = not self.text[self._start :].strip()
        if self._capitals and is_first and bare[:2].islower() and not is_verbatim:
            bare = bare[0].upper() + bare[1:]
        if entity is not None and bare:
            self._mentions.append(Mention(entity, len(self.text), len(self.text) + len(bare)))
        self.text += bare

    def name(self, name: str, entity: str | None, is_verbatim: bool = False) -> None:
        """Writes a value that the model saw as a slot, and mends the article before it."""
        before = self.text[-8:] + " "
        is_free = not self._mentions or self._mentions[-1].end < len(self.text)
        if is_free and name.lower().startswith("the ") and (found := _THE.search(before) or _ARTICLE.search(before)):
            self.text = self.text[: 1 - len(found[0])].rstrip()
        elif is_free and (found := _ARTICLE.search(before)):
            self.text = self.text[: 1 - len(found[0])] + found[1] + indefinite_article(name)[1:]
        is_glued = self.text.endswith(("(", "-", "/", "“")) or is_unspaced(self.text[-1:] + name[:1])
        self.write(" " * (not is_glued) + name, entity, is_verbatim)

    def add(self, sentence: Realization) -> None:
        self.write(f" {sentence.text}", is_verbatim=True)
        shift = len(self.text) - len(sentence.text)
        self._mentions += [Mention(entity, start + shift, end + shift) for entity, start, end in sentence.mentions]
        self.faults += [Fault(kind, detail, start + shift, end + shift) for kind, detail, start, end in sentence.faults]
        self.end_sentence()

    def flag(self, kind: str, detail: str) -> None:
        """A fault of the sentence so far."""
        self.faults.append(Fault(kind, detail, min(self._start, len(self.text)), len(self.text)))

    def end_sentence(self) -> None:
        sentence = self.text[self._start :]
        self._spans.append((len(self.text) - len(sentence.lstrip()), len(self.text)))
        self._start = len(self.text)

    def finish(self) -> Realization:
        if self.text[self._start :]:
            self.end_sentence()
        return Realization(self.text, tuple(self._mentions), tuple(self.faults), tuple(self._spans))

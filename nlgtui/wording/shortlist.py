"""What the realizer may write for a frame: its slots, the words it was trained on, and its relations' own."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from nlgtui.neural.search import Rules
from nlgtui.neural.vocabulary import UNKNOWN
from nlgtui.wording.codec import Codec
from nlgtui.wording.english import FUNCTION_WORDS, GENDERED, NEGATIONS, forms_of, words
from nlgtui.wording.frames import MAX_SLOTS, Frame

_OPENERS = FUNCTION_WORDS | {"born", "known", "made", "built", "written", "found", "located", "another"}
_SIGNS = (*",;:()-'/", "'s", "s", " (", " -", " ", "n't")


class Shortlist:
    def __init__(self, codec: Codec, trained: Iterable[str]) -> None:
        self._codec = codec
        spellings = enumerate(codec.vocabulary.spellings)
        self._banned = {UNKNOWN, *(n for n, text in spellings if text[:1] == " " and text[1:].lower() in GENDERED)}
        self._closing = codec.vocabulary.encode(".")
        known = " ".join({*trained, *FUNCTION_WORDS, *NEGATIONS, *map(str.title, _OPENERS)})
        self._common = sorted(self._tokens(f" {known}", *_SIGNS) | set(codec.forms.values()))
        self._own = lru_cache(maxsize=4096)(self._relation_tokens)

    def _tokens(self, *texts: str) -> set[int]:
        return {token for text in texts for token in self._codec.vocabulary.encode(text)} - self._banned

    def _relation_tokens(self, relation: str) -> set[int]:
        forms = " ".join(form for word in words(relation) for form in forms_of(word))
        return self._tokens(f" {relation} {relation.title()} {forms}", *words(relation)).difference(self._common)

    def rules(self, frames: Sequence[Frame]) -> Rules:
        """An entity is named at most once for each of its facts."""
        ends = [[{link.subject, link.object} for link in frame.links] for frame in frames]
        most = [[sum(slot in pair for pair in pairs) for slot in range(MAX_SLOTS)] for pairs in ends]
        own = [sorted({token for link in frame.links for token in self._own(link.relation)}) for frame in frames]
        longest = [len(self._codec.encode_frame(frame)) + 6 * len(frame.links) + 8 for frame in frames]
        return Rules(self._codec.slots, most, self._closing, self._common, own, longest)

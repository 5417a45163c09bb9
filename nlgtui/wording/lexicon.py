"""What the training sentences show about single words: how relations get said, and which nouns are common."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from nlgtui.core.errors import ModelError
from nlgtui.wording.english import KIND_NOUNS, NEGATIONS, UNITS, content_stems, stem, words
from nlgtui.wording.frames import Form, Frame, Slot, Template

_FILE = "lexicon.json"
_KNOWN_AFTER = 8
_CUE_SHARE, _SILENT_SHARE, _STAND_IN_SHARE = 0.02, 0.15, 0.4
_SHORTENED_SHARE = 0.15
_NO_CUES = {stem(word) for word in NEGATIONS | UNITS | KIND_NOUNS.keys()}
SILENT = ""
"""A cue that is always there: the relation is often said by "in", "is a" or a comma alone."""


class _Use(NamedTuple):
    near: set[str]
    """The stems around the slot that completes the fact."""
    sentence: set[str]


def _uses(frame: Frame, template: Template) -> Iterator[tuple[str, _Use]]:
    sentence = content_stems(" ".join(part for part in template if isinstance(part, str)))
    parts = ["", *template, ""]
    for link in frame.links:
        if link.object is None:
            continue
        later = max(link.subject, link.object)
        at = next(n for n, part in enumerate(parts) if isinstance(part, Slot) and part.number == later)
        before, after = (part if isinstance(part, str) else "" for part in (parts[at - 1], parts[at + 1]))
        near = f"{before} {re.split(r'[,;]| (?:and|which|who|where|is|was|has|does)', after)[0]}"
        if later == 1 and isinstance(template[0], str):
            near += template[0]
        others = content_stems(" ".join(other.relation for other in frame.links)) - content_stems(link.relation)
        if sum(other.relation == link.relation for other in frame.links) == 1:
            yield link.relation, _Use(content_stems(near) - others - _NO_CUES, sentence)


def _paraphrases(relation: str, uses: list[_Use]) -> dict[str, float]:
    """The fewest stems that cover the uses without the relation's own words, with the share that each adds.

    Words that merely keep the relation company, as "born" does "married", add nothing and are left out.
    """
    own = content_stems(relation)
    left, shares = [use for use in uses if not own <= use.sentence or not own], {}
    while counts := Counter(cue for use in left for cue in sorted(use.near)):
        [(cue, count)] = counts.most_common(1)
        if count < max(3, _CUE_SHARE * len(uses)):
            break
        # One word of several says the whole only where people often leave it at that.
        if cue not in own or count >= _SHORTENED_SHARE * len(uses):
            shares[cue] = count / len(uses)
        left = [use for use in left if cue not in use.sentence]
    return shares | {SILENT: len(left) / len(uses)}


class Lexicon:
    def __init__(
        self, cues: dict[str, list[str]], stand_ins: dict[str, list[str]], common_nouns: list[str], words: list[str]
    ) -> None:
        self.cues = cues
        """Relation -> stems, any one of which says it."""
        self.stand_ins = stand_ins
        """Stem -> stems that say it in any relation, as "born" does "birth"."""
        self.common_nouns = set(common_nouns)
        self.words = set(words)
        """Words known to be English. The model also makes some up."""

    @classmethod
    def learn(cls, pairs: Iterable[tuple[Frame, Template]], base: "Lexicon | None" = None) -> Self:
        uses: dict[str, list[_Use]] = defaultdict(list)
        lowered: set[str] = set()
        written: Counter[str] = Counter()
        for frame, template in pairs:
            for relation, use in _uses(frame, template):
                uses[relation].append(use)
            written.update(words(" ".join(part for part in template if isinstance(part, str))))
            slots = (part for part in template if isinstance(part, Slot) and part.form is Form.COMMON_NOUN)
            lowered.update(frame.names[slot.number].split()[0].lower() for slot in slots)

        relation_cues: dict[str, list[str]] = {}
        by_word: dict[str, list[dict[str, float]]] = defaultdict(list)
        for relation, found in uses.items():
            if len(found) >= _KNOWN_AFTER:
                shares = _paraphrases(relation, found)
                # A comma can stand for "city", but "nearest city" needs its first word.
                is_silent = shares.pop(SILENT) >= _SILENT_SHARE * len(content_stems(relation) or [1]) ** 2
                relation_cues[relation] = [SILENT] if is_silent else sorted(shares)
                for word in (own := content_stems(relation)):
                    by_word[word].append({cue: share for cue, share in shares.items() if cue not in own})
        stand_ins = {
            word: sorted(c for c in set().union(*rows) if sum(r.get(c, 0) for r in rows) >= _STAND_IN_SHARE * len(rows))
            for word, rows in by_word.items()
        }
        base = base or Lexicon({}, {}, [], [])
        return cls(
            base.cues | relation_cues,
            base.stand_ins | {word: others for word, others in stand_ins.items() if others},
            [*base.common_nouns, *filter(str.isalpha, lowered)],
            [*base.words, *(word for word, count in written.items() if count > 1 and word.isalpha())],
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls(**json.loads((folder / _FILE).read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError) as error:
            raise ModelError(f"cannot read {folder / _FILE}: {error}") from error

    def save(self, folder: Path) -> None:
        stored = {"cues": self.cues, "stand_ins": self.stand_ins, "common_nouns": sorted(self.common_nouns)}
        stored["words"] = sorted(self.words)
        (folder / _FILE).write_text(json.dumps(stored, separators=(",", ":"), sort_keys=True), encoding="utf-8")

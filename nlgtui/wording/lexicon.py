"""What the training sentences show about words: which are English, which nouns are common, how relations get said."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from nlgtui.core.folders import read_table, write_table
from nlgtui.wording.clues import clues, layout_of
from nlgtui.wording.composing import made_pairs
from nlgtui.wording.english import words
from nlgtui.wording.frames import Form, Frame, Pair, Slot, Template
from nlgtui.wording.reader import learn_weights, log_odds

_FILE = "lexicon.json.gz"
_KNOWN_AFTER = 8


class Lexicon:
    def __init__(
        self,
        known: Iterable[str] = (),
        common_nouns: Iterable[str] = (),
        words: Iterable[str] = (),
        weights: dict[str, int] | None = None,
    ) -> None:
        self.known = set(known)
        """Relations that were said often enough for their paraphrases to be trusted."""
        self.common_nouns = set(common_nouns)
        self.words = set(words)
        """Words known to be English. The model also makes some up."""
        self.weights = weights or {}
        """The reader's."""

    def odds(self, frame: Frame, template: Template) -> list[float]:
        """For each link, the log odds that the sentence says it. A yes/no fact is not the reader's to judge."""
        layout, links = layout_of(template), frame.links
        return [
            float("inf")
            if link.object is None or link.verbatim
            else log_odds(self.weights, clues(link, links[:n] + links[n + 1 :], layout, link.relation in self.known))
            for n, link in enumerate(links)
        ]

    @classmethod
    def learn(cls, pairs: Sequence[Pair], base: "Lexicon") -> Self:
        uses = Counter(link.relation for frame, _ in pairs for link in frame.links)
        known = base.known | {relation for relation, count in uses.items() if count >= _KNOWN_AFTER}
        lowered: set[str] = set()
        written: Counter[str] = Counter()
        for frame, template in pairs:
            written.update(words(" ".join(part for part in template if isinstance(part, str))))
            slots = (part for part in template if isinstance(part, Slot) and part.form is Form.COMMON_NOUN)
            lowered.update(frame.names[slot.number].split()[0].lower() for slot in slots)
        return cls(
            known,
            [*base.common_nouns, *filter(str.isalpha, lowered)],
            [*base.words, *(word for word, count in written.items() if count > 1 and word.isalpha())],
            learn_weights([*pairs, *made_pairs(pairs, random.Random(0))], known, base.weights),
        )

    @classmethod
    def load(cls, folder: Path) -> Self:
        return read_table(folder / _FILE, cls)

    def save(self, folder: Path) -> None:
        lists = {name: sorted(getattr(self, name)) for name in ("known", "common_nouns", "words")}
        write_table(folder / _FILE, weights=self.weights, **lists)

"""What the training sentences show about words: which are English, which nouns are common, how relations get said."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Self

from nlgtui.core.folders import read_table, write_table
from nlgtui.wording.clues import clues, layout_of, lead_in
from nlgtui.wording.composing import made_pairs
from nlgtui.wording.english import content_stems, words
from nlgtui.wording.frames import Form, Frame, Link, Pair, Slot, Template
from nlgtui.wording.reader import learn_weights, log_odds

_FILE = "lexicon.json.gz"
_KNOWN_AFTER, _USUAL_SHARE = 8, 0.01
_STRAY_ALONE = -1.0
_LIGHT = content_stems("known called named includes uses total value number date")


class Lexicon:
    def __init__(
        self,
        known: dict[str, list[str]] | None = None,
        common_nouns: Iterable[str] = (),
        words: Iterable[str] = (),
        weights: dict[str, int] | None = None,
    ) -> None:
        self.known = known or {}
        """Relations that were said often enough for their paraphrases to be trusted, with the stems that lead in."""
        self.common_nouns = set(common_nouns)
        self.words = set(words)
        """Words known to be English. The model also makes some up."""
        self.weights = weights or {}
        """The reader's."""

    def odds(self, frame: Frame, template: Template) -> list[float]:
        """For each link, the log odds that the sentence says it. A yes/no fact is not the reader's to judge."""
        layout, links = layout_of(template), frame.links
        licensed = content_stems(" ".join(link.relation for link in links)) | _LIGHT

        def judged(place: int, link: Link) -> float:
            found = clues(link, links[:place] + links[place + 1 :], layout, link.relation in self.known)
            odds = log_odds(self.weights, found)
            # The reader is content once it sees the relation, but "comes from the colour of" says more than that.
            usual = self.known.get(link.relation, ())
            is_stray = any(lead[0] not in licensed and " ".join(lead) not in usual for lead in lead_in(link, layout))
            # With no usage to go by and the literal form at hand, such a word is not worth the risk.
            ceiling = _STRAY_ALONE if len(links) == 1 and link.relation not in self.known else 0
            return min(odds, ceiling) if is_stray else odds

        return [math.inf if link.object is None or link.verbatim else judged(n, link) for n, link in enumerate(links)]

    @classmethod
    def learn(cls, pairs: Sequence[Pair], base: "Lexicon") -> Self:
        uses = Counter(link.relation for frame, _ in pairs for link in frame.links)
        leads = Counter(
            (link.relation, " ".join(lead))
            for frame, template in pairs
            for link in frame.links
            for lead in lead_in(link, layout_of(template))
        )
        known: dict[str, list[str]] = {relation: [] for relation, count in uses.items() if count >= _KNOWN_AFTER}
        known |= deepcopy(base.known)
        for (relation, word), count in sorted(leads.items()):
            if relation in known and count >= max(2, _USUAL_SHARE * uses[relation]) and word not in known[relation]:
                known[relation].append(word)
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
        lists = {"common_nouns": sorted(self.common_nouns), "words": sorted(self.words)}
        write_table(folder / _FILE, known=self.known, weights=self.weights, **lists)

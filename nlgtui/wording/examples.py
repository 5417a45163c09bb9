"""Sources with texts -> the sentences that the realizer is trained on."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from nlgtui.core.source import Source
from nlgtui.wording.alignment import align
from nlgtui.wording.check import check
from nlgtui.wording.clues import layout_of
from nlgtui.wording.composing import made_pairs
from nlgtui.wording.frames import Form, Frame, Pair, Slot, Template, prose_of
from nlgtui.wording.lexicon import Lexicon
from nlgtui.wording.polishing import lists_its_values, polish

_MOST_ALIKE = 16
"""Sentences kept for any one arrangement of relations. Corpora repeat their common ones thousands of times."""
_LEAST_ODDS = -0.5
_STRAY_COMMA = re.compile(
    r"(?:\bwhich|^ (?:The )?<0>), (?:is|was|has) |\b(?:by|of|in|is|was|(?:who|which) \w+), (?:the )?<"
)
_RAREST_SHARE = 0.002
"""A wording of a relation that is rarer than this is mostly a slip or a wrong alignment."""


def aligned_pairs(sources: Iterable[Source]) -> list[Pair]:
    return [pair for source in sources for text in source.references for pair in align(source, text)]


def is_exemplary(frame: Frame, template: Template, lexicon: Lexicon) -> bool:
    """Only what may be printed as it stands is taught. Within a sentence, "he" and "she" are rarely to be had."""
    slots = [part for part in template if isinstance(part, Slot)]
    return (
        all(slot.form is not Form.PERSON for slot in slots[1:])
        and min(lexicon.odds(frame, template)) > _LEAST_ODDS
        and not _STRAY_COMMA.search(prose_of(template))
        and not check(frame, template, lexicon)
        and polish(frame, template, lexicon) == template
        and lists_its_values(frame, template)
    )


def _phrases(pair: Pair) -> list[tuple[str, tuple[str, ...]]]:
    """Each relation with the last words before its later end."""
    slots, gaps = layout_of(pair[1])
    return [(link.relation, gaps[slots.index(max(link.subject, link.object or 0))][-4:]) for link in pair[0].links]


def training_pairs(aligned: Sequence[Pair], lexicon: Lexicon, seed: int) -> list[Pair]:
    rng = random.Random(seed)
    phrases = Counter(phrase for pair in aligned for phrase in _phrases(pair))
    uses = Counter(link.relation for frame, _ in aligned for link in frame.links)
    seen: Counter[object] = Counter()
    pairs = []
    for pair in rng.sample(aligned, len(aligned)):
        frame, template = pair
        is_odd = any(phrases[phrase] < _RAREST_SHARE * uses[phrase[0]] for phrase in _phrases(pair))
        if not is_odd and seen[frame.links, frame.topic] < _MOST_ALIKE and is_exemplary(frame, template, lexicon):
            seen[frame.links, frame.topic] += 1
            pairs.append(pair)
    return pairs + [pair for pair in made_pairs(pairs, rng) if is_exemplary(*pair, lexicon)]

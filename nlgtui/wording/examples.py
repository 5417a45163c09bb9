"""Sources with texts -> the sentences that the realizer is trained on."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence

from nlgtui.core.source import Source
from nlgtui.wording.alignment import align
from nlgtui.wording.check import check
from nlgtui.wording.composing import Composer
from nlgtui.wording.frames import Pair
from nlgtui.wording.lexicon import Lexicon
from nlgtui.wording.swapping import swap_relations

_MOST_ALIKE = 24
"""Sentences kept for any one arrangement of relations. Corpora repeat their common ones thousands of times."""
_SWAPPED_SHARE, _COMPOSED_SHARE = 0.1, 0.13


def aligned_pairs(sources: Iterable[Source]) -> list[Pair]:
    return [pair for source in sources for text in source.references for pair in align(source, text)]


def training_pairs(aligned: Sequence[Pair], lexicon: Lexicon, seed: int) -> list[Pair]:
    """Only sentences that pass the check are taught, since only those may be printed."""
    rng = random.Random(seed)
    seen: Counter[object] = Counter()
    pairs = []
    for frame, template in rng.sample(aligned, len(aligned)):
        if seen[frame.links, frame.topic] < _MOST_ALIKE and not check(frame, template, lexicon):
            seen[frame.links, frame.topic] += 1
            pairs.append((frame, template))
    composer = Composer(pairs, rng)
    composed = [composer.compose() for _ in range(int(len(pairs) * _COMPOSED_SHARE) * composer.is_ready)]
    made = [*swap_relations(pairs, int(len(pairs) * _SWAPPED_SHARE), rng), *composed]
    return pairs + [pair for pair in made if not check(*pair, lexicon)]

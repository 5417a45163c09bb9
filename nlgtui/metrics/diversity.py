"""How much texts differ from each other."""

import random
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

from sacrebleu.metrics.bleu import BLEU
from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a
from sacrebleu.tokenizers.tokenizer_zh import TokenizerZh

from nlgtui.core.words import is_unspaced

_MOST_OTHERS = 10

tokenised = Tokenizer13a()  # type: ignore[no-untyped-call]
_by_character = TokenizerZh()  # type: ignore[no-untyped-call]


def words_of(text: str) -> list[str]:
    """In lower case. A Chinese character counts as a word."""
    return str((_by_character if is_unspaced(text) else tokenised)(text.lower())).split()


def distinct(texts: Sequence[str], size: int = 4) -> float | None:
    """The percentage of the texts' n-grams that are distinct.

    >>> distinct(["a b c d", "A b c d e"])
    66.66666666666667
    """
    tokens = list(map(words_of, texts))
    grams = [tuple(row[start : start + size]) for row in tokens for start in range(len(row) - size + 1)]
    return 100 * len(set(grams)) / len(grams) if grams else None


def repeats(text: str, size: int = 4) -> bool:
    words = words_of(text)
    return len({tuple(words[start : start + size]) for start in range(len(words) - size + 1)}) < len(words) - size + 1


def self_bleu(by_source: Sequence[Sequence[str]]) -> float | None:
    """BLEU of each text against up to ten others: of its source if any source has several, else of the corpus."""
    spaced = [[" ".join(words_of(text)) for text in texts] for texts in by_source]
    groups = [texts for texts in spaced if len(texts) > 1] or [[text for texts in spaced for text in texts]]
    rng = random.Random(0)
    texts, others = [], []
    for group in groups:
        rng.shuffle(group)
        texts += group
        steps = range(1, min(len(group), _MOST_OTHERS + 1))
        others += [[group[(place + step) % len(group)] for step in steps] for place in range(len(group))]
    streams: Any = list(zip_longest(*others))
    return BLEU(tokenize="none", force=True).corpus_score(texts, streams).score if streams else None

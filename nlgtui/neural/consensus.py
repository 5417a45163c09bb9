"""Picks among wordings that are all right: the one that shares most with the others, as likely as they are."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence

from nlgtui.neural.search import Hypothesis


def grams(words: Sequence[Hashable]) -> list[list[tuple[Hashable, ...]]]:
    """Those of one to four words, by size."""
    return [[tuple(words[start : start + size]) for start in range(len(words) - size + 1)] for size in range(1, 5)]


def by_consensus(texts: Sequence[Hypothesis], cost: float) -> list[Hypothesis]:
    """An n-gram earns its chance of standing in the text, less the `cost`."""
    top = max((score * (len(tokens) + 1) for tokens, score in texts), default=0)
    weights = [math.exp(score * (len(tokens) + 1) - top) for tokens, score in texts]
    bags = [Counter(gram for size in grams(text.tokens) for gram in size) for text in texts]
    gains = [
        sum(weight * (bag & other).total() for weight, other in zip(weights, bags, strict=True)) / sum(weights)
        - cost * bag.total()
        for bag in bags
    ]
    return [text for _, text in sorted(zip(gains, texts, strict=True), key=lambda pair: -pair[0])]

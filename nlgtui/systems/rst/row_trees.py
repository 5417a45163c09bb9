"""The tree of two compared rows, worked out from their values."""

from collections.abc import Sequence
from itertools import groupby

from nlgtui.core.source import Source
from nlgtui.readers.content_plans import Tree

_PER_SENTENCE = 2


def _joined(places: Sequence[int]) -> Tree:
    return places[0] if len(places) == 1 else ("joint", tuple(places))


def trees_of(source: Source) -> tuple[Tree, ...]:
    """What only this row has, what both have, then how they differ."""
    subject = source.facts[0].subject
    theirs = {fact[1:]: place for place, fact in enumerate(source.facts) if fact.subject != subject}
    own = {fact[1:]: place for place, fact in enumerate(source.facts) if fact.subject == subject}
    rivals = {pair[0]: place for pair, place in theirs.items() if pair not in own}
    alone = [pair for pair in own if pair not in theirs and pair[0] not in rivals]
    same = [pair for pair in own if pair in theirs]
    runs = [same[start : start + _PER_SENTENCE] for start in range(0, len(same), _PER_SENTENCE)]
    return (
        *(_joined([own[pair] for pair in run]) for _, run in groupby(alone, lambda pair: pair[0])),
        *(("similarity", (_joined([theirs[p] for p in run]), _joined([own[p] for p in run]))) for run in runs),
        *(("contrast", (rivals[pair[0]], place)) for pair, place in own.items() if pair[0] in rivals),
    )

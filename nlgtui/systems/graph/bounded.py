"""Ranking for graphs too large for one lattice.

The facts are cut into blocks that are said in a fixed order, each ranked exactly. A large graph's score
is a plain sum over sentences, so the best combinations come off a heap in true order of score. What is
lost is every plan that mixes two blocks.
"""

import heapq
import math
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence

from nlgtui.core.words import KIND_RELATIONS
from nlgtui.systems.graph.exact import ExactRanking, Limits
from nlgtui.systems.graph.experts import Experts
from nlgtui.systems.graph.topic import nearest_first
from nlgtui.systems.graph.walks import MAX_FACTS, Walks

MAX_DEPTH = 10_000
_BLOCK = 6

Choice = tuple[tuple[int, int], ...]
"""(block, rank) for the blocks that do not take their best plan."""


def _joined(bundles: list[list[int]]) -> list[list[int]]:
    """The values of one relation as one bundle, if a sentence can list them."""
    facts = [fact for bundle in bundles for fact in bundle]
    return [facts] if len(facts) <= MAX_FACTS else bundles


def _runs(experts: Experts, limits: Limits) -> Iterator[list[list[int]]]:
    """For each subject, nearest the topic first, its facts in bundles that should share a block."""
    shape = experts.shape
    order = nearest_first(shape, limits.first)
    by_subject: dict[int, dict[str, list[list[int]]]] = defaultdict(lambda: defaultdict(list))
    bundles = {fact: [fact] for fact in range(len(shape))}
    for one, other in limits.together:
        if bundles[one] is not bundles[other] and len(bundles[one]) + len(bundles[other]) <= MAX_FACTS:
            joined = bundles[one] + bundles[other]
            bundles |= dict.fromkeys(joined, joined)
    for fact in sorted(bundles, key=lambda fact: limits.first not in shape[fact]):
        if fact == bundles[fact][0]:
            holder = limits.first if any(limits.first in shape[f] for f in bundles[fact]) else shape[fact][0]
            by_subject[holder or 0][experts.relations[fact]].append(bundles[fact])
    for node in order:
        if node in by_subject:
            kinds_first = sorted(by_subject[node].items(), key=lambda item: item[0] not in KIND_RELATIONS)
            yield [bundle for _, same_relation in kinds_first for bundle in _joined(same_relation)]


def _blocks(experts: Experts, limits: Limits) -> list[list[int]]:
    blocks: list[list[int]] = []
    for run in _runs(experts, limits):
        size = sum(map(len, run))
        if not blocks or len(blocks[-1]) + size > _BLOCK:
            blocks.append([])
        even = _BLOCK if size <= _BLOCK else math.ceil(size / math.ceil(size / _BLOCK))
        for bundle in run:
            if blocks[-1] and (len(blocks[-1]) >= even or len(blocks[-1]) + len(bundle) > _BLOCK):
                blocks.append([])
            blocks[-1] += bundle
    return blocks


class BoundedRanking:
    exact = False
    count = None

    def __init__(self, experts: Experts, limits: Limits) -> None:
        blocks = _blocks(experts, limits)
        said = [fact for block in blocks for fact in block]

        def ranking(block: Sequence[int], sentences: int | None) -> ExactRanking:
            before = said[: said.index(block[0])]
            return ExactRanking(experts, limits._replace(sentences=sentences), block, before, MAX_FACTS)

        shares: list[int | None] = [None] * len(blocks)
        possible = all(any(one in block and other in block for block in blocks) for one, other in limits.together)
        if limits.sentences:
            options = [[n for n in range(1, len(block) + 1) if ranking(block, n).possible] or [1] for block in blocks]
            shares = list(_share_out(options, limits.sentences))
            possible &= sum(filter(None, shares)) == limits.sentences
        self._blocks = [ranking(block, share) for block, share in zip(blocks, shares, strict=True)]
        self.depth = min(MAX_DEPTH, math.prod(block.depth for block in self._blocks)) if possible else 0
        self._found: list[Choice] = []
        self._frontier: list[tuple[float, Choice]] = [(0.0, ())]
        self._lock = threading.Lock()

    def _successors(self, loss: float, choice: Choice) -> Iterator[tuple[float, Choice]]:
        """Each combination has one predecessor: itself with its last changed block a rank better."""
        last, rank = choice[-1] if choice else (-1, 0)
        if choice and rank < (block := self._blocks[last]).depth:
            yield loss - block.loss(rank) + block.loss(rank + 1), (*choice[:-1], (last, rank + 1))
        for later in range(last + 1, len(self._blocks)):
            if self._blocks[later].depth > 1:
                yield loss + self._blocks[later].loss(2), (*choice, (later, 2))

    def reach(self, rank: int) -> None:
        with self._lock:
            while len(self._found) < rank:
                loss, choice = heapq.heappop(self._frontier)
                self._found.append(choice)
                for successor in self._successors(loss, choice):
                    heapq.heappush(self._frontier, successor)

    def walks(self, rank: int) -> Walks:
        self.reach(rank)
        ranks = dict(self._found[rank - 1])
        return tuple(walk for number, block in enumerate(self._blocks) for walk in block.walks(ranks.get(number, 1)))


def _share_out(options: Sequence[Sequence[int]], total: int) -> list[int]:
    """A number of sentences for each block, from its rising options, as evenly as they allow."""
    taken = [0] * len(options)
    while sum(option[place] for option, place in zip(options, taken, strict=True)) < total:
        growable = [block for block, option in enumerate(options) if taken[block] + 1 < len(option)]
        if not growable:
            break
        taken[min(growable, key=taken.__getitem__)] += 1
    return [option[place] for option, place in zip(options, taken, strict=True)]

"""All the plans of a small graph, held as moves between sets of facts instead of as a list.

A move says one sentence: it leads from the set of facts said so far to a larger one. Seven facts with
3,207,456 plans have 128 such sets and a few thousand moves. Nothing here depends on what the facts
say, so graphs of one shape share a lattice.

Sets of facts and of nodes are bit masks. A dart is a step as a number: twice the fact, plus 1 if backward.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nlgtui.systems.graph.walks import MAX_FACTS, Shape, Step, Walk

Ints = NDArray[np.int64]


class Sentences(NamedTuple):
    """Every walk, shortest first. A walk without its last step is also one: its parent."""

    parent: Ints
    dart: Ints
    facts: Ints
    size: Ints
    root: Ints
    forward: Ints


def _sentences(shape: Shape, longest: int) -> Sentences:
    """The first rows are the empty walks, one at each node, whose dart is one past the last."""
    tails = np.array(shape).ravel()
    heads = np.array(shape)[:, ::-1].ravel()
    darts = np.arange(len(tails))
    usable = (darts % 2 == 0) | (tails != heads)
    root = np.arange(tails.max() + 1)
    facts = forward = np.zeros_like(root)
    named = path = 1 << root
    path_to = np.diag(path).astype(np.uint16)  # [walk, node]: the nodes from the root down to that one
    levels = [Sentences(root, facts + len(darts), facts, facts, root, forward)]
    first = 0
    for size in range(1, min(longest, len(shape)) + 1):
        parent, dart = np.nonzero(usable & (facts[:, None] >> darts // 2 & 1 == 0) & (path[:, None] >> tails & 1 == 1))
        arrival = heads[dart]
        is_new = named[parent] >> arrival & 1 == 0
        path = path_to[parent, tails[dart]] | is_new << arrival
        path_to = path_to[parent]
        path_to[is_new, arrival[is_new]] = path[is_new]
        named, facts = named[parent] | 1 << arrival, facts[parent] | 1 << dart // 2
        root, forward = root[parent], forward[parent] + 1 - dart % 2
        levels.append(Sentences(parent + first, dart, facts, np.full_like(dart, size), root, forward))
        first += len(levels[-2].dart)
    return Sentences(*map(np.concatenate, zip(*levels, strict=True)))


class Lattice:
    """Moves are sorted by how many facts were said before them, and then by which.

    Two experts look at a whole plan, so a search state is more than the facts said. It is the number
    `(said * cut_patterns + cuts) * (size + 1) + forward`, where bit i of `cuts` means that a sentence
    ended after i + 1 facts and another followed. A move adds its `stride` to that number.
    """

    def __init__(self, shape: Shape, longest: int) -> None:
        self.size = size = len(shape)
        self.everything = (1 << size) - 1
        self.cut_patterns = 1 << size - 1
        self.states_per_set = self.cut_patterns * (size + 1)
        self.sentences = sentences = _sentences(shape, longest)

        short = np.flatnonzero((sentences.size > 0) & (sentences.size <= MAX_FACTS))
        long = np.flatnonzero(sentences.size > MAX_FACTS)
        short_facts, long_facts = sentences.facts[short], sentences.facts[long]
        self.sets = np.array(sorted(range(self.everything + 1), key=int.bit_count))
        choices = []
        for said in self.sets[:-1].tolist():
            closing = long[long_facts == self.everything - said] if size - said.bit_count() > MAX_FACTS else long[:0]
            choices.append(np.concatenate([short[short_facts & said == 0], closing]))
        choices.append(np.array([0]))  # A finished plan stays so by saying an empty walk.

        self.move_count = np.empty_like(self.sets)
        self.move_count[self.sets] = counts = np.array([len(choice) for choice in choices])
        self.first_move = np.empty_like(self.sets)
        self.first_move[self.sets] = counts.cumsum() - counts
        self.sentence = np.concatenate(choices)
        self.said = self.sets.repeat(counts)
        self.position = np.bitwise_count(self.said).astype(np.int64)
        self.facts = sentences.facts[self.sentence]
        cut = np.where(self.facts > 0, (1 << self.position) >> 1, 0)
        self.stride = self.facts * self.states_per_set + cut * (size + 1) + sentences.forward[self.sentence]

        touched = np.array([1 << subject | 1 << value for subject, value in shape])
        self.members = members = np.arange(self.everything + 1)[:, None] >> np.arange(size) & 1
        self.root = sentences.root[self.sentence]
        self.root_is_named = np.bitwise_or.reduce(members * touched, axis=1)[self.said] >> self.root & 1

    def walk(self, move: int) -> Walk:
        steps = []
        sentence = self.sentence[move]
        for _ in range(self.sentences.size[sentence]):
            dart = int(self.sentences.dart[sentence])
            steps.append(Step(dart // 2, dart % 2 == 0))
            sentence = self.sentences.parent[sentence]
        return tuple(reversed(steps))

    def fold(
        self, moves: NDArray[np.float64], final: NDArray[np.float64], join: np.ufunc, choose: np.ufunc
    ) -> NDArray[np.float64]:
        """For each state, `choose` over all ways to finish of the `join` of their moves and `final[cuts, forward]`.

        With (add, maximum) that is the best score still to be had; with (multiply, add), the number of plans.
        """
        values = np.zeros((self.everything + 1) * self.states_per_set)
        values[-self.states_per_set :] = final.ravel()
        levels = np.bitwise_count(self.sets)
        for level in reversed(range(self.size)):
            sets = self.sets[levels == level]
            starts = self.first_move[sets]
            span = slice(starts[0], starts[-1] + self.move_count[sets[-1]])
            within = (np.arange(max(1, (1 << level) >> 1))[:, None] * (self.size + 1) + np.arange(level + 1)).ravel()
            arrivals = self.said[span] * self.states_per_set + self.stride[span]
            outcomes = join(values[within[:, None] + arrivals], moves[span])
            values[within[:, None] + sets * self.states_per_set] = choose.reduceat(outcomes, starts - starts[0], axis=1)
        return values


lattice_of = lru_cache(maxsize=32)(Lattice)

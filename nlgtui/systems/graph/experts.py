"""A plan's score: a weighted sum of small, named log terms.

The first four experts are Step-by-Step's. The others look at a graph's shape or a relation's single
words, so they still have an opinion on relations that were never seen.

Each term is rounded to whole `UNIT`s. Sums are then exact in any order, and the search agrees with
`itemise` to the last digit.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from nlgtui.systems.graph.sketch import Sketch
from nlgtui.systems.graph.statistics import END, Statistics
from nlgtui.systems.graph.walks import Step, Walk, Walks, ends

PAPER_EXPERTS = ("direction", "forward steps", "sentence sizes", "transitions")
EXPERTS = (
    *PAPER_EXPERTS,
    *("topic first", "continuity", "opening", "relation order", "pair order", "flow", "company", "lists", "returns"),
)
UNIT = 2.0**-20

_LARGEST_COUNTED = 8
"""Past this many facts the whole-plan experts judge each sentence and step alone, and means stop shrinking."""

Terms = Iterator[tuple[str, float]]


class Opening(IntEnum):
    """How a sentence's first entity stands to the text before it."""

    FIRST = 0
    NAMED = 1
    NEW = 2


def _whole_plan(statistics: Statistics, large: bool, sizes: Sequence[int], forward: int) -> Terms:
    size = sum(sizes)
    if large:
        yield from (("sentence sizes", math.log(statistics.sentence_size(one))) for one in sizes)
        for is_forward in [1] * forward + [0] * (size - forward):
            yield "forward steps", math.log(statistics.steps(1, is_forward))
    else:
        yield "sentence sizes", math.log(statistics.sentence_sizes(sizes))
        yield "forward steps", math.log(statistics.forward_steps(size, forward))


def _units(statistics: Statistics, terms: Iterable[tuple[str, float]]) -> int:
    return sum([round(statistics.weights.get(expert, 0) * value / UNIT) for expert, value in terms])


@lru_cache(maxsize=64)
def _whole_plan_table(statistics: Statistics, large: bool, size: int) -> NDArray[np.float64]:
    def sizes(cuts: int) -> list[int]:
        return [b - a for a, b in pairwise([0, *(end for end in range(1, size) if cuts >> end - 1 & 1), size])]

    def total(cuts: int, forward: int) -> int:
        return _units(statistics, _whole_plan(statistics, large, sizes(cuts), forward))

    by_cuts = np.array([total(cuts, 0) for cuts in range(1 << size - 1)], float)
    table: NDArray[np.float64] = np.add.outer(by_cuts, [total(0, n) - total(0, 0) for n in range(size + 1)])
    return table


class Experts:
    """The experts' terms for one graph."""

    def __init__(self, statistics: Statistics, sketch: Sketch) -> None:
        shape, relations = sketch.shape, sketch.relations
        self.statistics, self._sketch, self.shape, self.relations = statistics, sketch, shape, relations
        self._large = len(shape) > _LARGEST_COUNTED
        self._share = 1 / min(len(shape), _LARGEST_COUNTED)
        self._pairs: dict[tuple[int, int], dict[str, float]] = {}
        self.sentence_units = lru_cache(maxsize=1024)(self._itemise_sentence)
        self._facts_at: dict[int, int] = defaultdict(int)
        for fact, nodes in enumerate(shape):
            for node in nodes:
                self._facts_at[node] |= 1 << fact
        self._earliness = [statistics.earliness(relation) for relation in relations]

    def total(self, terms: Terms) -> int:
        return _units(self.statistics, terms)

    def opening(self, root: int, kind: Opening) -> Terms:
        yield "topic first", -float(kind is Opening.FIRST and root != self._sketch.topic)
        yield "continuity", -float(kind is Opening.NEW)

    def step(self, step: Step) -> Terms:
        yield "direction", self._share * math.log(self.statistics.direction(self.relations[step.fact], step.forward))

    def first_step(self, step: Step) -> Terms:
        yield "opening", math.log(self.statistics.opens(self._sketch, step))

    def pair(self, earlier: int, later: int, together: bool) -> Terms:
        """A large graph has too many pairs, and goes without."""
        if self._large or earlier == later:
            return
        if (earlier, later) not in self._pairs:
            self._pairs[earlier, later] = self.statistics.pair(self._sketch, earlier, later)
        chances = self._pairs[earlier, later]
        yield "pair order", self._share * math.log(chances["before"])
        yield "flow", self._share * math.log(chances["flow"])
        if self.relations[earlier] != self.relations[later]:
            yield "company", self._share * math.log(chances["together"] if together else 1 - chances["together"])

    def transition(self, previous: int, fact: int) -> Terms:
        before, relation = self.relations[previous], self.relations[fact]
        yield "transitions", self._share * math.log(self.statistics.following(before, relation))
        if before == relation and self.shape[previous][0] == self.shape[fact][0]:
            yield "lists", 1.0

    def turn(self, previous: Step, step: Step) -> Terms:
        """A return goes on from further back than the last step's ends, or turns round to where that one began."""
        (start, arrival), last = ends(self.shape, step), ends(self.shape, previous)
        if start not in last:
            yield "returns", -1.0
        elif start != arrival and (arrival, start) == last:
            yield "returns", -3.0

    def ending(self, last: Step) -> Terms:
        yield "transitions", self._share * math.log(self.statistics.following(self.relations[last.fact], END))

    def slope(self, fact: int) -> Terms:
        """What the fact gains for each fact said before it."""
        yield "relation order", -self._share * self._earliness[fact]

    def link_table(self, steps: Sequence[Step]) -> NDArray[np.float64]:
        """[previous step, step], with a last row for a sentence's first step. Steps come in pairs, by fact."""
        facts = [step.fact for step in steps[::2]]
        transitions = np.array([[self.total(self.transition(a, b)) for b in facts] for a in facts], float)
        turns = np.array([[self.total(self.turn(a, b)) for b in steps] for a in steps])
        firsts = [self.total(self.first_step(step)) for step in steps]
        table = np.vstack([transitions.repeat(2, 0).repeat(2, 1) + turns, firsts])
        table += [self.total(self.step(step)) for step in steps]
        return table

    def whole_plan_table(self, size: int) -> NDArray[np.float64]:
        """[cuts, forward steps]"""
        return _whole_plan_table(self.statistics, self._large, size)

    @cached_property
    def _ceilings(self) -> dict[str, int]:
        """The most that the experts who reward could give. It is taken off, so that no term is above 0."""
        slopes = sorted(self.total(self.slope(fact)) for fact in range(len(self.shape)))
        listed = len(self.shape) - len(
            {(s, relation) for (s, _), relation in zip(self.shape, self.relations, strict=True)}
        )
        return {
            "relation order": sum(place * slope for place, slope in enumerate(slopes)),
            "lists": listed * _units(self.statistics, [("lists", 1.0)]),
        }

    def _add(self, units: dict[str, int], terms: Terms, times: int = 1) -> None:
        for expert, value in terms:
            if expert in units:
                units[expert] += times * round(self.statistics.weights[expert] * value / UNIT)

    def _itemise_sentence(self, said: int, walk: Walk) -> list[int]:
        """By expert, after the facts in the bit mask `said`."""
        units = dict.fromkeys(self.statistics.weights, 0)
        is_named = said & self._facts_at[root := ends(self.shape, walk[0])[0]]
        self._add(units, self.opening(root, Opening.NAMED if is_named else Opening.NEW if said else Opening.FIRST))
        self._add(units, self.first_step(walk[0]))
        for previous, step in pairwise(walk):
            self._add(units, self.transition(previous.fact, step.fact))
            self._add(units, self.turn(previous, step))
        before = [] if self._large else [fact for fact in range(len(self.shape)) if said >> fact & 1]
        for place, step in enumerate(walk):
            self._add(units, self.step(step))
            self._add(units, self.slope(step.fact), said.bit_count() + place)
            for fact in before:
                self._add(units, self.pair(fact, step.fact, False))
            for earlier in walk[:place]:
                self._add(units, self.pair(earlier.fact, step.fact, True))
        self._add(units, self.ending(walk[-1]))
        return list(units.values())

    def itemise(self, walks: Walks) -> dict[str, float]:
        whole = {expert: -self._ceilings.get(expert, 0) for expert in self.statistics.weights}
        forward = sum(step.forward for walk in walks for step in walk)
        self._add(whole, _whole_plan(self.statistics, self._large, [len(walk) for walk in walks], forward))
        rows, said = [list(whole.values())], 0
        for walk in walks:
            rows.append(self.sentence_units(said, walk))
            said |= sum(1 << step.fact for step in walk)
        return {expert: sum(units) * UNIT for expert, units in zip(whole, zip(*rows, strict=True), strict=True)}

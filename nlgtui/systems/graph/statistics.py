"""Counts from gold plans, and the smoothed probabilities that the experts read off them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations
from pathlib import Path
from typing import Self

from nlgtui.core.folders import read_table, write_table
from nlgtui.core.words import KIND_RELATIONS
from nlgtui.systems.graph.sketch import Sketch
from nlgtui.systems.graph.walks import Step, Walks

END = ""
_ALL = "*"
_KIND_EARLINESS = 4.0
"""Set, not learnt: the gold plans hardly ever say what a thing is, and readers want that first."""
_PRIOR = 4.0
"""How many observations the broader estimate is worth, wherever one backs off to another."""

Counts = dict[str, dict[str, dict[str, float]]]
"""Table -> condition -> outcome -> count."""


def _opening_conditions(sketch: Sketch, fact: int) -> list[str]:
    """From broad to narrow, as with all conditions. Those that name no relation start with a star."""
    relation, place = sketch.relations[fact], f"{_ALL}{sketch.standing(fact)}"
    return [place, f"{place} {sketch.kinds[fact]}", f"{place[1:]} {relation}"]


def _pair_conditions(sketch: Sketch, one: int, other: int) -> dict[str, list[tuple[str, bool]]]:
    """By table. A condition is spelt the same for either order of the facts, and says whether it has them turned."""

    def conditions(a: int, b: int) -> list[str]:
        bond, first, second = sketch.bond(a, b), sketch.relations[a], sketch.relations[b]
        return [
            f"{_ALL}{bond}",
            f"{_ALL}{bond} {sketch.kinds[a]} {sketch.kinds[b]}",
            f"{bond.partition(' ')[0]} {first}|{second}",
        ]

    both = [(min(a, b), b < a, a == b) for a, b in zip(conditions(one, other), conditions(other, one), strict=True)]
    return {
        "together": [(condition, False) for condition, _, _ in both],
        "flow": [(condition, is_turned) for condition, is_turned, is_even in both[:2] if not is_even],
        "before": [(condition, is_turned) for condition, is_turned, is_even in both[2:] if not is_even],
    }


def count_plans(plans: Iterable[tuple[Sketch, Walks]]) -> Counts:
    """From each source's sketch and a plan that a person's text follows."""
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for sketch, walks in plans:
        relations = sketch.relations
        steps = [step for walk in walks for step in walk]
        counts["forward"][str(len(steps))][str(sum(step.forward for step in steps))] += 1
        counts["sizes"][str(len(steps))][" ".join(str(len(walk)) for walk in walks)] += 1
        for walk in walks:
            if len(steps) > 4:
                counts["size"][_ALL][str(len(walk))] += 1
            said = [relations[step.fact] for step in walk]
            for relation, following in zip(said, [*said[1:], END], strict=True):
                counts["next"][relation][following] += 1
                counts["ends"][_ALL][str(following == END)] += 1
            for condition in _opening_conditions(sketch, walk[0].fact):
                counts["opening"][condition][str(walk[0].forward)] += 1
        said_in = {step.fact: number for number, walk in enumerate(walks) for step in walk}
        for one, other in combinations(said_in, 2):
            for table, conditions in _pair_conditions(sketch, min(one, other), max(one, other)).items():
                for condition, is_turned in conditions:
                    outcome = said_in[one] == said_in[other] if table == "together" else (one < other) != is_turned
                    counts[table][condition][str(outcome)] += 1
        for place, step in enumerate(steps):
            relation = relations[step.fact]
            for condition in (relation, _ALL):
                counts["direction"][condition][str(step.forward)] += 1
            for condition in (relation, *(f"{_ALL}{word}" for word in relation.split())):
                counts["order"][condition].update(before=len(steps) - 1 - place, after=place)
    return {table: {key: dict(row) for key, row in sorted(rows.items())} for table, rows in counts.items()}


def without_relations(counts: Counts) -> Counts:
    """The counts as a graph of unseen relations finds them."""
    return counts | {
        table: {condition: row if _is_general(table, condition) else {} for condition, row in counts[table].items()}
        for table in counts.keys() - {"forward", "sizes"}
    }


def _is_general(table: str, condition: str) -> bool:
    return condition == _ALL if table == "order" else condition.startswith(_ALL)


class Statistics:
    FILE = "planner.json.gz"

    def __init__(self, counts: Counts, weights: dict[str, float]) -> None:
        self.counts, self.weights = defaultdict(dict, counts), weights
        self._total = cache(lambda table, condition: sum(self.counts[table].get(condition, {}).values()))
        self._relations = len(counts["next"]) + 1

    @classmethod
    def load(cls, folder: Path) -> Self:
        return read_table(folder / cls.FILE, cls)

    def save(self, folder: Path) -> None:
        write_table(folder / self.FILE, weights=self.weights, counts=self.counts)

    def _estimate(self, table: str, condition: str, outcome: object, prior: float) -> float:
        seen = self.counts[table].get(condition, {}).get(str(outcome), 0)
        return float((seen + _PRIOR * prior) / (self._total(table, condition) + _PRIOR))

    def direction(self, relation: str, forward: bool) -> float:
        return self._estimate("direction", relation, forward, self._estimate("direction", _ALL, forward, 0.5))

    def following(self, relation: str, following: str) -> float:
        ends = self._estimate("ends", _ALL, True, 0.5)
        return self._estimate("next", relation, following, ends if following == END else (1 - ends) / self._relations)

    def forward_steps(self, size: int, forward: int) -> float:
        return self._estimate("forward", str(size), forward, math.comb(size, forward) * self.steps(size, forward))

    def steps(self, size: int, forward: int) -> float:
        """The chance of one sequence of directions, with each step on its own."""
        return self.direction(_ALL, True) ** forward * self.direction(_ALL, False) ** (size - forward)

    def sentence_size(self, size: int) -> float:
        """Among texts of five facts or more."""
        return self._estimate("size", _ALL, size, 0.5**size)

    def sentence_sizes(self, sizes: Sequence[int]) -> float:
        prior = math.prod(map(self.sentence_size, sizes))
        return self._estimate("sizes", str(sum(sizes)), " ".join(map(str, sizes)), prior)

    def opens(self, sketch: Sketch, step: Step) -> float:
        """The chance that a sentence which starts with this fact takes it in this direction."""
        chance = 0.5
        for condition in _opening_conditions(sketch, step.fact):
            chance = self._estimate("opening", condition, step.forward, chance)
        return chance

    def pair(self, sketch: Sketch, one: int, other: int) -> dict[str, float]:
        """The chances that two facts share a sentence, and that `one` comes first: by shape, and by relation."""
        chances = {}
        for table, conditions in _pair_conditions(sketch, one, other).items():
            chance = 0.5
            for condition, is_turned in conditions:
                chance = self._estimate(table, condition, not is_turned, chance)
            chances[table] = chance
        return chances

    def earliness(self, relation: str) -> float:
        """Log odds that the relation comes before another. One never seen is judged by its words."""
        if relation in KIND_RELATIONS:
            return _KIND_EARLINESS
        words = [self._estimate("order", f"{_ALL}{word}", "before", 0.5) for word in relation.split()] or [0.5]
        chance = self._estimate("order", relation, "before", sum(words) / len(words))
        return math.log(chance / (1 - chance))

"""Counts from gold plans, and the smoothed probabilities that the experts read off them."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Self

from nlgtui.core.errors import ModelError
from nlgtui.core.words import KIND_RELATIONS, relation_words
from nlgtui.systems.graph.walks import Walks

END = ""
_ALL = "*"
_KIND_EARLINESS = 4.0
"""Set, not learnt: the gold plans hardly ever say what a thing is, and readers want that first."""
_PRIOR = 4.0
"""How many observations the broader estimate is worth, wherever one backs off to another."""

Counts = dict[str, dict[str, dict[str, float]]]
"""Table -> condition -> outcome -> count."""


def count_plans(plans: Iterable[tuple[Sequence[str], Walks]]) -> Counts:
    """From each source's relations and a plan that a person's text follows."""
    counts: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    for spelt, walks in plans:
        relations = [relation_words(relation) for relation in spelt]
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
        table: {condition: row if condition == _ALL else {} for condition, row in counts[table].items()}
        for table in ("next", "direction", "order")
    }


class Statistics:
    FILE = "planner.json"

    def __init__(self, counts: Counts, weights: dict[str, float]) -> None:
        self.counts, self.weights = counts, weights
        self._total = cache(lambda table, condition: sum(counts[table].get(condition, {}).values()))
        self._relations = len(counts["next"]) + 1

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            return cls(**json.loads((folder / cls.FILE).read_text(encoding="utf-8")))
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise ModelError(f"cannot read {folder / cls.FILE}: {error}") from error

    def save(self, folder: Path) -> None:
        stored = {"weights": self.weights, "counts": self.counts}
        (folder / self.FILE).write_text(json.dumps(stored, separators=(",", ":")) + "\n", encoding="utf-8")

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
        return self._estimate("size", _ALL, size, 0.5**size) if "size" in self.counts else 0.5**size

    def sentence_sizes(self, sizes: Sequence[int]) -> float:
        prior = math.prod(map(self.sentence_size, sizes))
        return self._estimate("sizes", str(sum(sizes)), " ".join(map(str, sizes)), prior)

    def earliness(self, relation: str) -> float:
        """Log odds that the relation comes before another. One never seen is judged by its words."""
        if relation in KIND_RELATIONS:
            return _KIND_EARLINESS
        words = [self._estimate("order", f"{_ALL}{word}", "before", 0.5) for word in relation.split()] or [0.5]
        chance = self._estimate("order", relation, "before", sum(words) / len(words))
        return math.log(chance / (1 - chance))

"""Learns the planner from gold plans: the experts' counts, then their weights."""

import random
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, cast

import numpy as np

from nlgtui.core.errors import InputError
from nlgtui.core.plan import PlanFilter
from nlgtui.core.source import Source
from nlgtui.systems.graph.exact import Floats
from nlgtui.systems.graph.experts import EXPERTS
from nlgtui.systems.graph.sketch import sketch_of
from nlgtui.systems.graph.space import experts_for, space_for
from nlgtui.systems.graph.statistics import Counts, Statistics, count_plans, without_relations
from nlgtui.systems.graph.walks import Walks, is_plan, nodes_of, shape_of, walk_from
from nlgtui.wording.alignment import derived_plan

_ENOUGH_SOURCES = 40
_FOLDS = 4
_SOURCES_FOR_WEIGHTS = 2000
_LARGEST_FOR_WEIGHTS = 6
_LEAST_WEIGHT = 0.1
"""Experts overlap, and a free fit would cancel one with another, so that their terms explained nothing."""
_ROUNDS, _STRETCHES = 2, 80

Gold = tuple[Source, list[Walks]]


def gold_walks(source: Source) -> Iterator[Walks]:
    """The source's gold plans, or else those that its texts follow, if they lie in the plan space."""
    shape, nodes = shape_of(source), nodes_of(source)
    for plan in source.gold_plans or (derived_plan(source, text) for text in source.references):
        walks = tuple(walk_from(shape, nodes.get(first, -1), facts) for first, facts in plan)
        if all(walks) and is_plan(shape, walks):
            yield walks


def _count(golds: Iterable[Gold]) -> Counts:
    return count_plans((sketch_of(source), walks) for source, plans in golds for walks in plans)


def _golds(sources: Iterable[Source]) -> list[Gold]:
    return [(source, plans) for source in sources if (plans := list(gold_walks(source)))]


def extended(statistics: Statistics, sources: Iterable[Source]) -> Statistics:
    """With these sources' plans counted too, under the same weights."""
    counts = {table: dict(rows) for table, rows in statistics.counts.items()}
    for table, rows in _count(_golds(sources)).items():
        for condition, row in rows.items():
            before = counts.setdefault(table, {}).get(condition, {})
            counts[table][condition] = before | {outcome: before.get(outcome, 0) + n for outcome, n in row.items()}
    return Statistics(counts, statistics.weights)


def _fold(gold: Gold) -> int:
    return zlib.crc32(min(fact.subject for fact in gold[0].facts).encode()) % _FOLDS


class _Contest(NamedTuple):
    """One source's gold plans against its plan space, as rows of unweighted terms."""

    gold: Floats
    sample: Floats
    stands_for: Floats
    """How many plans each row of the sample stands for."""


def _contest(gold: Gold, current: Statistics, unweighted: Statistics, rng: random.Random) -> _Contest:
    """Samples one plan from each of some stretches of ranks, which widen as the plans grow less likely."""
    source, plans = gold
    space, experts = space_for(current, source, PlanFilter()), experts_for(unweighted, source)
    bounds = np.unique(np.geomspace(1, space.depth + 1, _STRETCHES).round().astype(int))
    sample = [cast(Walks, plan.structure) for plan in space.at([rng.randrange(a, b) for a, b in pairwise(bounds)])]
    terms = np.array([list(experts.itemise(walks).values()) for walks in plans + sample])
    return _Contest(terms[: len(plans)], terms[len(plans) :], np.diff(bounds).astype(float))


def _fit(contests: Sequence[_Contest], weights: Floats) -> Floats:
    """Damped Newton steps on the gold plans' likelihood, with a unit Gaussian prior."""
    for _ in range(6):
        gradient, curvature = -weights, np.eye(len(weights))
        for gold, sample, stands_for in contests:
            scores = sample @ weights
            chances = np.exp(scores - scores.max()) * stands_for
            chances /= chances.sum()
            expected = chances @ sample
            gradient = gradient + (gold - expected).sum(0)
            curvature += len(gold) * ((sample - expected).T * chances) @ (sample - expected)
        free = (weights > _LEAST_WEIGHT) | (gradient > 0)
        step = np.zeros_like(weights)
        step[free] = np.linalg.solve(curvature[free][:, free], gradient[free])
        weights = np.maximum(weights + 0.4 * step, _LEAST_WEIGHT)
    return weights


def learn(sources: Iterable[Source], seed: int = 0) -> Statistics:
    """Weights are fitted with counts that never saw the entity at hand.

    Half the time the counts know none of its relations either, as with a user's own graph.
    """
    golds = _golds(sources)
    if len(golds) < _ENOUGH_SOURCES:
        raise InputError(f"a new planner needs {_ENOUGH_SOURCES} sources whose texts say all their facts")
    rng = random.Random(seed)
    folds = [_count(gold for gold in golds if _fold(gold) != number) for number in range(_FOLDS)]
    held_out = [*folds, *map(without_relations, folds)]
    middling = [gold for gold in golds if 1 < len(gold[0].facts) <= _LARGEST_FOR_WEIGHTS]
    chosen = rng.sample(middling, min(len(middling), _SOURCES_FOR_WEIGHTS))
    keys = [_fold(gold) + _FOLDS * (number % 2) for number, gold in enumerate(chosen)]

    def weighted(counts: Counts, weights: Floats) -> Statistics:
        return Statistics(counts, dict(zip(EXPERTS, weights.round(3).tolist(), strict=True)))

    weights = np.ones(len(EXPERTS))
    unweighted = [weighted(counts, weights) for counts in held_out]
    for _ in range(_ROUNDS):
        current = [weighted(counts, weights) for counts in held_out]
        pairs = zip(chosen, keys, strict=True)
        weights = _fit([_contest(gold, current[key], unweighted[key], rng) for gold, key in pairs], weights)
    return weighted(_count(golds), weights)

"""A graph's plan space: picks the search that fits its size, and dresses walks as plans."""

from collections.abc import Sequence
from functools import lru_cache

from nlgtui.core.errors import InputError
from nlgtui.core.plan import Plan, PlanFilter
from nlgtui.core.source import Source
from nlgtui.systems.graph.bounded import BoundedRanking
from nlgtui.systems.graph.exact import MAX_EXACT_FACTS, ExactRanking, Limits
from nlgtui.systems.graph.experts import Experts
from nlgtui.systems.graph.sketch import sketch_of
from nlgtui.systems.graph.statistics import Statistics
from nlgtui.systems.graph.walks import Walks, nodes_of

MAX_FACTS_PER_TEXT = 1000

_experts = lru_cache(maxsize=64)(Experts)


def experts_for(statistics: Statistics, source: Source) -> Experts:
    return _experts(statistics, sketch_of(source))


def plan_of(experts: Experts, walks: Walks, rank: int | None = None) -> Plan:
    terms = experts.itemise(walks)
    return Plan(walks, tuple(tuple(step.fact for step in walk) for walk in walks), sum(terms.values()), terms, rank)


class GraphSpace:
    """It rests on a sketch of the graph, so the rows of a table share one."""

    def __init__(self, experts: Experts, limits: Limits) -> None:
        self._experts = experts
        size = len(experts.shape)
        self._ranking: ExactRanking | BoundedRanking = (
            ExactRanking(experts, limits, range(size)) if size <= MAX_EXACT_FACTS else BoundedRanking(experts, limits)
        )
        self.count, self.exact, self.depth = self._ranking.count, self._ranking.exact, self._ranking.depth
        self._plan = lru_cache(maxsize=512)(lambda rank: plan_of(experts, self._ranking.walks(rank), rank))

    def at(self, ranks: Sequence[int]) -> list[Plan]:
        if not ranks:
            return []
        if not 1 <= min(ranks) <= max(ranks) <= self.depth:
            raise IndexError(f"ranks run from 1 to {self.depth}")
        self._ranking.reach(max(ranks))
        return [self._plan(rank) for rank in ranks]


_spaces = lru_cache(maxsize=32)(GraphSpace)


def space_for(statistics: Statistics, source: Source, only: PlanFilter) -> GraphSpace:
    if not source.facts:
        raise InputError("there are no facts to say", source.file, source.line)
    if len(source.facts) > MAX_FACTS_PER_TEXT:
        cause = f"{len(source.facts):,} facts are more than one text can hold ({MAX_FACTS_PER_TEXT:,})"
        raise InputError(f"{cause}; take a part with --around or --columns", source.file, source.line)
    first = None if only.first is None else nodes_of(source).get(only.first, -1)
    return _spaces(experts_for(statistics, source), Limits(first, only.sentences, only.together, only.apart))

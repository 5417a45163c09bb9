"""The steps that the learnt rules allow at a node, weighted by the disambiguation model."""

import heapq
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from nlgtui.readers.eds_rules import EMPTY
from nlgtui.systems.eds.automaton import Inside, Step
from nlgtui.systems.eds.graph import Graph
from nlgtui.systems.eds.templates import (
    FIRST_HALF,
    GAP,
    KINDS,
    ONLY_LEMMA,
    SECOND_HALF,
    SPLIT_LEMMA,
    WHOLE,
    Part,
    Rulebook,
    Template,
    rule_of,
    step_of,
    variables_of,
)

_MARKOV_WEIGHT = 0.1
_KIND_WEIGHTS = {"induced": 0.0, "extended": -0.3, "dynamic": -0.5}
_HOPELESS = 7.0
"""A choice so far behind the best is dropped."""


class Judgement(NamedTuple):
    """What the network makes of one graph."""

    speaks: Sequence[bool]
    labels: Sequence[Sequence[str]]
    counts: Sequence[Sequence[float]]
    """Each node's log probability of setting one variable, and two."""
    before: Sequence[dict[Part, dict[Part, float]]]
    """At each node, the log probability that one part comes before another."""


class LearntProposer:
    def __init__(
        self, graph: Graph, judgement: Judgement, book: Rulebook, width: int, kinds: Collection[str] = KINDS
    ) -> None:
        self._graph, self._judgement, self._book, self._width, self._kinds = graph, judgement, book, width, kinds

    def terms(self, node: int, template: Template) -> dict[str, float]:
        judged, rule = self._judgement, rule_of(self._graph, node, template, self._judgement.labels)
        return {
            "order": sum(judged.before[node][one][other] for one, other in combinations(template, 2)),
            "states": judged.counts[node][variables_of(template) - 1] if node and template else 0.0,
            "rules": _MARKOV_WEIGHT * self._book.log_probability(rule) + _KIND_WEIGHTS[self._book.kind(rule)]
            if template
            else 0.0,
        }

    def kind(self, node: int, template: Template) -> str:
        return self._book.kind(rule_of(self._graph, node, template, self._judgement.labels))

    def _orders(self, node: int, parts: Sequence[Part]) -> list[Template]:
        before = self._judgement.before[node]
        beam: list[tuple[float, Template, Sequence[Part]]] = [(0.0, (), parts)]
        for _ in parts:
            longer = []
            for score, template, rest in beam:
                for place, part in enumerate(rest):
                    others = [*rest[:place], *rest[place + 1 :]]
                    is_early = (part.kind == SECOND_HALF and Part(part.node, FIRST_HALF) in others) or (
                        part.kind == GAP and not template
                    )
                    if not is_early and [other.kind for other in others[:2]] != [GAP]:
                        longer.append((score + sum(map(before[part].__getitem__, others)), (*template, part), others))
            beam = heapq.nlargest(self._width, longer, key=lambda entry: entry[0])
        return [template for score, template, _ in beam if score > beam[0][0] - _HOPELESS]

    def __call__(self, node: int, insides: Sequence[Inside]) -> Iterator[tuple[float, Step]]:
        graph, judged = self._graph, self._judgement
        choices: list[tuple[float, list[Part]]] = [(0.0, [])]
        for child, inside in zip(graph.children[node], insides, strict=True):
            halves = [[], [Part(child, WHOLE)], [Part(child, FIRST_HALF), Part(child, SECOND_HALF)]]
            grown = [
                (score + own, parts + halves[state.variables])
                for score, parts in choices
                for state, own in inside.items()
            ]
            choices = (
                heapq.nlargest(self._width, grown, key=lambda choice: choice[0]) if EMPTY not in inside else choices
            )
        for score, parts in choices:
            # One variable is always tried, so that every graph has a run.
            may_split = node and len(parts) + judged.speaks[node] > 1 and judged.counts[node][1] > -_HOPELESS
            if score < choices[0][0] - _HOPELESS:
                break
            for own in ([ONLY_LEMMA], [SPLIT_LEMMA, GAP])[: 1 + bool(may_split)]:
                for template in self._orders(
                    node, [*parts, *(Part(node, kind) for kind in own[not judged.speaks[node] :])]
                ):
                    if len(self._kinds) == len(KINDS) or self.kind(node, template) in self._kinds:
                        yield sum(self.terms(node, template).values()), step_of(graph, node, template, judged.labels)

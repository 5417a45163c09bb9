"""The learnt rules. A template orders a node's lemma and its children's variables, with a gap if it sets two."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from nlgtui.readers.eds_rules import LEMMA, State, Term
from nlgtui.systems.eds.automaton import Step
from nlgtui.systems.eds.graph import Graph

KINDS = ("induced", "extended", "dynamic")
LABELS = ("S", "NP", "N", "VP", "PP", "AP", "DET", "X")
WHOLE, FIRST_HALF, SECOND_HALF, ONLY_LEMMA, SPLIT_LEMMA, GAP = range(6)
"""What a part of a template is: a child's variable, the node's lemma in a template without or with a gap, the gap."""


class Part(NamedTuple):
    node: int
    kind: int


Template = tuple[Part, ...]


def variables_of(template: Template) -> int:
    return bool(template) + any(part.kind == GAP for part in template)


def step_of(graph: Graph, node: int, template: Template, labels: Sequence[Sequence[str]]) -> Step:
    """`labels` holds each node's label for one variable and for two."""
    counts = {part.node: 1 + (part.kind != WHOLE) for part in template if part.node != node}
    counts |= {node: variables_of(template)} if node and template else {}
    states = sorted(
        (graph.uplinks[n], State(labels[n][count - 1], count, graph.direction(n))) for n, count in counts.items()
    )
    rows: list[list[Term]] = [[]] if template or not node else []
    for part in template:
        if part.kind == GAP:
            rows.append([])
        else:
            rows[-1].append(LEMMA if part.node == node else (graph.uplinks[part.node], 1 + (part.kind == SECOND_HALF)))
    return Step(
        tuple(states), tuple(((graph.uplinks[node], n) if node else LEMMA, tuple(row)) for n, row in enumerate(rows, 1))
    )


def template_of(graph: Graph, node: int, step: Step) -> Template:
    states, children = dict(step.states), {graph.uplinks[child]: child for child in graph.children[node]}
    parts = []
    for number, (_, terms) in enumerate(step.statements):
        parts += [Part(node, GAP)] * bool(number)
        for term in terms:
            if isinstance(term, str):
                raise ValueError("a learnt rule spells out no word")
            if term:
                parts.append(Part(children[term[0]], WHOLE if states[term[0]].variables == 1 else term[1]))
            else:
                parts.append(Part(node, SPLIT_LEMMA if len(step.statements) > 1 else ONLY_LEMMA))
    return tuple(parts)


def rule_of(graph: Graph, node: int, template: Template, labels: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """The rule without this graph's particulars: its node's class, the edge above, then its parts."""
    above = f"{graph.link(node)}:{labels[node][variables_of(template) - 1]}" if node and template else graph.link(node)
    parts = (
        ("|" if part.kind == GAP else "L") if part.node == node
        else f"{graph.link(part.node)}:{labels[part.node][part.kind != WHOLE]}{['', '/1', '/2'][part.kind]}"
        for part in template
    )  # fmt: skip
    return graph.nodes[node].part_of_speech, above, *parts


class Rulebook:
    def __init__(self, counts: Mapping[str, int]) -> None:
        self._induced = {tuple(rule.split(" ")): count for rule, count in counts.items()}
        self._sequels: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
        for (kind, _, *parts), count in self._induced.items():
            for before, part in pairwise(["", *parts, ""]):
                self._sequels[kind, before][part] += count
        self._totals = {context: sequels.total() for context, sequels in self._sequels.items()}

    @cached_property
    def _shortened(self) -> set[tuple[str, ...]]:
        """The induced rules with one modifier deleted."""
        return {
            (*r[:n], *r[n + 1 :]) for r in self._induced for n in range(2, len(r)) if ":r:" in r[n] and "/" not in r[n]
        }

    def kind(self, rule: tuple[str, ...]) -> str:
        if rule in self._induced or len(rule) == 2:
            return "induced"
        uncopied = tuple(part for before, part in pairwise(["", *rule]) if part != before)
        return "extended" if uncopied in self._induced or uncopied in self._shortened else "dynamic"

    def log_probability(self, rule: Sequence[str]) -> float:
        """Under a Markov model of templates, which gives every one some weight."""
        kind, _, *parts = rule
        return sum(
            math.log((self._sequels.get((kind, before), _NONE)[part] + 0.1) / (self._totals.get((kind, before), 0) + 2))
            for before, part in pairwise(["", *parts, ""])
        )


_NONE: Counter[str] = Counter()

"""The weighted DAG automaton's runs, found by beam search, and the programs that they yield."""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from nlgtui.readers.eds_rules import EMPTY, LEMMA, MAX_STATES, Demand, Rule, State, Statement, Term, Variable
from nlgtui.systems.eds.graph import Graph


class Step(NamedTuple):
    """A rule as it is applied at one node."""

    states: tuple[tuple[int, State], ...]
    """Of the node's edges that are not empty."""
    statements: tuple[Statement, ...]


Steps = tuple[Step, ...]
"""A run: a step for each node."""
Lemmas = list[int | str]
"""Nodes, and the words that rules spell out."""


class _Partial(NamedTuple):
    score: float
    steps: tuple[tuple[int, Step], ...]
    unmet: frozenset[tuple[int, State]]
    """States that only one end of an edge outside the tree has given so far."""


Inside = dict[State, float]
"""The best score of a subtree, for each state of the edge above it."""
Proposer = Callable[[int, Sequence[Inside]], Iterable[tuple[float, Step]]]
"""From a node and its children's scores, the steps to try there, with their log weights."""


def runs(graph: Graph, propose: Proposer, beam: int) -> list[tuple[float, Steps]]:
    """The best accepting runs whose programs give a sentence. Subtrees are searched from the leaves up."""
    charts: list[dict[State, list[_Partial]]] = [{} for _ in graph.nodes]
    tree = set(graph.uplinks)
    for node in reversed(range(len(graph.nodes))):
        children, below = graph.children[node], graph.subtrees[node]
        for weight, step in propose(node, [{s: found[0].score for s, found in charts[c].items()} for c in children]):
            states = dict(step.states)
            partials = [
                _Partial(weight, ((node, step),), frozenset(pair for pair in step.states if pair[0] not in tree))
            ]
            for child in children:
                options = charts[child].get(states.get(graph.uplinks[child], EMPTY), ())
                pairs = heapq.nlargest(
                    beam, ((a, b) for a in partials for b in options), key=lambda p: p[0].score + p[1].score
                )
                partials = [_Partial(a.score + b.score, a.steps + b.steps, a.unmet ^ b.unmet) for a, b in pairs]
            if met := [p for p in partials if not any(below.issuperset(graph.edges[edge][::2]) for edge, _ in p.unmet)]:
                charts[node].setdefault(states.get(graph.uplinks[node], EMPTY), []).extend(met)
        charts[node] = {
            state: heapq.nlargest(beam, found, key=lambda p: p.score) for state, found in charts[node].items()
        }
    whole = ((p.score, tuple(step for _, step in sorted(p.steps))) for p in charts[0].get(EMPTY, ()))
    return [(score, steps) for score, steps in whole if evaluate(steps) is not None]


def evaluate(steps: Steps) -> Lemmas | None:
    """None unless the program sets the sentence once, and uses no variable twice or unset."""
    program = {target: (node, terms) for node, step in enumerate(steps) for target, terms in step.statements}
    if len(program) < sum(len(step.statements) for step in steps) or LEMMA not in program:
        return None
    lemmas: Lemmas = []
    node, terms = program.pop(LEMMA)
    waiting: list[tuple[int, Term]] = [(node, term) for term in reversed(terms)]
    while waiting:
        node, term = waiting.pop()
        if isinstance(term, str) or not term:
            lemmas.append(term or node)
        elif term not in program:
            return None
        else:
            node, terms = program.pop(term)
            waiting += [(node, term) for term in reversed(terms)]
    return lemmas


def _fits(graph: Graph, node: int, demand: Demand, edge: int) -> bool:
    return (graph.edges[edge].end == node) == demand.is_incoming and demand.role in (None, graph.edges[edge].role)


def _placed(variable: Variable, edges: Sequence[int]) -> Variable:
    return edges[variable[0]], variable[1]


def matches(graph: Graph, rules: Sequence[Rule], node: int) -> Iterator[tuple[float, Step]]:
    """Each way in which a user's rule fits the node's edges."""
    for predicate, demands, statements, weight in rules:
        if predicate in ("*", graph.nodes[node].predicate):
            useful = [edge for edge in graph.incident[node] if any(_fits(graph, node, d, edge) for d in demands)]
            for edges in permutations(useful[:MAX_STATES], len(demands)):
                if all(_fits(graph, node, demand, edge) for demand, edge in zip(demands, edges, strict=True)):
                    placed = tuple(
                        (
                            target and _placed(target, edges),
                            tuple(t if isinstance(t, str) or not t else _placed(t, edges) for t in terms),
                        )
                        for target, terms in statements
                    )
                    states = sorted((edge, demand.state) for demand, edge in zip(demands, edges, strict=True))
                    yield math.log(weight), Step(tuple(states), placed)

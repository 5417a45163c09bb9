"""An EDS graph in an order of its own, whatever the file's order and ids, with its intermediate tree."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from delphin.eds import EDS

from nlgtui.readers.eds import lemma_of, parse

LINK = "LINK"
"""The role of an edge that we add from the top to each part that hangs loose."""
_AGAINST_THE_ARROW, _FROM_A_THING = 100, 3


class Node(NamedTuple):
    id: str
    predicate: str
    constant: str
    lemma: str
    properties: Mapping[str, str]

    @property
    def part_of_speech(self) -> str:
        """For an abstract predicate, the predicate."""
        if self.predicate.endswith("_u_unknown"):
            return "_" + self.predicate.rpartition("/")[2].removesuffix("_u_unknown")
        return "_" + "".join(self.predicate.split("_")[2:3]) if self.predicate.startswith("_") else self.predicate

    @property
    def is_prefix(self) -> bool:
        return len(self.lemma) > 2 and self.lemma.endswith("-") and not self.constant

    @property
    def lexeme(self) -> str:
        return f"{self.predicate} {self.constant}{'zero' * (self.properties.get('PT') == 'zero')}".strip()


class Edge(NamedTuple):
    start: int
    role: str
    end: int


@dataclass(frozen=True, eq=False)
class Graph:
    nodes: Sequence[Node]
    """The top first, then the tree level by level."""
    edges: Sequence[Edge]
    uplinks: Sequence[int]
    """For each node, its edge to its parent in the tree; -1 for the top."""

    def parent(self, node: int) -> int:
        start, _, end = self.edges[self.uplinks[node]]
        return start + end - node

    def direction(self, node: int) -> str:
        return "u" if self.edges[self.uplinks[node]].end == node else "r"

    def link(self, node: int) -> str:
        return f"{self.edges[self.uplinks[node]].role}:{self.direction(node)}" if node else "top"

    @cached_property
    def children(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.nodes]
        for node in range(1, len(self.nodes)):
            found[self.parent(node)].append(node)
        return found

    @cached_property
    def subtrees(self) -> list[set[int]]:
        found = [{node} for node in range(len(self.nodes))]
        for node in reversed(range(1, len(self.nodes))):
            found[self.parent(node)] |= found[node]
        return found

    @cached_property
    def incident(self) -> list[list[int]]:
        found: list[list[int]] = [[] for _ in self.nodes]
        for number, (start, _, end) in enumerate(self.edges):
            found[start].append(number)
            found[end].append(number)
        return found


def _colours(nodes: Sequence[Node], edges: Sequence[Edge], top: int | None) -> list[int]:
    """Ranks that depend on the structure alone, by colour refinement. Nodes that tie are alike in every way seen."""
    signs: list[tuple[object, ...]] = [
        (n != top, node.lexeme, *sorted(node.properties.items())) for n, node in enumerate(nodes)
    ]
    count = 0
    while True:
        ranks = {sign: rank for rank, sign in enumerate(sorted(set(signs)))}
        colours = [ranks[sign] for sign in signs]
        if len(ranks) in (count, len(nodes)):
            return colours
        around: list[list[tuple[bool, str, int]]] = [[] for _ in nodes]
        for start, role, end in edges:
            around[start].append((False, role, colours[end]))
            around[end].append((True, role, colours[start]))
        signs, count = [(colour, *sorted(seen)) for colour, seen in zip(colours, around, strict=True)], len(ranks)


def _arranged(given: EDS) -> Graph:
    """The tree follows the arrows where it can, so a modifier or a quantifier hangs below what it points to."""
    nodes = [Node(n.id, n.predicate, n.carg or "", lemma_of(n.predicate, n.carg), n.properties) for n in given.nodes]
    places = {node.id: place for place, node in enumerate(nodes)}
    edges = [Edge(places[n.id], role, places[end]) for n in given.nodes for role, end in n.edges.items()]
    colours = _colours(nodes, edges, places.get(given.top))
    ends = {edge.end for edge in edges}
    is_thing = ["PERS" in node.properties for node in nodes]
    is_tensed = [node.properties.get("TENSE", "untensed") != "untensed" for node in nodes]
    around: list[list[Edge]] = [[] for _ in nodes]
    for edge in edges:
        around[edge.start].append(edge)
        around[edge.end].append(edge)
    roots = sorted(
        range(len(nodes)),
        key=lambda n: (nodes[n].id != given.top, not is_tensed[n], not is_thing[n], n in ends, colours[n]),
    )
    reached: dict[int, tuple[tuple[tuple[str, int], ...], Edge | None]] = {}
    for root in roots:
        link = Edge(roots[0], LINK, root) if reached else None
        queue: list[tuple[int, tuple[tuple[str, int], ...], int, Edge | None]] = [
            (0, (("~", len(reached)),) * bool(link), root, link)
        ]
        edges += [link] if link and root not in reached else []
        while queue:
            cost, path, node, uplink = heapq.heappop(queue)
            if node not in reached:
                reached[node] = path, uplink
                for edge in around[node]:
                    other = edge.start + edge.end - node
                    step = 1 if edge.start == node else _AGAINST_THE_ARROW + _FROM_A_THING * is_thing[node]
                    if other not in reached:
                        heapq.heappush(queue, (cost + step, (*path, (edge.role, colours[other])), other, edge))
    order = sorted(reached, key=lambda node: (len(reached[node][0]), reached[node][0]))
    numbers = {node: number for number, node in enumerate(order)}
    edges = sorted(sorted(edges, key=lambda e: (e.role, numbers[e.end]), reverse=True), key=lambda e: numbers[e.start])
    edge_numbers: dict[Edge | None, int] = {edge: number for number, edge in enumerate(edges)}
    return Graph(
        [nodes[node] for node in order],
        [Edge(numbers[start], role, numbers[end]) for start, role, end in edges],
        [edge_numbers.get(reached[node][1], -1) for node in order],
    )


@lru_cache(maxsize=4096)
def graph_of(content: str) -> Graph:
    return _arranged(parse(content)[0])

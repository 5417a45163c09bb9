"""A graph and an order of its lemmas, as the network reads them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from nlgtui.neural.words import Words
from nlgtui.systems.eds.graph import Graph
from nlgtui.systems.eds.network import FEATURES, Encoded


def node_features(graph: Graph, number: int) -> list[str]:
    node, below = graph.nodes[number], graph.subtrees[number]
    own = [graph.edges[edge] for edge in graph.incident[number]]
    is_asked = any(graph.nodes[inner].predicate in ("which_q", "_which_q") for inner in below)
    return [
        node.predicate,
        f"class:{node.part_of_speech}",
        f"link:{graph.link(number)}",
        f"out:{' '.join(edge.role for edge in own if edge.start == number)}",
        f"below:{' '.join(sorted({graph.link(child) for child in graph.children[number]}))}",
        f"size:{len(below).bit_length()}:{is_asked}",
        f"sense:{node.predicate.split('_', 2)[-1]}",
        *(
            [f"constant:{node.lexeme}", f"shape:{re.sub(r'[a-z]+', 'a', re.sub('[0-9]', '0', node.constant))[:4]}"]
            * bool(node.constant)
        ),
        *(f"{name}={value}" for name, value in sorted(node.properties.items())),
        *([f"starts:{node.lemma[0] in 'aeiouAEIOU'}"] if node.lemma else []),
    ]


def messages(graph: Graph) -> Iterator[tuple[int, int, str]]:
    tree = set(graph.uplinks)
    for number, (start, role, end) in enumerate(graph.edges):
        yield start, end, f"edge:{role}:down:{number in tree}"
        yield end, start, f"edge:{role}:up:{number in tree}"


def encode(graph: Graph, words: Words) -> Encoded:
    nodes = range(len(graph.nodes))
    return (
        [words.features(node_features(graph, node), FEATURES) for node in nodes],
        [graph.parent(node) if node else 0 for node in nodes],
        [(start, end, *words.encode([link])) for start, end, link in messages(graph)],
    )


def lemma_rows(graph: Graph, order: Sequence[int]) -> list[tuple[int, int, int]]:
    """Function words stand where phrases open and close, so each lemma comes with the largest that do."""

    def largest(node: int, without: int) -> int:
        while node and without not in graph.subtrees[graph.parent(node)]:
            node = graph.parent(node)
        return node

    rows = [(node, largest(node, before), largest(before, node)) for before, node in pairwise(order)]
    return [*((node, 0, 0) for node in order[:1]), *rows, (0, 0, order[-1] if order else 0)]

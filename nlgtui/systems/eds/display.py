"""A run as marked text: the graph with its states and rules, the program, and the lemmas."""

from collections.abc import Iterator, Sequence

from nlgtui.core.views import Branch, Marked, Piece
from nlgtui.readers.eds_rules import EMPTY, Statement, Term
from nlgtui.systems.eds.automaton import Lemmas, Steps
from nlgtui.systems.eds.graph import Graph


def _lemma(graph: Graph, number: int) -> Piece:
    node = graph.nodes[number]
    return Piece(node.lemma or node.predicate, "entity", node.id)


def _joined(pieces: Sequence[Piece], gap: str) -> Marked:
    return tuple(part for piece in pieces for part in (Piece(gap, "syntax"), piece))[1:]


def notation(graph: Graph, lemmas: Lemmas) -> Marked:
    return _joined([Piece(lemma) if isinstance(lemma, str) else _lemma(graph, lemma) for lemma in lemmas], " ")


def _statement(graph: Graph, node: int, statement: Statement) -> Marked:
    def spelt(term: Term) -> Piece:
        return (
            Piece(term) if isinstance(term, str) else Piece(f"x{term[0] + 1}{term[1]}") if term else _lemma(graph, node)
        )

    target, terms = statement
    right = _joined(list(map(spelt, terms)) or [Piece("ε")], " + ")
    return spelt(target) if target else Piece("S"), Piece(" = ", "syntax"), *right


def program(graph: Graph, steps: Steps) -> list[Marked]:
    return [_statement(graph, node, statement) for node, step in enumerate(steps) for statement in step.statements]


def outline(graph: Graph, steps: Steps | None, kinds: Sequence[str]) -> list[Branch]:
    """Each node under its parent in the intermediate tree. `↑` marks an edge to a node that stands elsewhere."""
    states, tree = {edge: state for step in steps or () for edge, state in step.states}, set(graph.uplinks)

    def edge_label(edge: int, arrow: str) -> Iterator[Piece]:
        yield Piece(f"{arrow}{graph.edges[edge].role} ", "relation")
        yield from [Piece(f"e{edge + 1} {states.get(edge, EMPTY)} ", "syntax")] if steps else []

    def name(number: int) -> Piece:
        node = graph.nodes[number]
        return Piece(f"{node.predicate}({node.constant})" if node.constant else node.predicate, "entity", node.id)

    branches: dict[int, Branch] = {}
    for node in reversed(range(len(graph.nodes))):
        above = edge_label(graph.uplinks[node], "→" if graph.direction(node) == "u" else "←") if node else ()
        rule = [Piece(f" · {kinds[node]}", "syntax")] if steps else []
        crossing = [
            Branch((*edge_label(edge, "→"), name(graph.edges[edge].end), Piece(" ↑", "syntax")))
            for edge in graph.incident[node]
            if edge not in tree and graph.edges[edge].start == node
        ]
        branches[node] = Branch((*above, name(node), *rule), (*(branches[c] for c in graph.children[node]), *crossing))
    listing = [Branch((Piece("program", "syntax"),), tuple(map(Branch, program(graph, steps))))] if steps else []
    return [branches[0], *listing]

"""A graph and its plans as marked text."""

from collections import defaultdict
from collections.abc import Iterator

from nlgtui.core.source import Source
from nlgtui.core.views import Branch, Marked, Piece
from nlgtui.core.words import relation_words
from nlgtui.systems.graph.topic import nearest_first
from nlgtui.systems.graph.walks import Walk, Walks, entity_ends, nodes_of, shape_of

_DEEPEST_BRANCH = 6


def _entity(source: Source, entity: str, fact: int | None = None) -> Piece:
    return Piece(source.entities[entity], "entity", entity, fact)


def _sentence(source: Source, walk: Walk) -> Iterator[Piece]:
    path = [entity_ends(source, walk[0])[0]]
    yield _entity(source, path[0])
    for step in walk:
        start, arrival = entity_ends(source, step)
        depth = path.index(start) + 1
        yield Piece("]" * (len(path) - depth) + (" > " if step.forward else " < "), "syntax")
        yield Piece(relation_words(source.facts[step.fact].relation), "relation", fact=step.fact)
        yield Piece(" [", "syntax")
        yield _entity(source, arrival, step.fact)
        path[depth:] = [arrival]
    yield Piece("]" * (len(path) - 1), "syntax")


def notation(source: Source, walks: Walks) -> Marked:
    """The paper's: `A > relation [B < relation [C]] | ...`."""
    return tuple(piece for walk in walks for piece in (Piece(" | ", "break"), *_sentence(source, walk)))[1:]


def outline(source: Source) -> list[Branch]:
    """Each fact once, under its subject. `↑` marks an entity whose own facts stand elsewhere."""
    facts_of: dict[str, list[int]] = defaultdict(list)
    for place, fact in enumerate(source.facts):
        facts_of[fact.subject].append(place)
    subjects = set(facts_of)

    def children(entity: str, depth: int) -> tuple[Branch, ...]:
        branches = []
        for place in facts_of.pop(entity):
            _, relation, value = source.facts[place]
            label = (Piece(relation_words(relation), "relation", fact=place), Piece(" "), _entity(source, value, place))
            if value in facts_of and depth < _DEEPEST_BRANCH:
                branches.append(Branch(label, children(value, depth + 1)))
            else:
                branches.append(Branch((*label, Piece(" ↑", "syntax")) if value in subjects else label))
        return tuple(branches)

    entities = list(nodes_of(source))
    roots = (entities[node] for node in nearest_first(shape_of(source))) if source.facts else ()
    return [Branch((_entity(source, root),), children(root, 1)) for root in roots if root in facts_of]

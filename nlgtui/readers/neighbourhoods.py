"""A graph as sources: whole if it is small, else a source for each entity, or just the one asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from typing import Protocol

from nlgtui.core.source import Source
from nlgtui.readers.builder import Thing, build_source
from nlgtui.readers.inputs import Input

MOST_FACTS_AS_ONE = 60
_MOST_INCOMING = 30

Edge = tuple[Thing, str, Thing]


class Graph(Protocol):
    """Lets a very large graph put its facts into words only when they are asked for."""

    def subjects(self) -> Collection[str]: ...

    def facts_of(self, subject: str) -> list[Edge]: ...

    def find(self, wanted: str) -> list[str]:
        """The nodes with this id or else this name, in any letter case."""

    def pointing_at(self, node: str) -> Iterable[str]: ...


def loosely(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


class _SourceGraph:
    def __init__(self, source: Source) -> None:
        self._names = source.entities
        self._facts: dict[str, list[Edge]] = defaultdict(list)
        things = {entity: Thing(entity, name, source.flags.get(entity)) for entity, name in source.entities.items()}
        for subject, relation, value in source.facts:
            self._facts[subject].append((things[subject], relation, things[value]))

    def subjects(self) -> Collection[str]:
        return self._facts.keys()

    def facts_of(self, subject: str) -> list[Edge]:
        return self._facts.get(subject, [])

    def find(self, wanted: str) -> list[str]:
        if wanted in self._names:
            return [wanted]
        return [entity for entity, name in self._names.items() if loosely(wanted) in (loosely(name), loosely(entity))]

    def pointing_at(self, node: str) -> Iterable[str]:
        return (subject for subject, facts in self._facts.items() if any(value.id == node for *_, value in facts))


def _within(graph: Graph, start: str, hops: int) -> list[Edge]:
    facts: list[Edge] = []
    seen, frontier = {start}, [start]
    for _ in range(hops):
        found = [fact for node in frontier for fact in graph.facts_of(node)]
        facts += found
        frontier = list(dict.fromkeys(value.id for *_, value in found if value.scope is None and value.id not in seen))
        seen.update(frontier)
    return facts


def by_entity(graph: Graph, file: Input) -> Iterator[Source]:
    """Hops follow facts from subject to object. `--around` adds the facts that point at its entity."""
    options = file.options
    if options.around is None:
        if not options.each:
            file.tell("a large graph, so each entity gets a text of its own; --around picks one")
        for subject in graph.subjects():
            if facts := _within(graph, subject, options.hops):
                yield build_source(subject, facts)
        return
    for node in graph.find(options.around):
        facts = _within(graph, node, options.hops)
        incoming = [fact for other in graph.pointing_at(node) for fact in graph.facts_of(other) if fact[2].id == node]
        if len(incoming) > _MOST_INCOMING and facts:
            file.tell(f"the {len(incoming):,} facts that point at {options.around} are left to their own subjects")
            incoming = []
        if facts or incoming:
            yield build_source(node, facts + incoming)


def divide_graph(graph: Graph, file: Input) -> Iterator[Source]:
    if file.options.around is None and not file.options.each:
        everything = (fact for subject in graph.subjects() for fact in graph.facts_of(subject))
        if len(facts := list(islice(everything, MOST_FACTS_AS_ONE + 1))) <= MOST_FACTS_AS_ONE:
            yield from [build_source("1", facts)] if facts else []
            return
    yield from by_entity(graph, file)


def divide(source: Source, file: Input) -> Iterator[Source]:
    is_small = len(source.facts) <= MOST_FACTS_AS_ONE or len({fact.subject for fact in source.facts}) == 1
    if is_small and file.options.around is None and not file.options.each:
        yield source
    else:
        yield from by_entity(_SourceGraph(source), file)

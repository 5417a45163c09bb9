"""Sentence plans: depth-first walks over some of a source's facts (Moryossef et al., 2019).

`Anders | mission | Apollo 8` and `Apollo 8 | operator | NASA` can be walked in four ways, among them

    Anders > mission [Apollo 8 > operator [NASA]]       (Step(0, True), Step(1, True))
    Apollo 8 > operator [NASA] < mission [Anders]       (Step(1, True), Step(0, False))

A step leaves from an entity on the path back to the root. If it arrives at one that the sentence has
named already, it names it again and goes no further: so a cycle or a self-loop loses no fact.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nlgtui.core.source import Source

MAX_FACTS, MAX_FACTS_LAST = 4, 7


class Step(NamedTuple):
    fact: int
    forward: bool


Walk = tuple[Step, ...]
Walks = tuple[Walk, ...]

Shape = tuple[tuple[int, int], ...]
"""Each fact's subject and object as node numbers. A yes/no value is no node, so its fact is a loop."""


def nodes_of(source: Source) -> dict[str, int]:
    ends = (end for fact in source.facts for end in (fact.subject, fact.object) if end not in source.flags)
    return {entity: number for number, entity in enumerate(dict.fromkeys(ends))}


def shape_of(source: Source) -> Shape:
    nodes = nodes_of(source)
    return tuple((nodes[fact.subject], nodes.get(fact.object, nodes[fact.subject])) for fact in source.facts)


def ends(shape: Shape, step: Step) -> tuple[int, int]:
    """The nodes that a step leaves from and arrives at."""
    subject, value = shape[step.fact]
    return (subject, value) if step.forward else (value, subject)


def entity_ends(source: Source, step: Step) -> tuple[str, str]:
    subject, _, value = source.facts[step.fact]
    return (subject, value) if step.forward else (value, subject)


def walk_from(shape: Shape, root: int, facts: Sequence[int]) -> Walk:
    """Walks as many of the facts as the root reaches, keeping to their order where it can."""
    left = list(facts)
    named, path, steps = {root}, [root], []
    while path:
        fact = next((fact for fact in left if path[-1] in shape[fact] and not _waits(shape[fact], path)), None)
        if fact is None:
            path.pop()
            continue
        left.remove(fact)
        steps.append(Step(fact, shape[fact][0] == path[-1]))
        if (arrival := ends(shape, steps[-1])[1]) not in named:
            named.add(arrival)
            path.append(arrival)
    return tuple(steps)


def _waits(edge: tuple[int, int], path: list[int]) -> bool:
    """A fact that closes a cycle reads better from its subject, if the walk will come back there."""
    return edge[0] in path[:-1]


def walks_over(shape: Shape, facts: Sequence[int], root: int | None = None) -> Iterator[Walk]:
    """A walk for each connected part of the facts. The first starts at the root, if they touch it."""
    left = list(facts)
    while left:
        touched = root is not None and any(root in shape[fact] for fact in left)
        walk = walk_from(shape, root if touched and root is not None else shape[left[0]][0], left)
        yield walk
        walked = {step.fact for step in walk}
        left = [fact for fact in left if fact not in walked]


def is_walk(shape: Shape, walk: Walk) -> bool:
    path = [ends(shape, walk[0])[0]]
    named = set(path)
    for step in walk:
        start, arrival = ends(shape, step)
        if start not in path or (start == arrival and not step.forward):
            return False
        del path[path.index(start) + 1 :]
        if arrival not in named:
            named.add(arrival)
            path.append(arrival)
    return True


def is_plan(shape: Shape, walks: Walks) -> bool:
    """Every fact once, in walks that are not too long."""
    return (
        sorted(step.fact for walk in walks for step in walk) == list(range(len(shape)))
        and all(0 < len(walk) <= MAX_FACTS for walk in walks[:-1])
        and 0 < len(walks[-1]) <= MAX_FACTS_LAST
        and all(is_walk(shape, walk) for walk in walks)
    )

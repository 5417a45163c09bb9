"""The plans one edit away from a plan."""

from collections.abc import Iterator, Sequence

from nlgtui.systems.graph.walks import Shape, Step, Walk, Walks, ends, is_plan, walks_over


def _facts(walk: Walk) -> list[int]:
    return [step.fact for step in walk]


def _attempts(shape: Shape, walks: Walks, fact: int) -> Iterator[tuple[str, Walks]]:
    """For each edit, the ways to carry it out, most literal first. Some leave the plan space."""
    at = next(number for number, walk in enumerate(walks) if fact in _facts(walk))
    walk, facts = walks[at], _facts(walks[at])
    place, root = facts.index(fact), ends(shape, walk[0])[0]
    others = [other for other in facts if other != fact]
    start, arrival = ends(shape, walk[place])
    before, after = walks[:at], walks[at + 1 :]

    def over(some: Sequence[int], first: int) -> Walks:
        return tuple(walks_over(shape, some, first))

    def joined(sentence: Walk, order: list[int]) -> Iterator[Walks]:
        if len(result := over(order, ends(shape, sentence[0])[0])) == 1:
            yield result

    for target in reversed(range(place)):
        yield "earlier", (*before, *over([*others[:target], fact, *others[target:]], root), *after)
    if before:
        for merged in joined(before[-1], [*_facts(before[-1]), fact]):
            yield "earlier", (*before[:-1], *merged, *over(others, root), *after)
        if not others:
            yield "earlier", (*before[:-1], walk, before[-1], *after)
    yield "earlier", (*before, *over([fact], start), *over(others, root), *after)

    for target in range(place + 1, len(facts)):
        yield "later", (*before, *over([*others[:target], fact, *others[target:]], root), *after)
    if after:
        for merged in joined(after[0], [fact, *_facts(after[0])]):
            yield "later", (*before, *over(others, root), *merged, *after[1:])
        if not others:
            yield "later", (*before, after[0], walk, *after[1:])
    yield "later", (*before, *over(others, root), *over([fact], start), *after)

    cut = place or 1
    yield "split", (*before, walk[:cut], *over(facts[cut:], start), *after)

    if after:
        for merged in joined(walk, facts + _facts(after[0])):
            yield "merge", (*before, *merged, *after[1:])
    if before:
        for merged in joined(before[-1], _facts(before[-1]) + facts):
            yield "merge", (*before[:-1], *merged, *after)

    # In a tree the root decides every direction, so a flip starts the sentence from the fact's far end.
    yield "flip", (*before, (*walk[:place], Step(fact, not walk[place].forward), *walk[place + 1 :]), *after)
    if start != arrival:
        yield "flip", (*before, *over([fact, *others], arrival), *after)
    for first in (start, arrival):
        if first != root:
            yield "root", (*before, *over([fact, *others], first), *after)


def edits(shape: Shape, walks: Walks, fact: int) -> dict[str, Walks]:
    found: dict[str, Walks] = {}
    for name, edited in _attempts(shape, walks, fact):
        if name not in found and edited != walks and is_plan(shape, edited):
            found[name] = edited
    return found

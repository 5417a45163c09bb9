"""The other valid orders of a tree."""

from collections.abc import Iterator, Sequence

from nlgtui.core.source import Fact
from nlgtui.readers.content_plans import Tree, leaves

Trees = tuple[Tree, ...]

MOST_ORDERS = 40


def _needs(later: Tree, earlier: Tree, facts: Sequence[Fact]) -> bool:
    """What a thing is comes first, and a value is named before more is said of it."""
    before = [facts[place] for place in leaves(earlier)]
    subjects = {facts[place].subject for place in leaves(later)}
    return any(fact.relation == "type" or fact.object in subjects for fact in before)


def swaps(trees: Trees, facts: Sequence[Fact], is_free: bool = True) -> Iterator[tuple[Tree, Tree, Trees]]:
    """Two neighbours, and the trees with them swapped. Sentences and the parts of a joint have no fixed order."""
    for place, tree in enumerate(trees):
        before, after = trees[:place], trees[place + 1 :]
        if is_free and after and not _needs(after[0], tree, facts):
            yield tree, after[0], (*before, after[0], tree, *after[1:])
        if not isinstance(tree, int) and tree[0] in ("joint", "elaboration"):
            for first, second, children in swaps(tree[1], facts, tree[0] == "joint"):
                yield first, second, (*before, (tree[0], children), *after)


def orders(trees: Trees, facts: Sequence[Fact]) -> tuple[dict[Trees, int], bool]:
    """Each with the swaps that it takes, fewest first; and whether these are all."""
    found, queue = {trees: 0}, [trees]
    for current in queue:
        for _, _, swapped in swaps(current, facts):
            if swapped not in found:
                if len(found) == MOST_ORDERS:
                    return found, False
                found[swapped] = found[current] + 1
                queue.append(swapped)
    return found, True

"""Changes to a plan's groups, by hand."""

from collections.abc import Iterator, Sequence

Groups = tuple[tuple[int, ...], ...]


def _edited(groups: Sequence[tuple[int, ...]], at: int, place: int) -> Iterator[tuple[str, Sequence[tuple[int, ...]]]]:
    before, group, after = groups[:at], groups[at], groups[at + 1 :]
    head, own, tail = group[:place], group[place : place + 1], group[place + 1 :]
    left = [head + tail] if head + tail else []
    if head:
        yield "earlier", [*before, head[:-1] + own + head[-1:] + tail, *after]
        yield "split", [*before, head, own + tail, *after]
        yield "root", [*before, own + head + tail, *after]
    else:
        yield from [("earlier", [*before[:-1], before[-1] + own, *left, *after])] if before else []
        yield from [("split", [*before, own, tail, *after])] if tail else []
    if tail:
        yield "later", [*before, head + tail[:1] + own + tail[1:], *after]
    elif after:
        yield "later", [*before, *left, own + after[0], *after[1:]]
    if before:
        yield "merge", [*before[:-1], before[-1] + group, *after]
    elif after:
        yield "merge", [group + after[0], *after[1:]]


def edits(groups: Groups, member: int) -> dict[str, Groups]:
    """At the member's first mention. A member that comes twice into one group is said once there.

    >>> edits(((0, 1), (2,)), 1)["later"], edits(((0, 1), (2,)), 2)["merge"]
    (((0,), (1, 2)), ((0, 1, 2),))
    """
    at = next(number for number, group in enumerate(groups) if member in group)
    found = _edited(groups, at, groups[at].index(member))
    return {name: tuple(tuple(dict.fromkeys(group)) for group in edited) for name, edited in found}

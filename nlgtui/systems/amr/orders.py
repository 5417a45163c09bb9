"""The orders of each unit's children, scored by how the roles follow each other in texts."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from pathlib import Path

from nlgtui.core.folders import read_table, write_table
from nlgtui.systems.amr.units import Unit, walk

Order = tuple[int, ...]
"""The units' places, depth first."""

_FILE = "orders.json.gz"
_MOST_ORDERS, _MOST_UNITS_REORDERED = 40, 300
_LISTED = re.compile(r"(?:op|snt)\d+")


def arranged(unit: Unit, order: Order) -> Unit:
    ranks = {place: rank for rank, place in enumerate(order)}

    def sort(unit: Unit) -> Unit:
        return unit._replace(children=tuple(map(sort, sorted(unit.children, key=lambda child: ranks[child.place]))))

    return sort(unit)


def _order_of(unit: Unit) -> Order:
    return tuple(inner.place for inner in walk(unit))


class Habits:
    """For two roles as a file lists them, how often the text keeps their order, and how often it turns it."""

    def __init__(self, kept: Mapping[str, int], turned: Mapping[str, int]) -> None:
        self.kept, self.turned = Counter(kept), Counter(turned)

    @classmethod
    def load(cls, folder: Path) -> "Habits":
        return read_table(folder / _FILE, cls)

    def save(self, folder: Path) -> None:
        write_table(folder / _FILE, kept=self.kept, turned=self.turned)

    def learn(self, said: Iterable[tuple[Unit, Mapping[int, int]]]) -> None:
        """From trees, each with where in its text some of its units stand."""
        for tree, offsets in said:
            for unit in walk(tree):
                firsts = [
                    (c.role, min(found))
                    for c in unit.children
                    if (found := [offsets[u.place] for u in walk(c) if u.place in offsets])
                ]
                for (role, offset), (other, other_offset) in combinations(firsts, 2):
                    (self.kept if offset <= other_offset else self.turned)[f"{role} {other}"] += 1

    def _pair(self, first: Unit, second: Unit) -> float:
        is_kept = first.place < second.place
        key = f"{first.role} {second.role}" if is_kept else f"{second.role} {first.role}"
        kept = (self.kept[key] + 4) / (self.kept[key] + self.turned[key] + 6)
        return math.log(kept if is_kept else 1 - kept)

    def score(self, tree: Unit) -> float:
        return sum(self._pair(*pair) for unit in walk(tree) for pair in combinations(unit.children, 2))

    def _swaps(self, tree: Unit, order: Order) -> Iterator[tuple[float, Order]]:
        """The gain of each swap of neighbours. The items of a list keep their order."""
        for unit in walk(arranged(tree, order)):
            for first, second in zip(unit.children, unit.children[1:], strict=False):
                if not (_LISTED.fullmatch(first.role) and _LISTED.fullmatch(second.role)):
                    start, both = order.index(first.place), _order_of(second) + _order_of(first)
                    yield (
                        self._pair(second, first) - self._pair(first, second),
                        order[:start] + both + order[start + len(both) :],
                    )

    def best(self, tree: Unit) -> Order:
        order = _order_of(tree)
        while (
            len(order) <= _MOST_UNITS_REORDERED and (swap := max(self._swaps(tree, order), default=(0, order)))[0] > 0
        ):
            order = swap[1]
        return order

    def ranked(self, tree: Unit) -> tuple[list[tuple[float, Order]], bool]:
        """Outwards from the best order; and whether these are all."""
        first = self.best(tree)
        queue, seen, found = [(-self.score(arranged(tree, first)), first)], {first}, list[tuple[float, Order]]()
        while queue and len(found) < _MOST_ORDERS:
            cost, order = heapq.heappop(queue)
            found.append((-cost, order))
            for gain, swapped in self._swaps(tree, order):
                if swapped not in seen:
                    seen.add(swapped)
                    heapq.heappush(queue, (cost - gain, swapped))
        return sorted(found, key=lambda entry: -round(entry[0], 9)), not queue

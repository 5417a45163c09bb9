"""The rows of the plan list: which plans they are, and those of them that have been fetched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from cachetools import LRUCache

from nlgtui.core.pair import Pair
from nlgtui.core.plan import PlanFilter
from nlgtui.core.selection import Selection
from nlgtui.core.source import Source
from nlgtui.pipeline import Pipeline
from nlgtui.readers.records import source_of
from nlgtui.tui.stars import Stars

View = Literal["best first", "spread", "sample", "kept"]
VIEWS: tuple[View, ...] = ("best first", "spread", "sample", "kept")

_ROWS_IN_A_SELECTION = 25


@dataclass(frozen=True)
class State:
    """All that an undo brings back."""

    source: Source
    only: PlanFilter = field(default_factory=PlanFilter)
    view: View = "best first"
    seed: int = 0
    drafts: dict[int, Pair] = field(default_factory=dict)
    """Row -> the edited plan that stands in its place."""
    cursor: int = 0

    def lists_the_same(self, other: "State") -> bool:
        return self.source is other.source and (self.only, self.view, self.seed) == (other.only, other.view, other.seed)


def picked_pairs(pipeline: Pipeline, source: Source) -> list[Pair]:
    system = pipeline.system_for(source)
    space = system.space(source)
    plans = (replace(system.restore(source, pick.structure), rank=pick.rank) for pick in source.picks)
    return [
        replace(pipeline.pair(source, plan, space), realization=pick.realization, note=pick.note)
        for plan, pick in zip(plans, source.picks, strict=True)
    ]


def starred_pairs(pipeline: Pipeline, stars: Stars, original: Source) -> list[Pair]:
    """With the texts they had when they were starred."""
    pairs = []
    for record in stars.starred(original.key()):
        source = replace(source_of(record), file=original.file, id=original.id, line=original.line, references=())
        pairs += [replace(pair, model=record["model"]) for pair in picked_pairs(pipeline, source)]
    return pairs


class Listing:
    """Made and fetched from on the planner's thread; `rows` belongs to the screen's."""

    def __init__(self, pipeline: Pipeline, state: State, stars: Stars, original: Source) -> None:
        self._pipeline, self.state = pipeline, state
        system = pipeline.system_for(state.source)
        draw = state.seed - pipeline.settings.seed
        self.space = system.space(state.source, state.only, draw)
        self.best = (self.space if state.only == PlanFilter() else system.space(state.source, None, draw)).at([1])[0]
        self.rows: LRUCache[int, Pair] = LRUCache(600)
        self._kept: list[Pair] = []
        self.ranks: Sequence[int] = ()
        if state.view == "kept":
            both = [*picked_pairs(pipeline, original), *starred_pairs(pipeline, stars, original)]
            self._kept = list({pair.key: pair for pair in both}.values())
        else:
            selections = {
                "best first": Selection(self.space.depth),
                "spread": Selection(_ROWS_IN_A_SELECTION, "spread", 0.1),
                "sample": Selection(_ROWS_IN_A_SELECTION, "sample", seed=state.seed),
            }
            self.ranks = selections[state.view].ranks(self.space)
        self.count = len(self._kept or self.ranks)

    def fetch(self, rows: Iterable[int]) -> dict[int, Pair]:
        rows = [row for row in rows if 0 <= row < self.count]
        if self._kept:
            return {row: self._kept[row] for row in rows}
        plans = self.space.at([self.ranks[row] for row in rows])
        return {row: self._pipeline.pair(self.state.source, p, self.space) for row, p in zip(rows, plans, strict=True)}

"""The linked panes: the source as a tree, and the plans beside their texts."""

import math
import re
from collections.abc import Callable, Hashable
from typing import cast

from cachetools import LRUCache
from rich.cells import cell_len
from rich.text import Text
from textual.strip import Strip
from textual.widget import Widget

from nlgtui.core.pair import Pair
from nlgtui.core.source import Source
from nlgtui.core.views import Marked, unmarked
from nlgtui.render.colours import Ground
from nlgtui.render.painter import Painter, tree_lines
from nlgtui.render.scores import bar
from nlgtui.tui.rows import RowList
from nlgtui.tui.workbench import Workbench

_GUTTER = 10
_LONG_TEXT = 1.3
"""Rows are as high as their plans need, unless the first text is this much longer."""
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


def painter_for(widget: Widget, bench: Workbench, source: Source) -> Painter:
    fact = bench.fact if bench.fact is not None and source.facts == bench.source.facts else None
    is_there = fact is not None and fact < len(source.facts)
    ground: Ground = "dark" if widget.app.current_theme.dark else "light"
    return Painter(source, ground, bench.entity, fact if is_there else None, clickable=True)


def painted_text(painter: Painter, bench: Workbench, pair: Pair) -> Text:
    if not pair.realization:
        return Text("no text" if bench.texts.has_failed(pair) else "…", "dim")
    return painter.text(
        pair.realization, [n for n, facts in enumerate(pair.plan.sentences) if painter.lit_fact in facts]
    )


class _Pane(RowList):
    def __init__(self, id: str, bench: Workbench, changed: Callable[[], None]) -> None:
        super().__init__(id)
        self.bench, self._changed = bench, changed
        self._looks: object = None

    def light(self, entity: object, fact: object) -> None:
        self.bench.entity, self.bench.fact = cast(str | None, entity), cast(int | None, fact)


class SourcePane(_Pane):
    def __init__(self, id: str, bench: Workbench, changed: Callable[[], None]) -> None:
        super().__init__(id, bench, changed)
        self._lines: list[tuple[str, Marked]] = []
        self._shown: tuple[Source, object, object] | None = None
        self.wanted_width = 0

    def sync(self) -> None:
        bench, source = self.bench, self.bench.source
        plan, text = (pair.plan, pair.realization) if (pair := bench.current) else (None, None)
        if not self._shown or self._shown[0] is not source or self._shown[1] is not plan or self._shown[2] is not text:
            self._shown = source, plan, text
            self._lines = list(tree_lines(bench.pipeline.system_for(source).outline(source, plan, text)))
            self.wanted_width = max((cell_len(guides + unmarked(label)) for guides, label in self._lines), default=0)
        chosen = (
            row
            for row, (_, label) in enumerate(self._lines)
            if (
                _end(label) == bench.entity is not None
                if bench.fact is None
                else any(p.fact == bench.fact for p in label)
            )
        )
        looks = self._lines, bench.fact, bench.entity, self.app.theme, self.size
        if looks != self._looks:
            self._looks = looks
            self.set_rows(len(self._lines), next(chosen, -1))

    def draw_row(self, row: int, width: int) -> list[Strip]:
        guides, label = self._lines[row]
        painter = painter_for(self, self.bench, self.bench.source)
        return [self.strip_of([Text(guides, "dim"), painter.marked(label)], width)]

    def choose(self, row: int, meta: dict[str, object] | None = None) -> None:
        label = self._lines[row][1]
        self.light(_end(label), _fact(label))
        super().choose(row)
        self._changed()


def _end(label: Marked) -> str | None:
    return next((piece.entity for piece in label if piece.entity is not None), None)


def _fact(label: Marked) -> int | None:
    return next((piece.fact for piece in label if piece.fact is not None), None)


class PlanList(_Pane):
    """Each row is a plan's standing, the plan, and its text, so the two columns cannot drift apart."""

    def __init__(self, id: str, bench: Workbench, changed: Callable[[], None]) -> None:
        super().__init__(id, bench, changed)
        self._strips: LRUCache[Hashable, list[Strip]] = LRUCache(100)
        self._measured: tuple[object, int] = (None, 0)

    def column_widths(self, width: int) -> tuple[int, int]:
        room = max(8, width - _GUTTER - 4)
        return room // 2, room - room // 2

    def sync(self) -> None:
        listing = self.bench.listing
        if not listing:
            self.set_rows(0, 0, self.row_height)
            return
        if self._measured[0] is not listing and listing.rows:
            self._measured = listing, max(cell_len(unmarked(pair.notation)) for pair in listing.rows.values())
        if (first := self.bench.row(0)) and cell_len(first.text) > _LONG_TEXT * self._measured[1]:
            self._measured = listing, cell_len(first.text)
        plan_width, _ = self.column_widths(self.size.width - 1)
        # One height for every row is what lets the list jump to any of millions.
        needed = math.ceil(self._measured[1] * 1.12 / plan_width + 0.35)
        height = max(2, min(needed, max(3, self.size.height // 2)))
        cursor = self.bench.state.cursor
        # Background work asks for a redraw at every turn, and most change nothing here.
        looks = listing, cursor, height, [self._look(row, self.size.width) for row in self.rows_shown]
        if looks != self._looks or (listing.count, cursor) != (self.count, self.cursor):
            self._looks = looks
            self.set_rows(listing.count, cursor, height)

    def _look(self, row: int, width: int) -> Hashable:
        """All that a row's drawing depends on."""
        bench = self.bench
        return (pair := bench.row(row)) and (
            *(pair.notation, pair.realization or bench.texts.has_failed(pair), pair.plan, self._signs(row, pair)),
            *(width, self.row_height, bench.fact, bench.entity, self.app.theme, *pair.source.entities),
        )

    def _signs(self, row: int, pair: Pair) -> str:
        mark, is_pinned = self.bench.mark_of(pair), any(other.key == pair.key for other in self.bench.pinned)
        return ("▶" if row == self.cursor else " ") + "★" * mark.starred + "✎" * bool(mark.note) + "◆" * is_pinned

    def _gutter(self, row: int, pair: Pair) -> list[Text]:
        assert self.bench.listing
        gap, marks = self.bench.listing.best.score - pair.plan.score, self._signs(row, pair)
        rank = f"{pair.plan.rank:,}" if pair.plan.rank else "edited"
        pointer, signs = marks[0], marks[1:]
        if len(signs + rank) >= _GUTTER:
            rank = rank.replace(",", "")
        strength = Text(bar(math.exp(-max(0.0, gap) / 4), 3), self.app.current_theme.primary)
        return [
            Text.assemble(pointer, (signs[: 9 - len(rank)].ljust(9 - len(rank)), "#d9a02b"), (rank, "bold")),
            Text.assemble(" ", strength, (f"{pair.plan.score:6.{2 if pair.plan.score > -99 else 0}f}", "dim")),
        ]

    def _fitted(self, text: Text, width: int) -> list[Text]:
        lines = list(text[: 3 * width * self.row_height].wrap(self.app.console, width, overflow="fold"))
        if len(lines) > self.row_height:
            last = lines[self.row_height - 1]
            last.rstrip()
            last.truncate(width - 1)
            last.append("…")
        lines = [*lines, *(Text() for _ in range(self.row_height))][: self.row_height]
        for line in lines:
            line.truncate(width, pad=True)
        return lines

    def draw_row(self, row: int, width: int) -> list[Strip]:
        bench = self.bench
        if not (pair := bench.row(row)):
            return [
                self.strip_of([Text(" " * _GUTTER + " …" * (not line), "dim")], width)
                for line in range(self.row_height)
            ]
        if (key := self._look(row, width)) not in self._strips:
            painter = painter_for(self, bench, pair.source)
            plan_width, text_width = self.column_widths(width)
            gutter = [*self._gutter(row, pair), *[Text(" " * _GUTTER)] * self.row_height]
            plans = self._fitted(painter.marked(pair.notation), plan_width)
            texts = self._fitted(painted_text(painter, bench, pair), text_width)
            # A left-to-right mark stops terminals that reorder text from running the two columns together.
            rule = Text(" │\u200e " if _RIGHT_TO_LEFT.search(unmarked(pair.notation)) else " │ ", "dim")
            lines = zip(gutter, plans, texts, strict=False)
            self._strips[key] = [
                self.strip_of([side, Text(" "), plan, rule, text], width) for side, plan, text in lines
            ]
        return self._strips[key]

    def choose(self, row: int, meta: dict[str, object] | None = None) -> None:
        self.bench.move_to(row)
        super().choose(row)
        if meta and ("entity" in meta or "fact" in meta):
            self.light(meta.get("entity"), meta.get("fact"))
        self._changed()

    @property
    def text_column(self) -> int:
        return _GUTTER + self.column_widths(self.scrollable_content_region.width)[0] + 4

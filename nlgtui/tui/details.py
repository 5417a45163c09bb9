"""The closer look at the selected plan, in five tabs."""

from bisect import bisect_left
from dataclasses import replace
from itertools import groupby

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.segment import Segment
from rich.table import Table
from rich.text import Text
from textual.content import Content
from textual.strip import Strip

from nlgtui.core.pair import Pair
from nlgtui.render.differences import mark_differences
from nlgtui.render.painter import Painter, plain
from nlgtui.render.scores import plot, terms_table
from nlgtui.tui.panes import painted_text, painter_for
from nlgtui.tui.rows import RowList
from nlgtui.tui.workbench import Workbench

TABS = ("Text", "Score", "Wordings", "Plot", "Compare")


def _grid() -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column(style="dim", no_wrap=True)
    table.add_column(overflow="fold")
    return table


def _by_sentence(pair: Pair, painter: Painter) -> Table | None:
    """Each sentence's part of the plan beside what it became."""
    groups = [tuple(group) for is_break, group in groupby(pair.notation, lambda p: p.role == "break") if not is_break]
    if not pair.realization or not 1 < len(groups) == len(pair.realization.spans):
        return None
    table, text = Table.grid(padding=(0, 2)), painter.text(replace(pair.realization, faults=()))
    table.add_column(overflow="fold", max_width=48)
    table.add_column(overflow="fold")
    for group, (start, end) in zip(groups, pair.realization.spans, strict=True):
        table.add_row(painter.marked(group), text[start:end])
    return table


class Details(RowList):
    """Drawn as lines, since a widget that resizes with its content would lay the screen out again at each key."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__("details")
        self._bench = bench
        self.tab, self.rerank = 0, False
        self._shown: object = None
        self._titled = -1
        self._lines: list[list[Segment]] = []

    def draw_row(self, row: int, width: int) -> list[Strip]:
        return [Strip(self._lines[row] if row < len(self._lines) else []).adjust_cell_length(width)]

    def action_move(self, by: int) -> None:
        self.scroll_relative(y=by, animate=False)

    def choose(self, row: int, meta: dict[str, object] | None = None) -> None:
        if meta is None:
            self.scroll_to(y=row, animate=False)

    def action_page(self, by: int) -> None:
        self.action_move(by * self.size.height)

    def sync(self) -> None:
        if not self.display:
            return
        bench, pair = self._bench, self._bench.current
        extra = pair and (
            bench.texts.alternatives(pair, self.rerank)
            if self.tab == 2
            else bench.curve(max(2, min(70, self.size.width - 10)))
            if self.tab == 3
            else [bench.texts.of(other) for other in bench.pinned]
        )
        showing = (
            self.tab,
            pair,
            extra,
            pair and bench.mark_of(pair),
            bench.fact,
            bench.entity,
            self.app.theme,
            self.size,
        )
        if showing == self._shown:
            return
        self._shown = showing
        if self._titled != self.tab:
            self._titled = self.tab
            looks = ("reverse" if n == self.tab else "dim" for n in range(len(TABS)))
            titles = (f"[@click=screen.tab({n})][{look}] {n + 1} {TABS[n]} [/][/]" for n, look in enumerate(looks))
            self.border_title = Content.from_markup("".join(titles))
            self.scroll_home(animate=False)
        views = (self._text, self._score, self._wordings, self._plot, self._compare)
        body = views[self.tab](pair, painter_for(self, bench, pair.source)) if pair else ""
        options = self.app.console.options.update(width=max(10, self.size.width - 1), height=None, highlight=False)
        self._lines = self.app.console.render_lines(body, options, pad=False)
        self.set_rows(max(len(self._lines), self.size.height), -1)

    def _text(self, pair: Pair, painter: Painter) -> RenderableType:
        table = _grid()
        table.add_row("text", painted_text(painter, self._bench, pair))
        for fault in pair.realization.faults if pair.realization else ():
            table.add_row(plain(f"⚠ {fault.kind}"), plain(fault.detail))
        if note := self._bench.mark_of(pair).note:
            table.add_row("note", plain(note))
        table.add_row("plan", _by_sentence(pair, painter) or painter.marked(pair.notation))
        for reference in pair.source.references[:20]:
            table.add_row("reference", plain(reference))
        return table

    def _score(self, pair: Pair, painter: Painter) -> RenderableType:
        assert self._bench.listing
        best, terms = self._bench.listing.best, list(pair.plan.terms.items())
        rows = max(4, self.size.height - 2)
        tables = [terms_table(dict(terms[start : start + rows]), best.terms) for start in range(0, len(terms), rows)]
        summary = f"score {pair.plan.score:.2f}, {pair.plan.score - best.score:+.2f} against the best plan"
        return Group(Text(summary, "bold"), Columns(tables, padding=(0, 4)))

    def _wordings(self, pair: Pair, painter: Painter) -> RenderableType:
        found = self._bench.texts.alternatives(pair, self.rerank)
        if not found:
            return Text("Searching…" if found is None else "There are no other wordings.", "dim")
        names = list(dict.fromkeys(name for alternative in found for name in alternative.scores))
        table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="dim")
        for name in ("sentence", *names):
            table.add_column(name, justify="right", no_wrap=True)
        table.add_column(
            "reranked by reading back (R to undo)" if self.rerank else "R reranks by reading the facts back"
        )
        for sentence, realization, scores in found:
            remarks = plain("".join(f" {fault.detail}" for fault in realization.faults[:1]), "dim")
            figures = (f"{scores[name]:.2f}" if name in scores else "" for name in names)
            table.add_row(str(sentence + 1), *figures, painter.text(realization) + remarks)
        return table

    def _plot(self, pair: Pair, painter: Painter) -> RenderableType:
        if not (curve := self._bench.curve(max(2, min(70, self.size.width - 10)))):
            return Text("Ranking…", "dim")
        ranks, scores = zip(*curve, strict=True)
        marked = min(bisect_left(ranks, pair.plan.rank), len(ranks) - 1) if pair.plan.rank else None
        caption = Text(f"score against rank, from 1 to {ranks[-1]:,}", "dim")
        return Group(caption, plot(scores, max(3, min(12, self.size.height - 2)), marked))

    def _compare(self, pair: Pair, painter: Painter) -> RenderableType:
        bench = self._bench
        if not bench.pinned:
            return Text("Pin a plan with p. It is compared with the selected one, or with a second pinned one.", "dim")
        pairs = [*map(bench.texts.of, bench.pinned), pair][:2]
        painters = [replace(painter, source=each.source, lit_entity=None, lit_fact=None) for each in pairs]
        plans = [own.marked(each.notation) for own, each in zip(painters, pairs, strict=True)]
        texts = [painted_text(own, bench, each) for own, each in zip(painters, pairs, strict=True)]
        mark_differences(*plans)
        mark_differences(*texts)
        table = Table(box=None, padding=(0, 1), pad_edge=False, expand=True)
        for each in pairs:
            rank = f"rank {each.plan.rank:,}" if each.plan.rank else "edited"
            table.add_column(f"{rank}, score {each.plan.score:.2f}", ratio=1, overflow="fold")
        table.add_row(*plans)
        table.add_row(*texts)
        return table

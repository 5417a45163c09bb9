"""The main screen: lays out the panes, and redraws them from the workbench."""

from pathlib import Path

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Vertical
from textual.screen import Screen
from textual.widgets import Footer, Static

from nlgtui.core.plan import PlanFilter
from nlgtui.render.painter import plain
from nlgtui.render.scores import plan_count
from nlgtui.tui.catalogue import title_of
from nlgtui.tui.details import Details
from nlgtui.tui.keys import BINDINGS
from nlgtui.tui.panes import PlanList, SourcePane
from nlgtui.tui.workbench import Workbench

_WIDE, _TALL = 110, 32
_VIEW_NAMES = {
    "best first": "",
    "spread": "every k-th of the top 10%",
    "sample": "a random sample",
    "kept": "starred and saved",
}


class _Line(Static):
    def say(self, text: Text) -> None:
        if text != self.content:
            self.update(text, layout=False)


class MainScreen(Screen[None]):
    BINDINGS = BINDINGS
    AUTO_FOCUS = "#plans"

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self.bench = bench
        self.source_pane, self.plans = SourcePane("source", bench, self.redraw), PlanList("plans", bench, self.redraw)
        self.details = Details(bench)
        self._header, self._status = _Line(id="header"), _Line(id="status")
        self.wants_details: bool | None = None
        """None leaves it to the window's height."""
        self.zoomed: str | None = None
        self._is_due = False
        self._arranged: object = None
        self._titles: tuple[object, ...] = ()

    def compose(self) -> ComposeResult:
        yield self._header
        with Container(id="panes"):
            yield self.source_pane
            with Vertical(id="right"):
                yield self.plans
                yield self.details
        yield self._status
        yield Footer(compact=True)

    def on_resize(self) -> None:
        self.redraw()

    def on_row_list_scrolled(self) -> None:
        self.redraw()

    def on_screen_resume(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        """Many changes in a row, as from a held key, make one redraw."""
        if not self._is_due:
            self._is_due = self.call_later(self._sync)

    def _arrange(self) -> None:
        width, height = self.size
        arrangement = (
            self.size,
            self.wants_details,
            self.zoomed,
            self.source_pane.wanted_width,
            self.source_pane.count,
        )
        if arrangement == self._arranged:
            return
        self._arranged = arrangement
        is_narrow = width < _WIDE
        has_details = height >= _TALL if self.wants_details is None else self.wants_details
        shown = {"source": not (is_narrow and has_details and height < _TALL), "plans": True, "details": has_details}
        for pane in (self.source_pane, self.plans, self.details):
            pane.display = pane.id == self.zoomed if self.zoomed else shown[pane.id or ""]
        self.query_one("#right").display = self.zoomed != "source"
        self.set_class(is_narrow, "narrow")
        self.set_class(bool(self.zoomed), "zoomed")
        source = self.source_pane
        widest = width * (4 if not self.bench.is_empty and self.bench.source.content else 3) // 10
        source.styles.width = "1fr" if is_narrow or self.zoomed else max(24, min(source.wanted_width + 4, widest))
        source.styles.height = min(source.count + 2, height // 3) if is_narrow and not self.zoomed else "1fr"
        if not (self.focused and self.focused.display):
            (self.query_one(f"#{self.zoomed}") if self.zoomed else self.plans).focus()

    def _sync(self) -> None:
        self._is_due = False
        bench = self.bench
        if not bench.is_empty:
            self.source_pane.sync()
            self.plans.sync()
            bench.show(self.plans.rows_shown)
        self._arrange()
        self.details.sync()
        self._header.say(self._heading())
        self._status.say(self._state_of_work())
        self._title_panes()

    def _title_panes(self) -> None:
        bench = self.bench
        is_edited = not bench.is_empty and (bench.source.facts, bench.source.wordings) != (
            bench.original.facts,
            bench.original.wordings,
        )
        is_bare = bench.listing is not None and not bench.listing.count
        note = (
            (
                "Nothing is starred here: v changes the view"
                if bench.state.view == "kept"
                else "No plan fits the filter: f changes it, u undoes it"
            )
            if is_bare
            else ""
        )
        titles = (is_edited, note, self.plans.size.width)
        if titles != self._titles:
            self._titles = titles
            self.source_pane.border_title = "Source (edited)" if is_edited else "Source"
            self.plans.border_title = note or "Plans " + "─" * (self.plans.text_column - 9) + " Texts"

    def _heading(self) -> Text:
        bench = self.bench
        if bench.is_empty:
            return Text.assemble(
                ("nlgtui", "bold"), "  reading…" if bench.activity else "  Nothing is open: o opens a file"
            )
        state, parts = bench.state, []
        if listing := bench.listing:
            space = listing.space
            parts = [
                plan_count(space.count, space.exact) + " fit the filter" * (state.only != PlanFilter()),
                f"the best {space.depth:,} are listed" * (space.depth != space.count),
                _VIEW_NAMES[state.view],
            ]
        notice = bench.pipeline.system_for(state.source).notice
        title = plain(title_of(state.source), "bold")
        return Text.assemble(
            title, (f" · {notice}" * bool(notice), "italic"), *(f" · {part}" for part in parts if part)
        )

    def _state_of_work(self) -> Text:
        bench, parts = self.bench, []
        if not bench.is_empty:
            source = bench.original
            parts = [
                f"{Path(source.file).name} {bench.place + 1:,}/{len(bench.catalogue.sources):,}",
                bench.pipeline.system_for(source).model_name(source),
                bench.texts.device,
            ]
        return plain(" · ".join(filter(None, [*parts, f"{bench.activity}…" if bench.activity else "ready"])))

"""What the keys do. Each action only translates between the screen and the workbench."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec

from nlgtui.core.errors import NlgtuiError
from nlgtui.core.plan import PlanFilter
from nlgtui.core.views import unmarked
from nlgtui.core.words import printable, relation_words
from nlgtui.readers.inputs import ReadOptions
from nlgtui.readers.wordings import reworded
from nlgtui.tui import facts
from nlgtui.tui.catalogue import title_of
from nlgtui.tui.dialogs import ExportDialog, FilterDialog, OpenDialog, Prompt, whole_number
from nlgtui.tui.exporting import start_export
from nlgtui.tui.keys import Help
from nlgtui.tui.listing import VIEWS
from nlgtui.tui.picker import Picker
from nlgtui.tui.screen import MainScreen
from nlgtui.tui.stars import Mark

P = ParamSpec("P")


def _on_source(action: Callable[Concatenate["Commands", P], None]) -> Callable[Concatenate["Commands", P], None]:
    """For actions that need an open source. A refusal becomes a notice, and the screen is redrawn."""

    @wraps(action)
    def guarded(self: "Commands", /, *args: P.args, **kwargs: P.kwargs) -> None:
        try:
            if self.bench.is_empty:
                raise NlgtuiError("nothing is open: o opens a file")
            action(self, *args, **kwargs)
        except NlgtuiError as error:
            self.app.clear_notifications()
            self.bench.tell(str(error), "warning")
        self.redraw()

    return guarded


class Commands(MainScreen):
    def _ask(self, title: str, hint: str, initial: str, answer: Callable[[str], Any]) -> None:
        self.app.push_screen(Prompt(title, hint, initial, answer))

    async def action_quit(self) -> None:
        await self.app.action_quit()

    def action_help(self) -> None:
        self.app.push_screen(Help())

    def action_open(self) -> None:
        options = self.bench.catalogue.options
        lasting = ReadOptions(language=options.language, wordings=options.wordings)
        self.app.push_screen(OpenDialog(self.bench.pipeline.chosen, lambda file: self.bench.open([file], lasting)))

    def action_light_or_dark(self) -> None:
        self.app.action_toggle_dark()

    @_on_source
    def action_sources(self) -> None:
        self.app.push_screen(Picker(self.bench.catalogue, self.bench.place, self.bench.go_to))

    @_on_source
    def action_source(self, by: int) -> None:
        self.bench.go_to((self.bench.place + by) % len(self.bench.catalogue.sources))

    @_on_source
    def action_jump(self) -> None:
        bench = self.bench
        if not (depth := bench.listing.space.depth if bench.listing else 0):
            raise NlgtuiError("there are no ranks to jump to")

        def jump(typed: str) -> None:
            rank = whole_number(typed, "the rank", depth)
            bench.change(view="best first", cursor=rank - 1)

        self._ask("Jump to a rank", f"From 1 to {depth:,}", "", jump)

    @_on_source
    def action_view(self) -> None:
        self.bench.change(view=VIEWS[(VIEWS.index(self.bench.state.view) + 1) % len(VIEWS)])

    @_on_source
    def action_resample(self) -> None:
        state, listing = self.bench.state, self.bench.listing
        is_drawn = listing and self.bench.pipeline.system_for(state.source).draws_plans
        self.bench.change(view="best first" if is_drawn else "sample", seed=state.seed + 1)

    @_on_source
    def action_filter(self) -> None:
        state = self.bench.state

        def apply(only: PlanFilter) -> None:
            self.bench.change(only=only, view="best first" if state.view == "kept" else state.view)

        self.app.push_screen(FilterDialog(state.source, state.only, apply))

    @_on_source
    def action_fact(self, by: int) -> None:
        self.bench.step_fact(by)

    def action_clear(self) -> None:
        self.bench.fact = self.bench.entity = self.zoomed = None
        self.redraw()

    @_on_source
    def action_edit(self, name: str) -> None:
        self.bench.edit(name)

    @_on_source
    def action_undo(self) -> None:
        self.bench.undo()

    @_on_source
    def action_reword(self) -> None:
        source = self.bench.need_plain_facts()
        relation = source.facts[self.bench.need_fact()].relation
        self._ask(
            f"Reword “{relation}”",
            "Other words for it, or a whole sentence with {subject} and {object}",
            source.wordings.get(relation, relation_words(relation)),
            lambda wording: self.bench.change_source(reworded(source, relation, wording)),
        )

    def _ask_for_fact(self, title: str, initial: str, place: int | None) -> None:
        source = self.bench.need_plain_facts()
        self._ask(
            title,
            "subject | relation | object. Your file is not changed.",
            initial,
            lambda line: self.bench.change_source(facts.with_fact(source, line, place)),
        )

    @_on_source
    def action_add_fact(self) -> None:
        source = self.bench.source
        self._ask_for_fact("Add a fact", f"{title_of(source)} | ", None)

    @_on_source
    def action_change_fact(self) -> None:
        place = self.bench.need_fact()
        self._ask_for_fact("Change the fact", facts.as_line(self.bench.source, place), place)

    @_on_source
    def action_drop_fact(self) -> None:
        self.bench.change_source(facts.without_fact(self.bench.need_plain_facts(), self.bench.need_fact()))
        self.bench.fact = self.bench.entity = None

    def action_tab(self, tab: int) -> None:
        self.details.tab, self.wants_details = tab, True
        self.zoomed = self.zoomed and "details"
        self.redraw()

    def action_rerank(self) -> None:
        self.details.rerank = not self.details.rerank
        self.action_tab(2)

    @_on_source
    def action_pin(self) -> None:
        self.bench.pin()
        if self.bench.pinned:
            self.action_tab(4)

    def action_details(self) -> None:
        self.wants_details, self.zoomed = not self.details.display, None
        self.redraw()

    def action_zoom(self) -> None:
        self.zoomed = None if self.zoomed or not self.focused else self.focused.id
        self.redraw()

    @_on_source
    def action_star(self) -> None:
        pair = self.bench.need_pair()
        mark = self.bench.mark_of(pair)
        self.bench.set_mark(pair, mark._replace(starred=not mark.starred))

    @_on_source
    def action_note(self) -> None:
        pair = self.bench.need_pair()
        mark = self.bench.mark_of(pair)
        self._ask(
            "Note",
            "A note also stars the pair.",
            mark.note,
            lambda note: self.bench.set_mark(self.bench.texts.of(pair), Mark(mark.starred or bool(note), note)),
        )

    @_on_source
    def action_copy(self, plan: bool) -> None:
        pair = self.bench.need_pair()
        if not (text := unmarked(pair.notation) if plan else pair.text):
            raise NlgtuiError("the text is not ready yet")
        self.app.copy_to_clipboard(printable(text))  # By OSC 52, which also works over SSH.
        self.bench.tell(f"Copied the {'plan' if plan else 'text'}", "information")

    @_on_source
    def action_export(self) -> None:
        bench = self.bench
        answer = partial(start_export, bench, visible=self.plans.rows_shown)
        has_stars = any(mark.starred for mark in bench.marks.values())
        self.app.push_screen(ExportDialog(list(bench.catalogue.files), has_stars, answer))

"""What the explorer is looking at, and every change that can be made to it. It knows no widget."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from nlgtui.core.errors import InputError, NlgtuiError
from nlgtui.core.pair import Pair
from nlgtui.core.plan import PlanFilter
from nlgtui.core.source import Source
from nlgtui.pipeline import Pipeline
from nlgtui.readers.inputs import ReadOptions
from nlgtui.tui.catalogue import Catalogue
from nlgtui.tui.lanes import Lane, Post
from nlgtui.tui.listing import Listing, State, View
from nlgtui.tui.stars import Mark, Stars
from nlgtui.tui.texts import Texts

Tell = Callable[[str, Literal["information", "warning", "error"]], None]

_MOST_UNDOS = 200
_PLOTTED_RANKS = 200_000


class Workbench:
    def __init__(self, pipeline: Pipeline, post: Post, changed: Callable[[], None], tell: Tell) -> None:
        self.pipeline, self.tell, self._post, self._changed = pipeline, tell, post, changed
        self._reader, self._planner, self.model_lane = self._lanes = [Lane(post, changed) for _ in range(3)]
        self.texts, self.stars = Texts(pipeline, self.model_lane, self.fail), Stars()
        self.catalogue = Catalogue((), ReadOptions(), pipeline)
        self.place = 0
        self._histories: dict[int, list[State]] = {}
        self.listing: Listing | None = None
        self.marks: dict[str, Mark] = {}
        self.pinned: list[Pair] = []
        self.unfinished_exports: set[Path] = set()
        self.fact: int | None = None
        self.entity: str | None = None
        self._fetching: tuple[Listing, list[int]] | None = None
        self._curve: tuple[object, list[tuple[int, float]]] = (None, [])

    def close(self) -> None:
        for lane in self._lanes:
            lane.close()

    def fail(self, error: Exception) -> None:
        self.tell(
            str(error) if isinstance(error, NlgtuiError | OSError) else f"{type(error).__name__}: {error}", "error"
        )

    @property
    def activity(self) -> str:
        return ", ".join(filter(None, (lane.label for lane in self._lanes)))

    @property
    def is_empty(self) -> bool:
        return not self._histories

    @property
    def state(self) -> State:
        return self._histories[self.place][-1]

    @property
    def original(self) -> Source:
        return self.catalogue.sources[self.place]

    def open(self, files: Sequence[str], options: ReadOptions) -> None:
        """What is on screen stays until the new files give a source."""
        catalogue = Catalogue(files, options, self.pipeline)

        def grown() -> None:
            if catalogue.sources and self.catalogue is not catalogue:
                self.catalogue, self._histories = catalogue, {}
                self.go_to(0)
            self._changed()

        def done(failures: list[InputError]) -> None:
            if failures:
                self.tell(f"{failures[0]}" + f" (and {len(failures) - 1:,} more)" * (len(failures) > 1), "error")

        def tell(message: str) -> None:
            self._post(partial(self.tell, message, "warning"))

        work = partial(catalogue.load, grown=partial(self._post, grown), tell=tell)
        self._reader.submit("read", "reading", work, done, self.fail)

    def go_to(self, place: int) -> None:
        source = self.catalogue.sources[place]
        self._histories = {n: states for n, states in self._histories.items() if len(states) > 1}
        view: View = "kept" if source.picks else "best first"
        self._histories.setdefault(place, [State(source, view=view, seed=self.pipeline.settings.seed)])
        self.place, self.fact, self.entity, self.pinned, self.marks = place, None, None, [], {}
        self.texts.retry()
        self._relist()
        try:
            self.marks = self.stars.marks(source.key())
        except NlgtuiError as error:
            self.fail(error)

    def _relist(self) -> None:
        state, original, self.listing = self.state, self.original, None

        def work(_: object) -> Listing:
            listing = Listing(self.pipeline, state, self.stars, original)
            listing.rows.update(listing.fetch(range(state.cursor, state.cursor + 12)))
            return listing

        def done(listing: Listing) -> None:
            if self.state.lists_the_same(state):
                self.listing = listing
                self.move_to(self.state.cursor)

        self._planner.submit("list", "ranking", work, done, self.fail)

    def change(self, **changes: Any) -> None:
        """A step that can be undone."""
        history, state = self._histories[self.place], replace(self.state, **changes)
        is_same = state.lists_the_same(self.state)
        history.append(state if is_same else replace(state, drafts={}, cursor=changes.get("cursor", 0)))
        del history[1:-_MOST_UNDOS]
        if not is_same:
            self._relist()

    def change_source(self, source: Source) -> None:
        """New facts have new plans; a new wording of the same facts keeps the plans and the place among them."""
        before = self.state
        if source.facts == before.source.facts and before.view != "kept":
            drafts = {row: replace(pair, source=source, realization=None) for row, pair in before.drafts.items()}
            self._histories[self.place].append(replace(before, source=source, drafts=drafts))
            self._relist()
        else:
            self.change(source=source, only=PlanFilter(), view="best first")

    def undo(self) -> None:
        history = self._histories[self.place]
        if len(history) == 1:
            raise NlgtuiError("there is nothing to undo")
        if not history.pop().lists_the_same(self.state):
            self._relist()

    def move_to(self, row: int) -> None:
        last = self.listing.count - 1 if self.listing else row
        self._histories[self.place][-1] = replace(self.state, cursor=max(0, min(row, last)))

    def row(self, row: int) -> Pair | None:
        pair = self.listing and (self.state.drafts.get(row) or self.listing.rows.get(row))
        return self.texts.of(pair) if pair else None

    @property
    def current(self) -> Pair | None:
        return self.row(self.state.cursor) if self.listing else None

    @property
    def source(self) -> Source:
        """A kept row may have facts of its own."""
        return pair.source if (pair := self.current) else self.state.source

    def need_pair(self) -> Pair:
        if pair := self.current:
            return pair
        raise NlgtuiError("no plan is selected")

    def need_plain_facts(self) -> Source:
        if self.source.content:
            raise NlgtuiError("only the facts of a graph or a row can be changed here; edit this one in its file")
        return self.source

    def need_fact(self) -> int:
        if not self.source.facts:
            raise NlgtuiError("this source has no facts to steer; its other plans are in the list")
        if self.fact is None or self.fact >= len(self.source.facts):
            raise NlgtuiError("choose a fact first: ← and → step through the plan's facts")
        return self.fact

    def show(self, rows: range) -> None:
        """Fetches the plans and texts of the rows on screen, and drops any work on others."""
        if not (listing := self.listing):
            return
        wanted = [self.state.cursor, *rows]
        missing = [row for row in wanted if row < listing.count and row not in listing.rows]
        if missing and self._fetching != (listing, missing):
            self._fetching = listing, missing
            nearby = {*missing, *range(rows.start - len(rows), rows.stop + len(rows))} - listing.rows.keys()

            def done(fetched: dict[int, Pair]) -> None:
                listing.rows.update(fetched)
                self._fetching = None

            self._planner.submit("rows", "ranking", lambda _: listing.fetch(nearby), done, self.fail)
        self.texts.want([*filter(None, map(self.row, wanted)), *self.pinned])

    def step_fact(self, by: int) -> None:
        order = [fact for sentence in self.need_pair().plan.sentences for fact in sentence]
        if order:
            at = order.index(self.fact) + by if self.fact in order else min(by, 0)
            self.fact, self.entity = order[at % len(order)], None

    def edit(self, name: str) -> None:
        pair = self.need_pair()
        system = self.pipeline.system(pair.system)
        is_of_whole = name == "form"
        if not (plan := system.edits(pair.source, pair.plan, 0 if is_of_whole else self.need_fact()).get(name)):
            if is_of_whole:
                raise NlgtuiError("only a plan with rhetorical relations has an RST and a FACT form")
            raise NlgtuiError(f"no “{name}” here: it would change nothing, or give a plan that cannot be said")
        draft = replace(pair, plan=plan, notation=system.notation(pair.source, plan), realization=None, note="")
        self.change(drafts={**self.state.drafts, self.state.cursor: draft})

    def mark_of(self, pair: Pair) -> Mark:
        return self.marks.get(pair.key, Mark(note=pair.note))

    def set_mark(self, pair: Pair, mark: Mark) -> None:
        self.stars.put(self.original.key(), pair, mark)
        self.marks[pair.key] = mark

    def pin(self) -> None:
        pair = self.need_pair()
        others = [other for other in self.pinned if other.key != pair.key]
        self.pinned = others if len(others) < len(self.pinned) else [*others[-1:], pair]

    def curve(self, points: int) -> list[tuple[int, float]]:
        """(rank, score) at even steps; empty until it is ready."""
        if not (listing := self.listing) or not listing.space.depth:
            return []
        rank = (pair.plan.rank or 0) if (pair := self.current) else 0
        last = min(listing.space.depth, _PLOTTED_RANKS * (1 + rank // _PLOTTED_RANKS))
        key = listing.space, last, points
        if self._curve[0] != key:
            self._curve = key, []
            ranks = sorted({1 + round((last - 1) * step / (points - 1)) for step in range(points)})

            def done(scores: list[float]) -> None:
                if self._curve[0] == key:
                    self._curve = key, list(zip(ranks, scores, strict=True))

            self._planner.submit(
                "curve", "ranking", lambda _: [p.score for p in listing.space.at(ranks)], done, self.fail
            )
        return self._curve[1]

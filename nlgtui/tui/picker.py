"""The list of sources, with search."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.widgets import Input

from nlgtui.core.errors import NlgtuiError
from nlgtui.render.painter import plain
from nlgtui.tui.catalogue import Catalogue, title_of
from nlgtui.tui.dialogs import Dialog
from nlgtui.tui.rows import RowList


class _Sources(RowList, can_focus=False):
    def __init__(self, catalogue: Catalogue, clicked: Callable[[], None]) -> None:
        super().__init__("sources")
        self._catalogue, self._clicked = catalogue, clicked
        self.places: Sequence[int] = ()

    def draw_row(self, row: int, width: int) -> list[Strip]:
        source = self._catalogue.sources[self.places[row]]
        size = f"{len(source.facts)} fact{'s' * (len(source.facts) != 1)}" if source.facts else source.system
        about = f"  {size} · {Path(source.file).name} · {source.id}"
        return [
            self.strip_of(
                [plain("▶ " if row == self.cursor else "  "), plain(title_of(source)), plain(about, "dim")], width
            )
        ]

    def choose(self, row: int, meta: dict[str, object] | None = None) -> None:
        super().choose(row)
        if meta is not None:
            self._clicked()


class Picker(Dialog):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-12)", show=False),
        Binding("pagedown", "move(12)", show=False),
    ]

    def __init__(self, catalogue: Catalogue, place: int, answer: Callable[[int], None]) -> None:
        super().__init__("Sources")
        self._catalogue, self._place, self._answer = catalogue, place, answer
        self._list = _Sources(catalogue, self.on_input_submitted)
        self._searched = ("", -1)

    def fields(self) -> ComposeResult:
        yield Input(placeholder="Search names, ids and files", id="query", compact=True)
        yield self._list

    def on_mount(self) -> None:
        self._list.cursor = self._place
        self.call_after_refresh(self._search)
        self.set_interval(0.5, self._search)  # A large file may still be loading.

    def on_input_changed(self) -> None:
        self._search()

    def _search(self) -> None:
        query, total = searching = self.value("query"), len(self._catalogue.sources)
        if searching != self._searched:
            cursor = self._list.cursor if query == self._searched[0] else 0
            self._searched, self._list.places = searching, self._catalogue.search(query)
            self._list.set_rows(len(self._list.places), cursor)
            self.query_one(".dialog").border_title = f"Sources: {self._list.count:,} of {total:,}"

    def action_move(self, by: int) -> None:
        self._list.action_move(by)

    def accept(self) -> None:
        self._search()
        if not self._list.count:
            raise NlgtuiError("nothing matches")
        self._answer(self._list.places[self._list.cursor])

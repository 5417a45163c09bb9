"""A list that draws only the rows on screen, so that its cost does not grow with its length."""

from collections.abc import Iterable
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip


class RowList(ScrollView, can_focus=True):
    """Rows of one height. A subclass draws them, and says what choosing one does."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"rows--cursor", "rows--stripe"}
    DEFAULT_CSS = """
    RowList {
        overflow-x: hidden;
        scrollbar-size-vertical: 1;
        & > .rows--cursor { background: $foreground 9%; }
        &:focus > .rows--cursor { background: $primary 22%; }
        & > .rows--stripe { background: $foreground 3%; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("pageup,ctrl+u", "page(-1)", "Page up", show=False),
        Binding("pagedown,ctrl+d", "page(1)", "Page down", show=False),
        Binding("home,g", "edge(False)", "First", show=False),
        Binding("end,G", "edge(True)", "Last", show=False),
    ]

    class Scrolled(Message):
        def can_replace(self, message: Message) -> bool:
            return isinstance(message, RowList.Scrolled)

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.count, self.cursor, self.row_height = 0, 0, 1
        self._ground, self._width = Style(), 0
        self._shades: dict[str, Style] = {}
        self._drawn: dict[int, list[Strip]] = {}

    def draw_row(self, row: int, width: int) -> list[Strip]:
        """`row_height` lines."""
        return []

    def choose(self, row: int, meta: dict[str, object] | None = None) -> None:
        """The user has moved to this row; by a click, if there is `meta`."""
        self.set_rows(self.count, row, self.row_height)

    def strip_of(self, parts: Iterable[Text], width: int) -> Strip:
        line = Text.assemble(*parts)
        line.truncate(width, overflow="ellipsis")
        return Strip(line.render(self.app.console)).simplify().adjust_cell_length(width)

    @property
    def rows_shown(self) -> range:
        top = int(self.scroll_y)
        return range(
            top // self.row_height, min(self.count, (top + max(1, self.size.height) - 1) // self.row_height + 1)
        )

    def set_rows(self, count: int, cursor: int, height: int = 1) -> None:
        follows = (cursor, height) != (self.cursor, self.row_height) or count != self.count
        self.count, self.cursor, self.row_height = count, cursor, height
        self.virtual_size = Size(0, count * height)
        if follows and cursor >= 0:
            top = max(int(self.scroll_y), (cursor + 1) * height - max(1, self.size.height))
            self.scroll_to(y=min(top, cursor * height), animate=False, force=True, immediate=True)
        self._drawn.clear()
        self.refresh()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self._drawn.clear()
        self.post_message(self.Scrolled())

    def on_resize(self) -> None:
        self._drawn.clear()
        self.post_message(self.Scrolled())

    def render_lines(self, crop: Region) -> list[Strip]:
        # Looking a style up walks the widget tree, so it is done once a frame, not once a line.
        self._ground = self.rich_style
        self._shades = {name: self.get_component_rich_style(name) for name in self.COMPONENT_CLASSES}
        self._width = self.scrollable_content_region.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        row, line = divmod(int(self.scroll_y) + y, self.row_height)
        if row >= self.count:
            return Strip.blank(self._width, self._ground)
        if row not in self._drawn:
            self._drawn[row] = self.draw_row(row, self._width)
        shade = "rows--cursor" if row == self.cursor else "rows--stripe" if row % 2 and self.row_height > 1 else ""
        return self._drawn[row][line].apply_style(self._shades.get(shade, self._ground))

    def _go(self, row: int) -> None:
        if self.count:
            self.choose(max(0, min(row, self.count - 1)))

    def action_move(self, by: int) -> None:
        self._go(self.cursor + by)

    def action_page(self, by: int) -> None:
        self._go(self.cursor + by * max(1, self.size.height // self.row_height))

    def action_edge(self, last: bool) -> None:
        self._go(self.count * last)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (row := (int(self.scroll_y) + offset.y) // self.row_height) < self.count:
            self.choose(row, event.style.meta)

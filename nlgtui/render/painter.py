"""Marked text, plans and realizations as Rich text. Users' text is never read as markup or control codes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from rich.style import Style
from rich.text import Text

from nlgtui.core.realization import Realization
from nlgtui.core.source import Source
from nlgtui.core.views import Branch, Marked, Piece
from nlgtui.core.words import printable
from nlgtui.render.colours import Ground, colour, shade

_QUIET = Style(dim=True)
_FAULT_MARK = Style(color="#d9822b", bold=True)


def plain(text: str, style: str | Style = "") -> Text:
    return Text(printable(text), style)


@dataclass(frozen=True)
class Painter:
    """Paints one source's entities. They are bold or underlined too, so they stand out with no colour at all."""

    source: Source
    ground: Ground = "either"
    lit_entity: str | None = None
    lit_fact: int | None = None
    clickable: bool = False

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {entity: number for number, entity in enumerate(self.source.entities)}

    def _style(self, entity: str, lit: bool, in_text: bool = False, fact: int | None = None) -> Style:
        number, is_chip = self._numbers.get(entity, 0), not in_text and self.ground != "either"
        return Style(
            color=colour(number, self.ground),
            bgcolor=colour(number, self.ground, as_chip=True) if is_chip else None,
            bold=not in_text,
            underline=in_text,
            reverse=lit,
            meta={"entity": entity, "fact": fact} if self.clickable else None,
        )

    def _piece(self, piece: Piece) -> tuple[str, Style]:
        is_lit = piece.fact is not None and piece.fact == self.lit_fact
        if piece.entity is not None:
            style = self._style(piece.entity, is_lit or piece.entity == self.lit_entity, fact=piece.fact)
        elif piece.role == "relation":
            style = Style(reverse=is_lit, meta={"fact": piece.fact} if self.clickable else None)
        else:
            style = {"syntax": _QUIET, "break": Style(bold=True)}.get(piece.role, Style())
        if piece.heat > 0:
            style += Style(bgcolor=shade(piece.heat, self.ground))
        return " ┃ " if piece.role == "break" and self.clickable else printable(piece.text), style

    def marked(self, line: Marked) -> Text:
        return Text.assemble(*map(self._piece, line))

    def text(self, realization: Realization, lit_sentences: Collection[int] = ()) -> Text:
        """A chosen fact lights up its object in the sentence that says it. `⚠` follows each faulty stretch."""
        text = plain(realization.text)
        spans = [span for number, span in enumerate(realization.spans) if number in lit_sentences]
        value = None if self.lit_fact is None else self.source.facts[self.lit_fact].object
        for entity, start, end in realization.mentions:
            is_lit = entity == self.lit_entity or (entity == value and any(a <= start < b for a, b in spans))
            text.stylize(self._style(entity, is_lit, in_text=True), start, end)
        for fault in realization.faults:
            text.stylize("italic", fault.start, fault.end)
        for end in sorted({fault.end or len(text) for fault in realization.faults}, reverse=True):
            text = Text.assemble(text[:end], ("⚠", _FAULT_MARK), text[end:])
        return text


def tree_lines(branches: Sequence[Branch], indent: str | None = None) -> Iterator[tuple[str, Marked]]:
    """A line for each node: its guides and its label."""
    for place, branch in enumerate(branches, 1):
        fork, onward = ("", "") if indent is None else ("└ ", "  ") if place == len(branches) else ("├ ", "│ ")
        yield (indent or "") + fork, branch.label
        yield from tree_lines(branch.children, (indent or "") + onward)

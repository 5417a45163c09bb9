"""What a system offers to be shown, as plain data."""

from typing import Literal, NamedTuple


class Piece(NamedTuple):
    text: str
    role: Literal["plain", "entity", "relation", "syntax", "break"] = "plain"
    entity: str | None = None
    fact: int | None = None
    heat: float = 0.0
    """From 0 to 1, how much to shade it."""


Marked = tuple[Piece, ...]
"""A line of text that knows which entity or fact each part stands for."""


def unmarked(line: Marked) -> str:
    return "".join(piece.text for piece in line)


class Branch(NamedTuple):
    """A node of a labelled tree. A table is a tree one level deep."""

    label: Marked
    children: tuple["Branch", ...] = ()

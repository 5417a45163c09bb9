"""What the realizer reads and writes, with entities replaced by slots.

The facts `Apollo 8 | operator | NASA`, said from NASA's side, are the frame

    names = ("NASA", "Apollo 8"), links = (Link(1, "operator", 0),)

and one template for it is `(Slot(0), " operates", Slot(1), ".")`. Slots are numbered in the order
they are to be said, while a link always runs from subject to object. So the model is never asked to
turn a relation round, only to choose where the sentence starts.
"""

from enum import IntEnum
from typing import NamedTuple

MAX_SLOTS = 8


class Link(NamedTuple):
    subject: int
    relation: str
    object: int | None
    """None for a yes/no fact."""
    holds: bool = True
    verbatim: bool = False
    """The relation is the user's own wording: words to keep, or a sentence with `{subject}` and `{object}`."""


class Frame(NamedTuple):
    """One sentence to be said. Its links form a tree: an entity reached twice has two slots."""

    names: tuple[str, ...]
    links: tuple[Link, ...]
    topic: int | None = None
    """The slot of the entity that opened the previous sentence."""


class Form(IntEnum):
    """How the model would refer to an entity. Filling in has the last word."""

    NAME = 0
    COMMON_NOUN = 1
    THING = 2
    PERSON = 3


class Slot(NamedTuple):
    number: int
    form: Form = Form.NAME


Template = tuple[str | Slot, ...]
"""The space before a slot is implied; a possessive is a slot followed by `'s`, whatever its form."""

Pair = tuple[Frame, Template]


def prose_of(template: Template) -> str:
    """With `<0>`, `<1>`... for the slots."""
    return "".join(part if isinstance(part, str) else f" <{part.number}>" for part in template)

"""Marks where two painted texts differ."""

import re
from difflib import SequenceMatcher

from rich.text import Text


def mark_differences(one: Text, other: Text) -> None:
    """Reverses the words that only one of them has at that place."""
    words = [list(re.finditer(r"\w+|\S", text.plain)) for text in (one, other)]
    matcher = SequenceMatcher(None, [word[0] for word in words[0]], [word[0] for word in words[1]], autojunk=False)
    for change, *bounds in matcher.get_opcodes():
        for text, found, (start, stop) in zip((one, other), words, (bounds[:2], bounds[2:]), strict=True):
            if change != "equal" and start < stop:
                text.stylize("reverse", found[start].start(), found[stop - 1].end())

"""Cuts a file into its bracketed graphs, so that a bad one has a line and spoils no other."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nlgtui.core.errors import InputError
from nlgtui.readers.inputs import Input, excerpt

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


class Chunk(NamedTuple):
    line: int
    text: str
    comments: list[str]
    """The `#` lines before it."""


def chunks(file: Input, opening: str, closing: str) -> Iterator[Chunk | InputError]:
    """A graph that is still open when a comment or another graph starts at the margin after a gap is unclosed."""
    held: list[str] = []
    comments: list[str] = []
    start = depth = 0
    for number, line in (*file.lines(), (0, ""), (0, "#")):
        if held and line.startswith(("#", opening)) and (line[0] == "#" or not held[-1].strip()):
            yield InputError(f"the graph lacks {depth} closing “{closing}”", line=start)
            held, comments, depth = [], [], 0
        if line.lstrip().startswith("#"):
            comments += [] if held else [line.strip()]
            continue
        begun = 0
        bare = _STRING.sub(lambda string: " " * len(string[0]), line)
        for mark in re.finditer(f"[{re.escape(opening + closing)}]", bare):
            if not depth:
                if mark[0] == closing or line[begun : mark.start()].strip():
                    break
                start, begun = number, mark.start()
            depth += 1 if mark[0] == opening else -1
            if not depth:
                yield Chunk(start, "\n".join([*held, line[begun : mark.end()]]), comments)
                held, comments, begun = [], [], mark.end()
        if depth:
            held.append(line[begun:])
        elif line[begun:].strip():
            yield InputError(f"{excerpt(line[begun:])} stands outside any graph", line=number)

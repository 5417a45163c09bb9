"""A file to be read, the options for reading it, and the limits that all readers share."""

import io
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import BinaryIO, Literal, TextIO

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source

MAX_BYTES = 100 * 2**20
MAX_STREAMED_BYTES = 1000 * 2**20
MAX_NESTING = 40

Items = Iterator[Source | InputError]
"""A bad row or graph is an item, so that the rest go on. A file that cannot be read further raises."""


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    language: str = "en"
    around: str | None = None
    hops: int = 1
    each: bool = False
    name_column: str | None = None
    columns: tuple[str, ...] = ()
    reference_column: str | None = None
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["dmy", "mdy"] | None = None
    wordings: Path | None = None
    compare: bool = False
    against: str | None = None
    rules: Path | None = None


@lru_cache(maxsize=1)
def standard_input(stream: TextIO) -> bytes:
    """Remembered, so that the explorer can take it before it gives standard input to the keyboard."""
    return stream.buffer.read(MAX_BYTES + 1)


class Input:
    def __init__(self, name: str, options: ReadOptions, notify: Callable[[str], None]) -> None:
        self.name, self.options, self._notify = name, options, notify
        self.suffix = Path(name).suffix.lower()
        self._told: set[str] = set()

    def tell(self, message: str) -> None:
        """Says once what was left out or left as it stands."""
        if message not in self._told:
            self._told.add(message)
            self._notify(f"{self.name}: {message}")

    @cached_property
    def _piped(self) -> bytes | None:
        """All of a stream that can be read only once."""
        if self.name == "-":
            return standard_input(sys.stdin)
        if Path(self.name).is_file():
            return None
        with Path(self.name).open("rb") as stream:
            return stream.read(MAX_BYTES + 1)

    def open(self, limit: int = MAX_BYTES) -> BinaryIO:
        if self._piped is not None:
            size, limit = len(self._piped), MAX_BYTES
        else:
            size = Path(self.name).stat().st_size
        if size > limit:
            raise InputError(f"the file is larger than the limit of {limit >> 20:,} MiB; split it")
        return Path(self.name).open("rb") if self._piped is None else io.BytesIO(self._piped)

    @cached_property
    def data(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    @cached_property
    def text(self) -> str:
        """With every line ending in a line feed."""
        from bs4 import UnicodeDammit

        text = UnicodeDammit(self.data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
        if control := re.search(r"[\x00-\x06\x0e-\x19]", text):
            raise InputError("this is binary data, not text", line=text.count("\n", 0, control.start()) + 1)
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.split("\n"), 1)

    def blocks(self) -> Iterator[list[tuple[int, str]]]:
        """Runs of lines between blank ones."""
        block: list[tuple[int, str]] = []
        for number, line in (*self.lines(), (0, "")):
            if line.strip():
                block.append((number, line))
            elif block:
                yield block
                block = []


def excerpt(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text[:50]}…”" if len(text) > 50 else f"“{text}”"

"""Lets a long export resume. Each finished source is a line in a file beside the output.

A line starts with a hash of its source and the settings. On resuming, lines are kept for as long as
they are whole and match the input; the rest is cut off and made again.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from nlgtui.core.errors import InputError
from nlgtui.core.pair import Record
from nlgtui.core.source import Source, digest
from nlgtui.pipeline import Outcome
from nlgtui.writers.jsonl import dumps

Item = Source | InputError


def journal_path(output: Path) -> Path:
    return output.with_name(f"{output.name}.partial")


class Journal:
    def __init__(self, file: BinaryIO, settings: object) -> None:
        """`file` is open for reading and appending."""
        self._file, self._settings = file, digest(repr(settings))

    def _stamp(self, item: Item) -> bytes:
        return digest([self._settings, repr(item)]).encode()

    def skip_done(self, items: Iterable[Item], on_done: Callable[[InputError | None], None]) -> Iterator[Item]:
        """The items still to do. Those done already are passed to `on_done`, with their failure if they had one."""
        items = iter(items)
        self._file.seek(0)
        kept, pending = 0, None
        for line in self._file:
            pending = next(items, None)
            stamp, _, body = line.partition(b" ")
            if pending is None or stamp != self._stamp(pending) or not line.endswith(b"\n") or b"\0" in line:
                break
            on_done(InputError(*json.loads(body)["failure"]) if body.startswith(b"{") else None)
            kept, pending = kept + len(line), None
        self._file.seek(kept)
        self._file.truncate()
        yield from [] if pending is None else [pending]
        yield from items

    def add(self, item: Item, outcome: Outcome) -> None:
        body = {"failure": outcome.args} if isinstance(outcome, InputError) else [pair.record() for pair in outcome]
        self._file.write(self._stamp(item) + f" {dumps(body)}\n".encode())
        self._file.flush()

    def records(self) -> Iterator[Record]:
        self._file.seek(0)
        for line in self._file:
            if isinstance(body := json.loads(line.partition(b" ")[2]), list):
                yield from body

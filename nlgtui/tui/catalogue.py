"""The sources of the open files, which go on arriving while the first is on screen."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from nlgtui.core.errors import InputError
from nlgtui.core.source import Source
from nlgtui.core.system import Checkpoint
from nlgtui.pipeline import Pipeline
from nlgtui.readers.files import read
from nlgtui.readers.inputs import ReadOptions

_SECONDS_BETWEEN_UPDATES = 0.25


def title_of(source: Source) -> str:
    return source.entities[source.facts[0].subject] if source.facts else source.id


class Catalogue:
    def __init__(self, files: Sequence[str], options: ReadOptions, pipeline: Pipeline) -> None:
        self.files, self.options, self._pipeline = files, options, pipeline
        self.sources: list[Source] = []
        self._haystacks: list[str] = []

    def load(
        self, checkpoint: Checkpoint, grown: Callable[[], object], tell: Callable[[str], None]
    ) -> list[InputError]:
        """Returns what could not be read."""
        failures, updated = [], 0.0
        for file in self.files:
            name = Path(file).name
            try:
                for item in read(file, self.options, tell):
                    checkpoint()
                    if isinstance(item, InputError):
                        failures.append(item)
                        continue
                    self._pipeline.system_for(item)  # The screen must not meet a system that fails to start.
                    self.sources.append(item)
                    self._haystacks.append(" ".join([name, item.id, *item.entities.values()]).casefold())
                    if time.monotonic() - updated > _SECONDS_BETWEEN_UPDATES:
                        updated = time.monotonic()
                        grown()
            except InputError as error:
                failures.append(error)
        return failures

    def search(self, query: str) -> Sequence[int]:
        """The places of the sources whose file, id or names hold every word."""
        haystacks = self._haystacks
        places: Sequence[int] = range(len(haystacks))
        for word in sorted(query.casefold().split(), key=len, reverse=True):
            places = [place for place in places if word in haystacks[place]]
        return places

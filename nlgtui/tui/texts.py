"""Texts for the rows on screen, made on the one thread that owns the model."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

from cachetools import LRUCache

from nlgtui.core.errors import ModelError
from nlgtui.core.pair import Pair
from nlgtui.core.realization import Alternative, Realization
from nlgtui.core.system import Checkpoint
from nlgtui.pipeline import Pipeline
from nlgtui.tui.lanes import Lane

_FIRST_FRAME_SECONDS = 0.15
"""Loading torch's libraries holds the interpreter, so the plans get time to be drawn first."""


def _key(pair: Pair) -> Hashable:
    return pair.key, *pair.source.entities.values(), *pair.source.wordings.items()


class Texts:
    def __init__(self, pipeline: Pipeline, lane: Lane, fail: Callable[[Exception], None]) -> None:
        self._pipeline, self._lane, self._fail = pipeline, lane, fail
        self._made: LRUCache[Hashable, Realization | None] = LRUCache(2000)
        self._asked: set[Hashable] = set()
        self._alternatives: tuple[Hashable, list[Alternative] | None] = (None, None)
        self._is_broken = False
        self.device = ""

    def of(self, pair: Pair) -> Pair:
        """The pair with its text, if that is ready."""
        return pair if pair.realization else replace(pair, realization=self._made.get(_key(pair)))

    def has_failed(self, pair: Pair) -> bool:
        return self._is_broken or self._made.get(_key(pair), True) is None

    def retry(self) -> None:
        self._is_broken = False
        for key in [key for key, text in self._made.items() if text is None]:
            del self._made[key]

    def want(self, pairs: Sequence[Pair]) -> None:
        """A batch under way goes on while it holds the first of these; else it is dropped for them."""
        missing = {key: pair for pair in pairs if not pair.realization and (key := _key(pair)) not in self._made}
        if not missing or self._is_broken or next(iter(missing)) in self._asked:
            return
        asked = self._asked = set(missing)
        batch = list(missing.values())

        def work(checkpoint: Checkpoint) -> list[Pair]:
            if not self.device:
                time.sleep(_FIRST_FRAME_SECONDS)
            self.device = self._pipeline.system(batch[0].system).load()
            return self._pipeline.realize(batch, checkpoint)

        def done(realized: list[Pair]) -> None:
            self._made.update((key, pair.realization) for key, pair in zip(missing, realized, strict=True))
            asked.clear()

        def failed(error: Exception) -> None:
            was_broken, self._is_broken = self._is_broken, isinstance(error, ModelError)
            done(batch)
            if not was_broken:
                self._fail(error)

        label = f"writing {len(batch)} text{'s' * (len(batch) > 1)}" if self.device else "loading the model"
        self._lane.submit("texts", label, work, done, failed)

    def alternatives(self, pair: Pair, rerank: bool) -> list[Alternative] | None:
        """None until they are ready."""
        key = _key(pair), rerank
        if self._alternatives[0] != key and not self._is_broken:
            self._alternatives = key, None
            system = self._pipeline.system(pair.system)

            def done(found: list[Alternative]) -> None:
                if self._alternatives[0] == key:
                    self._alternatives = key, found

            def failed(error: Exception) -> None:
                done([])
                self._fail(error)

            self._lane.submit(
                "alternatives",
                "finding other wordings",
                lambda checkpoint: system.alternatives(pair.source, pair.plan, rerank, checkpoint),
                done,
                failed,
            )
        return [] if self._is_broken else self._alternatives[1]

"""Background threads that do only the newest job of each kind.

Textual's workers cannot be stopped and hold up quitting; these are daemons, and look for cancellation.
"""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from nlgtui.core.errors import Cancelled
from nlgtui.core.system import Checkpoint

T = TypeVar("T")
Post = Callable[[Callable[[], None]], object]
"""Runs a function on the screen's thread."""


class _Job(NamedTuple):
    label: str
    work: Callable[[Checkpoint], Any]
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]


class Lane:
    def __init__(self, post: Post, on_idle: Callable[[], None]) -> None:
        self._post, self._on_idle = post, on_idle
        self._waiting: dict[object, _Job] = {}
        self._newest: dict[object, _Job] = {}
        self._running: _Job | None = None
        self._closed = False
        self._turn = threading.Condition()
        threading.Thread(target=self._serve, daemon=True).start()

    @property
    def label(self) -> str:
        """What it is busy with, if anything."""
        with self._turn:
            job = self._running or next(iter(self._waiting.values()), None)
        return job.label if job else ""

    def submit(
        self,
        kind: object,
        label: str,
        work: Callable[[Checkpoint], T],
        done: Callable[[T], None],
        failed: Callable[[Exception], None],
    ) -> None:
        """Replaces the waiting job of this kind, and cancels the running one."""
        with self._turn:
            self._waiting[kind] = self._newest[kind] = _Job(label, work, done, failed)
            self._turn.notify()

    def close(self) -> None:
        with self._turn:
            self._closed = True
            self._turn.notify()

    def _check(self, kind: object, job: _Job) -> None:
        if self._closed or self._newest.get(kind) is not job:
            raise Cancelled

    def _serve(self) -> None:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                kind = next(iter(self._waiting))
                job = self._running = self._waiting.pop(kind)
            try:
                self._post(partial(job.done, job.work(partial(self._check, kind, job))))
            except Cancelled:
                pass
            except Exception as error:  # Any failure becomes a notice, and the app goes on.
                self._post(partial(job.failed, error))
            self._running = None
            self._post(self._on_idle)

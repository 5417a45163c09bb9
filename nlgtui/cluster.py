"""The pipeline's batches, run on a Dask cluster and returned in order."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

from nlgtui.core.errors import InputError, NlgtuiError
from nlgtui.core.selection import Selection
from nlgtui.core.source import Source
from nlgtui.core.system import Settings
from nlgtui.pipeline import Outcome, in_batches, run_shared

_BATCHES_PER_WORKER = 2
_WAIT_SECONDS = 30


def run_on_cluster(
    address: str, items: Iterable[Source | InputError], selection: Selection, settings: Settings
) -> Iterator[Outcome]:
    """Dask gives a lost worker's batches to the others."""
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise NlgtuiError("--cluster needs Dask: install nlgtui with its `cluster` extra") from error
    try:
        client: Any = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise NlgtuiError(f"no Dask scheduler answers at {address}") from error
    with client:
        pending: deque[Any] = deque()
        try:
            client.wait_for_workers(1, timeout=_WAIT_SECONDS)
            for batch in in_batches(items, selection):
                pending.append(client.submit(run_shared, settings, _Sealed(batch), selection, pure=False))
                while len(pending) > _BATCHES_PER_WORKER * max(1, len(client.nthreads())):
                    yield from pending.popleft().result()
            while pending:
                yield from pending.popleft().result()
        except (KilledWorker, OSError) as error:
            raise NlgtuiError(f"the cluster at {address} failed: {error}") from error


class _Sealed:
    """Keeps Dask from searching a batch for task keys and calls, which it does in any list."""

    def __init__(self, items: list[Source | InputError]) -> None:
        self._items = items

    def __iter__(self) -> Iterator[Source | InputError]:
        return iter(self._items)

"""Runs a network over many inputs, in batches of like length."""

from collections.abc import Callable, Iterator, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Protocol, TypeVar

import torch
from torch.nn import functional

from nlgtui.core.system import Checkpoint
from nlgtui.neural.search import STEPS_BETWEEN_LOOKS, Decoding, Hypothesis, Rules, search
from nlgtui.neural.t5 import PAD, pad

Tokens = Sequence[int]
Result = TypeVar("Result")

_BATCH_TOKENS = {"cpu": 4000, "mps": 16_000, "cuda": 64_000}
_MOST_WORKERS = 4
"""More would only queue for Python's lock."""


class Writer(Protocol):
    @property
    def device(self) -> torch.device: ...

    @property
    def lightness(self) -> int:
        """How many times more source tokens than T5-small's a batch can hold."""

    def decoding(self, sources: Sequence[Any], longest: int, writable: Sequence[int]) -> Decoding: ...


class Scorer(Writer, Protocol):
    def __call__(self, sources: torch.Tensor, targets: torch.Tensor) -> torch.Tensor: ...


def _batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Longest first, so that workers end together."""
    order = sorted(range(len(lengths)), key=lambda place: -lengths[place])
    while order:
        size = max(1, budget // lengths[order[0]])
        yield order[:size]
        order = order[size:]


def _run(work: Callable[[list[int]], list[Result]], lengths: Sequence[int], model: Writer) -> list[Result]:
    """Calls `work` on batches of places, and gives the results in the places' order."""

    def attempt(batch: list[int]) -> list[tuple[int, Result]]:
        try:
            with torch.inference_mode():
                return list(zip(batch, work(batch), strict=True))
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
        # Past the handler, the failed attempt's tensors are freed.
        return attempt(batch[: len(batch) // 2]) + attempt(batch[len(batch) // 2 :])

    device = model.device
    budget, threads = _BATCH_TOKENS[device.type] * model.lightness, torch.get_num_threads()
    workers = min(threads, _MOST_WORKERS, 2 * sum(lengths) // budget) if device.type == "cpu" else 1
    if workers < 2:
        done = list(map(attempt, _batches(lengths, budget)))
    else:
        # Cores do more on a batch each than on small products together.
        budget = min(budget, sum(lengths) // workers)
        pool = ThreadPoolExecutor(workers, initializer=torch.set_num_threads, initargs=(threads // workers,))
        try:
            done = list(pool.map(attempt, _batches(lengths, budget)))
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)
    results = dict(pair for batch in done for pair in batch)
    return [results[place] for place in range(len(lengths))]


def write(
    model: Writer, sources: Sequence[Sized], rules: Rules, width: int, checkpoint: Checkpoint
) -> list[list[Hypothesis]]:
    def work(batch: list[int]) -> list[list[Hypothesis]]:
        checkpoint()
        own = rules.of(batch)
        steps = max(own.longest) + STEPS_BETWEEN_LOOKS[model.device.type]
        return search(model.decoding([sources[n] for n in batch], steps, own.writable()), own, width, checkpoint)

    return _run(work, [len(source) * (1 + width) // 2 for source in sources], model)


def log_likelihoods(model: Scorer, pairs: Sequence[tuple[Tokens, Tokens]], checkpoint: Checkpoint) -> list[float]:
    """Of each target, given its source."""

    def work(batch: list[int]) -> list[float]:
        checkpoint()
        sources, targets = (pad([pairs[n][side] for n in batch], model.device) for side in (0, 1))
        logits = model(sources, targets).flatten(0, 1)
        losses = functional.cross_entropy(logits, targets.flatten(), ignore_index=PAD, reduction="none")
        return (-losses.view_as(targets).sum(1)).tolist()

    return _run(work, [len(source) + 4 * len(target) for source, target in pairs], model)

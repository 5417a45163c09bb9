"""Runs a T5 over many inputs, in batches of like length."""

from collections.abc import Iterator, Sequence

import torch
from torch.nn import functional

from nlgtui.core.system import Checkpoint
from nlgtui.neural.decoding import T5Decoding
from nlgtui.neural.search import Hypothesis, Rules, search
from nlgtui.neural.t5 import PAD, T5, pad

Tokens = Sequence[int]

_BATCH_TOKENS = {"cpu": 4000, "mps": 16_000, "cuda": 64_000}


def _batches(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    batch: list[int] = []
    for place in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[place] > budget:
            yield batch
            batch = []
        batch.append(place)
    if batch:
        yield batch


@torch.inference_mode()
def write(
    model: T5, sources: Sequence[Tokens], rules: Rules, width: int, checkpoint: Checkpoint
) -> list[list[Hypothesis]]:
    results: dict[int, list[Hypothesis]] = {}
    lengths = [len(source) * (1 + width) // 2 for source in sources]
    for batch in _batches(lengths, _BATCH_TOKENS[model.device.type]):
        checkpoint()
        own = rules._replace(most=[rules.most[n] for n in batch], longest=[rules.longest[n] for n in batch])
        decoding = T5Decoding(model, [sources[n] for n in batch], max(own.longest) + 1)
        results.update(zip(batch, search(decoding, own, width, checkpoint), strict=True))
    return [results[place] for place in range(len(sources))]


@torch.inference_mode()
def log_likelihoods(model: T5, pairs: Sequence[tuple[Tokens, Tokens]], checkpoint: Checkpoint) -> list[float]:
    """Of each target, given its source."""
    results: dict[int, float] = {}
    for batch in _batches([len(s) + 4 * len(t) for s, t in pairs], _BATCH_TOKENS[model.device.type]):
        checkpoint()
        sources, targets = (pad([pairs[n][side] for n in batch], model.device) for side in (0, 1))
        logits = model(sources, targets).flatten(0, 1)
        losses = functional.cross_entropy(logits, targets.flatten(), ignore_index=PAD, reduction="none")
        results.update(zip(batch, (-losses.view_as(targets).sum(1)).tolist(), strict=True))
    return [results[place] for place in range(len(pairs))]

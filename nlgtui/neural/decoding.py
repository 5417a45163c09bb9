"""A T5 part-way through writing a batch: the keys and values that need not be computed again."""

from collections.abc import Sequence
from itertools import chain

import torch
from torch import Tensor
from torch.nn import functional

from nlgtui.neural.t5 import T5, pad

_FIRST_CAPACITY = 24
_ENCODED_AT_ONCE = 400


class _Cache:
    """One layer's past keys and values: [2, B * K, H, capacity, D / H]."""

    def __init__(self) -> None:
        self._held: Tensor | None = None
        self._length = 0

    def __call__(self, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        rows, heads, _, width = keys.shape
        held = self._held
        if held is None or self._length == held.shape[3]:
            held = keys.new_empty(2, rows, heads, self._length + _FIRST_CAPACITY, width)
            if self._held is not None:
                held[:, :, :, : self._length] = self._held
            self._held = held
        held[0, :, :, self._length], held[1, :, :, self._length] = keys[:, :, 0], values[:, :, 0]
        self._length += 1
        return held[0, :, :, : self._length], held[1, :, :, : self._length]

    def take(self, rows: Tensor) -> None:
        assert self._held is not None
        self._held[:, : len(rows), :, : self._length] = self._held[:, rows, :, : self._length]
        self._held = self._held[:, : len(rows)]


def _encoded(model: T5, sources: Sequence[Sequence[int]]) -> tuple[list[list[Tensor]], Tensor]:
    """As `T5.encode`. A processor takes a few sources at a time, which need less padding and stay in its cache."""
    longest = max(map(len, sources))
    rows = max(1, _ENCODED_AT_ONCE // longest) if model.device.type == "cpu" else len(sources)
    whole: list[list[Tensor]] = []
    masks = []
    for start in range(0, len(sources), rows):
        memories, mask = model.encode(pad(sources[start : start + rows], model.device))
        _, heads, length, width = memories[0][0].shape
        whole = whole or [[part.new_zeros(len(sources), heads, longest, width) for part in m] for m in memories]
        for target, part in zip(chain(*whole), chain(*memories), strict=True):
            target[start : start + rows, :, :length] = part
        masks.append(functional.pad(mask, (0, longest - length), value=-torch.inf))
    return whole, torch.cat(masks)


class T5Decoding:
    def __init__(self, model: T5, sources: Sequence[Sequence[int]], longest: int, writable: Sequence[int]) -> None:
        self._model, self.writable = model, torch.tensor(writable, device=model.device)
        self._head = model.make_head(model.embedding.weight[self.writable])
        self._memories, self._mask = _encoded(model, sources)
        self._bias = model.decoder_bias(longest, causal=True)
        self._caches = [_Cache() for _ in self._memories]
        self._position = 0

    def step(self, tokens: Tensor) -> Tensor:
        """[B, K] -> the next token's logits, [B, K, V]"""
        self._position += 1
        bias = self._bias[:, :, self._position - 1 : self._position, : self._position]
        states = self._model.decode(tokens.reshape(-1, 1), bias, self._memories, self._mask, self._caches)
        return self._head(states).float().view(*tokens.shape, -1)

    def take(self, hypotheses: Tensor, sources: Tensor | None) -> None:
        for cache in self._caches:
            cache.take(hypotheses)
        if sources is not None:
            self._memories = [[part[sources] for part in memory] for memory in self._memories]
            self._mask = self._mask[sources]

"""A small attentional LSTM from sequence to sequence. Shapes are as in `layers`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from nlgtui.neural.layers import BothWays, Lstm, Network, Stepping, attention, mean, shifted
from nlgtui.neural.t5 import PAD, pad


@dataclass(frozen=True)
class RecurrentConfig:
    vocabulary: int
    width: int = 128
    features: int = 1
    """So many ids in a row make one source position."""
    ordered: bool = True
    """Else the source is a bag of words."""
    dropout: float = 0.2
    written: int | None = None
    """Only ids below this occur in targets."""


class Recurrent(Network):
    """A second decoder layer remembers what was attended to. Input feeding would too, but trains a token at a time."""

    def __init__(self, **config: Any) -> None:
        self.config = RecurrentConfig(**config)
        width = self.config.width
        super().__init__(self.config.vocabulary, width, self.config.dropout)
        self.encoder = BothWays(width, width) if self.config.ordered else None
        self.lower, self.upper = Lstm(2 * width, width), Lstm(2 * width, width)
        self.asks = nn.ModuleList(nn.Linear(width, width) for _ in range(2))
        self.out = nn.Linear(3 * width, width)

    def encode(self, sources: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """-> memory [B, S, D], mask [B, 1, S], summary [B, 1, D]"""
        features = sources.view(len(sources), -1, self.config.features)
        memory, mask = self.embed_features(features), features[:, None, :, 0] != PAD
        if self.encoder:
            memory = memory + 2 * self.encoder(memory, mask[:, 0])
        return memory, mask, mean(memory, mask)

    def decode(self, tokens: Tensor, encoded: Sequence[Tensor], past: Sequence[Tensor]) -> tuple[Tensor, ...]:
        """[B * K, T] -> the states to score tokens with, the attention, and the past for the next call."""
        memory, mask, summary = encoded

        def look(layer: int, states: Tensor) -> tuple[Tensor, Tensor]:
            weights = attention(4 * self.asks[layer](states).view(len(memory), -1, states.shape[-1]), memory, mask)
            return (weights @ memory).view_as(states), weights

        words = self.embed(tokens)
        gist = summary.expand(-1, tokens.numel() // len(memory), -1).reshape(words.shape)
        lower, first = self.lower.run(torch.cat([words, gist], -1), (past[0], past[1]) if past else None)
        seen, _ = look(0, lower)
        upper, second = self.upper.run(torch.cat([lower, seen], -1), (past[2], past[3]) if past else None)
        seen, weights = look(1, upper + lower)
        return 2 * self.out(self.drop(torch.cat([lower, upper, seen], -1))).tanh(), weights, *first, *second

    def forward(self, sources: Tensor, targets: Tensor) -> Tensor:
        return (
            self.decode(shifted(targets), self.encode(sources), ())[0] @ self.embedding.weight[: self.config.written].T
        )

    def decoding(self, sources: Sequence[Sequence[int]], longest: int, writable: Sequence[int]) -> "_Decoding":
        return _Decoding(self, sources, writable)


class _Decoding(Stepping):
    def __init__(self, network: Recurrent, sources: Sequence[Sequence[int]], writable: Sequence[int]) -> None:
        device, self._network = network.device, network
        super().__init__(network, torch.tensor(writable, device=device), *network.encode(pad(sources, device)))

    def step(self, tokens: Tensor) -> Tensor:
        states, _, *self.per_hypothesis = self._network.decode(
            tokens.reshape(-1, 1), self.per_source, self.per_hypothesis
        )
        return (states @ self.head.T).view(*tokens.shape, -1)

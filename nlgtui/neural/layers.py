"""The parts that the small networks are built from.

Shapes: B sources, K hypotheses for each, S source positions, T target tokens, F features, D width.
"""

from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from nlgtui.neural.t5 import PAD

State = tuple[Tensor, Tensor]


class Network(nn.Module):
    """One table embeds tokens and features, and scores the tokens to write."""

    lightness = 10

    def __init__(self, vocabulary: int, width: int, dropout: float) -> None:
        super().__init__()
        self.embedding = nn.Embedding(vocabulary, width, PAD)
        nn.init.normal_(self.embedding.weight[1:], std=width**-0.5)
        self.drop = nn.Dropout(dropout)

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def embed(self, tokens: Tensor) -> Tensor:
        return cast(Tensor, self.drop(self.embedding(tokens) * self.embedding.embedding_dim**0.5))

    def embed_features(self, features: Tensor) -> Tensor:
        """[..., F] -> [..., D]"""
        summed = functional.embedding_bag(features.flatten(0, -2), self.embedding.weight, mode="sum", padding_idx=PAD)
        scale = (self.embedding.embedding_dim / (features != PAD).sum(-1, keepdim=True).clamp(min=1)).sqrt()
        return cast(Tensor, self.drop(summed.view(*features.shape[:-1], -1) * scale))


class Lstm(nn.LSTM):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__(inputs, width, batch_first=True)

    def run(self, x: Tensor, state: State | None = None) -> tuple[Tensor, State]:
        """[B, T, D], with states of [B, D]. A single step skips oneDNN, which would repack the weights for it."""
        if x.shape[1] > 1:
            states, (hidden, cell) = self(x, state and (state[0][None].contiguous(), state[1][None].contiguous()))
            return states, (hidden[0], cell[0])
        blank = x.new_zeros(len(x), self.hidden_size)
        hidden, cell = torch.lstm_cell(x[:, 0], state or (blank, blank), *cast(list[Tensor], self.all_weights[0]))
        return hidden[:, None], (hidden, cell)


def pick(rows: Tensor, places: Tensor) -> Tensor:
    """[B, S, D] at [B, T] -> [B, T, D]"""
    starts = torch.arange(len(rows), device=rows.device)[:, None] * rows.shape[1]
    return rows.flatten(0, 1).index_select(0, (starts + places).flatten()).view(*places.shape, -1)


class BothWays(nn.Module):
    """A bidirectional LSTM that never reads padding. Packed sequences would do that too, several times slower."""

    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.onward, self.backward = Lstm(inputs, width // 2), Lstm(inputs, width // 2)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        mirror = (mask.sum(1, keepdim=True) - 1 - torch.arange(x.shape[1], device=x.device)) % x.shape[1]
        return torch.cat([self.onward.run(x)[0], pick(self.backward.run(pick(x, mirror))[0], mirror)], -1)


def mean(rows: Tensor, shares: Tensor) -> Tensor:
    """[B, S, D] under the masks [B, T, S] -> [B, T, D]"""
    return shares.to(rows.dtype) @ rows / shares.sum(-1, keepdim=True).clamp(min=1)


def attention(queries: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
    """[B, T, D] over [B, S, D], where the mask [B, T or 1, S] allows -> [B, T, S]"""
    return (queries @ memory.mT).div(memory.shape[-1] ** 0.5).masked_fill(~mask, -1e4).softmax(-1)


def shifted(targets: Tensor) -> Tensor:
    return functional.pad(targets[:, :-1], (1, 0), value=PAD)


class Stepping:
    """What a recurrent network keeps between the steps of a search."""

    def __init__(self, network: Network, writable: Tensor, *per_source: Tensor) -> None:
        self.writable, self.per_source = writable, per_source
        self.per_hypothesis: list[Tensor] = []
        self.head = network.embedding.weight[writable]

    def take(self, hypotheses: Tensor, sources: Tensor | None) -> None:
        self.per_hypothesis = [part[hypotheses] for part in self.per_hypothesis]
        if sources is not None:
            self.per_source = tuple(part[sources] for part in self.per_source)

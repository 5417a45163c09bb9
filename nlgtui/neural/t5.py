"""T5 (Raffel et al., 2020) in plain torch: it loads seconds sooner than transformers' and decodes faster.

Shapes: B sources, K hypotheses for each, S source tokens, T target tokens, H heads, D width, V vocabulary.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, cast

import torch
from torch import Tensor, nn
from torch.nn import functional

if TYPE_CHECKING:
    from nlgtui.neural.search import Decoding

PAD, END = 0, 1
_BUCKETS, _MAX_DISTANCE = 32, 128


@dataclass(frozen=True)
class T5Config:
    vocabulary: int
    width: int = 512
    hidden: int = 2048
    heads: int = 8
    encoder_layers: int = 6
    decoder_layers: int = 6


def pad(rows: Sequence[Sequence[int]], device: torch.device) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([[*row, *[PAD] * (longest - len(row))] for row in rows], device=device)


class Weighted(nn.Module):
    """A layer with one weight, left unset: it always comes from a file."""

    def __init__(self, *shape: int) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(shape))


class Linear(Weighted):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(outputs, inputs)

    def forward(self, x: Tensor) -> Tensor:
        return functional.linear(x.to(self.weight.dtype), self.weight)


class Norm(Weighted):
    def forward(self, x: Tensor) -> Tensor:
        return functional.rms_norm(x, self.weight.shape, self.weight, 1e-6)


class PositionBias(Weighted):
    def forward(self, length: int, causal: bool) -> Tensor:
        """[1, H, length, length]. Near distances have a bucket each; far ones share, on a log scale."""
        positions = torch.arange(length, device=self.weight.device)
        ahead = positions[None, :] - positions[:, None]
        buckets = _BUCKETS if causal else _BUCKETS // 2
        exact, distance = buckets // 2, ahead.abs()
        far = exact + (torch.log(distance.clamp(min=1) / exact) / math.log(_MAX_DISTANCE / exact) * exact).long()
        bucket = torch.where(distance < exact, distance, far.clamp(max=buckets - 1))
        bias = self.weight[bucket if causal else bucket + buckets * (ahead > 0)].permute(2, 0, 1)[None]
        return (bias.masked_fill(ahead > 0, -math.inf) if causal else bias).contiguous()


def _split_heads(x: Tensor, parts: int, heads: int) -> tuple[Tensor, ...]:
    """[B, L, parts * D] -> parts x [B, H, L, D / H]"""
    return x.view(*x.shape[:2], parts, heads, -1).permute(2, 0, 3, 1, 4).unbind()


def _attend(query: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    """[B, H, L, D / H] -> [B, L, D]"""
    mixed = functional.scaled_dot_product_attention(query, keys, values, bias.to(query.dtype), scale=1.0)
    return mixed.transpose(1, 2).flatten(2)


Remember = Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]


class SelfAttention(nn.Module):
    def __init__(self, config: T5Config) -> None:
        super().__init__()
        self.heads = config.heads
        self.norm = Norm(config.width)
        self.qkv = Linear(config.width, 3 * config.width)
        self.out = Linear(config.width, config.width)

    def forward(self, x: Tensor, bias: Tensor, remember: Remember | None = None) -> Tensor:
        query, keys, values = _split_heads(self.qkv(self.norm(x)), 3, self.heads)
        if remember:
            keys, values = remember(keys, values)
        return x + cast(Tensor, self.out(_attend(query, keys, values, bias)))


class CrossAttention(nn.Module):
    def __init__(self, config: T5Config) -> None:
        super().__init__()
        self.heads = config.heads
        self.norm = Norm(config.width)
        self.query = Linear(config.width, config.width)
        self.kv = Linear(config.width, 2 * config.width)
        self.out = Linear(config.width, config.width)

    def read(self, encoded: Tensor) -> tuple[Tensor, ...]:
        return _split_heads(self.kv(encoded), 2, self.heads)

    def forward(self, x: Tensor, memory: Sequence[Tensor], mask: Tensor) -> Tensor:
        # A source's hypotheses are so many queries of its one memory: [B * K, 1, D] -> [B, K, D].
        [query] = _split_heads(self.query(self.norm(x)).view(len(mask), -1, x.shape[-1]), 1, self.heads)
        return x + cast(Tensor, self.out(_attend(query, memory[0], memory[1], mask))).view(x.shape)


class FeedForward(nn.Module):
    def __init__(self, config: T5Config) -> None:
        super().__init__()
        self.norm = Norm(config.width)
        self.up = Linear(config.width, config.hidden)
        self.down = Linear(config.hidden, config.width)

    def forward(self, x: Tensor) -> Tensor:
        return x + cast(Tensor, self.down(self.up(self.norm(x)).relu_()))


class EncoderLayer(nn.Module):
    def __init__(self, config: T5Config) -> None:
        super().__init__()
        self.attention = SelfAttention(config)
        self.feed = FeedForward(config)


class DecoderLayer(EncoderLayer):
    def __init__(self, config: T5Config) -> None:
        super().__init__(config)
        self.cross = CrossAttention(config)


def _plain_head(rows: Tensor) -> Callable[[Tensor], Tensor]:
    return lambda x: functional.linear(x, rows)


class T5(nn.Module):
    """The residual stream stays in float32 whatever the linear layers use: it overflows float16."""

    lightness = 1

    def __init__(self, config: T5Config) -> None:
        super().__init__()
        self.config = config
        self.embedding = Weighted(config.vocabulary, config.width)
        self.encoder_bias = PositionBias(_BUCKETS, config.heads)
        self.encoder = nn.ModuleList(EncoderLayer(config) for _ in range(config.encoder_layers))
        self.encoder_norm = Norm(config.width)
        self.decoder_bias = PositionBias(_BUCKETS, config.heads)
        self.decoder = nn.ModuleList(DecoderLayer(config) for _ in range(config.decoder_layers))
        self.decoder_norm = Norm(config.width)
        self.make_head: Callable[[Tensor], Callable[[Tensor], Tensor]] = _plain_head
        """From rows of the embedding, a layer that scores those tokens."""

    @classmethod
    def from_weights(cls, config: T5Config, weights: Mapping[str, Tensor]) -> "T5":
        model = cls(config)
        model.load_state_dict(weights, assign=True)
        return model

    @property
    def device(self) -> torch.device:
        return self.embedding.weight.device

    def decoding(self, sources: Sequence[Sequence[int]], longest: int, writable: Sequence[int]) -> "Decoding":
        from nlgtui.neural.decoding import T5Decoding

        return T5Decoding(self, sources, longest, writable)

    def encode(self, sources: Tensor) -> tuple[list[tuple[Tensor, ...]], Tensor]:
        """[B, S] -> each decoder layer's keys and values, and the [B, 1, 1, S] bias that hides padding."""
        mask = torch.where(sources == PAD, -math.inf, 0.0)[:, None, None, :]
        bias = self.encoder_bias(sources.shape[1], causal=False) + mask
        x = functional.embedding(sources, self.embedding.weight)
        for layer in cast(Sequence[EncoderLayer], self.encoder):
            x = layer.feed(layer.attention(x, bias))
        x = self.encoder_norm(x)
        return [layer.cross.read(x) for layer in cast(Sequence[DecoderLayer], self.decoder)], mask

    def decode(
        self,
        tokens: Tensor,
        bias: Tensor,
        memories: Sequence[Sequence[Tensor]],
        mask: Tensor,
        caches: Sequence[Remember] | None = None,
    ) -> Tensor:
        """[B * K, T] -> [B * K, T, D], to be multiplied with the embedding."""
        x = functional.embedding(tokens, self.embedding.weight)
        for number, layer in enumerate(cast(Sequence[DecoderLayer], self.decoder)):
            x = layer.attention(x, bias, caches[number] if caches else None)
            x = layer.feed(layer.cross(x, memories[number], mask))
        return cast(Tensor, self.decoder_norm(x) * self.config.width**-0.5)

    def forward(self, sources: Tensor, targets: Tensor) -> Tensor:
        """The logits of each target token given those before it: [B, T, V]."""
        shifted = functional.pad(targets[:, :-1], (1, 0), value=PAD)
        x = self.decode(shifted, self.decoder_bias(targets.shape[1], causal=True), *self.encode(sources))
        return self.make_head(self.embedding.weight)(x).float()
